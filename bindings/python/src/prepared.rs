//! A job whose inputs are read and learned.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::json;

use crate::job::Job;
use crate::output::Output;
use crate::waiting::interruptibly;

#[pyclass(frozen, module = "wavetile._native")]
pub struct Prepared(pub wavetile::Prepared);

#[pymethods]
impl Prepared {
    fn names(&self) -> Vec<String> {
        self.0.names()
    }

    /// Red, green, blue and alpha of each value, as floats in the machine's byte order.
    fn colors(&self) -> Vec<u8> {
        self.0.colors().as_flattened().iter().flat_map(|channel| channel.to_ne_bytes()).collect()
    }

    fn kind(&self) -> Option<String> {
        json!(self.0.kind()).as_str().map(str::to_owned)
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }

    fn adapt(&self, py: Python, job: &Job) -> PyResult<Self> {
        interruptibly(py, |flag| self.0.cancelled_by(flag).adapt(&job.keys)).map(Self)
    }

    fn generate(&self, py: Python, seed: u64) -> PyResult<Output> {
        interruptibly(py, |flag| self.0.cancelled_by(flag).generate(seed)).map(Output::new)
    }

    fn chunk(&self, py: Python, seed: u64, x: i64, y: i64) -> PyResult<Output> {
        interruptibly(py, |flag| self.0.cancelled_by(flag).chunk(seed, x, y)).map(Output::new)
    }

    fn run(&self, py: Python) -> PyResult<Vec<(PathBuf, Vec<u8>)>> {
        interruptibly(py, |flag| self.0.cancelled_by(flag).run())
    }

    fn inspect(&self, py: Python) -> PyResult<String> {
        interruptibly(py, |flag| Ok(json!(self.0.cancelled_by(flag).inspect()?).to_string()))
    }
}
