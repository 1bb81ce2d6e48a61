#![no_main]

use oxo_judge::fuzzing::generate::{Input, check};

libfuzzer_sys::fuzz_target!(|input: Input| check(input));
