//! The `oxo` command.

/// Each message costs the service a few small allocations, which this makes much cheaper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    oxo_judge::run_command_line()
}
