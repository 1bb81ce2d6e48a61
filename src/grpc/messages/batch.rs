//! The requests that hold a batch, decoded in bounded memory.
//!
//! prost puts no cap on a repeated field: 4 MiB of empty strings would decode to 48 MiB. A `Batch`
//! keeps no more boards than a request may hold, all in one buffer, and only counts the rest.

use prost::bytes::{Buf, BufMut};
use prost::encoding::{self, DecodeContext, WireType};
use prost::{DecodeError, Message};

use super::pb;
use crate::buffers::Buffer;
use crate::game::Size;
use crate::problem::MAX_ATTEMPTS;

pub(crate) const MAX_BOARDS: usize = 4096;
pub(crate) const MAX_EXPLAINED_BOARDS: usize = 256;
/// For a request whose results list moves.
pub(crate) const MAX_GAMES: usize = 1024;
/// For all the games of a request with retries.
pub(crate) const MAX_MOVES: usize = 64 * MAX_GAMES;
/// No board has room for the last of so many, and without retries nothing after it counts.
pub(crate) const MAX_GAME_MOVES: usize = 65;
const BOARDS_TAG: u32 = 2;
const GAMES_TAG: u32 = 2;

pub(crate) type JudgeBatch = Batch<pb::JudgeRequest>;
pub(crate) type AnalyzeBatch = Batch<pb::AnalyzeRequest>;
pub(crate) type ReviewBatch = Batch<pb::ReviewRequest>;

/// A request with repeated fields.
pub trait Repeating: Message + Default {
    /// Those under the tag above, if it has boards.
    fn boards(&mut self) -> Option<&mut Vec<String>>;

    /// Decodes a field, and keeps of any other list one item more than it may hold.
    fn merge_within_limits(
        &mut self,
        tag: u32,
        wire_type: WireType,
        buf: &mut impl Buf,
        context: DecodeContext,
        _moves: &mut usize,
    ) -> Result<(), DecodeError> {
        self.merge_field(tag, wire_type, buf, context)
    }
}

impl Repeating for pb::JudgeRequest {
    fn boards(&mut self) -> Option<&mut Vec<String>> {
        Some(&mut self.boards)
    }
}

impl Repeating for pb::AnalyzeRequest {
    fn boards(&mut self) -> Option<&mut Vec<String>> {
        Some(&mut self.boards)
    }

    fn merge_within_limits(
        &mut self,
        tag: u32,
        wire_type: WireType,
        buf: &mut impl Buf,
        context: DecodeContext,
        _moves: &mut usize,
    ) -> Result<(), DecodeError> {
        self.merge_field(tag, wire_type, buf, context)?;
        self.played.truncate(MAX_BOARDS + 1);
        Ok(())
    }
}

impl Repeating for pb::ReviewRequest {
    fn boards(&mut self) -> Option<&mut Vec<String>> {
        None
    }

    fn merge_within_limits(
        &mut self,
        tag: u32,
        wire_type: WireType,
        buf: &mut impl Buf,
        context: DecodeContext,
        moves: &mut usize,
    ) -> Result<(), DecodeError> {
        if tag != GAMES_TAG {
            return self.merge_field(tag, wire_type, buf, context);
        }
        // `retries` may yet follow, but then the request is refused if it has too many in all.
        let most_moves = if *moves <= MAX_MOVES { MAX_ATTEMPTS + 1 } else { MAX_GAME_MOVES };
        let mut game = ShortGame { game: pb::Game::default(), most_moves };
        encoding::message::merge(wire_type, &mut game, buf, context)?;
        *moves += game.game.moves.len();
        self.games.push(game.game);
        if self.games.len() > MAX_GAMES {
            // It will be refused, whatever follows.
            buf.advance(buf.remaining());
        }
        Ok(())
    }
}

/// A game that drops, as it is decoded, the moves after so many.
struct ShortGame {
    game: pb::Game,
    most_moves: usize,
}

