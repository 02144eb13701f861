//! Tells of a finished job, in one line and in JSON.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::status::Status;
use crate::formats::writer::Destination;
use crate::job::Prepared;
use crate::job::output::production::Production;
use crate::options::Constraint;
use crate::run::Stats;

pub struct Summary<'a> {
    pub prepared: &'a Prepared,
    pub production: &'a Production<'a>,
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
        let (first, last) = (self.outputs(0), self.outputs(count - 1));
        let (files, seeds) = match count {
            1 => (first.join(", "), format!("seed {}", job.seed())),
            _ => {
                let ranges =
                    first.iter().zip(last).map(|(first, last)| format!("{first} to {last}"));
                let seeds = format!("seeds {} to {}", job.seed(), self.production.seed(count - 1));
                (ranges.collect::<Vec<_>>().join(", "), seeds)
            }
        };
        let unit = if job.source.tile_set().is_some() { "tile" } else { "pattern" };
        let patterns = counted(job.model.pattern_count(), unit);
        let time = match self.started.elapsed().as_secs_f64() {
            seconds if seconds < 1.0 => format!("{:.0} ms", (seconds * 1e3).ceil()),
            seconds => format!("{seconds:.1} s"),
        };
        let mut line = format!(
            "wrote {files}: {}, {seeds}, {patterns}, {time}",
            job.source.extent(job.size())
        );

        let stats = self.stats;
        let uses = |is_it: fn(&Constraint) -> bool| job.options.constraints.iter().any(is_it);
        if uses(|constraint| constraint.template().is_some()) && job.source.graph().is_none() {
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
            outputs: (0..variations).flat_map(|index| self.outputs(index)).collect(),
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

    fn outputs(&self, index: u32) -> Vec<String> {
        let name = |to: &Destination| match to.is_stream() {
            true => "standard output".to_owned(),
            false => to.path.display().to_string(),
        };
        let to = &self.production.destinations;
        to.numbered(&to.outputs, index).iter().map(name).collect()
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
