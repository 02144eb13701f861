//! Keeps track of the connected regions of a picture while parts of it change.

use crate::geometry::Links;
use crate::solver::{Area, Lattice, Point};

pub const NO_REGION: u32 = u32::MAX;

/// Sets that can be joined.
#[derive(Clone, Default)]
struct Unions(Vec<u32>);

impl Unions {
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

pub fn label_linked(links: &Links, marked: impl Iterator<Item = bool>) -> Labels {
    flood(marked, |node| links.neighbours(node))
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

/// Finds the regions of marked cells.
pub fn label(shape: &Lattice, marked: impl Iterator<Item = bool>) -> Labels {
    if shape.tessellation.stagger().is_some() {
        return flood(marked, |cell| {
            let at = shape.point(cell);
            shape.steps().iter().filter_map(move |&step| Some(shape.index(shape.step(at, step)?)))
        });
    }
    let mut unions = Unions::default();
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
    unions: Unions,
}

/// What a change to one area does to the regions.
pub struct Rejoining {
    pub count: usize,
    labels: Vec<u32>,
    /// For each region within the area, the outer regions that it touches.
    touches: Vec<Vec<u32>>,
}

impl Regions {
    pub fn of((labels, count): Labels) -> Self {
        Self { count, labels, unions: Unions((0..count as u32).collect()) }
    }

    /// For a picture known to have `count` regions, 0 or 1.
    pub fn whole(count: usize) -> Self {
        Self { count, labels: Vec::new(), unions: Unions(vec![0]) }
    }

    /// The region of a cell, by its index in the picture.
    pub fn at(&mut self, index: usize) -> Option<u32> {
        let label = self.labels.get(index).copied().unwrap_or(0);
        (label != NO_REGION).then(|| self.unions.root(label))
    }

    /// Judges a change inside `view` from the view alone. `None` means that it parts cells on the
    /// view's rim that were joined within it, which might split a region.
    pub fn foresee(
        &mut self,
        picture: &Lattice,
        view: &Area,
        before: impl Iterator<Item = bool>,
        after: impl Iterator<Item = bool>,
    ) -> Option<Rejoining> {
        let shape = picture.within(view);
        let numbers = |local| (shape.index(local), picture.index(picture.global(view, local)));
        let rim = rim(picture, view).into_iter().map(numbers);
        self.compare(label(&shape, before), label(&shape, after), rim)
    }

    /// The same from a view's labels, and the cells of its rim by their numbers in it and outside.
    pub fn compare(
        &mut self,
        (old, old_count): Labels,
        (labels, new_count): Labels,
        rim: impl Iterator<Item = (usize, usize)>,
    ) -> Option<Rejoining> {
        let mut becomes = vec![NO_REGION; old_count];
        let mut touches = vec![Vec::new(); new_count];
        for (local, global) in rim {
            let (was, is) = (old[local], labels[local]);
            if was == NO_REGION {
                continue;
            }
            match std::mem::replace(&mut becomes[was as usize], is) {
                NO_REGION => touches[is as usize].extend(self.at(global)),
                earlier if earlier != is => return None,
                _ => {}
            }
        }

        let mut outer = touches.concat();
        outer.sort_unstable();
        outer.dedup();
        let mut trial = Unions((0..outer.len() as u32).collect());
        let place = |region: u32| outer.partition_point(|&other| other < region) as u32;
        let pairs = touches.iter().flat_map(|touched| touched.windows(2));
        let joined = pairs.filter(|pair| trial.join(place(pair[0]), place(pair[1]))).count();
        let gone = becomes.iter().filter(|&&region| region == NO_REGION).count();
        let new = touches.iter().filter(|touched| touched.is_empty()).count();
        Some(Rejoining { count: self.count + new - gone - joined, labels, touches })
    }

    pub fn apply(&mut self, picture: &Lattice, view: &Area, change: Rejoining) {
        let mut cells = Vec::with_capacity(view.cells());
        picture.for_each(view, |at| cells.push(picture.index(at)));
        self.relabel(cells.into_iter(), change);
    }

    /// The same for a view of these cells.
    pub fn relabel(&mut self, cells: impl Iterator<Item = usize>, change: Rejoining) {
        self.count = change.count;
        if self.labels.is_empty() {
            return;
        }
        let region = |touched: &Vec<u32>| {
            touched.windows(2).for_each(|pair| _ = self.unions.join(pair[0], pair[1]));
            touched.first().copied().unwrap_or_else(|| self.unions.add())
        };
        let regions: Vec<u32> = change.touches.iter().map(region).collect();
        for (cell, label) in cells.zip(change.labels) {
            self.labels[cell] = regions.get(label as usize).copied().unwrap_or(NO_REGION);
        }
    }
}

/// The points of a view, counted from its origin, that have a neighbour outside it.
fn rim(picture: &Lattice, view: &Area) -> Vec<Point> {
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
            shape.for_each(&face, |at| rim.push(at));
        }
    }
    rim
}
