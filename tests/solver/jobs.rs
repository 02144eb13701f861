//! Random rules and settings.

use std::ops::RangeInclusive;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use wavetile::{
    Axes, Error, Face, Grid, Heuristic, Learning, Model, Options, Orientation, Report, Size,
    Symmetry, Tile, TileSet, check_samples, check_tiles,
};

/// Random rules now and then pose a parity puzzle, and giving up is a fair answer to one. This
/// only keeps it from taking the whole work budget.
pub const PATIENCE: Option<Duration> = Some(Duration::from_millis(500));

#[derive(Clone, Debug)]
pub enum Rules {
    Samples(Vec<Grid>, Learning),
    Tiles(Vec<Tile>),
    /// A tile set file.
    Hexagons(serde_json::Value),
}

type Checker<'a> = dyn Fn(&Grid, &Options) -> Report + 'a;

/// Rules, ready for the engine and for the checker.
pub struct Job<'a> {
    pub model: Model,
    /// The values that the rules know.
    pub values: Vec<u32>,
    pub check: Box<Checker<'a>>,
}

impl Rules {
    pub fn compile(&self) -> Job<'_> {
        match self {
            Self::Samples(samples, learning) => {
                let check = move |grid: &Grid, options: &Options| {
                    check_samples(grid, samples, learning, options).unwrap()
                };
                let mut values: Vec<u32> = samples.iter().flat_map(Grid::cells).copied().collect();
                values.sort_unstable();
                values.dedup();
                Job {
                    model: Model::learn(samples, learning).unwrap(),
                    values,
                    check: Box::new(check),
                }
            }
            Self::Tiles(tiles) => {
                let builder = (tiles.iter().cloned()).fold(TileSet::builder(), |b, t| b.tile(t));
                Job::of_set(builder.build().unwrap())
            }
            Self::Hexagons(file) => Job::of_set(serde_json::from_value(file.clone()).unwrap()),
        }
    }
}

impl Job<'_> {
    fn of_set(set: TileSet) -> Self {
        Self {
            model: Model::from_tiles(&set).unwrap(),
            values: (0..set.variant_count() as u32).collect(),
            check: Box::new(move |grid, options| check_tiles(grid, &set, options).unwrap()),
        }
    }

    /// Generates. An output that does not pass the checker fails the test, and so does a refusal.
    pub fn solve(&self, options: &Options) -> Result<Grid, Error> {
        let output = self.model.generate(options).inspect_err(|error| {
            let searched = matches!(error, Error::Impossible(_) | Error::GaveUp(_));
            assert!(searched, "refused: {error}");
        })?;
        let grid = output.to_grid();
        let report = (self.check)(&grid, options);
        assert!(report.is_legal(), "{report:?}\n{grid:?}\n{options:?}");
        let stats = output.stats();
        assert_eq!(stats.exempt_windows, report.exempt_windows, "exempt, {options:?}");
        assert_eq!(stats.repeats_left, report.repeats_left, "repeats, {grid:?} {options:?}");
        Ok(grid)
    }
}

pub fn axes() -> impl Strategy<Value = Axes> {
    select(&[Axes::NONE, Axes::X, Axes::Y, Axes::XY][..])
}

fn learning() -> impl Strategy<Value = Learning> {
    let shapes = [(2, 2), (2, 2), (3, 3), (3, 3), (1, 1), (2, 1), (1, 3), (3, 2)];
    (select(shapes.to_vec()), 1..=9_u8, axes()).prop_map(|((width, height), count, periodic)| {
        let mut learning = Learning::new(width);
        (learning.height, learning.periodic) = (height, periodic);
        let count = if width == height { count } else { count.min(2) };
        learning.symmetry = Symmetry::first(count).unwrap_or(Symmetry::ROTATE);
        learning
    })
}

/// One or two samples of noise over `0..values`: many are rigid, and some allow nothing.
pub fn noise(values: u32) -> impl Strategy<Value = Rules> {
    let sample = (3..=5_usize, 3..=5_usize).prop_flat_map(move |(width, height)| {
        vec(prop_oneof![Just(0), 0..values], width * height)
            .prop_map(move |cells| Grid::new(Size::new(width, height), cells).unwrap())
    });
    (vec(sample, 1..=2), learning())
        .prop_map(|(samples, learning)| Rules::Samples(samples, learning))
}

