//! What a cell costs on each grid, and how graphs scale: `cargo bench --bench grids -- --help`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::{Value, json};

const LANDSCAPE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/graphs/landscape.toml");

/// Runs the command on one thread, and takes the quickest of several runs.
#[derive(Parser)]
struct Arguments {
    /// The program to time
    #[arg(long, default_value = env!("CARGO_BIN_EXE_wavetile"))]
    program: PathBuf,
    /// Runs for each figure
    #[arg(long, default_value_t = 5)]
    seeds: u64,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

impl Arguments {
    /// The least that `--json` gives for `field`.
    fn milliseconds(&self, folder: &Path, words: &[&str], field: &str) -> Result<f64> {
        let mut least = f64::INFINITY;
        for seed in 1..=self.seeds {
            let run = Command::new(&self.program)
                .current_dir(folder)
                .args([
                    "tiles",
                    "-o",
                    "out.json",
                    "--json",
                    "--threads=1",
                    &format!("--seed={seed}"),
                ])
                .args(words)
                .output()?;
            ensure!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
            let report: Value = serde_json::from_slice(&run.stdout)?;
            least = least.min(report[field].as_f64().context("the run reported no time")?);
        }
        Ok(least)
    }
}

/// A tile for every way to give each face one of its number of sockets.
fn complete_set(grid: &str, faces: &[(&str, u32)]) -> Value {
    let tiles = (0..faces.iter().map(|face| face.1).product()).map(|index: u32| {
        let mut rest = index;
        let sockets = faces.iter().map(|&(face, count)| {
            let socket = rest % count;
            rest /= count;
            (face, socket.to_string())
        });
        json!({ "id": format!("t{index}"), "weight": 1 + index % 7, "sockets": Value::from_iter(sockets) })
    });
    json!({ "grid": grid, "tiles": Value::from_iter(tiles) })
}

fn triangles(columns: usize, rows: usize) -> Value {
    let mut edges = Vec::new();
    for node in 0..columns * rows {
        let (x, y) = (node % columns, node / columns);
        let points_up = (x + y) % 2 == 0;
        let right = if points_up { "a" } else { "c" };
        edges.extend((x + 1 < columns).then(|| json!([node, node + 1, right, right])));
        edges.extend((points_up && y + 1 < rows).then(|| json!([node, node + columns, "b", "b"])));
    }
    json!({ "nodes": Value::from_iter(0..columns * rows), "edges": edges })
}

fn main() -> Result<()> {
    let (arguments, scratch) = (Arguments::parse(), tempfile::tempdir()?);
    let write = |json: Value| fs::write(scratch.path().join("in.json"), json.to_string());
    println!("Solving 65,536 cells\n  variants  grid       ns/cell  to squares");
    for sockets in [2_u32, 3] {
        let square = [("N", sockets), ("S", sockets), ("E", sockets.pow(2)), ("W", sockets.pow(2))];
        let [hexagon, cube] = [["NE", "E", "SE", "SW", "W", "NW"], ["N", "E", "S", "W", "U", "D"]]
            .map(|faces| faces.map(|face| (face, sockets)));
        let mut first = None;
        for (name, set, size) in [
            ("squares", complete_set("square", &square), "256"),
            ("hexagons", complete_set("hex", &hexagon), "256"),
            ("cubes", complete_set("square", &cube), "64x64x16"),
        ] {
            write(set)?;
            let time =
                arguments.milliseconds(scratch.path(), &["in.json", "--size", size], "solve_ms")?;
            let (each, ratio) = (time * 1e6 / 65_536.0, time / *first.get_or_insert(time));
            println!("  {:8}  {name:8}{each:10.0}{ratio:12.2}", sockets.pow(6));
        }
    }
    println!("The whole command on a grid of triangles\n     nodes        ms  to first");
    let mut first = None;
    for (columns, rows) in [(125, 80), (400, 250)] {
        write(triangles(columns, rows))?;
        let time = arguments.milliseconds(
            scratch.path(),
            &[LANDSCAPE, "--graph", "in.json"],
            "total_ms",
        )?;
        println!("{:10}{time:10.0}{:10.1}", columns * rows, time / *first.get_or_insert(time));
    }
    Ok(())
}
