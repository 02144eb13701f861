//! The `wavetile` command.

fn main() -> std::process::ExitCode {
    wavetile::run_command_line()
}
