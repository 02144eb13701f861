//! wavetile beside the `ghx_proc_gen` crate: `cargo bench --bench tiles -- --help`.

mod common;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use common::{cell, geometric_mean, timed};
use ghx_proc_gen::generator::RngMode;
use ghx_proc_gen::generator::builder::GeneratorBuilder;
use ghx_proc_gen::generator::model::ModelCollection;
use ghx_proc_gen::generator::rules::{Rules, RulesBuilder};
use ghx_proc_gen::generator::socket::{
    Socket, SocketCollection, SocketsCartesian2D, SocketsCartesian3D,
};
use ghx_proc_gen::ghx_grid::cartesian::coordinates::CartesianCoordinates;
use ghx_proc_gen::ghx_grid::cartesian::grid::CartesianGrid;
use wavetile::{Face, Grid, Model, Options, Size, TileSet, check_tiles};

/// What a level load may spend on generating: one frame.
const FRAME_MILLISECONDS: f64 = 16.0;

/// Times wavetile and `ghx_proc_gen` from rules in memory to finished grid, on one thread each and
/// with the defaults of each. A layered set is solved to its full depth.
#[derive(Parser)]
struct Arguments {
    /// JSON or TOML tile sets
    #[arg(default_values = [
        "samples/tilesets/dungeon/dungeon.json",
        "samples/tilesets/terrain/terrain.json",
    ])]
    sets: Vec<PathBuf>,
    /// Side of the output
    #[arg(long, default_value_t = 64)]
    size: usize,
    /// Runs for each set
    #[arg(long, default_value_t = 5)]
    seeds: u64,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn load(path: &Path) -> Result<TileSet> {
    let text = std::fs::read_to_string(path)?;
    Ok(match path.extension() {
        Some(ending) if ending.eq_ignore_ascii_case("toml") => toml::from_str(&text)?,
        _ => serde_json::from_str(&text)?,
    })
}

fn with_wavetile(set: &TileSet, options: &Options) -> Option<(Grid, f64)> {
    let solve = || Model::from_tiles(set)?.generate(options).map(|o| o.to_grid());
    let (grid, seconds) = timed(solve);
    Some((grid.ok()?, seconds))
}

/// One of the peer's models. It has no levels, so a variant that is kept to some becomes a model
/// for each, and the stacking rules hold it there.
struct Piece {
    value: u32,
    level: Option<usize>,
    /// Toward and away from the next column, the next row and the next level.
    sockets: [[Socket; 2]; 3],
}

fn translate(set: &TileSet, depth: usize) -> (Vec<Piece>, SocketCollection) {
    let values = 0..set.variant_count() as u32;
    let has_levels = values.clone().any(|value| set.levels(value).is_some());
    let mut sockets = SocketCollection::new();
    let mut pieces = Vec::new();
    for value in values {
        let levels = (0..depth).filter(|z| set.levels(value).is_none_or(|all| all.contains(z)));
        for level in levels {
            pieces.push(Piece {
                value,
                level: has_levels.then_some(level),
                sockets: [(); 3].map(|()| [sockets.create(), sockets.create()]),
            });
        }
    }
    for (axis, face) in [Face::East, Face::South, Face::Up].into_iter().enumerate() {
        for near in &pieces {
            let level = near.level.map(|z| z + usize::from(face == Face::Up));
            let partners = (pieces.iter())
                .filter(|far| far.level == level && set.fits(near.value, face, far.value));
            sockets.add_connection(near.sockets[axis][0], partners.map(|far| far.sockets[axis][1]));
        }
    }
    (pieces, sockets)
}

/// Translating the rules is our doing, so it is not on the peer's clock.
fn with_peer(set: &TileSet, options: &Options) -> Option<(Grid, f64)> {
    let Size { width, height, depth } = options.size;
    let (width, height) = (width as u32, height as u32);
    let (pieces, sockets) = translate(set, depth);
    let weight = |piece: &Piece| set.weight(piece.value) as f32;
    let (chosen, seconds) = if depth == 1 {
        let mut models = ModelCollection::new();
        for piece in &pieces {
            let [[x_pos, x_neg], [y_pos, y_neg], _] = piece.sockets;
            let faces = SocketsCartesian2D::Simple { x_pos, x_neg, y_pos, y_neg };
            models.create(faces).with_weight(weight(piece));
        }
        let grid = CartesianGrid::new_cartesian_2d(width, height, false, false);
        let rules = RulesBuilder::new_cartesian_2d(models, sockets);
        timed(|| solve(rules.build().ok()?, grid, options.seed))
    } else {
        let mut models = ModelCollection::new();
        for piece in &pieces {
            let [[x_pos, x_neg], [y_pos, y_neg], [z_pos, z_neg]] = piece.sockets;
            let faces = SocketsCartesian3D::Simple { x_pos, x_neg, y_pos, y_neg, z_pos, z_neg };
            models.create(faces).with_weight(weight(piece));
        }
        let grid =
            CartesianGrid::new_cartesian_3d(width, height, depth as u32, false, false, false);
        let rules = RulesBuilder::new_cartesian_3d(models, sockets);
        timed(|| solve(rules.build().ok()?, grid, options.seed))
    };
    let cells = chosen?.into_iter().map(|piece| pieces[piece].value);
    Some((Grid::new(options.size, cells.collect()).ok()?, seconds))
}

fn solve<C: CartesianCoordinates>(
    rules: Rules<C>,
    grid: CartesianGrid<C>,
    seed: u64,
) -> Option<Vec<usize>> {
    let builder = GeneratorBuilder::new().with_rules(rules).with_grid(grid);
    let mut generator = builder.with_rng(RngMode::Seeded(seed)).build().ok()?;
    let (_, cells) = generator.generate_grid().ok()?;
    Some(cells.iter().map(|cell| cell.model_index).collect())
}

fn compare(path: &Path, arguments: &Arguments) -> Result<()> {
    let set = load(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut options = Options::new(Size::layered(arguments.size, arguments.size, set.depth()));
    options.threads = 1;
    let mut runs = Vec::new();
    for seed in 1..=arguments.seeds {
        options.seed = seed;
        runs.push([with_wavetile, with_peer].map(|side| {
            let (grid, seconds) = side(&set, &options)?;
            let report = check_tiles(&grid, &set, &options).ok()?;
            report.is_legal().then_some(seconds * 1e3)
        }));
    }
    let times = |side: usize| runs.iter().filter_map(move |pair| pair[side]);
    let name = path.file_stem().unwrap_or_default().display();
    println!("{name}, {} variants, {}", set.variant_count(), options.size);
    for (side, program) in ["wavetile", "ghx_proc_gen"].into_iter().enumerate() {
        let (time, solved) = (cell(geometric_mean(times(side)), 2), times(side).count());
        println!("  {program:13}{time:>10} ms, {solved} of {} solved", runs.len());
    }
    let ratio = geometric_mean(runs.iter().filter_map(|pair| Some(pair[1]? / pair[0]?)));
    println!(
        "  {:13}{:>10} times as fast, on the runs that both solved",
        "wavetile is",
        cell(ratio, 1)
    );
    if options.size.depth == 1 {
        let slowest = cell(times(0).reduce(f64::max), 2);
        println!(
            "  {:13}{slowest:>10} ms, of the {FRAME_MILLISECONDS} ms that a level load allows",
            "slowest run"
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    (arguments.sets.iter()).try_for_each(|path| compare(path, &arguments))
}
