//! A program against the whole released library. Most of its worth is that it compiles.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::ControlFlow;
use std::time::Duration;

use serde::de::DeserializeOwned;
use wavetile::{
    Axes, BrokenConstraint, Cause, Constraint, Edge, Edit, Error, Face, Failure, Frame, Grid,
    Heuristic, Learning, Misfit, Model, Options, Orientation, Output, Position, Progress, Report,
    Size, Stats, Steps, Symmetry, Tile, TileSet, TileSetBuilder, check_samples, check_tiles,
};

/// Fails to compile unless each type has the bounds.
macro_rules! implement {
    ($first:path $(, $bound:path)*; $($kind:ty),+) => {
        const _: () = {
            const fn holds<T: $first $(+ $bound)*>() {}
            $(holds::<$kind>();)+
        };
    };
}

implement!(Copy, Eq, Hash; Size, Position, Axes, Symmetry, Heuristic, Edge, Face);
implement!(Copy, Eq; Cause, Orientation, Stats, Misfit, BrokenConstraint);
implement!(Copy, PartialEq; Progress);
implement!(Clone, Eq, Hash; Grid, Grid<bool>);
implement!(Clone, Eq; Learning, Edit);
implement!(Clone, PartialEq; Options, Constraint, Error, Failure, Report);
implement!(Clone; Model, Output, Tile, TileSet, TileSetBuilder);
implement!(Debug, Send, Sync; Model, Output, Tile, TileSet, TileSetBuilder, Frame, Options, Report);
implement!(Debug, Send, Iterator<Item = Frame>; Steps);
implement!(Default; Position, Axes, Heuristic, Stats, Report, TileSetBuilder);
implement!(Display; Size, Position, Face, Failure);
implement!(std::error::Error, Send, Sync; Error);
implement!(DeserializeOwned; TileSet, TileSetBuilder);

fn sample() -> Grid {
    Grid::from_fn(Size::new(6, 6), |Position { x, y, z: _ }| u32::from(x / 2 == 1 && y / 2 == 1))
}

fn learning() -> Learning {
    let mut learning = Learning::new(3);
    (learning.width, learning.height, learning.periodic) = (2_usize, 2_usize, Axes::XY);
    learning.symmetry = Symmetry::first(8_u8).unwrap();
    learning.orientations = vec![Orientation { value: 1_u32, turned: 1, mirrored: 1 }];
    learning
}

#[test]
fn plain_data_is_built_and_matched_whole() {
    assert_eq!(Size { width: 2, height: 3, depth: 1 }, const { Size::new(2, 3) });
    assert_eq!(Position { x: 2, y: 3, z: 0 }, const { Position::new(2, 3) });
    assert_eq!(Axes { x: true, y: true, z: false }, Axes::XY);
    assert!([Axes::NONE, Axes::X, Axes::Y].iter().all(|&axes| axes != Axes::XY));
    assert_eq!(Symmetry::first(1), Some(Symmetry::NONE));
    assert!(![Symmetry::MIRROR, Symmetry::ROTATE].contains(&Symmetry::ALL));
    let is_upright = |edge| match edge {
        Edge::Left | Edge::Right => true,
        Edge::Top | Edge::Bottom => false,
    };
    assert!(is_upright(Edge::Left));
    assert_eq!(Face::SIDES, [Face::North, Face::East, Face::South, Face::West]);

    let mut grid: Grid<char> = Grid::new(Size::layered(1, 1, 2), vec!['a', 'b']).unwrap();
    grid[Position::default()] = grid[Position { x: 0, y: 0, z: 1 }];
    assert_eq!((grid.size().depth, grid.cells()), (2, &['b', 'b'][..]));
}

#[test]
fn samples_are_learned_steered_edited_and_checked() {
    let (model, size) = (Model::learn(&[sample()], &learning()).unwrap(), Size::new(12, 12));
    assert_eq!(model.pattern_count(), 10_usize);
    let mut options = Options::new(size);
    (options.size, options.periodic, options.seed) = (size, Axes::NONE, 1_u64);
    (options.classic, options.refine, options.threads) = (false, 1_u8, 1_usize);
    (options.timeout, options.chunk) = (None::<Duration>, None::<(i64, i64)>);
    options.constraints = vec![
        Constraint::Anchor(Edge::Bottom),
        Constraint::Border(vec![0]),
        Constraint::Pin { at: Position::new(5, 5), values: vec![1] },
        Constraint::Template(Grid::from_fn(size, |at| (at.x == 0).then_some(0))),
        Constraint::Mask { inside: Grid::from_fn(size, |at| at.x < 11), outside: 9 },
        Constraint::Allow { cells: Grid::from_fn(size, |at| at.y == 1), values: vec![0] },
        Constraint::Weight { values: vec![1], factor: 2.0_f64 },
        Constraint::Connect(vec![0]),
        Constraint::Count { values: vec![1], min: 1_usize, max: 100 },
        Constraint::MaxRepeats { width: 5_usize, height: 5, limit: 9 },
    ];
    for heuristic in [Heuristic::Entropy, Heuristic::Mrv, Heuristic::Scanline] {
        options.heuristic = heuristic;
        let mut output: Output = model.generate(&options).unwrap();
        let mut edit = Edit::new(Position::default(), size);
        (edit.origin, edit.size, edit.seed) = (Position::new(2, 2), Size::new(7, 7), 2_u64);
        edit.pins = vec![(Position::new(3, 3), 0_u32)];
        output.edit(&edit).unwrap();
        assert_eq!((output.size(), output.get(Position::new(5, 5))), (size, Some(1)));
        assert_eq!(output.row(3, 0)[3], 0);
        let Stats { choices, backtracks, repairs, exempt_windows, repeats_left, .. } =
            output.stats();
        let _: (u64, u64, u64, usize, usize) =
            (choices, backtracks, repairs, exempt_windows, repeats_left);

        let report = check_samples(&output.to_grid(), &[sample()], &learning(), &options).unwrap();
        assert!(report.is_legal() && report.checked > report.misfit_count);
        let _: (Option<f64>, Option<f64>, usize, usize) =
            (report.distance, report.verbatim, report.exempt_windows, report.repeats_left);
    }
}

