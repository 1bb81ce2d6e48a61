//! Tests of the public library, the real binary and the real server, in one program so that they
//! are linked once.

#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, unused_imports, reason = "some tests read /proc")
)]

mod support;

mod accepted;
mod access;
mod accounting;
mod admission;
mod analyze;
mod analyze_input;
mod async_client;
mod check;
mod command_line;
mod drawings;
mod explain;
mod forms;
mod generate;
mod interference;
mod lengths;
mod library;
mod limits;
mod logs;
mod logs_of_play;
mod mixed_load;
mod played;
mod proofs;
mod protocol;
mod refusals;
mod remote;
mod retries;
mod review;
mod review_service;
mod rules;
mod secrets;
mod service;
#[cfg(unix)]
mod shutdown;
mod sizes;
#[cfg(target_os = "linux")]
mod soak;
mod stored;
#[cfg(unix)]
mod trial;
