//! What the names of fields say. Each function gives indices among `names`, in the order to read them.

use foldhash::HashMap;

use crate::game::{Size, Square};
use crate::records::formats::{index_of_name, index_of_number};
use crate::records::options::RecordOptions;

const GAME_NAMES: [&str; 3] = ["moves", "history", "move_history"];
/// Without what parts their words.
const TURN_NAMES: [&str; 20] = [
    "player",
    "side",
    "turn",
    "tomove",
    "toplay",
    "mover",
    "mark",
    "symbol",
    "next",
    "first",
    "starter",
    "firstplayer",
    "firstmover",
    "startplayer",
    "startingplayer",
    "currentplayer",
    "nextplayer",
    "playertomove",
    "sidetomove",
    "whoseturn",
];

/// Every place that is named as a board or a game usually is.
pub(super) fn usual_places(names: &[String], options: &RecordOptions) -> Vec<Vec<usize>> {
    let usual: &[&str] = if options.games { &GAME_NAMES } else { &["board"] };
    let is_usual = |&index: &usize| usual.iter().any(|it| names[index].eq_ignore_ascii_case(it));
    let mut places: Vec<_> = (0..names.len()).filter(is_usual).map(|index| vec![index]).collect();
    if options.games {
        places.extend(numbered_runs(names).into_iter().filter(|run| are_moves(names, run)));
    } else {
        places.extend(named_squares(names, options.size));
    }
    places
}

/// Whether a field with this `name` usually says who moves, or who began.
pub(crate) fn is_name_of_turn(name: &str) -> bool {
    let letters =
        || name.bytes().filter(|it| !b"_- ".contains(it)).map(|it| it.to_ascii_lowercase());
    TURN_NAMES.iter().any(|usual| letters().eq(usual.bytes()))
}

/// What stands before the number that `name` ends with, and that number.
pub(super) fn stem_and_number(name: &str) -> Option<(&str, u32)> {
    let stem = name.trim_end_matches(|sign: char| sign.is_ascii_digit());
    Some((stem, name[stem.len()..].parse().ok()?))
}

/// Each set of fields that are numbered alike, such as `sq0` to `sq8`.
pub(super) fn numbered_runs(names: &[String]) -> Vec<Vec<usize>> {
    let mut by_stem: HashMap<String, Vec<(u32, usize)>> = HashMap::default();
    for (index, name) in names.iter().enumerate() {
        if let Some((stem, number)) = stem_and_number(name) {
            by_stem.entry(stem.to_lowercase()).or_default().push((number, index));
        }
    }
    let by_number = |mut run: Vec<(u32, usize)>| {
        run.sort_unstable();
        run.into_iter().map(|(_, index)| index).collect()
    };
    let mut runs: Vec<Vec<usize>> = by_stem.into_values().map(by_number).collect();
    runs.sort_unstable();
    runs
}

/// Whether `run` is `m1`, `m2`… or `move_0`, `move_1`…, with none left out.
fn are_moves(names: &[String], run: &[usize]) -> bool {
    let numbered = || run.iter().filter_map(|&index| stem_and_number(&names[index]));
    let Some((stem, first @ 0..=1)) = numbered().next() else { return false };
    let stem = stem.trim_end_matches([' ', '_', '-']).to_lowercase();
    ["m", "move"].contains(&stem.as_str())
        && run.len() > 1
        && numbered().zip(first..).all(|((_, number), expected)| number == expected)
}

/// A field for each square, if all have one, and none is named for a square of a larger board.
fn named_squares(names: &[String], size: Size) -> Option<Vec<usize>> {
    let in_words =
        |name: &String| square_in_words(name).filter(|_| (size.rows(), size.columns()) == (3, 3));
    let as_oxo = |name: &String| name.parse::<Square>().ok()?.index(size);
    let is_beyond = |name: &String| {
        let is_near = |it: Square| it.column <= size.columns() && it.index(size).is_none();
        name.parse().is_ok_and(is_near) || name.eq_ignore_ascii_case("a0")
    };
    let each_once = |square_of: &dyn Fn(&String) -> Option<usize>| {
        let named =
            names.iter().enumerate().filter_map(|(index, it)| Some((square_of(it)?, index)));
        let mut named: Vec<(usize, usize)> = named.collect();
        named.sort_unstable();
        let is_whole = named.iter().map(|&(square, _)| square).eq(0..size.squares() as usize);
        is_whole.then(|| named.into_iter().map(|(_, index)| index).collect())
    };
    each_once(&in_words).or_else(|| each_once(&as_oxo).filter(|_| !names.iter().any(is_beyond)))
}

/// The square of 3×3 that is called `TL`, `top-left` or the like.
fn square_in_words(name: &str) -> Option<usize> {
    let name = name.to_ascii_lowercase();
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
    let row = place(row, ["t", "top"], ["b", "bottom"])?;
    Some(3 * row + place(column, ["l", "left"], ["r", "right"])?)
}

/// The fields that an option names: one, or `FIRST..LAST`.
pub(super) fn by_name(names: &[String], wanted: &str, size: Size) -> Option<Vec<usize>> {
    if let Some(only) = index_of_name(names, wanted) {
        return Some(vec![only]);
    }
    let (first, last) = wanted.split_once("..")?;
    let (first, last) = (index_of_name(names, first), index_of_name(names, last));
    let is_corners = |squares: &Vec<usize>| {
        let ends = wanted.split_once("..").map(|(a, b)| (square_in_words(a), square_in_words(b)));
        ends == Some((Some(0), Some(8)))
            || (first, last) == (squares.first().copied(), squares.last().copied())
    };
    if let Some(squares) = named_squares(names, size).filter(is_corners) {
        return Some(squares);
    }
    let (first, last) = first.zip(last)?;
    for run in numbered_runs(names) {
        let rank = |end: usize| run.iter().position(|&index| index == end);
        if let Some((from, to)) = rank(first).zip(rank(last)).filter(|(from, to)| from < to) {
            return Some(run[from..=to].into());
        }
    }
    (first <= last).then(|| in_their_order(names, (first..=last).collect(), size))
}

/// The same by numbers from 1, up to the `width`.
pub(super) fn by_number(
    names: &[String],
    wanted: &str,
    width: usize,
    size: Size,
) -> Option<Vec<usize>> {
    let (first, last) = wanted.split_once("..").unwrap_or((wanted, wanted));
    let (first, last) = index_of_number(first).zip(index_of_number(last))?;
    (first <= last && last < width).then(|| in_their_order(names, (first..=last).collect(), size))
}

/// `place` in the order that the names of its fields give, if they give one.
pub(super) fn in_their_order(names: &[String], place: Vec<usize>, size: Size) -> Vec<usize> {
    let own: Option<Vec<String>> = place.iter().map(|&index| names.get(index).cloned()).collect();
    let order = own.and_then(|own| named_squares(&own, size).or_else(|| numbered_runs(&own).pop()));
    match order {
        Some(order) if order.len() == place.len() => {
            order.into_iter().map(|nth| place[nth]).collect()
        }
        _ => place,
    }
}

/// Whether `cells` are `0,1,2`…, as pandas names the columns of a table, perhaps after its index.
pub(super) fn is_numbering(cells: &[String]) -> bool {
    let numbers = cells.strip_prefix(&[String::new()]).unwrap_or(cells);
    numbers.len() > 2 && numbers.iter().zip(0..).all(|(cell, nth)| *cell == u32::to_string(&nth))
}
