//! Keeps track of the connected regions of a grid or a graph while parts of it change.

use std::sync::Arc;

use super::Neighbourhood;
use crate::geometry::{Ball, Links};
use crate::run::plan::Plan;
use crate::solver::{Area, Lattice, Point};

pub const NO_REGION: u32 = u32::MAX;

/// How far around a block of a grid to look for the paths that keep a region whole.
const VIEW_MARGIN: usize = 4;

/// A disjoint-set forest.
#[derive(Clone, Default)]
struct UnionFind(Vec<u32>);

impl UnionFind {
    fn add(&mut self) -> u32 {
        self.0.push(self.0.len() as u32);
        self.0.len() as u32 - 1
    }

    fn root(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    /// The lower root stays. Returns whether they were apart.
    fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }
}

/// Each cell's region, numbered from 0 in reading order, and how many there are.
pub type Labels = (Vec<u32>, usize);

/// Which cells are neighbours.
pub enum Topology {
    Grid(Lattice),
    Graph(Arc<Links>),
}

impl Topology {
    pub fn of(plan: &Plan) -> Self {
        plan.model.links.clone().map_or(Self::Grid(plan.picture), Self::Graph)
    }

    /// Finds the regions of marked cells.
    pub fn label(&self, marked: impl Iterator<Item = bool>) -> Labels {
        match self {
            Self::Grid(shape) => label(shape, marked),
            Self::Graph(links) => flood(marked, |node| links.neighbours(node)),
        }
    }
}

/// A block with enough of its surroundings to show which regions stay whole.
pub struct View {
    pub cells: Vec<Point>,
    /// Among these cells alone.
    topology: Topology,
    /// The places in `cells` of those that have a neighbour outside the view.
    rim: Vec<usize>,
    /// The values of the cells before and after the block was solved again.
    pub values: [Vec<Option<u32>>; 2],
}

impl View {
    /// `ball` is scratch space. The values are left for the caller to fill in.
    pub fn around(plan: &Plan, place: &Neighbourhood, ball: &mut Ball) -> Self {
        let (cells, topology, rim) = match place {
            Neighbourhood::Windows(windows) => {
                let picture = &plan.picture;
                let area = picture.grow(&plan.windows.area_under(windows), VIEW_MARGIN);
                (picture.points(&area), Topology::Grid(picture.within(&area)), rim(picture, &area))
            }
            Neighbourhood::Nodes(nodes) => {
                let links = plan.links();
                ball.reset(links, nodes);
                ball.surround(links, nodes.len());
                ball.grow(links, 3 * nodes.len());
                let inner = links.among(ball, ball.nodes.len());
                let is_rim =
                    |&place: &usize| inner.of(place).len() < links.of(ball.nodes[place]).len();
                let rim = (0..ball.nodes.len()).filter(is_rim).collect();
                let cells = ball.nodes.iter().map(|&node| [node, 0, 0]).collect();
                (cells, Topology::Graph(inner.into()), rim)
            }
        };
        Self { cells, topology, rim, values: Default::default() }
    }
}

fn flood<N: Iterator<Item = usize>>(
    marked: impl Iterator<Item = bool>,
    neighbours: impl Fn(usize) -> N,
) -> Labels {
    const UNSEEN: u32 = NO_REGION - 1;
    let mut labels: Vec<u32> =
        marked.map(|marked| if marked { UNSEEN } else { NO_REGION }).collect();
    let (mut count, mut frontier) = (0, Vec::new());
    for start in 0..labels.len() {
        if labels[start] == UNSEEN {
            labels[start] = count;
            frontier.push(start);
            while let Some(cell) = frontier.pop() {
                for next in neighbours(cell) {
                    if labels[next] == UNSEEN {
                        labels[next] = count;
                        frontier.push(next);
                    }
                }
            }
            count += 1;
        }
    }
    (labels, count as usize)
}

/// Finds the regions of marked cells on a grid.
pub fn label(shape: &Lattice, marked: impl Iterator<Item = bool>) -> Labels {
    if shape.tessellation.stagger().is_some() {
        return flood(marked, |cell| {
            let at = shape.point(cell);
            shape.steps().iter().filter_map(move |&step| Some(shape.index(shape.step(at, step)?)))
        });
    }
    let mut unions = UnionFind::default();
    let mut labels: Vec<u32> = Vec::with_capacity(shape.cells());
    // Each run of marked cells in a row starts as one set.
    for (column, marked) in (0..shape.size[0]).cycle().zip(marked) {
        let left = labels.last().copied().filter(|&left| column > 0 && left != NO_REGION);
        labels.push(if marked { left.unwrap_or_else(|| unions.add()) } else { NO_REGION });
    }
    let width = shape.size[0];
    let mut join = |a: u32, b: u32| a != NO_REGION && b != NO_REGION && unions.join(a, b);
    for start in (0..labels.len()).step_by(width) {
        let row = &labels[start..][..width];
        if shape.wrap[0] {
            join(row[0], row[width - 1]);
        }
        for next in [[0, 1, 0], [0, 0, 1]]
            .into_iter()
            .filter_map(|step| shape.step(shape.point(start), step))
        {
            let mut last = (NO_REGION, NO_REGION);
            for (&a, &b) in row.iter().zip(&labels[shape.index(next)..]) {
                if std::mem::replace(&mut last, (a, b)) != (a, b) {
                    join(a, b);
                }
            }
        }
    }
    let mut numbers: Vec<u32> = Vec::new();
    let mut count = 0;
    for set in 0..unions.0.len() as u32 {
        let root = unions.root(set);
        numbers.push(if root == set { count } else { numbers[root as usize] });
        count += u32::from(root == set);
    }
    labels
        .iter_mut()
        .filter(|label| **label != NO_REGION)
        .for_each(|label| *label = numbers[*label as usize]);
    (labels, count as usize)
}

