//! An explanation in words, with a drawing.

use std::fmt;

use crate::game::{Board, Outcome, Player, Square};
use crate::problem::{Answer, Explanation, MoveValue, Reason};

/// The column as in a spreadsheet, then the row from 1 at the top: `a1` is the top left corner.
impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", column_name(self.column), u64::from(self.row) + 1)
    }
}

fn column_name(column: u32) -> String {
    let letter = char::from(b'a' + (column % 26) as u8);
    match column / 26 {
        0 => letter.to_string(),
        higher => format!("{}{letter}", column_name(higher - 1)),
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Outcome::Win(player) => write!(f, "{player} wins"),
            Outcome::Draw => f.write_str("draw"),
        }
    }
}

impl Board {
    /// The board as a grid with its rows and columns named, in whole lines.
    pub(crate) fn drawing(self) -> String {
        let size = self.size();
        let width = column_name(size.columns() - 1).len();
        let row = |label: String, cell: &dyn Fn(u32) -> String| {
            let cells: String =
                (0..size.columns()).map(|column| format!(" {:>width$}", cell(column))).collect();
            format!("{label:>3} {cells}\n")
        };
        let mut drawing = row(String::new(), &column_name);
        for number in 0..size.rows() {
            drawing += &row((number + 1).to_string(), &|column| {
                self.get(Square { row: number, column }).map_or(".".into(), |mark| mark.to_string())
            });
        }
        drawing
    }
}

impl Explanation {
    /// The reason for the answer, in a sentence or two.
    pub(crate) fn summary(&self) -> String {
        match (self.reason, self.answer) {
            (Reason::Unreachable(reason), _) => format!("No game reaches this board: {reason}."),
            (Reason::GameOver(Outcome::Win(winner)), _) => {
                format!("The game is over: {winner} completed a line with the last move.")
            }
            (Reason::GameOver(Outcome::Draw), _) => {
                "The game is over: the board is full and nobody has a line.".into()
            }
            (Reason::GameNotOver(mover), Answer::Valid | Answer::Invalid) => {
                format!("The game is not over: nobody has a line, and {mover} can still move.")
            }
            (Reason::GameNotOver(mover), Answer::Draw) => {
                format!("{mover} moves, and neither side can force a win.")
            }
            (Reason::GameNotOver(mover), answer) if answer == Outcome::Win(mover).into() => {
                format!("{mover} moves, and can force a win.")
            }
            (Reason::GameNotOver(mover), _) => {
                format!("{mover} moves, but loses whatever it plays.")
            }
        }
    }

    /// The summary and the evidence for it, in whole lines.
    pub(crate) fn evidence(&self) -> String {
        let mut text = self.summary() + "\n";
        if !self.moves.is_empty() {
            text += "Each move:\n";
            text.extend(
                self.moves.iter().map(|value| format!("  {} {}\n", value.square, verdict(value))),
            );
        }
        let (title, first) = match self.reason {
            Reason::GameNotOver(mover) => ("Perfect play", mover),
            _ => ("A game that ends here", Player::X),
        };
        if !self.play.is_empty() {
            let players = [first, first.opponent()].into_iter().cycle();
            let moves: Vec<_> = players
                .zip(&self.play)
                .map(|(player, square)| format!("{player} {square}"))
                .collect();
            text += &format!("{title}: {}\n", moves.join(", "));
        }
        text
    }
}

fn verdict(value: &MoveValue) -> String {
    match (value.outcome, value.plies) {
        (None, _) => "undecided".into(),
        (Some(win @ Outcome::Win(_)), Some(plies)) => {
            format!("{win} in {}", super::plural(plies.into(), "move"))
        }
        (Some(outcome), _) => outcome.to_string(),
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.board.drawing(), self.evidence())
    }
}
