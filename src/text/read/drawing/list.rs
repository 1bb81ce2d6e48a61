//! A bracketed list over several lines, as Python, numpy and JSON print one.

use super::block::{Content, Drawing};
use super::labels::Labels;
use super::layout::Interior;
use super::line::DrawnLine;
use crate::text::read::span::Span;
use crate::text::read::spelling::{Grammar, is_list};

/// How many more brackets `span` opens than it closes.
pub(crate) fn bracket_depth(span: Span<'_>) -> isize {
    let count = |brackets: &str| span.text.iter().filter(|sign| brackets.contains(**sign)).count();
    count("[(") as isize - count("])") as isize
}

/// Whether `span` begins a list, and breaks off where a printer would.
pub(crate) fn opens_list(span: Span<'_>) -> bool {
    is_list(span)
        && bracket_depth(span) > 0
        && matches!(span.text.last(), Some('[' | '(' | ']' | ')' | ','))
}

/// Reads `lines` as if they were one.
pub(crate) fn read_list<'a>(grammar: &Grammar, lines: &'a [DrawnLine]) -> Content<'a> {
    let first = &lines[0];
    let refuse = |line: &DrawnLine, (offset, fault)| {
        Content::Refused(first.place.line, (line.place_at(offset), fault))
    };
    if let Some((line, miss)) = lines.iter().find_map(|line| Some((line, line.fault?))) {
        return refuse(line, miss);
    }
    let joined = lines.iter().map(|line| line.span().text).collect::<Vec<_>>().join(&' ');
    let span = Span { text: &joined, start: 0 };
    match grammar.spell(span).and_then(|squares| grammar.require_board(squares, span)) {
        Ok(squares) => {
            // Every line is listed, since a fault in its signs may be on any of them.
            let mut rows: Vec<_> =
                lines.iter().map(|line| (line, line.span(), Default::default())).collect();
            rows[0].2 = squares;
            let (interior, labels) = (Interior::COMPACT, Labels::default());
            Content::Drawing(Drawing { rows, interior, labels })
        }
        Err((mut offset, fault)) => {
            let mut line = first;
            for next in &lines[1..] {
                let Some(beyond) = offset.checked_sub(line.span().text.len() + 1) else { break };
                (offset, line) = (beyond, next);
            }
            refuse(line, (line.place.offset + offset, fault))
        }
    }
}
