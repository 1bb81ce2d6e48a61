//! What became of each line of an input.

use std::ops::RangeInclusive;

/// Every line that is not blank goes to exactly one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Account {
    /// It is part of a record, which gets a row.
    Record,
    /// It is the input's own: a header, a border, brackets, a count.
    Structure,
    /// It is set aside, with a warning of its own.
    Warned,
    /// It is set aside, and counted.
    Skipped,
}

/// A reader needs only the number of skipped lines. An oracle checks every entry.
#[derive(Debug, Default)]
pub struct Ledger {
    pub skipped_lines: u64,
    #[cfg(feature = "fuzzing")]
    pub entries: Vec<(RangeInclusive<u64>, Account)>,
}

#[cfg(feature = "fuzzing")]
thread_local! {
    /// Whether ledgers on this thread keep their entries, and so grow with the input.
    pub static KEEPS_ENTRIES: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

impl Ledger {
    #[inline]
    pub(crate) fn enter(&mut self, lines: RangeInclusive<u64>, account: Account) {
        if account == Account::Skipped {
            self.skipped_lines += lines.end() + 1 - lines.start();
        }
        #[cfg(feature = "fuzzing")]
        if crate::IS_INSTRUMENTED && KEEPS_ENTRIES.get() {
            self.entries.push((lines, account));
        }
    }

    /// Takes over all that `other` holds.
    pub(crate) fn append(&mut self, other: &mut Ledger) {
        self.skipped_lines += std::mem::take(&mut other.skipped_lines);
        #[cfg(feature = "fuzzing")]
        self.entries.append(&mut other.entries);
    }
}
