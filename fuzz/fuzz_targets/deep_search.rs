#![no_main]

use oxo_judge::fuzzing::deep_search::{Input, check};

libfuzzer_sys::fuzz_target!(|input: Input| check(input));
