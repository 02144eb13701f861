//! Samples with levels.

use std::collections::HashSet;

use crate::runner::Folder;

type Levels = Vec<Vec<Vec<String>>>;

/// Posts with a cap on a floor, under an open sky.
const POSTS: &str = "####\n####\n####\n####\n\n....\n.I..\n....\n....\n\n....\n.I..\n....\n....\n\n\
                     ....\n.I..\n....\n....\n\n....\n.T..\n....\n....\n\n....\n....\n....\n....\n\n\
                     ....\n....\n....\n....\n";

fn levels(folder: &Folder, name: &str) -> Levels {
    serde_json::from_value(folder.json(name)["cells"].take()).unwrap()
}

/// Each column from the bottom up.
fn columns(levels: &Levels) -> Vec<String> {
    let (height, width) = (levels[0].len(), levels[0][0].len());
    let column =
        |cell: usize| levels.iter().map(|level| &*level[cell / width][cell % width]).collect();
    (0..width * height).map(column).collect()
}

fn is_whole(column: &str) -> bool {
    let above = column.strip_prefix('#').unwrap_or("no floor");
    let sky =
        above.strip_prefix("II").and_then(|rest| rest.trim_start_matches('I').strip_prefix('T'));
    let sky = sky.unwrap_or(above);
    !sky.is_empty() && sky.chars().all(|cell| cell == '.')
}

fn windows(levels: &Levels, wraps: bool) -> HashSet<Vec<&str>> {
    let (depth, height, width) = (levels.len(), levels[0].len(), levels[0][0].len());
    let lost = if wraps { 0 } else { 2 };
    let corners = wavetile::Size::layered(width - lost, height - lost, depth - 2);
    let cells = |cell: usize, [x, y, z]: [usize; 3]| {
        &*levels[z + cell / 9][(y + cell / 3 % 3) % height][(x + cell % 3) % width]
    };
    let corner = |index: usize| {
        [
            index % corners.width,
            index / corners.width % corners.height,
            index / corners.width / corners.height,
        ]
    };
    (0..corners.width * corners.height * corners.depth)
        .map(|index| (0..27).map(|cell| cells(cell, corner(index))).collect())
        .collect()
}

#[test]
fn shapes_stand_whole_between_the_floor_and_the_sky() {
    let folder = Folder::with("posts.txt", POSTS);
    folder.run("generate posts.txt --template posts.txt --free T -o sample.json");
    let sample = levels(&folder, "sample.json");
    for flags in ["", "--ground", "--ground --periodic --count T=20..", "--pin 3,4,8=T"] {
        folder.run(&format!(
            "generate posts.txt --size 20x16x12 --seed 1 -o a.json -o a.txt -o a.csv {flags}"
        ));
        let out = levels(&folder, "a.json");
        assert!(
            windows(&out, flags.contains("--periodic")).is_subset(&windows(&sample, true)),
            "{flags}"
        );
        let columns = columns(&out);
        assert!(columns.iter().all(|column| is_whole(column)), "{flags}: {columns:?}");
        assert!(columns.iter().filter(|column| column.contains('T')).count() > 5, "{flags}");
        for name in ["a.json", "a.txt", "a.csv"] {
            folder.run(&format!("check {name} --against posts.txt {flags}"));
        }
    }
}

#[test]
fn the_floor_and_the_sky_give_way_to_steering_but_the_ground_does_not() {
    let folder = Folder::with("posts.txt", POSTS);
    let job = "posts.txt --pin 2,2,0=I --pin 2,2,7=I";
    folder.run(&format!("generate {job} --size 6x6x8 -o a.txt"));
    folder.run(&format!("check a.txt --against {job}"));
    folder.says(5, "check a.txt --against posts.txt --ground", &["--ground"]);
    folder.fails(3, &format!("generate {job} --size 6x6x8 --ground -o b.txt"), &["--ground"]);
}

#[test]
fn chunks_on_the_ground_meet_on_every_side() {
    let folder = Folder::with("posts.txt", POSTS);
    let chunk = |size: &str, place: &str| {
        let job = format!(
            "posts.txt --ground --anchor top --pin 3,12,4=T --seed 1 --size {size} --chunk {place}"
        );
        folder.run(&format!("generate {job} -o a.json"));
        columns(&levels(&folder, "a.json"))
    };
    let whole = chunk("20x20x7", "0,0");
    assert_eq!(whole, [chunk("20x10x7", "0,0"), chunk("20x10x7", "0,1")].concat());
    assert!(whole.iter().all(|column| is_whole(column)) && whole[12 * 20 + 3] == "#IIIT..");
}

