//! The results of a batch, as a table or as JSON.

use std::time::Duration;

use serde_json::{Value, json};

use super::status::Status;
use crate::formats::tile_sets::job_list::{Entry, Method};
use crate::job::Diagnostic;
use crate::job::batch::Written;

pub struct Row<'a> {
    pub entry: &'a Entry,
    /// The seed of the job's first output.
    pub seed: u64,
    pub result: Result<Written, Diagnostic>,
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
            (Ok(written), _) if written.undecided > 0 => {
                format!("incomplete: {} cells undecided", written.undecided)
            }
            (_, status) => json!(status).as_str().unwrap_or_default().replace('_', " "),
        };
        [
            number.to_string(),
            self.entry.name.clone(),
            rules,
            self.entry.size.to_string(),
            self.seed.to_string(),
            self.result.as_ref().map_or(0, |written| written.files.len()).to_string(),
            format!("{:.2}", self.time.as_secs_f64()),
            result,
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
            Ok(written) => json!({
                "status": if written.undecided > 0 { "incomplete" } else { "ok" },
                "files": Vec::from_iter(written.files.iter().map(|path| path.to_string_lossy())),
                "undecided": written.undecided,
            }),
            Err(failure) => json!(failure),
        };
        entry["job"] = json!(number);
        entry["name"] = json!(row.entry.name);
        entry["seed"] = json!(row.seed);
        entry["seconds"] = json!(row.time.as_secs_f64());
        entry
    };
    json!({ "status": status, "jobs": Vec::from_iter((1..).zip(rows).map(entry)) })
}
