//! Large outputs, threads and connected regions: `cargo bench --bench scale -- --help`.

mod common;
#[path = "common/picture.rs"]
mod picture;
#[path = "common/process.rs"]
mod process;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use common::{cell, geometric_mean, timed};
use wavetile::{Constraint, Learning, Model, Options, Size, check_samples};

/// Measures what size, threads and `--connect` cost on one sample, with default settings.
#[derive(Parser)]
struct Arguments {
    /// A picture to learn from
    #[arg(default_value = "samples/rooms.png")]
    sample: PathBuf,
    /// The measurements to make
    #[arg(long, value_delimiter = ',', default_value = "sizes,threads,connect")]
    only: Vec<Part>,
    /// Output sides for time per pixel and memory; add 16384 for the largest
    #[arg(long, value_delimiter = ',', default_value = "512,4096")]
    sizes: Vec<usize>,
    /// Output side for one thread against two
    #[arg(long, default_value_t = 2048)]
    threads_size: usize,
    /// The colour to connect, as #rrggbb [default: the sample's brightest]
    #[arg(long, value_parser = parse_colour)]
    connect: Option<u32>,
    /// Output sides for connecting
    #[arg(long, value_delimiter = ',', default_value = "64,256")]
    connect_sizes: Vec<usize>,
    /// Runs for each of those
    #[arg(long, default_value_t = 100)]
    seeds: u64,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Sizes,
    Threads,
    Connect,
}

fn parse_colour(text: &str) -> Result<u32> {
    let digits = text.trim_start_matches('#');
    ensure!(digits.len() == 6, "write a colour as #rrggbb");
    Ok(u32::from_str_radix(digits, 16)? << 8 | 0xff)
}

/// Runs the whole command, decoding and writing included. Small sizes take the median of five runs.
fn generate(sample: &Path, side: usize, threads: usize, out: &Path) -> Result<process::Usage> {
    let mut words: Vec<OsString> = vec!["generate".into(), sample.into(), "-o".into(), out.into()];
    let flags = [("size", side), ("threads", threads), ("seed", 1)];
    words.extend(flags.map(|(flag, value)| format!("--{flag}={value}").into()));
    let runs = (0..if side <= 1024 { 5 } else { 1 }).map(|_| process::measure("command", &words));
    let mut runs = runs.collect::<Result<Vec<_>>>()?;
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(runs.swap_remove(runs.len() / 2))
}

fn sizes(arguments: &Arguments, scratch: &Path) -> Result<()> {
    println!("The whole command on one thread");
    println!("  side   seconds  ns/pixel  to first   peak MB");
    let mut first = None;
    for &side in &arguments.sizes {
        let (seconds, megabytes) = generate(&arguments.sample, side, 1, &scratch.join("size.png"))?;
        let per_pixel = seconds * 1e9 / (side * side) as f64;
        println!(
            "{side:6} {seconds:9.3} {per_pixel:9.1} {:9.2} {:>9}",
            per_pixel / *first.get_or_insert(per_pixel),
            cell(megabytes, 1)
        );
    }
    Ok(())
}

fn threads(arguments: &Arguments, scratch: &Path) -> Result<()> {
    let side = arguments.threads_size;
    let files = [scratch.join("one.png"), scratch.join("two.png")];
    // Single runs vary by a tenth or more, so the two sides take turns and report their medians.
    let mut seconds = [Vec::new(), Vec::new()];
    for run in 0..10 {
        let which = run % 2;
        seconds[which].push(generate(&arguments.sample, side, which + 1, &files[which])?.0);
    }
    let [one, two] = seconds.map(|mut seconds| {
        seconds.sort_by(f64::total_cmp);
        seconds[seconds.len() / 2]
    });
    let same = std::fs::read(&files[0])? == std::fs::read(&files[1])?;
    ensure!(same, "one thread and two wrote different bytes");
    println!(
        "{side}x{side}: {one:.3} s on one thread, {two:.3} s on two, {:.2} times as fast, same bytes",
        one / two
    );
    Ok(())
}

/// Totals over all seeds.
#[derive(Default)]
struct Totals {
    legal: u64,
    floor: f64,
    seconds: Vec<f64>,
}

fn connect(arguments: &Arguments) -> Result<()> {
    let (samples, learning) = ([picture::load(&arguments.sample)?], Learning::new(3));
    let brightness = |colour: &u32| colour.to_be_bytes().map(u32::from).iter().sum::<u32>();
    let floor = (arguments.connect)
        .or(samples[0].cells().iter().copied().max_by_key(brightness))
        .context("the sample is empty")?;
    let model = Model::learn(&samples, &learning)?;
    let totals = |side: usize, constraints: Vec<Constraint>| -> Result<Totals> {
        let mut options = Options::new(Size::new(side, side));
        (options.threads, options.constraints) = (1, constraints);
        let mut totals = Totals::default();
        for seed in 1..=arguments.seeds {
            options.seed = seed;
            let (output, seconds) = timed(|| model.generate(&options));
            totals.seconds.push(seconds);
            let Ok(grid) = output.map(|output| output.to_grid()) else {
                continue;
            };
            if check_samples(&grid, &samples, &learning, &options)?.is_legal() {
                let cells = grid.cells().iter().filter(|&&value| value == floor);
                totals.floor += cells.count() as f64 / (side * side) as f64;
                totals.legal += 1;
            }
        }
        Ok(totals)
    };
    println!("Connecting #{:06x} on one thread, beside free runs", floor >> 8);
    println!(
        "  side    solved     floor      free     ratio   mean ms      free     ratio  typical"
    );
    for &side in &arguments.connect_sizes {
        let joined = totals(side, vec![Constraint::Connect(vec![floor])])?;
        let free = totals(side, Vec::new())?;
        let floor = [&joined, &free].map(|totals| totals.floor / totals.legal as f64);
        let time = [&joined, &free]
            .map(|totals| totals.seconds.iter().sum::<f64>() * 1e3 / arguments.seeds as f64);
        let ratios = joined.seconds.iter().zip(&free.seconds).map(|(a, b)| a / b);
        println!(
            "{side:6} {:>9} {:9.3} {:9.3} {:9.2} {:9.2} {:9.2} {:9.2} {:>8}",
            format!("{}/{}", joined.legal, arguments.seeds),
            floor[0],
            floor[1],
            floor[0] / floor[1],
            time[0],
            time[1],
            time[0] / time[1],
            cell(geometric_mean(ratios), 2),
        );
    }
    Ok(())
}

fn main() -> Result<ExitCode> {
    if process::role().is_some() {
        let (code, seconds) = timed(wavetile::run_command_line);
        process::report(seconds);
        return Ok(code);
    }
    let arguments = Arguments::parse();
    let scratch = tempfile::tempdir()?;
    for part in &arguments.only {
        match part {
            Part::Sizes => sizes(&arguments, scratch.path())?,
            Part::Threads => threads(&arguments, scratch.path())?,
            Part::Connect => connect(&arguments)?,
        }
        println!();
    }
    Ok(ExitCode::SUCCESS)
}
