//! Checks a set's description and makes its variants.

use ahash::AHashMap;

use super::faces::{Faces, GridShape, PLAIN_FACE};
use super::{Face, Pose, Side, Sockets, Tile, TileSet, Variant, or_remedy};
use crate::Error;
use crate::geometry::Ring;
use crate::limits::{MAX_DEPTH, MAX_PATTERNS};

const WEIGHTS: std::ops::RangeInclusive<f64> = 1e-12..=1e12;
const MAX_SOCKETS_ON_A_FACE: usize = 256;

/// Collects the tiles and socket rules of a [`TileSet`].
#[derive(Clone, Debug, Default)]
pub struct TileSetBuilder {
    pub(super) tiles: Vec<Tile>,
    pub(super) connections: Vec<[String; 2]>,
    pub(super) mirrors: Vec<[String; 2]>,
    pub(super) directional: Vec<String>,
    pub(super) shape: GridShape,
    /// Whether faces may have any name.
    pub(crate) is_for_graph: bool,
}

/// What is wrong with a description, with enough to find the place in its file.
#[derive(Debug)]
pub(crate) struct LocatedError {
    /// The index of the tile at fault, if it is one tile.
    pub tile: Option<usize>,
    /// The key at fault, in that tile or else at the top level.
    pub key: &'static str,
    pub error: Error,
}

impl LocatedError {
    fn in_set(key: &'static str, problem: String) -> Self {
        Self { tile: None, key, error: Error::InvalidTileSet { tile: None, problem } }
    }

    fn in_tile(index: usize, tile: &Tile, key: &'static str, problem: String) -> Self {
        let tile = Some(tile.id.clone());
        let error = Error::InvalidTileSet { tile, problem };
        Self { tile: Some(index), key, error }
    }
}

impl TileSetBuilder {
    /// Adds a tile.
    #[must_use]
    pub fn tile(mut self, tile: Tile) -> Self {
        self.tiles.push(tile);
        self
    }

    /// Lets two sockets fit, both ways round. A socket named here fits only what it is connected
    /// to; any other fits itself.
    #[must_use]
    pub fn connect(mut self, a: impl Into<String>, b: impl Into<String>) -> Self {
        self.connections.push([a.into(), b.into()]);
        self
    }

    /// Declares two handed sockets to be each other's mirror image, so that mirrored and
    /// unmirrored variants can meet there.
    #[must_use]
    pub fn mirrors(mut self, a: impl Into<String>, b: impl Into<String>) -> Self {
        self.mirrors.push([a.into(), b.into()]);
        self
    }

    /// Makes an up or down socket turn with its tile. Two such sockets fit only when they point
    /// the same way.
    #[must_use]
    pub fn directional(mut self, socket: impl Into<String>) -> Self {
        self.directional.push(socket.into());
        self
    }

    /// Makes the set, or fails with an [`Error::InvalidTileSet`] that names the tile at fault.
    pub fn build(self) -> Result<TileSet, Error> {
        self.resolve().map_err(|located| located.error)
    }

    /// As [`TileSetBuilder::build`], for callers that can point at the place in a file.
    pub(crate) fn resolve(mut self) -> Result<TileSet, LocatedError> {
        let faces = self.faces()?;
        for (index, tile) in self.tiles.iter_mut().enumerate() {
            tile.ring = faces.ring;
            check(tile)
                .map_err(|(key, problem)| LocatedError::in_tile(index, tile, key, problem))?;
            if let Some(levels) = &mut tile.levels {
                levels.sort_unstable();
                levels.dedup();
            }
        }
        let count: usize = self.tiles.iter().map(|tile| tile.poses().count()).sum();
        if !(1..=MAX_PATTERNS).contains(&count) {
            let problem = format!("the set has {count} tile variants; give it 1 to {MAX_PATTERNS}");
            return Err(LocatedError::in_set("tiles", problem));
        }
        let stacks =
            |tile: &Tile| tile.has_rule(Face::Up.name()) || tile.has_rule(Face::Down.name());
        let mut set = TileSet {
            layered: self.tiles.iter().any(stacks),
            sockets: self.socket_rules()?,
            faces,
            tiles: self.tiles,
            variants: Vec::with_capacity(count),
            groups: (0..count as u32).map(|value| vec![value]).collect(),
            group_names: AHashMap::new(),
        };
        set.add_variants()?;
        set.add_types();
        for value in set.all_values() {
            set.variants[value as usize].faces = set.make_faces(value)?;
        }
        Ok(set)
    }

