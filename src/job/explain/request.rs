//! What a failed run was asked to do.

use crate::error::Failure;
use crate::job::input::source::Source;
use crate::job::settings::Settings;
use crate::job::terms::Terms;
use crate::options::{Constraint, Options};

pub struct Request<'a> {
    pub settings: &'a Settings,
    pub source: &'a Source,
    pub options: &'a Options,
    /// The flags behind `options.constraints`.
    pub labels: &'a [String],
    pub terms: &'a Terms,
    /// What is known to be wrong with the samples.
    pub likely_cause: Option<&'a str>,
}

impl Request<'_> {
    pub fn blamed<'a>(&'a self, failure: &'a Failure) -> impl Iterator<Item = &'a Constraint> {
        (failure.constraints.iter()).map(|&index| &self.options.constraints[index])
    }
}
