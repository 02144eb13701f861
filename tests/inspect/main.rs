//! `wavetile check`, `wavetile inspect`, and what `generate` says about poor samples.
#![cfg(feature = "cli")]

mod check;
mod cleaning;
mod reports;
mod rigid;
mod support;
