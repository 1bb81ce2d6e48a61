//! Prints each of Oxo's speeds beside a baseline from the same run. See `docs/performance.md`.
//!
//! `cargo bench` runs everything; `cargo bench -- shell service solver` picks sections.

#![allow(clippy::print_stdout)]

mod measure;
mod plain_search;
mod service;
mod shell;
mod solver;
mod stock_server;

mod pb {
    include!(concat!(env!("OUT_DIR"), "/stock/oxo.v1.rs"));
}

const OXO: &str = env!("CARGO_BIN_EXE_oxo");

type Fallible<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Fallible {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments == [stock_server::ARGUMENT] {
        return stock_server::serve();
    }
    // `cargo test --all-targets` runs this too, without the flag, and wants no benchmark.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let is_wanted =
        |name: &str| arguments.len() == 1 || arguments.iter().any(|argument| argument == name);
    let sections = [
        ("shell", shell::run as fn() -> Fallible),
        ("service", service::run),
        ("solver", solver::run),
    ];
    sections.into_iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(_, run)| run())
}
