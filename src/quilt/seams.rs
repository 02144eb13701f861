//! What a seam costs. Each layer is judged by itself, so a tree may stand by a road that it was
//! never drawn beside.
//!
//! A window that the samples lack costs its *surprise*. A river bank that always runs on makes a
//! break very surprising, while a ragged shore has already turned in many ways.

use ahash::{AHashMap, AHashSet};

use super::source::{Origin, STEPS, Source, numbered};
use super::things::Things;
use crate::solver::State;

/// The most that one seam or corner can cost.
const MAX_COST: f32 = 32.0;
/// For each bit of surprise at a 3x3 window. Most new windows of that size look fine.
const WINDOW_COST: f32 = 0.7;
/// For each bit of surprise at a 2x2 window, which is how a river that stops shows.
const CORNER_COST: f32 = 3.0;
/// For a seam through a thing.
const CUT_COST: f32 = 20.0;
/// For a tile on an edge of the output that the samples never have on that edge, and for a line of
/// three such tiles.
const EDGE_TILE_COST: u8 = 20;
const EDGE_LINE_COST: u8 = 2;
/// The two cells on each side of a 2x2 window.
const CORNER_SIDES: [[usize; 2]; 4] = [[0, 1], [2, 3], [0, 2], [1, 3]];

/// How often a context was seen, and with how many different continuations.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    seen: u32,
    different: u32,
}

impl Tally {
    fn add(&mut self, is_new: bool) {
        self.seen += 1;
        self.different += u32::from(is_new);
    }

    /// The bits of surprise at one more continuation, by the Witten-Bell estimate.
    fn surprise(self) -> f32 {
        libm::log2f(1.0 + self.seen as f32 / self.different as f32)
    }
}

/// The 3x3 windows of a layer, each split into a line of three tiles and the 3x2 tiles behind it.
#[derive(Debug)]
struct Windows {
    /// For each origin, the number of the line through it.
    lines: Vec<u32>,
    /// For each origin, the number of that line together with the one behind it.
    contexts: Vec<u32>,
    tallies: Vec<Tally>,
    /// Each context, with each line that follows it.
    seen: AHashSet<(u32, u32)>,
}

impl Windows {
    fn new(source: &Source, tiles: &[u32], [dx, dy]: [i32; 2]) -> Self {
        let across = [[-dy.abs(), -dx.abs()], [0, 0], [dy.abs(), dx.abs()]];
        let line = |origin| across.map(|step| tiles[source.beside(origin, step) as usize]);
        let lines = numbered(source.origins().map(line));
        let line_at = |origin, step| lines[source.beside(origin, step) as usize];
        let context = |origin: Origin| (lines[origin as usize], line_at(origin, [-dx, -dy]));
        let contexts = numbered(source.origins().map(context));
        let count = contexts.iter().max().map_or(0, |&last| last as usize + 1);
        let (mut tallies, mut seen) = (vec![Tally::default(); count], AHashSet::new());
        for (&context, origin) in contexts.iter().zip(0..) {
            tallies[context as usize].add(seen.insert((context, line_at(origin, [dx, dy]))));
        }
        Self { lines, contexts, tallies, seen }
    }

    fn surprise(&self, origin: Origin, next: Origin) -> f32 {
        let context = self.contexts[origin as usize];
        match self.seen.contains(&(context, self.lines[next as usize])) {
            true => 0.0,
            false => self.tallies[context as usize].surprise(),
        }
    }
}

#[derive(Debug)]
pub struct Layer {
    /// The tile at each origin.
    pub tiles: Vec<u32>,
    /// Whether most of the layer is empty.
    pub is_sparse: bool,
    /// One for each direction.
    windows: [Windows; 4],
    corners: AHashSet<[u32; 4]>,
    /// For each side of a 2x2 window and the two tiles on it.
    corner_tallies: AHashMap<(usize, [u32; 2]), Tally>,
}

impl Layer {
    fn new(source: &Source, tiles: Vec<u32>) -> Self {
        let (mut corners, mut corner_tallies) = (AHashSet::new(), AHashMap::<_, Tally>::new());
        for origin in source.origins() {
            let corner = [[0, 0], [1, 0], [0, 1], [1, 1]]
                .map(|step| tiles[source.beside(origin, step) as usize]);
            let is_new = corners.insert(corner);
            for (side, cells) in CORNER_SIDES.into_iter().enumerate() {
                corner_tallies
                    .entry((side, cells.map(|cell| corner[cell])))
                    .or_default()
                    .add(is_new);
            }
        }
        let is_sparse = 2 * tiles.iter().filter(|&&tile| tile == 0).count() > tiles.len();
        let windows = STEPS.map(|step| Windows::new(source, &tiles, step));
        Self { tiles, is_sparse, windows, corners, corner_tallies }
    }

