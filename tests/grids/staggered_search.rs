//! Samples of hexagons and diamonds, against brute force and against where Tiled draws the cells.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use wavetile::{Assets, Code, Grid, Job, Position, Prepared, Size};

use super::{fillings, is_connected, seeded};

const SIDE: usize = 6;

#[derive(Clone, Debug)]
struct Case {
    is_hexagonal: bool,
    shifts_rows: bool,
    is_even: bool,
    /// Tiles 1 and 2.
    sample: Vec<u32>,
    pattern: usize,
    size: Size,
    wraps: bool,
    pin: Option<u32>,
    count: Option<usize>,
    connects: bool,
    hole: Option<usize>,
}

fn cases(sizes: &'static [(usize, usize)]) -> impl Strategy<Value = Case> {
    let sample = (1..6_u32)
        .prop_flat_map(|odds| vec(prop_oneof![odds => Just(1), 1 => Just(2)], SIDE * SIDE));
    let steering = (
        option::weighted(0.3, 1..=2_u32),
        option::weighted(0.4, 0..5_usize),
        any::<bool>(),
        option::weighted(0.3, 1..4_usize),
    );
    (any::<[bool; 4]>(), sample, 1..=3_usize, select(sizes), steering).prop_map(
        |(
            [is_hexagonal, shifts_rows, is_even, wraps],
            mut sample,
            pattern,
            (width, height),
            (pin, count, connects, hole),
        )| {
            // Both tiles stand in a whole window.
            (sample[2 * SIDE + 2], sample[2 * SIDE + 3]) = (1, 2);
            let wraps = wraps && (if shifts_rows { height } else { width }) % 2 == 0;
            Case {
                is_hexagonal,
                shifts_rows,
                is_even,
                sample,
                pattern,
                size: Size::new(width, height),
                wraps,
                pin,
                count,
                connects,
                hole,
            }
        },
    )
}

impl Case {
    fn cells(&self) -> usize {
        self.size.width * self.size.height
    }

    fn prepare(&self) -> Prepared {
        let map = format!(
            "<map orientation='{}' staggeraxis='{}' staggerindex='{}' width='{SIDE}' height='{SIDE}' tilewidth='8' tileheight='8'>\
             <tileset firstgid='1' name='t' tilewidth='16' tileheight='14'><image source='t.png'/></tileset>\
             <layer name='a'><data encoding='csv'>{}</data></layer></map>",
            if self.is_hexagonal { "hexagonal" } else { "staggered" },
            if self.shifts_rows { "y" } else { "x" },
            if self.is_even { "even" } else { "odd" },
            Vec::from_iter(self.sample.iter().map(u32::to_string)).join(","),
        );
        let cells = Vec::from_iter(
            (0..self.cells()).map(|cell| if Some(cell) == self.hole { "0" } else { "1" }),
        );
        let mask =
            Vec::from_iter(cells.chunks(self.size.width).map(|row| row.join(","))).join("\n");
        let keys = [
            Some(("samples", "map.tmx".into())),
            Some(("n", self.pattern.to_string())),
            Some(("size", self.size.to_string())),
            Some(("periodic", self.wraps.to_string())),
            self.pin.map(|tile| ("pin", format!("0,0={tile}"))),
            self.count.map(|count| ("count", format!("2={}", count * self.cells().div_ceil(40)))),
            self.connects.then(|| ("connect", "2".into())),
            self.hole.map(|_| ("mask", "mask.csv".into())),
        ];
        let mut job = Job::new();
        keys.into_iter().flatten().for_each(|(key, value)| _ = job.set(key, value).unwrap());
        let art = include_bytes!("../../samples/maps/realm-tiles.png");
        job.prepare(&Assets::memory([("map.tmx", map), ("mask.csv", mask)]).with("t.png", art))
            .unwrap()
    }

