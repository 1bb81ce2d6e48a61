//! Requests as they travel, and a server to send them to.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use arbitrary::Arbitrary;
use flate2::write::GzEncoder;
use oxo_judge::fuzzing::{Credentials, Limits, Settings, State, Token, convert, pb};
use oxo_judge::{Engine, Problem, Solver};
use prost::Message;

use crate::common::inputs::{Amount, Options, Text};

pub(crate) const TOKEN: &str = "s3cret";
/// Room for a batch of the most boards.
pub(crate) const MESSAGE_BYTES: usize = 64 << 10;
pub(crate) const SEARCH_NODES: u64 = 200;

pub(crate) fn engine() -> Engine {
    Engine::new(Solver::with_table_size(1 << 14))
}

pub(crate) fn server() -> Arc<State> {
    let limits = Limits {
        message_bytes: MESSAGE_BYTES,
        memory_bytes: 64 << 20,
        connections: 1,
        streams_per_connection: 4,
        streams: 2,
        idle: Duration::from_secs(20),
        keepalive: Duration::from_secs(30),
    };
    let settings = Settings {
        limits,
        credentials: Credentials { token: Token::new(TOKEN), ..Credentials::default() },
        // Nothing listens there, but the calls are counted.
        metrics_listen: Some(String::new()),
        search_threads: 1,
        max_search_time: Duration::from_secs(3600),
        max_search_nodes: SEARCH_NODES,
        ..Settings::default()
    };
    settings.assemble(engine())
}

/// What a call says in its `authorization` header.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Authorization {
    Right,
    RightInCapitals,
    Missing,
    /// One character differs, if only in its case.
    Wrong {
        at: u8,
        by_case: bool,
    },
    Shorter(u8),
    Longer(u8),
}

impl Authorization {
    pub fn is_right(self) -> bool {
        matches!(self, Authorization::Right | Authorization::RightInCapitals)
    }

    pub fn header(self) -> Option<Vec<u8>> {
        let mut header = format!("Bearer {TOKEN}").into_bytes();
        match self {
            Authorization::Right => {}
            Authorization::RightInCapitals => header[..6].make_ascii_uppercase(),
            Authorization::Missing => return None,
            Authorization::Wrong { at, by_case } => {
                let at = usize::from(at) % header.len();
                header[at] ^=
                    if by_case && at > 6 && header[at].is_ascii_alphabetic() { b' ' } else { 1 };
            }
            Authorization::Shorter(by) => header.truncate(usize::from(by) % header.len()),
            Authorization::Longer(by) => header.push(b'!' + by % 94),
        }
        Some(header)
    }
}

/// A request to `Judge` or `Analyze`.
#[derive(Arbitrary, Debug)]
pub(crate) struct BatchMessage<'a> {
    options: Options,
    gives_size: bool,
    /// For `Analyze`, this asks for all the moves.
    explain: bool,
    /// The numbers of `first` and `to_move`.
    turns: (u8, u8),
    search_seconds: Option<i8>,
    id_length: Amount,
    /// Repeats the boards until there are so many.
    count: Option<Amount>,
    boards: [Option<BoardText<'a>>; 3],
}

#[derive(Arbitrary, Debug)]
enum BoardText<'a> {
    /// Two bits for each square, in rotation.
    Squares(u32),
    Any(Text<'a>),
}

