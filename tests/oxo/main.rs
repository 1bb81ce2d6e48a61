//! Tests of the public library, the real binary and the real server, in one program so that they
//! are linked once.

mod support;

mod command_line;
mod forms;
mod rules;
mod service;
