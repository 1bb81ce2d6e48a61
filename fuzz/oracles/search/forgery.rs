//! No bytes at all make the checker accept a value that plain minimax contradicts.

use arbitrary::Arbitrary;
use oxo_judge::fuzzing::{
    BoardInternals, Checksum, Claim, Reference, SquareSet, Statement, Step, Writer,
};
use oxo_judge::{Board, Outcome, Player, Position, Size, Solver, Verified, VerifyError, verify};

use crate::common::games::{Game, score};
use crate::common::plain::{Minimax, holds_line};
use crate::common::skipping::{done, skip};
use crate::search::proofs::prove;
use crate::search::step_edits::{Edit, Proof};

const PLAIN_BLANKS: u32 = 9;

/// An attempt at a false proof. It gets a right checksum, so that only its steps can give it away.
#[derive(Arbitrary, Debug)]
pub enum Input<'a> {
    /// A true proof with some bits flipped, each at a byte counted from the header. Then the same
    /// proof with some of its steps edited.
    #[allow(private_interfaces, reason = "only `Arbitrary` makes an input")]
    Altered(Game<7>, [Option<(u16, u8)>; 4], [Option<Edit>; 3]),
    /// Steps made up for a tiny game, then every conclusion that they could support.
    #[allow(private_interfaces, reason = "only `Arbitrary` makes an input")]
    Invented(u8, [u8; 2], Vec<Invention>),
    /// Whatever follows the first line.
    Bytes(&'a [u8]),
}

#[derive(Arbitrary, Debug)]
struct Invention {
    kind: u8,
    marks: [u8; 2],
    square: u8,
    /// Squares to pair, or how far back to refer and through which symmetry.
    parts: [Option<(u8, u8)>; 3],
}

/// Checks one input.
pub fn check(input: Input<'_>) {
    match input {
        Input::Altered(Game(grid), flips, edits) => {
            let Some((_, proof)) = prove(Solver::with_table_size(1 << 10), &grid) else {
                return skip();
            };
            let mut forged = proof.clone();
            for (place, bit) in flips.into_iter().flatten() {
                forged[12 + usize::from(place) % (proof.len() - 12)] ^= 1 << (bit % 8);
            }
            assert_eq!(verify(forged.as_slice()).is_ok(), forged == proof);
            assert!(
                verify(&proof[..flips[0].map_or(0, |(place, _)| usize::from(place)) % proof.len()])
                    .is_err()
            );
            forged.truncate(proof.len() - 8);
            assert_sound_when_sealed(forged);
            check_edits(&proof, edits.iter().flatten());
        }
        Input::Invented(size, marks, inventions) => check_inventions(size, marks, &inventions),
        Input::Bytes(bytes) => assert_sound_when_sealed([b"oxo-proof 1\n", bytes].concat()),
    }
}

fn check_edits<'a>(proof: &[u8], edits: impl Iterator<Item = &'a Edit>) {
    let (original, mut edited) = (Proof::read(proof), Proof::read(proof));
    edits.for_each(|edit| edited.apply(edit));
    let forged = edited.bytes();
    assert_sound(&forged);
    let accepted = match verify(forged.as_slice()) {
        Ok(_) => edited.steps.len(),
        Err(VerifyError::Step(failed, _)) => failed as usize - 1,
        Err(error) => panic!("{error}"),
    };
    let is_new = |step: &&Step| !original.steps.contains(step);
    for step in edited.steps[..accepted].iter().filter(is_new).take(4) {
        assert_true(edited.statement.board.size(), step);
    }
}

fn check_inventions(size: u8, [x, o]: [u8; 2], inventions: &[Invention]) {
    let (rows, columns, line) =
        [(2, 2, 2), (1, 5, 2), (2, 3, 2), (2, 3, 3), (1, 7, 3), (2, 4, 3)][usize::from(size % 6)];
    let size = Size::new(rows, columns, line).expect("these sizes are possible");
    let (all, squares) = (u64::MAX >> (64 - size.squares()), size.squares() as usize);
    let board = Board::from_bitboards(size, u64::from(x) & all, u64::from(o & !x) & all)
        .expect("they do not overlap");
    let step = |(number, invention): (u64, &Invention)| {
        let [attacker, defender] = invention.marks.map(|marks| SquareSet(u64::from(marks) & all));
        let (claim, parts) = (Claim { attacker, defender }, invention.parts.into_iter().flatten());
        let earlier = |(back, symmetry): (u8, u8)| {
            Some(Reference {
                step: number.checked_sub(1 + u64::from(back % 4))?,
                symmetry: usize::from(symmetry % 8),
            })
        };
        match invention.kind % 3 {
            0 => Step::Pairing(
                claim,
                parts.map(|(a, b)| [a, b].map(|square| usize::from(square) % squares)).collect(),
            ),
            1 => Step::Hold(claim, parts.filter_map(earlier).collect()),
            _ => Step::Win(
                claim,
                usize::from(invention.square) % squares,
                parts.filter_map(earlier).collect(),
            ),
        }
    };
    let steps: Vec<Step> = (0..).zip(inventions.iter().take(8)).map(step).collect();
    for (value, cited) in [
        (Outcome::Win(Player::X), 1),
        (Outcome::Win(Player::O), 1),
        (Outcome::Win(Player::O), 2),
        (Outcome::Draw, 2),
    ] {
        let latest = (0..steps.len() as u64)
            .rev()
            .cycle()
            .take(cited)
            .map(|step| Reference { step, symmetry: 0 });
        let mut proof = Vec::new();
        let mut writer = Writer::new(&mut proof, Statement { board, first: Player::X, value });
        for step in steps.iter().chain([&Step::Conclusion(latest.collect())]) {
            writer.write(step).expect("writing to memory succeeds");
        }
        assert_sound(&proof);
        if let (Outcome::Draw, Err(VerifyError::Step(failed, _))) =
            (value, verify(proof.as_slice()))
        {
            steps[..failed as usize - 1].iter().for_each(|step| assert_true(size, step));
        }
    }
}

/// A false step is a fault in the checker even if no false conclusion is drawn from it yet.
fn assert_true(size: Size, step: &Step) {
    let (Step::Pairing(claim, _) | Step::Hold(claim, _) | Step::Win(claim, ..)) = step else {
        return done();
    };
    let (attacker, defender) = (claim.attacker.0, claim.defender.0);
    let is_small = size.squares() - (attacker | defender).count_ones() <= PLAIN_BLANKS;
    if is_small && !holds_line(size, attacker) && !holds_line(size, defender) {
        let wins = Minimax::new(size, attacker, defender).value() > 0;
        assert_eq!(wins, matches!(step, Step::Win(..)), "{claim:?} on {size}");
    }
}

fn assert_sound_when_sealed(mut proof: Vec<u8>) {
    let mut checksum = Checksum::START;
    checksum.add(&proof);
    proof.extend(checksum.0.to_le_bytes());
    assert_sound(&proof);
}

fn assert_sound(proof: &[u8]) {
    let Ok(Verified { position, value, .. }) = verify(proof) else { return done() };
    let (board, first) = (position.board(), position.first());
    let position = Position::with_first(board, first).expect("only a reachable board has a value");
    match position.to_move() {
        None => assert_eq!(position.outcome(), Some(value)),
        Some(mover) if board.blanks().len() <= PLAIN_BLANKS => {
            let found =
                Minimax::new(board.size(), board.bitboard(mover), board.bitboard(mover.opponent()))
                    .value();
            assert_eq!(
                found * score(Outcome::Win(mover)),
                score(value),
                "{board} on {}",
                board.size()
            );
        }
        Some(_) => {}
    }
}
