//! Verifies that a level can be crossed by jumping.

use ahash::AHashSet;

use super::report::Breach;
use super::scope::Scope;
use crate::grid::Position;

/// The furthest footing that can be reached, if it is not in the last column.
pub fn check(scope: &Scope, solid: &[u32], height: usize, width: usize) -> Breach {
    let (columns, rows) = (scope.size.width as isize, scope.size.height as isize);
    let cell = |x: isize, y: isize| Position::new(x as usize, y.max(0) as usize);
    let is_open = |x, y| (0..columns).contains(&x) && (y < 0 || !scope.holds(solid, cell(x, y)));
    let landing = |x, top| (top..rows - 1).find(|&y| !is_open(x, y + 1)).map(|y| (x, y));
    let starts = (0..rows).filter(|&y| is_open(0, y)).filter_map(|y| landing(0, y));
    let (mut waiting, mut reached) = (Vec::from_iter(starts), AHashSet::new());
    while let Some((x, y)) = waiting.pop() {
        if !reached.insert((x, y)) {
            continue;
        }
        for top in (-1..=y).rev().take(height.saturating_add(1)).take_while(|&top| is_open(x, top))
        {
            for way in [-1, 1] {
                let across = (1..).take(width).map(|steps| x + way * steps);
                let across = across.take_while(|&x| is_open(x, top));
                waiting.extend(across.filter_map(|x| landing(x, top)));
            }
        }
    }
    let furthest = reached.into_iter().max().map(|(x, y)| cell(x, y));
    let crossed = furthest.map_or(0, |at| at.x + 1);
    (crossed < scope.size.width).then_some((furthest, crossed))
}
