//! Groups wrong answers by the reason that they were wrong.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::attempt::Attempt;
use crate::judge::generate::{Category, Test};
use crate::problem::{Answer, Problem};
use crate::text::{plural, spell};

/// Keyed by the kind of board, the right answer and the answer given, or `None` where the program
/// gave no answer at all.
#[derive(Default)]
pub(super) struct Groups(BTreeMap<Option<(Category, Answer, Answer)>, Vec<Test>>);

/// Wrong answers with one reason.
pub(super) struct Group {
    pub boards: usize,
    /// The right answer and the one given, unless the program gave none.
    pub answers: Option<(Answer, Answer)>,
    pub summary: String,
    pub example: String,
}

fn simplicity(test: &Test) -> Reverse<u32> {
    Reverse(test.board.blanks().len())
}

impl Groups {
    pub fn add(&mut self, problem: Problem, attempt: &Attempt) {
        for &(index, said) in &attempt.wrong {
            let test = attempt.tests[index];
            let key = said.map(|said| (Category::of(problem, test.board), test.answer, said));
            self.0.entry(key).or_default().push(test);
        }
    }

    /// Every board that was answered wrongly, those with the fewest marks first.
    pub fn boards(&self) -> Vec<Test> {
        let mut boards: Vec<Test> = self.0.values().flatten().copied().collect();
        boards.sort_by_key(simplicity);
        boards
    }

    /// The largest first.
    pub fn list(&self, problem: Problem) -> Vec<Group> {
        let mut groups: Vec<_> = self.0.iter().collect();
        groups.sort_by_key(|(_, tests)| Reverse(tests.len()));
        let group = |(key, tests): (&Option<(Category, Answer, Answer)>, &Vec<Test>)| {
            let kind = key.map(|(category, ..)| format!(" {}", category.description()));
            let boards = plural(tests.len() as u64, "board") + &kind.unwrap_or_default();
            let summary = match *key {
                Some((_, Answer::Invalid, Answer::Valid)) => format!("accepts {boards}"),
                Some((_, Answer::Valid, Answer::Invalid)) => format!("refuses {boards}"),
                Some((_, expected, said)) => {
                    format!("says \"{said}\" in place of \"{expected}\" for {boards}")
                }
                None => format!("prints something that is no answer for {boards}"),
            };
            let example = tests.iter().min_by_key(|test| simplicity(test))?;
            let answers = key.map(|(_, expected, said)| (expected, said));
            let example = spell(example.board, problem);
            Some(Group { boards: tests.len(), answers, summary, example })
        };
        groups.into_iter().filter_map(group).collect()
    }
}
