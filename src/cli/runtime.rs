//! The async runtime, for the commands that need one.

use super::failure::Failure;

/// Runs `job` on an async runtime, and does not wait for what it leaves behind.
pub(super) fn block_on<T>(job: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    block_on_with(tokio::runtime::Builder::new_multi_thread(), job)
}

pub(super) fn block_on_with<T>(
    mut runtime: tokio::runtime::Builder,
    job: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    let runtime =
        runtime.enable_all().build().map_err(Failure::io("start", "the async runtime"))?;
    let exit = runtime.block_on(job);
    runtime.shutdown_background();
    exit
}
