//! Prints each of Oxo's speeds beside a baseline from the same run. See `docs/performance.md`.
//!
//! `cargo bench` runs the usual sections; `cargo bench -- shell solver` picks some. With
//! `--beside=PATH`, the sections that time whole commands have that `oxo` as their baseline.

#![allow(clippy::print_stdout)]

mod every_game;
mod games;
mod growth;
mod load;
mod measure;
mod memory;
mod opponent;
mod plain_search;
mod raw_call;
mod replicas;
mod server;
mod service;
mod shell;
mod solver;
mod sparse;
mod stock_server;
mod tables;

mod pb {
    include!(concat!(env!("OUT_DIR"), "/stock/oxo.v1.rs"));
}

const OXO: &str = env!("CARGO_BIN_EXE_oxo");

type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// The other `oxo` that `--beside` names.
fn beside() -> Option<String> {
    std::env::args().find_map(|argument| argument.strip_prefix("--beside=").map(String::from))
}

fn main() -> Fallible {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments == [stock_server::ARGUMENT] {
        return stock_server::serve();
    }
    if let [flag, file] = &arguments[..]
        && flag == tables::COPY_ARGUMENT
    {
        return tables::copy(file);
    }
    // `cargo test --all-targets` runs this too, without the flag, and wants no benchmark.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let is_named = |name: &str| arguments.iter().any(|argument| argument == name);
    let usual = [
        ("shell", shell::run as fn() -> Fallible),
        ("tables", tables::run),
        ("growth", growth::run),
        ("games", games::run),
        ("service", service::run),
        ("load", load::run),
        ("memory", memory::run),
        ("replicas", replicas::run),
        ("solver", solver::run),
        ("opponent", opponent::run),
        ("threads", solver::run_on_threads),
    ];
    let on_request = [
        ("every-game", every_game::run as fn() -> Fallible),
        ("8x8", solver::run_largest),
        ("sparse", sparse::run),
    ];
    let names_none = arguments.iter().all(|argument| argument.starts_with("--"));
    let usual = usual.into_iter().filter(|(name, _)| names_none || is_named(name));
    usual
        .chain(on_request.into_iter().filter(|(name, _)| is_named(name)))
        .try_for_each(|(_, run)| run())
}
