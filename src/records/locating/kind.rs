//! Tells text, tables and JSON apart.

use super::contents::Contents;
use super::framing::is_json;
use super::json;
use super::layout::{Layout, Place};
use super::names::is_numbering;
use super::opening::{Extent, Opening};
use super::table::{ONE_COLUMN, Table};
use super::table_layout::skipped_title;
use crate::records::formats::{Format, Row, Selector};
use crate::records::open_error::OpenError;
use crate::records::options::InputKind;
use crate::text::{Code, Diagnostic, Notation, Setting};

pub(crate) enum Located {
    /// Boards on lines or in grids, for the parser of contest files.
    List,
    Rows(Box<Layout>),
    /// Only more of the input can tell.
    NotYet,
}

pub(crate) fn locate(opening: &Opening<'_>, contents: &Contents) -> Result<Located, OpenError> {
    let options = &contents.options;
    match options.kind {
        Some(InputKind::Text) if options.names_a_column() => {
            let message = "a column needs a table or JSON, but this input is read as text";
            return Err(OpenError::bad_option(Setting::InputKind(None), message.into()));
        }
        Some(InputKind::Text) => return Ok(as_text(contents)),
        _ if opening.extent == Extent::SoFar && !is_waiting(opening, contents) => {
            return Ok(Located::NotYet);
        }
        Some(InputKind::Table) => {}
        _ if opening.attributes.is_some() => {}
        _ => {
            if let Some(located) = as_json(opening, contents)? {
                return Ok(located);
            }
        }
    }
    let table = Table::of(opening, contents);
    let is_stated =
        options.kind.is_some() || options.names_a_column() || opening.attributes.is_some();
    if options.games && options.kind.is_none() && !table.is_named {
        refuse_numbering(&table)?;
    }
    let is_table = is_stated
        || if options.games { has_games(&table, opening) } else { has_boards(&table, opening) };
    if !is_table {
        return Ok(as_text(contents));
    }
    // A quote that is open may yet close on a later line.
    let has_record = |layout: &Layout| {
        let is_sound = |row: &Row| row.fault.is_none() || layout.columns.are_given;
        table.rows.last().is_some_and(|last| last.line >= layout.first_line && is_sound(last))
    };
    match table.layout() {
        Ok(layout) if opening.extent != Extent::SoFar || has_record(&layout) => {
            Ok(Located::Rows(Box::new(layout)))
        }
        Err(refusal) if opening.extent != Extent::SoFar => Err(refusal),
        _ => Ok(Located::NotYet),
    }
}

/// Whether what has arrived may be from a program that sends one record and waits for its answer.
/// That takes the kind and the column, or else a first line that is a bare board.
fn is_waiting(opening: &Opening<'_>, contents: &Contents) -> bool {
    let options = &contents.options;
    let has_whole_lines = matches!(opening.text.last(), Some(b'\n' | b'\r'));
    match options.kind {
        Some(_) => options.main_column().is_some() && has_whole_lines,
        None => !options.names_a_column() && begins_with_bare_board(opening, contents),
    }
}

fn begins_with_bare_board(opening: &Opening<'_>, contents: &Contents) -> bool {
    let length = contents.options.size.squares() as usize;
    let Some((line, [b'\r' | b'\n', ..])) = opening.text.split_at_checked(length) else {
        return false;
    };
    !contents.options.games
        && contents.as_list(&Opening { text: line, ..*opening }).lines.len() == 1
}

fn as_text(contents: &Contents) -> Located {
    let games = Layout::plain(Format::Lines, Place::unnamed(Selector::Indices(vec![0])));
    if contents.options.games { Located::Rows(Box::new(games)) } else { Located::List }
}

/// `None` if it is not JSON.
fn as_json(opening: &Opening<'_>, contents: &Contents) -> Result<Option<Located>, OpenError> {
    let is_title =
        |line: &[u8]| line[0] == b'%' && !contents.holds_record(&String::from_utf8_lossy(line));
    let below = opening.after(is_title);
    if contents.options.kind == Some(InputKind::Json) || is_json(&below, contents) {
        return match json::layout(&below, contents) {
            Ok(Some(mut layout)) => {
                if below.text.len() < opening.text.len() {
                    layout.warnings.push(skipped_title(opening.first_line_number()));
                }
                Ok(Some(Located::Rows(Box::new(layout))))
            }
            Err(refusal) if opening.extent != Extent::SoFar => Err(refusal),
            _ => Ok(Some(Located::NotYet)),
        };
    }
    let below = opening.after(|line| matches!(line, [b'%' | b'#', ..] | [b'/', b'/', ..]));
    let has_comment = below.text.len() < opening.text.len();
    if has_comment && is_json(&below, contents) && contents.as_list(opening).lines.is_empty() {
        let help = "delete every such line, since JSON has none";
        let refusal = Diagnostic::new(Code::BadRecord, "found JSON under a comment", help);
        return Err(OpenError::NoBoards(refusal));
    }
    Ok(None)
}

