//! A pass over many cells that a timeout or a callback can stop.

use crate::error::Error;
use crate::solver::{Area, Lattice, Monitor, Point};

/// A stop gives [`Error::Cancelled`], and the run's control knows the reason.
#[inline]
pub fn scan(
    monitor: &dyn Monitor,
    lattice: &Lattice,
    area: &Area,
    visit: impl FnMut(Point),
) -> Result<(), Error> {
    monitor.scan(lattice, area, visit).map_err(|_| Error::Cancelled)
}
