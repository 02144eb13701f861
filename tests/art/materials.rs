//! Every map of a material follows the colour, and every cell knows its origin.

use image::{ImageBuffer, Luma, Rgb, Rgba, RgbaImage};

use super::{noise, wall};
use crate::runner::Folder;

type Deep<P> = ImageBuffer<P, Vec<u16>>;

fn deep(folder: &Folder, name: &str) -> Deep<Rgb<u16>> {
    image::open(folder.path(name)).unwrap().into_rgb16()
}

/// A colour map, with a 16-bit map of its size, one twice as large, one half as large and a flat one.
fn material(colour: &RgbaImage) -> Folder {
    let (folder, (width, height)) = (Folder::new(), colour.dimensions());
    folder.save("colour.png", colour);
    let heights = Deep::from_fn(width, height, |x, y| Luma([u16::from(colour[(x, y)][0]) * 251]));
    heights.save(folder.path("height.png")).unwrap();
    let shade = |x: u32, y: u32| colour[(x / 2, y / 2)][1] ^ (x % 2 + y % 2 * 2) as u8;
    folder.save(
        "fine.png",
        &RgbaImage::from_fn(2 * width, 2 * height, |x, y| Rgba([shade(x, y), 0, 9, 255])),
    );
    folder.save(
        "rough.png",
        &RgbaImage::from_fn(width / 2, height / 2, |x, y| colour[(2 * x, 2 * y)]),
    );
    folder.save("flat.png", &RgbaImage::from_pixel(3, 5, Rgba([1, 2, 3, 255])));
    folder
}

fn plain_art() -> RgbaImage {
    RgbaImage::from_fn(16, 16, |x, y| {
        Rgba([[40, 200][usize::from(x % 8 < 4 && y % 16 < 6)], 70, 0, 255])
    })
}

#[test]
fn all_maps_show_the_origin_of_each_cell_under_every_rule() {
    let maps = "--with height.png=h.png --with fine.png=f.png --with rough.png=r.png --with flat.png=l.png";
    for (colour, flags) in [
        (wall(64, 48, &[12]), "--periodic"),
        (wall(64, 48, &[12]), "--chunk 3,-2"),
        (wall(64, 48, &[12]), "--regrow 9,9,20x20"),
        (plain_art(), "-n 2"),
        (plain_art(), "-n pairs"),
        (plain_art(), "-n 2 --chunk 1,1"),
    ] {
        let folder = material(&colour);
        folder.run(&format!(
            "generate colour.png {maps} --origins o.png -s 64x48 --seed 1 -o c.png {flags}"
        ));
        let read = |names: [&str; 2]| names.map(|name| deep(&folder, name));
        let (origins, [rough, rough_out]) = (deep(&folder, "o.png"), read(["rough.png", "r.png"]));
        for (names, k) in
            [(["colour.png", "c.png"], 1), (["height.png", "h.png"], 1), (["fine.png", "f.png"], 2)]
        {
            let [drawn, made] = read(names);
            assert_eq!(made.dimensions(), (64 * k, 48 * k));
            for (x, y, pixel) in made.enumerate_pixels() {
                let [from_x, from_y, sample] = origins[(x / k, y / k)].0.map(u32::from);
                assert_eq!(
                    (pixel, sample),
                    (&drawn[(from_x * k + x % k, from_y * k + y % k)], 0),
                    "{flags}"
                );
            }
        }
        for (x, y, pixel) in rough_out.enumerate_pixels() {
            let from = origins[(2 * x + 1, 2 * y + 1)].0.map(u32::from);
            assert_eq!(pixel, &rough[(from[0] / 2, from[1] / 2)]);
        }
        assert_eq!(folder.image("l.png"), RgbaImage::from_pixel(64, 48, Rgba([1, 2, 3, 255])));
        assert_eq!(image::open(folder.path("h.png")).unwrap().color(), image::ColorType::L16);
    }
}

#[test]
fn variations_number_every_map_and_a_saved_job_finds_them() {
    let folder = material(&wall(32, 32, &[8]));
    folder.run("generate colour.png --with height.png=h.png --variations 2 --seed 4 -o c.png --save-job a.toml");
    let first = folder.bytes("h-1.png");
    assert_ne!(folder.bytes("h-0.png"), first);
    std::fs::remove_file(folder.path("h-1.png")).unwrap();
    assert!(
        folder
            .command("run ../a.toml")
            .current_dir(folder.path("sub/x").parent().unwrap())
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(folder.bytes("h-1.png"), first);
}

#[test]
fn maps_that_cannot_follow_are_refused_and_mixed_ones_get_a_hint() {
    let folder = material(&wall(32, 32, &[8]));
    folder.save("odd.png", &wall(48, 48, &[8]));
    let bump = |x, y, kind| 118 + noise(x, y, kind) / 12;
    folder.save(
        "normal.png",
        &RgbaImage::from_fn(32, 32, |x, y| Rgba([bump(x, y, 1), bump(x, y, 2), 254, 255])),
    );
    folder.fails(1, "generate colour.png --with odd.png=b.png -o a.png", &["48x48", "32x32"]);
    folder.fails(
        2,
        "generate colour.png --with normal.png=b.png --symmetry mirror -o a.png",
        &["normal map"],
    );
    folder.fails(
        1,
        "generate colour.png --with normal.png=normal.png -o a.png",
        &["also an input"],
    );
    folder.says(0, "generate colour.png normal.png -o a.png", &["--with"]);
}

#[test]
fn any_of_very_many_colours_may_occur_or_be_named() {
    let folder = Folder::new();
    let photo = RgbaImage::from_fn(300, 300, |x, y| {
        Rgba([noise(x, y, 1), noise(x, y, 2), noise(x, y, 3), 255])
    });
    folder.save("photo.png", &photo);
    let [red, green, blue, _] = photo[(211, 143)].0;
    let name = format!("#{red:02x}{green:02x}{blue:02x}");
    let flags = format!("--pin 5,7={name} --count {name}=1");
    folder.run(&format!("generate photo.png -s 96 --seed 1 {flags} -o out.png"));
    let output = folder.image("out.png");
    assert_eq!(output[(5, 7)], photo[(211, 143)]);
    assert!(std::collections::HashSet::<_>::from_iter(output.pixels()).len() > 6000);
    folder.run(&format!("check out.png --against photo.png {flags}"));
}
