//! A review in words, with a drawing.

use std::fmt;

use super::contest::plural;
use super::grid::grid;
use crate::game::{Outcome, Player, Square};
use crate::problem::{Grade, Reason, Review, ReviewedMove};
use crate::text::Audience;

impl Review {
    /// The legal move that was made on `square`.
    pub(super) fn move_at(&self, square: Square) -> Option<&ReviewedMove> {
        self.moves.iter().find(|each| each.played == square && each.played_value.is_some())
    }

    /// How the game stands, and what went wrong in it: a sentence for each.
    pub(super) fn sentences(&self) -> Vec<String> {
        let mut sentences = vec![self.standing()];
        let start = self.moves.first().map(|first| first.value);
        if let Some(Ok(Outcome::Win(winner))) = start {
            let loser = winner.opponent();
            sentences.push(format!("{loser} was lost from the start, against perfect play."));
        }
        sentences.extend(self.graded(Grade::Mistake).map(mistake));
        for (ReviewedMove { number, player, played, .. }, win) in self.missed_wins() {
            let miss = format!("misses a win on the spot at {win}");
            sentences.push(format!("Move {number}, {player} {played}, {miss}."));
        }
        match self.undecided_moves() {
            0 if sentences.len() == 1 && !self.moves.is_empty() => {
                sentences.push("Neither side made a mistake.".into());
            }
            0 => {}
            count => sentences.push(format!(
                "The search time ran out on {} (~), which may hide a mistake.",
                plural(count.into(), "move")
            )),
        }
        sentences.extend(self.analysis.message(Audience::Library));
        for player in [Player::X, Player::O] {
            if let (count @ 1.., None) = (self.illegal_attempts(player), self.illegal()) {
                sentences
                    .push(format!("{player} made {}.", plural(count.into(), "illegal attempt")));
            }
        }
        sentences
    }

    fn standing(&self) -> String {
        let (analysis, moves) = (&self.analysis, plural(self.length().into(), "move"));
        let (Reason::GameNotOver(mover), Some(best)) = (analysis.reason, analysis.best_move) else {
            return match analysis.value {
                Some(Ok(Outcome::Win(winner))) => format!("{winner} won in {moves}."),
                _ => format!("The game was drawn in {moves}."),
            };
        };
        let prospect = match analysis.value {
            Some(Ok(Outcome::Draw)) => "holds the draw",
            Some(Ok(Outcome::Win(winner))) if winner == mover => "wins",
            Some(Ok(_)) => "loses, as does every move",
            _ => "looks best",
        };
        format!("After {moves} it is {mover}'s turn: {best} {prospect}.")
    }
}

fn mistake(
    &ReviewedMove { number, player, played, value, played_value, best_move, .. }: &ReviewedMove,
) -> String {
    let harm = if played_value == Some(Ok(Outcome::Draw)) { "only draws" } else { "loses" };
    let kept = if value == Ok(Outcome::Draw) { "held the draw" } else { "won" };
    let better = best_move.map(|best| format!("; {best} would have {kept}")).unwrap_or_default();
    format!("Move {number}, {player} {played}, is a mistake that {harm}{better}.")
}

impl ReviewedMove {
    /// What follows its number on a board.
    pub(super) fn flag(&self) -> &'static str {
        match self.grade {
            Grade::Mistake => "?",
            Grade::Undecided => "~",
            _ => "",
        }
    }
}

/// A mark has its number, and a `?` if it was a mistake or a `~` if it is undecided.
impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = self.analysis.board;
        let cell = |square| match (self.move_at(square), board.get(square)) {
            (Some(each), _) => format!("{}{}{:1}", each.player, each.number, each.flag()),
            (None, Some(mark)) => format!("{mark} "),
            (None, None) => ". ".into(),
        };
        grid(board.size(), cell).lines().try_for_each(|line| writeln!(f, "{}", line.trim_end()))?;
        writeln!(f, "\n{}", self.sentences().join("\n"))
    }
}
