//! Finds the period of a picture that repeats itself nearly exactly, such as a tiled floor.

use crate::draft::planes::scattered;

const MAX_PERIOD: usize = 256;
/// Cells a period apart differ by at most this share of what two random cells do. Rough brickwork
/// is less regular, and only its courses are kept.
const ALIKE: f64 = 0.1;
/// At some shorter distance they must differ by this share, or a smooth picture would count too.
const UNLIKE: f64 = 0.5;
/// The pairs of cells that are compared.
const PAIRS: usize = 2048;
/// With fewer pairs that differ, a picture is too plain to have a period.
const LEAST_DIFFERENT: usize = 32;

/// Returns the width and height after which a picture repeats, if it does both ways. `difference`
/// compares two cells, given their numbers.
pub fn period_of(size: [usize; 2], difference: impl Fn(usize, usize) -> f64) -> Option<[usize; 2]> {
    let cells = Vec::from_iter(scattered(size[0] * size[1]).take(PAIRS));
    let random =
        (0..cells.len()).map(|index| difference(cells[index], cells[index * index % cells.len()]));
    let spread: f64 = random.clone().sum();
    if random.filter(|&gap| gap > 0.0).count() < LEAST_DIFFERENT {
        return None;
    }
    // Measures how much cells `step` apart differ, unless that is more than `limit`.
    let difference_within = |axis: usize, step: usize, limit: f64| {
        cells.iter().try_fold(0.0, |sum, &cell| {
            let mut at = [cell % size[0], cell / size[0]];
            at[axis] %= size[axis] - step;
            let cell = at[1] * size[0] + at[0];
            let other = cell + step * [1, size[0]][axis];
            Some(sum + difference(cell, other) / spread).filter(|&sum| sum <= limit)
        })
    };
    let along = |axis: usize| {
        let steps = 1..=MAX_PERIOD.min(size[axis] / 2);
        let mut best = None::<(usize, f64)>;
        for step in steps.skip_while(|&step| difference_within(axis, step, UNLIKE).is_some()) {
            let Some(found) = difference_within(axis, step, ALIKE) else { continue };
            // A multiple of the period fits as well as the period, give or take the noise.
            let is_better = |(before, least): (usize, f64)| {
                found < if step == before + 1 { least } else { least / 2.0 }
            };
            if best.is_none_or(is_better) {
                best = Some((step, found));
            }
        }
        best.map(|(step, _)| step)
    };
    Some([along(0)?, along(1)?])
}
