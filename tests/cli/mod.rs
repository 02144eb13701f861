//! The `wavetile` binary, run as users run it.

mod aseprite;
mod explanations;
mod exploring;
mod files;
mod levels;
mod limits;
mod picture_files;
mod pictures;
#[cfg(target_os = "linux")]
mod process;
mod steering;
mod support;
mod tables;
mod texture_files;
mod usage;
