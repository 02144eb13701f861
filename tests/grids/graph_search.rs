//! A graph is filled exactly when trying every filling finds one.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use wavetile::{Assets, Code, Grid, Job, Prepared, Size};

use super::{fillings, is_connected, seeded};

const FACES: [&str; 3] = ["any", "left", "right"];
const TILES: usize = 3;

#[derive(Clone, Debug)]
struct Puzzle {
    nodes: usize,
    /// Two nodes and their faces.
    edges: Vec<[usize; 4]>,
    /// For each tile and face, a set of sockets as bits.
    sockets: Vec<[u8; 3]>,
    pin: Option<(usize, usize)>,
    kept: Option<(usize, usize)>,
    count: Option<(usize, usize, usize)>,
    connect: Option<usize>,
}

fn puzzles(
    nodes: std::ops::RangeInclusive<usize>,
    edges_per_node: usize,
) -> impl Strategy<Value = Puzzle> {
    nodes.prop_flat_map(move |nodes| {
        let edges = vec([0..nodes, 0..nodes, 0..3_usize, 0..3_usize], 0..=edges_per_node * nodes);
        let sockets = vec([1..8_u8, 1..5_u8, 1..5_u8], TILES);
        let fixed = || option::weighted(0.4, (0..nodes, 0..TILES));
        let count = option::of(
            (0..TILES, 0..=nodes, 0..2_usize).prop_map(|(tile, min, more)| (tile, min, min + more)),
        );
        (edges, sockets, fixed(), fixed(), count, option::of(0..TILES)).prop_map(
            move |(mut edges, sockets, pin, kept, count, connect)| {
                edges.retain(|edge| edge[0] != edge[1]);
                Puzzle { nodes, edges, sockets, pin, kept, count, connect }
            },
        )
    })
}

impl Puzzle {
    fn prepare(&self) -> Prepared {
        let tiles = self.sockets.iter().enumerate().map(|(tile, faces)| {
            let names = |bits: u8| Vec::from_iter((0..3).filter(|bit| bits >> bit & 1 == 1).map(|bit| format!("s{bit}")));
            json!({ "id": format!("t{tile}"), "sockets": Value::from_iter(FACES.into_iter().zip(faces.map(names))) })
        });
        let edges = self.edges.iter().map(|&[a, b, near, far]| match near + far {
            0 => json!([a, b]),
            _ => json!([a, b, FACES[near], FACES[far]]),
        });
        let kept =
            Value::from_iter(self.kept.map(|(node, tile)| (node.to_string(), format!("t{tile}"))));
        let files = [
            ("set.json", json!({ "tiles": Vec::from_iter(tiles) })),
            (
                "graph.json",
                json!({ "nodes": Vec::from_iter(0..self.nodes), "edges": Vec::from_iter(edges) }),
            ),
            ("kept.json", json!({ "nodes": kept })),
        ];
        let keys = [
            Some(("tiles", "set.json".into())),
            Some(("graph", "graph.json".into())),
            self.kept.map(|_| ("template", "kept.json".into())),
            self.pin.map(|(node, tile)| ("pin", format!("{node}=t{tile}"))),
            self.count.map(|(tile, min, max)| ("count", format!("t{tile}={min}..{max}"))),
            self.connect.map(|tile| ("connect", format!("t{tile}"))),
        ];
        let mut job = Job::new();
        keys.into_iter().flatten().for_each(|(key, value)| _ = job.set(key, value).unwrap());
        job.prepare(&Assets::memory(files.map(|(name, json)| (name, json.to_string())))).unwrap()
    }

    fn allows(&self, tiles: &[usize]) -> bool {
        let holding = |tile| Vec::from_iter((0..self.nodes).filter(|&node| tiles[node] == tile));
        let touch = |a, b| self.edges.iter().any(|edge| edge[..2] == [a, b] || edge[..2] == [b, a]);
        self.edges.iter().all(|&[a, b, near, far]| {
            self.sockets[tiles[a]][near] & self.sockets[tiles[b]][far] != 0
        }) && self.pin.iter().chain(&self.kept).all(|&(node, tile)| tiles[node] == tile)
            && self.count.is_none_or(|(tile, min, max)| (min..=max).contains(&holding(tile).len()))
            && self.connect.is_none_or(|tile| is_connected(&holding(tile), touch))
    }

    fn solve(&self, prepared: &Prepared, seed: u64) -> Result<Vec<usize>, Code> {
        let result = prepared.generate(seed).map_err(|problem| problem.code())?;
        Ok(result.cells().row(0, 0).into_iter().map(|value| value as usize).collect())
    }
}

#[test]
fn small_graphs_agree_with_brute_force() {
    let (config, solved) = (seeded(600), Cell::new(0));
    let cases = (puzzles(1..=7, 2), any::<u64>(), vec(0..TILES, 7));
    let agreement = TestRunner::new(config.clone()).run(&cases, |(puzzle, seed, guess)| {
        let prepared = puzzle.prepare();
        match puzzle.solve(&prepared, seed) {
            Ok(tiles) => {
                prop_assert!(puzzle.allows(&tiles), "{:?}", tiles);
                solved.set(solved.get() + 1);
            }
            Err(code) => {
                prop_assert_eq!(code, Code::Impossible);
                prop_assert_eq!(
                    fillings(puzzle.nodes, TILES).find(|tiles| puzzle.allows(tiles)),
                    None
                );
            }
        }
        let cells = Grid::from_fn(Size::new(puzzle.nodes, 1), |at| guess[at.x] as u32);
        prop_assert_eq!(prepared.check(&cells).unwrap().is_legal(), puzzle.allows(&guess));
        Ok(())
    });
    agreement.unwrap_or_else(|failure| panic!("{failure}"));
    assert!((config.cases / 5..config.cases * 4 / 5).contains(&solved.get()), "{solved:?}");
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The edges that a random filling breaks are dropped, so that there is a solution.
    #[test]
    fn a_planted_filling_is_found(mut puzzle in puzzles(30..=200, 4), planted in vec(0..TILES, 200), seed: u64) {
        let sockets = puzzle.sockets.clone();
        puzzle.edges.retain(|&[a, b, near, far]| sockets[planted[a]][near] & sockets[planted[b]][far] != 0);
        for (node, tile) in puzzle.pin.iter_mut().chain(&mut puzzle.kept) {
            *tile = planted[*node];
        }
        if let Some((tile, min, max)) = &mut puzzle.count {
            *min = planted[..puzzle.nodes].iter().filter(|&other| other == tile).count();
            *max = *min + 2;
        }
        puzzle.connect = puzzle.connect.filter(|_| puzzle.allows(&planted));
        let tiles = puzzle.solve(&puzzle.prepare(), seed);
        prop_assert!(tiles.as_ref().is_ok_and(|tiles| puzzle.allows(tiles)), "{:?}", tiles);
    }
}
