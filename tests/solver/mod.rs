//! Seeded property tests of the engine through the public API, with the checker as the oracle.

mod brute_force;
mod checker;
mod editing;
mod jobs;
mod legal;
mod recipes;
mod reproducible;
mod steering;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. `SOLVER_CASES=20` runs twenty times as many.
fn seeded(cases: u32) -> Config {
    let factor = std::env::var("SOLVER_CASES").map_or(1, |factor| factor.parse().unwrap());
    Config {
        cases: cases * factor,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        max_global_rejects: cases * factor,
        max_shrink_time: 20_000,
        ..Config::default()
    }
}
