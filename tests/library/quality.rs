use wavetile::{Constraint, Grid, Options, Position};

use super::{FLOOR, WALL, distance, rooms, square};

fn mean(adjust: impl Fn(&mut Options), measure: impl Fn(&Grid, &Options) -> f64) -> f64 {
    let run = |seed| {
        let mut options = square(64, seed);
        adjust(&mut options);
        measure(&rooms().generate(&options).unwrap().to_grid(), &options)
    };
    (1..=4).map(run).sum::<f64>() / 4.0
}

fn floor(output: &Grid, options: &Options) -> f64 {
    distance(output, options);
    output.cells().iter().filter(|&&cell| cell == FLOOR).count() as f64
        / output.cells().len() as f64
}

#[test]
fn steering_and_refining_each_come_closer() {
    let classic = mean(|options| options.classic = true, distance);
    let steered = mean(|_| (), distance);
    let refined = mean(|options| options.refine = 2, distance);
    assert!(steered < 0.8 * classic && refined < 0.5 * steered, "{classic} {steered} {refined}");
}

#[test]
fn weights_move_the_share_and_refining_follows_them() {
    for refine in [0, 2] {
        let [less, same, more] = [0.4, 1.0, 2.5].map(|factor| {
            let weigh = |options: &mut Options| {
                options.refine = refine;
                options.constraints.push(Constraint::Weight { values: vec![FLOOR], factor });
            };
            mean(weigh, floor)
        });
        assert!(less + 0.08 < same && same + 0.08 < more, "{less} {same} {more}");
    }
}

#[test]
fn connecting_neither_shrinks_nor_floods() {
    let connected =
        mean(|options| options.constraints.push(Constraint::Connect(vec![FLOOR])), floor);
    assert!((0.8..1.25).contains(&(connected / mean(|_| (), floor))));
}

#[test]
fn a_plan_calls_for_a_value_of_weight_zero() {
    let mut options = square(12, 1);
    let cells = Grid::from_fn(options.size, |at| at.y < 3);
    options.constraints = vec![
        Constraint::Weight { values: vec![WALL], factor: 0.0 },
        Constraint::Allow { cells, values: vec![WALL] },
    ];
    let output = rooms().generate(&options).unwrap().to_grid();
    assert_eq!(floor(&output, &options), 0.75);
    assert_eq!(output[Position::new(5, 2)], WALL);
}

#[test]
fn half_of_an_output_is_refilled() {
    for seed in 0..20 {
        let mut options = square(40, seed);
        let whole = rooms().generate(&options).unwrap().to_grid();
        let left = seed as usize % 12;
        let is_hole = |at: Position| (left..left + 28).contains(&at.x) && (6..35).contains(&at.y);
        let cells = Grid::from_fn(options.size, |at| (!is_hole(at)).then(|| whole[at]));
        options.constraints.push(Constraint::TemplateAt { origin: Position::default(), cells });
        options.seed += 100;
        let refilled = rooms().generate(&options).unwrap().to_grid();
        distance(&refilled, &options);
        assert_ne!(refilled, whole);
    }
}
