//! Compiles a tile set to the solver's input.
//!
//! Variants that show the same face share one list of partners, and the partners are found through
//! indexes, so the cost follows the number of different faces and not the number of pairs.

use ahash::{AHashMap, AHashSet};

use super::{Face, PosedSocket, TileSet};
use crate::geometry::{Graph, Links, Tessellation};
use crate::solver::Contacts;
use crate::{Error, Model};

/// The most entries in the partner lists of one face.
const MAX_PARTNERS: usize = 1 << 25;
/// The most pairs of faces that a graph's edges join, counted both ways round.
const MAX_DIRECTIONS: usize = 512;
/// A graph is solved as one area, which holds this many words of options.
const MAX_GRAPH_WORDS: usize = 1 << 25;

impl Model {
    /// Compiles a tile set. Outputs and constraints then speak in the set's values.
    pub fn from_tiles(set: &TileSet) -> Result<Self, Error> {
        if set.needs_graph() {
            return Err(Error::Incompatible(
                "the tiles have named faces, which only a graph's edges join; give one with --graph",
            ));
        }
        let contacts = set.faces().iter().map(|&face| set.contacts(face));
        let levels = set.all_values().map(|value| set.levels(value).map(Vec::from));
        Ok(Self::from_contacts(
            set.tessellation(),
            None,
            set.all_values().map(|value| set.weight(value)).collect(),
            contacts.collect::<Result<_, _>>()?,
            levels.collect(),
        ))
    }

    /// Compiles a tile set for one graph. An output is one row, with a cell for each node.
    pub(crate) fn from_graph(set: &TileSet, graph: &Graph) -> Result<Self, Error> {
        let most = MAX_GRAPH_WORDS / set.variant_count().div_ceil(64);
        Error::check_range("with this many tiles, the number of nodes", graph.nodes, 1, most)?;
        let pairs = graph.face_pairs();
        Error::check_range(
            "the number of pairs of faces that edges join",
            pairs.len(),
            0,
            MAX_DIRECTIONS,
        )?;

        let direction = |pair| pairs.partition_point(|&other| other < pair) as u16;
        let links = Links::new(graph, |edge| edge.both_ways().map(direction));
        let limit = 4 * MAX_PARTNERS / pairs.len().max(4);
        let contacts = pairs.iter().map(|pair| set.contacts_across(pair.map(usize::from), limit));
        let weights = set.all_values().map(|value| set.weight(value)).collect();
        let contacts = contacts.collect::<Result<_, _>>()?;
        Ok(Self::from_contacts(Tessellation::Square, Some(links), weights, contacts, Vec::new()))
    }
}

/// For one face: the variants that have each socket, and those whose neighbour list has each group.
#[derive(Default)]
struct FaceIndex {
    by_socket: AHashMap<u32, Vec<(u32, PosedSocket)>>,
    by_group: AHashMap<u32, Vec<u32>>,
}

