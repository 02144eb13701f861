//! Checks the local rules: that each window, or each pair of touching cells, is allowed.

pub mod catalogue;
pub mod pairs;
pub mod staggered;
pub mod windows;
