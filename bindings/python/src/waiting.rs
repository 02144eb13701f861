//! Runs the library without the GIL, and turns its failures and Ctrl-C into exceptions.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{panic, process, thread};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use wavetile::Diagnostic;

const SIGNAL_POLL: Duration = Duration::from_millis(20);
/// In bytes: what a main thread usually has.
const STACK: usize = 8 << 20;

static IMPORTING_PROCESS: OnceLock<u32> = OnceLock::new();

pub fn note_process() {
    IMPORTING_PROCESS.get_or_init(process::id);
}

pub fn exception(failure: Diagnostic) -> PyErr {
    Python::attach(|py| {
        let errors = py.import("wavetile._errors");
        let built = errors.and_then(|errors| errors.call_method1("parse", (failure.to_json(),)));
        built.map_or_else(|error| error, PyErr::from_value)
    })
}

/// Does `work`, which is given the flag that cancels it. Python handles signals only on its main
/// thread, so the work goes to another while this one polls.
pub fn interruptibly<T: Send>(
    py: Python,
    work: impl FnOnce(Arc<AtomicBool>) -> Result<T, Diagnostic> + Send,
) -> PyResult<T> {
    let cancelled = Arc::new(AtomicBool::new(false));
    let flag = cancelled.clone();
    let outcome = py.detach(|| {
        thread::scope(|scope| {
            let (working, ended) = mpsc::channel::<()>();
            let worker =
                thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || {
                    let _working = working;
                    with_live_pool(|| work(flag))
                })?;
            while ended.recv_timeout(SIGNAL_POLL) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| cancelled.store(true, Ordering::Relaxed))?;
            }
            worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
        })
    });
    outcome?.map_err(exception)
}

/// A fork, as `multiprocessing` makes, inherits rayon's global pool without its threads.
fn with_live_pool<T: Send>(work: impl FnOnce() -> T + Send) -> PyResult<T> {
    if IMPORTING_PROCESS.get() == Some(&process::id()) {
        return Ok(work());
    }
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK).build();
    Ok(pool.map_err(|error| PyOSError::new_err(error.to_string()))?.install(work))
}
