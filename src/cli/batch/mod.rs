//! `wavetile batch`: run the original program's job list.

mod job;
mod table;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::flags::values;
use super::progress::Bar;
use super::report;
use super::status::Status;
use crate::formats::tile_sets::job_list;
use table::Row;

const EXAMPLES: &str = "\
Examples:
  Every job, into the folder 'output':
    wavetile batch samples.xml -o output
  The same pictures on every run, four times as large:
    wavetile batch samples.xml -o output --seed 1 --scale 4";

#[derive(clap::Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The job list, with the folders 'samples' and 'tilesets' beside it
    #[arg(value_name = "SAMPLES.XML")]
    list: PathBuf,

    /// The folder to write to, which is created if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// The first seed of every job that names none [default: random, and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Plain weighted choice as in the original, with no steering toward the sample's mix
    #[arg(long)]
    classic: bool,

    /// Enlarge pictures K times, keeping pixels sharp
    #[arg(long, value_name = "K", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1024))]
    scale: u32,

    /// Changes the speed, never the outputs [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=1024))]
    threads: Option<u16>,

    /// Give up on an output after this long
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    timeout: Option<Duration>,

    /// Print one JSON object instead of the table
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let jobs = job_list::read(&crate::formats::Assets::disk(), &arguments.list)?;
    let folder = &arguments.output;
    std::fs::create_dir_all(folder).with_context(|| {
        format!("cannot create the folder {}; choose another", folder.display())
    })?;
    let threads = arguments.threads.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.context("cannot start the threads; lower --threads")?;

    let (bar, finished) = (Bar::new(), AtomicUsize::new(0));
    let run_job = |(index, job)| {
        let started = Instant::now();
        let seed = job::first_seed(job, arguments);
        let number = format!("{:0digits$}", index + 1_usize, digits = jobs.len().to_string().len());
        let result = job::run(job, &number, seed, arguments);
        let finished = finished.fetch_add(1, Ordering::Relaxed) + 1;
        bar.show("jobs", finished as f64 / jobs.len() as f64);
        Row { job, seed, result, time: started.elapsed() }
    };
    let rows: Vec<Row> =
        pool.install(|| jobs.par_iter().enumerate().with_max_len(1).map(run_job).collect());
    drop(bar);

    for (number, row) in (1..).zip(&rows) {
        let job = format!("job {number} ({})", row.job.name);
        match &row.result {
            Ok(made) => {
                made.warnings.iter().for_each(|text| report::warning(format_args!("{job}: {text}")))
            }
            Err(error) => report::note(format_args!("error: {job}: {}", report::message(error))),
        }
    }
    let status = rows.iter().map(Row::status).find(|&status| status != Status::Done);
    let status = status.unwrap_or(Status::Done);
    if arguments.json {
        report::json(&table::object(&rows, status))?;
    } else {
        report::print(table::text(&rows))?;
    }
    Ok(status)
}
