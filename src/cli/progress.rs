//! A progress bar that appears only on a terminal, and only once a run proves long.

use std::io::IsTerminal;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);
const STEPS: u64 = 1000;

pub struct Bar {
    /// When to appear; never, off a terminal.
    due: Option<Instant>,
    shown: OnceLock<ProgressBar>,
}

impl Bar {
    pub fn new() -> Self {
        Self {
            due: (std::io::stderr().is_terminal()).then(|| Instant::now() + PATIENCE),
            shown: OnceLock::new(),
        }
    }

    /// Shows that `fraction`, from 0 to 1, of the `task` is done.
    pub fn show(&self, task: &'static str, fraction: f64) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        let bar = self.shown.get_or_init(|| {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}");
            ProgressBar::new(STEPS).with_style(style.expect("the template is valid"))
        });
        bar.set_message(task);
        bar.set_position((fraction * STEPS as f64) as u64);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some(bar) = self.shown.get() {
            bar.finish_and_clear();
        }
    }
}
