//! The `wavetile` binary, run as users run it.

mod explanations;
mod exploring;
mod files;
mod pictures;
mod steering;
mod support;
mod tables;
mod usage;
