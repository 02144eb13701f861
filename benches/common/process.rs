//! Peak memory belongs to a process, so a benchmark runs a copy of itself for each measurement.

use std::ffi::OsStr;
use std::process::Command;

use anyhow::{Context, Result, ensure};

const ROLE: &str = "WAVETILE_BENCH_ROLE";

/// Seconds, and peak megabytes where /proc tells them.
pub type Usage = (f64, Option<f64>);

/// What this process was started to do, if it is such a copy.
pub fn role() -> Option<String> {
    std::env::var(ROLE).ok()
}

/// Runs a copy, which must end by calling [`report`].
pub fn measure(role: &str, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Usage> {
    let copy = Command::new(std::env::current_exe()?).env(ROLE, role).args(arguments).output()?;
    let complaint = String::from_utf8_lossy(&copy.stderr);
    ensure!(copy.status.success(), "{}", complaint.trim());
    let printed = String::from_utf8(copy.stdout)?;
    (printed.lines().last())
        .and_then(|line| serde_json::from_str(line).ok())
        .context("the measured process reported nothing")
}

pub fn report(seconds: f64) {
    println!("{}", serde_json::json!([seconds, peak_megabytes()]));
}

fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: f64 = peak.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}
