use std::collections::{HashMap, HashSet};

use wavetile::{
    Axes, Constraint, Edge, Grid, Learning, Model, Position, Size, Symmetry, check_samples,
};

use super::{distance, grid, rooms, square};

fn block(output: &Grid, at: Position, side: usize) -> Vec<u32> {
    let size = output.size();
    let cell = |index| {
        output
            [Position::new((at.x + index % side) % size.width, (at.y + index / side) % size.height)]
    };
    (0..side * side).map(cell).collect()
}

/// Total variation between the patterns at two sets of places.
fn difference(
    output: &Grid,
    one: impl Fn(Position) -> bool,
    other: impl Fn(Position) -> bool,
) -> f64 {
    let mut counts: HashMap<Vec<u32>, [f64; 2]> = HashMap::new();
    let mut totals = [0.0; 2];
    let side = output.size().width;
    for at in (0..side * side).map(|cell| Position::new(cell % side, cell / side)) {
        for which in [0, 1].into_iter().filter(|&which| [one(at), other(at)][which]) {
            counts.entry(block(output, at, 3)).or_default()[which] += 1.0;
            totals[which] += 1.0;
        }
    }
    counts.values().map(|count| (count[0] / totals[0] - count[1] / totals[1]).abs()).sum::<f64>()
        / 2.0
}

#[test]
fn block_borders_and_far_ends_have_the_mix_of_the_rest() {
    let mut options = square(768, 1);
    options.periodic = Axes::XY;
    let output = rooms().generate(&options).unwrap().to_grid();
    distance(&output, &options);
    // Blocks are 64 cells a side here. Lines through their middles show what chance alone gives.
    let lines =
        |offset: usize| move |at: Position| (at.x + offset) % 64 < 4 || (at.y + offset) % 64 < 4;
    let [middles, borders, fringes] =
        [30, 2, 58].map(|offset| difference(&output, lines(offset), |at| !lines(offset)(at)));
    assert!(borders.max(fringes) < middles + 0.04, "{borders} and {fringes} against {middles}");
    let drift = difference(&output, |at| at.y < 192, |at| at.y >= 576);
    assert!(drift < 0.04, "{drift}");
}

#[test]
fn rigid_rules_close_their_seams_at_an_awkward_size() {
    let rings = [
        "........", ".######.", ".#....#.", ".#.##.#.", ".#.##.#.", ".#....#.", ".######.",
        "........",
    ];
    let samples = [grid(&rings)];
    let mut options = square(200, 1);
    options.periodic = Axes::XY;
    let output = Model::learn(&samples, &Learning::new(3)).unwrap().generate(&options).unwrap();
    assert!(
        check_samples(&output.to_grid(), &samples, &Learning::new(3), &options).unwrap().is_legal()
    );
}

#[test]
fn tall_outputs_stand_on_their_ground() {
    let samples = [grid(&[
        "........", "..*.....", "..|...*.", "..|...|.", "..|...|.", "========", "########",
    ])];
    let mut learning = Learning::new(3);
    learning.symmetry = Symmetry::MIRROR;
    let mut options = square(200, 1);
    options.periodic = Axes::XY;
    options.constraints.push(Constraint::Anchor(Edge::Bottom));
    let output = Model::learn(&samples, &learning).unwrap().generate(&options).unwrap().to_grid();
    assert!(check_samples(&output, &samples, &learning, &options).unwrap().is_legal());
    assert!(output.cells().contains(&'*'.into()));
}

#[test]
fn a_world_does_not_repeat_and_ignores_the_chunk_size() {
    let chunk = |size: Size, place| {
        let mut options = square(1, 5);
        (options.size, options.chunk) = (size, Some(place));
        rooms().generate(&options).unwrap().to_grid()
    };
    let large = chunk(Size::new(192, 192), (-1, 0));
    assert_eq!(chunk(Size::new(64, 64), (-2, 1)).cells(), block(&large, Position::new(64, 64), 64));
    let places = (0..176).flat_map(|y| (0..176).step_by(4).map(move |x| Position::new(x, y)));
    let blocks: Vec<_> = places.map(|at| block(&large, at, 16)).collect();
    assert!(blocks.iter().collect::<HashSet<_>>().len() * 100 > blocks.len() * 99);
}
