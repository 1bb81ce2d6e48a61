//! Drawings that each have a style of their own, with a blank line after each, which makes every edge
//! certain. So each must give just its board, or only errors if it is damaged, on the line of its first row.

use arbitrary::Arbitrary;
use oxo_judge::{BoardReader, InputKind, RecordOptions};

use super::style::Style;

#[derive(Arbitrary, Debug)]
pub(super) struct Medley {
    /// The file has all its drawings so many times, to pass the block and the opening.
    rounds: u8,
    skips_text: bool,
    first: Drawing,
    later: Vec<Drawing>,
}

#[derive(Arbitrary, Debug)]
struct Drawing {
    style: Style,
    form: Form,
    squares: [u8; 9],
    damage: Option<Damage>,
    has_caption: bool,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    WithDots,
    WithSpaces,
    /// As numpy prints it.
    List,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Damage {
    BadSquare(u8),
    /// The line of the centre is made too long.
    Overlong,
}

impl Medley {
    pub fn check(&self) {
        let drawings = Vec::from_iter([&self.first].into_iter().chain(&self.later).take(6));
        let rounds = if self.rounds > 240 { 12 } else { 1 };
        let (mut lines, mut expected, mut captions) = (Vec::new(), Vec::new(), 0);
        for drawing in drawings.iter().cycle().take(rounds * drawings.len()) {
            if drawing.has_caption && self.skips_text {
                lines.push("The next position".to_owned());
                captions += 1;
            }
            let style = drawing.style.made_plain();
            let damage = drawing.damage;
            // After a line that cannot be read, the last row of a list is other text.
            let is_list = drawing.form == Form::List && !matches!(damage, Some(Damage::Overlong));
            let mut squares =
                drawing.squares.map(|square| ['.', 'X', 'O'][usize::from(square % 3)]);
            let board =
                if is_list { Some(String::from_iter(squares)) } else { style.placed(&squares, 3) };
            match damage {
                Some(Damage::BadSquare(index)) => squares[usize::from(index % 9)] = '?',
                Some(Damage::Overlong) => squares[4] = '~',
                None => {}
            }
            let dotted = if is_list { as_list(&squares) } else { style.draw(&squares, 3) };
            let above =
                dotted.iter().take_while(|line| !line.contains(['.', 'X', 'O', '?'])).count();
            let has_spaces = drawing.form == Form::WithSpaces && damage.is_none();
            let drawn = if has_spaces { style.with_spaces().draw(&squares, 3) } else { dotted };
            let first = lines.len() as u64 + 1;
            lines.extend(drawn.iter().map(|line| line.replace('~', &"X".repeat(4097))));
            let is_exact = match damage {
                None => true,
                Some(damage) => matches!(damage, Damage::BadSquare(_)) && style.has_evident_rows(),
            };
            let first_row = first + above as u64;
            let its_lines =
                if is_exact { first_row..=first_row } else { first..=lines.len() as u64 };
            expected.push((its_lines, board.filter(|_| damage.is_none())));
            lines.push(String::new());
        }

        let (file, mut options) = (lines.join("\n"), RecordOptions::default());
        (options.kind, options.skip_text) = (Some(InputKind::Text), self.skips_text);
        options.is_first_known = true;
        let mut reader = BoardReader::open(file.as_bytes(), &options).expect("text always opens");
        let mut records: Vec<_> = reader.by_ref().flatten().collect();
        // Where it is in doubt which lines are rows, each part may have an error of its own.
        let are_in_one =
            |line, other| expected.iter().any(|(it, _)| it.contains(&line) && it.contains(&other));
        records.dedup_by(|next, first| next.board.is_err() && are_in_one(first.line, next.line));
        let shown = file.replace(&"X".repeat(4097), "~");
        assert_eq!(records.len(), expected.len(), "{shown}\n{records:?}");
        for (record, (its_lines, board)) in records.iter().zip(expected) {
            let found = record.board.as_ref().ok().map(ToString::to_string);
            assert!(its_lines.contains(&record.line) && found == board, "{shown}\n{record:?}");
        }
        assert_eq!(reader.skipped_lines(), captions, "{shown}");
        let warnings = reader.warnings();
        assert!(warnings.iter().all(|it| it.code() == "doubtful-input"), "{shown}\n{warnings:?}");
    }
}

fn as_list(squares: &[char]) -> Vec<String> {
    let row = |row: &[char]| format!("['{}' '{}' '{}']", row[0], row[1], row[2]);
    let rows = Vec::from_iter(squares.chunks(3).map(row));
    format!("[{}]", rows.join("\n ")).lines().map(String::from).collect()
}