pub struct Regions {
    pub count: usize,
    /// Each cell's region before joins. Empty when all marked cells are known to be one region.
    labels: Vec<u32>,
    unions: UnionFind,
}

/// What a change to one area does to the regions.
pub struct Rejoining {
    pub count: usize,
    /// The indices of the view's cells, and their regions within the view.
    cells: Vec<usize>,
    labels: Vec<u32>,
    /// For each region within the area, the outer regions that it touches.
    touches: Vec<Vec<u32>>,
}

impl Regions {
    pub fn of((labels, count): Labels) -> Self {
        Self { count, labels, unions: UnionFind((0..count as u32).collect()) }
    }

    /// For a picture known to have `count` regions, 0 or 1.
    pub fn whole(count: usize) -> Self {
        Self { count, labels: Vec::new(), unions: UnionFind(vec![0]) }
    }

    /// The region of a cell, by its index in the picture.
    pub fn at(&mut self, index: usize) -> Option<u32> {
        let label = self.labels.get(index).copied().unwrap_or(0);
        (label != NO_REGION).then(|| self.unions.root(label))
    }

    /// Works out a change from its view alone. `None` means that the change separates cells of the
    /// rim that were joined within the view, which might split a region.
    pub fn predict(
        &mut self,
        picture: &Lattice,
        view: &View,
        is_marked: impl Fn(Option<u32>) -> bool,
    ) -> Option<Rejoining> {
        let [(old, old_count), (labels, new_count)] = (view.values.each_ref())
            .map(|values| view.topology.label(values.iter().map(|&value| is_marked(value))));
        let cells: Vec<usize> = view.cells.iter().map(|&at| picture.index(at)).collect();
        let mut becomes = vec![NO_REGION; old_count];
        let mut touches = vec![Vec::new(); new_count];
        for &local in &view.rim {
            let (was, is) = (old[local], labels[local]);
            if was == NO_REGION {
                continue;
            }
            match std::mem::replace(&mut becomes[was as usize], is) {
                NO_REGION => touches[is as usize].extend(self.at(cells[local])),
                earlier if earlier != is => return None,
                _ => {}
            }
        }

        let mut outer = touches.concat();
        outer.sort_unstable();
        outer.dedup();
        let mut trial = UnionFind((0..outer.len() as u32).collect());
        let place = |region: u32| outer.partition_point(|&other| other < region) as u32;
        let pairs = touches.iter().flat_map(|touched| touched.windows(2));
        let joined = pairs.filter(|pair| trial.join(place(pair[0]), place(pair[1]))).count();
        let gone = becomes.iter().filter(|&&region| region == NO_REGION).count();
        let new = touches.iter().filter(|touched| touched.is_empty()).count();
        Some(Rejoining { count: self.count + new - gone - joined, cells, labels, touches })
    }

    pub fn apply(&mut self, change: Rejoining) {
        self.count = change.count;
        if self.labels.is_empty() {
            return;
        }
        let region = |touched: &Vec<u32>| {
            touched.windows(2).for_each(|pair| _ = self.unions.join(pair[0], pair[1]));
            touched.first().copied().unwrap_or_else(|| self.unions.add())
        };
        let regions: Vec<u32> = change.touches.iter().map(region).collect();
        for (cell, label) in change.cells.into_iter().zip(change.labels) {
            self.labels[cell] = regions.get(label as usize).copied().unwrap_or(NO_REGION);
        }
    }
}

/// The cells of an area, numbered row by row within it, that have a neighbour outside it.
fn rim(picture: &Lattice, view: &Area) -> Vec<usize> {
    let shape = picture.within(view);
    let mut rim = Vec::new();
    for axis in (0..3).filter(|&axis| view.size[axis] < picture.size[axis]) {
        let ends = [
            (0, view.origin[axis] > 0),
            (view.size[axis] - 1, view.origin[axis] + view.size[axis] < picture.size[axis]),
        ];
        for (coordinate, _) in ends.into_iter().filter(|&(_, open)| open || picture.wrap[axis]) {
            let mut face = shape.whole();
            (face.origin[axis], face.size[axis]) = (coordinate, 1);
            shape.for_each(&face, |at| rim.push(shape.index(at)));
        }
    }
    rim
}
