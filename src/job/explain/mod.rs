//! Puts the engine's errors into the job's own keys and value names.

mod message;
mod picture;
mod remedies;
mod request;

pub use message::explain;
pub use request::Request;