    fn faces(&self) -> Result<Faces, LocatedError> {
        let mut faces = Faces::new(&self.shape, &self.tiles)
            .map_err(|problem| LocatedError::in_set("faces", problem))?;
        let is_for_graph = self.is_for_graph
            || faces.are_named()
            || self.tiles.iter().any(|tile| tile.has_rule(PLAIN_FACE));
        for (index, tile) in self.tiles.iter().enumerate() {
            let located = |key, problem| LocatedError::in_tile(index, tile, key, problem);
            for (key, rules) in [("sockets", &tile.sockets), ("neighbors", &tile.neighbors)] {
                for name in rules.keys() {
                    faces.admit(name, is_for_graph).map_err(|problem| located(key, problem))?;
                }
            }
            let has_turning_face =
                || faces.names[..faces.ring.sides.into()].iter().any(|face| tile.has_rule(face));
            if is_for_graph && (tile.turns > 1 || tile.mirror) && !has_turning_face() {
                let problem = "none of its faces turns; list them clockwise in the set's \"faces\", or remove rotate and mirror";
                return Err(located("rotate", problem.into()));
            }
            if tile.levels.is_some() && (is_for_graph || faces.of(Face::Up).is_none()) {
                let problem = "only square tiles have levels, and not on a graph; remove them";
                return Err(located("levels", problem.into()));
            }
        }
        Ok(faces)
    }

    fn socket_rules(&self) -> Result<Sockets, LocatedError> {
        let mut sockets = Sockets::default();
        sockets.connect(&self.connections);
        for [a, b] in &self.mirrors {
            if !sockets.set_mirrors(a, b) {
                let problem = format!(
                    "\"{a}\" or \"{b}\" is given two mirror images; name each socket in one pair only"
                );
                return Err(LocatedError::in_set("mirrors", problem));
            }
        }
        for name in &self.directional {
            sockets.set_directional(name);
        }
        Ok(sockets)
    }
}

/// The key at fault and the problem, if a tile is wrong by itself.
fn check(tile: &Tile) -> Result<(), (&'static str, String)> {
    let id = &tile.id;
    if id.is_empty() || id.trim() != id || id.contains(char::is_control) {
        let problem =
            "an id cannot be empty, hold a control character, or start or end with a space";
        return Err(("id", problem.into()));
    }
    if !WEIGHTS.contains(&tile.weight) {
        let problem = "the weight must be a number above 0, from 1e-12 to 1e12";
        return Err(("weight", problem.into()));
    }
    let Ring { sides, .. } = tile.ring;
    if tile.turns == 0 || sides % tile.turns != 0 {
        let fewer =
            (2..sides).filter(|turns| sides % turns == 0).map(|turns| format!(" or {turns}"));
        let fewer: String = fewer.collect();
        return Err((
            "rotate",
            format!("rotate must be true ({sides} variants), false (1){fewer}"),
        ));
    }
    if tile.sockets.values().any(|face| face.len() > MAX_SOCKETS_ON_A_FACE) {
        let problem =
            format!("a face has over {MAX_SOCKETS_ON_A_FACE} sockets; use connections instead");
        return Err(("sockets", problem));
    }
    let usable = |levels: &Vec<usize>| levels.iter().max().is_some_and(|&top| top < MAX_DEPTH);
    if !tile.levels.as_ref().is_none_or(usable) {
        let problem = format!("levels must list at least one level, from 0 to {}", MAX_DEPTH - 1);
        return Err(("levels", problem));
    }
    Ok(())
}

impl TileSet {
    /// Allows exactly these pairs, both ways round, in a square set whose tiles have no rules of their own.
    pub(crate) fn with_pairs(mut self, pairs: impl IntoIterator<Item = (u32, Face, u32)>) -> Self {
        for (a, face, b) in pairs {
            for (value, face, other) in [(a, face, b), (b, face.opposite(), a)] {
                let side = &mut self.variants[value as usize].faces[face as usize];
                side.neighbors.get_or_insert_default().push(other);
            }
        }
        let sides = self.variants.iter_mut().flat_map(|variant| &mut variant.faces);
        for list in sides.filter_map(|side| side.neighbors.as_mut()) {
            list.sort_unstable();
            list.dedup();
        }
        self
    }

