//! One result.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use wavetile::{Bitmap, Diagnostic, Generated};

use crate::waiting::interruptibly;

/// Levels, rows and columns.
type Shape = (usize, usize, usize);

/// A picture's rows, columns and channels, the bits of a channel, and its pixels.
type Numbers<'py> = (Shape, usize, Bound<'py, PyByteArray>);

fn numbers(py: Python<'_>, bitmap: Bitmap) -> Numbers<'_> {
    let Bitmap { width, height, channels, bits, bytes, .. } = bitmap;
    ((height, width, channels), bits, PyByteArray::new(py, &bytes))
}

#[pyclass(frozen, module = "wavetile._native")]
pub struct Output {
    generated: Mutex<Generated>,
    #[pyo3(get)]
    shape: Shape,
}

impl Output {
    pub fn new(generated: Generated) -> Self {
        let size = generated.cells().size();
        Self { generated: generated.into(), shape: (size.depth, size.height, size.width) }
    }

    /// Takes the lock only without the GIL, so that the two cannot wait for each other.
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Generated) -> Result<T, Diagnostic> + Send,
    ) -> PyResult<T> {
        interruptibly(py, |flag| {
            let mut generated = self.generated.lock().unwrap_or_else(PoisonError::into_inner);
            generated.cancel_by(flag);
            work(&mut generated)
        })
    }
}

#[pymethods]
impl Output {
    /// As `u32`s in the machine's byte order.
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let grid = self.with(py, |generated| Ok(generated.cells().to_grid()))?;
        PyByteArray::new_with(py, size_of_val(grid.cells()), |bytes| {
            for (bytes, value) in bytes.chunks_exact_mut(size_of::<u32>()).zip(grid.cells()) {
                bytes.copy_from_slice(&value.to_ne_bytes());
            }
            Ok(())
        })
    }

    fn pixels<'py>(&self, py: Python<'py>) -> PyResult<(u32, u32, Bound<'py, PyByteArray>)> {
        let pixels = self.with(py, |generated| generated.pixels())?;
        Ok((pixels.height(), pixels.width(), PyByteArray::new(py, pixels.rgba())))
    }

    fn objects(&self, py: Python) -> PyResult<String> {
        self.with(py, |generated| Ok(generated.objects()))
    }

    fn bitmap<'py>(&self, py: Python<'py>, map: Option<PathBuf>) -> PyResult<Numbers<'py>> {
        Ok(numbers(py, self.with(py, |generated| generated.bitmap(map.as_deref()))?))
    }

    fn origins<'py>(&self, py: Python<'py>) -> PyResult<Numbers<'py>> {
        Ok(numbers(py, self.with(py, |generated| generated.origins())?))
    }

    fn encode(&self, py: Python, path: PathBuf) -> PyResult<Vec<(PathBuf, Vec<u8>)>> {
        self.with(py, |generated| generated.encode(path))
    }

    fn edit(
        &self,
        py: Python,
        columns: (usize, usize),
        rows: (usize, usize),
        seed: u64,
        pins: Vec<String>,
    ) -> PyResult<()> {
        let pins: Vec<&str> = pins.iter().map(String::as_str).collect();
        self.with(py, |generated| generated.edit(columns.0..columns.1, rows.0..rows.1, seed, &pins))
    }
}
