//! `wavetile._native`: jobs, with keys and reports as JSON. The Python beside it does the rest.

mod job;
mod output;
mod prepared;
mod waiting;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::{job::Job, output::Output, prepared::Prepared};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init() {
        crate::waiting::note_process();
    }
}
