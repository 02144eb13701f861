//! Compiles a tile set to the solver's input.
//!
//! Variants that show the same face share one list of partners, and the partners are found through
//! indexes, so the cost follows the number of different faces and not the number of pairs.

use ahash::{AHashMap, AHashSet};

use super::{Face, TileSet};
use crate::facade::Contacts;
use crate::{Error, Model};

/// Entries in the partner lists of one face.
const MAX_PARTNERS: usize = 1 << 25;

/// The order in which the solver takes the faces.
const SOLVER_FACES: [Face; 6] = [
    Face::East,
    Face::West,
    Face::South,
    Face::North,
    Face::Up,
    Face::Down,
];

impl Model {
    /// Compiles a tile set. Outputs and constraints then speak in the set's values.
    pub fn from_tiles(set: &TileSet) -> Result<Self, Error> {
        let contacts = set.faces().iter().map(|&face| set.contacts(face));
        let levels = set
            .all_values()
            .map(|value| set.levels(value).map(Vec::from));
        Ok(Self::from_contacts(
            set.all_values().map(|value| set.weight(value)).collect(),
            contacts.collect::<Result<_, _>>()?,
            levels.collect(),
        ))
    }
}

/// Who shows each socket, and who lists each group, on one face.
#[derive(Default)]
struct Offers {
    by_socket: AHashMap<u32, Vec<u32>>,
    by_group: AHashMap<u32, Vec<u32>>,
}

impl TileSet {
    /// The faces that have rules, with opposite faces side by side.
    pub(super) fn faces(&self) -> &'static [Face] {
        &SOLVER_FACES[..if self.is_layered() { 6 } else { 4 }]
    }

    pub(super) fn contacts(&self, face: Face) -> Result<Contacts, Error> {
        let offers = self.offers(face.opposite());
        let mut classes = AHashMap::new();
        let mut contacts = Contacts {
            class_of: Vec::with_capacity(self.variants.len()),
            partners: Vec::new(),
        };
        let mut total = 0;
        for value in self.all_values() {
            // Equal faces still differ when other tiles' lists tell them apart.
            let mut listed_as = self.variants[value as usize].groups.clone();
            listed_as.retain(|group| offers.by_group.contains_key(group));
            let key = (self.side(value, face), listed_as);
            let class = *classes.entry(key).or_insert_with(|| {
                let partners = self.partners(value, face, &offers);
                total += partners.len();
                contacts.partners.push(partners);
                contacts.partners.len() as u32 - 1
            });
            contacts.class_of.push(class);
            if total > MAX_PARTNERS {
                return Err(Error::InvalidTileSet {
                    tile: None,
                    problem: format!(
                        "the different {face} faces have over {MAX_PARTNERS} partners in all; let more tiles share their sockets"
                    ),
                });
            }
        }
        Ok(contacts)
    }

    fn offers(&self, face: Face) -> Offers {
        let mut offers = Offers::default();
        for value in self.all_values() {
            let side = self.side(value, face);
            for plug in &side.plugs {
                offers.by_socket.entry(plug.socket).or_default().push(value);
            }
            for &group in side.neighbors.iter().flatten() {
                offers.by_group.entry(group).or_default().push(value);
            }
        }
        offers
    }

    fn partners(&self, value: u32, face: Face, offers: &Offers) -> Vec<u16> {
        let side = self.side(value, face);
        let mut candidates = AHashSet::<u32>::new();
        if let Some(list) = &side.neighbors {
            candidates.extend(list.iter().flat_map(|&group| &self.groups[group as usize]));
        } else {
            let sockets = side
                .plugs
                .iter()
                .flat_map(|plug| self.sockets.candidates(plug.socket));
            candidates.extend(
                sockets
                    .filter_map(|socket| offers.by_socket.get(&socket))
                    .flatten(),
            );
            let groups = self.variants[value as usize].groups.iter();
            candidates.extend(
                groups
                    .filter_map(|group| offers.by_group.get(group))
                    .flatten(),
            );
        }
        let mut partners: Vec<u16> = candidates
            .into_iter()
            .filter(|&other| self.fits(value, face, other))
            .map(|other| other as u16)
            .collect();
        partners.sort_unstable();
        partners
    }
}
