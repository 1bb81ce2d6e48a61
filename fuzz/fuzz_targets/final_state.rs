#![no_main]

use oxo_judge::fuzzing::final_state::{Input, check};

libfuzzer_sys::fuzz_target!(|input: Input| check(input));
