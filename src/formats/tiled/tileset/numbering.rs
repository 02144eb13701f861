//! One numbering of tiles for all the maps of a job, each of which has its own.

use anyhow::Result;

use super::Tileset;
use super::images::ImageFiles;
use crate::formats::Assets;
use crate::formats::tiled::document::Budget;
use crate::formats::tiled::document::Element;
use crate::formats::tiled::gid;

/// Tile sets in one map.
const MAX_TILESETS: usize = 1024;

/// Tile sets with their first numbers, in rising order. The first map keeps its numbers.
#[derive(Default)]
pub struct Numbering {
    pub sets: Vec<(u32, Tileset)>,
    images: ImageFiles,
    /// Limits all the sets together, since a map can name one large file many times.
    budget: Budget,
}

/// A map's first numbers in rising order, each with the index of its set in the [`Numbering`].
#[derive(Clone, Default)]
pub struct LocalNumbers(Vec<(u32, usize)>);

impl Numbering {
    /// Adds the map's tile sets that are new.
    pub fn add(&mut self, assets: &Assets, map: &Element) -> Result<LocalNumbers> {
        let mut entries = (map.all("tileset"))
            .map(|entry| Ok((entry.extent("firstgid", gid::INDEX)?, entry)))
            .collect::<Result<Vec<_>>>()?;
        if entries.len() > MAX_TILESETS {
            return Err(map.error(format!(
                "the map has more than {MAX_TILESETS} tile sets; remove the unused ones"
            )));
        }
        entries.sort_by_key(|&(first, _)| first);
        // Two sets of one map stay apart even if they share an atlas: their properties may differ.
        let mut unclaimed: Vec<usize> = (0..self.sets.len()).collect();
        let mut local = Vec::new();
        for (first, entry) in entries {
            let set = Tileset::from_map(assets, entry, &mut self.images)?;
            let known = (unclaimed.iter().copied())
                .filter(|&index| self.sets[index].1.is_same(assets, &set))
                .min_by_key(|&index| self.sets[index].1.name() != set.name());
            unclaimed.retain(|&index| Some(index) != known);
            local.push((first, known.unwrap_or(self.sets.len())));
            if known.is_none() {
                let free = self.sets.last().map_or(1, |(first, set)| first + set.span().max(1));
                let first = first.max(free);
                if first.saturating_add(set.span()) > gid::INDEX {
                    return Err(entry.error(format!(
                        "tile numbers pass the limit of {}; use lower ones",
                        gid::INDEX
                    )));
                }
                self.budget.spend_tree(&set.element).map_err(|cause| entry.error(cause))?;
                self.sets.push((first, set));
            }
        }
        Ok(LocalNumbers(local))
    }

    /// The shared number for a map's own, flags included; `None` if there is no such tile.
    pub fn renumber(&self, local: &LocalNumbers, number: u32) -> Result<Option<u32>> {
        let index = number & gid::INDEX;
        if index == gid::EMPTY {
            return Ok(Some(gid::EMPTY));
        }
        let Some((id, &set)) = locate(&local.0, index) else { return Ok(None) };
        let (first, set) = &self.sets[set];
        Ok(set.has(id)?.then(|| (first + id) | (number & !gid::INDEX)))
    }

    /// Adds the sets that a map lacks after those that it has, which keep their numbers.
    pub fn complete(&self, map: &mut Element, local: &mut LocalNumbers) {
        for (index, (first, set)) in self.sets.iter().enumerate() {
            if local.0.iter().all(|&(_, known)| known != index) {
                let free = local
                    .0
                    .last()
                    .map_or(1, |&(first, last)| first + self.sets[last].1.span().max(1));
                let last = map
                    .children
                    .iter()
                    .rposition(|it| matches!(it.name.as_str(), "properties" | "tileset"));
                local.0.push((free.max(*first), index));
                map.children.insert(last.map_or(0, |at| at + 1), set.entry(free.max(*first)));
            }
        }
    }

    /// A shared number as a map has it that [`Numbering::complete`] has given every set.
    pub fn local(&self, local: &LocalNumbers, number: u32) -> u32 {
        let set =
            self.sets.partition_point(|(first, _)| *first <= number & gid::INDEX).checked_sub(1);
        let own = local.0.iter().find(|&&(_, known)| Some(known) == set);
        own.map_or(gid::EMPTY, |&(first, set)| (number - self.sets[set].0).wrapping_add(first))
    }

    /// The tile set and id of a shared number.
    pub fn tile(&self, number: u32) -> Option<(&Tileset, u32)> {
        let (id, set) = locate(&self.sets, number & gid::INDEX)?;
        set.has(id).ok()?.then_some((set, id))
    }
}

/// A tile belongs to the set with the largest first number that is not above its own.
fn locate<T>(sets: &[(u32, T)], index: u32) -> Option<(u32, &T)> {
    let (first, set) = sets[..sets.partition_point(|(first, _)| *first <= index)].last()?;
    Some((index - first, set))
}
