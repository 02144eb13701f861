//! What every front end asks for: a [`Job`] is prepared once, and then generates, checks and inspects.
//!
//! Nothing here prints, exits or writes a file, and only a timeout reads a clock.

mod animate;
mod appearance;
mod auto;
#[cfg(feature = "cli")]
pub mod batch;
mod check;
mod cleaning;
mod constraints;
mod description;
pub mod destinations;
mod diagnosis;
pub mod diagnostic;
mod editing;
mod explain;
mod file;
pub mod generated;
mod guides;
mod inspect;
pub mod keys;
mod levels;
mod naming;
mod pixels;
pub mod prepared;
pub mod production;
mod remedy;
mod samples;
mod schema;
mod scripted;
mod serialize;
pub mod settings;
mod sinks;
mod sketch;
pub mod source;
pub mod terms;
mod twins;
pub mod values;
mod verdict;
mod views;
pub(crate) mod words;
mod wrapping;

pub use description::Job;
pub use diagnostic::{Code, Diagnostic};
pub use generated::Generated;
pub use inspect::Inspection;
pub use pixels::Pixels;
pub use prepared::Prepared;
pub use remedy::Remedy;
pub use verdict::Verdict;
