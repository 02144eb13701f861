//! Images, colours and glyphs.

use image::{GenericImageView, imageops};

use super::Folder;

const OPEN: &str = "sockets = { N = 'a', E = 'a', S = 'a', W = 'a' }";

#[test]
fn an_image_turns_and_mirrors_with_its_variant() {
    let set =
        format!("[[tiles]]\nid = 't'\nrotate = true\nmirror = true\nimage = 'art\\t.png'\n{OPEN}");
    let folder = Folder::with("set.toml", &set);
    let mut turned = folder.draw("art/t.png", 4, 4);
    for turns in 0..4 {
        folder.run(&format!(
            "tiles set.toml -o out.png --size 2x1 --pin 0,0=t␣{turns} --pin 1,0=t␣{}",
            turns + 4
        ));
        let out = folder.image("out.png");
        assert_eq!(out.view(0, 0, 4, 4).to_image(), turned);
        assert_eq!(out.view(4, 0, 4, 4).to_image(), imageops::flip_horizontal(&turned));
        turned = imageops::rotate270(&turned);
    }
}

#[test]
fn each_variant_may_have_its_own_part_of_the_atlas() {
    let set = format!(
        "tile_size = [4, 2]\natlas = 'atlas.png'\n[[tiles]]\nid = 't'\nrotate = 2\nimages = [[1, 1], [1, 0, 4, 2]]\n{OPEN}"
    );
    let folder = Folder::with("set.toml", &set);
    let atlas = folder.draw("atlas.png", 8, 4);
    folder.run("tiles set.toml -o out.png --size 2x1 --pin 0,0=t␣0 --pin 1,0=t␣1");
    let out = folder.image("out.png");
    assert_eq!(out.view(0, 0, 4, 2).to_image(), atlas.view(4, 2, 4, 2).to_image());
    assert_eq!(out.view(4, 0, 4, 2).to_image(), atlas.view(1, 0, 4, 2).to_image());
}

#[test]
fn a_tall_sprite_covers_the_cell_behind_it_and_its_overhang_turns() {
    let set = format!(
        "tile_size = 2\n[[tiles]]\nid = 'ground'\nlevels = [0]\ncolor = '#00ff00'\n{OPEN}\n\
         [[tiles]]\nid = 'air'\nlevels = [1]\nair = true\n{OPEN}\n\
         [[tiles]]\nid = 'tree'\nlevels = [1]\nrotate = true\nimage = 'tree.png'\n{OPEN}"
    );
    let folder = Folder::with("set.toml", &set);
    let tree = folder.draw("tree.png", 2, 4);
    for (variant, sprite, x, y) in [(0, tree.clone(), 2, 0), (1, imageops::rotate270(&tree), 0, 2)]
    {
        folder.run(&format!(
            "tiles set.toml -o out.png --size 3 --weight tree=0 --pin 1,1,1=tree␣{variant}"
        ));
        let mut expected = image::RgbaImage::from_pixel(6, 6, [0, 255, 0, 255].into());
        imageops::replace(&mut expected, &sprite, x, y);
        assert_eq!(folder.image("out.png"), expected);
    }
}

#[test]
fn a_set_without_art_gets_a_pixel_and_a_glyph_for_each_tile() {
    let set = format!(
        "[[tiles]]\nid = 'wall'\ncolour = '#102030'\n{OPEN}\n[[tiles]]\nid = 'water'\n{OPEN}"
    );
    let folder = Folder::with("set.toml", &set);
    let run =
        folder.run("tiles set.toml -o - -o out.png --size 2x1 --pin 0,0=wall --pin 1,0=water");
    assert_eq!(run.text(), "wa\n");
    let out = folder.image("out.png");
    assert_eq!((out.dimensions(), out[(0, 0)].0), ((2, 1), [16, 32, 48, 255]));
    assert_ne!(out[(0, 0)], out[(1, 0)]);
}
