//! The steering flags, one file each: its key, its parser, the constraints that it becomes, and
//! what to say when they fail.

pub mod anchor;
pub mod border;
pub mod connect;
pub mod count;
pub mod gate;
pub mod group;
pub mod jump;
pub mod layout;
pub mod mask;
pub mod max_repeats;
pub mod max_run;
pub mod only_layer;
pub mod path;
pub mod pin;
mod quota;
pub mod regrow;
pub mod spacing;
pub mod template;
pub mod weight;

use std::collections::BTreeSet;
use std::mem::discriminant;

use anyhow::{Context, Result, ensure};

use super::explain::Request;
use super::input::guides::Guides;
use super::input::source::Source;
use super::naming;
use super::remedy::Remedy;
use super::settings::SteeringSettings;
use super::terms::Terms;
use super::values::flag;
use crate::error::Failure;
use crate::grid::Size;
use crate::options::Constraint;

/// A mask or a layout is held cell by cell at the output's size: 16384 squared.
const MAX_GUIDED_CELLS: usize = 1 << 28;

/// Constraints, and beside each the flags that asked for it.
#[derive(Default)]
pub struct Constraints {
    pub list: Vec<Constraint>,
    /// As the user would type them.
    pub labels: Vec<String>,
    /// The same without file names, for the record that an output keeps.
    pub recorded: Vec<String>,
    pub warnings: Vec<String>,
    /// The quotas of the objects that some flag names.
    pub steered: Vec<usize>,
}

impl Constraints {
    /// The constraints on an output of `size`.
    pub fn new(
        steering: &SteeringSettings,
        guides: Guides,
        source: &Source,
        size: Size,
        terms: &Terms,
    ) -> Result<Self> {
        ensure!(
            (steering.mask.is_none() && steering.layout.is_none())
                || size.cells() <= MAX_GUIDED_CELLS,
            "{size} is over the limit of {MAX_GUIDED_CELLS} cells for an output with a mask or layout; lower --size"
        );
        let mut job = Builder::new(steering, source, size);
        job.made.warnings = guides.warnings;
        group::add(&mut job)?;
        anchor::add(&mut job, terms);
        border::add(&mut job)?;
        pin::add(&mut job)?;
        template::add(&mut job, guides.template)?;
        mask::add(&mut job, guides.mask, guides.outside)?;
        layout::add(&mut job, guides.layout)?;
        weight::add(&mut job)?;
        let walkable = connect::add(&mut job)?;
        count::add(&mut job)?;
        spacing::add(&mut job)?;
        max_run::add(&mut job)?;
        path::add(&mut job, &walkable)?;
        gate::add(&mut job, &walkable)?;
        jump::add(&mut job)?;
        max_repeats::add(&mut job);
        quota::add(&mut job);
        only_layer::add(&mut job, guides.fixed)?;
        Ok(job.made)
    }

    /// Bans the tiles of probability 0, except where a flag asks for them.
    pub fn hold_back(&mut self, values: Vec<u32>) {
        if !values.is_empty() {
            self.labels.push("the tiles of probability 0".into());
            (self.list).push(Constraint::Weight { values, factor: 0.0 });
        }
    }
}

/// What to try when a constraint is to blame for a failure.
pub fn remedies(request: &Request, failure: &Failure, constraint: &Constraint) -> Vec<Remedy> {
    use Constraint::*;
    let is_same_kind = |other: &&Constraint| discriminant(*other) == discriminant(constraint);
    let is_alone = request.blamed(failure).filter(is_same_kind).count() == 1;
    let advice = match constraint {
        Pin { .. } | TemplateAt { .. } if request.source.graph().is_some() => {
            "fixing fewer nodes, or giving them other values"
        }
        Anchor(edge) => return vec![anchor::remedy(request, *edge, is_alone)],
        TemplateAt { cells, .. } => return template::remedies(request, cells),
        Weight { .. } => return vec![weight::remedy(request)],
        MaxRepeats { .. } => return Vec::new(),
        Border(_) => border::ADVICE,
        Pin { .. } => pin::advice(is_alone),
        WorldPin { .. } => pin::WORLD_ADVICE,
        Mask { .. } => mask::ADVICE,
        Allow { .. } if request.settings.steering.layout.is_none() => only_layer::ADVICE,
        Allow { .. } => layout::ADVICE,
        Connect(_) => connect::ADVICE,
        Count { .. } => count::advice(request, failure),
        Spacing { .. } => spacing::ADVICE,
        MaxRun { .. } => max_run::ADVICE,
        Path { .. } => path::ADVICE,
        Gate { .. } => gate::ADVICE,
        Jump { .. } => jump::ADVICE,
    };
    vec![Remedy::advice(advice)]
}

/// A [`BrokenConstraint`](crate::BrokenConstraint) that the checker found, with its cell in words.
pub struct Breach {
    pub at: Option<String>,
    /// The name of the value in that cell.
    pub value: Option<String>,
    pub found: usize,
}

impl Breach {
    pub fn describe(&self, constraint: &Constraint) -> String {
        use Constraint::*;
        match constraint {
            Anchor(_) => anchor::breach(self),
            Connect(_) => connect::breach(self),
            Count { .. } => count::breach(self),
            Spacing { .. } => spacing::breach(self),
            MaxRun { .. } => max_run::breach(self),
            Path { .. } => path::breach(self),
            Gate { .. } => gate::breach(self),
            Jump { .. } => jump::headline(self.at.as_deref()),
            Border(_)
            | Pin { .. }
            | WorldPin { .. }
            | TemplateAt { .. }
            | Mask { .. }
            | Allow { .. }
            | Weight { .. }
            | MaxRepeats { .. } => {
                let value = self.value.as_deref().unwrap_or_default();
                format!("{} holds {value}{}", self.place(), self.others())
            }
        }
    }

    fn place(&self) -> &str {
        self.at.as_deref().unwrap_or_default()
    }

    /// For a constraint whose `found` counts the cells at fault.
    fn others(&self) -> String {
        if self.found > 1 {
            format!(", the first of {} at fault", self.found)
        } else {
            String::new()
        }
    }
}

/// What each flag needs to turn its settings into constraints.
pub struct Builder<'a> {
    settings: &'a SteeringSettings,
    source: &'a Source,
    size: Size,
    made: Constraints,
}

impl<'a> Builder<'a> {
    pub fn new(settings: &'a SteeringSettings, source: &'a Source, size: Size) -> Self {
        Self { settings, source, size, made: Constraints::default() }
    }

    fn add(&mut self, label: String, constraint: Constraint) {
        self.add_as(label.clone(), label, constraint);
    }

    fn add_as(&mut self, label: String, recorded: String, constraint: Constraint) {
        self.made.labels.push(label);
        self.made.recorded.push(recorded);
        self.made.list.push(constraint);
    }

    fn warn(&mut self, warning: String) {
        self.made.warnings.push(warning);
    }

    /// The values of a VALUE. An error names the flag `label`.
    fn values(&self, label: &str, name: &str) -> Result<Vec<u32>> {
        naming::values(self.source.codec(), self.settings, name).with_context(|| label.to_owned())
    }

    /// The label and the values of a flag whose repeats add up to one constraint.
    fn union(&self, key: &str, names: &[String]) -> Result<(String, Vec<u32>)> {
        let labels: Vec<String> = names.iter().map(|name| flag(key, name)).collect();
        let mut values = BTreeSet::new();
        for (label, name) in labels.iter().zip(names) {
            values.extend(self.values(label, name)?);
        }
        Ok((labels.join(" "), Vec::from_iter(values)))
    }
}