    fn add_variants(&mut self) -> Result<(), LocatedError> {
        for (index, tile) in self.tiles.iter().enumerate() {
            let group = self.groups.len() as u32;
            let mut names = vec![(tile.id.clone(), group)];
            let mut values = Vec::new();
            for pose in tile.poses() {
                let value = self.variants.len() as u32;
                self.variants.push(Variant {
                    tile: index,
                    pose,
                    groups: vec![value, group],
                    faces: Default::default(),
                });
                values.push(value);
                if tile.poses().count() > 1 {
                    names.push((format!("{} {}", tile.id, pose.0), value));
                }
            }
            self.groups.push(values);
            for (name, group) in names {
                if let Some(taken) = self.group_names.insert(name.clone(), group) {
                    let earlier = self.tile_index(self.groups[taken as usize][0]) + 1;
                    let problem = format!(
                        "duplicate id: \"{name}\" is already used by tile number {earlier}; rename one of them"
                    );
                    return Err(LocatedError::in_tile(index, tile, "id", problem));
                }
            }
        }
        Ok(())
    }

    /// Adds types, and `id 0` for a tile with one variant, as names. An id of the same spelling
    /// takes precedence.
    fn add_types(&mut self) {
        let first_type = self.groups.len() as u32;
        for (value, variant) in (0..).zip(&mut self.variants) {
            let tile = &self.tiles[variant.tile];
            self.group_names.entry(format!("{} 0", tile.id)).or_insert(value);
            let Some(kind) = &tile.kind else { continue };
            let group = *self.group_names.entry(kind.clone()).or_insert_with(|| {
                self.groups.push(Vec::new());
                self.groups.len() as u32 - 1
            });
            if group >= first_type {
                self.groups[group as usize].push(value);
                variant.groups.push(group);
            }
        }
    }

    fn make_faces(&mut self, value: u32) -> Result<Vec<Side>, LocatedError> {
        let Variant { tile: index, pose, .. } = self.variants[value as usize];
        let (tile, ring) = (&self.tiles[index], self.faces.ring);
        let mut faces = vec![Side::default(); self.faces.names.len()];
        // A tile that a half turn leaves the same points both ways.
        let poses =
            [pose, if tile.turns == 2 { ring.then(pose, ring.pose(2, false)) } else { pose }];
        for (drawn, face) in self.faces.names.iter().enumerate() {
            let (side, is_vertical) =
                (&mut faces[ring.moves(pose, drawn)], self.faces.is_vertical(drawn));
            for name in tile.sockets.get(face).into_iter().flatten() {
                let socket = self.sockets.number(name);
                side.sockets
                    .extend(poses.map(|pose| self.sockets.posed(socket, ring, pose, is_vertical)));
            }
            side.sockets.sort_unstable();
            side.sockets.dedup();
            if let Some(names) = tile.neighbors.get(face) {
                let list = self.neighbor_list(names, pose);
                side.neighbors =
                    Some(list.map_err(|problem| {
                        LocatedError::in_tile(index, tile, "neighbors", problem)
                    })?);
            }
        }
        Ok(faces)
    }

    /// The groups that a list names. Single variants turn along with the tile that lists them.
    fn neighbor_list(&self, names: &[String], pose: Pose) -> Result<Vec<u32>, String> {
        let mut list = Vec::with_capacity(names.len());
        for name in names {
            let &group = self.group_names.get(name).ok_or_else(|| {
                let hint = or_remedy(self.suggest(name), "add that tile, or remove the name");
                format!("the neighbour \"{name}\" is no id or type{hint}")
            })?;
            list.push(self.variants.get(group as usize).map_or(group, |named| {
                let tile = &self.tiles[named.tile];
                group - tile.nearest_variant(named.pose)
                    + tile.nearest_variant(tile.ring.then(named.pose, pose))
            }));
        }
        list.sort_unstable();
        list.dedup();
        Ok(list)
    }
}
