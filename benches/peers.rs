//! wavetile beside the `wfc` crate: `cargo bench --bench peers -- --help`.

mod common;
#[path = "common/picture.rs"]
mod picture;
#[path = "common/process.rs"]
mod process;

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use common::{cell, geometric_mean, timed};
use rand::SeedableRng;
use wavetile::{Axes, Grid, Learning, Model, Options, Size, check_samples};
use wfc::overlapping::OverlappingPatterns;

const N: u32 = 3;
const PEER_ATTEMPTS: usize = 10;

/// Times wavetile and the `wfc` crate from decoded sample to finished grid, on one thread each,
/// with 3x3 patterns in eight orientations and wrapping input and output.
#[derive(Parser)]
struct Arguments {
    /// The PNG files directly in this folder are the samples
    #[arg(default_value = "samples")]
    folder: PathBuf,
    /// Only these samples, named without extension and separated by commas
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Side of the output
    #[arg(long, default_value_t = 64)]
    size: usize,
    /// Runs for each sample
    #[arg(long, default_value_t = 3)]
    seeds: u64,
    /// wavetile refines, with this effort
    #[arg(long, num_args = 0..=1, require_equals = true, default_value_t = 0, default_missing_value = "2")]
    refine: u8,
    /// Time wavetile as a whole process, from file to file. The peer's time stays as it is
    #[arg(long, conflicts_with = "refine")]
    command: bool,
    /// Also measure each side's peak memory, in one more run of the first seed
    #[arg(long)]
    memory: bool,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

/// One way of making an output; `None` is a failure.
type Side = fn(&Grid, &Options) -> Option<Grid>;
const SIDES: [(&str, Side); 2] = [("wavetile", with_wavetile), ("wfc", with_wfc)];

fn with_wavetile(sample: &Grid, options: &Options) -> Option<Grid> {
    let model = Model::learn(std::slice::from_ref(sample), &Learning::new(N as usize)).ok()?;
    Some(model.generate(options).ok()?.to_grid())
}

fn with_wfc(sample: &Grid, options: &Options) -> Option<Grid> {
    let convert = |size: Size| wfc::Size::new(size.width as u32, size.height as u32);
    let grid = grid_2d::Grid::new_iterator(convert(sample.size()), sample.cells().iter().copied());
    let patterns = OverlappingPatterns::new_all_orientations(grid, NonZeroU32::new(N)?);
    let rules = patterns.global_stats();
    let mut random = rand::rngs::StdRng::seed_from_u64(options.seed);
    let wave = wfc::RunOwn::new(convert(options.size), &rules, &mut random)
        .collapse_retrying(wfc::retry::NumTimes(PEER_ATTEMPTS - 1), &mut random)
        .ok()?;
    let cells = wave.grid().iter().map(|cell| {
        let pattern = cell.chosen_pattern_id().ok()?;
        Some(*patterns.pattern_top_left_value(pattern))
    });
    Grid::new(options.size, cells.collect::<Option<_>>()?).ok()
}

impl Arguments {
    fn options(&self, seed: u64) -> Options {
        let mut options = Options::new(Size::new(self.size, self.size));
        options.periodic = Axes::XY;
        options.threads = 1;
        options.refine = self.refine;
        options.seed = seed;
        options
    }

    fn samples(&self) -> Result<Vec<PathBuf>> {
        let folder = self.folder.display();
        let entries = (self.folder.read_dir()).with_context(|| format!("cannot read {folder}"))?;
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| {
            (path.extension()).is_some_and(|ending| ending.eq_ignore_ascii_case("png"))
                && (self.only.is_empty() || self.only.contains(&name(path)))
        });
        paths.sort();
        for wanted in &self.only {
            let found = paths.iter().any(|path| name(path) == *wanted);
            ensure!(found, "{folder} has no {wanted}.png");
        }
        ensure!(!paths.is_empty(), "{folder} has no PNG files");
        Ok(paths)
    }
}

fn name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}

/// A run whose output passed the checker.
#[derive(Clone, Copy)]
struct Success {
    seconds: f64,
    distance: f64,
}

fn run(side: Side, sample: &Grid, options: &Options) -> Option<Success> {
    let (output, seconds) = timed(|| side(sample, options));
    let (samples, learning) = (std::slice::from_ref(sample), Learning::new(N as usize));
    let report = check_samples(&output?, samples, &learning, options).ok()?;
    let distance = report.distance.filter(|_| report.is_legal())?;
    Some(Success { seconds, distance })
}

