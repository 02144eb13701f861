//! Shows that a long run is alive: by a bar on a terminal, and by a line now and then in a log.

use std::io::IsTerminal;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::report;

const BAR_INTERVAL: Duration = Duration::from_millis(250);
const LOG_INTERVAL: Duration = Duration::from_secs(15);
const STEPS: u64 = 1000;

/// A task, and the fraction of it that is done.
type CurrentTask = Mutex<(&'static str, f64)>;

/// Shows nothing for a short run, and clears its bar when it is dropped.
pub struct Progress {
    current: Arc<CurrentTask>,
    /// Dropping the sender ends the thread.
    ticker: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn new(is_quiet: bool) -> Self {
        match std::io::stderr().is_terminal() {
            true => Self::start(draw_bar),
            false if is_quiet => Self { current: Arc::default(), ticker: None },
            false => Self::start(|current, ended| log(current, ended, LOG_INTERVAL, report::note)),
        }
    }

    fn start(show: impl FnOnce(&CurrentTask, &Receiver<()>) + Send + 'static) -> Self {
        let current = Arc::new(Mutex::new(("solving", 0.0)));
        let (shared, (running, ended)) = (current.clone(), mpsc::channel());
        let thread = thread::Builder::new().spawn(move || show(&shared, &ended));
        Self { current, ticker: thread.ok().map(|thread| (running, thread)) }
    }

    /// `fraction`, from 0 to 1, of the `task` is done.
    pub fn set(&self, task: &'static str, fraction: f64) {
        *self.current.lock().unwrap_or_else(PoisonError::into_inner) = (task, fraction);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((running, thread)) = self.ticker.take() {
            drop(running);
            let _ = thread.join();
        }
    }
}

fn every(
    interval: Duration,
    current: &CurrentTask,
    ended: &Receiver<()>,
    mut show: impl FnMut(&'static str, f64),
) {
    while ended.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
        let (task, fraction) = *current.lock().unwrap_or_else(PoisonError::into_inner);
        show(task, fraction);
    }
}

fn draw_bar(current: &CurrentTask, ended: &Receiver<()>) {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}");
    let bar = ProgressBar::new(STEPS).with_style(style.expect("the template is valid"));
    every(BAR_INTERVAL, current, ended, |task, fraction| {
        bar.set_message(task);
        bar.set_position((fraction * STEPS as f64) as u64);
    });
    if !bar.message().is_empty() {
        bar.finish_and_clear();
    }
}

fn log(current: &CurrentTask, ended: &Receiver<()>, interval: Duration, note: impl Fn(String)) {
    let began = Instant::now();
    every(interval, current, ended, |task, fraction| {
        let (percent, seconds) = ((fraction * 100.0) as u32, began.elapsed().as_secs());
        note(format!("still {task}: {percent}% after {seconds} s"));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_hears_from_a_run_that_stands_still() {
        let (sender, lines) = mpsc::channel();
        let progress = Progress::start(move |current, ended| {
            log(current, ended, Duration::from_millis(1), |line| sender.send(line).unwrap());
        });
        progress.set("writing", 0.375);
        let is_current = |line: &String| line.starts_with("still writing: 37% after ");
        assert_eq!(lines.iter().filter(is_current).take(2).count(), 2);
        drop(progress);
        assert!(lines.iter().all(|line| is_current(&line)));
    }
}
