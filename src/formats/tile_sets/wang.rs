//! A Wang set (terrain) of a Tiled tile set, as rules. A tile's id is its number in the tile set.

use std::path::Path;
use std::sync::Arc;

use ahash::AHashSet;
use anyhow::{Context, Result, bail, ensure};

use super::TileLegend;
use super::looks::{Look, Looks};
use crate::formats::Assets;
use crate::formats::legend::Sprite;
use crate::formats::picture::PixelBudget;
use crate::formats::tiled::{Tileset, Transformations, WangKind, WangSet, WangTile, gid};
use crate::tileset::Pose;
use crate::{Face, Tile, TileSet};

/// The tile set behind a Wang set, which maps refer to instead of an atlas of their own.
pub struct Terrain {
    pub tileset: Tileset,
    /// Each value's number in a map, flags included.
    pub numbers: Vec<u32>,
    /// The values of probability 0, which stand only where they are asked for.
    pub on_request: Vec<u32>,
}

/// Clockwise from the top, edges and corners in turn.
type Colors = [u8; 8];

pub fn read(assets: &Assets, path: &Path, name: Option<&str>) -> Result<TileLegend> {
    let tileset = Tileset::load(assets, path)?;
    let wang = choose(path, tileset.wang_sets()?, name)?;
    let (set, odds) = rules(&tileset, &wang)
        .with_context(|| format!("{}: Wang set \"{}\"", path.display(), wang.name))?;
    let mut budget = PixelBudget::default();
    for value in set.all_values() {
        let size = tileset.image_size(wang.tiles[set.tile_index(value)].id)?;
        budget.spend(size).with_context(|| path.display().to_string())?;
    }
    let (mut looks, mut numbers) = (Vec::new(), Vec::new());
    for value in set.all_values() {
        let (id, pose) = (wang.tiles[set.tile_index(value)].id, Pose(set.variant(value)));
        let turned = (0..pose.turns()).fold(id + 1, |number, _| gid::turned(number));
        let number = if pose.is_mirrored() { gid::mirrored(turned) } else { turned };
        let image = gid::flip_image(&tileset.image(id)?, number);
        // Tiled puts a tile's bottom left on its cell's.
        let top = tileset.tile_size.1 as i32 - image.height() as i32;
        let offset = (tileset.offset.0, tileset.offset.1 + top);
        let sprite = Some(Sprite { image: Arc::new(image), offset, layer: 0 });
        looks.push(Look { sprite, ..Look::default() });
        numbers.push(number);
    }
    let looks = Looks::new(&set, looks, Some(tileset.tile_size));
    let on_request = set.all_values().filter(|&value| odds[set.tile_index(value)] == 0.0).collect();
    Ok(TileLegend::new(set, looks, Some(Terrain { tileset, numbers, on_request })))
}

fn choose(path: &Path, mut sets: Vec<WangSet>, name: Option<&str>) -> Result<WangSet> {
    let path = path.display();
    ensure!(!sets.is_empty(), "{path} has no Wang set; add a terrain set to it in Tiled");
    let names: Vec<&str> = sets.iter().map(|set| set.name.as_str()).collect();
    let list = names.join(", ");
    let index = match name {
        Some(name) => (names.iter().position(|&other| other == name))
            .with_context(|| format!("{path} has no Wang set \"{name}\"; choose one of: {list}"))?,
        None if sets.len() == 1 => 0,
        None => bail!("{path} has several Wang sets; choose one with --wang-set: {list}"),
    };
    Ok(sets.swap_remove(index))
}

/// The rules, and each tile's probability.
fn rules(tileset: &Tileset, wang: &WangSet) -> Result<(TileSet, Vec<f64>)> {
    let allowed = tileset.transformations();
    let drawn: AHashSet<Colors> = wang.tiles.iter().map(|tile| colors(tile, wang.kind)).collect();
    let (mut set, mut odds) = (TileSet::builder(), Vec::new());
    for entry in &wang.tiles {
        let colors = colors(entry, wang.kind);
        let used: Vec<_> = colors
            .iter()
            .filter_map(|&color| wang.colors.get(usize::from(color).checked_sub(1)?))
            .collect();
        let probability = tileset.probability(entry.id)?
            * used.iter().map(|color| color.probability).product::<f64>();
        odds.push(probability);

        let weight = if probability == 0.0 { 1.0 } else { probability.clamp(1e-12, 1e12) };
        let mut tile = Tile::new(entry.id.to_string()).weight(weight).rotate(4).mirror();
        let places = if wang.kind == WangKind::Mixed { 8 } else { 4 };
        let is_plain = used.len() == places && used.iter().all(|color| color.name == used[0].name);
        let terrain = is_plain.then(|| used[0].name.as_str());
        tile.kind = tileset.class(entry.id).or(terrain).map(str::to_owned);
        for pose in (1..8).map(Pose) {
            let is_spare = allowed.prefer_untransformed && drawn.contains(&posed(colors, pose));
            tile.dropped |= u8::from(is_spare || !allows(allowed, pose)) << pose.0;
        }
        for (index, face) in Face::SIDES.into_iter().enumerate() {
            let [before, middle, after] = [7, 0, 1].map(|step| colors[(2 * index + step) % 8]);
            let (socket, reversed) =
                (format!("{before},{middle},{after}"), format!("{after},{middle},{before}"));
            set = set.connect(&socket, &reversed).mirrors(&socket, &reversed);
            tile = tile.socket(face, socket);
        }
        set = set.tile(tile);
    }
    Ok((set.build()?, odds))
}

/// A tile's colours, without any left over from another kind of set.
fn colors(tile: &WangTile, kind: WangKind) -> Colors {
    std::array::from_fn(|place| match (kind, place % 2) {
        (WangKind::Corner, 0) | (WangKind::Edge, 1) => 0,
        _ => tile.colors[place],
    })
}

fn posed(mut colors: Colors, pose: Pose) -> Colors {
    colors.rotate_left(2 * usize::from(pose.turns()));
    if pose.is_mirrored() {
        colors[1..].reverse();
    }
    colors
}

fn allows(allowed: Transformations, pose: Pose) -> bool {
    let Transformations { flip_horizontally, flip_vertically, rotate, .. } = allowed;
    match pose.0 {
        _ if rotate => !pose.is_mirrored() || flip_horizontally || flip_vertically,
        2 => flip_horizontally && flip_vertically,
        4 => flip_horizontally,
        6 => flip_vertically,
        _ => false,
    }
}