#[test]
fn a_solve_is_followed_and_cancelled() {
    let (model, options) =
        (Model::learn(&[sample()], &learning()).unwrap(), Options::new(Size::new(8, 8)));
    let cancel = |Progress { fraction, .. }| match fraction {
        0.0..=1.0_f64 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let large = Options::new(Size::new(300, 300));
    assert_eq!(model.generate_with(&large, &cancel).unwrap_err(), Error::Cancelled);

    let mut seen: Vec<(Size, Vec<(u32, f32)>)> = Vec::new();
    let observed = model.observe(&options, 4, &mut |frame: Frame| {
        seen.push((frame.size(), frame.options(Position::default())));
        ControlFlow::Continue(())
    });
    let mut steps: Steps = model.steps(&options, 4);
    assert_eq!(steps.next().unwrap().size(), seen[0].0);
    assert_eq!(steps.finish().unwrap().to_grid(), observed.unwrap().to_grid());
}

#[test]
fn a_tile_set_is_built_asked_and_checked() {
    let stair = Tile::new("stair").kind("WAY").weight(2.0).sides(["a", "b", "a", "c"]);
    let set: TileSet = TileSet::builder()
        .tile(stair.rotate(4).mirror().socket(Face::Up, "well").levels([0]))
        .tile(Tile::new(String::from("sky")).neighbors(Face::North, ["sky"]).levels(1..2))
        .tile(Tile::new("hole").socket(Face::Down, "well").levels(vec![1]))
        .connect("b", "c")
        .mirrors("b", "c")
        .directional("well")
        .build()
        .unwrap();
    assert_eq!((set.variant_count(), set.depth(), set.values("WAY").len()), (10, 2, 8));
    assert_eq!((set.id(1), set.kind(1), set.variant(1)), ("stair", Some("WAY"), 1_u8));
    assert_eq!(
        (set.name(1), set.weight(1), set.levels(1)),
        ("stair 1".into(), 2.0, Some(&[0][..]))
    );
    assert!(set.fits(0, Face::East, 0) && !set.fits(0, Face::East, 1));
    assert_ne!(set.warnings(2), Vec::<String>::new());

    let mut options = Options::new(Size::new(2, 1));
    options.constraints.push(Constraint::Border(vec![0]));
    assert!(Model::from_tiles(&set).unwrap().generate(&options).is_ok());
    let wrong = Grid::new(options.size, vec![0, 1]).unwrap();
    let report: Report = check_tiles(&wrong, &set, &options).unwrap();
    let Misfit { at, neighbour, .. } = report.misfits[0];
    assert_eq!((at, neighbour), (Position::new(0, 0), Some(Position::new(1, 0))));
    let BrokenConstraint { index, at, found, .. } = report.broken[0];
    assert_eq!((index, at, found), (0_usize, Some(Position::new(1, 0)), 1_usize));
}

#[test]
fn errors_are_told_apart() {
    let facts = |error: Error| match error {
        Error::WrongCellCount { size, found, .. } => format!("{size} {found}"),
        Error::OutOfRange { parameter, value, min, max, .. } => {
            format!("{parameter} {}", value.clamp(min, max))
        }
        Error::SampleTooSmall { sample, size, pattern, .. } => format!("{sample} {size} {pattern}"),
        Error::TooManyPatterns { limit, .. } => limit.to_string(),
        Error::Incompatible(reason) => reason.to_owned(),
        Error::InvalidConstraint { index, problem, .. } => format!("{index} {problem}"),
        Error::InvalidTileSet { tile, problem, .. } => tile.unwrap_or(problem),
        Error::Impossible(failure) | Error::GaveUp(failure) => {
            let Failure { cause, at, options, neighbour, constraints, partial, .. } = *failure;
            let _: (Option<Position>, Vec<u32>, Option<Grid<Option<u32>>>) =
                (at.or(neighbour), options, partial);
            match cause {
                Cause::Contradiction | Cause::Clash => format!("{constraints:?}"),
                Cause::Disconnected { other } => other.to_string(),
                Cause::Count { nearest } => nearest.to_string(),
                Cause::NoWrappingTile | Cause::WorkBudget | Cause::Timeout => "spent".into(),
                _ => String::new(),
            }
        }
        _ => String::new(),
    };
    assert_eq!(facts(Grid::new(Size::new(2, 2), vec![0]).unwrap_err()), "2x2 1");
    let weightless = TileSet::builder().tile(Tile::new("a").weight(0.0)).build();
    assert_eq!(facts(weightless.unwrap_err()), "a");
    let mut options = Options::new(Size::new(4, 4));
    let pin = |value| Constraint::Pin { at: Position::default(), values: vec![value] };
    options.constraints = vec![pin(0), pin(1)];
    let model = Model::learn(&[sample()], &learning()).unwrap();
    assert_eq!(facts(model.generate(&options).unwrap_err()), "[0, 1]");
}