/// The seconds that the command takes to make the same output.
fn time_command(sample: &Path, size: usize, seed: u64) -> Result<f64> {
    let (folder, mut command) =
        (tempfile::tempdir()?, Command::new(env!("CARGO_BIN_EXE_wavetile")));
    let flags = format!("-n {N} --periodic --size {size} --seed {seed} --threads 1 -o");
    command.arg("generate").arg(sample).args(flags.split(' ')).arg(folder.path().join("out.png"));
    let (run, seconds) = timed(|| command.output());
    ensure!(run?.status.success(), "the command failed on {}", sample.display());
    Ok(seconds)
}

/// One line of the table. Pairs hold wavetile's figure, then the peer's.
struct Row {
    milliseconds: [Option<f64>; 2],
    ratio: Option<f64>,
    solved: [usize; 2],
    runs: usize,
    distance: [Option<f64>; 2],
    megabytes: [Option<f64>; 2],
}

impl Row {
    fn measure(path: &Path, arguments: &Arguments) -> Result<Self> {
        let sample = picture::load(path)?;
        let mut runs: Vec<[Option<Success>; 2]> = (1..=arguments.seeds)
            .map(|seed| SIDES.map(|(_, side)| run(side, &sample, &arguments.options(seed))))
            .collect();
        for ([ours, _], seed) in runs.iter_mut().zip(1..).filter(|_| arguments.command) {
            if let Some(ours) = ours {
                ours.seconds = time_command(path, arguments.size, seed)?;
            }
        }
        let successes = |side: usize| runs.iter().filter_map(move |pair| pair[side]);
        let ratio = |pair: &[Option<Success>; 2]| Some(pair[1]?.seconds / pair[0]?.seconds);
        let mut megabytes = [None; 2];
        if arguments.memory {
            for (peak, (side, _)) in megabytes.iter_mut().zip(SIDES) {
                let role = format!("{side} {}", path.display());
                (_, *peak) = process::measure(&role, std::env::args_os().skip(1))?;
            }
        }
        Ok(Self {
            milliseconds: [0, 1].map(|i| geometric_mean(successes(i).map(|s| s.seconds * 1e3))),
            ratio: geometric_mean(runs.iter().filter_map(ratio)),
            solved: [0, 1].map(|i| successes(i).count()),
            runs: runs.len(),
            distance: [0, 1].map(|i| median(successes(i).map(|s| s.distance))),
            megabytes,
        })
    }

    /// Times cover only the samples that both sides solved.
    fn overall(rows: &[Self]) -> Self {
        let compared = || rows.iter().filter(|row| row.ratio.is_some());
        Self {
            milliseconds: [0, 1]
                .map(|i| geometric_mean(compared().flat_map(|r| r.milliseconds[i]))),
            ratio: geometric_mean(rows.iter().flat_map(|row| row.ratio)),
            solved: [0, 1].map(|i| rows.iter().map(|row| row.solved[i]).sum()),
            runs: rows.iter().map(|row| row.runs).sum(),
            distance: [0, 1].map(|i| median(compared().flat_map(|row| row.distance[i]))),
            megabytes: [0, 1].map(|i| geometric_mean(rows.iter().flat_map(|r| r.megabytes[i]))),
        }
    }

    fn print(&self, name: &str) {
        let pairs = [
            self.milliseconds.map(|time| cell(time, 2)),
            self.solved.map(|solved| format!("{solved}/{}", self.runs)),
            self.distance.map(|distance| cell(distance, 3)),
            self.megabytes.map(|peak| cell(peak, 1)),
        ];
        print_line(name, &cell(self.ratio, 1), pairs);
    }
}

fn median(numbers: impl Iterator<Item = f64>) -> Option<f64> {
    let mut numbers: Vec<f64> = numbers.collect();
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied()
}

fn print_line(name: &str, ratio: &str, pairs: [[String; 2]; 4]) {
    let cells = pairs.map(|[ours, peer]| format!("{ours:>11} {peer:>9}"));
    println!("{name:16} {ratio:>7}{}", cells.concat());
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    if let Some(role) = process::role() {
        let (wanted, path) = role.split_once(' ').context("no sample to measure")?;
        let sample = picture::load(path.as_ref())?;
        for (_, side) in SIDES.into_iter().filter(|(name, _)| *name == wanted) {
            process::report(timed(|| side(&sample, &arguments.options(1))).1);
        }
        return Ok(());
    }
    let samples = arguments.samples()?;
    let titles = ["ms", "solved", "distance", "peak MB"];
    print_line("sample", "ratio", titles.map(|title| [title, "wfc"].map(String::from)));
    let mut rows = Vec::new();
    for path in samples {
        let row = Row::measure(&path, &arguments)?;
        row.print(&name(&path));
        rows.push(row);
    }
    Row::overall(&rows).print("overall");
    println!(
        "\nThe ratio is wfc's time over wavetile's, on the runs that both solved. Times, ratios and\n\
         memory are geometric means, distances medians. wfc gets {PEER_ATTEMPTS} attempts a run."
    );
    Ok(())
}
