//! Which columns, keys or elements a flag such as `--column` stands for.

use std::ops::Range;

use crate::game::{Size, Square};
use crate::text::input::meter;

/// Where `name` stands among `names`: exactly, or else in another letter case.
pub(super) fn index_of_name(names: &[impl AsRef<str>], name: &str) -> Option<usize> {
    meter::count(names.len());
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

/// The index among `names` of each square of 3×3, if they are all there: `TL` to `BR`, or
/// `top-left` to `bottom-right`.
pub(super) fn named_squares(names: &[impl AsRef<str>], size: Size) -> Option<Vec<usize>> {
    ((size.rows(), size.columns()) == (3, 3)).then_some(())?;
    let squares: Vec<_> = names.iter().map(|name| square_named(name.as_ref())).collect();
    let only_index = |square| {
        let mut indices = (0..names.len()).filter(|&index| squares[index] == Some(square));
        indices.next().filter(|_| indices.next().is_none())
    };
    (0..9).map(only_index).collect()
}

fn square_named(name: &str) -> Option<usize> {
    let name = name.trim().to_ascii_lowercase();
    let mut words = name.split(['-', '_', ' ']).filter(|word| !["", "square"].contains(word));
    let (row, column) = match (words.next()?, words.next(), words.next()) {
        ("center" | "centre" | "middle", None, _) => ("m", "m"),
        (letters, None, _) if letters.len() == 2 => letters.split_at_checked(1)?,
        (row, Some(column), None) => (row, column),
        _ => return None,
    };
    let place = |word: &str, first: [&str; 2], last: [&str; 2]| match word {
        _ if first.contains(&word) => Some(0),
        "m" | "c" | "mid" | "middle" | "center" | "centre" => Some(1),
        _ => last.contains(&word).then_some(2),
    };
    Some(
        3 * place(row, ["t", "top"], ["b", "bottom"])?
            + place(column, ["l", "left"], ["r", "right"])?,
    )
}

/// The columns of `wanted`, whose ends stand at `range`. Named `parts` are placed by their names, in
/// whatever order they stand.
pub(super) fn placed(
    wanted: &str,
    range: Option<Range<usize>>,
    parts: Option<Vec<usize>>,
) -> Option<Vec<usize>> {
    let ends = wanted.split_once("..").map(|(from, to)| (square_named(from), square_named(to)));
    let are_wanted = |parts: &Vec<usize>| {
        ends == Some((Some(0), Some(8)))
            || range.as_ref().is_some_and(|range| parts.iter().all(|index| range.contains(index)))
    };
    parts.filter(are_wanted).or(range.map(Vec::from_iter))
}

/// The number in a name such as `m1`, `move_1` or `Move 1`.
pub(super) fn move_number(name: &str) -> Option<usize> {
    let name = name.to_ascii_lowercase();
    let rest = ["move", "ply", "m"].iter().find_map(|stem| name.strip_prefix(stem))?;
    rest.trim_start_matches([' ', '_', '-']).parse::<u32>().ok().map(|number| number as usize)
}

/// Whether `names`, one for each square, are Oxo's names for them but in another order.
pub(super) fn are_squares_out_of_order<'a>(
    names: impl Iterator<Item = &'a str>,
    size: Size,
) -> bool {
    let index_of = |name: &str| name.trim().parse::<Square>().ok()?.index(size);
    let indices: Option<Vec<usize>> = names.map(index_of).collect();
    indices.is_some_and(|indices| indices.len() == size.squares() as usize && !indices.is_sorted())
}
