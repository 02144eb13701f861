use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use approx::assert_abs_diff_eq;
use wavetile::{Cause, Constraint, Error, Frame, Position};

use super::{FLOOR, rooms, square};

fn undecided(frame: &Frame) -> usize {
    let side = frame.size().width;
    let options =
        (0..side * side).map(|cell| frame.options(Position::new(cell % side, cell / side)));
    options
        .inspect(|options| {
            assert_abs_diff_eq!(
                options.iter().map(|option| option.1).sum::<f32>(),
                1.0,
                epsilon = 1e-4
            )
        })
        .filter(|options| options.len() > 1)
        .count()
}

#[test]
fn observing_changes_nothing() {
    for (side, every) in [(20, 1), (140, 500)] {
        let mut options = square(side, 3);
        options.refine = 1;
        options.constraints.push(Constraint::Connect(vec![FLOOR]));
        let mut frames = 0;
        let mut count = |_| {
            frames += 1;
            ControlFlow::Continue(())
        };
        let observed = rooms().observe(&options, every, &mut count).unwrap();
        assert_eq!(observed.to_grid(), rooms().generate(&options).unwrap().to_grid());
        assert_eq!(frames, observed.stats().choices / every as u64);
    }
}

#[test]
fn steps_narrow_the_picture_and_end_in_the_same_output() {
    let options = square(24, 1);
    let mut steps = rooms().steps(&options, 20);
    let open: Vec<_> = steps.by_ref().take(3).map(|frame| undecided(&frame)).collect();
    assert!(open[0] > open[1] && open[1] > open[2], "{open:?}");
    assert_eq!(steps.finish().unwrap().to_grid(), rooms().generate(&options).unwrap().to_grid());
}

#[test]
fn progress_rises_to_one() {
    let seen = Mutex::new(Vec::new());
    let note = |progress: wavetile::Progress| {
        seen.lock().unwrap().push(progress.fraction);
        ControlFlow::Continue(())
    };
    rooms().generate_with(&square(200, 1), &note).unwrap();
    let seen = seen.into_inner().unwrap();
    assert!(seen.len() > 3 && seen.is_sorted(), "{seen:?}");
    assert_eq!(seen.last(), Some(&1.0));
}

#[test]
fn a_callback_cancels_and_a_timeout_gives_up() {
    let mut options = square(400, 1);
    let cancelled = rooms().generate_with(&options, &|_| ControlFlow::Break(()));
    assert_eq!(cancelled.unwrap_err(), Error::Cancelled);
    options.timeout = Some(Duration::ZERO);
    assert!(
        matches!(rooms().generate(&options), Err(Error::GaveUp(failure)) if failure.cause == Cause::Timeout)
    );
}
