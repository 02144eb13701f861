//! What every front end asks for: a [`Job`] is prepared once, and then generates, checks and inspects.
//!
//! Nothing here prints, exits or writes a file, and only a timeout reads a clock.

mod analysis;
mod auto;
#[cfg(feature = "cli")]
pub mod batch;
mod check;
mod description;
pub mod diagnostic;
mod explain;
pub mod input;
mod inspect;
pub mod keys;
mod naming;
pub mod output;
pub mod prepared;
pub mod settings;
mod steering;
pub mod terms;
pub mod values;
mod warnings;

pub use check::Verdict;
pub use description::Job;
use diagnostic::remedy;
pub use diagnostic::{Code, Diagnostic};
pub use inspect::Inspection;
pub use output::bitmap::Bitmap;
pub use output::generated::Generated;
pub use output::pixels::Pixels;
pub use prepared::Prepared;
pub use remedy::Remedy;
