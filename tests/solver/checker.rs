//! The oracle itself, on cases small enough to verify by eye.

use approx::assert_abs_diff_eq;
use wavetile::{
    Axes, Constraint, Edge, Error, Face, Grid, Learning, Options, Orientation, Position, Report,
    Size, Symmetry, Tile, TileSet, check_samples, check_tiles,
};

/// Rows are separated by spaces, and each character is its own value.
fn drawn<T>(rows: &str, value: impl Fn(char) -> T) -> Grid<T> {
    let rows: Vec<&str> = rows.split(' ').collect();
    let size = Size::new(rows[0].len(), rows.len());
    Grid::new(size, rows.concat().chars().map(value).collect()).unwrap()
}

fn grid(rows: &str) -> Grid {
    drawn(rows, u32::from)
}

fn values(characters: &str) -> Vec<u32> {
    characters.chars().map(u32::from).collect()
}

fn template(rows: &str) -> Constraint {
    let cells = drawn(rows, |c| (c != '?').then_some(c.into()));
    Constraint::TemplateAt { origin: Position::default(), cells }
}

fn mask(rows: &str) -> Constraint {
    Constraint::Mask { inside: drawn(rows, |c| c == '#'), outside: '_'.into() }
}

struct Case {
    sample: Grid,
    learning: Learning,
    periodic: Axes,
    constraints: Vec<Constraint>,
}

impl Case {
    /// Patterns as drawn, and nothing wraps.
    fn new(sample: &str, n: usize) -> Self {
        let mut learning = Learning::new(n);
        (learning.symmetry, learning.periodic) = (Symmetry::NONE, Axes::NONE);
        Self { sample: grid(sample), learning, periodic: Axes::NONE, constraints: Vec::new() }
    }

    /// Rules under which `a` and `b` may stand anywhere.
    fn anything(constraints: impl Into<Vec<Constraint>>) -> Self {
        Self { constraints: constraints.into(), ..Self::new("aab aab bbb bba", 1) }
    }

    fn check(&self, output: &str) -> Report {
        let output = grid(output);
        let mut options = Options::new(output.size());
        (options.periodic, options.constraints) = (self.periodic, self.constraints.clone());
        let samples = std::slice::from_ref(&self.sample);
        check_samples(&output, samples, &self.learning, &options).unwrap()
    }

    fn misfits(&self, output: &str) -> Vec<(usize, usize)> {
        let report = self.check(output);
        report.misfits.iter().map(|m| (m.at.x, m.at.y)).collect()
    }

    /// Each broken constraint's index and figure.
    fn broken(&self, output: &str) -> Vec<(usize, usize)> {
        let report = self.check(output);
        report.broken.iter().map(|b| (b.index, b.found)).collect()
    }
}

#[test]
fn finds_windows_inside_and_across_the_seam() {
    let mut case = Case::new("aba bab", 2);
    assert_eq!(case.misfits("aba bab aba"), []);
    assert_eq!(case.misfits("aba bab abb"), [(1, 1)]);
    case.periodic = Axes::X;
    assert_eq!(case.misfits("aba bab"), [(2, 0)]);
}

#[test]
fn lists_a_hundred_misfits_and_counts_all() {
    let report = Case::new("ab ba", 2).check(&vec!["aaa"; 601].join(" "));
    assert_eq!((report.misfit_count, report.misfits.len()), (1200, 100));
    assert_eq!(report.misfits[99].at, Position::new(1, 49));
}

#[test]
fn turns_anticlockwise_and_turns_values_too() {
    let mut case = Case::new("a> cd", 2);
    case.learning.symmetry = Symmetry::first(4).unwrap();
    case.learning.orientations =
        vec![Orientation { value: '>'.into(), turned: '^'.into(), mirrored: '<'.into() }];
    for legal in ["a> cd", "<a dc", "^d ac", "d^ ca"] {
        assert!(case.check(legal).is_legal(), "{legal}");
    }
    for illegal in [">d ac", "ca dv", "dc <a"] {
        assert!(!case.check(illegal).is_legal(), "{illegal}");
    }
}

#[test]
fn single_cell_patterns_rule_on_pairs() {
    let case = Case::new("ab cc", 1);
    assert_eq!(case.misfits("ab cc"), []);
    let report = case.check("ba cc");
    assert_eq!((report.checked, report.misfit_count), (4, 1));
    assert_eq!(report.misfits[0].neighbour, Some(Position::new(1, 0)));
    assert_eq!(case.misfits("z"), [(0, 0)]);
}

#[test]
fn a_small_output_must_start_a_pattern() {
    let case = Case::new("abc def ghi", 3);
    assert_eq!(case.misfits("ab de"), []);
    assert_eq!(case.misfits("bc ef"), [(0, 0)]);
}

