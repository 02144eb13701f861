//! Checks touching cells, which is all that tile sets and 1x1 patterns rule on.

use crate::check::report::Report;
use crate::check::scope::{CellRole, Scope, is_exempt};
use crate::geometry::Face;

/// Adds the pairs that do not fit, and makes the report count pairs in place of windows.
///
/// `fits` is asked about known values only: the caller reports the others, cell by cell.
pub fn check(
    scope: &Scope,
    is_known: impl Fn(u32) -> bool,
    fits: impl Fn(Face, u32, u32) -> bool,
    report: &mut Report,
) {
    report.checked = 0;
    report.exempt_windows = 0;
    for at in scope.inside() {
        for (face, next) in scope.board.onward(at) {
            let roles = [scope.role(at), scope.role(next)];
            if roles[1] == CellRole::Outside {
                continue;
            }
            if is_exempt(&roles) {
                report.exempt_windows += 1;
                continue;
            }
            report.checked += 1;
            let (first, second) = (scope.output[at], scope.output[next]);
            if is_known(first) && is_known(second) && !fits(face, first, second) {
                report.add_misfit(at, Some(next));
            }
        }
    }
}
