//! On tiny jobs the engine finds an output exactly when trying every grid does.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use wavetile::{Constraint, Error, Grid, Options, Size};

use super::jobs::{Job, Rules, noise, options, tiles};
use super::recipes::{FOREIGN, cook, recipes};
use super::seeded;

/// Tries every way of filling the cells that no mask or template decides.
fn search(job: &Job, options: &Options) -> Option<Grid> {
    let decided = Grid::from_fn(options.size, |at| {
        let flat = wavetile::Position::new(at.x, at.y);
        let masked = options.constraints.iter().find_map(|constraint| match constraint {
            Constraint::Mask { inside, outside } if !inside[flat] => Some(*outside),
            _ => None,
        });
        masked.or(options.constraints.iter().find_map(|constraint| match constraint {
            Constraint::Template(template) => template[at],
            _ => None,
        }))
    });
    let open = decided.cells().iter().filter(|cell| cell.is_none()).count();
    let base = job.values.len();
    let numbered = |mut number: usize| {
        Grid::from_fn(options.size, |at| {
            decided[at].unwrap_or_else(|| {
                let digit = number % base;
                number /= base;
                job.values[digit]
            })
        })
    };
    (0..base.pow(open as u32)).map(numbered).find(|grid| (job.check)(grid, options).is_legal())
}

/// Whether some window loses cells to the output's edge or a mask, or lies over a foreign value.
/// The engine is stricter than the checker around those, so it may miss an output.
fn has_broken_windows(rules: &Rules, options: &Options) -> bool {
    let breaks = |constraint: &Constraint| match constraint {
        Constraint::Mask { .. } => true,
        Constraint::Template(cells) => cells.cells().contains(&Some(FOREIGN)),
        _ => false,
    };
    let has_windows = matches!(rules, Rules::Samples(_, l) if l.width * l.height > 1);
    rules.overhang(options) || (has_windows && options.constraints.iter().any(breaks))
}

/// Jobs with under a thousand possible grids.
fn tiny_jobs() -> impl Strategy<Value = (Rules, Options)> {
    let sized = |shapes: &[(usize, usize, usize)]| {
        options(select(shapes.to_vec()).prop_map(|(w, h, d)| Size::layered(w, h, d)))
    };
    let six = [(3, 2, 1), (2, 3, 1), (5, 1, 1), (2, 2, 1), (1, 1, 1)];
    prop_oneof![
        (noise(2), sized(&[(3, 3, 1), (4, 2, 1), (2, 4, 1), (1, 7, 1)])),
        (noise(3), sized(&six)),
        (tiles(2..=3, false, false), sized(&six)),
        (tiles(2..=3, false, true), sized(&[(3, 1, 2), (1, 2, 3), (1, 1, 4)])),
    ]
}

/// Also demands that solvable and impossible jobs each make up a tenth of the cases.
fn compare(jobs: impl Strategy<Value = (Rules, Options)>) {
    let (solved, impossible) = (Cell::new(0), Cell::new(0));
    let agreement = TestRunner::new(seeded(300)).run(&jobs, |(rules, options)| {
        let job = rules.compile();
        match job.solve(&options) {
            Ok(_) => solved.set(solved.get() + 1),
            Err(_) if has_broken_windows(&rules, &options) => {}
            Err(error) => {
                prop_assert!(matches!(error, Error::Impossible(_)), "{error}");
                prop_assert_eq!(search(&job, &options), None, "{}", error);
                impossible.set(impossible.get() + 1);
            }
        }
        Ok(())
    });
    agreement.unwrap_or_else(|failure| panic!("{failure}"));
    let counts = [solved.get(), impossible.get()];
    assert!(counts.iter().all(|&count| count >= 30), "{counts:?}");
}

#[test]
fn agrees_without_constraints() {
    compare(tiny_jobs());
}

#[test]
fn agrees_with_constraints() {
    let jobs = (tiny_jobs(), recipes(), vec(0..6_usize, 9));
    compare(jobs.prop_map(|((rules, mut options), recipes, picks)| {
        let values = rules.compile().values;
        let mut picks = picks.into_iter().map(|pick| values[pick % values.len()]);
        let source = Grid::from_fn(options.size, |_| picks.next().unwrap());
        let anchors = matches!(rules, Rules::Samples(..));
        (options.constraints, _) = cook(&recipes, &source, &values, anchors);
        (rules, options)
    }));
}
