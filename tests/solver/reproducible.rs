//! A result depends on the inputs and the seed alone.

use proptest::prelude::*;
use wavetile::{Axes, Grid, Options, Position, Size};

use super::jobs::{Rules, large_jobs, options, pipes, rectangles, sizes};
use super::recipes::{Recipe, cook, recipes};
use super::seeded;

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn threads_change_nothing((rules, mut options) in large_jobs(), mut recipes in recipes()) {
        let job = rules.compile();
        let solve = |options: &Options, threads: usize| {
            let mut options = options.clone();
            options.threads = threads;
            job.solve(&options)
        };
        let free = solve(&options, 1).unwrap();
        prop_assert!(solve(&options, 3).unwrap() == free);

        // With no timeout, a hard count or connection would use up the whole work budget.
        recipes.retain(|recipe| !matches!(recipe, Recipe::Count { .. } | Recipe::Connect(_)));
        (options.constraints, _) = cook(&recipes, &free, &job.values, matches!(rules, Rules::Samples(..)));
        options.seed ^= 1;
        prop_assert!(solve(&options, 1) == solve(&options, 4));
    }

    #[test]
    fn chunks_join_in_any_order(
        rules in prop_oneof![rectangles(), pipes()],
        mut options in options(sizes(5..=70, 1..=1)),
        corner in prop_oneof![(-2..1_i64, -2..1_i64), (-9999..9999_i64, -9999..9999_i64)],
        order in Just((0..6).collect::<Vec<usize>>()).prop_shuffle(),
    ) {
        (options.periodic, options.refine) = (Axes::NONE, 0);
        let Size { width, height, .. } = options.size;
        let mut chunks = vec![None; 6];
        for index in order {
            options.chunk = Some((corner.0 + index as i64 % 3, corner.1 + index as i64 / 3));
            // A fresh model each time, as a separate process would have.
            chunks[index] = Some(rules.compile().solve(&options).unwrap());
        }
        let joined = Grid::from_fn(Size::new(3 * width, 2 * height), |at| {
            let chunk = chunks[at.y / height * 3 + at.x / width].as_ref().unwrap();
            chunk[Position::new(at.x % width, at.y % height)]
        });
        let report = (rules.compile().check)(&joined, &Options::new(joined.size()));
        prop_assert!(report.is_legal(), "{report:?}");
    }
}
