//! Tile sets: tiles with sockets or neighbour lists.

mod builder;
mod contacts;
mod faces;
pub(crate) mod file;
mod sockets;
mod spelling;
mod tile;
mod warnings;

use ahash::AHashMap;

pub use crate::geometry::Face;
pub(crate) use crate::geometry::Pose;
use crate::geometry::Tessellation;
pub use builder::TileSetBuilder;
use faces::Faces;
#[cfg(feature = "job")]
pub(crate) use faces::PLAIN_FACE;
use sockets::{PosedSocket, Sockets};
pub(crate) use spelling::{or_remedy, suggestion, typo_or_choices};
pub use tile::Tile;

/// Checked rules about which tiles may touch.
///
/// Every variant of every tile has a *value*, counted from 0 in the order of the tiles. Outputs
/// and constraints speak in these values. Methods that take one panic if the set does not have it.
///
/// A set is built in code or deserialized from the structure of a JSON or TOML tile set file,
/// whose art keys are not used.
///
/// ```
/// use wavetile::{Face, Tile, TileSet};
///
/// let set = TileSet::builder()
///     .tile(Tile::new("grass").sides(["grass"; 4]).weight(4.0))
///     .tile(Tile::new("road").sides(["grass", "road", "grass", "road"]).rotate(2))
///     .build()?;
/// let upright = set.values("road 1")[0];
/// assert_eq!((set.id(upright), set.variant(upright)), ("road", 1));
/// assert!(set.fits(upright, Face::East, set.values("grass")[0]));
/// # Ok::<(), wavetile::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TileSet {
    tiles: Vec<Tile>,
    variants: Vec<Variant>,
    sockets: Sockets,
    faces: Faces,
    /// The values behind each id, `id K` and type. Group number V holds value V alone.
    groups: Vec<Vec<u32>>,
    group_names: AHashMap<String, u32>,
    layered: bool,
}

#[derive(Clone, Debug)]
struct Variant {
    tile: usize,
    pose: Pose,
    /// The groups that hold it: its own, its tile's and its type's.
    groups: Vec<u32>,
    /// By the face's number.
    faces: Vec<Side>,
}

/// What one face of a variant accepts. Both lists are sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Side {
    sockets: Vec<PosedSocket>,
    neighbors: Option<Vec<u32>>,
}

impl TileSet {
    /// Starts an empty set.
    pub fn builder() -> TileSetBuilder {
        TileSetBuilder::default()
    }

    /// The number of values: all variants of all tiles.
    pub fn variant_count(&self) -> usize {
        self.variants.len()
    }

    /// The id of a value's tile.
    pub fn id(&self, value: u32) -> &str {
        &self.tile(value).id
    }

    /// The type of a value's tile.
    pub fn kind(&self, value: u32) -> Option<&str> {
        self.tile(value).kind.as_deref()
    }

    /// A value's variant number: 0 to 3 quarter turns anticlockwise, and 4 to 7 their mirrors.
    /// A hexagon has 0 to 5 sixth turns, and 6 to 11.
    pub fn variant(&self, value: u32) -> u8 {
        self.variants[value as usize].pose.0
    }

    /// The weight of a value's tile.
    pub fn weight(&self, value: u32) -> f64 {
        self.tile(value).weight
    }

    /// A value as output files spell it: `id`, or `id K` if its tile has several variants.
    pub fn name(&self, value: u32) -> String {
        let tile = self.tile(value);
        if tile.poses().count() == 1 {
            tile.id.clone()
        } else {
            format!("{} {}", tile.id, self.variant(value))
        }
    }

    /// The values of an id, of `id K` or else of a type, in rising order. Empty for any other name.
    pub fn values(&self, name: &str) -> &[u32] {
        let group = self.group_names.get(name);
        group.map_or(&[], |&group| &self.groups[group as usize])
    }

    /// The levels on which a value may stand, in rising order. `None` means all.
    pub fn levels(&self, value: u32) -> Option<&[usize]> {
        self.tile(value).levels.as_deref()
    }

    /// The depth that holds every level the tiles name; 1 if they name none.
    pub fn depth(&self) -> usize {
        let levels = self.tiles.iter().filter_map(|tile| tile.levels.as_ref());
        levels.flatten().max().map_or(1, |highest| highest + 1)
    }

