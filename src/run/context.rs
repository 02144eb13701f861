//! What the stages of a run share.

use std::sync::Arc;

use super::control::Control;
use super::plan::Plan;
use super::plan::starts::Starts;
use crate::error::Error;
use crate::solver::{Draft, Field, Monitor, Problem, Targets};

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub plan: &'a Arc<Plan>,
    pub control: &'a Control<'a>,
    pub starts: &'a Starts<'a>,
    pub field: &'a Field,
    /// For a model that drafts. Usually the field itself, so that a block solved again changes no
    /// more than it must.
    pub targets: &'a dyn Targets,
}

impl<'a> Run<'a> {
    /// Takes note of work outside the solver, and fails if the run must stop.
    pub fn note(&self, work: usize) -> Result<(), Error> {
        self.monitor().note(work as u64)
    }

    pub fn monitor(&self) -> &'a dyn Monitor {
        self.control
    }

    pub fn problem(&self) -> Problem<'a> {
        Problem {
            rules: &self.plan.model.rules,
            field: self.field,
            restrictions: self.starts,
            target_mix: &self.plan.target_mix,
            monitor: self.control,
            heuristic: self.plan.options.heuristic,
            seed: self.plan.options.seed,
            draft: (self.plan.model.drafting.as_ref())
                .map(|drafting| Draft { targets: self.targets, features: &drafting.features }),
        }
    }
}
