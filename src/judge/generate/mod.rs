//! Test data: every board, or a sample balanced over answers and reasons.

mod playout;
mod random;

use std::collections::{BTreeMap, HashSet};

pub(crate) use random::Random;

use super::{Category, Engine};
use crate::game::{Board, ClassicBoard, Size};
use crate::problem::{Answer, Problem, classic};
use crate::solver::Budget;

/// How many random boards of a larger size a sample is drawn from.
const CANDIDATES: usize = 4000;
/// A sample is dealt in a fixed rotation, which shuffling runs of this length hides.
const SHUFFLED_RUN: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Test {
    pub board: Board,
    pub answer: Answer,
}

/// Every 3×3 board that the statement of `problem` allows.
pub(crate) fn all_tests(problem: Problem) -> Vec<Test> {
    ClassicBoard::all()
        .filter_map(|board| {
            Some(Test { board: board.board(), answer: classic::answer(problem, board)? })
        })
        .collect()
}

/// `count` boards, with the answers in equal shares, and within an answer the categories.
///
/// No board repeats until all those with its answer have been used.
pub(crate) fn sample_tests(
    problem: Problem,
    size: Size,
    count: u64,
    seed: u64,
) -> impl Iterator<Item = Test> {
    let mut random = Random::new(seed);
    let mut pool = if size == Size::CLASSIC {
        all_tests(problem)
    } else {
        random_tests(problem, size, &mut random)
    };
    random.shuffle(&mut pool);

    // Sorting by how many of its category came before a board puts the categories in rotation.
    let mut seen = BTreeMap::new();
    let mut decks: BTreeMap<Answer, Vec<(u32, Test)>> = BTreeMap::new();
    for test in pool {
        let earlier: &mut u32 =
            seen.entry((test.answer, Category::of(problem, test.board))).or_default();
        decks.entry(test.answer).or_default().push((*earlier, test));
        *earlier += 1;
    }
    let mut decks: Vec<_> = decks.into_values().collect();
    decks.iter_mut().for_each(|deck| deck.sort_by_key(|&(earlier, _)| earlier));

    let mut dealt = (0..count).map(move |turn| {
        let deck = &decks[(turn % decks.len() as u64) as usize];
        deck[(turn / decks.len() as u64 % deck.len() as u64) as usize].1
    });
    let shuffled_runs = std::iter::from_fn(move || {
        let mut run: Vec<Test> = dealt.by_ref().take(SHUFFLED_RUN).collect();
        random.shuffle(&mut run);
        (!run.is_empty()).then_some(run)
    });
    shuffled_runs.flatten()
}

fn random_tests(problem: Problem, size: Size, random: &mut Random) -> Vec<Test> {
    let (engine, budget, mut seen) = (Engine::default(), Budget::unlimited(), HashSet::new());
    (0..CANDIDATES)
        .map(|_| playout::candidate(problem, size, random))
        .filter(|&board| seen.insert(board))
        .filter_map(|board| {
            Some(Test { board, answer: engine.answer(problem, board, &budget).ok()? })
        })
        .collect()
}
