//! Solves a part of a result again, with pins by name.

use std::ops::Range;

use crate::error::{Error, Failure};
use crate::grid::{Position, Size};
use crate::job::description::Job;
use crate::job::diagnostic::{Cell, Code, Diagnostic, Facts, SearchFacts};
use crate::job::output::generated::Generated;
use crate::job::prepared::Prepared;
use crate::job::remedy::Remedy;
use crate::job::steering::{Builder, pin};
use crate::run::Edit;

impl Generated {
    /// Solves these columns and rows again, on every level, at a cost that follows their number.
    ///
    /// `pins` are spelled as the job's, `X,Y=VALUE`, and later edits do not remember them. No other
    /// cell changes, and the job's steering still holds. On an error the result is as it was.
    pub fn edit(
        &mut self,
        columns: Range<usize>,
        rows: Range<usize>,
        seed: u64,
        pins: &[&str],
    ) -> Result<(), Diagnostic> {
        let size = Size::layered(columns.len(), rows.len(), self.output.size().depth);
        let edit = Edit { seed, ..Edit::new(Position::new(columns.start, rows.start), size) };
        let pins = self.prepared.named_pins(pins)?;
        let stop = self.prepared.stop();
        let edited = stop.check().and_then(|()| self.output.edit_among(&edit, &pins, &stop));
        if edited.is_ok() {
            let pinned = Vec::from_iter(pins.iter().map(|&(at, _)| at));
            self.prepared.settle(&mut self.output, &self.prepared.options, Some(&pinned), &stop);
        }
        edited.map_err(|error| match &error {
            _ if stop.reason().is_some() => Diagnostic::of_stopped(error.into(), &stop, seed),
            Error::GaveUp(failure) => no_room(failure, seed),
            Error::Impossible(_) => self.prepared.explain(seed, &error),
            _ => Diagnostic::usage(error.to_string()),
        })
    }
}

impl Prepared {
    fn named_pins(&self, pins: &[&str]) -> Result<Vec<(Position, Vec<u32>)>, Diagnostic> {
        let mut pinning = Job::new();
        for pin in pins {
            pinning.set("pin", pin)?;
        }
        let job = Builder::new(&self.settings.steering, &self.source, self.size());
        let pins = pinning.settings()?.steering.pin;
        pins.iter().map(|pin| pin::resolve(&job, pin).map_err(Diagnostic::of)).collect()
    }
}

fn no_room(failure: &Failure, seed: u64) -> Diagnostic {
    let remedy = Remedy::advice("a larger region, fewer pins, or another seed");
    let near = failure.at.map(|at| format!(" at {at}")).unwrap_or_default();
    let message = format!(
        "gave up: nothing was found{near} that fits the cells around the region\n  try: {remedy}"
    );
    let facts = SearchFacts {
        cell: failure.at.map(Cell::from),
        remedies: vec![remedy],
        ..SearchFacts::new(seed, failure.cause)
    };
    Diagnostic::new(Code::GaveUp, message).with_facts(Facts::Search(Box::new(facts)))
}
