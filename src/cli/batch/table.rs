//! The results of a batch, as a table or as JSON.

use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::job::Made;
use crate::cli::report;
use crate::cli::status::Status;
use crate::formats::tile_sets::job_list::{Entry as Job, Method as Rules};

pub struct Row<'a> {
    pub job: &'a Job,
    /// The seed of the job's first output.
    pub seed: u64,
    pub result: Result<Made>,
    pub time: Duration,
}

impl Row<'_> {
    pub fn status(&self) -> Status {
        self.result.as_ref().map_or_else(Status::of, |_| Status::Done)
    }

    fn verdict(&self) -> &'static str {
        match &self.result {
            Ok(made) if made.undecided > 0 => "incomplete",
            _ => self.status().name(),
        }
    }

    fn cells(&self, number: usize) -> [String; 8] {
        let rules = match &self.job.method {
            Rules::Overlapping { n, .. } => format!("N={n}"),
            Rules::Tiled { subset: None } => "tiles".to_owned(),
            Rules::Tiled { subset: Some(subset) } => format!("tiles: {subset}"),
        };
        let left = match &self.result {
            Ok(made) if made.undecided > 0 => format!(": {} cells undecided", made.undecided),
            _ => String::new(),
        };
        [
            number.to_string(),
            self.job.name.clone(),
            rules,
            self.job.size.to_string(),
            self.seed.to_string(),
            self.result.as_ref().map_or(0, |made| made.files.len()).to_string(),
            format!("{:.2}", self.time.as_secs_f64()),
            self.verdict().replace('_', " ") + &left,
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

pub fn object(rows: &[Row], status: Status) -> Value {
    let entry = |(number, row): (usize, &Row)| {
        let mut entry = match &row.result {
            Ok(made) => json!({
                "status": row.verdict(),
                "files": made.files.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>(),
                "undecided": made.undecided,
            }),
            Err(error) => report::failure_object(error),
        };
        entry["job"] = number.into();
        entry["name"] = row.job.name.as_str().into();
        entry["seed"] = row.seed.into();
        entry["seconds"] = row.time.as_secs_f64().into();
        entry
    };
    json!({ "status": status.name(), "jobs": (1..).zip(rows).map(entry).collect::<Vec<_>>() })
}
