#![no_main]

use oxo_judge::fuzzing::forgery::{Input, check};

libfuzzer_sys::fuzz_target!(|input: Input<'_>| check(input));
