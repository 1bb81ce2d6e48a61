//! Files of games whose kind and layout must be recognised, with games of unequal length of which any
//! may be spoiled.

use arbitrary::Arbitrary;
use oxo_judge::{BoardReader, Diagnostic, InputKind, RecordOptions, Size, Square};

use super::grades::plain_fault;
use super::writing::Style;
use crate::common::inputs::near_miss;
use crate::common::plain::Grid;
use crate::common::skipping::skip;

#[derive(Arbitrary, Debug)]
pub(super) struct File {
    form: Form,
    skips_text: bool,
    /// Each is the start of one game, of so many moves.
    later_games: Vec<(u8, Option<Slip>)>,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Lines,
    Cell(Name),
    /// With the way in which they are named.
    Columns(u8),
    JsonField(Name),
    JsonKeys,
    JsonArray,
    JsonLines,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
enum Slip {
    NoMove,
    MoveAfterEnd,
    TextBefore,
}

impl File {
    /// Every game is `game`, or the start of it.
    pub fn check(&self, style: Style, game: &[Square], size: Size) {
        // A file is known by games of several moves, which are all on the board.
        let on_board = game.iter().take_while(|square| square.row < size.rows()).count();
        if on_board < 3 {
            return skip();
        }
        let mut lines = Vec::from_iter(self.opening(game.len() + 2));
        let (mut expected, mut skipped) = (Vec::new(), 0);
        let later = self.later_games.iter().take(6);
        let later = later.map(|&(length, slip)| (1 + usize::from(length) % game.len(), slip));
        for (nth, (length, slip)) in [(on_board, None); 2].into_iter().chain(later).enumerate() {
            let mut words = Vec::from_iter(game[..length].iter().map(|&it| style.word(it, size)));
            let mut read = Ok(game[..length].to_vec());
            match slip {
                Some(Slip::TextBefore) if self.skips_text && self.form != Form::JsonArray => {
                    lines.push("Running".into());
                    skipped += 1;
                }
                // A line with only one move beside its slip may be skipped as text.
                Some(Slip::NoMove | Slip::MoveAfterEnd) if length > 1 => {
                    let last = words[length - 1].clone();
                    words.extend([
                        if slip == Some(Slip::NoMove) { "4.5" } else { "null" }.into(),
                        last,
                    ]);
                    read = Err("bad-move".to_owned());
                }
                _ => {}
            }
            lines.push(self.record(nth, style, &words));
            expected.push((lines.len() as u64, read));
        }
        let file = match self.form {
            Form::JsonArray => format!("[{}]", lines.join(",\n")),
            _ => lines.join("\n"),
        };

        let mut options = RecordOptions::default();
        (options.games, options.size, options.notation) = (true, size, style.notation());
        (options.skip_text, options.is_notation_known) = (self.skips_text, true);
        let other_name = match self.form {
            Form::Cell(field) | Form::JsonField(field) => field.slip.map(|_| field.text()),
            _ => None,
        };
        let is_numbering = self.form == Form::Lines && is_numbering(&lines[0]);
        if other_name.is_some() || is_numbering {
            let refusal =
                BoardReader::open(file.as_bytes(), &options).expect_err(&file).to_string();
            let cause = other_name.as_ref().map_or("pandas".into(), |name| format!("{name} ("));
            assert!(refusal.contains(&cause), "{refusal}");
            options.column = other_name;
            options.kind = is_numbering.then_some(InputKind::Text);
        }
        let opened = BoardReader::open(file.as_bytes(), &options);
        let mut reader = opened.unwrap_or_else(|why| panic!("{why} in\n{file}"));
        let found = reader.by_ref().flatten().map(|record| {
            let code = |fault: Diagnostic| {
                assert_eq!(fault.line(), record.line, "{file}");
                fault.code().to_owned()
            };
            (record.line, record.moves.map_err(code))
        });
        assert_eq!(found.collect::<Vec<_>>(), expected, "{file}");
        assert_eq!(reader.note(), None, "{file}");
        assert_eq!(reader.skipped_lines(), skipped, "{file}");
        let games = Vec::from_iter(expected.into_iter().filter_map(|(_, read)| read.ok()));
        let is_doubtful = is_doubtful(&games, size, false);
        let warnings = reader.warnings().iter().map(Diagnostic::code);
        assert!(
            warnings.eq(is_doubtful.then_some("doubtful-input")),
            "{file}\n{:?}",
            reader.warnings()
        );
    }

