//! The results of a batch, as a table or as JSON.

use std::time::Duration;

use serde::Serialize;

use super::status::Status;
use crate::formats::tile_sets::job_list::{Entry, Method};
use crate::job::Diagnostic;
use crate::job::batch::Made;

pub struct Row<'a> {
    pub entry: &'a Entry,
    /// The seed of the job's first output.
    pub seed: u64,
    pub result: Result<Made, Diagnostic>,
    pub time: Duration,
}

impl Row<'_> {
    pub fn status(&self) -> Status {
        self.result.as_ref().map_or_else(|failure| failure.code().into(), |_| Status::Done)
    }

    fn cells(&self, number: usize) -> [String; 8] {
        let rules = match &self.entry.method {
            Method::Overlapping { n, .. } => format!("N={n}"),
            Method::Tiled { subset: None } => "tiles".to_owned(),
            Method::Tiled { subset: Some(subset) } => format!("tiles: {subset}"),
        };
        let result = match (&self.result, self.status()) {
            (Ok(made), _) if made.undecided > 0 => {
                &format!("incomplete: {} cells undecided", made.undecided)
            }
            (_, Status::Done) => "ok",
            (_, Status::BadInput) => "bad input",
            (_, Status::BadUsage) => "bad usage",
            (_, Status::Impossible) => "impossible",
            (_, Status::GaveUp) => "gave up",
            (_, Status::Violations) => "violations",
        };
        [
            number.to_string(),
            self.entry.name.clone(),
            rules,
            self.entry.size.to_string(),
            self.seed.to_string(),
            self.result.as_ref().map_or(0, |made| made.files.len()).to_string(),
            format!("{:.2}", self.time.as_secs_f64()),
            result.to_owned(),
        ]
    }
}

pub fn text(rows: &[Row]) -> String {
    let header =
        ["job", "name", "rules", "size", "seed", "files", "seconds", "result"].map(str::to_owned);
    let body = (1..).zip(rows).map(|(number, row)| row.cells(number));
    let lines: Vec<_> = [header].into_iter().chain(body).collect();
    let width =
        |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; 8] = std::array::from_fn(width);
    let mut text = String::new();
    for line in &lines {
        let padded = line
            .iter()
            .zip(widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.chars().count() + 2));
        text += padded.collect::<String>().trim_end();
        text.push('\n');
    }
    let failed = rows.iter().filter(|row| row.result.is_err()).count();
    format!("{text}{} of {} jobs done", rows.len() - failed, rows.len())
}

#[derive(Serialize)]
pub struct BatchReport<'a> {
    status: Status,
    jobs: Vec<JobEntry<'a>>,
}

#[derive(Serialize)]
struct JobEntry<'a> {
    #[serde(flatten)]
    ending: Ending<'a>,
    job: usize,
    name: &'a str,
    seed: u64,
    seconds: f64,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Ending<'a> {
    Made { status: &'static str, files: Vec<String>, undecided: usize },
    Failed(&'a Diagnostic),
}

pub fn object<'a>(rows: &'a [Row], status: Status) -> BatchReport<'a> {
    let entry = |(job, row): (usize, &'a Row)| {
        let ending = row.result.as_ref().map_or_else(Ending::Failed, |made| Ending::Made {
            status: if made.undecided > 0 { "incomplete" } else { "ok" },
            files: made.files.iter().map(|path| path.to_string_lossy().into()).collect(),
            undecided: made.undecided,
        });
        JobEntry {
            ending,
            job,
            name: &row.entry.name,
            seed: row.seed,
            seconds: row.time.as_secs_f64(),
        }
    };
    BatchReport { status, jobs: (1..).zip(rows).map(entry).collect() }
}