/// Smooth noise with more than 1,024 patterns, which the solver propagates in another way.
pub fn clouds() -> impl Strategy<Value = Rules> {
    const SIDE: usize = 28;
    vec(0..16_u32, SIDE * SIDE).prop_map(|noise| {
        let sample = Grid::from_fn(Size::new(SIDE, SIDE), |at| {
            let near =
                |step: usize| noise[(at.y + step / 5) % SIDE * SIDE + (at.x + step % 5) % SIDE];
            (0..25).map(near).sum::<u32>() / 24
        });
        let mut learning = Learning::new(3);
        (learning.symmetry, learning.periodic) = (Symmetry::ALL, Axes::XY);
        Rules::Samples(vec![sample], learning)
    })
}

/// Noise with levels, some of it on a floor or under an open sky.
pub fn layered_noise(values: u32) -> impl Strategy<Value = Rules> {
    let sample =
        (sizes(3..=4, 3..=4), any::<[bool; 2]>()).prop_flat_map(move |(size, [floor, sky])| {
            vec(prop_oneof![2 => Just(0), 1 => 0..values], size.width * size.height * size.depth)
                .prop_map(move |cells| {
                    let noise = Grid::new(size, cells).unwrap();
                    Grid::from_fn(size, |at| match at.z {
                        0 if floor => 1,
                        z if sky && z + 1 == size.depth => 0,
                        _ => noise[at],
                    })
                })
        });
    (sample, learning(), 1..=3_usize, any::<bool>()).prop_map(
        |(sample, mut learning, depth, wraps)| {
            (learning.depth, learning.periodic.z) = (depth, wraps);
            Rules::Samples(vec![sample], learning)
        },
    )
}

/// Noise in which the values 1 to 4 are arrows that turn with the pattern.
pub fn arrows() -> impl Strategy<Value = Rules> {
    noise(5).prop_map(|mut rules| {
        if let Rules::Samples(_, learning) = &mut rules {
            learning.orientations = (1..=4)
                .map(|value| Orientation {
                    value,
                    turned: value % 4 + 1,
                    mirrored: [3, 2, 1, 4][value as usize - 1],
                })
                .collect();
        }
        rules
    })
}

/// Rectangles on a background with a clear margin, so that outputs of every size exist.
pub fn rectangles() -> impl Strategy<Value = Rules> {
    let rectangle = (3..10_usize, 3..10_usize, 1..5_usize, 1..5_usize, 1..3_u32);
    (vec(rectangle, 1..5), learning()).prop_map(|(rectangles, learning)| {
        let sample = Grid::from_fn(Size::new(16, 16), |at| {
            let covering = rectangles.iter().find(|&&(x, y, width, height, _)| {
                (x..x + width).contains(&at.x) && (y..y + height).contains(&at.y)
            });
            covering.map_or(0, |rectangle| rectangle.4)
        });
        Rules::Samples(vec![sample], learning)
    })
}

/// Tiles with random sockets. Layered ones also have up and down sockets, and some keep to levels.
pub fn tiles(
    count: RangeInclusive<usize>,
    turns: bool,
    layered: bool,
) -> impl Strategy<Value = Rules> {
    let socket = select(&["a", "a", "b", "b", "c"][..]);
    let tile = (vec(socket, 6), 1..5_u8, any::<bool>(), 0..6_usize);
    vec(tile, count).prop_map(move |tiles| {
        let tiles = tiles.into_iter().enumerate().map(|(index, tile)| {
            let (sockets, weight, turned, level) = tile;
            let mut tile = Tile::new(format!("t{index}"))
                .sides([sockets[0], sockets[1], sockets[2], sockets[3]])
                .weight(weight.into())
                .rotate(if turns && turned { 4 } else { 1 });
            if layered {
                tile = tile.socket(Face::Up, sockets[4]).socket(Face::Down, sockets[5]);
            }
            if layered && level < 2 && index > 0 {
                tile = tile.levels([level]);
            }
            tile
        });
        Rules::Tiles(tiles.collect())
    })
}

