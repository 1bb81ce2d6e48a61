//! Logs of play in each form that a flag reads, with games of unequal length of which any may be spoiled.

use arbitrary::Arbitrary;
use oxo_judge::{
    BoardReader, Diagnostic, InputKind, Notation, Player, RecordOptions, Size, Square,
};

use super::files::is_doubtful;
use super::grades::plain_fault;
use super::grammar::square;
use crate::common::plain::Grid;
use crate::common::skipping::skip;

#[derive(Arbitrary, Debug)]
pub(super) struct Log {
    form: Form,
    has_retries: bool,
    has_numbered_players: bool,
    games: Vec<Game>,
}

#[derive(Arbitrary, Debug)]
struct Game {
    is_o_first: bool,
    /// With the attempt that it falls on.
    damage: Option<(Damage, u8)>,
    /// Each is an index, or one that is beyond the board or names nothing.
    first_attempt: u8,
    later_attempts: Vec<u8>,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    CsvRows,
    JsonRows,
    Objects,
    ObjectsInACell,
    Tuples,
    PaddedColumns,
    PaddedLists,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
enum Damage {
    OutOfTurn,
    UnknownPlayer,
    FirstIdAgain,
    NoMove,
    /// A record that is not even known to be of its game follows the first move.
    BrokenRecord,
    /// One stands before the game, and after one that is over.
    BrokenRecordBefore,
    MoveAfterPadding,
}

type Attempt = (Player, Option<(u32, u32)>);

const MOST_ATTEMPTS: usize = 14;
/// These are written as the pair -1, -1 and as a word.
const PADDING: (u32, u32) = (77, 77);
const WORD: (u32, u32) = (88, 88);

impl Log {
    /// The attempts of each game, and whether it is over, by the plain rules. Without retries, an illegal one is the last.
    fn played(&self) -> Vec<(Vec<Attempt>, bool)> {
        let game = |(nth, game): (usize, &Game)| {
            let (mut grid, mut attempts) = (Grid::empty(Size::CLASSIC), Vec::new());
            // A list of moves is known by its first.
            let first = game.first_attempt % if nth == 0 { 9 } else { 10 };
            for choice in [first].iter().chain(&game.later_attempts).take(MOST_ATTEMPTS) {
                let choice = u32::from(choice % 11);
                let player =
                    if (grid.mover() == b'O') == game.is_o_first { Player::X } else { Player::O };
                let names_nothing = choice == 10
                    && self.has_retries
                    && self.names_each_player()
                    && grid.outcome().is_none();
                let place = (!names_nothing).then_some((choice / 3, choice % 3));
                attempts.push((player, place));
                match place.is_some() && plain_fault(&grid, square(place)).is_none() {
                    true => grid = grid.play(square(place)),
                    false if self.has_retries => {}
                    false => break,
                }
            }
            (attempts, grid.outcome().is_some())
        };
        self.games.iter().take(40).enumerate().map(game).collect()
    }

    fn names_each_player(&self) -> bool {
        !matches!(self.form, Form::PaddedColumns | Form::PaddedLists)
    }

    fn options(&self) -> RecordOptions {
        let mut options = RecordOptions::default();
        (options.games, options.retries, options.notation) =
            (true, self.has_retries, Notation::Pair0);
        let (game, played, to_move, padding) = match self.form {
            Form::CsvRows | Form::JsonRows => (Some("game"), Some("row..col"), "player", None),
            Form::Objects | Form::ObjectsInACell => (None, Some("row..col"), "player", None),
            Form::Tuples => (None, Some("2..3"), "1", None),
            Form::PaddedColumns => (None, None, "first", Some("---")),
            Form::PaddedLists => (None, None, "first", Some("-1")),
        };
        (options.game_column, options.played_column) =
            (game.map(Into::into), played.map(Into::into));
        (options.to_move_column, options.padding) = (Some(to_move.into()), padding.map(Into::into));
        if self.has_numbered_players {
            options.marks = "1,2,0".parse().expect("these marks are sound");
        }
        options
    }

