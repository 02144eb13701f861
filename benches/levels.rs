//! Levels with a key, a door and an exit: `cargo bench --bench levels -- --help`.

#[expect(dead_code, reason = "no mean is taken here")]
mod common;
#[path = "common/picture.rs"]
mod picture;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use common::{cell, timed};
use wavetile::{Constraint, Grid, Learning, Model, Options, Position, Size, check_samples};

const FLOOR: u32 = 0xe8d5_aeff;
const START: u32 = 0x3fa3_4dff;
const KEY: u32 = 0xf2b5_0cff;
const DOOR: u32 = 0x8a3f_c0ff;
const EXIT: u32 = 0x12a5_b8ff;
const CHEST: u32 = 0xe050_2bff;
const WALKABLE: [u32; 6] = [FLOOR, START, KEY, DOOR, EXIT, CHEST];
const CHESTS: usize = 6;
const CHEST_SPACING: usize = 8;
/// Width, height, and the fewest and most steps from start to exit.
const LEVELS: [[usize; 4]; 2] = [[64, 48, 60, 120], [256, 256, 280, 560]];
/// Places are told apart on a grid of this many parts a side.
const PARTS: usize = 4;

/// Makes levels on one thread, verifies them, and compares their time with a run with no steering.
#[derive(Parser)]
struct Arguments {
    /// A picture to learn from, in the colours of the default
    #[arg(default_value = "samples/steering/crypt.png")]
    sample: PathBuf,
    /// Runs for each size
    #[arg(long, default_value_t = 100)]
    seeds: u64,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn goals(min: usize, max: usize) -> Vec<Constraint> {
    let exactly = |value, count| Constraint::Count { values: vec![value], min: count, max: count };
    let [start, key, door, goal] = [START, KEY, DOOR, EXIT].map(|value| vec![value]);
    let mut goals = Vec::from([START, KEY, DOOR, EXIT].map(|value| exactly(value, 1)));
    goals.extend([
        exactly(CHEST, CHESTS),
        Constraint::Spacing { values: vec![CHEST], distance: CHEST_SPACING },
        Constraint::Connect(WALKABLE.into()),
        Constraint::Path {
            from: start.clone(),
            to: goal.clone(),
            walkable: WALKABLE.into(),
            min,
            max,
        },
        Constraint::Gate { start, key, door, goal, walkable: WALKABLE.into() },
    ]);
    goals
}

/// The steps to each cell that can be reached. It shares nothing with the library.
fn flood(level: &Grid, from: Position, is_door_open: bool) -> HashMap<Position, usize> {
    let (mut steps, mut queue) = (HashMap::from([(from, 0)]), VecDeque::from([from]));
    while let Some(at @ Position { x, y, .. }) = queue.pop_front() {
        for (x, y) in [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))] {
            let next = Position::new(x, y);
            let is_open = |value| WALKABLE.contains(&value) && (is_door_open || value != DOOR);
            if x < level.size().width
                && y < level.size().height
                && is_open(level[next])
                && !steps.contains_key(&next)
            {
                steps.insert(next, steps[&at] + 1);
                queue.push_back(next);
            }
        }
    }
    steps
}

/// Gives the key and the door of a level that is as asked.
fn verify(level: &Grid, min: usize, max: usize) -> Result<[Position; 2]> {
    let Size { width, height, .. } = level.size();
    let cells_of = |value: u32| -> Vec<Position> {
        let all = (0..width * height).map(|cell| Position::new(cell % width, cell / width));
        all.filter(|&at| level[at] == value).collect()
    };
    let singles = [START, KEY, DOOR, EXIT].map(cells_of);
    ensure!(singles.iter().all(|cells| cells.len() == 1), "not one of each");
    let [start, key, door, exit] = singles.map(|cells| cells[0]);
    let (open, shut) = (flood(level, start, true), flood(level, start, false));
    ensure!(open.len() == WALKABLE.map(cells_of).concat().len(), "several regions");
    ensure!(shut.contains_key(&key) && !shut.contains_key(&exit), "no gate");
    ensure!((min..=max).contains(&open[&exit]), "{} steps", open[&exit]);
    let chests = cells_of(CHEST);
    let are_apart = |a: &Position, b: &Position| {
        a == b || a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) >= CHEST_SPACING
    };
    ensure!(
        chests.len() == CHESTS && chests.iter().all(|a| chests.iter().all(|b| are_apart(a, b))),
        "wrong chests"
    );
    Ok([key, door])
}

fn median(mut numbers: Vec<f64>) -> Option<f64> {
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied()
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let (samples, learning) = ([picture::load(&arguments.sample)?], Learning::new(3));
    let model = Model::learn(&samples, &learning)?;
    println!(
        "| Size | Steps | Succeed | Free, ms | Level, ms | Ratio | Parts with a key | With a door |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for [width, height, min, max] in LEVELS {
        let (mut free, mut steered, mut solved) = (Vec::new(), Vec::new(), 0);
        let mut parts = [HashSet::new(), HashSet::new()];
        for seed in 1..=arguments.seeds {
            let mut options = Options::new(Size::new(width, height));
            (options.seed, options.threads) = (seed, 1);
            free.push(timed(|| model.generate(&options)).1 * 1e3);
            options.constraints = goals(min, max);
            let (result, seconds) = timed(|| model.generate(&options));
            steered.push(seconds * 1e3);
            let Ok(level) = result.map(|output| output.to_grid()) else { continue };
            ensure!(
                check_samples(&level, &samples, &learning, &options)?.is_legal(),
                "seed {seed} is illegal"
            );
            for (parts, at) in parts.iter_mut().zip(verify(&level, min, max)?) {
                parts.insert([at.x * PARTS / width, at.y * PARTS / height]);
            }
            solved += 1;
        }
        let (free, steered) = (median(free), median(steered));
        let ratio = steered.zip(free).map(|(steered, free)| steered / free);
        println!(
            "| {width}x{height} | {min}..{max} | {solved} of {} | {} | {} | {} | {} of {all} | {} of {all} |",
            arguments.seeds,
            cell(free, 1),
            cell(steered, 1),
            cell(ratio, 1),
            parts[0].len(),
            parts[1].len(),
            all = PARTS * PARTS,
        );
    }
    Ok(())
}
