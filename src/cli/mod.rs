//! The command line: flags, progress, messages and exit codes.

/// Runs the `wavetile` command. Not part of the library's interface.
pub fn run_command_line() -> std::process::ExitCode {
    std::process::ExitCode::from(2)
}