    fn write(&self, id: usize, attempts: &[(&str, Option<(u32, u32)>)]) -> String {
        let each = |write: &dyn Fn(&str, String, String) -> String, gap: &str| {
            let item = |&(player, place): &(&str, Option<(u32, u32)>)| match place {
                Some(PADDING) => write(player, "-1".into(), "-1".into()),
                Some(WORD) => write(player, "\"up\"".into(), "1".into()),
                Some((row, column)) => write(player, row.to_string(), column.to_string()),
                None => write(player, "null".into(), "null".into()),
            };
            attempts.iter().map(item).collect::<Vec<_>>().join(gap)
        };
        let fields = |player: &str, row, column| {
            // A name's twin in another case must not be taken for it.
            format!(r#""Row":9,"col":{column},"player":"{player}","row":{row}"#)
        };
        let objects =
            || each(&|player, row, column| format!("{{{}}}", fields(player, row, column)), ",");
        let (first, unused) = (attempts[0].0, MOST_ATTEMPTS + 2 - attempts.len());
        match self.form {
            Form::CsvRows => each(
                &|player, row, column| {
                    format!("7,{column},{id},{player},{row}").replace("null", "")
                },
                "\n",
            ),
            Form::JsonRows => each(
                &|player, row, column| {
                    format!(r#"{{"game":{id},{}}}"#, fields(player, row, column))
                },
                "\n",
            ),
            Form::Objects => format!(r#"{{"id":{id},"history":[{}]}}"#, objects()),
            Form::ObjectsInACell => format!(r#"{id},"[{}]""#, objects().replace('"', "\"\"")),
            Form::Tuples => {
                let tuples =
                    each(&|player, row, column| format!(r#"["{player}",{row},{column}]"#), ",");
                format!(r#"{{"moves":[{tuples}]}}"#)
            }
            Form::PaddedColumns => {
                let moves = each(&|_, row, column| format!("{row}-{column}"), ",");
                format!(
                    "{first},{}{}",
                    moves.replace("-1--1", "---").replace('"', ""),
                    ",---".repeat(unused)
                )
            }
            Form::PaddedLists => {
                let moves = each(&|_, row, column| format!("[{row},{column}]"), ",");
                format!(r#"{{"first":"{first}","moves":[{moves}{}]}}"#, ",[-1,-1]".repeat(unused))
            }
        }
    }

    pub fn check(&self) {
        let mut file = match self.form {
            Form::CsvRows => "Game,col,game,player,row\n".into(),
            Form::ObjectsInACell => "id,moves\n".into(),
            Form::PaddedColumns => format!(
                "first{}\n",
                String::from_iter((1..=MOST_ATTEMPTS + 2).map(|nth| format!(",m{nth}")))
            ),
            _ => String::new(),
        };
        let name = |player| {
            [["X", "O"], ["1", "2"]][usize::from(self.has_numbered_players)]
                [usize::from(player == Player::O)]
        };
        let (games, mut latest_id) = (self.played(), 0);
        let (mut expected, mut with_moves) = (Vec::new(), Vec::new());
        let mut follows_end = false;
        for (nth, (attempts, is_over)) in games.iter().enumerate() {
            let mut named: Vec<_> =
                attempts.iter().map(|&(player, place)| (name(player), place)).collect();
            let (damage, at) = self.games[nth].damage.unzip();
            let (mut id, at) = (nth, usize::from(at.unwrap_or(0)) % attempts.len());
            let moves: Vec<Square> = attempts.iter().map(|&(_, place)| square(place)).collect();
            let line = file.lines().count() as u64 + 1;
            let has_rows = self.options().game_column.is_some();
            let fault_at = |nth: usize, code: &str| {
                Err((line + if has_rows { nth as u64 } else { 0 }, code.to_owned()))
            };
            let read = match damage {
                Some(Damage::OutOfTurn) if at > 0 && self.names_each_player() => {
                    named[at].0 = name(attempts[at].0.opponent());
                    fault_at(at, "bad-turn")
                }
                Some(Damage::UnknownPlayer) => {
                    let at = if self.names_each_player() { at } else { 0 };
                    named[at].0 = "nobody";
                    fault_at(at, "bad-turn")
                }
                // Right after a game with that id, it would go on with that game.
                Some(Damage::FirstIdAgain) if latest_id != 0 && has_rows => {
                    id = 0;
                    fault_at(0, "bad-record")
                }
                Some(Damage::NoMove) if at > 0 && !self.has_retries => {
                    named[at].1 = Some(WORD);
                    fault_at(at, "bad-move")
                }
                Some(Damage::BrokenRecord) if has_rows => fault_at(1, "bad-record"),
                Some(Damage::BrokenRecordBefore) if has_rows && follows_end => {
                    file += if self.form == Form::CsvRows { "7,1,,X,1\n" } else { "{}\n" };
                    fault_at(0, "bad-record")
                }
                Some(Damage::MoveAfterPadding) if !self.names_each_player() => {
                    named.extend([("", Some(PADDING)), named[0]]);
                    fault_at(0, "bad-move")
                }
                _ => Ok((Some(attempts[0].0), moves.clone())),
            };
            let lacks_only_first =
                damage == Some(Damage::UnknownPlayer) && !self.names_each_player();
            with_moves.extend((read.is_ok() || lacks_only_first).then_some(moves));
            let mut text = self.write(id, &named) + "\n";
            if damage == Some(Damage::BrokenRecord) && has_rows {
                text = text.replacen('\n', "\n{\n", 1);
            }
            file += &text;
            (latest_id, follows_end) = (id, *is_over && read.is_ok());
            expected.push((line, read));
        }
        // An empty file has no fields for the flags to name.
        if games.is_empty() {
            return skip();
        }
        let mut options = self.options();
        // That settles the doubt about games that each have one move.
        if with_moves.iter().all(|moves| moves.len() == 1) || expected.len() > with_moves.len() {
            options.kind =
                Some(if file.starts_with(['{', '[']) { InputKind::Json } else { InputKind::Table });
        }
        let opened = BoardReader::open(file.as_bytes(), &options);
        let mut reader = opened.unwrap_or_else(|why| panic!("{why} in\n{file}"));
        let found = reader.by_ref().flatten().map(|record| {
            let game = record.moves.and_then(|moves| Ok((record.to_move?, moves)));
            (record.line, game.map_err(|why| (why.line(), why.code().to_owned())))
        });
        assert_eq!(found.collect::<Vec<_>>(), expected, "{file}{self:?}");

        let is_due = is_doubtful(&with_moves, Size::CLASSIC, self.has_retries);
        let warnings = reader.warnings().iter().map(Diagnostic::code);
        assert!(warnings.eq(is_due.then_some("doubtful-input")), "{file}{:?}", reader.warnings());
    }
}
