//! Pieces of input in which a few bytes stand for a large thing, so that limits are within reach.

use std::fmt;

use arbitrary::{Arbitrary, Result, Unstructured};
use oxo_judge::fuzzing::PROBLEMS;
use oxo_judge::{AnalyzeOptions, First, Player, Problem, ReadOptions, Size};

/// A number that is either small, or within two of a limit or the size of some buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Amount(pub usize);

impl Amount {
    /// The counts of boards, faults and messages, the lengths of excerpts, lines, ids and runs, and
    /// the sizes of steps, blocks and chunks.
    const LIMITS: [usize; 16] = [
        32,
        64,
        72,
        96,
        100,
        128,
        256,
        512,
        1024,
        2048,
        4096,
        8192,
        16 << 10,
        32 << 10,
        64 << 10,
        128 << 10,
    ];

    pub fn of(byte: u8) -> Amount {
        Amount(match usize::from(byte).checked_sub(256 - 5 * Self::LIMITS.len()) {
            Some(near) => Self::LIMITS[near / 5] + near % 5 - 2,
            None => usize::from(byte % 16),
        })
    }

    /// This amount if it is at most two above `limit`, and otherwise a small one.
    pub fn up_to(self, limit: usize) -> usize {
        if self.0 <= limit + 2 { self.0 } else { self.0 % 4 }
    }
}

impl Arbitrary<'_> for Amount {
    fn arbitrary(choices: &mut Unstructured<'_>) -> Result<Amount> {
        Ok(Amount::of(choices.arbitrary()?))
    }
}

/// Bytes that stand for themselves, so that a dictionary applies and a corpus file stays readable,
/// except for four that no UTF-8 holds. Each of those takes the next byte as an [`Amount`].
#[derive(Clone)]
pub(crate) struct Text<'a>(pub &'a [u8]);

/// Repeats the last byte until its line has that length.
const FILL_LINE: u8 = 0xf5;
/// Repeats the last line until it stands that many times.
const REPEAT_LINE: u8 = 0xf6;
/// Repeats the last line until the text has that length, even if that cuts it.
const FILL_TEXT: u8 = 0xf7;
/// Writes so many of the last lines three more times, each time with other marks.
const REPEAT_LAYOUT: u8 = 0xf8;

/// `byte`, with X for O, O for a blank and so on, `times` over.
fn other_mark(byte: u8, times: usize) -> u8 {
    let signs = if byte.eq_ignore_ascii_case(&b'b') { b"BXobxO" } else { b".Xo.xO" };
    signs
        .iter()
        .position(|&sign| sign == byte)
        .map_or(byte, |nth| signs[(nth + times) % signs.len()])
}

impl Text<'_> {
    /// The text, with no repeat that would take it far beyond `most` bytes.
    pub fn expand(&self, most: usize) -> Vec<u8> {
        let (mut text, mut rest) = (Vec::with_capacity(self.0.len()), self.0);
        while let Some(at) = rest.iter().position(|byte| (FILL_LINE..=REPEAT_LAYOUT).contains(byte))
        {
            let [command, amount, ref after @ ..] = rest[at..] else { break };
            text.extend_from_slice(&rest[..at]);
            rest = after;
            let Some((_, earlier)) = text.split_last() else { continue };
            let start = earlier.iter().rposition(|byte| {
                b"\r\n".contains(byte) && *byte == text[text.len() - 1] || *byte == b'\n'
            });
            let (start, Amount(amount)) = (start.map_or(0, |end| end + 1), Amount::of(amount));
            if command == REPEAT_LAYOUT {
                let lines = text.split_inclusive(|&byte| byte == b'\n').rev().take(amount % 16);
                let layout = text.len() - lines.map(<[u8]>::len).sum::<usize>()..text.len();
                for times in (1..=3).take_while(|_| layout.end + 3 * layout.len() <= most) {
                    layout.clone().for_each(|index| text.push(other_mark(text[index], times)));
                }
                continue;
            }
            let (unit, length) = match command {
                FILL_LINE => (text.len() - 1, start + amount),
                REPEAT_LINE => (start, start + amount * (text.len() - start)),
                _ => (start, amount),
            };
            while text.len() < length && length <= most + 2 {
                text.extend_from_within(unit..text.len().min(unit + length - text.len()));
            }
        }
        text.extend_from_slice(rest);
        text
    }
}

