//! An explanation in words, with a drawing.

use std::fmt;

use super::grid::drawing;
use crate::game::{Board, Outcome, Player, Position, Square, Unreachable};
use crate::problem::{Analysis, Answer, Explanation, Illegal, MoveValue, Reason};
use crate::text::report::{Audience, Setting};

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Outcome::Win(player) => write!(f, "{player} wins"),
            Outcome::Draw => f.write_str("draw"),
        }
    }
}

impl Explanation {
    /// The reason for the answer, in a sentence or two.
    pub(crate) fn summary(&self, audience: Audience) -> String {
        match (self.reason, self.answer) {
            (Reason::Unreachable(reason), _) => reason.sentence(self.board, audience),
            (Reason::GameOver(Outcome::Win(winner)), _) => winning_move(self.board, winner),
            (Reason::TurnUnknown, _) => "The game is not over: nobody has a line.".into(),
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
    pub(crate) fn evidence(&self, audience: Audience) -> String {
        let mut text = self.summary(audience) + "\n";
        if !self.moves.is_empty() {
            text += "Each move:\n";
            text.extend(self.moves.iter().map(|it| format!("  {} {}\n", it.square, verdict(it))));
        }
        let (title, first) = match self.reason {
            Reason::GameNotOver(mover) if self.is_play_perfect => ("Perfect play", mover),
            Reason::GameNotOver(mover) => ("Play that keeps the value", mover),
            _ => {
                let opener = self.play.first().and_then(|&square| self.board.get(square));
                ("A game that ends here", opener.unwrap_or(Player::X))
            }
        };
        if !self.play.is_empty() {
            let players = [first, first.opponent()].into_iter().cycle();
            let named =
                players.zip(&self.play).map(|(player, square)| format!("{player} {square}"));
            let moves: Vec<_> = named.collect();
            let more =
                if self.is_play_cut_short() { ", and then the search time ran out" } else { "" };
            text += &format!("{title}: {}{more}\n", moves.join(", "));
        }
        text
    }

    fn is_play_cut_short(&self) -> bool {
        let Reason::GameNotOver(mover) = self.reason else { return false };
        let moves = [mover, mover.opponent()].into_iter().cycle().zip(&self.play);
        let end = moves.fold(self.board, |board, (player, square)| {
            square.index(board.size()).map_or(board, |index| board.with(index, Some(player)))
        });
        !end.blanks().is_empty() && !end.has_line(Player::X) && !end.has_line(Player::O)
    }
}

fn winning_move(board: Board, winner: Player) -> String {
    let lines = board.lines(winner).count();
    if lines == 1 {
        return format!("The game is over: {winner} completed a line with the last move.");
    }
    let common = Square::all_in(board.common_to_all_lines(winner), board.size());
    let squares = Vec::from_iter(common.iter().map(Square::to_string)).join(" or ");
    let which = if lines == 2 { "both lines".into() } else { format!("all {lines} lines") };
    format!("The game is over: one move, {winner}'s last at {squares}, made {which} at once.")
}

impl Unreachable {
    /// Why no game reaches `board`, and what would make it legal.
    pub(crate) fn sentence(self, board: Board, audience: Audience) -> String {
        let mut sentence = format!("No game reaches this board: {self}.");
        for first in [Player::O, Player::X] {
            if Position::with_first(board, first).is_ok()
                && let Some(setting) = Setting::First(first.into()).name(audience)
            {
                sentence += &format!(" It is legal if {first} began: see {setting}.");
                break;
            }
        }
        sentence
    }
}

impl Illegal {
    pub(crate) fn sentence(self, played: Square, audience: Audience) -> String {
        // The service's 0 comes before the first row or column, and so has no name.
        let has_zero = played.row == Square::NOWHERE.row || played.column == Square::NOWHERE.column;
        if has_zero && audience == Audience::Service {
            return format!("The move is illegal: {self}. Rows and columns count from 1.");
        }
        match played.named() {
            Some(square) => format!("The move {square} is illegal: {self}."),
            None => format!("The move is illegal: {self}."),
        }
    }
}

impl Analysis {
    /// For an unreachable board or an illegal move, the reason in a sentence.
    pub(crate) fn message(&self, audience: Audience) -> Option<String> {
        if let Reason::Unreachable(reason) = self.reason {
            return Some(reason.sentence(self.board, audience));
        }
        Some(self.illegal()?.sentence(self.played?, audience))
    }

    /// The stable name of that reason.
    pub(crate) fn fault_name(&self) -> Option<&'static str> {
        let is_unreachable = matches!(self.reason, Reason::Unreachable(_));
        is_unreachable.then(|| self.reason.name()).or(self.illegal().map(Illegal::name))
    }
}

fn verdict(value: &MoveValue) -> String {
    match (value.outcome, value.plies) {
        (None, _) => "undecided".into(),
        (Some(win @ Outcome::Win(_)), Some(plies)) => {
            format!("{win} in {}", super::contest::plural(plies.into(), "move"))
        }
        (Some(outcome), _) => outcome.to_string(),
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", drawing(self.board), self.evidence(Audience::Library))
    }
}
