use wavetile::{Axes, Cause, Constraint, Error, Failure, Grid, Learning, Model, Options, Position};

use super::{FLOOR, WALL, grid, rooms, square};

fn pin(x: usize, y: usize, value: u32) -> Constraint {
    Constraint::Pin { at: Position::new(x, y), values: vec![value] }
}

fn proof(model: &Model, mut options: Options, constraints: Vec<Constraint>) -> Failure {
    options.constraints = constraints;
    match model.generate(&options) {
        Err(Error::Impossible(failure)) => *failure,
        other => panic!("expected a proof, got {:?}", other.map(|_| ())),
    }
}

fn chessboard() -> Model {
    Model::learn(&[grid(&["#.", ".#"])], &Learning::new(2)).unwrap()
}

#[test]
fn only_the_pins_that_clash_are_named() {
    let failure =
        proof(&rooms(), square(30, 1), vec![pin(5, 5, FLOOR), pin(20, 20, WALL), pin(5, 5, WALL)]);
    assert_eq!(
        (failure.cause, failure.at, failure.constraints),
        (Cause::Clash, Some(Position::new(5, 5)), vec![0, 2])
    );

    let diagonal = vec![
        pin(3, 3, FLOOR),
        pin(210, 200, FLOOR),
        pin(211, 200, WALL),
        pin(210, 201, WALL),
        pin(211, 201, FLOOR),
    ];
    let failure = proof(&rooms(), square(300, 1), diagonal);
    assert_eq!((failure.cause, failure.constraints), (Cause::Contradiction, vec![1, 2, 3, 4]));
    assert!(failure.at.is_some_and(|at| at.x.abs_diff(210) <= 2 && at.y.abs_diff(200) <= 2));
}

#[test]
fn distant_pins_name_the_neighbour_between_them() {
    let failure = proof(&chessboard(), square(20, 1), vec![pin(2, 2, FLOOR), pin(15, 2, FLOOR)]);
    let (at, neighbour) = (failure.at.unwrap(), failure.neighbour.unwrap());
    assert_eq!(at.x.abs_diff(neighbour.x) + at.y.abs_diff(neighbour.y), 1);
    assert_eq!((failure.options.len(), failure.constraints), (1, vec![0, 1]));
    assert_eq!(failure.partial.unwrap()[Position::new(2, 2)], Some(FLOOR));
}

#[test]
fn an_odd_chessboard_cannot_wrap_at_any_size() {
    for side in [7, 47, 301] {
        let mut options = square(side, 1);
        options.periodic = Axes::XY;
        assert!(proof(&chessboard(), options, Vec::new()).constraints.is_empty());
    }
}

#[test]
fn a_wall_between_endpoints_is_named() {
    let options = square(40, 1);
    let wall = Constraint::Allow {
        cells: Grid::from_fn(options.size, |at| (19..22).contains(&at.x)),
        values: vec![WALL],
    };
    let constraints = vec![
        pin(4, 4, FLOOR),
        pin(9, 30, WALL),
        pin(35, 35, FLOOR),
        wall,
        Constraint::Connect(vec![FLOOR]),
    ];
    let failure = proof(&rooms(), options, constraints);
    assert_eq!(failure.cause, Cause::Disconnected { other: Position::new(4, 4) });
    assert_eq!((failure.at, failure.constraints), (Some(Position::new(35, 35)), vec![0, 2, 3, 4]));
}

#[test]
fn an_unreachable_count_gives_the_bound() {
    let count = Constraint::Count { values: vec![FLOOR], min: 300, max: 400 };
    assert_eq!(
        proof(&chessboard(), square(20, 1), vec![count]).cause,
        Cause::Count { nearest: 200 }
    );
}
