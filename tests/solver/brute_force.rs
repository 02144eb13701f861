//! On tiny jobs the engine finds an output exactly when trying every grid does.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use wavetile::{Constraint, Error, Grid, Options, Size};

use super::jobs::{Job, Rules, hexagon_jobs, layered_noise, noise, options, tiles};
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
            Constraint::TemplateAt { cells, .. } => cells[at],
            _ => None,
        }))
    });
    let open = decided.cells().iter().filter(|cell| cell.is_none()).count();
    // A cell that lies only under exempt windows may hold the template's foreign value too.
    let foreign = decided.cells().contains(&Some(FOREIGN)).then_some(FOREIGN);
    let values: Vec<u32> = job.values.iter().copied().chain(foreign).collect();
    let base = values.len();
    let numbered = |mut number: usize| {
        Grid::from_fn(options.size, |at| {
            decided[at].unwrap_or_else(|| {
                let digit = number % base;
                number /= base;
                values[digit]
            })
        })
    };
    (0..base.pow(open as u32)).map(numbered).find(|grid| (job.check)(grid, options).is_legal())
}

/// Jobs with few enough possible grids to try them all.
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
        (layered_noise(2), sized(&[(2, 2, 2), (1, 2, 4), (3, 1, 3), (1, 1, 6), (3, 2, 1)])),
        hexagon_jobs(2..=3, (false, false), sized(&six)),
    ]
}

/// At most one solvable job in a thousand may be given up on. Solvable and impossible jobs must
/// each make up a tenth of the cases.
fn compare(jobs: impl Strategy<Value = (Rules, Options)>) {
    let [solved, impossible, unproved, missed] = [0; 4].map(Cell::new);
    let config = seeded(500);
    let agreement = TestRunner::new(config.clone()).run(&jobs, |(rules, options)| {
        let job = rules.compile();
        let tally = match job.solve(&options).map_err(|error| (error, search(&job, &options))) {
            Ok(_) => &solved,
            Err((error @ Error::Impossible(_), legal)) => {
                prop_assert_eq!(legal, None, "{}", error);
                &impossible
            }
            Err((_, None)) => &unproved,
            Err((error, Some(legal))) => {
                println!("{error}, but this is legal: {legal:?}\n{rules:?}\n{options:?}");
                &missed
            }
        };
        tally.set(tally.get() + 1);
        Ok(())
    });
    agreement.unwrap_or_else(|failure| panic!("{failure}"));
    let [solved, impossible, unproved, missed] =
        [solved, impossible, unproved, missed].map(Cell::into_inner);
    println!("{solved} solved, {impossible} impossible, {unproved} unproved, {missed} missed");
    assert!(solved.min(impossible) >= config.cases / 10);
    assert!(missed <= solved / 1000 && unproved <= impossible / 100);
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
