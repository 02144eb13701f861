//! A solve that advances only when asked.
//!
//! A run cannot pause without a thread, which a browser does not have. But it can be repeated
//! exactly, so frames are made in batches, each by a run that stops after its last frame.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use crate::error::Error;
use crate::model::Model;
use crate::options::Options;
use crate::run::frame::Frame;
use crate::run::output::Output;

/// A batch is eight times as long as all before it, so repeats cost little, up to this much memory.
const BATCH_GROWTH: usize = 8;
const MAX_BATCH_BYTES: usize = 1 << 27;

/// An iterator over the frames of a solve, made by [`Model::steps`]. Dropping it cancels the solve.
#[derive(Debug)]
pub struct Steps {
    model: Model,
    options: Options,
    every: usize,
    /// The frames made so far, and those of them not yet taken.
    made: usize,
    ready: VecDeque<Frame>,
    result: Option<Result<Output, Error>>,
}

impl Model {
    /// A solve that goes on only as its frames are taken. They are `every` choices apart.
    pub fn steps(&self, options: &Options, every: usize) -> Steps {
        let (model, options) = (self.clone(), options.clone());
        Steps { model, options, every, made: 0, ready: VecDeque::new(), result: None }
    }
}

impl Steps {
    /// Runs to the end, and gives what [`Model::generate`] would.
    pub fn finish(self) -> Result<Output, Error> {
        let skip = &mut |_: &dyn Fn() -> Frame| ControlFlow::Continue(());
        self.result.unwrap_or_else(|| {
            self.model.observe_until(&self.options, &self.options.stop(), self.every, skip)
        })
    }

    fn make_batch(&mut self) {
        let (mut seen, mut bytes) = (0, 0);
        let result = self.model.observe_until(
            &self.options,
            &self.options.stop(),
            self.every,
            &mut |frame| {
                seen += 1;
                if seen > self.made {
                    let frame = frame();
                    bytes += frame.bytes();
                    self.ready.push_back(frame);
                }
                if self.ready.len() > self.made * BATCH_GROWTH || bytes > MAX_BATCH_BYTES {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            },
        );
        self.made += self.ready.len();
        self.result = Some(result).filter(|result| !matches!(result, Err(Error::Cancelled)));
    }
}

impl Iterator for Steps {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        if self.ready.is_empty() && self.result.is_none() {
            self.make_batch();
        }
        self.ready.pop_front()
    }
}
