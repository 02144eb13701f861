//! An edit changes only its region, keeps the output legal, and changes nothing when it fails.

use proptest::collection::vec;
use proptest::prelude::*;
use wavetile::{Edit, Grid, Position, Size};

use super::jobs::small_jobs;
use super::recipes::recipes;
use super::seeded;
use super::steering::constrain;

/// A run of cells within `length`, from two numbers of any size.
fn span(length: usize, start: usize, extent: usize) -> (usize, usize) {
    let start = start % length;
    (start, 1 + extent % (length - start))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn edits_stay_in_their_region(
        (rules, mut options) in small_jobs(16),
        recipes in prop_oneof![Just(Vec::new()), recipes()],
        edits in vec((any::<[u8; 6]>(), proptest::option::of(any::<u8>())), 1..4),
    ) {
        let job = rules.compile();
        prop_assume!(constrain(&rules, &job, &mut options, &recipes).is_some());
        let output = job.model.generate(&options);
        prop_assume!(output.is_ok());
        let (mut output, size) = (output.unwrap(), options.size);
        for (seed, (numbers, pin)) in (0..).zip(edits) {
            let [a, b, c, d, e, f] = numbers.map(usize::from);
            let [(x, width), (y, height), (z, depth)] =
                [span(size.width, a, b), span(size.height, c, d), span(size.depth, e, f)];
            let mut edit = Edit::new(Position { x, y, z }, Size::layered(width, height, depth));
            edit.seed = seed;
            let value = pin.map(|pick| job.values[usize::from(pick) % job.values.len()]);
            edit.pins.extend(value.map(|value| (edit.origin, value)));

            let before = output.to_grid();
            let done = output.edit(&edit).is_ok();
            let after = output.to_grid();
            let expected = Grid::from_fn(size, |at| {
                let is_within = (x..x + width).contains(&at.x)
                    && (y..y + height).contains(&at.y)
                    && (z..z + depth).contains(&at.z);
                if done && is_within { after[at] } else { before[at] }
            });
            prop_assert_eq!(&after, &expected, "{:?}", edit);
            prop_assert!(!done || value.is_none_or(|value| after[edit.origin] == value));
            let report = (job.check)(&after, &options);
            prop_assert!(report.is_legal(), "{edit:?} {report:?}");
        }
    }
}
