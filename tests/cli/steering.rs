//! Each steering flag reaches the engine with the meaning that users give it.

use super::support::{GRASS, WATER, YARD, draw, scratch};

fn count(rows: &[Vec<char>], wanted: char) -> usize {
    rows.iter().flatten().filter(|&&cell| cell == wanted).count()
}

#[test]
fn pins_borders_and_counts_combine() {
    let rows = scratch().rows("ponds.txt --size 24x20 --border . --pin 10,7=~ --count o=3");
    assert_eq!(rows[7][10], '~');
    assert_eq!(count(&rows, 'o'), 3);
    assert!(rows[0].iter().chain(&rows[19]).all(|&cell| cell == '.'));
    assert!(rows.iter().all(|row| row[0] == '.' && row[23] == '.'));
}

#[test]
fn weight_zero_leaves_only_pinned_cells() {
    let rows = scratch().rows("ponds.txt --size 40 --weight o=0 --pin 5,5=o");
    assert_eq!(count(&rows, 'o'), 1);
}

#[test]
fn repeated_connect_values_form_one_region() {
    let rows =
        scratch().rows("ponds.txt --size 24 --connect ~ --connect , --pin 4,4=~ --pin 18,18=~");
    let mut left = rows.clone();
    let mut open = vec![(4_usize, 4_usize)];
    while let Some((x, y)) = open.pop() {
        if let Some(cell @ ('~' | ',')) = left.get_mut(y).and_then(|row| row.get_mut(x)) {
            *cell = '.';
            open.extend([(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))]);
        }
    }
    assert_eq!(count(&left, '~') + count(&left, ','), 0);
}

#[test]
fn ground_stays_at_the_bottom() {
    let folder = scratch();
    folder.write(
        "hill.txt",
        "........\n........\n........\n...##...\n..####..\n########\n========\n",
    );
    let rows = folder.rows("hill.txt --size 30x12 --ground");
    assert_eq!(rows[11], ['='; 30]);
    assert_eq!(count(&rows, '='), 30);
}

#[test]
fn a_template_is_kept_where_it_is_placed() {
    let folder = scratch();
    folder.write("keep.txt", "~~?\n~~?\n");
    assert_eq!(folder.rows("ponds.txt --template keep.txt").len(), 2);
    let rows = folder.rows("ponds.txt --template keep.txt --template-at 5,9 --size 16");
    assert_eq!([&rows[9][5..7], &rows[10][5..7]], [['~'; 2]; 2]);
    assert_eq!(count(&rows, '?'), 0);
    let line = "generate ponds.txt -o a.txt --template keep.txt --template-at 15,0 --size 16";
    folder.fails(1, line, &["keep.txt", "does not fit"]);
}

#[test]
fn a_foreign_drawing_is_kept_and_its_windows_are_counted() {
    let folder = scratch();
    draw("?????\n?????\n??#??\n?????\n?????").save(folder.path("mark.png")).unwrap();
    let run = folder.run("generate ponds.png --template mark.png -o a.png --json");
    assert_eq!(run.json()["exempt_windows"], 9);
    assert!(run.stderr.contains("template kept as drawn, covering 9 windows"));
    let output = folder.image("a.png");
    assert_eq!(output[(2, 2)].0, [255, 0, 0, 255]);
    assert!(output.pixels().all(|pixel| pixel[3] == 255));
}

#[test]
fn free_names_another_marker() {
    let folder = scratch();
    draw("~####\n#####\n#####\n#####\n####.").save(folder.path("holes.png")).unwrap();
    folder.run("generate ponds.png --template holes.png --free #ff0000 -o a.png");
    let output = folder.image("a.png");
    assert_eq!([output[(0, 0)].0, output[(4, 4)].0], [WATER, GRASS]);
    assert!(output.pixels().all(|pixel| pixel.0 != [255, 0, 0, 255]));
}

#[test]
fn a_mask_of_any_format_outlines_the_output() {
    let folder = scratch();
    let ring = " #### \n######\n##  ##\n######\n #### \n";
    folder.write("ring.txt", ring.replace(" \n", "\n"));
    let digits = |line: &str| line.replace(' ', "0,").replace('#', "1,") + "\n";
    folder.write("ring.csv", ring.lines().map(digits).collect::<String>());
    draw(ring).save(folder.path("ring.png")).unwrap();
    let mut opaque = draw(ring);
    opaque.pixels_mut().for_each(|pixel| pixel[3] = 255);
    folder.save("on-black.png", &opaque);
    for mask in ["ring.txt", "ring.csv", "ring.png", "on-black.png"] {
        let rows = folder.rows(&format!("ponds.txt --mask {mask}"));
        let outside = rows.concat().into_iter().map(|cell| cell == ' ');
        assert!(outside.eq(ring.replace('\n', "").chars().map(|cell| cell == ' ')), "{mask}");
    }
    folder.fails(1, "generate ponds.txt -o a.txt --mask ring.png --size 9", &["6x5", "9x9"]);
}

#[test]
fn a_layout_limits_its_marked_cells() {
    let folder = scratch();
    folder.write("plan.txt", "WW      LLLLLL\n".repeat(10));
    let rows = folder.rows("ponds.txt --layout plan.txt --allow W=~ --allow L=. --allow L=o");
    for row in rows {
        assert_eq!(row[..2], ['~'; 2]);
        assert!(row[8..].iter().all(|&cell| ".o".contains(cell)));
    }
}

#[test]
fn repeats_that_must_stay_are_reported() {
    let run = scratch().run("generate chess.txt -n 2 -o a.txt --size 8 --max-repeats 2x2=1 --json");
    let left = run.json()["repeats_left"].as_u64().unwrap();
    assert!(left > 0 && run.stderr.contains(&format!("{left} repeats left")));
}

#[test]
fn unknown_values_and_places_are_refused_by_flag() {
    let folder = scratch();
    let refused = |arguments: &str, phrases| {
        folder.fails(1, &format!("generate {arguments} -o a.png"), phrases)
    };
    refused("ponds.png --border #123456", &["--border '#123456'", "#40a040"]);
    refused("ponds.png --connect blue", &["--connect blue", "#rrggbb"]);
    refused("ponds.txt --count x=1", &["--count x=1", "'~'"]);
    refused("ponds.txt --pin 48,0=o", &["--pin 48,0=o", "48x48"]);
}

#[test]
fn an_unknown_colour_gets_the_nearest_and_the_whole_palette() {
    let folder = scratch();
    let reds = image::RgbaImage::from_fn(12, 3, |x, _| image::Rgba([x as u8 * 16, 0, 0, 255]));
    reds.save(folder.path("reds.png")).unwrap();
    let line = "generate reds.png -o a.png --border #9f0100";
    let run = folder.fails(1, line, &["the nearest is #a00000", "#000000", "#b00000"]);
    assert!(!run.stderr.contains(" more"));
    assert!(folder.run("inspect reds.png").text().contains("#b00000 (8.3%)"));
}

#[test]
fn a_pin_without_a_level_goes_where_its_tile_may_stand() {
    let folder = scratch();
    folder.write("yard.json", YARD);
    let run = folder.run("tiles yard.json -o a.csv --size 3 --pin 1,2=lamp --weight lamp=0");
    assert_eq!(folder.text("a.csv").lines().last(), Some("air,lamp,air"), "{}", run.stderr);
    folder.run("check a.csv --against yard.json --pin 1,2=lamp");
    let line = "tiles yard.json -o a.csv --size 3 --pin 1,2,0=lamp";
    folder.fails(3, line, &["'soil', on level 0", "moving the pin, or"]);
}
