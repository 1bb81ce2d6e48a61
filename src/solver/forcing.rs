//! Wins by an unbroken run of threats, each of which leaves the defender one reply.
//!
//! Threats that have nothing to do with each other can be played in any order and any number, and on
//! a roomy board trying them all would swamp the search. So each threat must use the mark of the one
//! before, with few exceptions. A win that this misses is found under a higher depth limit.

use super::budget::{Halt, Meter};
use super::geometry::{Geometry, LineSet};
use super::node::Node;
use super::threats;
use super::win_zone::WinZones;
use crate::game::SquareSet;

/// How many threats after the first may be unrelated to the one before.
const FRESH_STARTS: u8 = 1;

/// The first move and the zones of such a win for the mover, who must have no win at once.
pub(super) fn find<const W: usize>(
    geometry: &Geometry<W>,
    node: &Node<W>,
    meter: &mut Meter<'_>,
) -> Result<Option<(usize, WinZones)>, Halt> {
    Run { geometry, meter }.extend(node, geometry.all, FRESH_STARTS)
}

struct Run<'r, 'a, const W: usize> {
    geometry: &'r Geometry<W>,
    meter: &'r mut Meter<'a>,
}

impl<const W: usize> Run<'_, '_, W> {
    /// `related` are the lines through the last threat.
    fn extend(
        &mut self,
        node: &Node<W>,
        related: LineSet<W>,
        fresh_starts: u8,
    ) -> Result<Option<(usize, WinZones)>, Halt> {
        let (geometry, attacker) = (self.geometry, &node.mover);
        let forcing = threats::forcing_moves(geometry, attacker);
        let must_block = threats::wins(geometry, &node.waiter);
        if let Some(block) = must_block.first() {
            let keeps_the_lead = !must_block.has_several() && forcing.contains(block);
            return if keeps_the_lead {
                self.wins_by(node, block, related, fresh_starts)
            } else {
                Ok(None)
            };
        }
        if let Some(fork) = threats::forks(geometry, attacker).next() {
            return Ok(Some((fork.square, WinZones::of_fork(geometry, node, &fork))));
        }
        let sequels: SquareSet = attacker.needs(geometry, attacker.needing(2) & related).collect();
        for square in if fresh_starts > 0 { forcing } else { sequels }.indices() {
            let prepares_another = !(geometry.through(square) & attacker.needing(3)).is_empty();
            let fresh_starts = fresh_starts - u8::from(!sequels.contains(square));
            if prepares_another
                && let Some(win) = self.wins_by(node, square, LineSet::EMPTY, fresh_starts)?
            {
                return Ok(Some(win));
            }
        }
        Ok(None)
    }

    /// Whether the threat on `square` wins. The next may use its lines, and those `still_related`.
    fn wins_by(
        &mut self,
        node: &Node<W>,
        square: usize,
        still_related: LineSet<W>,
        fresh_starts: u8,
    ) -> Result<Option<(usize, WinZones)>, Halt> {
        let geometry = self.geometry;
        self.meter.count_node(|| false)?;
        let threatened = node.play(geometry, square);
        let threats = threats::wins(geometry, &threatened.waiter);
        let zones = || {
            WinZones::of(threats.with(square)) | WinZones::of_lines(geometry, &threatened.mover, 0)
        };
        if threats.has_several() {
            return Ok(Some((square, zones())));
        }
        let block = threats.first().expect("a forcing move makes a threat");
        let related = still_related | geometry.through(square);
        let sequel = self.extend(&threatened.play(geometry, block), related, fresh_starts)?;
        Ok(sequel.map(|(_, later)| (square, later | zones())))
    }
}
