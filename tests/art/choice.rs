use super::with_samples;
use crate::runner::Folder;

fn rules(folder: &Folder, arguments: &str) -> String {
    folder.report(0, &format!("generate {arguments} -o out.json"))["rules"].as_str().unwrap().into()
}

#[test]
fn samples_that_recombine_keep_the_usual_rules_and_their_bytes() {
    for name in ["caves.png", "coast.png", "maze.png", "rooms.png"] {
        let folder = with_samples(&[name]);
        let run = folder.run(&format!("generate {name} -s 24 --seed 1 -o auto.png"));
        folder.run(&format!("generate {name} -s 24 --seed 1 -n 3 -o plain.png"));
        assert!(!run.stderr.contains("chose"), "{}", run.stderr);
        assert_eq!(folder.image("auto.png"), folder.image("plain.png"), "{name}");
    }
}

#[test]
fn the_choice_is_told_and_its_flags_repeat_it() {
    let folder = with_samples(&["shaded/cobbles.png", "maps/level.txt"]);
    for (job, chosen) in [("cobbles.png", "-n soft"), ("level.txt --ground", "-n 4x3")] {
        let line = format!("generate {job} -s 40x12 --seed 1");
        folder.says(
            0,
            &format!("{line} -o auto.json"),
            &[&format!("chose {chosen}"), "`wavetile inspect` says why"],
        );
        let flags = rules(&folder, &format!("{job} -s 9x12 --seed 2"));
        let run = folder.run(&format!("{line} {flags} -o given.json"));
        assert!(!run.stderr.contains("chose"), "{}", run.stderr);
        assert_eq!(folder.json("auto.json"), folder.json("given.json"));
    }
    folder.says(0, "inspect cobbles.png", &["-n soft", "hardly recur"]);
}

#[test]
fn a_number_or_classic_turns_the_choice_off() {
    let folder = with_samples(&["shaded/masonry.png"]);
    for flags in ["-n 3", "--classic"] {
        assert_eq!(
            rules(&folder, &format!("masonry.png -s 3 {flags}")),
            "-n 3x3 --symmetry 8 --periodic-input=xy"
        );
    }
    folder.fails(
        2,
        "generate masonry.png --classic --likeness 2 -o o.png",
        &["--classic", "--likeness 0"],
    );
}

#[test]
fn check_accepts_what_either_rules_allow() {
    let folder = with_samples(&["maps/level.txt"]);
    folder.run("generate level.txt --ground -n 3 -s 80x12 --seed 1 -o plain.txt");
    folder.run("generate level.txt --ground -s 80x12 --seed 1 -o auto.txt");
    for name in ["plain.txt", "auto.txt"] {
        folder.run(&format!("check {name} --against level.txt --ground"));
    }
    folder.write("broken.txt", folder.text("auto.txt").replacen("....", ".||.", 1));
    folder.exits(5, "check broken.txt --against level.txt --ground");
}

#[test]
fn a_wrapping_side_view_is_told_about_the_ground() {
    let folder = with_samples(&["maps/level.txt"]);
    let line = "generate level.txt -s 40x12 -o out.txt --seed 1 --periodic";
    folder.says(0, line, &["side view", "--ground"]);
    let run = folder.run("generate level.txt -s 40x12 -o out.txt --seed 1 --ground");
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
}

#[test]
fn a_screenshot_is_told_about_its_tiles() {
    let folder = with_samples(&["maps/castle-mockup.png"]);
    folder.says(0, "inspect castle-mockup.png", &["--tile-size"]);
}

#[test]
fn inspect_names_a_shape_that_never_ends() {
    let staircase = "........\n.r-7....\n.|.|....\n.|.L--7.\n.|....|.\n.|....|.\n";
    let folder = Folder::with("stairs.txt", staircase);
    let line = "inspect stairs.txt -n 2 --symmetry 1 --periodic-input=none";
    folder.says(0, line, &["can start but never end", "'L'"]);
    folder.write("stairs.txt", format!("{staircase}.L----J.\n........\n"));
    assert!(folder.report(0, line)["unending"].is_null());
}

#[test]
fn rooms_whose_corridors_never_end_need_no_draft() {
    let plan = [
        "###.####", "#....###", "#....###", "........", "#....###", "###.####", "###.####",
        "###.####",
    ];
    let color =
        |x: u32, y: u32| if plan[y as usize].as_bytes()[x as usize] == b'.' { 255 } else { 0 };
    let folder = Folder::new();
    folder.save(
        "rooms.png",
        &image::RgbaImage::from_fn(8, 8, |x, y| image::Rgba([color(x, y), 0, 0, 255])),
    );
    assert!(!rules(&folder, "rooms.png -s 8").contains("likeness"));
}
