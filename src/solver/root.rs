//! What is known of the moves from the position being solved.

use super::budget::Halt;
use super::geometry::Geometry;
use super::node::Node;
use super::potential::Scores;
use super::search::Search;
use super::table::Bound;
use super::threats;
use crate::game::{Outcome, Player, Position, SquareSet};

#[derive(Clone)]
pub(super) struct Root<const W: usize> {
    node: Node<W>,
    mover: Player,
    scores: Scores,
    /// The moves that are not yet proved to lose.
    hopes: SquareSet,
    /// The move that has stood up to the deepest attack so far.
    pub choice: usize,
}

impl<const W: usize> Root<W> {
    /// The root, and its value if the threats on the board settle that with no search.
    pub fn new(
        geometry: &Geometry<W>,
        position: Position,
        mover: Player,
    ) -> (Self, Option<Outcome>) {
        let node = Node::root(geometry, position, mover);
        let (live, must_block) = (node.live(geometry), threats::wins(geometry, &node.waiter));
        let scores = Scores::defending(geometry, &node, live);
        let hopes = match must_block.len() {
            0 => threats::fork_defences(geometry, &node).unwrap_or(live),
            1 => must_block,
            _ => SquareSet::EMPTY,
        };
        let [own_forks, their_forks] = [&node.mover, &node.waiter].map(|side| {
            threats::forks(geometry, side)
                .map(|fork| SquareSet::only(fork.square))
                .collect::<SquareSet>()
        });
        let winning = scores
            .best(threats::wins(geometry, &node.mover))
            .or(scores.best(own_forks).filter(|_| must_block.is_empty()));
        let value = match winning {
            Some(_) => Some(Outcome::Win(mover)),
            None if live.is_empty() => Some(Outcome::Draw),
            None => hopes.is_empty().then_some(Outcome::Win(mover.opponent())),
        };
        let others = [hopes, must_block, their_forks, position.board().blanks()];
        let choice =
            winning.or_else(|| others.into_iter().find_map(|squares| scores.best(squares)));
        (
            Root {
                node,
                mover,
                scores,
                hopes,
                choice: choice.expect("an unfinished game has a blank"),
            },
            value,
        )
    }

    pub fn find_winner(
        &mut self,
        search: &mut Search<'_, W>,
        depth_limit: u8,
    ) -> Result<Option<Player>, Halt> {
        if let Bound::Wins { by, .. } = search.attack(&self.node, depth_limit)? {
            self.choice = by;
            return Ok(Some(self.mover));
        }
        let most_stubborn = self.choice;
        while let Some(square) = self.scores.best(self.hopes) {
            self.choice = square;
            let Bound::Wins { zones, .. } =
                search.attack(&self.node.play(search.geometry, square), depth_limit)?
            else {
                return Ok(None);
            };
            self.hopes = self.hopes.without(SquareSet::only(square));
            search.drop_beaten(&mut self.hopes, zones);
        }
        self.choice = most_stubborn;
        Ok(Some(self.mover.opponent()))
    }
}
