//! Looks up the windows of a hexagonal or other staggered output among the samples'.
//!
//! There is one window around every cell. Along the ragged edges windows are cut. A sample's cut
//! windows make only cut windows of the output legal.

use ahash::{AHashMap, AHashSet};

use crate::check::board::Board;
use crate::check::report::{Report, distance};
use crate::check::scope::{CellRole, Scope, is_exempt};
use crate::error::Error;
use crate::geometry::{Face, Tessellation};
use crate::grid::{Grid, Position};
use crate::learning::Learning;
use crate::limits::MAX_PATTERNS;

type Window = Vec<Option<u32>>;

pub struct StaggeredCatalogue {
    side: usize,
    numbers: AHashMap<Window, usize>,
    /// 0 for a window that is cut.
    counts: Vec<f64>,
}

/// The cells of the window around a cell, `None` where it leaves the board.
fn cells(board: Board, side: usize, at: Position) -> impl Iterator<Item = Option<Position>> {
    let is_pointed = board.tessellation.stagger().is_some_and(|stagger| stagger.axis == 1);
    let faces = [Face::SouthEast, if is_pointed { Face::NorthEast } else { Face::SouthWest }];
    let walk = move |from, face| {
        std::iter::successors(Some(from), move |&at| Some(board.across(at, face)))
    };
    let back = |from, face: Face| walk(from, face.opposite()).nth((side - 1) / 2).unwrap_or(from);
    let corner = faces.into_iter().fold(at.to_array().map(|at| at as isize), back);
    let is_diamond = matches!(board.tessellation, Tessellation::Diamond(_));
    (0..side).zip(walk(corner, faces[0])).flat_map(move |(line, start)| {
        let cells = (0..side).zip(walk(start, faces[1]));
        let kept = cells.filter(move |&(cell, _)| is_diamond || line.abs_diff(cell) <= side / 2);
        kept.map(move |(_, at)| board.place(at))
    })
}

impl StaggeredCatalogue {
    pub fn new(samples: &[Grid], learning: &Learning) -> Result<Self, Error> {
        let mut patterns = 0;
        let mut catalogue =
            Self { side: learning.width, numbers: AHashMap::new(), counts: Vec::new() };
        for sample in samples {
            let Learning { periodic, tessellation, .. } = *learning;
            let board = Board { size: sample.size(), periodic, tessellation };
            for at in board.size.positions() {
                let window: Window =
                    cells(board, learning.width, at).map(|cell| Some(sample[cell?])).collect();
                let is_whole = !window.contains(&None);
                let number = *catalogue.numbers.entry(window).or_insert_with(|| {
                    patterns += usize::from(is_whole);
                    catalogue.counts.push(0.0);
                    catalogue.counts.len() - 1
                });
                catalogue.counts[number] += f64::from(is_whole);
                if patterns > MAX_PATTERNS {
                    return Err(Error::TooManyPatterns { limit: MAX_PATTERNS });
                }
            }
        }
        Ok(catalogue)
    }

    /// Those of the whole windows.
    pub fn values(&self) -> AHashSet<u32> {
        let whole = self.numbers.keys().filter(|window| !window.contains(&None));
        whole.flatten().flatten().copied().collect()
    }

    fn completes(&self, cut: &Window) -> bool {
        let agrees =
            |(shown, known): (&Option<u32>, &Option<u32>)| shown.is_none() || shown == known;
        self.numbers.keys().any(|window| cut.iter().zip(window).all(agrees))
    }

    /// Reports misfits, exempt windows and the distance.
    pub fn check(&self, scope: &Scope) -> Report {
        let (mut report, mut found, mut strays) =
            (Report::default(), vec![0; self.counts.len()], 0);
        let (mut roles, mut window, mut judged) = (Vec::new(), Window::new(), AHashMap::new());
        for at in scope.size.positions() {
            roles.clear();
            window.clear();
            for cell in cells(scope.board, self.side, at) {
                roles.push(cell.map_or(CellRole::Outside, |cell| scope.role(cell)));
                window.push(
                    cell.filter(|&cell| scope.is_inside(cell)).map(|cell| scope.output[cell]),
                );
            }
            if is_exempt(&roles) {
                report.exempt_windows += usize::from(window.iter().any(Option::is_some));
                continue;
            }
            report.checked += 1;
            let fits = if window.contains(&None) {
                *judged.entry(window.clone()).or_insert_with_key(|cut| self.completes(cut))
            } else {
                let number = self.numbers.get(&window);
                *number.map_or(&mut strays, |&number| &mut found[number]) += 1;
                number.is_some()
            };
            if !fits {
                report.add_misfit(at, None);
            }
        }
        Report { distance: distance(&found, strays, &self.counts), ..report }
    }
}
