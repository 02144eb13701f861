//! Drafts beside G'MIC and `texture-synthesis`, and endless worlds: `cargo bench --bench art -- --help`.

mod common;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use common::{cell, geometric_mean, timed};
use wavetile::{Assets, Job, Prepared};

/// Measures samples with the rules that `-n auto` chooses, on one thread.
#[derive(Parser)]
struct Arguments {
    /// Pictures, or for the walks any samples
    #[arg(default_values = ["samples/shaded/cobbles.png", "samples/shaded/hedge.png", "samples/shaded/lava.png"])]
    samples: Vec<PathBuf>,
    /// The measurements to make
    #[arg(long, value_delimiter = ',', default_value = "gmic,peer,walks")]
    only: Vec<Part>,
    /// Side of the wrapping texture
    #[arg(long, default_value_t = 256)]
    size: u32,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Gmic,
    Peer,
    Walks,
}

const SEEDS: u64 = 3;
const CHUNK_SIDE: usize = 32;

fn prepare(sample: &Path, side: usize, periodic: &str) -> Result<Prepared> {
    let job = serde_json::json!({ "samples": [sample], "size": side, "periodic": periodic, "threads": 1 });
    Ok(Job::new().update(&job.to_string())?.prepare(&Assets::disk())?)
}

/// The median seconds over the seeds.
fn seconds<T>(run: impl Fn(u64) -> Result<T>) -> Result<f64> {
    let runs = (1..=SEEDS)
        .map(|seed| timed(|| run(seed)))
        .map(|(result, seconds)| result.map(|_| seconds));
    let mut runs = runs.collect::<Result<Vec<_>>>()?;
    runs.sort_by(f64::total_cmp);
    Ok(runs[runs.len() / 2])
}

fn beside_peer(arguments: &Arguments) -> Result<()> {
    println!("From file to pixels, in ms: wavetile, texture-synthesis, and their ratio");
    let mut ratios = Vec::new();
    for sample in &arguments.samples {
        let ours = seconds(|seed| {
            Ok(prepare(sample, arguments.size as usize, "xy")?.generate(seed)?.pixels()?)
        })?;
        let theirs = seconds(|seed| {
            let session = texture_synthesis::Session::builder()
                .add_example(sample)
                .output_size(texture_synthesis::Dims::square(arguments.size))
                .tiling_mode(true)
                .max_thread_count(1)
                .seed(seed);
            Ok(session.build()?.run(None))
        })?;
        ratios.push(theirs / ours);
        print_row(sample, &[ours * 1e3, theirs * 1e3, theirs / ours]);
    }
    println!("geometric mean of the ratios: {}\n", cell(geometric_mean(ratios), 1));
    Ok(())
}

/// Needs `gmic` on the PATH.
fn beside_gmic(arguments: &Arguments) -> Result<()> {
    println!("Whole processes, in ms: wavetile, G'MIC, their ratio, and the gain from two threads");
    let (folder, size) = (tempfile::tempdir()?, arguments.size);
    let (output, mut ratios) = (folder.path().join("out.png"), Vec::new());
    let time = |command: &dyn Fn(u64) -> Command| {
        seconds(|seed| {
            let run = command(seed).arg("-o").arg(&output).output()?;
            ensure!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
            Ok(())
        })
    };
    for sample in &arguments.samples {
        let ours = |threads: u32| {
            time(&|seed| {
                let mut command = Command::new(env!("CARGO_BIN_EXE_wavetile"));
                let flags = format!("--periodic --size {size} --seed {seed} --threads {threads}");
                command.arg("generate").arg(sample).args(flags.split(' '));
                command
            })
        };
        let theirs = time(&|_| {
            let mut command = Command::new("gmic");
            command.env("OMP_NUM_THREADS", "1").arg(sample);
            command.args(["syntexturize_matchpatch", &format!("{size},{size}")]);
            command
        })?;
        let (one, two) = (ours(1)?, ours(2)?);
        ratios.push(theirs / one);
        print_row(sample, &[one * 1e3, theirs * 1e3, theirs / one, one / two]);
    }
    println!("geometric mean of the ratios: {}\n", cell(geometric_mean(ratios), 1));
    Ok(())
}

fn walks(arguments: &Arguments) -> Result<()> {
    println!(
        "100 chunks of {CHUNK_SIDE} squared: ms for one output as large, and times that for 10 rows of 10, and for a line"
    );
    for sample in &arguments.samples {
        let (large, small) =
            (prepare(sample, 10 * CHUNK_SIDE, "none")?, prepare(sample, CHUNK_SIDE, "none")?);
        let whole = seconds(|seed| Ok(large.generate(seed)?))?;
        let walk = |place: fn(i64) -> (i64, i64)| {
            seconds(|seed| {
                (0..100).map(place).try_for_each(|(x, y)| Ok(small.chunk(seed, x, y).map(drop)?))
            })
        };
        let rows =
            walk(|step| (if step / 10 % 2 == 0 { step % 10 } else { 9 - step % 10 }, step / 10))?;
        print_row(sample, &[whole * 1e3, rows / whole, walk(|step| (step, 0))? / whole]);
    }
    Ok(())
}

fn print_row(sample: &Path, figures: &[f64]) {
    let cells: String = figures.iter().map(|figure| format!("{figure:10.1}")).collect();
    println!("{:28}{cells}", sample.file_name().unwrap_or_default().display());
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    arguments.only.iter().try_for_each(|part| match part {
        Part::Gmic => beside_gmic(&arguments),
        Part::Peer => beside_peer(&arguments),
        Part::Walks => walks(&arguments),
    })
}
