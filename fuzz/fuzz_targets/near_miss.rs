#![no_main]

use oxo_judge::fuzzing::near_miss::{Input, check};

libfuzzer_sys::fuzz_target!(|input: Input| check(input));