impl BatchMessage<'_> {
    pub fn encode(&self, is_analyze: bool) -> Vec<u8> {
        let options = self.options.0;
        let letters = if options.problem == Some(Problem::Winner) { b"BBXO" } else { b"..XO" };
        let spell = |board: &BoardText<'_>| match board {
            BoardText::Any(text) => String::from_utf8_lossy(&text.expand(8 << 10)).into_owned(),
            BoardText::Squares(bits) => (0..options.size.squares())
                .map(|nth| char::from(letters[bits.rotate_right(2 * nth) as usize % 4]))
                .collect(),
        };
        let spelled: Vec<String> = self.boards.iter().flatten().map(spell).collect();
        let most = if self.explain && !is_analyze { 256 } else { 4096 };
        let is_short = spelled.iter().all(|board| board.len() < 16);
        let count =
            self.count.filter(|_| is_short).map_or(spelled.len(), |count| count.up_to(most));
        let (boards, id) = (
            spelled.iter().cycle().take(count).cloned().collect(),
            "i".repeat(self.id_length.up_to(256)),
        );
        let size = self.gives_size.then(|| convert::size(options.size));
        let search_seconds = self.search_seconds.map_or(0.0, |seconds| f64::from(seconds) * 1e3);
        if is_analyze {
            let [first, to_move] = [self.turns.0 % 5, self.turns.1 % 4].map(i32::from);
            // Mostly one for each board, and among them the empty square and some off the board.
            let played = (0..count as u32 + u32::from(self.turns.1 == 255))
                .map(|nth| pb::Square {
                    row: nth % 6 % 5,
                    column: nth % 6 * u32::from(self.turns.1) % 4,
                })
                .filter(|_| self.turns.1 >= 128)
                .collect();
            pb::AnalyzeRequest {
                call_seconds: search_seconds,
                plies: self.turns.1 >= 200,
                id,
                boards,
                size,
                search_seconds,
                first,
                to_move,
                all_moves: self.explain,
                move_values: self.turns.0 >= 200,
                played,
            }
            .encode_to_vec()
        } else {
            let (problem, strict) = (convert::problem(options.problem), options.strict);
            pb::JudgeRequest {
                call_seconds: search_seconds,
                problem,
                boards,
                id,
                strict,
                size,
                explain: self.explain,
                search_seconds,
            }
            .encode_to_vec()
        }
    }
}

/// A request to `Review`.
#[derive(Arbitrary, Debug)]
pub(crate) struct ReviewMessage {
    options: Options,
    gives_line: bool,
    /// From the lowest bit: `first` (2), `retries`, the times, the id's length (2), and the games' own `first` (2).
    choices: u8,
    skip_grades: bool,
    /// Fills up with empty games until there are so many.
    count: Option<Amount>,
    /// Each move as a row and a column in one byte.
    games: [Vec<u8>; 2],
}

impl ReviewMessage {
    pub fn encode(&self) -> Vec<u8> {
        let mut size = convert::size(self.options.0.size);
        size.line *= u32::from(self.gives_line);
        let square = |&byte: &u8| pb::Square {
            row: (u32::from(byte >> 4) + 1) % (size.rows + 2),
            column: (u32::from(byte & 15) + 1) % (size.columns + 2),
        };
        let game = |moves: &Vec<u8>| pb::Game {
            first: i32::from(self.choices >> 6),
            moves: moves.iter().map(square).collect(),
        };
        let mut games: Vec<_> = self.games.iter().map(game).collect();
        if self.options.0.size == oxo_judge::Size::CLASSIC {
            games.resize(self.count.map_or(2, |count| count.up_to(1024)), pb::Game::default());
        }
        let seconds = f64::from(self.choices & 8) * 1e3;
        pb::ReviewRequest {
            id: "i".repeat(usize::from(self.choices >> 4 & 3) * 128),
            games,
            size: Some(size),
            first: i32::from(self.choices % 4),
            search_seconds: seconds,
            skip_grades: self.skip_grades,
            retries: self.choices & 4 != 0,
            call_seconds: seconds,
        }
        .encode_to_vec()
    }
}

/// Fills `message` to exactly `length` bytes with a field that no request has, if there is room.
pub(crate) fn pad(message: &mut Vec<u8>, length: usize) {
    if let Some(filler) = length.checked_sub(message.len() + 4) {
        // Field 15, and a length that always takes three bytes.
        message.extend([
            0x7a,
            filler as u8 | 0x80,
            (filler >> 7) as u8 | 0x80,
            (filler >> 14) as u8,
        ]);
        message.resize(length, 0);
    }
}

/// `message` with gRPC's five-byte prefix.
pub(crate) fn framed(message: &[u8], is_compressed: bool) -> Vec<u8> {
    [&[u8::from(is_compressed)][..], &(message.len() as u32).to_be_bytes(), message].concat()
}

/// Small messages are only stored, since setting up to compress would take most of the time.
pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    if let Ok(length @ ..1024) = u16::try_from(bytes.len()) {
        let mut crc = flate2::Crc::new();
        crc.update(bytes);
        let head = [[0x1f, 0x8b], [8, 0], [0; 2], [0; 2], [0, 0xff]].concat();
        let block = [&[1][..], &length.to_le_bytes(), &(!length).to_le_bytes()].concat();
        return [&head, &block, bytes, &crc.sum().to_le_bytes(), &u32::from(length).to_le_bytes()]
            .concat();
    }
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory succeeds")
}
