//! What release 0.1.0 offered, and every later one must. Add to these tests; never change them.

mod api;
#[cfg(feature = "cli")]
mod files;
