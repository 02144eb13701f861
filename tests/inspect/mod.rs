//! `wavetile check`, `wavetile inspect`, and what `generate` says about poor samples.

mod check;
mod cleaning;
mod reports;
mod rigid;
mod support;
