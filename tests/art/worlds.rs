use wavetile::{Assets, Job, Prepared};

use super::{share, table, text, with_samples};
use crate::runner::Folder;

fn prepare(folder: &Folder, sample: &str, keys: &str) -> Prepared {
    folder.write("world.toml", format!("samples = [{sample:?}]\n{keys}"));
    Job::load(&Assets::disk(), folder.path("world.toml")).unwrap().prepare(&Assets::disk()).unwrap()
}

fn chunk(prepared: &Prepared, x: i64, y: i64) -> Vec<Vec<u32>> {
    let made = prepared.chunk(7, x, y).unwrap();
    (0..prepared.size().height).map(|y| made.cells().row(y, 0)).collect()
}

#[test]
fn what_a_world_remembers_changes_no_cell() {
    let folder = with_samples(&["coast.png", "shaded/lava.png", "maps/meadow.csv"]);
    for sample in ["coast.png", "lava.png", "meadow.csv"] {
        let walker = prepare(&folder, sample, "size = 20");
        let large = chunk(&prepare(&folder, sample, "size = 60"), -1, 0);
        for (x, y) in [(0, 0), (2, 2), (1, 0), (0, 1), (2, 1), (0, 0)] {
            let small = chunk(&walker, x as i64 - 3, y as i64);
            let is_same = |row: usize| small[row] == large[20 * y + row][20 * x..][..20];
            assert!((0..20).all(is_same), "{sample} at {x},{y}");
        }
        assert_ne!(walker.chunk(8, -2, 0).unwrap().cells().row(9, 0), chunk(&walker, -2, 0)[9]);
    }
}

#[test]
fn a_draft_is_the_same_however_the_world_is_cut() {
    let folder = with_samples(&["shaded/lava.png"]);
    let large = chunk(&prepare(&folder, "lava.png", "size = 192"), 0, 0);
    let small = chunk(&prepare(&folder, "lava.png", "size = 64"), 1, 1);
    assert!((0..64).all(|row| small[row] == large[64 + row][64..128]));
}

#[test]
fn a_world_has_no_lattice_and_no_endless_wall() {
    let cell = |x: usize, y: usize| match (x, y) {
        (19, 1..=4) => '6',
        (20.., 1..=4) => '7',
        (..17, _) if x % 5 == 2 && (y + x) % 4 == 2 => '2',
        _ => '1',
    };
    let folder = Folder::with("wall.csv", table(&text(24, 11, cell)));
    folder.run("generate wall.csv -s 128 --chunk 40,-7 --seed 1 -o out.csv");
    let world = folder.text("out.csv");
    assert!(share(&world, "7") == 0.0 && share(&world, "2") > 0.02);

    let folder = with_samples(&["coast.png"]);
    let world = chunk(&prepare(&folder, "coast.png", "size = 192"), 3, 3);
    for period in [16, 32, 48] {
        for phase in 0..period * period {
            let mut cells = (phase / period..192)
                .step_by(period)
                .flat_map(|y| world[y][phase % period..].iter().step_by(period));
            let first = cells.next();
            assert!(cells.any(|cell| Some(cell) != first), "{phase} of {period}");
        }
    }
}

#[test]
fn pins_name_cells_of_the_world() {
    let folder = with_samples(&["maps/dungeon.txt"]);
    for rules in ["", "--likeness 3", "-n soft", "--weight $=0"] {
        let flags = format!("{rules} --pin -1,-5=$ --pin 4,-12=# --pin 900,900=$");
        let [west, east] = [-1, 0].map(|x| {
            folder.run(&format!(
                "generate dungeon.txt {flags} -s 16 --seed 2 --chunk {x},-1 -o out.txt"
            ));
            folder.run(&format!("check out.txt --against dungeon.txt {flags} --chunk {x},-1"));
            Vec::from_iter(folder.text("out.txt").lines().map(String::from))
        });
        assert!(west[11].ends_with('$') && east[4][4..].starts_with('#'), "{rules}");
        folder.write(
            "both.txt",
            String::from_iter(west.iter().zip(&east).map(|(a, b)| format!("{a}{b}\n"))),
        );
        folder.run(&format!("check both.txt --against dungeon.txt {rules} --pin 15,11=$"));
        folder.exits(
            5,
            &format!("check out.txt --against dungeon.txt {rules} --chunk 0,-1 --pin 4,-12=."),
        );
    }
    let clash = "generate dungeon.txt --chunk 0,0 --seed 1 --pin -2,0=+ --pin -2,0=# -o o.txt";
    folder.fails(4, clash, &["--pin"]);
}

#[test]
fn a_side_scroller_goes_on_for_ever() {
    let folder = with_samples(&["maps/level.txt", "plants.png"]);
    let mut rows = vec![String::new(); 12];
    for x in -2..2 {
        folder.run(&format!(
            "generate level.txt --ground -s 64x12 --seed 1 --chunk {x},0 --pin 3,11=. -o out.txt"
        ));
        rows.iter_mut().zip(folder.text("out.txt").lines()).for_each(|(row, more)| *row += more);
    }
    let level = rows.join("\n");
    assert!(level.matches("/\\").count() >= 4 && share(&rows[11], "#") > 0.8, "{level}");
    folder.write("level-out.txt", level);
    folder.run("check level-out.txt --against level.txt --ground --pin 131,11=.");
    folder.fails(2, "generate level.txt --ground --chunk 0,1 -o o.txt", &["--ground", "Y as 0"]);

    folder
        .run("generate plants.png --ground --anchor top -s 64x30 --seed 1 --chunk 5,0 -o out.png");
    let report = folder.report(0, "check out.png --against plants.png --ground --anchor top");
    assert!(report["distance"].as_f64().unwrap() < 0.4, "{report}");
}
