//! `wavetile batch`: run the original program's job list.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::atomic::Transaction;
use super::batch_table::{self, Row};
use super::progress::Progress;
use super::report;
use super::status::Status;
use super::{flags, paths, random_seed};
use crate::formats::Assets;
use crate::formats::tile_sets::job_list;
use crate::formats::writer::Sink;
use crate::job::batch::{BatchJob, Written};
use crate::job::{Diagnostic, Job};

const EXAMPLES: &str = "\
Examples:
  Every job, into the folder 'output':
    wavetile batch samples.xml -o output
  The same pictures on every run, four times as large:
    wavetile batch samples.xml -o output --seed 1 --scale 4";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Batch {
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
    #[arg(long, value_name = "SECONDS", value_parser = flags::parser_of("timeout"))]
    timeout: Option<String>,

    /// Print one JSON object instead of the table
    #[arg(long)]
    json: bool,
}

impl Batch {
    pub fn run(&self) -> Result<Status> {
        let jobs = job_list::read(&Assets::disk(), &self.list)?;
        let folder = &self.output;
        std::fs::create_dir_all(folder).with_context(|| {
            format!("cannot create the folder {}; choose another", folder.display())
        })?;
        let threads = self.threads.map_or(0, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.context("cannot start the threads; lower --threads")?;

        let shared = self.shared_keys()?;
        let (progress, finished) = (Progress::new(false), AtomicUsize::new(0));
        let run_job = |index: usize| {
            let entry = &jobs[index];
            let started = Instant::now();
            let seed = entry.seed.or(self.seed).unwrap_or_else(random_seed);
            let number = format!("{:0digits$}", index + 1, digits = jobs.len().to_string().len());
            let result = self
                .run_one(&BatchJob { entry, number: &number, shared: &shared, seed, folder })
                .map_err(Diagnostic::of);
            let finished = finished.fetch_add(1, Ordering::Relaxed) + 1;
            progress.set("solving", finished as f64 / jobs.len() as f64);
            Row { entry, seed, result, time: started.elapsed() }
        };
        let rows: Vec<Row> =
            pool.install(|| (0..jobs.len()).into_par_iter().with_max_len(1).map(run_job).collect());
        drop(progress);

        for (number, row) in (1..).zip(&rows) {
            let job = format!("job {number} ({})", row.entry.name);
            match &row.result {
                Ok(written) => written
                    .warnings
                    .iter()
                    .for_each(|text| report::warning(format_args!("{job}: {text}"))),
                Err(error) => report::note(format_args!("error: {job}: {error}")),
            }
        }
        let status = rows.iter().map(Row::status).find(|&status| status != Status::Done);
        let status = status.unwrap_or(Status::Done);
        if self.json {
            report::json(&batch_table::object(&rows, status))?;
        } else {
            report::print(batch_table::text(&rows))?;
        }
        Ok(status)
    }

    fn shared_keys(&self) -> Result<Job> {
        let mut job = Job::new();
        job.set("classic", self.classic.to_string())?.set("scale", self.scale.to_string())?;
        if let Some(timeout) = &self.timeout {
            job.set("timeout", timeout)?;
        }
        Ok(job)
    }

    /// Writes all of the entry's files or none.
    fn run_one(&self, job: &BatchJob) -> Result<Written> {
        let sink =
            CheckedSink { files: Transaction::default(), assets: Assets::disk(), list: &self.list };
        let written = job.run(&sink.assets, &sink)?;
        sink.files.commit().map(|()| written)
    }
}

/// Checks each path just before it is written, since a file's name depends on how far the solve got.
struct CheckedSink<'a> {
    files: Transaction,
    assets: Assets,
    list: &'a Path,
}

impl Sink for CheckedSink<'_> {
    fn file(&self, path: &Path, fill: &dyn Fn(&mut dyn Write) -> Result<()>) -> Result<()> {
        let inputs = [self.assets.requested(), vec![self.list.to_owned()]].concat();
        paths::check(&[path.to_owned()], &inputs)?;
        self.files.file(path, fill)
    }
}
