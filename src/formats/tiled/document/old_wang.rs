//! Brings Wang sets from before Tiled 1.5 up to date, as Tiled does when it opens them.
//!
//! They number edge colours and corner colours apart, and XML spells a `wangid` in hexadecimal.

use super::element::Element;

pub fn upgrade(element: &mut Element) {
    match element.name.as_str() {
        "map" | "tileset" | "wangsets" => element.children.iter_mut().for_each(upgrade),
        "wangset" => upgrade_set(element),
        _ => {}
    }
}

fn upgrade_set(set: &mut Element) {
    // The new numbers of the edge colours and of the corner colours.
    let mut numbers = [Vec::new(), Vec::new()];
    let colors = (set.children.iter_mut()).filter(|child| child.name.ends_with("color"));
    for (number, color) in (1_usize..).zip(colors) {
        match color.name.as_str() {
            "wangedgecolor" => numbers[0].push(number),
            "wangcornercolor" => numbers[1].push(number),
            _ => continue,
        }
        color.name = "wangcolor".to_owned();
    }
    let kind = match numbers.each_ref().map(Vec::is_empty) {
        [true, true] => return,
        [false, true] => "edge",
        [true, false] => "corner",
        [false, false] => "mixed",
    };
    set.set("type", kind);
    // The tile set's transformations have taken the place of entries for flipped tiles.
    set.children
        .retain(|child| !["hflip", "vflip", "dflip"].iter().any(|key| child.flag(key, false)));
    for tile in set.children.iter_mut().filter(|child| child.name == "wangtile") {
        let Some(old) = tile.get("wangid").and_then(old_colors) else { continue };
        let renumbered = |(place, color): (usize, usize)| {
            let new = color.checked_sub(1).and_then(|index| numbers[place % 2].get(index));
            new.unwrap_or(&color).to_string()
        };
        tile.set("wangid", Vec::from_iter(old.into_iter().enumerate().map(renumbered)).join(","));
    }
}

fn old_colors(wangid: &str) -> Option<Vec<usize>> {
    if wangid.contains(',') {
        return wangid.split(',').map(|color| color.trim().parse().ok()).collect();
    }
    let digits = u32::from_str_radix(wangid.trim().trim_start_matches("0x"), 16).ok()?;
    Some((0..8).map(|place| (digits >> (4 * place) & 0xf) as usize).collect())
}
