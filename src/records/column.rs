//! Which columns, keys or elements a flag such as `--column` stands for.

use std::ops::Range;

/// Where `name` stands among `names`: exactly, or else in another letter case.
pub(super) fn index_of_name(names: &[impl AsRef<str>], name: &str) -> Option<usize> {
    let names = || names.iter().map(|found| found.as_ref().trim());
    names()
        .position(|found| found == name)
        .or_else(|| names().position(|found| found.eq_ignore_ascii_case(name)))
}

/// The index for a number from 1.
pub(super) fn index_of_number(text: &str) -> Option<usize> {
    text.parse::<usize>().ok()?.checked_sub(1)
}

/// The columns that `wanted` stands for: one, or `FIRST..LAST`.
pub(super) fn span(wanted: &str, find: impl Fn(&str) -> Option<usize>) -> Option<Range<usize>> {
    let (first, last) = find(wanted).map(|only| (only, only)).or_else(|| {
        let (first, last) = wanted.split_once("..")?;
        find(first).zip(find(last))
    })?;
    (first <= last).then_some(first..last + 1)
}
