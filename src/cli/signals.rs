//! Cleans up when the program is told to end.

/// Calls `clean_up` on Ctrl-C, a hang-up or a request to terminate, and then lets the signal end
/// the program, so that a shell's loop ends too. What `clean_up` returns is held until then.
#[cfg(unix)]
pub fn before_ending<T>(clean_up: impl Fn() -> T + Send + 'static) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let bit = |signal: i32| 1 << (signal - 1);
    // If that is unknown, assume `nohup`: a stray temporary file is better than a lost run.
    let ignored = ignored().unwrap_or(bit(SIGHUP));
    let caught = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| ignored & bit(signal) == 0);
    // The thread comes first: signals that are caught while no one listens would be lost.
    let (ready, waiting) = std::sync::mpsc::channel::<()>();
    let caught: Vec<i32> = caught.collect();
    // Without a handler, a signal still harms no destination.
    let _ = std::thread::Builder::new().spawn(move || {
        let signals = signal_hook::iterator::Signals::new(caught);
        drop(ready);
        if let Some(signal) = signals.ok().and_then(|mut signals| signals.forever().next()) {
            let _held = clean_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    let _ = waiting.recv();
}

/// The signals that whoever started the program has set to be ignored, one bit each.
#[cfg(unix)]
fn ignored() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}

#[cfg(not(unix))]
pub fn before_ending<T>(clean_up: impl Fn() -> T + Send + 'static) {
    /// What a shell reports for a program ended by Ctrl-C.
    const EXIT_INTERRUPTED: i32 = 130;
    // Without a handler, an interrupt still harms no destination.
    let _ = ctrlc::set_handler(move || {
        let _held = clean_up();
        std::process::exit(EXIT_INTERRUPTED);
    });
}