/// It is a table if that reading finds more boards than the reading as a list, or as many and a header.
fn has_boards(table: &Table<'_>, opening: &Opening<'_>) -> bool {
    let contents = table.contents;
    // Three grids side by side would pass for a column for each square. As text, they are refused.
    let has_grids = |line| contents.cells.has_grids_side_by_side(&String::from_utf8_lossy(line));
    let may_be_grids = table.format == Format::Delimited(b' ') && !table.is_named;
    if begins_with_bare_board(opening, contents)
        || may_be_grids && opening.trimmed_lines().any(has_grids)
    {
        return false;
    }
    let mut listed = contents.as_list(opening).lines;
    // A board that is drawn inside a quoted cell is no record of a list.
    listed.retain(|&line| table.rows.binary_search_by_key(&line, |row| row.line).is_ok());
    let is_count_or_end = |row: &Row| {
        let word = row.cells().cell(0);
        let is_count = word.trim().parse::<u32>().is_ok() && !contents.options.marks.are_given();
        row.cells().filled() == 1 && (is_count || word.trim().eq_ignore_ascii_case("end"))
    };
    let is_contest_file = !listed.is_empty() && table.rows.iter().any(is_count_or_end);
    match table.header.map(|header| table.rows[header].cells()) {
        Some(header) if header.len() == 1 => {
            let is_record =
                |line: &u64| table.records.iter().any(|&it| table.rows[it].line == *line);
            let is_name =
                table.is_named || contents.is_name(&header.cell(0)) && !contents.options.skip_text;
            is_name
                && is_one_word(&header.cell(0))
                && (table.is_named && listed.is_empty()
                    || !table.records.is_empty() && listed.iter().all(is_record))
                && !is_contest_file
        }
        Some(_) if !is_contest_file => table.records.len() >= listed.len(),
        _ => table.records.len() > listed.len() && table.width() > 1,
    }
}

/// It is a table if it has a header, or has separators and no line is a game.
fn has_games(table: &Table<'_>, opening: &Opening<'_>) -> bool {
    let contents = table.contents;
    let is_game = |line: &[u8]| contents.is_game(&String::from_utf8_lossy(line));
    let has_game = opening.trimmed_lines().any(is_game);
    // In `7,4 0 8`, the first number may be an id.
    let is_by_index = matches!(contents.options.notation, Notation::Index0 | Notation::Index1);
    let has_game_in_a_cell = |row: &Row| match &row.cells().words()[..] {
        [id, rest @ ..] => is_one_word(id) && rest.iter().any(|it| contents.count_moves(it) > 1),
        [] => false,
    };
    // On a wide board, `m1` and `m2` are squares too.
    let has_other_square =
        |name: &String| !name.starts_with(['m', 'M']) && name.starts_with(char::is_alphabetic);
    match table.header.map(|header| table.rows[header].cells()) {
        Some(header) if table.is_named => {
            !(is_game(opening.first_line()) && header.words().iter().any(has_other_square))
        }
        _ if table.is_named => true,
        Some(_) if contents.options.skip_text && has_game => false,
        Some(header) if table.format == ONE_COLUMN => {
            is_one_word(&header.cell(0)) && !table.records.is_empty()
        }
        Some(_) => !is_game(opening.first_line()),
        None if table.format == ONE_COLUMN => false,
        None => !has_game || is_by_index && table.rows.iter().all(has_game_in_a_cell),
    }
}

fn is_one_word(name: &str) -> bool {
    !name.trim().contains([' ', ':'])
}

fn refuse_numbering(table: &Table<'_>) -> Result<(), OpenError> {
    let Some(first) = table.rows.first().filter(|row| is_numbering(&row.cells().words())) else {
        return Ok(());
    };
    let message = "this line could be a game, or the header that pandas writes";
    let doubt = Diagnostic::new(Code::DoubtfulInput, message, "")
        .suggest("if it is a game, give", Setting::InputKind(Some("text".into())))
        .suggest("if it is a header, give", Setting::InputKind(Some("csv".into())));
    Err(OpenError::Malformed(doubt.at(first.line, 0)))
}
