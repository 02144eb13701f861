//! A Wang set (terrain) of a Tiled tile set, as rules. A tile's id is its number in the tile set.

use std::path::Path;
use std::sync::Arc;

use ahash::AHashSet;
use anyhow::{Context, Result, bail, ensure};

use super::art::{SetArt, VariantArt};
use super::legend::{TileLegend, WangSource};
use crate::formats::picture::PixelBudget;
use crate::formats::tiled::{
    Tileset, TilesetFile, Transformations, WangKind, WangSet, WangTile, gid,
};
use crate::formats::values::Sprite;
use crate::formats::{Assets, list_some};
use crate::tileset::Pose;
use crate::{Face, Tile, TileSet};

/// The id of the invisible tile that stands for a cell with no terrain.
const EMPTY_ID: &str = "empty";

/// Clockwise from the top, edges and corners in turn.
type Colors = [u8; 8];

pub fn read(assets: &Assets, path: &Path, name: Option<&str>) -> Result<TileLegend> {
    let mut file = TilesetFile::load(assets, path)?;
    let (owner, wang) = choose(path, &file, name)?;
    let tileset = file.sets.swap_remove(owner);
    let (set, painted) = rules(&tileset, &wang)
        .with_context(|| format!("{}: Wang set \"{}\"", path.display(), wang.name))?;
    let cell = file.cell_shape(&tileset, wang.tiles.iter().map(|tile| tile.id))?;
    let mut budget = PixelBudget::default();
    for tile in set.all_values().filter_map(|value| wang.tiles.get(set.tile_index(value))) {
        budget.spend(tileset.image_size(tile.id)?).with_context(|| path.display().to_string())?;
    }
    let (mut art, mut numbers) = (Vec::new(), Vec::new());
    for value in set.all_values() {
        let Some(&WangTile { id, .. }) = wang.tiles.get(set.tile_index(value)) else {
            art.push(VariantArt { air: true, ..VariantArt::default() });
            numbers.push(gid::EMPTY);
            continue;
        };
        let number = gid::posed(id + 1, Pose(set.variant(value)));
        let image = gid::flip_image(&tileset.image(id)?, number);
        // Tiled puts a tile's bottom left on its cell's.
        let top = cell.size.1 as i32 - image.height() as i32;
        let offset = (tileset.offset.0, tileset.offset.1 + top);
        let sprite = Some(Sprite { image: Arc::new(image), offset, layer: 0 });
        art.push(VariantArt { sprite, ..VariantArt::default() });
        numbers.push(number);
    }
    let art = SetArt::new(&set, art, Some(cell));
    let is_painted = |value| painted[set.tile_index(value)].contains(&Pose(set.variant(value)));
    let on_request = set.all_values().filter(|&value| !is_painted(value)).collect();
    Ok(TileLegend::new(set, art, Some(WangSource { tileset, numbers, on_request })))
}

/// The Wang set of this name, with the index of its tile set.
fn choose(path: &Path, file: &TilesetFile, name: Option<&str>) -> Result<(usize, WangSet)> {
    let path = path.display();
    let mut choices = Vec::new();
    for (owner, tileset) in file.sets.iter().enumerate() {
        for (index, own) in tileset.wang_set_names().enumerate() {
            choices.push(Choice { owner, index, own, full: format!("{}/{own}", tileset.name()) });
        }
    }
    if let Some(error) = file.load_error().filter(|_| choices.is_empty()) {
        bail!("{error:#}");
    }
    ensure!(
        !choices.is_empty(),
        "{path} has no Wang set; add a terrain set in Tiled, or give a drawn map to `wavetile generate`"
    );
    let has_one_owner = choices.iter().all(|choice| choice.owner == choices[0].owner);
    let list =
        list_some(
            choices.iter().map(|choice| {
                if has_one_owner { choice.own.to_owned() } else { choice.full.clone() }
            }),
        );
    choices.retain(|choice| name.is_none_or(|name| name == choice.own || name == choice.full));
    match (&choices[..], name) {
        ([], Some(name)) => bail!("{path} has no Wang set \"{name}\"; choose one of: {list}"),
        ([choice, others @ ..], _) if others.is_empty() || name.is_some() && has_one_owner => {
            Ok((choice.owner, file.sets[choice.owner].wang_set(choice.index)?))
        }
        _ => bail!("{path} has several Wang sets; choose one with --wang-set: {list}"),
    }
}

