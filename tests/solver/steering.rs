//! Random combinations of constraints are never broken, and never called impossible wrongly.

use proptest::prelude::*;
use wavetile::{Error, Grid, Options};

use super::jobs::{Job, PATIENCE, Rules, large_jobs, small_jobs};
use super::recipes::{Recipe, cook, recipes};
use super::seeded;

/// Constrains `options` by recipes that draw on an output of another seed, and returns that output.
pub fn constrain(
    rules: &Rules,
    job: &Job,
    options: &mut Options,
    recipes: &[Recipe],
) -> Option<Grid> {
    options.timeout = PATIENCE;
    let source = job.solve(options).ok()?;
    let mut values = job.values.clone();
    values.extend(source.cells());
    values.sort_unstable();
    values.dedup();
    let (constraints, planted) =
        cook(recipes, &source, &values, matches!(rules, Rules::Samples(..)));
    options.constraints = constraints;
    options.seed = options.seed.wrapping_add(1);
    Some(planted)
}

fn planted_is_not_impossible(rules: &Rules, mut options: Options, recipes: &[Recipe]) {
    let job = rules.compile();
    let Some(planted) = constrain(rules, &job, &mut options, recipes) else {
        return;
    };
    // Dropping one constraint can break another: a zero weight may rest on a border.
    while let Some(broken) = (job.check)(&planted, &options).broken.first() {
        options.constraints.remove(broken.index);
    }
    assert!((job.check)(&planted, &options).is_legal());
    if let Err(error @ Error::Impossible(_)) = job.solve(&options) {
        panic!("{error}, but this is legal: {planted:?}\n{options:?}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_output_breaks_a_constraint((rules, mut options) in small_jobs(10), recipes in recipes()) {
        let job = rules.compile();
        prop_assume!(constrain(&rules, &job, &mut options, &recipes).is_some());
        if let Err(Error::Impossible(failure)) = job.solve(&options) {
            let known = 0..options.constraints.len();
            prop_assert!(failure.constraints.iter().all(|index| known.contains(index)));
        }
    }

    #[test]
    fn small_planted_jobs_are_not_impossible((rules, options) in small_jobs(10), recipes in recipes()) {
        planted_is_not_impossible(&rules, options, &recipes);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn medium_planted_jobs_are_not_impossible((rules, options) in small_jobs(50), recipes in recipes()) {
        planted_is_not_impossible(&rules, options, &recipes);
    }

    #[test]
    fn large_planted_jobs_are_not_impossible((rules, options) in large_jobs(), recipes in recipes()) {
        planted_is_not_impossible(&rules, options, &recipes);
    }
}
