//! What only the solver's insides can show. Legality is tested through the public API.

use super::*;
use crate::error::Error;

struct Unrestricted;

impl Restrictions for Unrestricted {
    fn start(&self, _: &mut Cells) {}
}

impl Monitor for Unrestricted {
    fn proceed(&self, _: Effort) -> Result<(), Error> {
        Ok(())
    }

    fn work(&self) -> u64 {
        0
    }

    fn advanced(&self, _: f64) {}

    fn allows_threads(&self) -> bool {
        false
    }

    fn choices_to_frame(&self) -> Option<u64> {
        None
    }

    fn observe(&self, _: &Cells) -> Result<(), Error> {
        Ok(())
    }
}

/// Tiles with a random colour on each side, tight enough to need backtracking.
fn wang_tiles(states: usize, directions: usize) -> (Rules, TargetMix) {
    let mut random = Random::new(7, Purpose::Tile, states, [0; 2]);
    let colours =
        (2..).find(|colours: &usize| 3 * colours.pow(directions as u32 / 2) > states).unwrap();
    let sides: Vec<Vec<u32>> = (0..directions)
        .map(|_| (0..states).map(|_| random.below(colours) as u32).collect())
        .collect();
    let contacts = (0..directions).map(|side| {
        let with = |colour| {
            (0..states as State)
                .filter(|&state| sides[side ^ 1][usize::from(state)] == colour)
                .collect()
        };
        Contacts {
            class_of: sides[side].clone(),
            partners: (0..colours as u32).map(with).collect(),
        }
    });
    let weights: Vec<f64> = (0..states).map(|state| (1 + state % 7) as f64).collect();
    let steps = &crate::geometry::Tessellation::Square.steps()[..directions];
    (
        Rules::new(&weights, contacts.collect(), steps),
        TargetMix::new(&weights, &weights, Feedback::Measured),
    )
}

fn unrestricted<'a>((rules, target_mix): &'a (Rules, TargetMix), field: &'a Field) -> Problem<'a> {
    let (restrictions, monitor, heuristic) = (&Unrestricted, &Unrestricted, Heuristic::Entropy);
    Problem { rules, field, restrictions, target_mix, monitor, heuristic, seed: 1, draft: None }
}

/// Everything that a search leaves behind, solved or not.
fn trace(
    search: &mut Search,
    model @ (rules, target_mix): &(Rules, TargetMix),
    side: usize,
    heuristic: Heuristic,
) -> (Vec<State>, u64) {
    let depth = if rules.steps.len() == 6 { 3 } else { 1 };
    let field = Field::new(Lattice { size: [side, side, depth], ..Lattice::default() });
    let problem = Problem { heuristic, ..unrestricted(model, &field) };
    let task = Task::new(Mode::Extend, field.lattice.whole(), 60_000);
    let _ = search.solve(
        &problem,
        &task,
        &mut Mix::new(target_mix),
        &mut Random::new(1, Purpose::Block, 0, [0; 2]),
    );
    (search.states(), search.work())
}

#[test]
fn every_cpu_path_computes_the_same() {
    for (states, directions) in
        [40, 100, 200, 400, 900, 1500].into_iter().flat_map(|states| [(states, 4), (states, 6)])
    {
        let model = wang_tiles(states, directions);
        for heuristic in [Heuristic::Entropy, Heuristic::Mrv, Heuristic::Scanline] {
            let dispatched = trace(&mut Search::default(), &model, 12, heuristic);
            let portable = trace(&mut Search::portable(), &model, 12, heuristic);
            assert!(dispatched.0.iter().any(|&state| usize::from(state) < states));
            assert_eq!(dispatched, portable, "{states} states, {directions} directions");
        }
    }
}

#[test]
fn a_used_search_behaves_like_a_new_one() {
    let model = wang_tiles(60, 4);
    let mut used = Search::default();
    for side in [40, 9, 24, 24] {
        let fresh = trace(&mut Search::default(), &model, side, Heuristic::Entropy);
        assert_eq!(trace(&mut used, &model, side, Heuristic::Entropy), fresh);
    }
}

#[test]
fn areas_wrap_at_seams_and_stop_at_edges() {
    let lattice = Lattice { size: [10, 10, 1], wrap: [true, false, false], ..Lattice::default() };
    let area = lattice.grow(&Area::cell([0, 0, 0]), 2);
    assert_eq!(area, Area { origin: [8, 0, 0], size: [5, 3, 1] });
    assert_eq!(lattice.local(&area, [1, 2, 0]), Some([3, 2, 0]));
    assert!(lattice.overlap(&area, &Area::cell([2, 2, 0])));
    assert!(!lattice.overlap(&area, &Area::cell([2, 9, 0])));
    assert_eq!(lattice.within(&lattice.grow(&area, 3)).wrap, [true, false, false]);
}

#[test]
fn tiles_close_both_seams_of_a_prime_size() {
    let model @ (rules, _) = &wang_tiles(47, 4);
    let field = &Field::new(Lattice {
        size: [101, 103, 1],
        wrap: [true, true, false],
        ..Lattice::default()
    });
    let problem = unrestricted(model, field);
    let assert_legal = || {
        field.lattice.for_each(&field.lattice.whole(), |at| {
            for (side, &step) in rules.contacts.iter().zip(rules.steps) {
                let next = field.get(field.lattice.step(at, step).unwrap()).unwrap();
                assert!(side.of(field.get(at).unwrap().into()).contains(&next), "at {at:?}");
            }
        });
    };
    fill_from_tiles(&problem, 1).unwrap();
    assert_legal();
    let tiled = field.clone();
    reshuffle(&problem).unwrap();
    assert_legal();
    assert!((0..103).all(|y| field.solved_row(y, 0).ne(tiled.solved_row(y, 0))));
}

/// Heights that differ by one at most: each choice narrows cells far away, and none ever fails.
#[test]
fn an_eager_search_ends_even_without_a_contradiction() {
    let states: State = 1500;
    let near = |state: State| Vec::from_iter(state.saturating_sub(1)..states.min(state + 2));
    let side = |_| Contacts {
        class_of: (0..states.into()).collect(),
        partners: (0..states).map(near).collect(),
    };
    let (weights, steps) =
        (vec![1.0; states.into()], crate::geometry::Tessellation::Square.steps());
    let target_mix = TargetMix::new(&weights, &weights, Feedback::Off);
    let model = (Rules::new(&weights, (0..4).map(side).collect(), &steps[..4]), target_mix);
    let field = Field::new(Lattice { size: [160, 160, 1], ..Lattice::default() });
    let (problem, mut search) = (unrestricted(&model, &field), Search::default());
    let task = Task::new(Mode::Prove, field.lattice.whole(), 1000);
    let random = &mut Random::new(1, Purpose::Proof, 0, [0; 2]);
    let outcome = search.solve(&problem, &task, &mut Mix::new(&model.1), random);
    assert!(matches!(outcome, Err(Trouble::Stuck(_))), "{outcome:?}");
    assert!(search.work() < 11_000_000, "{}", search.work());
}
