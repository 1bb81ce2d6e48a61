//! Boards from games that either side began are refused just when the manual's table of doubts says.

use arbitrary::Arbitrary;
use oxo_judge::{BoardReader, Diagnostic, First, RecordOptions, Size};

use crate::common::inputs::near_miss;
use crate::common::plain::Grid;

#[derive(Arbitrary, Debug)]
pub(super) struct Doubtful {
    /// The name of a column that says who moves, if there is one, with any slip in it.
    turn_name: Option<(u8, Option<u8>)>,
    flag: Flag,
    is_json: bool,
    /// So many boards that raise no doubt come first, to pass the opening.
    is_late: bool,
    games: Vec<Game>,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
enum Flag {
    None,
    FirstX,
    FirstEither,
    ToMoveColumn,
}

#[derive(Arbitrary, Debug)]
struct Game {
    o_began: bool,
    moves: [u8; 4],
    length: u8,
    names_wrong_player: bool,
}

const NAMES: [&str; 6] = ["player", "Side", "TURN", "to_move", "toMove", "first"];

impl Game {
    /// The board, who is to move on it, and who is said to be. Four moves end no game.
    fn position(&self) -> (Grid, char, char) {
        let (mut grid, mut marks) = (Grid::empty(Size::CLASSIC), *b"XO");
        marks.rotate_left(self.o_began.into());
        for &choice in &self.moves[..usize::from(self.length % 5)] {
            let blanks = grid.holding(b'.');
            grid = grid.with(blanks[usize::from(choice) % blanks.len()], marks[0]);
            marks.reverse();
        }
        (grid, marks[0].into(), marks[usize::from(self.names_wrong_player)].into())
    }
}

impl Doubtful {
    pub fn check(&self) {
        let name = self.turn_name.map(|(nth, slip)| {
            let usual = NAMES[usize::from(nth) % NAMES.len()];
            // What parts the words of a name is ignored.
            slip.map_or(usual.into(), |slip| near_miss(usual, slip).replace('_', "z"))
        });
        let (name, is_usual) = (name.as_deref(), matches!(self.turn_name, Some((_, None))));
        let harmless = (Grid::empty(Size::CLASSIC).with(0, b'X'), 'O', 'O');
        let harmless = std::iter::repeat_n(harmless, if self.is_late { 256 } else { 1 });
        let positions =
            Vec::from_iter(harmless.chain(self.games.iter().take(5).map(Game::position)));
        let column = name.unwrap_or("id");
        let mut file = if self.is_json { String::new() } else { format!("{column},board\n") };
        for (grid, _, said) in &positions {
            let (said, board) = (if name.is_some() { *said } else { '7' }, grid.board());
            file += &match self.is_json {
                true => format!("{{\"{column}\":\"{said}\",\"board\":\"{board}\"}}\n"),
                false => format!("{said},{board}\n"),
            };
        }
        let mut options = RecordOptions::default();
        match self.flag {
            Flag::FirstX => options.is_first_known = true,
            Flag::FirstEither => options.first = First::Either,
            Flag::ToMoveColumn => options.to_move_column = name.map(String::from),
            Flag::None => {}
        }
        let has_column = options.to_move_column.is_some();
        let is_assumed = !has_column && matches!(self.flag, Flag::None | Flag::ToMoveColumn);
        let is_even = |grid: &Grid| grid.count(b'X') == grid.count(b'O');
        let fault = |(grid, mover, said): &(Grid, char, char)| {
            if is_assumed && is_usual && is_even(grid) && *said == 'O' {
                Some("doubtful-input")
            } else {
                (has_column && !is_even(grid) && mover != said).then_some("bad-turn")
            }
        };
        let sound = || positions.iter().filter(|it| fault(it).is_none()).map(|(grid, ..)| grid);
        let is_doubtful =
            is_assumed && sound().any(|it| !it.is_reachable()) && sound().any(is_even);

        let mut expected = Vec::from_iter(positions.iter().map(|it| fault(it).unwrap_or("board")));
        if !self.is_late && (is_doubtful || expected.contains(&"doubtful-input")) {
            expected = vec!["refused"];
        } else if is_doubtful {
            expected.push("refused");
        }
        let reader = BoardReader::open(file.as_bytes(), &options).expect("it has a board");
        let found = reader.map(|item| match item {
            Ok(record) => record.board.map_or_else(|why| why.code().into(), |_| "board".to_owned()),
            Err(error) => {
                let doubt: Diagnostic = error.downcast().expect("it holds a diagnostic");
                assert_eq!(doubt.code(), "doubtful-input");
                "refused".into()
            }
        });
        assert_eq!(found.collect::<Vec<_>>(), expected, "{file}{self:?}");
    }
}
