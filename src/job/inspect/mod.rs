//! What was learned or declared, and what will cause trouble.

mod advice;
mod graph;
mod learned;
mod pictures;
mod samples;
mod tile_set;

use std::fmt;

use serde::{Serialize, Serializer};

use super::diagnostic::Diagnostic;
use super::input::source::Source;
use super::output::pixels::Pixels;
use super::prepared::Prepared;
use crate::formats::tile_sets::TileLegend;
use learned::Learned;
use tile_set::TileSetReport;

/// What a job's samples teach or its tile set declares. It displays as `wavetile inspect` prints
/// it, and serializes as that command's `--json`.
pub struct Inspection<'a>(Subject<'a>);

enum Subject<'a> {
    Samples(Learned<'a>),
    Tiles(&'a TileLegend, TileSetReport<'a>),
}

impl Prepared {
    /// Reports on the rules. Steering plays no part in it.
    pub fn inspect(&self) -> Result<Inspection<'_>, Diagnostic> {
        Ok(Inspection(match &*self.source {
            Source::Samples(samples) => {
                Subject::Samples(Learned::new(samples, &self.model, &self.findings))
            }
            Source::Tiles { legend, .. } => {
                Subject::Tiles(legend, TileSetReport::new(legend).map_err(Diagnostic::of)?)
            }
        }))
    }
}

impl Inspection<'_> {
    /// The commonest 4,096 patterns under their counts, or a tile set's variants under their numbers.
    pub fn sheet(&self) -> Result<Pixels, Diagnostic> {
        let image = match &self.0 {
            Subject::Samples(learned) => pictures::patterns(learned),
            Subject::Tiles(legend, _) => pictures::variants(legend),
        };
        image.map(Pixels).map_err(Diagnostic::of)
    }

    /// The samples, with the patterns that cannot go on for ever marked in red.
    pub fn dead_ends(&self) -> Result<Pixels, Diagnostic> {
        match &self.0 {
            Subject::Samples(learned) => {
                pictures::dead_ends(learned).map(Pixels).map_err(Diagnostic::of)
            }
            Subject::Tiles(..) => Err(Diagnostic::usage(
                "--dead-ends marks a sample, and this is a tile set; leave it out and read the warnings",
            )),
        }
    }

    /// Returns a warning if the sheet leaves patterns out.
    #[cfg(feature = "cli")]
    pub(crate) fn sheet_warning(&self) -> Option<String> {
        let Subject::Samples(learned) = &self.0 else {
            return None;
        };
        let (count, total) = (pictures::MAX_SHOWN, learned.model.pattern_count());
        (total > count).then(|| format!("the sheet shows the first {count} of {total}"))
    }
}

impl Serialize for Inspection<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Subject::Samples(learned) => samples::to_json(learned).serialize(serializer),
            Subject::Tiles(_, report) => report.serialize(serializer),
        }
    }
}

impl fmt::Display for Inspection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&match &self.0 {
            Subject::Samples(learned) => samples::to_text(learned),
            Subject::Tiles(legend, report) => report.to_text(&legend.set),
        })
    }
}

impl fmt::Debug for Inspection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Inspection").finish_non_exhaustive()
    }
}
