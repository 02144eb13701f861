//! Loosens which stacks of tiles may touch, so that a bush seen on grass may also stand by a road.
//!
//! Two stacks fit if the samples show their tiles side by side on every layer. Tiles on different
//! layers that the samples always show together, such as a roof and its wall, must stay together.

use ahash::{AHashMap, AHashSet};

use crate::geometry::reverse;
use crate::solver::{Contacts, State};

/// Stacks are compared in pairs, and so are layers. Above these limits, the rules are not loosened.
pub const MAX_STACKS: usize = 4096;
pub const MAX_LAYERS: usize = 64;

/// The number of a layer, and a tile on it.
type LayerTile = (usize, u32);

/// `whole` says which stacks touch in the samples. `stacks` and `weights` are indexed by its states.
pub fn loosen(
    whole: &[Contacts],
    stacks: &[&[u32]],
    has_objects: bool,
    weights: &[f64],
) -> Vec<Contacts> {
    let layers = stacks[0].len();
    let total: f64 = weights.iter().sum();
    let is_sparse: Vec<bool> = (0..layers)
        .map(|layer| {
            let empty = stacks.iter().zip(weights).filter(|(stack, _)| stack[layer] == 0);
            empty.map(|(_, weight)| weight).sum::<f64>() > total / 2.0
        })
        .collect();
    // For a tile, a direction and a layer: the tiles seen there.
    let mut seen: AHashMap<(LayerTile, usize, usize), AHashSet<u32>> = AHashMap::new();
    for (direction, side) in whole.iter().enumerate() {
        for (state, stack) in stacks.iter().enumerate() {
            for tile in stack.iter().copied().enumerate() {
                for (layer, _) in stack.iter().enumerate() {
                    let beside =
                        side.of(state).iter().map(|&other| stacks[usize::from(other)][layer]);
                    seen.entry((tile, direction, layer)).or_default().extend(beside);
                }
            }
        }
    }
    let only = |key| seen.get(&key).filter(|tiles| tiles.len() == 1)?.iter().next().copied();
    let binds = |tile: LayerTile, direction: usize, layer: usize| {
        let key = (tile, direction, layer);
        let is_mutual = |other| only(((layer, other), reverse(direction), tile.0)) == Some(tile.1);
        let is_attached = tile.1 != 0
            && !seen[&key].contains(&0)
            && ((is_sparse[tile.0] && is_sparse[layer]) || only(key).is_some_and(is_mutual));
        // An enemy needs the floor below it, and a door the walls beside it.
        let is_object = has_objects && tile.0 + 1 == layers && tile.1 != 0;
        layer == tile.0 || is_attached || is_object
    };
    let accepted = |direction: usize, stack: &[u32]| {
        let mut accepted = vec![true; stacks.len()];
        for tile in stack.iter().copied().enumerate() {
            for layer in (0..layers).filter(|&layer| binds(tile, direction, layer)) {
                let tiles = &seen[&(tile, direction, layer)];
                for (accepted, other) in accepted.iter_mut().zip(stacks) {
                    *accepted = *accepted && tiles.contains(&other[layer]);
                }
            }
        }
        accepted
    };
    let accepted: Vec<Vec<_>> = (0..whole.len())
        .map(|direction| stacks.iter().map(|stack| accepted(direction, stack)).collect())
        .collect();
    let side = |direction: usize| {
        let partners = |state: usize| {
            let agree = |&other: &usize| {
                accepted[direction][state][other] && accepted[reverse(direction)][other][state]
            };
            (0..stacks.len()).filter(agree).map(|other| other as State).collect()
        };
        Contacts {
            class_of: (0..stacks.len() as u32).collect(),
            partners: (0..stacks.len()).map(partners).collect(),
        }
    };
    (0..whole.len()).map(side).collect()
}
