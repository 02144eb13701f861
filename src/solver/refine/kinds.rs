//! The kinds of block that refinement tries. Fine textures gain most from small blocks and large
//! shapes from large ones, so work goes to the kinds that have gained most lately.

use crate::solver::Random;

const SIDES: [usize; 5] = [7, 10, 14, 20, 30];
const KINDS: usize = 2 * SIDES.len();
/// The factor by which a kind's past gain and work shrink with each pass.
const FADE: f32 = 0.6;
/// Makes a kind that has been left alone look worth another try.
const PRIOR: f32 = 0.03;

#[derive(Clone, Copy)]
pub struct BlockKind(usize);

impl BlockKind {
    pub fn side(self) -> usize {
        SIDES[self.0 / 2]
    }

    /// Whether the block's middle is first seeded with a state that is too rare. Growing inward from
    /// the rim seldom makes a free-standing shape.
    pub fn is_seeded(self) -> bool {
        self.0 % 2 == 1
    }
}

/// What each kind has gained, and the work that it took.
#[derive(Clone, Default)]
pub struct Gains([(f32, f32); KINDS]);

impl Gains {
    pub fn record(&mut self, kind: BlockKind, gain: f32, work: u64) {
        self.0[kind.0].0 += gain;
        self.0[kind.0].1 += work as f32;
    }

    pub fn add(&mut self, other: &Self) {
        for (mine, theirs) in self.0.iter_mut().zip(other.0) {
            *mine = (mine.0 + theirs.0, mine.1 + theirs.1);
        }
    }

    pub fn fade(&mut self) {
        self.0.iter_mut().for_each(|kind| *kind = (kind.0 * FADE, kind.1 * FADE));
    }

    /// Draws kinds so that their shares of the work follow the square of their gain per work.
    pub fn draw(&self, random: &mut Random) -> BlockKind {
        let (gain, work) =
            self.0.iter().fold((1.0, 1.0), |sum, kind| (sum.0 + kind.0, sum.1 + kind.1));
        let mut sum = 0.0;
        let cumulative: [f32; KINDS] = std::array::from_fn(|kind| {
            let rate = (self.0[kind].0 / gain + PRIOR) / (self.0[kind].1 / work + PRIOR);
            sum += rate * rate / (SIDES[kind / 2] * SIDES[kind / 2]) as f32;
            sum
        });
        let mark = random.fraction() * sum;
        BlockKind(cumulative[..KINDS - 1].iter().filter(|&&passed| passed <= mark).count())
    }
}
