#![no_main]

use oxo_judge::fuzzing::table::{Input, check};

libfuzzer_sys::fuzz_target!(|input: Input| check(input));
