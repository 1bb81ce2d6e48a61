#![no_main]

use oxo_judge::fuzzing::fast_path::{Input, check};

libfuzzer_sys::fuzz_target!(|input: Input<'_>| check(input));