    fn corner_surprise(&self, corner: [u32; 4]) -> f32 {
        if self.corners.contains(&corner) {
            return 0.0;
        }
        let surprise = |(side, cells): (usize, [usize; 2])| {
            let tally = self.corner_tallies.get(&(side, cells.map(|cell| corner[cell])));
            tally.map_or(1.0, |tally| tally.surprise())
        };
        CORNER_SIDES.into_iter().enumerate().map(surprise).sum::<f32>() / 4.0
    }
}

#[derive(Debug)]
pub struct Seams {
    /// The tile of each state on each layer.
    pub stacks: Vec<Vec<u32>>,
    pub layers: Vec<Layer>,
    things: Things,
    /// For each origin and direction, a number that it shares with all origins whose seams on that
    /// side cost the same.
    pub classes: [Vec<u32>; 4],
    /// For each origin and direction, what it costs for the output to end there.
    pub edges: Vec<[u8; 4]>,
}

impl Seams {
    pub fn new(source: &Source, stacks: Vec<Vec<u32>>, wraps: [bool; 2]) -> Self {
        let layer = |layer: usize| {
            let tile = |origin| stacks[usize::from(source.state(origin))][layer];
            Layer::new(source, source.origins().map(tile).collect())
        };
        let layers: Vec<Layer> = (0..stacks[0].len()).map(layer).collect();
        let sparse = layers.iter().filter(|layer| layer.is_sparse).map(|layer| &layer.tiles[..]);
        let things = Things::find(source, &Vec::from_iter(sparse));
        let classes = [0, 1, 2, 3].map(|direction| {
            let own = |origin| (source.state(origin), things.side(origin, direction));
            layers.iter().fold(numbered(source.origins().map(own)), |classes, layer| {
                numbered(classes.iter().zip(&layer.windows[direction].contexts))
            })
        });
        let mut edges = vec![[0u8; 4]; source.origins().len()];
        for direction in (0..4).filter(|direction| !wraps[direction / 2]) {
            let is_last = |&origin: &Origin| source.beside(origin, STEPS[direction]) == origin;
            let rim: Vec<Origin> = source.origins().filter(is_last).collect();
            for layer in &layers {
                let lines = &layer.windows[direction].lines;
                for (numbers, cost) in [(&layer.tiles, EDGE_TILE_COST), (lines, EDGE_LINE_COST)] {
                    let seen: AHashSet<u32> = rim.iter().map(|&at| numbers[at as usize]).collect();
                    for (edges, _) in
                        edges.iter_mut().zip(numbers).filter(|it| !seen.contains(it.1))
                    {
                        edges[direction] = (edges[direction] + cost).min(MAX_COST as u8);
                    }
                }
            }
        }
        Self { stacks, layers, things, classes, edges }
    }

    pub fn suits_edge(&self, origin: Origin, direction: usize) -> bool {
        self.edges[origin as usize][direction] < EDGE_TILE_COST
    }

    /// The cost of copying `next` one step in `direction` from a copy of `origin`.
    pub fn between(&self, origin: Origin, direction: usize, next: Origin) -> u8 {
        let surprise = |layer: &Layer| {
            layer.windows[direction].surprise(origin, next)
                + layer.windows[direction ^ 1].surprise(next, origin)
        };
        let is_cut = self.things.is_cut(origin, direction, next)
            || self.things.is_cut(next, direction ^ 1, origin);
        let cost = WINDOW_COST * self.layers.iter().map(surprise).sum::<f32>();
        (cost + if is_cut { CUT_COST } else { 0.0 }).min(MAX_COST).ceil() as u8
    }

    /// The cost of four states that meet at a corner, in reading order.
    pub fn corner(&self, states: [State; 4]) -> u8 {
        let surprise = |(index, layer): (usize, &Layer)| {
            layer.corner_surprise(states.map(|state| self.stacks[usize::from(state)][index]))
        };
        (CORNER_COST * self.layers.iter().enumerate().map(surprise).sum::<f32>()).min(MAX_COST)
            as u8
    }
}
