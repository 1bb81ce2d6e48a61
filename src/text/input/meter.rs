//! Counts the bytes of input that are looked at, and the names that are compared, so that an oracle can tell when that work outgrows
//! the input. Without the `fuzzing` feature it does nothing.

#[cfg(feature = "fuzzing")]
thread_local!(static BYTES: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });

#[inline]
pub(crate) fn count(_bytes: usize) {
    #[cfg(feature = "fuzzing")]
    if crate::IS_INSTRUMENTED {
        BYTES.set(BYTES.get().wrapping_add(_bytes));
    }
}

/// How many bytes this thread has looked at since it last asked.
#[cfg(feature = "fuzzing")]
pub fn take_bytes_looked_at() -> usize {
    BYTES.take()
}