impl Message for ShortGame {
    fn merge_field(
        &mut self,
        tag: u32,
        wire_type: WireType,
        buf: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        self.game.merge_field(tag, wire_type, buf, context)?;
        self.game.moves.truncate(self.most_moves);
        Ok(())
    }

    fn encode_raw(&self, buf: &mut impl BufMut) {
        self.game.encode_raw(buf);
    }

    fn encoded_len(&self) -> usize {
        self.game.encoded_len()
    }

    fn clear(&mut self) {
        self.game.clear();
    }
}

#[derive(Clone, Debug, Default)]
pub struct Batch<T> {
    /// Every field but the boards.
    pub(crate) fields: T,
    text: String,
    /// Where each board but the first begins in `text`.
    starts: Vec<usize>,
    count: usize,
    /// Those that its games have kept.
    moves: usize,
}

impl<T: Default> Batch<T> {
    pub(crate) fn new(fields: T, boards: impl IntoIterator<Item = String>) -> Batch<T> {
        let mut batch = Batch { fields, ..Batch::default() };
        boards.into_iter().for_each(|board| batch.push(&board));
        batch
    }

    /// How many boards were sent, which may be more than were kept.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The memory of the boards that were kept. A long one is copied for its job.
    pub(crate) fn bytes(&self) -> usize {
        let long = self.boards().map(str::len).filter(|&it| it > Buffer::CheapBoard.size());
        self.text.capacity() + size_of_val(&self.starts[..]) + long.sum::<usize>()
    }

    /// The most squares that its boards can have. Each takes a byte to write.
    pub(crate) fn squares(&self, size: Size) -> usize {
        self.text.len().min(self.count * size.squares() as usize)
    }

    pub(crate) fn boards(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        let mut start = 0;
        (0..self.count.min(MAX_BOARDS)).map(move |index| {
            let end = self.starts.get(index).copied().unwrap_or(self.text.len());
            &self.text[std::mem::replace(&mut start, end)..end]
        })
    }

    fn push(&mut self, board: &str) {
        if self.count < MAX_BOARDS {
            if self.count > 0 {
                self.starts.push(self.text.len());
            }
            self.text.push_str(board);
        }
        self.count += 1;
    }
}

/// The string at the front of `bytes`, if it is whole and its length takes one byte.
fn short_string(bytes: &[u8]) -> Option<&str> {
    let (&length, rest) = bytes.split_first().filter(|(length, _)| length.is_ascii())?;
    std::str::from_utf8(rest.get(..length.into())?).ok()
}

impl<T: Repeating> Message for Batch<T> {
    fn merge_field(
        &mut self,
        tag: u32,
        wire_type: WireType,
        buf: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        let is_board = tag == BOARDS_TAG && self.fields.boards().is_some();
        if is_board && self.count == 0 {
            // Growing by doubling could take twice as much.
            self.text.reserve_exact(buf.remaining());
        }
        if is_board
            && wire_type == WireType::LengthDelimited
            && let Some(board) = short_string(buf.chunk())
        {
            let length = 1 + board.len();
            self.push(board);
            buf.advance(length);
            return Ok(());
        }
        self.fields.merge_within_limits(tag, wire_type, buf, context, &mut self.moves)?;
        if let Some(board) = self.fields.boards().and_then(Vec::pop) {
            self.push(&board);
        }
        Ok(())
    }

    fn encode_raw(&self, buf: &mut impl BufMut) {
        self.fields.encode_raw(buf);
        self.boards().for_each(|board| encoding::string::encode(BOARDS_TAG, &board.into(), buf));
    }

    fn encoded_len(&self) -> usize {
        let boards =
            self.boards().map(|board| encoding::string::encoded_len(BOARDS_TAG, &board.into()));
        self.fields.encoded_len() + boards.sum::<usize>()
    }

    fn clear(&mut self) {
        *self = Batch::default();
    }
}
