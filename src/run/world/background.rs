//! A legal background that covers the whole world, for blocks to be solved on.
//!
//! A shape in it that is too large to be solved again would recur for ever, so the plainest is best.

use super::fragment::{Fragment, Rect, WorldShape};
use crate::run::context::Run;
use crate::run::{blank, drafted};
use crate::solver::{
    self, Feedback, Field, Lattice, Problem, Purpose, Random, Search, State, TargetMix, Trouble,
};

/// How many plain tiles are solved, to choose the plainest.
const TRIES: usize = 8;
/// The side of the block that shows whether things can start and end on a plain tile.
const TEST_SIDE: i64 = 31;

pub struct Background {
    /// It wraps along each endless axis.
    tile: Field,
    pub is_plain: bool,
}

impl Background {
    pub fn find(run: &Run, shape: WorldShape) -> Result<Self, Trouble> {
        let problem = Problem { draft: None, ..run.problem() };
        let drafting = run.plan.model.drafting.as_ref();
        if let Some(drafting) = drafting.filter(|_| !shape.is_bounded)
            && let Some(&Some(plain)) = drafted::grounds(run, drafting).first()
        {
            let tile = Field::new(Lattice { size: [1; 3], ..shape.lattice });
            tile.set([0; 3], Some(plain));
            return Ok(Self { tile, is_plain: true });
        }
        if let Some(tile) = plainest_tile(&problem)? {
            let plain = Self { tile, is_plain: true };
            // A draft builds well on the column of a side view, or on a biome's ground.
            let suits_draft = drafting
                .is_some_and(|drafting| shape.is_bounded || !drafting.biomes.grounds.is_empty());
            if suits_draft || plain.supports_shapes(&problem, shape)? {
                return Ok(plain);
            }
        }
        let is_varied = |tile: &Field| {
            blank::refuse(run.plan, blank::flooding_value_of_part(run.plan, tile)).is_ok()
        };
        Ok(Self { tile: solver::wrapping_tile(&problem, is_varied)?, is_plain: false })
    }

    pub fn lay(&self, shape: WorldShape, rect: &Rect) -> Fragment {
        let (fragment, period) = (shape.fragment(rect), self.tile.lattice.size);
        let lattice = fragment.field.lattice;
        let [columns, rows] = [0, 1].map(|axis| {
            Vec::from_iter(rect[axis].clone().map(|at| at.rem_euclid(period[axis] as i64) as usize))
        });
        lattice.for_each(&lattice.whole(), |[x, y, z]| {
            fragment.field.set([x, y, z], self.tile.get([columns[x], rows[y], z]))
        });
        fragment
    }

    /// Whether shapes can start and end on this background. They cannot if they only ever cross the
    /// sample, as the streets of a grid do.
    fn supports_shapes(&self, problem: &Problem, shape: WorldShape) -> Result<bool, Trouble> {
        let block = [0..TEST_SIDE, shape.rows(0..TEST_SIDE)];
        let fragment = self.lay(shape, &shape.grow(&block, 1));
        let problem = &Problem { field: &fragment.field, ..*problem };
        let mut random = Random::new(problem.seed, Purpose::Tile, 0, [0; 2]);
        solver::replace_or_split(
            problem,
            &mut Search::default(),
            &fragment.area(&block),
            &mut random,
        )?;

        let (mut grounds, solved) = (states(&self.tile), fragment.read(&block));
        grounds.sort_unstable();
        grounds.dedup();
        let expected = 1.0
            - grounds
                .iter()
                .map(|&state| problem.target_mix.shares[usize::from(state)])
                .sum::<f32>();
        let things = solved.iter().filter(|state| grounds.binary_search(state).is_err()).count();
        Ok(things as f32 >= 0.3 * expected * solved.len() as f32)
    }
}

/// The smallest tile that wraps, in the commonest states.
fn plainest_tile(problem: &Problem) -> Result<Option<Field>, Trouble> {
    let (lattice, shares) = (problem.field.lattice, &problem.target_mix.shares);
    let side = if lattice.tessellation.stagger().is_some() { 2 } else { 1 };
    let height = if problem.restrictions.binds_whole_axis()[1] { lattice.size[1] } else { side };
    let weights: Vec<f64> = shares.iter().map(|&share| f64::from(share * share) + 1e-12).collect();
    let problem =
        &Problem { target_mix: &TargetMix::new(&weights, &weights, Feedback::Off), ..*problem };
    let rarity = |tile: &Field| {
        states(tile).iter().map(|&state| -libm::log(weights[usize::from(state)])).sum::<f64>()
    };
    let mut tiles = Vec::new();
    for round in 0..TRIES {
        match solver::solve_tile(problem, [side, height], round, None, None) {
            Ok(tile) => tiles.push(tile),
            Err(stop @ Trouble::Stopped(_)) => return Err(stop),
            Err(_) => break,
        }
    }
    Ok(tiles.into_iter().min_by(|a, b| rarity(a).total_cmp(&rarity(b))))
}

fn states(tile: &Field) -> Vec<State> {
    let mut states = Vec::new();
    tile.lattice.for_each(&tile.lattice.whole(), |at| states.extend(tile.get(at)));
    states
}
