//! Finds the mistakes that leave a tile set valid but not what its author meant.

mod placement;

use ahash::{AHashMap, AHashSet};

use super::{Face, PosedSocket, TileSet, or_remedy, suggestion};
use crate::limits::MAX_DEPTH;

/// The most warnings of one kind. One mistake can cause thousands, and each may search for a typo.
const MAX_OF_A_KIND: usize = 20;
/// The most rare names, and common names, that are compared in the search for typos.
const MAX_COMPARED: usize = 256;

impl TileSet {
    /// Likely mistakes, for a grid of `depth` levels: sockets that nothing fits, neighbours that
    /// do not agree, and tiles that can stand nowhere away from the grid's sides.
    pub fn warnings(&self, depth: usize) -> Vec<String> {
        if self.needs_graph() {
            return self.unused_sockets().take(MAX_OF_A_KIND).collect();
        }
        let depth = depth.clamp(1, MAX_DEPTH);
        let mut warnings = self.unfit_sockets(depth);
        warnings.extend(self.misspelt_sockets());
        warnings.extend(self.unused_sockets().take(MAX_OF_A_KIND));
        warnings.extend(self.one_sided_lists().take(MAX_OF_A_KIND));
        warnings.extend(self.unplaceable_tiles(depth));
        warnings
    }

    fn unfit_sockets(&self, depth: usize) -> Vec<String> {
        let mut shown = AHashMap::<(Face, u32), AHashSet<PosedSocket>>::new();
        for (face, posed) in self.posed_sockets() {
            shown.entry((face, posed.socket)).or_default().insert(posed);
        }
        let has_partner = |face: Face, posed: PosedSocket| {
            let candidates = self.sockets.candidates(posed.socket).into_iter();
            let mut others = candidates.filter_map(|s| shown.get(&(face.opposite(), s))).flatten();
            others.any(|&other| self.sockets.fit(posed, other, face.is_vertical()))
        };
        let fitted: AHashSet<(Face, u32)> = shown
            .iter()
            .filter(|&(&(face, _), sockets)| sockets.iter().any(|&posed| has_partner(face, posed)))
            .map(|(&key, _)| key)
            .collect();

        let mut reported = AHashSet::new();
        let mut warnings = Vec::new();
        for value in self.values_as_drawn() {
            let tile = self.tile(value);
            for (number, face) in self.numbered_faces() {
                if self.may_face_outside(value, face, depth) {
                    continue;
                }
                for &PosedSocket { socket, .. } in &self.side(value, number).sockets {
                    let moved = |pose| self.grid_faces()[tile.ring.moves(pose, number)];
                    let fits = tile.poses().any(|pose| fitted.contains(&(moved(pose), socket)));
                    if !fits && reported.len() < MAX_OF_A_KIND && reported.insert(socket) {
                        warnings.push(format!(
                            "tile \"{}\": nothing fits the socket \"{}\" on its {face} face{}",
                            tile.id,
                            self.sockets.names[socket as usize],
                            self.socket_hint(socket, "give another tile its partner"),
                        ));
                    }
                }
            }
        }
        warnings
    }

    /// A misspelt side socket of a tile that turns still fits: its own half turn. It shows as a
    /// name that is written once and is close to one that is written often.
    fn misspelt_sockets(&self) -> Vec<String> {
        let mut uses = vec![0_usize; self.sockets.names.len()];
        let drawn = || {
            self.values_as_drawn().flat_map(|value| {
                let sockets = move |(number, face)| {
                    self.side(value, number)
                        .sockets
                        .iter()
                        .map(move |posed| (value, face, posed.socket))
                };
                self.numbered_faces().filter(|(_, face)| !face.is_vertical()).flat_map(sockets)
            })
        };
        drawn().for_each(|(_, _, socket)| uses[socket as usize] += 1);
        let names = self.sockets.names.iter().zip(&uses);
        let common = names.filter(|&(_, &count)| count > 2).map(|(name, _)| name.as_str());
        let common: Vec<&str> = common.take(MAX_COMPARED).collect();
        let is_used_once = |&(value, _, socket): &(u32, Face, u32)| {
            uses[socket as usize] == 1
                && self.tile(value).turns == self.faces.ring.sides
                && self.sockets.candidates(socket) == [socket]
        };
        let warning = |(value, face, socket): (u32, Face, u32)| {
            let name = &self.sockets.names[socket as usize];
            let hint = suggestion(name, common.iter().copied());
            (!hint.is_empty()).then(|| format!(
                "tile \"{}\": only its own turns fit the socket \"{name}\" on its {face} face{hint}",
                self.id(value),
            ))
        };
        drawn()
            .filter(is_used_once)
            .take(MAX_COMPARED)
            .filter_map(warning)
            .take(MAX_OF_A_KIND)
            .collect()
    }

    /// The floor and the roof need no partner.
    fn may_face_outside(&self, value: u32, face: Face, depth: usize) -> bool {
        match face {
            Face::Down => self.may_stand(value, 0),
            Face::Up => self.levels(value).is_none_or(|levels| levels.last() >= Some(&(depth - 1))),
            _ => false,
        }
    }

    fn unused_sockets(&self) -> impl Iterator<Item = String> {
        let sides = self.variants.iter().flat_map(|variant| &variant.faces);
        let used: AHashSet<u32> =
            sides.flat_map(|side| &side.sockets).map(|posed| posed.socket).collect();
        let sockets = (0..).zip(&self.sockets.names);
        sockets.filter(move |(socket, _)| !used.contains(socket)).map(|(socket, name)| {
            let hint = self.socket_hint(socket, "remove it from the rules");
            format!("no tile has the socket \"{name}\"{hint}")
        })
    }

    fn socket_hint(&self, socket: u32, remedy: &str) -> String {
        let names = &self.sockets.names;
        let hint = suggestion(&names[socket as usize], names.iter().map(String::as_str));
        or_remedy(hint, remedy)
    }

    /// Tiles that name one other tile, or one variant, which never accepts them.
    fn one_sided_lists(&self) -> impl Iterator<Item = String> {
        self.values_as_drawn().flat_map(move |value| {
            self.numbered_faces().filter_map(move |(_, face)| {
                let names = self.tile(value).neighbors.get(face.name())?;
                let name = names.iter().find(|name| {
                    let others = self.values(name);
                    self.tile_index(others[0]) == self.tile_index(others[others.len() - 1])
                        && !others.iter().any(|&other| self.fits(value, face, other))
                })?;
                Some(format!(
                    "tile \"{}\": its {face} neighbour \"{name}\" does not accept it; allow it on that tile's {} face too",
                    self.id(value),
                    face.opposite(),
                ))
            })
        })
    }

    fn numbered_faces(&self) -> impl Iterator<Item = (usize, Face)> + use<> {
        self.grid_faces().iter().copied().enumerate()
    }

    fn posed_sockets(&self) -> impl Iterator<Item = (Face, PosedSocket)> {
        let sides =
            self.variants.iter().flat_map(|variant| self.grid_faces().iter().zip(&variant.faces));
        sides.flat_map(|(&face, side)| side.sockets.iter().map(move |&posed| (face, posed)))
    }
}
