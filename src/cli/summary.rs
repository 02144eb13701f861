//! Tells of a finished job, in one line and in JSON.

use std::time::Duration;

use serde_json::{Value, json};

use super::job::Job;
use super::production::Made;
use super::status::Status;
use crate::formats::writer::Destination;
use crate::{Constraint, Stats};

pub struct Summary<'a> {
    pub job: &'a Job,
    pub made: &'a [Made],
    /// Reading the inputs and building the model.
    pub loading: Duration,
    pub total: Duration,
}

impl Summary<'_> {
    pub fn line(&self) -> String {
        let (job, count) = (self.job, self.made.len());
        let (first, last) = (self.outputs(0), self.outputs(count - 1));
        let (files, seeds) = match self.made {
            [only] => (first.join(", "), format!("seed {}", only.seed)),
            _ => {
                let ranges =
                    first.iter().zip(last).map(|(first, last)| format!("{first} to {last}"));
                let seeds = format!("seeds {} to {}", job.options.seed, self.made[count - 1].seed);
                (ranges.collect::<Vec<_>>().join(", "), seeds)
            }
        };
        let unit = if job.source.origin.tile_set().is_some() { "tile" } else { "pattern" };
        let patterns = counted(job.source.model.pattern_count(), unit);
        let time = match self.total.as_secs_f64() {
            seconds if seconds < 1.0 => format!("{:.0} ms", (seconds * 1e3).ceil()),
            seconds => format!("{seconds:.1} s"),
        };
        let mut line = format!("wrote {files}: {}, {seeds}, {patterns}, {time}", job.options.size);

        let stats = self.stats();
        let uses = |is_it: fn(&Constraint) -> bool| job.options.constraints.iter().any(is_it);
        if uses(|constraint| matches!(constraint, Constraint::Template(_))) {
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

    pub fn object(&self) -> Value {
        let job = self.job;
        let (size, stats) = (job.options.size, self.stats());
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1e3;
        let outputs = (0..self.made.len()).flat_map(|index| self.outputs(index));
        json!({
            "status": Status::Done.name(),
            "seed": job.options.seed,
            "width": size.width,
            "height": size.height,
            "depth": size.depth,
            "patterns": job.source.model.pattern_count(),
            "variations": self.made.len(),
            "outputs": outputs.collect::<Vec<_>>(),
            "load_ms": milliseconds(self.loading),
            "solve_ms": milliseconds(self.made.iter().map(|made| made.solving).sum()),
            "total_ms": milliseconds(self.total),
            "choices": stats.choices,
            "backtracks": stats.backtracks,
            "repairs": stats.repairs,
            "exempt_windows": stats.exempt_windows,
            "repeats_left": stats.repeats_left,
            "warnings": job.warnings,
        })
    }

    fn outputs(&self, index: usize) -> Vec<String> {
        let name = |to: &Destination| match to.is_stream() {
            true => "standard output".to_owned(),
            false => to.path.display().to_string(),
        };
        let to = &self.job.destinations;
        to.numbered(&to.outputs, index as u32).iter().map(name).collect()
    }

    /// The counters of all results, added up.
    fn stats(&self) -> Stats {
        let mut sum = Stats::default();
        for Made { stats, .. } in self.made {
            sum.choices += stats.choices;
            sum.backtracks += stats.backtracks;
            sum.repairs += stats.repairs;
            sum.exempt_windows += stats.exempt_windows;
            sum.repeats_left += stats.repeats_left;
        }
        sum
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