#[test]
fn measures_the_mix_and_the_copying() {
    let report = Case::anything([]).check("aaaa");
    assert_abs_diff_eq!(report.distance.unwrap(), 7.0 / 12.0, epsilon = 1e-12);
    assert_eq!(report.verbatim, None);

    let rows = |row: &str| [row; 8].join(" ");
    let mut case = Case::new(&rows("aaaaaaab"), 2);
    assert_eq!(case.check(&rows("aaaaaaabaaaaaaa")).verbatim, Some(0.125));
    case.learning.symmetry = Symmetry::MIRROR;
    assert_eq!(case.check(&rows("aaaaaaabaaaaaaa")).verbatim, Some(0.25));
}

#[test]
fn templates_exempt_kept_and_foreign_windows() {
    let mut case = Case::new("aba bab", 2);
    case.constraints = vec![template("aa???Z aa????")];
    let report = case.check("aababZ aaabaa");
    assert_eq!((report.exempt_windows, report.checked), (2, 3));
    assert_eq!(case.misfits("aababZ aaabaa"), [(1, 0)]);
    assert_eq!(case.broken("bababa ababab"), [(0, 3)]);
}

#[test]
fn masked_windows_match_on_the_inside() {
    let mut case = Case::new("aba bab", 2);
    case.constraints = vec![mask("#.. .#."), Constraint::Border(values("a"))];
    assert!(case.check("a__ _a_").is_legal());
    assert_eq!(case.misfits("a__ _b_"), [(0, 0)]);
    assert_eq!(case.broken("a_a _b_"), [(0, 1), (1, 1)]);
}

#[test]
fn the_ground_is_at_the_bottom_and_does_not_float() {
    let mut case = Case::new(".. .. ##", 2);
    case.learning.periodic = Axes::XY;
    case.constraints = vec![Constraint::Anchor(Edge::Bottom)];
    assert_eq!(case.broken(".. .. .. ##"), []);
    assert_eq!(case.broken(".. .. .. .."), [(0, 1)]);
    assert_eq!(case.broken(".. ## .. ##"), [(0, 1)]);
    case.periodic = Axes::Y;
    assert!(case.check(".. .. .. ##").is_legal());
}

#[test]
fn verifies_borders_pins_plans_and_zero_weights() {
    let case = Case::anything([
        Constraint::Border(values("a")),
        Constraint::Pin { at: Position::new(1, 0), values: values("b") },
        Constraint::Allow { cells: drawn("..#..", |c| c == '#'), values: values("a") },
        Constraint::Weight { values: values("b"), factor: 0.0 },
    ]);
    assert_eq!(case.broken("abaaa"), []);
    assert_eq!(case.broken("aabab"), [(0, 1), (1, 1), (2, 1), (3, 2)]);
}

#[test]
fn counts_cells_and_regions() {
    let mut case = Case::anything([
        Constraint::Connect(values("b")),
        Constraint::Count { values: values("b"), min: 0, max: 2 },
    ]);
    assert_eq!(case.broken("aaa aaa"), []);
    assert_eq!(case.broken("bab aba"), [(0, 3), (1, 3)]);
    assert_eq!(case.broken("bab aaa"), [(0, 2)]);
    case.periodic = Axes::X;
    assert_eq!(case.broken("bab aaa"), []);
}

#[test]
fn repeats_are_counted_but_legal() {
    let case = Case::anything([Constraint::MaxRepeats { width: 2, height: 1, limit: 1 }]);
    let report = case.check("aaaababab");
    assert_eq!((report.repeats_left, report.is_legal()), (3, true));
}

#[test]
fn tiles_must_fit_and_keep_to_their_levels() {
    let tile = |id: &str, socket: &str| Tile::new(id).sides([socket; 4]);
    let set = TileSet::builder()
        .tile(tile("rock", "x").socket(Face::Up, "on").levels([0]).weight(3.0))
        .tile(tile("mud", "x").socket(Face::Up, "wet").levels([0]))
        .tile(tile("air", "y").socket(Face::Down, "on").levels([1]))
        .build()
        .unwrap();
    let options = Options::new(Size::layered(2, 1, 2));
    let check = |cells: [u32; 4]| {
        check_tiles(&Grid::new(options.size, cells.into()).unwrap(), &set, &options).unwrap()
    };
    assert!(check([0, 0, 2, 2]).is_legal());
    assert_abs_diff_eq!(check([0, 0, 2, 2]).distance.unwrap(), 0.125);
    let above = Position { x: 1, y: 0, z: 1 };
    assert_eq!(check([0, 1, 2, 2]).misfits[0].neighbour, Some(above));
    assert_eq!(check([0, 0, 2, 9]).misfits[0].at, above);
    assert_eq!(check([2, 2, 2, 2]).misfit_count, 4);
}

#[test]
fn refuses_a_constraint_of_another_size() {
    let mut options = Options::new(Size::new(2, 1));
    options.constraints = vec![Constraint::Connect(values("a")), template("???")];
    let result = check_samples(&grid("aa"), &[grid("aa")], &Learning::new(1), &options);
    assert!(matches!(result, Err(Error::InvalidConstraint { index: 1, .. })));
}
