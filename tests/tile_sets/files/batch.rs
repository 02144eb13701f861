//! The original program's job list.

use image::RgbaImage;

use super::Folder;

fn folder(jobs: &str) -> Folder {
    let folder = Folder::with("samples.xml", format!("<samples>\n{jobs}\n</samples>"));
    super::classic::install(&folder, "tilesets/Lines");
    let board = RgbaImage::from_fn(4, 4, |x, y| [(x + y) as u8 % 2 * 255, 0, 9, 255].into());
    board.save(folder.path("samples/Board.png")).unwrap();
    folder
}

fn files(folder: &Folder, name: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(name)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn failed_jobs_write_nothing_and_the_first_sets_the_exit_code() {
    let folder = folder(
        r#"<overlapping name="Board" N="2" size="5" periodic="True"/>
           <overlapping name="Absent"/>
           <overlapping name="Board" N="2" width="6" height="4" periodic="True" seed="7"/>
           <simpletiled name="Lines" screenshots="1" heuristic="MRV"/>"#,
    );
    let run = folder.attempt("batch samples.xml -o out --seed 1");
    assert_eq!(run.code, 3, "{}", run.stderr);
    assert_eq!(files(&folder, "out"), ["Board-3-7.png", "Board-3-8.png", "Lines-4-1.png"]);
    assert_eq!(folder.image("out/Board-3-7.png").dimensions(), (6, 4));
    let stdout = run.text();
    let table: Vec<&str> = stdout.lines().collect();
    assert!(
        table[1].ends_with("impossible")
            && table[2].ends_with("bad input")
            && table[3].ends_with("ok")
    );
    assert!(run.stderr.contains("job 2 (Absent)") && run.stderr.contains("Absent.png"));

    folder.run("tiles tilesets/Lines.xml -o alone.png --size 24 --heuristic mrv --seed 1");
    assert_eq!(folder.image("out/Lines-4-1.png"), folder.image("alone.png"));
}

#[test]
fn a_limit_leaves_a_marked_half_solved_picture() {
    let folder = folder(
        r#"<simpletiled name="Lines" screenshots="1" seed="1" limit="10" blackBackground="True" textOutput="True"/>
           <simpletiled name="Lines" screenshots="1" seed="1" limit="10"/>
           <simpletiled name="Lines" screenshots="1" seed="1" limit="999" size="4" subset="Only Hooks" textOutput="true"/>"#,
    );
    let report: serde_json::Value =
        serde_json::from_str(&folder.run("batch samples.xml -o out --json").text()).unwrap();
    assert_eq!([&report["jobs"][0]["status"], &report["jobs"][2]["status"]], ["incomplete", "ok"]);
    let black =
        |name: &str| folder.image(name).pixels().filter(|pixel| pixel.0 == [0, 0, 0, 255]).count();
    let open = folder.text("out/Lines-1-1-incomplete.txt").matches('?').count();
    assert!((400..24 * 24).contains(&open), "{open}");
    assert_eq!(report["jobs"][0]["undecided"], open);
    // The neighbours of a decided cell are narrowed, so they are blended.
    let untouched = black("out/Lines-1-1-incomplete.png") / 9;
    assert!((400..open - 9).contains(&untouched), "{untouched} of {open}");
    assert_eq!(black("out/Lines-2-1-incomplete.png"), 0);
    let text = folder.text("out/Lines-3-1.txt");
    assert!(
        text.lines().all(|line| line.matches("hook ").count() == 4 && line.ends_with(", ")),
        "{text}"
    );
}

#[test]
fn what_the_original_passes_over_is_no_mistake() {
    let folder = folder(
        r#"<simpletiled name="Lines" subset="Only Hooks" size="4" screenshots="1" seed="-1" limit="0"/>"#,
    );
    let stale = r#"<neighbor left="hook" right="gone"/></neighbors>"#;
    folder.write("tilesets/Lines.xml", super::classic::SET.replace("</neighbors>", stale));
    folder.run("batch samples.xml -o out --seed 5");
    assert_eq!(files(&folder, "out"), ["Lines-1-5.png"]);
}

#[test]
fn a_mistake_in_the_list_stops_the_batch_before_it_starts() {
    for (job, part) in [
        (r#"<overlapping name="Board" periodicinput="False"/>"#, "did you mean \"periodicInput\"?"),
        (r#"<overlapping name="Board" size="0"/>"#, "size is \"0\""),
        (r#"<simpletiled name="Lines" periodic="yes"/>"#, "True or False"),
        (r#"<simpletile name="Lines"/>"#, "did you mean \"simpletiled\"?"),
    ] {
        let folder = folder(job);
        folder.refuse("batch samples.xml -o out", &["samples.xml:2:1", part]);
        assert!(!folder.path("out").exists());
    }
}
