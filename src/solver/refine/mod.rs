//! Moves a solved field toward the target mix: small blocks are solved again, and kept only if the mix
//! comes closer.
//!
//! Each pass cuts the field into sectors that are refined independently. Each sector is given a share
//! of the whole field's error, so whatever the sectors gain, the field gains.

mod kinds;
mod sector;

use std::sync::Mutex;

use kinds::Gains;
use sector::Sector;

use super::{Area, Lattice, Problem, Purpose, Random};
use crate::error::Error;

const SECTOR_SIDE: usize = 64;
/// For each effort from 0: the usual number of passes, the distance that is close enough, and the
/// number of passes for a field that is still `FAR` off.
const EFFORTS: [(usize, f32, usize); 6] = [
    (4, 0.03, 4),
    (4, 0.03, 12),
    (12, 0.014, 60),
    (40, 0.009, 160),
    (100, 0.006, 300),
    (300, 0.003, 600),
];
/// A mix at this distance from the target is visibly different from the sample.
const FAR: f32 = 0.07;
/// Beyond this distance a mix is worth the cost of refining, even if nobody asked for that.
const LOPSIDED: f32 = 0.15;
/// By chance alone, a state's count misses its target by about this times the target's square root.
const CHANCE: f32 = 0.4;

/// Refines with an effort from 0 to 5. Effort 0 makes four passes at most.
pub fn refine(problem: &Problem, effort: u8) -> Result<(), Error> {
    let lattice = problem.field.lattice;
    let (passes, close_enough, most_passes) = EFFORTS[usize::from(effort)];
    let idle = Mutex::default();
    let mut gains = Gains::default();
    for pass in 0..most_passes {
        let (total, excess) = excess(problem)?;
        let distance =
            excess.iter().map(|excess| excess.abs()).sum::<f32>() / (2.0 * total.max(1.0));
        if distance <= if pass < passes { close_enough } else { FAR } {
            break;
        }
        let mut random = Random::new(problem.seed, Purpose::Refine, pass, [-1; 2]);
        let sectors = sectors(&lattice, problem.restrictions.reach(), &mut random);
        let results = problem.each(&idle, &sectors, |search, area| {
            let share = area.cells() as f32 / lattice.cells() as f32;
            let excess = excess.iter().map(|excess| excess * share).collect();
            let place = [area.origin[0] as i64, area.origin[1] as i64];
            let random = Random::new(problem.seed, Purpose::Refine, pass, place);
            Sector::new(problem, *area, total * share, excess, random).refine(search, &gains)
        });
        gains.fade();
        for result in results {
            gains.add(&result?);
        }
        problem.monitor.advanced((pass + 1) as f64 / (pass + 2).max(passes) as f64);
    }
    Ok(())
}

/// Whether a field's mix is much further from the target than chance explains. A first sweep takes
/// cells in a rough order, which lets one part of a sample with a strong direction crowd out the rest.
pub fn is_lopsided(problem: &Problem) -> Result<bool, Error> {
    // Most states of a large model are rare, so its mix is always far off, and slow to refine.
    if problem.rules.rows.is_empty() {
        return Ok(false);
    }
    let (total, excess) = excess(problem)?;
    let shares = excess.iter().zip(&problem.target_mix.shares);
    let beyond_chance =
        |(excess, share): (&f32, &f32)| excess.abs() - CHANCE * (share * total).sqrt();
    Ok(shares.map(beyond_chance).sum::<f32>() > 2.0 * total * LOPSIDED)
}

/// Returns the number of cells, and for each state how many more cells hold it than should.
fn excess(problem: &Problem) -> Result<(f32, Vec<f32>), Error> {
    let lattice = problem.field.lattice;
    let mut counts = vec![0_u32; problem.rules.states];
    problem.monitor.scan(&lattice, &lattice.whole(), |at| {
        if let Some(state) = problem.field.get(at) {
            counts[usize::from(state)] += 1;
        }
    })?;
    let total = counts.iter().sum::<u32>() as f32;
    let shares = &problem.target_mix.shares;
    Ok((
        total,
        counts.iter().zip(shares).map(|(&count, share)| count as f32 - share * total).collect(),
    ))
}

/// Cuts the field at a random offset, leaving `gap` cells between sectors that nobody writes.
fn sectors(lattice: &Lattice, gap: usize, random: &mut Random) -> Vec<Area> {
    let [columns, rows] = [0, 1].map(|axis| {
        let length = lattice.size[axis];
        let count = length / SECTOR_SIDE;
        if count < 2 {
            return vec![(0, length as isize)];
        }
        let shift = random.below(SECTOR_SIDE);
        let start = |sector: usize| (sector * length / count) as isize - shift as isize;
        let sectors = 0..count + usize::from(!lattice.wrap[axis]);
        sectors.map(|sector| (start(sector), start(sector + 1) - gap as isize)).collect()
    });
    let depth = lattice.size[2] as isize;
    let areas = rows
        .iter()
        .flat_map(|y| columns.iter().map(|x| lattice.area([x.0, y.0, 0], [x.1, y.1, depth])));
    areas.filter(|area| area.cells() > 0).collect()
}
