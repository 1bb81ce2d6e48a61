//! Owns up to the inputs on which an oracle leaves a check undone, so that a campaign can count them.

use std::sync::LazyLock;

/// `fuzz/runner/libfuzzer.py` sets the variable, and looks for the line.
#[allow(clippy::print_stderr, reason = "libFuzzer's own log is there")]
pub(crate) fn skip() {
    static IS_ASKED: LazyLock<bool> = LazyLock::new(|| std::env::var_os("OXO_SAY_SKIPS").is_some());
    if *IS_ASKED {
        eprintln!("oracle: skipped");
    }
}

/// The same for an input on which nothing is left to check, because the checks so far say it all.
pub(crate) fn done() {}

#[test]
fn no_oracle_returns_early_without_saying_why() {
    let oracles = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/oracles");
    let is_silent = |line: &str| line.trim_end_matches([';', ',', ' ', '}']).ends_with(" return");
    assert_eq!(super::sources::lines_in(&oracles, is_silent), [""; 0], "use `skip` or `done`");
}
