#![no_main]

use oxo_judge::fuzzing::chunking::{Input, check};

libfuzzer_sys::fuzz_target!(|input: Input<'_>| check(input));
