//! Whatever the rules and settings, an output is legal.

use proptest::prelude::*;
use wavetile::{Error, Size};

use crate::jobs::{large_jobs, options, rectangles, small_jobs};
use crate::seeded;

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn small_jobs_end_in_a_legal_output_or_a_proof((rules, options) in small_jobs(9)) {
        let result = rules.compile().solve(&options);
        prop_assert!(matches!(result, Ok(_) | Err(Error::Impossible(_))), "{result:?}");
    }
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