#[test]
fn a_wrong_voxel_is_found_on_its_level() {
    let folder = Folder::with("posts.txt", POSTS);
    folder.write("gap.txt", POSTS.replace(".T..", "...."));
    let report = folder.report(5, "check gap.txt --against posts.txt");
    assert_eq!((&report["checked"], &report["misfits"][0]["cell"]["z"]), (&20.into(), &2.into()));
}

#[test]
fn patterns_turn_about_the_vertical_axis_only() {
    let folder =
        Folder::with("bar.csv", "1,1,1,1\n1,1,1,1\n1,1,1,1\n\n0,0,0,0\n0,2,3,0\n0,0,0,0\n");
    folder.write("turned.csv", "1,1\n1,1\n\n0,3\n0,2\n");
    folder.write("toppled.csv", "0,0\n2,3\n\n1,1\n1,1\n");
    for (name, symmetry, code) in
        [("turned", "rotate", 0), ("turned", "mirror", 5), ("toppled", "all", 5)]
    {
        folder
            .exits(code, &format!("check {name}.csv --against bar.csv -n 2 --symmetry {symmetry}"));
    }
    let report = folder.report(0, "generate bar.csv --symmetry all --size 30 --seed 1 -o a.json");
    assert_eq!(
        (&report["depth"], &report["rules"].as_str().unwrap()[..8]),
        (&2.into(), "-n 2x2x2")
    );
    let upper = &levels(&folder, "a.json")[1];
    assert!(
        upper
            .windows(2)
            .any(|rows| rows[0].iter().zip(&rows[1]).any(|(a, b)| a == "2" && b == "3"))
    );
}

#[test]
fn a_picture_is_an_isometric_view() {
    let folder = Folder::with("posts.txt", POSTS);
    folder
        .run("generate posts.txt --template posts.txt --free T -o a.png -o a.vox --animate a.gif");
    let picture = folder.image("a.png");
    assert_eq!(picture.dimensions(), (32, 16 + 7 * 5));
    let highest = picture.enumerate_pixels().find(|pixel| pixel.2[3] > 0).unwrap();
    // The top corner of the cap, which is at 1,1 and two levels below the top.
    assert_eq!((highest.0, highest.1), (15, 4 + 2 * 5));
    let colors: HashSet<_> = picture.pixels().filter(|pixel| pixel[3] > 0).collect();
    assert_eq!(colors.len(), 3 + 2 + 3);
    assert_eq!(dot_vox::load_bytes(&folder.bytes("a.vox")).unwrap().models[0].voxels.len(), 20);
}

#[test]
fn a_model_reads_back_unchanged_and_is_inspected() {
    let folder = Folder::with("castle.vox", include_bytes!("../../samples/voxels/castle.vox"));
    folder.run("generate castle.vox --ground --size 16x12 --seed 1 -o a.vox -o a.json");
    folder.run("check a.vox --against castle.vox --ground");
    folder.run("generate a.vox -n soft --template a.vox --free #7fb35a --weight #0000=0 -o b.json");
    assert_eq!(levels(&folder, "a.json")[1..], levels(&folder, "b.json")[1..]);
    let report = folder.report(0, "inspect castle.vox --sheet sheet.png --dead-ends ends.png");
    assert_eq!((&report["pattern_depth"], &report["samples"][0]["depth"]), (&3.into(), &12.into()));
}

#[test]
fn what_levels_cannot_do_is_refused_by_name() {
    let folder = Folder::with("posts.txt", POSTS);
    folder.write("flat.txt", "....\n.I..\n....\n");
    for (code, job, fault) in [
        (2, "posts.txt -n soft --likeness 3", "--likeness"),
        (1, "posts.txt flat.txt", "give all samples levels"),
        (1, "posts.txt -n 2x2x8", "smaller than the 2x2x8 pattern"),
        (2, "flat.txt -n 2x2x2", "is flat"),
        (2, "flat.txt --periodic-input=xyz", "is flat"),
    ] {
        folder.fails(code, &format!("generate {job} -o a.txt"), &[fault]);
    }
}
