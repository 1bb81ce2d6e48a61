#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| oxo_judge::fuzzing::checker::check(data));
