//! Takes cells out of the samples: those that `--ignore` names, and the part that is to be regrown.

use anyhow::{Context, Result};

use crate::formats::codec::Codec;
use crate::formats::values::Kind;
use crate::grid::Grid;
use crate::job::naming;
use crate::job::settings::SteeringSettings;
use crate::job::steering::regrow::{self, Part, Region};
use crate::job::values::flag;

/// Cuts the first sample down to the `part`, and gives all ignored cells one value, which it returns.
pub fn mark(
    grids: &mut [Grid],
    codec: &mut dyn Codec,
    (names, steering): (&[String], &SteeringSettings),
    part: Option<&Part>,
) -> Result<Option<u32>> {
    let mut named = Vec::new();
    for name in names {
        named.extend(naming::values(codec, steering, name).with_context(|| flag("ignore", name))?);
    }
    let mut marker = named.first().copied();
    if let Some(part) = part {
        // What is removed from a picture should stay away. A map's corner is still a good example.
        let is_learned = codec.kind() != Kind::Pixels && part.region != Region::Holes;
        let (kept, corner) = (part.unmarked(), part.corner);
        grids[0] = Grid::from_fn(kept.size(), |at| match kept[at] {
            Some(value) => value,
            None if is_learned => {
                part.before[crate::Position { x: corner.x + at.x, y: corner.y + at.y, z: at.z }]
            }
            None => *marker.get_or_insert_with(|| codec.marker()),
        });
    }
    if let Some(marker) = marker.filter(|_| !named.is_empty()) {
        let names_holes = named.iter().any(|&value| codec.is_free(value));
        let mut is_ignored =
            if names_holes { regrow::holes(codec) } else { vec![false; codec.len()] };
        named.iter().for_each(|&value| is_ignored[value as usize] = true);
        for grid in grids {
            *grid = grid.map(|&value| if is_ignored[value as usize] { marker } else { value });
        }
    }
    Ok(marker)
}
