//! What an input with no boards or games seems to hold instead.

use std::collections::BTreeSet;

use super::open_error::list_of;
use crate::game::Size;
use crate::text::{Code, Diagnostic, Setting, looks_like_moves};

/// `log_flags` would read it, if each of its records is a move.
pub(super) fn no_games(found: &str, log_flags: Option<Setting>) -> Diagnostic {
    let fault = Diagnostic::new(Code::BadMove, format!("found no games in {found}"), "");
    match log_flags {
        Some(flags) => fault.suggest("if each record is one move, give", flags),
        None => fault
            .suggest("say where they are with", Setting::Column(None))
            .suggest("if each record is one move, give", Setting::log_of_moves())
            .suggest("if these are boards, use", Setting::Records),
    }
}

/// Why there are no boards in the fields that were `found`. Each of the `records` is the text of those.
pub(super) fn no_boards(found: &str, records: &[Vec<String>], size: Size) -> Diagnostic {
    let is_common = |test: &dyn Fn(&[String]) -> bool| {
        2 * records.iter().filter(|cells| test(cells)).count() > records.len()
    };
    let fault = |message: &str, help: &str| Diagnostic::new(Code::MissingBoard, message, help);
    let holds_moves = |cells: &[String]| {
        let is_move = |cell: &String| cell.len() <= 3 && cell.ends_with(char::is_numeric);
        let mut runs = cells.split(|cell| !is_move(cell)).map(|run| run.join(" "));
        cells.iter().any(|cell| looks_like_moves(cell, size))
            || runs.any(|run| looks_like_moves(&run, size))
    };
    if is_common(&|cells| cells.iter().any(|cell| cell.contains("\\n"))) {
        fault(
            "found no boards, but cells that hold a backslash and an 'n' where line ends belong",
            r#"make them slashes: sed 's| *\\n"|"|; s| *\\n|/|g'"#,
        )
    } else if let Some(signs) = three_signs(records, size.squares() as usize) {
        let message = format!("found no boards, but squares with the signs {}", list_of(&signs));
        let marks = Setting::Marks(Some(in_likely_order(&signs)));
        fault(&message, "").suggest("if those are X, O and a blank, in this order, use", marks)
    } else if is_common(&holds_moves) {
        fault("found no boards, but what look like moves", "")
            .suggest("to grade games, use", Setting::Games)
    } else {
        fault(&format!("found no {}x{} boards in {found}", size.rows(), size.columns()), "")
            .suggest("say where they are with", Setting::Column(None))
            .suggest("say what their signs mean with", Setting::Marks(None))
            .suggest("or give", Setting::TheirSize)
    }
}

/// The signs in the first run of so many `squares` that has two or three, over all the `records`.
fn three_signs(records: &[Vec<String>], squares: usize) -> Option<BTreeSet<String>> {
    let width = records.iter().map(Vec::len).min()?;
    let signs_in = |column: usize| records.iter().map(move |cells| cells[column].trim());
    let columns: Vec<BTreeSet<&str>> =
        (0..width).map(|column| signs_in(column).collect()).collect();
    let is_sign = |sign: &&str| {
        sign.len() <= 8 && sign.chars().all(|sign| sign.is_ascii_graphic() && sign != ',')
    };
    columns.windows(squares).find_map(|run| {
        let signs: BTreeSet<&str> =
            run.iter().flat_map(|signs| signs.iter().take(4)).copied().collect();
        ((2..=3).contains(&signs.len()) && signs.iter().all(is_sign))
            .then(|| signs.into_iter().map(String::from).collect())
    })
}

/// As a value for the marks: X, O and the blank, by the commonest conventions.
fn in_likely_order(signs: &BTreeSet<String>) -> String {
    let conventions = [["1", "-1", "0"], ["1", "2", "0"]];
    let fits =
        |convention: &&[&str; 3]| signs.iter().all(|sign| convention.contains(&sign.as_str()));
    if let Some(convention) = conventions.iter().find(fits) {
        return convention.join(",");
    }
    let mut signs: Vec<&str> = signs.iter().map(String::as_str).collect();
    signs.sort_by_key(|sign| {
        ["x", "o"].iter().position(|mark| sign.eq_ignore_ascii_case(mark)).unwrap_or(2)
    });
    signs.join(",")
}
