//! Every line that is not blank belongs to a record, to the structure or to what was set aside, as
//! `docs/analyze.md` says under "Nothing is lost in silence".

use oxo_judge::fuzzing::{Account, KEEPS_ENTRIES, RecordInternals, UserData, ledger};
use oxo_judge::{BoardReader, InputKind, Marks, Record, RecordOptions};

use crate::text::observe::split_lines;

/// A header, the rule under it, and a line that names the separator.
const MOST_HEADER_LINES: usize = 3;

pub(crate) fn assert_every_line_is_accounted_for(file: &[u8], options: &RecordOptions) {
    KEEPS_ENTRIES.set(true);
    let read = BoardReader::open(file, options).map(|mut reader| {
        let records: Vec<Record> = reader.by_ref().flatten().collect();
        (reader, records)
    });
    KEEPS_ENTRIES.set(false);
    // A refusal of the whole file is not silent.
    let Ok((reader, records)) = read else { return };
    let (lines, entries) = (split_lines(file), &ledger(&reader).entries);
    let context = || format!("{lines:?} under {options:?} gave {entries:?} and {records:?}");
    let unread_from = reader.unread_from().unwrap_or(u64::MAX);
    assert!(unread_from == u64::MAX || records.iter().any(is_faulty), "{}", context());

    let is_json =
        options.kind == Some(InputKind::Json) || file.contains(&b'[') || file.contains(&b'{');
    let has_cells = records.iter().any(|record| matches!(record.data(), UserData::Cells(_)));
    let (mut skipped, mut headers) = (0, Vec::new());
    for (number, line) in (1..unread_from).zip(&lines) {
        let of_line = entries.iter().filter(|(lines, _)| lines.contains(&number));
        let accounts: Vec<Account> = of_line.clone().map(|&(_, account)| account).collect();
        // One line of JSON may have brackets and several values.
        let own: Vec<_> = accounts.iter().filter(|&&it| it != Account::Structure).collect();
        let is_shared = own.iter().any(|other| *other != own[0]);
        // The readers see a comment or a fence as a blank line, which a title or a record may hold.
        let is_wrapping = line.starts_with(['%', '`', '~']) && accounts.len() > 1;
        assert!(!is_shared || is_json || is_wrapping, "line {number} is shared: {}", context());
        if is_wrapping && has_cells && accounts.contains(&Account::Record) {
            let is_warned = reader.warnings().iter().any(|warning| warning.code() == "bad-record");
            assert!(is_warned, "line {number} is cut from its cell: {}", context());
        }
        skipped += own.iter().filter(|&&&account| account == Account::Skipped).count() as u64;
        match own.first() {
            _ if accounts.is_empty() => {
                assert!(is_blank(line), "line {number} is lost: {}", context())
            }

            Some(Account::Warned) => {
                let is_warned = reader.warnings().iter().any(|warning| warning.line() <= number);
                assert!(is_warned, "line {number} has no warning: {}", context());
            }
            Some(_) => {}
            None if could_be_record(line, options) => {
                // A header may have line ends within its quotes.
                headers.extend(of_line.map(|(lines, _)| *lines.start()).min());
            }
            None => {}
        }
    }
    headers.dedup();
    assert!(unread_from < u64::MAX || reader.skipped_lines() == skipped, "{}", context());
    let first_record = records.first().map_or(u64::MAX, |record| record.line);
    let is_table = records.iter().all(|record| !matches!(record.data(), UserData::Json(_)));
    let may_be_header = |&number: &u64| is_table && number < first_record;
    assert!(
        headers.len() <= MOST_HEADER_LINES && headers.iter().all(may_be_header),
        "lines {headers:?} are no structure: {}",
        context()
    );
    // A fast path that takes no board enters no lines.
    for (lines, _) in
        entries.iter().filter(|(lines, it)| *it == Account::Record && !lines.is_empty())
    {
        // A game of several records has its row on the line of its first.
        let is_row =
            |line| lines.contains(&line) || options.game_column.is_some() && line < *lines.start();
        let has_row = records.iter().any(|record| is_row(record.line));
        assert!(has_row, "lines {lines:?} have no row: {}", context());
    }
}

fn is_faulty(record: &Record) -> bool {
    record.board.is_err() || record.moves.is_err()
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// Whether `line` has a mark or a move, and so is no border, bracket, count, fence or declaration.
fn could_be_record(line: &str, options: &RecordOptions) -> bool {
    let words = || line.split(|sign: char| !sign.is_alphanumeric() && sign != '.');
    // On a fence, anything short of a board may be the name of a language.
    let least = if line.starts_with(['`', '~']) { 9 } else { 1 };
    if least > 1 && options.marks != Marks::default() {
        // The letters below then need not spell a board.
        return false;
    }
    let is_marks = |word: &str| {
        word.len() >= least
            && word.contains(['X', 'O', 'x', 'o'])
            && word.chars().all(|sign| "XOBxob.".contains(sign))
    };
    let is_move = |word: &str| least == 1 && matches!(word.as_bytes(), [b'a'..=b'c', b'1'..=b'3']);
    !line.trim_start().starts_with('@')
        && if options.games { words().any(is_move) } else { words().any(is_marks) }
}
