//! Verifies the constraints. Limits on single cells are checked here, each goal in a file of its
//! own, and anchors together with the windows.

use ahash::AHashMap;

use super::report::Report;
use super::scope::{CellRole, Scope, marked};
use super::{blocks, connect, count, gate, jump, max_run, path, spacing};
use crate::grid::{Position, Size};
use crate::options::Constraint;

/// `may_stand` tells whether a value is allowed on a level.
pub fn check(scope: &Scope, may_stand: impl Fn(u32, usize) -> bool, report: &mut Report) {
    let covered = |values: &[u32]| -> Vec<bool> {
        (0..scope.size.depth)
            .map(|z| scope.size.depth == 1 || values.iter().any(|&value| may_stand(value, z)))
            .collect()
    };
    let named = Named::new(scope, covered);
    let is_banned = |value: &u32| {
        scope.constraints.iter().any(|other| matches!(other, Constraint::Weight { values, factor: 0.0 } if values.contains(value)))
    };
    // Layouts that allow only values of weight 0 call for them, as pins do.
    let demands = scope.constraints.iter().filter_map(|constraint| match constraint {
        Constraint::Allow { cells, values } if values.iter().all(is_banned) => {
            Some((cells, covered(values)))
        }
        _ => None,
    });
    let demands: Vec<_> = demands.collect();
    let output = scope.output;
    for (index, constraint) in scope.constraints.iter().enumerate() {
        let mut require = |holds: &dyn Fn(Position) -> bool| {
            for at in scope.inside().filter(|&at| !holds(at)) {
                report.add_breach(index, at);
            }
        };
        match constraint {
            Constraint::Anchor(_) => {}
            Constraint::Border(values) => {
                let levels = covered(values);
                require(&|at| {
                    !levels[at.z] || !is_outermost(scope, at) || values.contains(&output[at])
                });
            }
            Constraint::Pin { .. } | Constraint::WorldPin { .. } => {
                if let Some((at, values)) = scope.pinned(constraint)
                    && scope.is_inside(at)
                    && !values.contains(&output[at])
                {
                    report.add_breach(index, at);
                }
            }
            Constraint::TemplateAt { origin, cells } => {
                let drawn = |at| *cells.placed(*origin, at)?;
                require(&|at| drawn(at).is_none_or(|value| value == output[at]));
            }
            Constraint::Mask { inside, outside } => {
                for at in scope.size.positions() {
                    if !marked(inside, at) && output[at] != *outside {
                        report.add_breach(index, at);
                    }
                }
            }
            Constraint::Allow { cells, values } => {
                let (levels, layered) = (covered(values), cells.size().depth > 1);
                require(&|at| {
                    !(layered || levels[at.z]) || !marked(cells, at) || values.contains(&output[at])
                });
            }
            Constraint::Weight { values, factor } => {
                if *factor == 0.0 {
                    require(&|at| {
                        !values.contains(&output[at])
                            || named.names(at, output[at])
                            || demands.iter().any(|(cells, levels)| {
                                (cells.size().depth > 1 || levels[at.z]) && marked(cells, at)
                            })
                    });
                }
            }
            Constraint::Connect(values) => report.add_found(index, connect::check(scope, values)),
            Constraint::Count { values, min, max } => {
                report.add_found(index, count::check(scope, values, *min, *max));
            }
            Constraint::Spacing { values, distance } => {
                report.add_found(index, spacing::check(scope, values, *distance));
            }
            Constraint::MaxRun { values, length } => {
                report.add_found(index, max_run::check(scope, values, *length));
            }
            Constraint::Path { from, to, walkable, min, max } => {
                report.add_found(index, path::check(scope, [from, to], walkable, *min, *max));
            }
            Constraint::Gate { start, key, door, goal, walkable } => {
                report.add_found(index, gate::check(scope, [start, key, door, goal], walkable));
            }
            Constraint::Jump { solid, height, width } => {
                report.add_found(index, jump::check(scope, solid, *height, *width));
            }
            Constraint::MaxRepeats { width, height, limit } => {
                let shape = Size::new(*width, *height);
                let is_pinned = |at| named.names(at, output[at]);
                report.repeats_left += blocks::repeats(scope, shape, *limit, is_pinned);
            }
        }
    }
}

/// The values that pins, borders and templates ask for by name.
struct Named<'a> {
    scope: &'a Scope<'a>,
    pins: AHashMap<Position, Vec<u32>>,
    /// Each border's values, and whether it covers each level.
    borders: Vec<(&'a [u32], Vec<bool>)>,
}

impl<'a> Named<'a> {
    fn new(scope: &'a Scope, covered: impl Fn(&[u32]) -> Vec<bool>) -> Self {
        let mut pins = AHashMap::<_, Vec<u32>>::new();
        let mut borders = Vec::new();
        for constraint in scope.constraints {
            if let Some((at, values)) = scope.pinned(constraint) {
                pins.entry(at).or_default().extend(values);
            } else if let Constraint::Border(values) = constraint {
                borders.push((&values[..], covered(values)));
            }
        }
        Self { scope, pins, borders }
    }

    fn names(&self, at: Position, value: u32) -> bool {
        let by_border = |(values, levels): &(&[u32], Vec<bool>)| {
            levels[at.z] && values.contains(&value) && is_outermost(self.scope, at)
        };
        matches!(self.scope.role(at), CellRole::Kept | CellRole::Foreign)
            || self.pins.get(&at).is_some_and(|pin| pin.contains(&value))
            || self.borders.iter().any(by_border)
    }
}

fn is_outermost(scope: &Scope, at: Position) -> bool {
    let is_end = |at: usize, length: usize| length > 1 && (at == 0 || at == length - 1);
    let is_outside = |next: Position| next.z == at.z && !scope.is_inside(next);
    is_end(at.x, scope.size.width)
        || is_end(at.y, scope.size.height)
        || (scope.is_masked() && scope.neighbours(at).any(is_outside))
}