    fn opening(&self, most_moves: usize) -> Option<String> {
        match self.form {
            Form::Cell(field) => Some(format!("name,{}", field.text())),
            Form::Columns(naming) => {
                let stem = ["move_", "MOVE", "Move "][usize::from(naming % 3)];
                let numbers = (naming / 3 % 2..).take(most_moves);
                let names = numbers.map(|nth| format!(",{stem}{nth}"));
                Some(format!("id{}", String::from_iter(names)))
            }
            _ => None,
        }
    }

    fn record(&self, nth: usize, style: Style, words: &[String]) -> String {
        let quoted = Vec::from_iter(words.iter().map(|word| format!("\"{word}\"")));
        let list = quoted.join(",");
        match self.form {
            Form::Lines => style.line(words),
            // With those in its cells, it could be a table that they separate.
            Form::Cell { .. } => format!("ann,\"{}\"", style.line(words).replace(['\t', ';'], " ")),
            Form::Columns(_) => format!("game{nth},{list}"),
            Form::JsonField(field) if nth.is_multiple_of(2) => {
                format!(r#"{{"n":"ann","{}":[{list}]}}"#, field.text())
            }
            Form::JsonField(field) => {
                format!(r#"{{"{}":"{}"}}"#, field.text(), words.join(" "))
            }
            Form::JsonKeys => {
                let members =
                    (1..).zip(quoted).map(|(number, word)| format!("\"m{number}\":{word}"));
                let mut members = Vec::from_iter(members);
                // A key that other records have may be left out, which ends the game as `null` does.
                members.retain(|member| {
                    nth.is_multiple_of(2) || !member.starts_with(r#""m3":"null""#)
                });
                let rotation = nth % members.len();
                members.rotate_left(rotation);
                format!("{{{}}}", members.join(","))
            }
            Form::JsonArray | Form::JsonLines => format!("[{list}]"),
        }
    }
}

/// Whether `line` is `0,1,2`…, as pandas writes a header.
fn is_numbering(line: &str) -> bool {
    let cells = Vec::from_iter(line.split([',', ';', '\t']).map(|it| it.trim().trim_matches('"')));
    cells.len() > 2 && cells.iter().enumerate().all(|(nth, cell)| *cell == nth.to_string())
}

/// That of the field that holds the games: a usual one, or one that is a slip away.
#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
struct Name {
    usual: u8,
    slip: Option<u8>,
}

impl Name {
    fn text(self) -> String {
        let usual = ["moves", "History", "MOVE_HISTORY"][usize::from(self.usual % 3)];
        self.slip.map_or(usual.into(), |slip| near_miss(usual, slip))
    }
}

/// Whether most `games` are illegal, or many of their moves are off the board.
pub(super) fn is_doubtful(games: &[Vec<Square>], size: Size, has_retries: bool) -> bool {
    let is_illegal = |game: &&Vec<Square>| {
        let (mut grid, mut faults) = (Grid::empty(size), 0);
        for &square in *game {
            match plain_fault(&grid, square) {
                None => grid = grid.play(square),
                Some(_) => faults += 1,
            }
        }
        faults > if has_retries { game.len() / 2 } else { 0 }
    };
    let moves = games.concat();
    let off_board = moves.iter().filter(|square| square.row >= size.rows()).count();
    off_board > 0 && off_board == moves.len()
        || games.len() > 1
            && (2 * games.iter().filter(is_illegal).count() > games.len()
                || off_board * if has_retries { 2 } else { 10 } >= moves.len())
}
