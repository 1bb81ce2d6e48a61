#![no_main]

use oxo_judge::fuzzing::service::{Input, check};

libfuzzer_sys::fuzz_target!(|input: Input<'_>| check(input));
