//! Looks up every window of the output among the samples' windows.

use ahash::AHashMap;
use rayon::prelude::*;

use super::catalogue::{Anchoring, Catalogue, PosedSample, read_window, starts};
use crate::check::report::{Report, distance};
use crate::check::scope::{CellRole, Scope, is_exempt};
use crate::grid::Position;
use crate::options::{Constraint, Edge};

struct Anchor {
    index: usize,
    edge: Edge,
    allows: Anchoring,
}

struct Scan<'a> {
    scope: &'a Scope<'a>,
    catalogue: &'a Catalogue,
    anchors: Vec<Anchor>,
}

/// The findings for a run of rows.
struct Tally {
    report: Report,
    /// Whole windows, by pattern number.
    found: Vec<usize>,
    /// Whole windows that are no pattern.
    strays: usize,
    /// The patterns that agree with each cut-off window met so far.
    completions: AHashMap<Vec<Option<u32>>, Vec<usize>>,
}

/// Reports misfits, broken anchors, exempt windows and the distance.
pub fn check(scope: &Scope, catalogue: &Catalogue, posed: &[PosedSample]) -> Report {
    let anchors = (scope.constraints.iter().enumerate())
        .filter_map(|(index, constraint)| match *constraint {
            Constraint::Anchor(edge) => {
                Some(Anchor { index, edge, allows: catalogue.anchoring(posed, edge) })
            }
            _ => None,
        })
        .collect();
    let scan = Scan { scope, catalogue, anchors };
    let empty = || Tally {
        report: Report::default(),
        found: vec![0; catalogue.counts.len()],
        strays: 0,
        completions: AHashMap::new(),
    };
    // An output shorter than a pattern still has one window, which is cut off.
    let rows = starts(scope.size.height, catalogue.shape.height, scope.periodic.y).max(1);
    let levels = starts(scope.size.depth, catalogue.shape.depth, scope.periodic.z).max(1);
    let total = (0..rows * levels)
        .into_par_iter()
        .with_min_len(256)
        .fold(empty, |tally, row| scan.row(row % rows, row / rows, tally))
        .reduce(empty, |mut tally, later| {
            tally.report.append(later.report);
            tally.strays += later.strays;
            for (sum, count) in tally.found.iter_mut().zip(later.found) {
                *sum += count;
            }
            tally
        });
    Report { distance: distance(&total.found, total.strays, &catalogue.counts), ..total.report }
}

impl Scan<'_> {
    fn row(&self, y: usize, z: usize, mut tally: Tally) -> Tally {
        let (scope, shape) = (self.scope, self.catalogue.shape);
        let cut_off = (scope.size.width < shape.width && !scope.periodic.x)
            || (scope.size.height < shape.height && !scope.periodic.y)
            || (scope.size.depth < shape.depth && !scope.periodic.z);
        let (mut window, mut roles) = (Vec::new(), Vec::new());
        for x in 0..starts(scope.size.width, shape.width, scope.periodic.x).max(1) {
            let at = Position { x, y, z };
            if cut_off || !scope.all_free() {
                self.read_roles(at, &mut roles);
                if is_exempt(&roles) {
                    tally.report.exempt_windows +=
                        usize::from(roles.iter().any(|&role| role != CellRole::Outside));
                    continue;
                }
            }
            read_window(scope.output, at, shape, &mut window);
            if roles.contains(&CellRole::Outside) {
                let cells = window.iter().zip(&roles);
                let known =
                    cells.map(|(&value, &role)| (role != CellRole::Outside).then_some(value));
                let matches = (tally.completions.entry(known.collect()))
                    .or_insert_with_key(|known| self.completions(known));
                self.judge(at, matches, &mut tally.report);
            } else {
                let number = self.catalogue.numbers.get(&window).copied();
                match number {
                    Some(number) => tally.found[number] += 1,
                    None => tally.strays += 1,
                }
                self.judge(at, number.as_slice(), &mut tally.report);
            }
        }
        tally
    }

    /// Cells beyond the output's edge count as outside.
    fn read_roles(&self, at: Position, roles: &mut Vec<CellRole>) {
        let (scope, shape) = (self.scope, self.catalogue.shape);
        let place = |coordinate: usize, length: usize, wraps: bool| match coordinate < length {
            true => Some(coordinate),
            false => wraps.then(|| coordinate % length),
        };
        roles.clear();
        for (y, z) in (0..shape.depth).flat_map(|z| (0..shape.height).map(move |y| (y, z))) {
            let y = place(at.y + y, scope.size.height, scope.periodic.y);
            let row = y.zip(place(at.z + z, scope.size.depth, scope.periodic.z));
            roles.extend((at.x..at.x + shape.width).map(|x| {
                let cell = place(x, scope.size.width, scope.periodic.x).zip(row);
                cell.map_or(CellRole::Outside, |(x, (y, z))| scope.role(Position { x, y, z }))
            }));
        }
    }

    fn completions(&self, known: &[Option<u32>]) -> Vec<usize> {
        let agrees = |pattern: &[u32]| {
            (known.iter().zip(pattern)).all(|(known, &value)| known.is_none_or(|k| k == value))
        };
        (self.catalogue.numbers.iter())
            .filter_map(|(pattern, &number)| agrees(pattern).then_some(number))
            .collect()
    }

    /// `matches` holds the patterns that the window at `at` could be.
    fn judge(&self, at: Position, matches: &[usize], report: &mut Report) {
        report.checked += 1;
        if matches.is_empty() {
            return report.add_misfit(at, None);
        }
        let catalogue = self.catalogue;
        for Anchor { index, edge, allows } in &self.anchors {
            let allowed = if catalogue.touches(*edge, at, self.scope.size) {
                &allows.along_edge
            } else if catalogue.crosses(catalogue.axis(*edge), at, self.scope.size) {
                continue;
            } else {
                &allows.off_seam
            };
            if !matches.iter().any(|&number| allowed[number]) {
                report.add_breach(*index, at);
            }
        }
    }
}
