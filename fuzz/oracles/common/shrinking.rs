//! Shrinks Oxo's buffers, so that a few bytes of input cross the edge of each.

use arbitrary::{Arbitrary, Result, Unstructured};
use oxo_judge::fuzzing::Buffer;

/// These are stated limits. The size of any other buffer must change no result.
#[cfg(feature = "tables")]
const LIMITS: [Buffer; 4] =
    [Buffer::Record, Buffer::Game, Buffer::OpeningLines, Buffer::OpeningBytes];

/// Whether a line is given up on depends on how much of it one read brings, and a drawing that is
/// cut by the end of its block may be refused. So only an oracle that expects no boards shrinks these.
const SHRUNK_ONLY_FOR_COST: [Buffer; 2] = [Buffer::SkippedLine, Buffer::BlockLines];

/// Some buffers, each with a size near its least.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shrinking(Vec<(Buffer, usize)>);

/// Brings back the usual sizes when it is dropped.
pub(crate) struct Shrunk;

impl Arbitrary<'_> for Shrinking {
    fn arbitrary(choices: &mut Unstructured<'_>) -> Result<Shrinking> {
        let Some((chosen, spread)): Option<(u32, u8)> = choices.arbitrary()? else {
            return Ok(Shrinking::default());
        };
        let buffers = (0..).zip(Buffer::ALL).filter(|(nth, _)| chosen >> nth & 1 == 1);
        let buffers = buffers.filter(|(_, buffer)| !SHRUNK_ONLY_FOR_COST.contains(buffer));
        let sized = |(nth, &buffer): (usize, &Buffer)| {
            (buffer, buffer.least() + usize::from(spread) * (nth + 1) % 67)
        };
        Ok(Shrinking(buffers.map(sized).collect()))
    }
}

impl Shrinking {
    /// Without the buffers whose size must not matter.
    #[cfg(feature = "tables")]
    pub fn of_limits(&self) -> Shrinking {
        Shrinking(self.0.iter().copied().filter(|(buffer, _)| LIMITS.contains(buffer)).collect())
    }

    #[must_use]
    pub fn apply(&self) -> Shrunk {
        Shrunk::to(&self.0)
    }
}

impl Shrunk {
    #[must_use]
    pub fn to(sizes: &[(Buffer, usize)]) -> Shrunk {
        sizes.iter().for_each(|&(buffer, size)| buffer.shrink(Some(size)));
        Shrunk
    }
}

impl Drop for Shrunk {
    fn drop(&mut self) {
        Buffer::ALL.iter().for_each(|buffer| buffer.shrink(None));
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use crate::common::sources::lines_in;

    /// Sizes that input does not pass through: what things are charged, stated limits, those of HTTP/2,
    /// and the sizes of tables and samples.
    const OTHER_SIZES: &[&str] = &[
        "THREAD_BYTES",
        "INFLATER_COST",
        "INFLATER_BYTES",
        "DEFLATER_COST",
        "DEFLATER_BYTES",
        "OPEN_CALL_BYTES",
        "CONNECTION_BYTES",
        "LIGHT_BYTES",
        "MAX_HEADER_BYTES",
        "MAX_FRAME_BYTES",
        "MAX_AUXILIARY_MESSAGE_BYTES",
        "message_bytes:",
        "memory_bytes:",
        "with_table_size",
        "MAX_ATTEMPTS",
        "MAX_LINE_LENGTH",
        "MAX_BOARDS",
        "MAX_GAMES",
        "MAX_NODES",
        "MAX_RESETS",
        "CONNECTION_WINDOW",
        "DEFAULT_PORT",
        "GAMES_PER_ROUND",
        "CASES_PER_BATCH",
        "PAGE_BYTES",
        "FREE_BYTES",
        "FILE_BYTES",
        "RESULT_BYTES",
        "MAX_INFLATION",
        "of_pair:",
        "streams:",
    ];

    /// Whether the code on `line` has a number of 1,000 or more, however it is written. Times and bit
    /// patterns are no sizes.
    fn has_large_size(line: &str) -> bool {
        let code = line.split('"').step_by(2).collect::<String>().replace('_', "");
        let code = code.split("//").next().unwrap_or_default();
        let words: Vec<&str> = code.split([' ', '(', ')', '[', ']', ',', ';', '.']).collect();
        let number = |word: &str| match word.trim_end_matches("usize").strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok().filter(|it| it.is_power_of_two()),
            None => word.trim_end_matches("usize").parse().ok(),
        };
        let product = |three: &[&str]| match three[1] {
            "*" => number(three[0])?.checked_mul(number(three[2])?),
            "<<" => number(three[0])?.checked_shl(number(three[2])?),
            _ => None,
        };
        let mut numbers =
            words.iter().map(|word| number(word)).chain(words.windows(3).map(product));
        !code.contains("Duration") && numbers.any(|number| number >= Some(1000))
    }

    #[test]
    fn a_size_is_seen_however_it_is_written() {
        for size in ["64 << 10", "1 << 16", "65_536", "4096usize", "0x1000", "64 * 64"] {
            assert!(has_large_size(&format!("let buffer = vec![0; {size}];")), "{size}");
        }
        assert!(!has_large_size("let step = 16 << 2; // not 4096"));
    }

    #[test]
    fn every_size_that_input_passes_through_is_in_the_list_of_buffers() {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let layers = ["problem", "text", "judge", "records", "grpc", "cli/rows", "cli/listing"];
        let is_unlisted = |line: &str| {
            has_large_size(line) && !OTHER_SIZES.iter().any(|name| line.contains(name))
        };
        let unlisted = layers.map(|layer| lines_in(&source.join(layer), is_unlisted)).concat();
        assert!(unlisted.is_empty(), "see src/buffers.rs:\n{}", unlisted.join("\n"));
    }
}
