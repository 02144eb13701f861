//! Tiled's Wang sets.

use image::RgbaImage;

use super::{Folder, cells};

/// Tile N has sand at the corners that are the set bits of N, clockwise from the top right.
/// Tile 16 is plain grass again. Each is drawn as its four corners.
fn folder(ids: &[u32], extra: &str) -> Folder {
    let tile = |id: &u32| {
        let corners = [0, 1, 2, 3].map(|bit| format!("0,{}", 1 + (id >> bit & 1)));
        format!("<wangtile tileid='{id}' wangid='{}'/>", corners.join(","))
    };
    let tiles: String = ids.iter().map(tile).collect();
    let colors = "<wangcolor name='Grass' color='#00ff00' tile='-1'/><wangcolor name='Sand' color='#ffff00' tile='-1'/>";
    let set = format!(
        "<tileset name='t' tilewidth='2' tileheight='2'><image source='atlas.png'/>{extra}\
         <wangsets><wangset name='Ground' type='corner' tile='-1'>{colors}{tiles}</wangset></wangsets></tileset>"
    );
    let folder = Folder::with("set.tsx", &set);
    let pixel = |x: u32, y: u32| {
        let bit = [[3, 0], [2, 1]][y as usize][x as usize % 2];
        [((x / 2) >> bit & 1) as u8 * 255, 255, 0, 255].into()
    };
    RgbaImage::from_fn(34, 2, pixel).save(folder.path("atlas.png")).unwrap();
    folder
}

fn assert_corners_meet(picture: &RgbaImage) {
    let last = picture.width() - 1;
    for (x, y, pixel) in picture.enumerate_pixels() {
        assert!(x % 2 == 0 || x == last || picture[(x + 1, y)] == *pixel);
        assert!(y % 2 == 0 || y == last || picture[(x, y + 1)] == *pixel);
    }
}

#[test]
fn terrains_meet_and_probability_zero_stands_only_where_pinned() {
    let folder = folder(&Vec::from_iter(0..17), "<tile id='16' probability='0'/>");
    std::fs::create_dir(folder.path("maps")).unwrap();
    folder.run("tiles set.tsx -o out.png -o out.csv -o maps/out.tmx --size 30 --seed 1 --pin 0,0=16 --pin 9,9=Sand");
    assert_corners_meet(&folder.image("out.png"));
    let out = folder.text("out.csv");
    assert_eq!(cells(&out)[9][9], "15");
    assert_eq!(cells(&out).concat().iter().filter(|&&name| name == "16").count(), 1);
    assert!(folder.text("maps/out.tmx").contains("source=\"../set.tsx\""));
    folder.run("check maps/out.tmx --against set.tsx");
}

#[test]
fn allowed_transformations_make_the_missing_tiles() {
    let allowed = "<transformations hflip='1' vflip='1' rotate='1' preferuntransformed='1'/>";
    let folder = folder(&[0, 1, 3, 7, 15], allowed);
    folder.run("tiles set.tsx -o out.png -o out.csv -o out.tmj --size 30 --seed 1");
    assert_corners_meet(&folder.image("out.png"));
    let out = folder.text("out.csv");
    let names = cells(&out).concat();
    assert!(names.contains(&"1 3") && names.contains(&"7 5") && names.contains(&"15"));
    folder.run("check out.tmj --against set.tsx");
}

#[test]
fn one_of_several_sets_is_chosen_by_name() {
    let folder = folder(&[0], "");
    let other = "<wangset name='Roads' type='edge'><wangtile tileid='5' wangid='0,0,0,0,0,0,0,0'/></wangset>";
    folder.write(
        "set.tsx",
        folder.text("set.tsx").replace("</wangsets>", &format!("{other}</wangsets>")),
    );
    folder.refuse("tiles set.tsx -o out.csv", &["--wang-set", "Ground, Roads"]);
    folder.run("tiles set.tsx -o out.csv --size 2x1 --wang-set Roads");
    assert_eq!(folder.text("out.csv"), "5,5\n");
}
