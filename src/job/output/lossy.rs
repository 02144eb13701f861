//! When an output may be written in a format that changes colours, as JPEG and HDR do.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::formats::Format;
use crate::job::input::source::Source;
use crate::job::prepared::Prepared;
use crate::job::settings::Settings;
use crate::model::Fit;
use crate::options::{Constraint, Options};

/// Whether writing the source's colours in `format` may change them.
pub fn changes_colors(format: Format, source: &Source) -> bool {
    let Source::Samples(samples) = source else { return format.is_lossy() };
    // HDR has rounded the colours of its own files already, and does not round them again.
    let is_own =
        format != Format::Jpeg && samples.paths.iter().all(|path| Format::of(path) == Some(format));
    format.is_lossy() && !is_own
}

/// Names what holds the job's cells to exact values, if anything does.
pub fn exact_rule(source: &Source, settings: &Settings, options: &Options) -> Option<&'static str> {
    let is_loose = |constraint: &Constraint| match constraint {
        // Without a file it is the part that `--regrow` keeps, which any editor would save again too.
        Constraint::TemplateAt { .. } => settings.steering.template.is_none(),
        other => matches!(other, Constraint::Weight { .. }),
    };
    match source {
        Source::Samples(samples) if samples.method.fit == Fit::Soft => {
            (!options.constraints.iter().all(is_loose)).then_some("the flags that steer cells")
        }
        _ => Some("the exact rules, which only -n soft lacks"),
    }
}

impl Prepared {
    pub(in crate::job) fn refuse_loss(&self, path: &Path, format: Format) -> Result<()> {
        let rule = exact_rule(&self.source, &self.settings, &self.options);
        ensure!(
            rule.is_none() || !changes_colors(format, &self.source),
            "cannot write {}: {} would change the colours, and so break {}; write .png or .tiff",
            path.display(),
            format,
            rule.unwrap_or_default()
        );
        Ok(())
    }
}
