//! A review in words, with a drawing.

use std::fmt;

use super::contest::plural;
use super::grid::grid;
use crate::game::{Board, Outcome, Player, Square};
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
            sentences.push(format!(
                "{} was lost from the start, against perfect play.",
                winner.opponent()
            ));
        }
        sentences.extend(self.graded(Grade::Mistake).map(mistake));
        sentences.extend(self.missed_wins());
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

    /// For each move that passed over a win on the spot, and is no mistake because it still wins.
    fn missed_wins(&self) -> Vec<String> {
        let (mut before, mut sentences) = (Board::empty(self.analysis.board.size()), Vec::new());
        for &ReviewedMove { number, player, played, grade, .. } in
            self.moves.iter().filter(|each| each.played_value.is_some())
        {
            let Some(index) = played.index(before.size()) else { continue };
            let wins = |index: &usize| before.with(*index, Some(player)).has_line(player);
            if let Some(win) = before
                .blanks()
                .indices()
                .find(wins)
                .filter(|_| grade != Grade::Mistake && !wins(&index))
            {
                let win = Square::at(win, before.size());
                sentences.push(format!(
                    "Move {number}, {player} {played}, misses a win on the spot at {win}."
                ));
            }
            before = before.with(index, Some(player));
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
