//! A solve that advances only when asked.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use crate::{Error, Frame, Model, Options, Output};

/// An iterator over the frames of a solve, made by [`Model::steps`]. Dropping it cancels the solve.
#[derive(Debug)]
pub struct Steps {
    resume: Sender<()>,
    frames: Receiver<Frame>,
    solve: JoinHandle<Result<Output, Error>>,
}

impl Model {
    /// Starts a solve that waits on a thread of its own, and makes `every` more choices each time
    /// a frame is taken.
    pub fn steps(&self, options: &Options, every: usize) -> Steps {
        let (resume, resumed) = channel();
        let (show, frames) = channel();
        let (model, options) = (self.clone(), options.clone());
        let solve = std::thread::spawn(move || {
            resumed.recv().map_err(|_| Error::Cancelled)?;
            model.observe(&options, every, &mut move |frame| {
                if show.send(frame).is_ok() && resumed.recv().is_ok() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            })
        });
        Steps { resume, frames, solve }
    }
}

impl Steps {
    /// Runs to the end, and gives what [`Model::generate`] would.
    pub fn finish(mut self) -> Result<Output, Error> {
        self.by_ref().for_each(drop);
        self.solve.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Iterator for Steps {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        self.resume.send(()).ok()?;
        self.frames.recv().ok()
    }
}
