//! What checking an output found.

use std::fmt;

use serde::Serialize;

use crate::job::diagnostic::Cell;

/// Misfits in the text; the serialized form lists more.
const SHOWN: usize = 10;

/// Whether an output is legal, and how close to the sample it is. It displays as `wavetile check`
/// prints it, and serializes as that command's `--json`.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    pub(super) status: Legality,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) depth: usize,
    pub(super) unit: &'static str,
    pub(super) checked: usize,
    pub(super) illegal: usize,
    pub(super) misfits: Vec<MisfitEntry>,
    pub(super) broken: Vec<BreachEntry>,
    pub(super) distance: Option<f64>,
    pub(super) verbatim: Option<f64>,
    pub(super) likeness: Option<f64>,
    /// The edges that should meet smoothly, and do not.
    pub(super) visible_seams: Vec<&'static str>,
    pub(super) exempt_windows: usize,
    pub(super) repeats_left: usize,
    /// What was checked, and its size.
    #[serde(skip)]
    pub(super) subject: String,
    /// The learning flags.
    pub(super) rules: Option<String>,
    #[serde(skip)]
    pub(super) hint: Option<String>,
    #[serde(skip)]
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Legality {
    Ok,
    Violations,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct MisfitEntry {
    pub cell: Cell,
    pub neighbour: Option<Cell>,
    pub message: String,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct BreachEntry {
    pub constraint: String,
    pub cell: Option<Cell>,
    pub found: usize,
    pub message: String,
}

impl Verdict {
    /// Whether every rule and every constraint holds.
    pub fn is_legal(&self) -> bool {
        self.status == Legality::Ok
    }

    /// Steering that had no effect on the check.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { unit, illegal, exempt_windows, repeats_left, .. } = *self;
        write!(f, "{} is {}", self.subject, if self.is_legal() { "legal" } else { "not legal" })?;
        let mut line = |title: &str, fact: &str| write!(f, "\n  {title:10}{fact}");
        line("checked", &format!("{} {unit}, {illegal} illegal", self.checked))?;
        if let Some(rules) = &self.rules {
            line("rules", rules)?;
        }
        if let Some(distance) = self.distance {
            line("distance", &format!("{distance:.3} (0 is the same mix, 1 is nothing shared)"))?;
        }
        if let Some(percent) = self.verbatim.map(|share| share * 100.0) {
            line("verbatim", &format!("{percent:.1}% of the 8x8 windows stand in the sample"))?;
        }
        if let Some(likeness) = self.likeness {
            line(
                "likeness",
                &format!("{likeness:.2} in 8x8 blocks (1 is a copy, 0 is unrelated)"),
            )?;
        }
        for edges in &self.visible_seams {
            line(
                "seam",
                &format!("visible where the {edges} edges meet; --regrow edges hides it"),
            )?;
        }
        if exempt_windows > 0 {
            line("exempt", &format!("{exempt_windows} {unit}, covered by the template"))?;
        }
        if repeats_left > 0 {
            line("repeats", &format!("{repeats_left} beyond --max-repeats, which is best effort"))?;
        }
        for misfit in self.misfits.iter().take(SHOWN) {
            line("illegal", &misfit.message)?;
        }
        if illegal > SHOWN {
            line("illegal", &format!("{} more", illegal - SHOWN))?;
        }
        for broken in &self.broken {
            line("broken", &broken.message)?;
        }
        self.hint.as_ref().map_or(Ok(()), |hint| line("hint", hint))
    }
}