/// Pipes with dead ends allowed, which fill any grid.
pub fn pipes() -> impl Strategy<Value = Rules> {
    vec(1..9_u8, 4).prop_map(|weights| {
        let shapes = [["-"; 4], ["o", "-", "o", "-"], ["o", "o", "-", "-"], ["o", "o", "o", "-"]];
        let tiles = shapes.into_iter().zip(weights).map(|(sides, weight)| {
            let tile = Tile::new(sides.concat()).sides(sides).weight(weight.into()).rotate(4);
            tile.socket(Face::Up, sides[1]).socket(Face::Down, sides[1])
        });
        Rules::Tiles(tiles.collect())
    })
}

/// Hexagons in each of the four staggers. With `fills`, every case has a tile, and so any grid an output.
pub fn hexagon_jobs(
    count: RangeInclusive<usize>,
    (turns, fills): (bool, bool),
    options: impl Strategy<Value = Options>,
) -> impl Strategy<Value = (Rules, Options)> {
    let tile = (vec(select(&["a", "a", "b"][..]), 6), 1..5_u8, any::<bool>());
    (vec(tile, count), any::<(bool, bool)>(), options).prop_map(move |(mut tiles, (is_pointed, is_even), mut options)| {
        if fills {
            tiles.extend((0..64).map(|bits| (Vec::from_iter((0..6).map(|side| ["a", "b"][bits >> side & 1])), 1, false)));
        }
        let faces = if is_pointed { ["NE", "E", "SE", "SW", "W", "NW"] } else { ["N", "NE", "SE", "S", "SW", "NW"] };
        let tiles = tiles.into_iter().enumerate().map(|(index, (sockets, weight, turned))| {
            let sockets = serde_json::Value::from_iter(faces.into_iter().zip(sockets));
            json!({ "id": format!("t{index}"), "weight": weight, "rotate": turns && turned, "sockets": sockets })
        });
        options.periodic.x &= is_pointed || options.size.width % 2 == 0;
        options.periodic.y &= !is_pointed || options.size.height % 2 == 0;
        let stagger = if is_even { "even" } else { "odd" };
        (Rules::Hexagons(json!({ "grid": "hex", "stagger": stagger, "tiles": Vec::from_iter(tiles) })), options)
    })
}

pub fn sizes(
    sides: RangeInclusive<usize>,
    depths: RangeInclusive<usize>,
) -> impl Strategy<Value = Size> {
    (sides.clone(), sides, depths)
        .prop_map(|(width, height, depth)| Size::layered(width, height, depth))
}

pub fn options(sizes: impl Strategy<Value = Size>) -> impl Strategy<Value = Options> {
    let heuristic = select(&[Heuristic::Entropy, Heuristic::Mrv, Heuristic::Scanline][..]);
    let style = select(&[(false, 0), (false, 0), (true, 0), (false, 1)][..]);
    (sizes, axes(), any::<bool>(), any::<u64>(), heuristic, style).prop_map(
        |(size, periodic, wraps_z, seed, heuristic, (classic, refine))| {
            let mut options = Options::new(size);
            options.periodic = periodic;
            options.periodic.z = wraps_z && size.depth > 1;
            (options.seed, options.heuristic) = (seed, heuristic);
            (options.classic, options.refine) = (classic, refine);
            options
        },
    )
}

/// Any kind of rules, with an output of up to `side` cells a side.
pub fn small_jobs(side: usize) -> impl Strategy<Value = (Rules, Options)> {
    let flat = prop_oneof![noise(3), arrows(), rectangles(), tiles(2..=6, true, false), pipes()];
    let layered = prop_oneof![tiles(3..=8, true, true), pipes(), layered_noise(3)];
    prop_oneof![
        3 => (flat, options(sizes(1..=side, 1..=1))),
        1 => (layered, options(sizes(1..=side / 2, 2..=3))),
        1 => hexagon_jobs(2..=8, (true, false), options(sizes(1..=side, 1..=1))),
    ]
}

/// Rules that always have an output, at sizes that the engine sweeps in blocks.
pub fn large_jobs() -> impl Strategy<Value = (Rules, Options)> {
    prop_oneof![
        3 => (prop_oneof![rectangles(), pipes()], options(sizes(101..=170, 1..=1))),
        1 => (pipes(), options(sizes(101..=120, 2..=2))),
        1 => hexagon_jobs(0..=3, (true, true), options(sizes(101..=170, 1..=1))),
    ]
}
