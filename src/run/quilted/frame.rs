//! Keeps each edge of a map to the tiles that the samples have on that edge, so that the solver cuts
//! no house there and opens no wall. It also keeps what a sketch has painted.

use crate::quilt::{Demands, Quilt};
use crate::solver::{Area, Cells, Lattice, Point, Problem, Restrictions, State, bits};

/// A problem's restrictions, and the frame wherever those leave room for it.
pub struct Framed<'a> {
    inner: &'a dyn Restrictions,
    lattice: Lattice,
    /// For each direction, the states that suit the edge there.
    edges: [Vec<u64>; 4],
    /// The paint of each cell, and the states that suit each paint.
    paint_of: &'a [Option<u8>],
    paints: Vec<Vec<u64>>,
}

impl<'a> Framed<'a> {
    pub fn new(quilt: &Quilt, demands: &'a Demands, problem: &Problem<'a>) -> Self {
        let edge =
            |direction| problem.rules.set_of(|state| quilt.suits_edge(state as State, direction));
        let edges = std::array::from_fn(edge);
        let suiting =
            |costs: &Vec<f32>| problem.rules.set_of(|state| costs[state] < Demands::BINDING_COST);
        let (paint_of, paints) = (&demands.paint_of, demands.paints.iter().map(suiting).collect());
        Self {
            inner: problem.restrictions,
            lattice: problem.field.lattice,
            edges,
            paint_of,
            paints,
        }
    }

    pub fn allows(&self, at: Point, state: State) -> bool {
        self.sets_at(at).all(|states| bits::contains(states, state.into()))
    }

    /// The states that a cell's paint allows, or else those that each of its edges does.
    fn sets_at(&self, at @ [x, y, _]: Point) -> impl Iterator<Item = &Vec<u64>> {
        let Lattice { size: [width, height, _], wrap, .. } = self.lattice;
        let paint = self.paint_of.get(self.lattice.index(at)).copied().flatten();
        let is_last = [x + 1 == width, x == 0, y + 1 == height, y == 0];
        let edges = (0..4).filter(move |&side| paint.is_none() && is_last[side] && !wrap[side / 2]);
        let paint = paint.map(|paint| &self.paints[usize::from(paint)]);
        paint.into_iter().chain(edges.map(|side| &self.edges[side]))
    }
}

impl Restrictions for Framed<'_> {
    fn start(&self, cells: &mut Cells) {
        self.inner.start(cells);
        let (area, mut cell) = (cells.area, 0);
        self.lattice.for_each(&area, |at| {
            for states in self.sets_at(at) {
                if bits::intersects(cells.options(cell), states) {
                    cells.limit(cell, states);
                }
            }
            cell += 1;
        });
    }

    fn revise_cost(&self, area: &Area) -> u64 {
        self.inner.revise_cost(area)
    }

    fn revise(&self, cells: &mut Cells) {
        self.inner.revise(cells);
    }

    fn reach(&self) -> usize {
        self.inner.reach()
    }
}
