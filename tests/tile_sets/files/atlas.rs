//! The atlas beside a Tiled output: when it is replaced, and how its tiles are recognised.

use super::Folder;

const GRASS: (&str, &str) = ("grass", "#33aa33");
const WATER: (&str, &str) = ("water", "#3333cc");
const LAVA: (&str, &str) = ("lava", "#cc3333");

fn set(tiles: &[(&str, &str)]) -> String {
    let tile = |(id, color): &(&str, &str)| {
        format!(
            "[[tiles]]\nid = '{id}'\ncolor = '{color}'\nsockets = {{ N = 'x', E = 'x', S = 'x', W = 'x' }}\n"
        )
    };
    format!("tile_size = 8\n{}", String::from_iter(tiles.iter().map(tile)))
}

/// Holds `old.tmx` with its atlas, and the same cells as `old.csv`.
fn with_output() -> Folder {
    let folder = Folder::with("set.toml", set(&[GRASS, WATER]));
    folder.run("tiles set.toml -o old.tmx -o old.csv --size 6 --seed 1");
    folder
}

/// Makes the output look like one of the first release, with no checksum and no names.
fn strip_marks(folder: &Folder) {
    folder.save("old-tiles.png", &folder.image("old-tiles.png"));
    folder.write("old.tmx", folder.text("old.tmx").replace("wavetile.tile", "other"));
}

#[test]
fn a_picture_of_the_users_is_never_replaced() {
    let folder = Folder::with("set.toml", set(&[GRASS, WATER]));
    let art = folder.draw("forest-tiles.png", 16, 8);
    folder.refuse("tiles set.toml -o forest.tmx", &["forest-tiles.png", "did not write"]);
    folder.draw("mockup.png", 16, 16);
    folder.refuse(
        "generate mockup.png --tile-size 8 -n 1 --periodic-input -o forest.tmj",
        &["forest-tiles.png"],
    );
    assert_eq!(folder.image("forest-tiles.png"), art);
    assert!(!folder.root().join("forest.tmx").exists());
}

#[test]
fn our_own_atlas_is_replaced_until_it_is_edited() {
    let folder = with_output();
    strip_marks(&folder);
    folder.run("tiles set.toml -o old.tmx");
    folder.write("set.toml", set(&[LAVA, GRASS, WATER]));
    folder.run("tiles set.toml -o old.tmx");
    let mut atlas = folder.image("old-tiles.png");
    assert_eq!(atlas[(0, 0)].0, [0xcc, 0x33, 0x33, 255]);
    atlas[(0, 0)].0[0] = 0;
    folder.save("old-tiles.png", &atlas);
    folder.refuse("tiles set.toml -o old.tmx", &["edited"]);
}

#[test]
fn an_earlier_output_keeps_its_tiles_when_the_set_is_reordered_or_redrawn() {
    let folder = with_output();
    folder.write("set.toml", set(&[LAVA, ("water", "#000080"), GRASS]));
    folder.run("tiles set.toml --template old.tmx -o new.csv");
    assert_eq!(folder.text("new.csv"), folder.text("old.csv"));
    folder.write("set.toml", set(&[LAVA, GRASS]));
    folder.refuse("tiles set.toml --template old.tmx -o new.csv", &["\"water\" is not a tile"]);
}

#[test]
fn tiles_without_names_are_matched_by_their_pictures() {
    let folder = with_output();
    strip_marks(&folder);
    folder.write("set.toml", set(&[LAVA, GRASS, WATER]));
    folder.run("tiles set.toml --template old.tmx -o new.csv");
    assert_eq!(folder.text("new.csv"), folder.text("old.csv"));
    folder.draw("old-tiles.png", 16, 8);
    folder.says(5, "check old.tmx --against set.toml", &["tile 0 of old"]);
}
