//! Reports a finished job, in one line and in JSON.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ahash::AHashMap;
use serde::Serialize;

use super::status::Status;
use crate::job::Prepared;
use crate::job::output::production::Production;
use crate::options::Constraint;
use crate::run::Stats;

pub struct Summary<'a> {
    pub prepared: &'a Prepared,
    pub production: &'a Production<'a>,
    /// Every path that the sink was given.
    pub written: BTreeSet<PathBuf>,
    /// The counters of all results, added up.
    pub stats: Stats,
    pub warnings: Vec<String>,
    pub started: Instant,
    /// Reading the inputs and building the model.
    pub loading: Duration,
    pub solving: Duration,
}

#[derive(Serialize)]
pub struct RunReport<'a> {
    status: Status,
    seed: u64,
    width: usize,
    height: usize,
    depth: usize,
    patterns: usize,
    rules: String,
    variations: u32,
    outputs: Vec<String>,
    files: Vec<String>,
    load_ms: f64,
    solve_ms: f64,
    total_ms: f64,
    choices: u64,
    backtracks: u64,
    repairs: u64,
    exempt_windows: usize,
    repeats_left: usize,
    warnings: &'a [String],
}

impl Summary<'_> {
    pub fn line(&self) -> String {
        let (job, count) = (self.prepared, self.production.destinations.count());
        let (files, seeds) = match count {
            1 => (self.files(), format!("seed {}", job.seed())),
            _ => (
                as_ranges(self.files()),
                format!("seeds {} to {}", job.seed(), self.production.seed(count - 1)),
            ),
        };
        let files = files.join(", ");
        let unit = if job.source.tile_set().is_some() { "tile" } else { "pattern" };
        let patterns = match job.model.0.texture() {
            Some(_) => String::new(),
            None => format!(" {},", counted(job.model.pattern_count(), unit)),
        };
        let time = match self.started.elapsed().as_secs_f64() {
            seconds if seconds < 1.0 => format!("{:.0} ms", (seconds * 1e3).ceil()),
            seconds => format!("{seconds:.1} s"),
        };
        let mut line =
            format!("wrote {files}: {}, {seeds},{patterns} {time}", job.source.extent(job.size()));

        let stats = self.stats;
        let uses = |is_it: fn(&Constraint) -> bool| job.options.constraints.iter().any(is_it);
        if uses(|constraint| constraint.template().is_some())
            && job.source.graph().is_none()
            && job.settings.steering.regrow.is_none()
        {
            line += &format!(
                "; template kept as drawn, covering {}",
                counted(stats.exempt_windows, "window")
            );
        }
        if uses(|constraint| matches!(constraint, Constraint::MaxRepeats { .. })) {
            line += &format!("; {} left", counted(stats.repeats_left, "repeat"));
        }
        line
    }

    pub fn object(&self) -> RunReport<'_> {
        let (size, stats) = (self.prepared.size(), self.stats);
        let variations = self.production.destinations.count();
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1e3;
        RunReport {
            status: Status::Done,
            seed: self.prepared.seed(),
            width: size.width,
            height: size.height,
            depth: size.depth,
            patterns: self.prepared.model.pattern_count(),
            rules: self.prepared.rules(),
            variations,
            outputs: self.outputs().iter().map(|path| name(path)).collect(),
            files: self.files(),
            load_ms: milliseconds(self.loading),
            solve_ms: milliseconds(self.solving),
            total_ms: milliseconds(self.started.elapsed()),
            choices: stats.choices,
            backtracks: stats.backtracks,
            repairs: stats.repairs,
            exempt_windows: stats.exempt_windows,
            repeats_left: stats.repeats_left,
            warnings: &self.warnings,
        }
    }

    /// The `-o` files of all variations.
    fn outputs(&self) -> Vec<PathBuf> {
        let to = &self.production.destinations;
        let outputs = (0..to.count()).flat_map(|index| to.numbered(&to.outputs, index));
        outputs.chain(to.gathering.clone()).map(|output| output.path).collect()
    }

    /// The `-o` files, and then all others that were written.
    fn files(&self) -> Vec<String> {
        let outputs = self.outputs();
        let others = &self.written - &outputs.iter().cloned().collect();
        outputs.iter().chain(&others).map(|path| name(path)).collect()
    }
}

fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard output".into() } else { path.display().to_string() }
}

/// Shortens each series of names that differ only in their last number to "FIRST to LAST".
fn as_ranges(names: Vec<String>) -> Vec<String> {
    let (mut series, mut places) = (Vec::<Vec<&str>>::new(), AHashMap::new());
    for name in &names {
        let is_digit = |c: char| c.is_ascii_digit();
        let (head, tail) = name.split_at(name.rfind(is_digit).map_or(0, |last| last + 1));
        let place = *places.entry((head.trim_end_matches(is_digit), tail)).or_insert(series.len());
        series.resize(series.len().max(place + 1), Vec::new());
        series[place].push(name);
    }
    let range = |names: Vec<&str>| match names[..] {
        [first, .., last] => format!("{first} to {last}"),
        _ => names.concat(),
    };
    series.into_iter().map(range).collect()
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
