//! Endless worlds. A cell depends on the seed and its place alone, not on the size of a chunk or on
//! what was made before.

mod background;
mod fragment;
mod passes;
mod pins;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use passes::fill;

use super::constraints;
use super::control::{Control, OnProgress};
use super::generate::run_on_threads;
use super::output::Output;
use crate::error::Error;
use crate::model::Model;
use crate::options::Options;
use crate::solver::{Cache, State};
use crate::stop::Stop;

/// One endless world, which remembers the surroundings of the chunks that it made last.
///
/// That makes their neighbours cheap, takes at most about 32 MB, and never changes a cell. Clones
/// share the memory, and may be used from several threads.
#[derive(Clone)]
pub struct World {
    model: Model,
    options: Options,
    caches: Arc<Caches>,
}

#[derive(Default)]
pub struct Caches {
    background: OnceLock<background::Background>,
    states: Cache<State>,
    pub patches: Cache<u32>,
}

impl Model {
    /// The world whose chunks [`Model::generate`] makes with these options and any `chunk`.
    pub fn world(&self, options: &Options) -> Result<World, Error> {
        let options = Options { chunk: Some((0, 0)), ..options.clone() };
        let model = Model(self.0.suited_to(&options.constraints)?);
        constraints::compile(&model.0, &options)?;
        Ok(World { model, options, caches: Arc::default() })
    }
}

impl World {
    /// Makes the chunk that starts at `x` times the width and `y` times the height of the options' size.
    pub fn chunk(&self, x: i64, y: i64) -> Result<Output, Error> {
        let options = Options { chunk: Some((x, y)), ..self.options.clone() };
        self.make(&options, &options.stop(), None)
    }

    /// Whether these options ask for a chunk of this world.
    pub(crate) fn holds(&self, options: &Options) -> bool {
        self.options == Options { chunk: self.options.chunk, ..options.clone() }
    }

    pub(crate) fn make(
        &self,
        options: &Options,
        stop: &Stop,
        on_progress: Option<OnProgress>,
    ) -> Result<Output, Error> {
        let mut control = Control::new(stop);
        control.on_progress = on_progress;
        control.caches = Some(self.caches.clone());
        run_on_threads(&self.model.0, options, control)
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("World").field("options", &self.options).finish_non_exhaustive()
    }
}
