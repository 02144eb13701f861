//! Finds the tiles that cannot stand deep inside a grid, by striking out, level by level, every
//! variant that has no partner left on some face.

use crate::solver::Contacts;
use crate::tileset::{Face, TileSet};

/// The search holds a mark for each variant on each level, and is skipped beyond this many.
const MAX_MARKS: usize = 1 << 20;
/// One missing partner takes many tiles with it, so only a few get a warning of their own.
const MAX_NAMED: usize = 3;
const NOWHERE: &str = "can be placed nowhere inside the grid";

#[derive(Clone, Copy, PartialEq)]
enum Placement {
    Stands,
    OtherLevel,
    NoPartner(Face),
}

/// One face's contacts, indexed both ways.
struct FaceSupport {
    face: Face,
    /// The variants of each class.
    members: Vec<Vec<usize>>,
    /// The classes that accept each variant.
    accepted_by: Vec<Vec<u32>>,
    /// For each level and class, the partners not yet struck out.
    support: Vec<Vec<u32>>,
}

impl FaceSupport {
    fn new(face: Face, contacts: &Contacts, depth: usize) -> Self {
        let mut members = vec![Vec::new(); contacts.partners.len()];
        for (value, &class) in contacts.class_of.iter().enumerate() {
            members[class as usize].push(value);
        }
        let mut accepted_by = vec![Vec::new(); contacts.class_of.len()];
        for (class, partners) in (0..).zip(&contacts.partners) {
            for &partner in partners {
                accepted_by[usize::from(partner)].push(class);
            }
        }
        let counts = contacts.partners.iter().map(|partners| partners.len() as u32);
        Self { face, members, accepted_by, support: vec![counts.collect(); depth] }
    }

    /// The level of the tile whose face touches a tile on `level`.
    fn viewer(&self, level: usize) -> Option<usize> {
        match self.face {
            Face::Up => level.checked_sub(1),
            Face::Down => Some(level + 1).filter(|&above| above < self.support.len()),
            _ => Some(level),
        }
    }
}

/// Names the first of these tiles, and counts the others.
fn name_tiles(ids: &[&str]) -> Option<String> {
    Some(match ids.split_first()? {
        (id, []) => format!("tile \"{id}\""),
        (id, others) => format!("tile \"{id}\" and {} more", others.len()),
    })
}

impl TileSet {
    pub(super) fn unplaceable_tiles(&self, depth: usize) -> Vec<String> {
        let Some(placements) = self.placements(depth) else {
            return Vec::new();
        };
        // A tile that would stand if every level were there is no mistake of its own.
        let full = (depth < self.depth()).then(|| self.placements(self.depth())).flatten();
        let (mut blocked, mut too_high) = (Vec::new(), Vec::new());
        for first in self.values_as_drawn() {
            let id = self.id(first);
            let stands = |placements: &[Vec<Placement>]| {
                let mut levels = placements.iter();
                levels.any(|level| {
                    self.values(id).iter().any(|&value| level[value as usize] == Placement::Stands)
                })
            };
            if stands(&placements) {
                continue;
            }
            let face = placements.iter().find_map(|level| match level[first as usize] {
                Placement::NoPartner(face) => Some(face),
                _ => None,
            });
            match face.filter(|_| !full.as_deref().is_some_and(stands)) {
                Some(face) => blocked.push((id, face)),
                None => too_high.push(id),
            }
        }
        let mut warnings = Vec::from_iter(blocked.iter().take(MAX_NAMED).map(|(id, face)| format!(
            "tile \"{id}\" {NOWHERE}: no usable tile fits its {face} face; add one, or correct the rules"
        )));
        let others = Vec::from_iter(blocked.iter().skip(MAX_NAMED).map(|&(id, _)| id));
        warnings.extend(
            name_tiles(&others)
                .map(|who| format!("{who} {NOWHERE} either; correct the others first")),
        );
        warnings.extend(name_tiles(&too_high).map(|who| {
            format!(
                "{who} {NOWHERE}, for want of levels above a depth of {depth}; use a deeper size"
            )
        }));
        warnings
    }

    /// What becomes of each variant on each level, unless the set is too large to tell.
    fn placements(&self, depth: usize) -> Option<Vec<Vec<Placement>>> {
        if depth * self.variants.len() > MAX_MARKS {
            return None;
        }
        let mut faces = Vec::new();
        for &face in self.faces() {
            faces.push(FaceSupport::new(face, &self.contacts(face).ok()?, depth));
        }
        let mut placements = vec![vec![Placement::Stands; self.variants.len()]; depth];
        // Oldest first, so that a tile is blamed on the face nearest to the real mistake.
        let mut to_remove = std::collections::VecDeque::new();
        for level in 0..depth {
            let absent = self.all_values().filter(|&value| !self.may_stand(value, level));
            to_remove.extend(absent.map(|value| (level, value as usize, Placement::OtherLevel)));
        }
        for face_support in &faces {
            for level in (0..depth).filter_map(|seen| face_support.viewer(seen)) {
                let classes = face_support.members.iter().zip(&face_support.support[level]);
                let unsupported =
                    classes.filter(|&(_, &count)| count == 0).flat_map(|(members, _)| members);
                to_remove.extend(
                    unsupported
                        .map(|&value| (level, value, Placement::NoPartner(face_support.face))),
                );
            }
        }
        while let Some((level, value, placement)) = to_remove.pop_front() {
            if placements[level][value] != Placement::Stands {
                continue;
            }
            placements[level][value] = placement;
            for face_support in &mut faces {
                let Some(viewer) = face_support.viewer(level) else {
                    continue;
                };
                for &class in &face_support.accepted_by[value] {
                    let support = &mut face_support.support[viewer][class as usize];
                    *support -= 1;
                    if *support == 0 {
                        let members = face_support.members[class as usize].iter();
                        to_remove.extend(members.map(|&member| {
                            (viewer, member, Placement::NoPartner(face_support.face))
                        }));
                    }
                }
            }
        }
        Some(placements)
    }
}
