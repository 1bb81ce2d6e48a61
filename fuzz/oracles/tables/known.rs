//! Files on either side of each rule that chooses a kind of input, a place, a refusal or a hint. Each
//! gives just what `known.tsv` lists, with any line ends and in reads of any size.
//!
//! A row has the flags, the file, what it gives, and any words that its messages must hold. A record
//! is `LINE=BOARD`, `LINE=MOVES` or `CODE@LINE`. A `?` marks a note or a warning, and a `!` a refusal.

use std::sync::LazyLock;

use oxo_judge::fuzzing::{Audience, DiagnosticInternals};
use oxo_judge::{BoardReader, Diagnostic, InputKind, OpenError, RecordOptions};

use crate::common::inputs::Trickle;

fn options_from(flags: &str) -> RecordOptions {
    let mut options = RecordOptions::default();
    for flag in flags.split(' ') {
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        match name {
            "-" => {}
            "review" => options.games = true,
            "skip-text" => options.skip_text = true,
            "retries" => options.retries = true,
            "text" => options.kind = Some(InputKind::Text),
            "table" => options.kind = Some(InputKind::Table),
            "json" => options.kind = Some(InputKind::Json),
            "size" => options.size = value.parse().unwrap(),
            "marks" => options.marks = value.parse().unwrap(),
            "notation" => options.notation = value.parse().unwrap(),
            "column" => options.column = Some(value.into()),
            "played" => options.played_column = Some(value.into()),
            "to-move-column" => options.to_move_column = Some(value.into()),
            "game-column" => options.game_column = Some(value.into()),
            "padding" => options.padding = Some(value.into()),
            _ => panic!("{flag} is no flag"),
        }
    }
    options
}

/// What `file` gives, and the words of every message.
fn outcome(file: &[u8], options: &RecordOptions, read_size: usize) -> (String, String) {
    let mut words = String::new();
    let mut code_of = |why: &Diagnostic| {
        words += &format!("{}; {}\n", why.message(), why.help_for(Audience::Shell));
        why.code().to_owned()
    };
    let mut reader = match BoardReader::open(Trickle(file, read_size), options) {
        Ok(reader) => reader,
        Err(OpenError::Malformed(why) | OpenError::NoBoards(why) | OpenError::BadOption(why)) => {
            return (format!("{}!", code_of(&why)), words);
        }
        Err(error) => panic!("{error}"),
    };
    let mut given = Vec::from_iter(reader.note().map(|note| format!("{}?", code_of(note))));
    for record in reader.by_ref() {
        let record = match record {
            Ok(record) => record,
            Err(doubt) => {
                given.push(format!("{}!", code_of(&doubt.downcast().unwrap())));
                continue;
            }
        };
        given.push(match (&record.board, &record.moves, &record.to_move) {
            (Err(why), ..) | (_, Err(why), _) | (.., Err(why)) => {
                format!("{}@{}", code_of(why), why.line())
            }
            (_, Ok(moves), _) if options.games => {
                let moves: Vec<String> = moves.iter().map(ToString::to_string).collect();
                format!("{}={}", record.line, moves.join(","))
            }
            (Ok(board), ..) => format!("{}={board}", record.line),
        });
    }
    given.extend(reader.warnings().iter().map(|why| format!("{}?@{}", code_of(why), why.line())));
    given.extend(reader.unread_from().map(|line| format!("unread@{line}")));
    (given.join(" "), words)
}

static ROWS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    include_str!("known.tsv").lines().filter(|row| !row.starts_with('#')).collect()
});

pub(super) fn check(row: usize, line_end: u8, read_size: usize) {
    let (row, line_end) = (ROWS[row % ROWS.len()], ["\n", "\r\n", "\r"][usize::from(line_end % 3)]);
    let mut fields = row.split('\t');
    let [flags, file, expected, words] = [(); 4].map(|()| fields.next().unwrap_or_default());
    let file = file.replace('¶', line_end).replace('→', "\t");
    let file = Vec::from_iter(file.split('¤').map(str::as_bytes)).join(&0xE9);
    let (given, said) = outcome(&file, &options_from(flags), read_size);
    assert!(given == expected && said.contains(words), "{row}\nwith {line_end:?}: {given}\n{said}");
}

#[test]
fn every_known_file_gives_what_is_listed() {
    for (line_end, read_size) in [(0, usize::MAX), (1, 1), (2, 7)] {
        (0..ROWS.len()).for_each(|row| check(row, line_end, read_size));
    }
}

#[test]
fn a_first_record_is_given_before_a_second_is_read() {
    use std::io::{self, Read};

    /// A program that has sent all that it will until it has an answer.
    struct Waiting;

    impl Read for Waiting {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("the reader waits for a program that is waiting for it")
        }
    }

    for (flags, sent) in [
        ("-", "X........\n"),
        ("table column=2", "1,X........\n"),
        ("json column=at", "{\"at\":\"X........\"}\n"),
    ] {
        let source = sent.as_bytes().chain(Waiting);
        let first = BoardReader::open(source, &options_from(flags)).unwrap().next();
        assert_eq!(first.unwrap().unwrap().board.unwrap().to_string(), "X........");
    }
}