impl<'a> Arbitrary<'a> for Text<'a> {
    fn arbitrary(choices: &mut Unstructured<'a>) -> Result<Text<'a>> {
        let length = usize::from(choices.arbitrary::<u8>()?).min(choices.len());
        choices.bytes(length).map(Text)
    }

    fn arbitrary_take_rest(choices: Unstructured<'a>) -> Result<Text<'a>> {
        Ok(Text(choices.take_rest()))
    }
}

impl fmt::Debug for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = self.0.iter();
        f.write_str("\"")?;
        while let Some(&byte) = bytes.next() {
            let words = [
                (FILL_LINE, "fill the line to"),
                (REPEAT_LINE, "this line times"),
                (FILL_TEXT, "repeat the line to byte"),
                (REPEAT_LAYOUT, "thrice more with other marks, lines:"),
            ];
            let command = words.into_iter().find(|&(command, _)| command == byte);
            match command.and_then(|(_, words)| Some((words, bytes.next()?))) {
                Some((words, &amount)) => write!(f, "{{{words} {}}}", Amount::of(amount).0)?,
                None => write!(f, "{}", byte.escape_ascii())?,
            }
        }
        f.write_str("\"")
    }
}

/// A word that is one slip away from `word`, which has two ASCII characters or more.
pub(crate) fn near_miss(word: &str, slip: u8) -> String {
    let ((first, rest), (front, last)) = (word.split_at(1), word.split_at(word.len() - 1));
    let slips = [[rest, ""], [front, ""], [first, word], [word, last], [word, "s"], ["_", word]];
    slips[usize::from(slip) % slips.len()].concat()
}

/// Reading options from one byte.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options(pub ReadOptions);

impl Arbitrary<'_> for Options {
    fn arbitrary(choices: &mut Unstructured<'_>) -> Result<Options> {
        let choice: u8 = choices.arbitrary()?;
        let (rows, columns, line) = match (choice >> 3 & 7, choice >> 6) {
            (0, 3) => (8, 8, 1),
            (1, 3) => (3, 1, 2),
            (0, _) => (1, 4, 2),
            (1, _) => (2, 2, 2),
            (2, _) => (4, 4, 3),
            (3, _) => (3, 2, 3),
            _ => (3, 3, 3),
        };
        Ok(Options(read_options(
            PROBLEMS.get(usize::from(choice & 3)).copied(),
            choice & 4 != 0,
            Size::new(rows, columns, line).expect("these sizes are possible"),
        )))
    }
}

/// A file, and how to read it.
#[derive(Arbitrary, Debug)]
pub struct File<'a> {
    options: Options,
    text: Text<'a>,
}

impl File<'_> {
    /// Enough for a line that is too long, and for a whole run of the fast path.
    const MOST_BYTES: usize = 12 << 10;

    pub(crate) fn parts(&self) -> (ReadOptions, Vec<u8>) {
        (self.options.0, self.text.expand(Self::MOST_BYTES))
    }
}

/// Gives at most so many bytes at a time.
pub(crate) struct Trickle<'a>(pub &'a [u8], pub usize);

impl std::io::Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let room = buffer.len().min(self.1);
        self.0.read(&mut buffer[..room])
    }
}

pub(crate) fn read_options(problem: Option<Problem>, strict: bool, size: Size) -> ReadOptions {
    let mut options = ReadOptions::default();
    (options.problem, options.strict, options.size) = (problem, strict, size);
    options
}

pub(crate) fn analyze_options(
    first: First,
    to_move: Option<Player>,
    all_moves: bool,
) -> AnalyzeOptions {
    let mut options = AnalyzeOptions::default();
    (options.first, options.to_move, options.all_moves) = (first, to_move, all_moves);
    options
}