struct Choice<'a> {
    owner: usize,
    index: usize,
    own: &'a str,
    /// `TILESET/NAME`, since several tile sets may use one name.
    full: String,
}

/// The rules, and for each tile the poses in which Tiled would paint it.
fn rules(tileset: &Tileset, wang: &WangSet) -> Result<(TileSet, Vec<Vec<Pose>>)> {
    let allowed = tileset.transformations();
    let drawn: AHashSet<Colors> = wang.tiles.iter().map(|tile| colors(tile, wang.kind)).collect();
    let (mut set, mut painted) = (TileSet::builder(), Vec::new());
    let mut provided = AHashSet::new();
    for entry in &wang.tiles {
        let colors = colors(entry, wang.kind);
        let used: Vec<_> = colors
            .iter()
            .filter_map(|&color| wang.colors.get(usize::from(color).checked_sub(1)?))
            .collect();
        let probability = tileset.probability(entry.id)?
            * used.iter().map(|color| color.probability).product::<f64>();

        let weight = if probability == 0.0 { 1.0 } else { probability.clamp(1e-12, 1e12) };
        let mut tile = Tile::new(entry.id.to_string()).weight(weight).rotate(4).mirror();
        let places = if wang.kind == WangKind::Mixed { 8 } else { 4 };
        let is_plain = used.len() == places && used.iter().all(|color| color.name == used[0].name);
        let terrain = is_plain.then(|| used[0].name.as_str());
        tile.kind = tileset.class(entry.id).or(terrain).map(str::to_owned);
        let mut poses = poses(allowed);
        let may_repeat = |pose: Pose| pose == Pose(0) || !allowed.prefer_untransformed;
        poses.retain(|&pose| may_repeat(pose) || !drawn.contains(&posed(colors, pose)));
        tile.dropped = poses.iter().fold(u8::MAX, |dropped, pose| dropped & !(1 << pose.0));
        // A pose that repeats an earlier one stays a variant, since a map may hold it.
        poses.retain(|&pose| {
            probability > 0.0 && (may_repeat(pose) || provided.insert(posed(colors, pose)))
        });
        painted.push(poses);
        for (index, face) in Face::SIDES.into_iter().enumerate() {
            let [before, middle, after] = side_colors(colors, index);
            let (socket, reversed) =
                (format!("{before},{middle},{after}"), format!("{after},{middle},{before}"));
            set = set.connect(&socket, &reversed).mirrors(&socket, &reversed);
            tile = tile.socket(face, socket);
        }
        set = set.tile(tile);
    }
    // Tiled leaves a cell empty where no terrain is painted, so an unmarked side borders on nothing.
    let has_open_side = |side: usize| {
        let mut tiles = wang.tiles.iter().zip(&painted);
        tiles.any(|(tile, poses)| {
            poses
                .iter()
                .any(|&pose| side_colors(posed(colors(tile, wang.kind), pose), side) == [0; 3])
        })
    };
    let open_sides = (0..4).filter(|&side| has_open_side(side)).count();
    if open_sides > 0 && !drawn.contains(&[0; 8]) {
        set = set.tile(Tile::new(EMPTY_ID).sides(["0,0,0"; 4]));
        // Unless a terrain can end on all four sides, empty cells would take over the map.
        painted.push(Vec::from_iter((open_sides == 4).then_some(Pose(0))));
    }
    Ok((set.build()?, painted))
}

/// The colours along a side, clockwise. Side 0 is the top.
fn side_colors(colors: Colors, side: usize) -> [u8; 3] {
    [7, 0, 1].map(|step| colors[(2 * side + step) % 8])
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

/// The allowed poses, in the order in which Tiled prefers them.
fn poses(allowed: Transformations) -> Vec<Pose> {
    const CLOCKWISE: [Pose; 4] = [Pose(0), Pose(3), Pose(2), Pose(1)];
    let mut poses = CLOCKWISE[..if allowed.rotate { 4 } else { 1 }].to_vec();
    for (is_allowed, flip) in
        [(allowed.flip_horizontally, Pose(4)), (allowed.flip_vertically, Pose(6))]
    {
        if is_allowed && poses.len() < 8 {
            poses.extend(poses.clone().into_iter().map(|pose| pose.then(flip)));
        }
    }
    poses
}
