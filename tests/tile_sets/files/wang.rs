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
    assert!(names.contains(&"1 3") && names.contains(&"7 1") && names.contains(&"15"));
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

fn map(attributes: &str, tilesets: &str, cells: &str) -> String {
    format!(
        "<map width='2' height='1' tilewidth='2' tileheight='2' {attributes}>{tilesets}\
         <layer><data encoding='csv'>{cells}</data></layer></map>"
    )
}

#[test]
fn a_maps_tiles_count_by_their_own_tile_set() {
    let folder = folder(&Vec::from_iter(0..17), "");
    folder.draw("other.png", 8, 2);
    let sets = "<tileset firstgid='1' name='other' tilewidth='2' tileheight='2'><image source='other.png'/></tileset>\
                <tileset firstgid='5' source='set.tsx'/>";
    folder.write("ours.tmx", map("", sets, "5,21"));
    folder.run("tiles set.tsx --template ours.tmx -o out.csv");
    assert_eq!(folder.text("out.csv"), "0,16\n");
    folder.write("foreign.tmx", map("", sets, "1,1"));
    folder.says(5, "check foreign.tmx --against set.tsx", &["tile 0 of other"]);
}

#[test]
fn a_map_lends_its_wang_sets_and_its_grid() {
    let folder = folder(&[0], "");
    let embedded = folder.text("set.tsx").replace("<tileset", "<tileset firstgid='7'");
    for tileset in [&embedded, "<tileset firstgid='1' source='set.tsx'/>"] {
        folder.write("level.tmx", map("orientation='isometric'", tileset, "0,0"));
        folder.run("tiles level.tmx -o out.tmj --size 2x1");
        let out = folder.json("out.tmj");
        assert_eq!(out["orientation"], "isometric");
        assert_eq!(out["layers"][0]["data"], serde_json::json!([1, 1]));
        folder.run("check out.tmj --against set.tsx");
    }
}

#[test]
fn an_isometric_grid_gives_an_isometric_map_and_picture() {
    let folder = folder(&[0], "<grid orientation='isometric' width='4' height='2'/>");
    folder.run("tiles set.tsx -o out.tmj -o out.png --size 5x3");
    let out = folder.json("out.tmj");
    assert_eq!((&out["orientation"], &out["tilewidth"]), (&"isometric".into(), &4.into()));
    assert_eq!(folder.image("out.png").dimensions(), (16, 8));
}

#[test]
fn a_pose_that_repeats_the_drawn_one_is_read_but_not_chosen() {
    let allowed = "<transformations hflip='1' vflip='1' rotate='1' preferuntransformed='1'/>";
    let folder = folder(&[0, 1, 3, 5, 7, 15], allowed);
    folder.run("tiles set.tsx -o out.csv --size 40 --seed 1");
    let out = folder.text("out.csv");
    let mut poses = cells(&out).concat();
    poses.retain(|name| name.starts_with("5 "));
    poses.sort_unstable();
    poses.dedup();
    assert_eq!(poses, ["5 0", "5 3"]);
    folder.write("old.csv", "5 1\n");
    folder.run("check old.csv --against set.tsx");
}

#[test]
fn the_terrains_and_wang_sets_of_old_versions_are_corner_sets() {
    let folder = folder(&Vec::from_iter(0..16), "");
    let result = || folder.run("tiles set.tsx -o - --format csv --size 12 --seed 1").text();
    let expected = result();
    let all = |tile: &dyn Fn(u32, [u32; 4]) -> String| -> String {
        (0..16).map(|id| tile(id, [0, 1, 2, 3].map(|bit| id >> bit & 1))).collect()
    };
    let terrains =
        all(&|id, [ne, se, sw, nw]| format!("<tile id='{id}' terrain='{nw},{ne},{sw},{se}'/>"));
    let hexadecimal = all(&|id, corners| {
        let [ne, se, sw, nw] = corners.map(|corner| corner + 1);
        format!("<wangtile tileid='{id}' wangid='0x{nw}0{sw}0{se}0{ne}0'/>")
    });
    for body in [
        format!(
            "<terraintypes><terrain name='Grass'/><terrain name='Sand'/></terraintypes>{terrains}"
        ),
        format!(
            "<wangsets><wangset name='a'><wangcornercolor name='Grass'/><wangcornercolor name='Sand'/>{hexadecimal}</wangset></wangsets>"
        ),
    ] {
        let head = "<tileset name='t' tilewidth='2' tileheight='2'><image source='atlas.png'/>";
        folder.write("set.tsx", format!("{head}{body}</tileset>"));
        assert_eq!(result(), expected);
    }
}

#[test]
fn a_collections_cells_are_as_large_as_the_tiles_of_the_wang_set() {
    let folder = folder(
        &[0],
        "<tile id='0'><image source='small.png'/></tile><tile id='1'><image source='atlas.png'/></tile>",
    );
    folder.draw("small.png", 3, 3);
    let set = folder.text("set.tsx").replacen("'2'><image source='atlas.png'/>", "'34'>", 1);
    folder.write("set.tsx", set);
    folder.run("tiles set.tsx -o out.png --size 4");
    assert_eq!(folder.image("out.png").dimensions(), (12, 12));
}

#[test]
fn a_terrain_may_border_on_nothing() {
    let folder = folder(&Vec::from_iter(1..16), "");
    folder.write("set.tsx", folder.text("set.tsx").replace("0,1", "0,0"));
    folder.run("tiles set.tsx -o out.tmj -o out.csv --size 20 --seed 1 --border empty");
    let (out, map) = (folder.text("out.csv"), folder.json("out.tmj"));
    let names = cells(&out).concat();
    assert!(names.contains(&"15"));
    for (name, number) in names.iter().zip(map["layers"][0]["data"].as_array().unwrap()) {
        assert_eq!(*name == "empty", number == 0);
    }
    folder.run("check out.tmj --against set.tsx");
    folder.write("cut.tmx", map_of_two("16,0"));
    folder.exits(5, "check cut.tmx --against set.tsx");
    folder.run("tiles set.tsx -o out.csv --size 20 --seed 1");
    assert!(folder.text("out.csv").contains("empty"));
}

fn map_of_two(cells: &str) -> String {
    map("", "<tileset firstgid='1' source='set.tsx'/>", cells)
}
