//! The `oxo` command.

fn main() -> std::process::ExitCode {
    oxo_judge::run_command_line()
}
