//! Each fast path says exactly what the general one does.

use arbitrary::Arbitrary;
use oxo_judge::fuzzing::{
    ANSWERS, ClassicBoard, PROBLEMS, Parser, Sink, classic, read_case, read_plain, write_answers,
};
use oxo_judge::{Answer, Problem, ReadOptions, Size};

use crate::common::inputs::{File, read_options};
use crate::text::observe::{events, read};
use crate::text::runs::Run;

/// A run of boards, or else any file.
#[derive(Arbitrary, Debug)]
pub struct Input<'a> {
    run: Option<Run>,
    file: File<'a>,
}

/// Checks one input.
pub fn check(Input { run, file }: Input<'_>) {
    if let Some((options, text)) = run.as_ref().map(Run::parts) {
        return assert_same_as_general(options, &text);
    }
    let (options, text) = file.parts();
    let text = text.as_slice();
    assert_same_as_general(options, text);

    // A fast path that declined everything would pass the test above.
    let exact = read(read_options(options.problem, true, options.size), text);
    if exact.fault.is_none() && options.size == Size::CLASSIC {
        let taken = [Parser::new(options), Parser::without_fast_path(options)].map(|mut parser| {
            let mut taken = TakenFast(0);
            parser.feed(text, &mut taken);
            taken.0
        });
        assert_eq!(taken, [exact.cases.len() - 1, 0]);
    }

    let words = text.split(|byte| b"\r\n".contains(byte)).filter_map(|line| line.get(..9)).take(2);
    for (word, problem) in words.flat_map(|word| PROBLEMS.map(|problem| (word, problem))) {
        let Ok(word) = std::str::from_utf8(word) else { continue };
        let exactly = read_options(Some(problem), true, Size::CLASSIC);
        let fast = read_plain(problem, word.as_bytes());
        let admitted = fast.filter(|&board| classic::answer(problem, board).is_some());
        assert_eq!(admitted.map(ClassicBoard::board), read_case(word, exactly).ok());
    }

    let answers: Vec<Answer> =
        text.iter().take(600).map(|&byte| ANSWERS[usize::from(byte) % ANSWERS.len()]).collect();
    let mut scratch = text.to_vec();
    let expected: String = answers.iter().flat_map(|answer| [answer.as_str(), "\n"]).collect();
    assert_eq!(write_answers(&answers, &mut scratch), expected.as_bytes());
}

pub(crate) fn assert_same_as_general(options: ReadOptions, text: &[u8]) {
    assert_eq!(
        events(Parser::new(options), [text]),
        events(Parser::without_fast_path(options), [text])
    );
}

/// Counts the boards that arrive in runs: all but the one that opens or closes the file.
struct TakenFast(usize);

impl Sink for TakenFast {
    fn run(
        &mut self,
        _: Problem,
        _: u64,
        boards: impl ExactSizeIterator<Item = Option<ClassicBoard>>,
    ) -> usize {
        let taken = boards.map_while(|board| board).count();
        self.0 += taken;
        taken
    }
}

/// The general stages allocate for each row of a grid, and the path for like boards does not.
#[cfg(feature = "tables")]
#[test]
fn grids_in_one_layout_skip_the_general_stages() {
    let file = "X|O|.\n.|X|.\n.|.|O\n\n".repeat(1000);
    let options = ReadOptions::default();
    let parsers = [Parser::new(options), Parser::without_fast_path(options)];
    let [fast, general] = parsers.map(|parser| {
        allocation_counter::measure(|| drop(events(parser, [file.as_bytes()]))).count_total
    });
    assert!(10 * fast < general, "{fast} allocations against {general}");
}
