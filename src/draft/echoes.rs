//! Keeps a picture from being its sample repeated.
//!
//! The fewest seams are in a draft that lays the whole sample out side by side. A patch is an *echo* if
//! it shows the same as the output does one sample's length away, and that costs extra.

use super::canvas::Canvas;
use super::scale::Origin;

/// What each echo costs, in spreads.
const COST: f32 = 0.25;

pub struct Echoes {
    /// For x and y, the patches in one length of the first sample.
    periods: [usize; 2],
    /// The origins that would be echoes at the current place.
    origins: Vec<Origin>,
    cost: f32,
}

impl Echoes {
    pub fn new(canvas: &Canvas) -> Self {
        let scale = canvas.scale;
        let periods = [0, 1]
            .map(|axis| canvas.starts[axis].partition_point(|&at| at < scale.sheets[0].size[axis]));
        Self { periods, origins: Vec::new(), cost: COST * scale.spread }
    }

    /// Finds the echoes for the patch at `place`.
    #[inline(always)]
    pub fn move_to(&mut self, canvas: &Canvas, place: [usize; 2]) {
        self.origins.clear();
        // These are the patch's own column and row, and those one sample's length to either side. Patches
        // do not start exactly that far apart, so each comes with the cells by which it is off.
        let [columns, rows] = [0, 1].map(|axis| {
            let (starts, length) = (&canvas.starts[axis], canvas.scale.sheets[0].size[axis] as i32);
            [-1, 0, 1].map(|side: i32| {
                let along =
                    place[axis].wrapping_add_signed(side as isize * self.periods[axis] as isize);
                let distance = *starts.get(along)? as i32 - starts[place[axis]] as i32;
                Some((along, side * length - distance))
            })
        });
        for &(row, down) in rows.iter().flatten() {
            for &(column, across) in columns.iter().flatten().filter(|it| [it.0, row] != place) {
                self.origins.push(canvas.scale.moved(canvas.origin([column, row]), [across, down]));
            }
        }
    }

    /// An origin one cell off shows nearly the same, so it counts too.
    #[inline(always)]
    pub fn price(&self, origin: Origin) -> f32 {
        let is_near = |echo: &&Origin| {
            echo.sheet == origin.sheet
                && (0..2).all(|axis| echo.at[axis].abs_diff(origin.at[axis]) <= 1)
        };
        self.cost * self.origins.iter().filter(is_near).count() as f32
    }
}
