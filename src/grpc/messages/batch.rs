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

type Decoded = Result<(), DecodeError>;
pub(crate) type JudgeBatch = Batch<pb::JudgeRequest>;
pub(crate) type AnalyzeBatch = Batch<pb::AnalyzeRequest>;

/// A request that has its boards under the tag above.
pub trait HasBoards: Message + Default {
    /// Takes out any board that has just been decoded, and keeps of any other list one item more
    /// than it may hold.
    fn take_board(&mut self) -> Option<String>;
}

impl HasBoards for pb::JudgeRequest {
    fn take_board(&mut self) -> Option<String> {
        self.boards.pop()
    }
}

impl HasBoards for pb::AnalyzeRequest {
    fn take_board(&mut self) -> Option<String> {
        self.played.truncate(MAX_BOARDS + 1);
        self.boards.pop()
    }
}

/// The methods of [`Message`] that do not decode, for a wrapper round its `fields`.
macro_rules! encode_fields {
    () => {
        fn encode_raw(&self, buf: &mut impl BufMut) {
            self.fields.encode_raw(buf);
        }

        fn encoded_len(&self) -> usize {
            self.fields.encoded_len()
        }

        fn clear(&mut self) {
            *self = Self::default();
        }
    };
}

/// A request that keeps one game more than it may hold, and of each game one move more.
#[derive(Clone, Debug, Default)]
pub struct ReviewBatch {
    pub(crate) fields: pb::ReviewRequest,
    kept_moves: usize,
}

impl ReviewBatch {
    pub(crate) fn new(fields: pb::ReviewRequest) -> ReviewBatch {
        ReviewBatch { fields, kept_moves: 0 }
    }
}

impl Message for ReviewBatch {
    encode_fields!();

    fn merge_field(
        &mut self,
        tag: u32,
        wire: WireType,
        buf: &mut impl Buf,
        context: DecodeContext,
    ) -> Decoded {
        if tag != GAMES_TAG {
            return self.fields.merge_field(tag, wire, buf, context);
        }
        // `retries` may yet follow, but then the request is refused if it has too many in all.
        let most_moves =
            if self.kept_moves <= MAX_MOVES { MAX_ATTEMPTS + 1 } else { MAX_GAME_MOVES };
        let mut game = ShortGame { most_moves, ..ShortGame::default() };
        encoding::message::merge(wire, &mut game, buf, context)?;
        self.kept_moves += game.fields.moves.len();
        self.fields.games.push(game.fields);
        if self.fields.games.len() > MAX_GAMES {
            // It will be refused, whatever follows.
            buf.advance(buf.remaining());
        }
        Ok(())
    }
}

/// A game that drops, as it is decoded, the moves after so many.
#[derive(Default)]
struct ShortGame {
    fields: pb::Game,
    most_moves: usize,
}

impl Message for ShortGame {
    encode_fields!();

    fn merge_field(
        &mut self,
        tag: u32,
        wire: WireType,
        buf: &mut impl Buf,
        context: DecodeContext,
    ) -> Decoded {
        self.fields.merge_field(tag, wire, buf, context)?;
        self.fields.moves.truncate(self.most_moves);
        Ok(())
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

impl<T: HasBoards> Message for Batch<T> {
    fn merge_field(
        &mut self,
        tag: u32,
        wire: WireType,
        buf: &mut impl Buf,
        context: DecodeContext,
    ) -> Decoded {
        if tag == BOARDS_TAG && self.count == 0 {
            // Growing by doubling could take twice as much.
            self.text.reserve_exact(buf.remaining());
        }
        if (tag, wire) == (BOARDS_TAG, WireType::LengthDelimited)
            && let Some(board) = short_string(buf.chunk())
        {
            let length = 1 + board.len();
            self.push(board);
            buf.advance(length);
            return Ok(());
        }
        self.fields.merge_field(tag, wire, buf, context)?;
        if let Some(board) = self.fields.take_board() {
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