    /// Whether `b` may stand against that face of `a`. Levels play no part in this, and a set with
    /// no rule for any up or down face lets anything stack. Nothing fits a face that the set's grid
    /// does not have.
    pub fn fits(&self, a: u32, face: Face, b: u32) -> bool {
        if face.is_vertical() && !self.layered {
            return true;
        }
        self.facing(face).is_some_and(|faces| self.fits_across(a, faces, b))
    }

    /// Whether `a` and `b` may touch with the faces of these numbers.
    pub(crate) fn fits_across(&self, a: u32, [near, far]: [usize; 2], b: u32) -> bool {
        let is_vertical = self.are_vertical([near, far]);
        let (near, far) = (self.side(a, near), self.side(b, far));
        if !self.list_allows(near, b) || !self.list_allows(far, a) {
            return false;
        }
        if near.sockets.is_empty() || far.sockets.is_empty() {
            return near.neighbors.is_some() || far.neighbors.is_some();
        }
        let fit = |p: PosedSocket, q: PosedSocket| self.sockets.fit(p, q, is_vertical);
        (near.sockets.iter()).any(|&p| far.sockets.iter().any(|&q| fit(p, q)))
    }

    pub(crate) fn tessellation(&self) -> Tessellation {
        self.faces.tessellation
    }

    /// The faces on the set's grid: the sides clockwise, and then up and down.
    pub(crate) fn grid_faces(&self) -> &'static [Face] {
        self.faces.of_grid
    }

    /// Whether it has faces that only a graph's edges can join.
    pub(crate) fn needs_graph(&self) -> bool {
        self.faces.are_named()
    }

    /// The number and name of each face for which some variant has a rule.
    pub(crate) fn ruled_faces(&self) -> impl Iterator<Item = (usize, &str)> {
        let is_ruled = |&(face, _): &(usize, &str)| {
            self.variants.iter().any(|variant| variant.faces[face] != Side::default())
        };
        self.faces.names.iter().map(String::as_str).enumerate().filter(is_ruled)
    }

    pub(crate) fn face_name(&self, number: usize) -> &str {
        &self.faces.names[number]
    }

    /// The numbers of a grid's face and of the one that it touches.
    fn facing(&self, face: Face) -> Option<[usize; 2]> {
        Some([self.faces.of(face)?, self.faces.of(face.opposite())?])
    }

    fn are_vertical(&self, faces: [usize; 2]) -> bool {
        faces.into_iter().all(|face| self.faces.is_vertical(face))
    }

    /// Whether any tile has a rule for its up or down face.
    pub(crate) fn is_layered(&self) -> bool {
        self.layered
    }

    /// Whether an output may have more than one level.
    pub(crate) fn has_levels(&self) -> bool {
        self.layered || self.depth() > 1
    }

    /// The place of a value's tile in the list of tiles.
    pub(crate) fn tile_index(&self, value: u32) -> usize {
        self.variants[value as usize].tile
    }

    pub(crate) fn may_stand(&self, value: u32, level: usize) -> bool {
        self.levels(value).is_none_or(|levels| levels.binary_search(&level).is_ok())
    }

    /// Variant 0 of every tile.
    pub(crate) fn values_as_drawn(&self) -> impl Iterator<Item = u32> {
        self.all_values().filter(|&value| self.variant(value) == 0)
    }

    pub(crate) fn all_values(&self) -> std::ops::Range<u32> {
        0..self.variants.len() as u32
    }

    /// A hint at the id or type that an unknown name may have meant.
    pub(crate) fn suggest(&self, name: &str) -> String {
        let id = name.rsplit_once(' ').map_or(name, |(id, _)| id);
        let group = self.values(id);
        if group.first().is_some_and(|&first| self.id(first) == id) {
            let numbers: Vec<_> = group.iter().map(|&v| self.variant(v).to_string()).collect();
            return format!("; the variants of \"{id}\" are {}", numbers.join(", "));
        }
        let names = (self.tiles.iter()).flat_map(|tile| [&tile.id].into_iter().chain(&tile.kind));
        suggestion(name, names.map(String::as_str))
    }

    fn tile(&self, value: u32) -> &Tile {
        &self.tiles[self.tile_index(value)]
    }

    fn side(&self, value: u32, face: usize) -> &Side {
        &self.variants[value as usize].faces[face]
    }

    fn list_allows(&self, side: &Side, value: u32) -> bool {
        let groups = &self.variants[value as usize].groups;
        let names_it = |list: &Vec<u32>| groups.iter().any(|g| list.binary_search(g).is_ok());
        side.neighbors.as_ref().is_none_or(names_it)
    }
}