impl TileSet {
    /// The faces that meet a neighbour, with opposite faces side by side.
    pub(super) fn faces(&self) -> &'static [Face] {
        let is_flat_square = self.tessellation() == Tessellation::Square && !self.has_levels();
        &self.tessellation().faces()[..if is_flat_square { 4 } else { 6 }]
    }

    pub(super) fn contacts(&self, face: Face) -> Result<Contacts, Error> {
        match self.facing(face).filter(|_| !face.is_vertical() || self.is_layered()) {
            Some(faces) => self.contacts_across(faces, MAX_PARTNERS),
            None => Ok(Contacts {
                class_of: vec![0; self.variants.len()],
                partners: vec![self.all_values().map(|value| value as u16).collect()],
            }),
        }
    }

    /// For each variant, the variants whose `far` face fits its `near` face.
    fn contacts_across(&self, [near, far]: [usize; 2], limit: usize) -> Result<Contacts, Error> {
        let face_index = self.face_index(far);
        let mut classes = AHashMap::new();
        let mut contacts =
            Contacts { class_of: Vec::with_capacity(self.variants.len()), partners: Vec::new() };
        let mut total = 0;
        for value in self.all_values() {
            // Variants with equal faces have different partners if other tiles list only one of them.
            let mut listed_as = self.variants[value as usize].groups.clone();
            listed_as.retain(|group| face_index.by_group.contains_key(group));
            let key = (self.side(value, near), listed_as);
            let class = *classes.entry(key).or_insert_with(|| {
                let partners = self.partners(value, [near, far], &face_index);
                total += partners.len();
                contacts.partners.push(partners);
                contacts.partners.len() as u32 - 1
            });
            contacts.class_of.push(class);
            if total > limit {
                let face = &self.faces.names[near];
                return Err(Error::InvalidTileSet {
                    tile: None,
                    problem: format!(
                        "the different {face} faces have over {limit} partners in all; let more tiles share their sockets"
                    ),
                });
            }
        }
        Ok(contacts)
    }

    fn face_index(&self, face: usize) -> FaceIndex {
        let mut face_index = FaceIndex::default();
        for value in self.all_values() {
            let side = self.side(value, face);
            for posed in &side.sockets {
                face_index.by_socket.entry(posed.socket).or_default().push((value, *posed));
            }
            for &group in side.neighbors.iter().flatten() {
                face_index.by_group.entry(group).or_default().push(value);
            }
        }
        face_index
    }

    fn partners(&self, value: u32, faces: [usize; 2], face_index: &FaceIndex) -> Vec<u16> {
        let (side, is_vertical) = (self.side(value, faces[0]), self.are_vertical(faces));
        let fits = |other: &&u32| self.fits_across(value, faces, **other);
        let mut found = AHashSet::<u32>::new();
        if let Some(list) = &side.neighbors {
            found.extend(list.iter().flat_map(|&group| &self.groups[group as usize]).filter(fits));
        } else {
            // Sockets are matched one by one, since `fits` would try all pairs of them each time.
            for &posed in &side.sockets {
                let sockets = self.sockets.candidates(posed.socket).into_iter();
                let shown =
                    sockets.filter_map(|socket| face_index.by_socket.get(&socket)).flatten();
                let fitting = shown.filter(|&&(other, far)| {
                    self.sockets.fit(posed, far, is_vertical)
                        && self.list_allows(self.side(other, faces[1]), value)
                });
                found.extend(fitting.map(|&(other, _)| other));
            }
            let groups = self.variants[value as usize].groups.iter();
            let listing = groups.filter_map(|group| face_index.by_group.get(group)).flatten();
            found.extend(listing.filter(fits));
        }
        let mut partners: Vec<u16> = found.into_iter().map(|other| other as u16).collect();
        partners.sort_unstable();
        partners
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Tile;

    fn socket() -> impl Strategy<Value = &'static str> {
        select(&["a", "b", "c", "d", "e"][..])
    }

    /// Four tiles with every kind of rule.
    fn any_set() -> impl Strategy<Value = TileSet> {
        let names = vec(select(&["0", "1", "2 0", "3 0", "even", "odd"][..]), 0..3);
        let face = (vec(socket(), 0..3), prop::option::weighted(0.25, names));
        let tile = (vec(face, 6), select(&[1, 2, 4][..]), any::<bool>());
        (vec(tile, 4), vec((socket(), socket()), 0..3)).prop_map(|(tiles, connections)| {
            let mut set = TileSet::builder().mirrors("a", "b").directional("a").directional("c");
            for (index, (faces, turns, mirror)) in tiles.into_iter().enumerate() {
                let mut tile =
                    Tile::new(index.to_string()).kind(["even", "odd"][index % 2]).rotate(turns);
                tile.mirror = mirror;
                for (face, (sockets, names)) in
                    Tessellation::Square.faces().iter().copied().zip(faces)
                {
                    tile = sockets.into_iter().fold(tile, |tile, socket| tile.socket(face, socket));
                    tile = names.into_iter().fold(tile, |tile, names| tile.neighbors(face, names));
                }
                set = set.tile(tile);
            }
            connections.into_iter().fold(set, |set, (a, b)| set.connect(a, b)).build().unwrap()
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(4),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn contacts_hold_exactly_the_pairs_that_fit_both_ways(set in any_set()) {
            for &face in set.faces() {
                let contacts = set.contacts(face).unwrap();
                for a in set.all_values() {
                    let fitting = set.all_values().filter(|&b| set.fits(b, face.opposite(), a));
                    let fitting: Vec<u16> = fitting.map(|b| b as u16).collect();
                    prop_assert_eq!(&contacts.partners[contacts.class_of[a as usize] as usize], &fitting);
                }
            }
        }
    }
}
