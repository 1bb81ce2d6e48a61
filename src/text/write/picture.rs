//! Boards as SVG pictures. Every word in one is Oxo's own, so none needs escaping.
//!
//! A picture has its own background, so that it reads the same on a light page and a dark one.
//! Whatever a colour says, a shape or a word says too.

use crate::game::{Board, Outcome, Player, Square};
use crate::problem::{Explanation, Grade, MoveValue, Review};
use crate::text::Audience;
use crate::text::names::column_name;

const CELL: u32 = 72;
const MARGIN: u32 = 32;
const LEAST_WIDTH: u32 = 440;
const LINE_HEIGHT: u32 = 20;
/// More than most letters of the caption take.
const LETTER_WIDTH: u32 = 8;

const INK: &str = "#1f2328";
const FAINT: &str = "#59636e";
const MISTAKE: &str = "#cf222e";
const WIN: &str = "#fae17d";

impl Review {
    /// The board with numbered marks, a stroke through any winning line, and a caption. A mistake is
    /// in a dashed ring, and an undecided move in a dotted one.
    pub fn to_svg(&self) -> String {
        let note = |square| {
            let Some(each) = self.move_at(square) else { return String::new() };
            let ring = |colour, dashes| {
                format!(
                    r#"<circle r="27" fill="none" stroke="{colour}" stroke-width="3" stroke-dasharray="{dashes}"/>"#
                )
            };
            let (ring, colour) = match each.grade {
                Grade::Mistake => (ring(MISTAKE, "7 4"), MISTAKE),
                Grade::Undecided => (ring(FAINT, "2 5"), FAINT),
                _ => (String::new(), INK),
            };
            format!(
                r#"{ring}<text x="-33" y="-23" font-size="12" font-weight="bold" text-anchor="start" fill="{colour}">{}{}</text>"#,
                each.number,
                each.flag()
            )
        };
        picture(self.analysis.board, note, &self.sentences())
    }
}

impl Explanation {
    /// The board with the value of each move in its blank, the best in bold, and a caption.
    pub fn to_svg(&self) -> String {
        let note = |square| {
            let value = self.moves.iter().find(|value| value.square == square);
            let is_best = |value: &MoveValue| value.outcome.map(Into::into) == Some(self.answer);
            value.map(|value| value_label(value, is_best(value))).unwrap_or_default()
        };
        picture(self.board, note, &[self.summary(Audience::Shell)])
    }
}

/// A board with nothing but a caption.
pub(crate) fn board_picture(board: Board, caption: String) -> String {
    picture(board, |_| String::new(), &[caption])
}

fn value_label(value: &MoveValue, is_best: bool) -> String {
    let style = if is_best { r#"font-weight="bold""#.into() } else { format!(r#"fill="{FAINT}""#) };
    let word = value.outcome.map_or("unknown".into(), |outcome| outcome.to_string());
    match (value.outcome, value.plies) {
        (Some(Outcome::Win(_)), Some(plies)) => {
            format!(r#"<text y="-3" {style}>{word}</text><text y="14" {style}>in {plies}</text>"#)
        }
        _ => format!(r#"<text y="5" {style}>{word}</text>"#),
    }
}

/// `note` gives what else to draw in a square, about its centre.
fn picture(board: Board, note: impl Fn(Square) -> String, caption: &[String]) -> String {
    let size = board.size();
    let width = LEAST_WIDTH.max(size.columns() * CELL + 2 * MARGIN);
    let left = (width - size.columns() * CELL) / 2;
    let centre = |start: u32, nth: u32| start + nth * CELL + CELL / 2;
    let label = |x: u32, y: u32, name: String| {
        format!(r#"<text x="{x}" y="{y}" fill="{FAINT}">{name}</text>"#)
    };

    let mut parts = Vec::new();
    for column in 0..size.columns() {
        parts.push(label(centre(left, column), MARGIN - 10, column_name(column)));
    }
    for row in 0..size.rows() {
        parts.push(label(left - 16, centre(MARGIN, row) + 5, (row + 1).to_string()));
    }
    for line in [Player::X, Player::O].into_iter().flat_map(|player| board.lines(player)) {
        let point = |square: &Square| {
            format!("{},{}", centre(left, square.column), centre(MARGIN, square.row))
        };
        let points: Vec<String> = Square::all_in(line, size).iter().map(point).collect();
        parts.push(format!(
            r#"<polyline points="{}" fill="none" stroke="{WIN}" stroke-width="22" stroke-linecap="round"/>"#,
            points.join(" ")
        ));
    }
    for square in (0..size.squares() as usize).map(|index| Square::at(index, size)) {
        let (x, y) = (centre(left, square.column), centre(MARGIN, square.row));
        let (mark, note) = (mark(board.get(square)), note(square));
        parts.push(format!(
            r##"<g transform="translate({x} {y})"><rect x="-36" y="-36" width="{CELL}" height="{CELL}" fill="none" stroke="#8c959f"/>{mark}{note}</g>"##
        ));
    }
    let mut bottom = MARGIN + size.rows() * CELL + 10;
    let letters = (width - MARGIN) / LETTER_WIDTH;
    for line in caption.iter().flat_map(|sentence| textwrap::wrap(sentence, letters as usize)) {
        bottom += LINE_HEIGHT;
        parts.push(format!(r#"<text x="{}" y="{bottom}">{line}</text>"#, width / 2));
    }

    let (height, title, parts) = (bottom + LINE_HEIGHT, caption.join(" "), parts.join("\n"));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="14" text-anchor="middle" fill="{INK}">
<title>{title}</title>
<rect width="{width}" height="{height}" rx="8" fill="#ffffff"/>
{parts}
</svg>
"##
    )
}

fn mark(player: Option<Player>) -> &'static str {
    match player {
        Some(Player::X) => {
            r##"<path d="M-13 -13L13 13M13 -13L-13 13" stroke="#0550ae" stroke-width="5" stroke-linecap="round"/>"##
        }
        Some(Player::O) => r##"<circle r="15" fill="none" stroke="#953800" stroke-width="5"/>"##,
        None => "",
    }
}
