//! The original program's XML sets.

use std::collections::BTreeSet;

use image::{GenericImageView, imageops};

use super::{Folder, cells};

/// A hook opens east and north, and a line east and west.
pub const SET: &str = r#"<set>
  <tiles>
    <tile name="gap" weight="0.5"/>
    <tile name="line" symmetry="I"/>
    <tile name="hook" symmetry="L"/>
  </tiles>
  <neighbors>
    <neighbor left="gap" right="gap"/>
    <neighbor left="gap" right="line 1"/>
    <neighbor left="gap" right="hook"/>
    <neighbor left="line" right="line"/>
    <neighbor left="line 1" right="line 1"/>
    <neighbor left="line 1" right="hook"/>
    <neighbor left="hook" right="line"/>
    <neighbor left="hook" right="hook 1"/>
    <neighbor left="hook" right="hook 2"/>
    <neighbor left="hook 1" right="hook"/>
    <neighbor left="hook 1" right="hook 3"/>
  </neighbors>
  <subsets>
    <subset name="Only Hooks"><tile name="hook"/></subset>
  </subsets>
</set>"#;

pub fn install(folder: &Folder, stem: &str) {
    folder.write(&format!("{stem}.xml"), SET);
    for name in ["gap", "line", "hook"] {
        folder.draw(&format!("{stem}/{name}.png"), 3, 3);
    }
}

pub fn folder() -> Folder {
    let folder = Folder::new();
    install(&folder, "set");
    folder
}

type Pairs<'a> = BTreeSet<(&'a str, &'a str)>;

/// The pairs that stand side by side, and one above the other.
fn pairs<'a>(rows: &[Vec<&'a str>]) -> [Pairs<'a>; 2] {
    let across = rows.iter().flat_map(|row| row.windows(2).map(|pair| (pair[0], pair[1])));
    let down = rows.windows(2).flat_map(|two| two[0].iter().copied().zip(two[1].iter().copied()));
    [across.collect(), down.collect()]
}

#[test]
fn rules_hold_in_every_turn_and_mirror() {
    let folder = folder();
    folder.run("tiles set.xml -o out.csv --size 60 --seed 1");
    let names = ["gap", "line 0", "line 1", "hook 0", "hook 1", "hook 2", "hook 3"];
    let openings = ["", "EW", "NS", "NE", "NW", "SW", "SE"];
    let meeting = |near: char, far: char| -> Pairs {
        let tiles = || names.into_iter().zip(openings);
        let all = tiles().flat_map(|a| tiles().map(move |b| (a, b)));
        all.filter(|(a, b)| a.1.contains(near) == b.1.contains(far))
            .map(|(a, b)| (a.0, b.0))
            .collect()
    };
    assert_eq!(pairs(&cells(&folder.text("out.csv"))), [meeting('E', 'W'), meeting('S', 'N')]);
}

#[test]
fn a_tile_without_symmetry_has_eight_variants() {
    let set = r#"<set><tiles><tile name="f" symmetry="F"/></tiles><neighbors>
        <neighbor left="f" right="f"/><neighbor left="f 1" right="f 1"/></neighbors></set>"#;
    let folder = Folder::with("set.xml", set);
    let drawn = folder.draw("set/f.png", 3, 3);
    folder.run("tiles set.xml -o out.csv -o out.png --size 2 --pin 0,0=f␣5");
    assert_eq!(folder.text("out.csv"), "f 5,f 5\nf 5,f 5\n");
    let expected = imageops::flip_horizontal(&imageops::rotate270(&drawn));
    assert_eq!(folder.image("out.png").view(3, 3, 3, 3).to_image(), expected);
}

#[test]
fn a_subset_needs_only_its_own_unique_images() {
    let folder = Folder::with("set.xml", SET.replace("<set>", "<set unique=\"True\">"));
    let drawn = [0, 1, 2, 3].map(|variant| folder.draw(&format!("set/hook {variant}.png"), 3, 3));
    folder.run("tiles set.xml --subset Only␣Hooks -o out.csv -o out.png --size 8 --pin 0,0=hook␣1");
    assert!(cells(&folder.text("out.csv")).concat().iter().all(|name| name.starts_with("hook")));
    assert_eq!(folder.image("out.png").view(0, 0, 3, 3).to_image(), drawn[1]);
    folder.refuse("tiles set.xml -o out.csv", &["set.xml:3:5", "gap 0.png"]);
    folder.refuse("tiles set.xml --subset Hooks -o out.csv", &["Only Hooks"]);
}

#[test]
fn mistakes_are_refused_with_their_place() {
    for (good, bad, parts) in [
        ("weight=", "wieght=", ["set.xml:3:5", "did you mean \"weight\"?"]),
        ("0.5", "0,5", ["set.xml:3:5", "tile \"gap\": the weight"]),
        ("\"I\"", "\"Z\"", ["set.xml:4:5", "symmetry is \"Z\""]),
        ("name=\"line\"", "name=\"gap\"", ["set.xml:4:5", "duplicate id"]),
        ("line 1", "lien 1", ["set.xml:9:5", "did you mean \"line\"?"]),
    ] {
        let folder = folder();
        folder.write("set.xml", SET.replacen(good, bad, 1));
        folder.refuse("tiles set.xml -o out.csv", &parts);
    }
}
