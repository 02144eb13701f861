//! A job with the files that it holds in memory.

use std::path::PathBuf;

use pyo3::prelude::*;
use wavetile::Assets;

use crate::prepared::Prepared;
use crate::waiting::{exception, interruptibly};

#[pyclass(module = "wavetile._native")]
#[derive(Clone)]
pub struct Job {
    pub keys: wavetile::Job,
    pub assets: Assets,
}

#[pymethods]
impl Job {
    #[new]
    fn new(file: Option<PathBuf>) -> PyResult<Self> {
        let assets = Assets::disk();
        let loaded = file.map(|path| wavetile::Job::load(&assets, path));
        Ok(Self { keys: loaded.transpose().map_err(exception)?.unwrap_or_default(), assets })
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    fn hold(&mut self, path: PathBuf, contents: &[u8]) {
        self.assets = self.assets.clone().with(path, contents);
    }

    fn add_input(&mut self, path: PathBuf) -> PyResult<()> {
        self.keys.add_input(&self.assets, path).map(drop).map_err(exception)
    }

    fn update(&mut self, json: &str) -> PyResult<()> {
        self.keys.update(json).map(drop).map_err(exception)
    }

    fn output_keys(&self) -> Vec<&'static str> {
        self.keys.output_keys()
    }

    fn requested(&self) -> Vec<PathBuf> {
        self.assets.requested()
    }

    fn to_json(&self) -> PyResult<String> {
        let text = serde_json::to_string(&self.keys);
        text.map_err(|error| pyo3::exceptions::PyValueError::new_err(error.to_string()))
    }

    fn prepare(&self, py: Python) -> PyResult<Prepared> {
        interruptibly(py, |flag| self.keys.prepare_with(&self.assets, flag)).map(Prepared)
    }

    fn check(&self, py: Python, path: PathBuf) -> PyResult<String> {
        let verdict = py.detach(|| self.keys.check(&self.assets, path)).map_err(exception)?;
        Ok(serde_json::json!(verdict).to_string())
    }
}
