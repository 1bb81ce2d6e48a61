//! How long a won or lost game lasts, against a search that tries every move.

use std::collections::HashMap;

use oxo_judge::fuzzing::{Rules, SolverInternals};
use oxo_judge::{AnalyzeOptions, Budget, Engine, Player, ReviewOptions, Size, Solver};

use crate::common::plain::{Grid, holds_line, squares_in};

/// The plain search is too slow beyond so many positions.
const MAX_POSITIONS: usize = 20_000;

struct Plain {
    size: Size,
    /// By the mover's marks, the waiter's, and the limit.
    known: HashMap<(u64, u64, u32), bool>,
}

impl Plain {
    fn blanks(&self, marks: u64) -> impl Iterator<Item = u64> + use<> {
        squares_in(u64::MAX >> (64 - self.size.squares()) & !marks)
    }

    /// Whether the game is won within so many `plies`: by the mover if they are odd, and else by the waiter.
    fn is_won_within(&mut self, mover: u64, waiter: u64, plies: u32) -> Option<bool> {
        let is_attacking = plies % 2 == 1;
        if plies == 0 || self.blanks(mover | waiter).next().is_none() {
            return Some(false);
        } else if self.blanks(mover | waiter).any(|square| holds_line(self.size, mover | square)) {
            return Some(is_attacking);
        } else if let Some(&known) = self.known.get(&(mover, waiter, plies)) {
            return Some(known);
        }
        (self.known.len() < MAX_POSITIONS).then_some(())?;
        let mut is_won = !is_attacking;
        for square in self.blanks(mover | waiter) {
            if self.is_won_within(waiter, mover | square, plies - 1)? == is_attacking {
                is_won = is_attacking;
                break;
            }
        }
        self.known.insert((mover, waiter, plies), is_won);
        Some(is_won)
    }

    /// Whether it is won in exactly so many.
    fn lasts(&mut self, grid: &Grid, plies: u32) -> Option<bool> {
        let (mover, waiter) = grid.sides();
        if grid.outcome().is_some() {
            return Some(plies == 0 && holds_line(self.size, waiter));
        }
        Some(
            self.is_won_within(mover, waiter, plies)?
                && !self.is_won_within(mover, waiter, plies.saturating_sub(2))?,
        )
    }
}

/// `value` is for the side to move. Says whether the plain search could tell.
pub(super) fn check(grid: &Grid, value: i8, rule: u8, threads: usize) -> bool {
    let rules = if rule < Rules::SWITCHES { Rules::without(rule) } else { Rules::ALL };
    let solver = Solver::with_table_size(1 << 16).using(rules).with_threads(threads);
    let (engine, budget) = (Engine::new(solver), Budget::unlimited().at_most_nodes(200_000));
    let mut options = AnalyzeOptions::default();
    options.plies = true;
    let facts = engine.analyze(grid.board(), options, &budget);
    let best = facts.best_move.expect("the game goes on");
    let Some(plies) = facts.plies else {
        assert!(budget.nodes() >= 200_000, "it gave up early on {grid:?}");
        return false;
    };
    if value == 0 {
        assert_eq!(plies as usize, grid.count(b'.'), "{grid:?}");
        return false;
    }
    assert_eq!(plies % 2 == 1, value == 1, "{grid:?}");
    let mut plain = Plain { size: grid.size, known: HashMap::new() };
    let mut replies = vec![best];
    if grid.count(b'.') <= 10 {
        replies.extend(reply_in_review(&engine, grid));
    }
    let mut agreements = vec![plain.lasts(grid, plies)];
    agreements.extend(replies.iter().map(|&reply| plain.lasts(&grid.play(reply), plies - 1)));
    assert!(
        !agreements.contains(&Some(false)),
        "{plies} by {replies:?} on {grid:?}: {agreements:?}"
    );
    !agreements.contains(&None)
}

fn reply_in_review(engine: &Engine, grid: &Grid) -> Option<oxo_judge::Square> {
    let mut options = ReviewOptions::default();
    (options.size, options.first, options.skip_grades) = (grid.size, Player::X, true);
    let moves: Vec<_> = grid.opening().into_iter().map(|index| grid.square(index)).collect();
    engine.review(&moves, options, &Budget::unlimited()).analysis.best_move
}

#[cfg(test)]
mod tests {
    use arbitrary::{Arbitrary, Unstructured};
    use oxo_judge::fuzzing::Random;

    use super::*;
    use crate::common::games::{any_size, play, score};

    #[test]
    fn thousands_of_won_and_lost_positions_last_as_long_as_in_a_plain_search() {
        let (mut random, mut checked) = (Random::new(32), [0; 2]);
        while checked.iter().any(|&count| count < 1000) {
            let bytes: Vec<u8> = (0..80).map(|_| random.below(256) as u8).collect();
            let choices = &mut Unstructured::new(&bytes);
            let (size, threads) =
                (any_size(choices).unwrap(), usize::from(bool::arbitrary(choices).unwrap()) + 1);
            let grid = play(size, 6 + random.below(10), true, choices).unwrap();
            let value = Solver::default().solve(grid.position(), &Budget::unlimited()).unwrap();
            let value = score(value) * if grid.mover() == b'X' { 1 } else { -1 };
            if value != 0
                && checked[usize::from(value == 1)] < 1500
                && check(&grid, value, u8::MAX, threads)
            {
                checked[usize::from(value == 1)] += 1;
            }
        }
    }
}