    /// Whether two cells share a side, by how many half cells apart they are drawn.
    fn touch(&self, a: usize, b: usize) -> bool {
        let Size { width, height, .. } = self.size;
        let (lines, length) = if self.shifts_rows { (height, width) } else { (width, height) };
        let place = |cell: usize| {
            let (line, along) = if self.shifts_rows {
                (cell / width, cell % width)
            } else {
                (cell % width, cell / width)
            };
            (line, 2 * along + usize::from((line % 2 == 0) == self.is_even))
        };
        let apart = |a: usize, b: usize, round: usize| {
            if self.wraps { a.abs_diff(b).min(round - a.abs_diff(b)) } else { a.abs_diff(b) }
        };
        let (a, b) = (place(a), place(b));
        match (apart(a.0, b.0, lines), apart(a.1, b.1, 2 * length)) {
            (1, 1) => true,
            (0, 2) => self.is_hexagonal,
            _ => false,
        }
    }

    #[track_caller]
    fn assert_legal(&self, prepared: &Prepared, cells: &Grid) {
        let verdict = prepared.check(cells).unwrap();
        assert!(verdict.is_legal(), "{verdict}");
        let second = prepared.values("2").unwrap()[0];
        let members =
            Vec::from_iter((0..self.cells()).filter(|&cell| cells.cells()[cell] == second));
        assert!(!self.connects || is_connected(&members, |a, b| self.touch(a, b)), "{cells:?}");
    }
}

/// A window that the edge or a mask cuts is completed, which asks more than the checker does. So
/// a run may give up where brute force finds an output, but it never calls that impossible.
#[test]
fn tiny_outputs_agree_with_brute_force() {
    let (config, [solved, impossible, missed]) = (seeded(200), [0; 3].map(Cell::new));
    let cases = (cases(&[(2, 2), (3, 2), (2, 3), (4, 2), (2, 4)]), any::<u64>());
    let agreement = TestRunner::new(config.clone()).run(&cases, |(case, seed)| {
        let prepared = case.prepare();
        let value = |name| prepared.values(name).unwrap()[0];
        let grid = |tiles: Vec<usize>| {
            Grid::from_fn(case.size, |Position { x, y, .. }| match y * case.size.width + x {
                cell if Some(cell) == case.hole => value("0"),
                cell => value(["1", "2"][tiles[cell]]),
            })
        };
        let tally = match prepared.generate(seed) {
            Ok(result) => {
                case.assert_legal(&prepared, &result.cells().to_grid());
                &solved
            }
            Err(problem) if problem.code() == Code::GaveUp => &missed,
            Err(problem) => {
                let legal = fillings(case.cells(), 2)
                    .map(grid)
                    .find(|cells| prepared.check(cells).unwrap().is_legal());
                match (problem.code(), legal) {
                    (Code::Impossible, None) => &impossible,
                    (_, legal) => {
                        return Err(TestCaseError::fail(format!("{problem}, but {legal:?}")));
                    }
                }
            }
        };
        tally.set(tally.get() + 1);
        Ok(())
    });
    agreement.unwrap_or_else(|failure| panic!("{failure}"));
    let [solved, impossible, missed] = [solved, impossible, missed].map(Cell::into_inner);
    println!("{solved} solved, {impossible} impossible, {missed} given up");
    assert!(solved >= config.cases / 3 && impossible >= config.cases / 30 && missed <= solved / 3);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn larger_outputs_are_legal(case in cases(&[(9, 12), (12, 7), (16, 16), (140, 70)]), seed: u64) {
        let case = Case { pattern: case.pattern.min(2), connects: case.connects && case.size.width < 100, ..case };
        let mut job = case.prepare().job().clone();
        job.set("timeout", "0.3").unwrap();
        let prepared = case.prepare();
        match prepared.adapt(&job).and_then(|timed| timed.generate(seed)) {
            Ok(result) => case.assert_legal(&prepared, &result.cells().to_grid()),
            Err(problem) => prop_assert!(matches!(problem.code(), Code::Impossible | Code::GaveUp), "{}", problem),
        }
    }
}
