//! Whatever the rules and settings, an output is legal.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use wavetile::Size;

use super::jobs::{PATIENCE, clouds, large_jobs, options, rectangles, sizes, small_jobs};
use super::seeded;

#[test]
fn small_outputs_are_legal() {
    let solved = Cell::new(0);
    let outcome = TestRunner::new(seeded(400)).run(&small_jobs(9), |(rules, mut options)| {
        options.timeout = PATIENCE;
        solved.set(solved.get() + usize::from(rules.compile().solve(&options).is_ok()));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(solved.get() >= 200, "only {} jobs had an output", solved.get());
}

#[test]
fn outputs_of_large_models_are_legal() {
    let solved = Cell::new(0);
    let jobs = (clouds(), options(prop_oneof![sizes(1..=4, 1..=1), sizes(5..=40, 1..=1)]));
    let outcome = TestRunner::new(seeded(60)).run(&jobs, |(rules, mut options)| {
        options.timeout = PATIENCE;
        let job = rules.compile();
        let is_solved = job.solve(&options).is_ok();
        solved.set(solved.get() + usize::from(is_solved && job.model.pattern_count() > 1024));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(solved.get() >= 30, "only {} jobs had a large model and an output", solved.get());
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn large_outputs_are_legal((rules, options) in large_jobs()) {
        prop_assert_eq!(rules.compile().solve(&options).err(), None);
    }

    #[test]
    fn long_thin_outputs_are_legal(
        rules in rectangles(),
        options in options((1..=4_usize, 101..=600_usize).prop_flat_map(|(short, long)| {
            prop_oneof![Just(Size::new(short, long)), Just(Size::new(long, short))]
        })),
    ) {
        prop_assert_eq!(rules.compile().solve(&options).err(), None);
    }
}
