//! Test data: every board, or a sample balanced over answers and reasons.

mod category;
mod playout;
mod pool;
mod random;

use std::collections::BTreeMap;

pub(crate) use category::Category;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) use playout::candidate;
pub(crate) use pool::{Sampling, Test, all_tests};
pub(crate) use random::Random;

use crate::game::Size;
use crate::problem::Answer;

/// A sample is dealt in a fixed rotation, which shuffling runs of this length hides.
const SHUFFLED_RUN: usize = 100;

/// Boards with the answers in equal shares, and within an answer the categories.
pub(crate) struct Sample {
    /// The boards with each answer, in the order of their use.
    decks: Vec<Vec<Test>>,
    count: u64,
    /// Whether an answer's boards repeat once they run out, or give way to other answers' unused
    /// ones. They repeat on 3×3, where a seed's output is fixed for good.
    keeps_shares: bool,
    random: Random,
}

impl Sample {
    pub fn new(sampling: &Sampling) -> Sample {
        let (problem, mut random) = (sampling.problem, Random::new(sampling.seed));
        let mut pool = pool::gather(sampling, &mut random);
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
        let sorted = |mut deck: Vec<(u32, Test)>| {
            deck.sort_by_key(|&(earlier, _)| earlier);
            deck.into_iter().map(|(_, test)| test).collect()
        };
        let keeps_shares = sampling.size == Size::CLASSIC && sampling.blanks.is_none();
        Sample {
            decks: decks.into_values().map(sorted).collect(),
            count: sampling.count,
            keeps_shares,
            random,
        }
    }

    /// How many of the boards differ. With none, there are no tests at all.
    pub fn distinct(&self) -> u64 {
        let decks = self.decks.len() as u64;
        let dealt = |nth: u64| {
            if self.keeps_shares {
                self.count.saturating_sub(nth).div_ceil(decks)
            } else {
                u64::MAX
            }
        };
        (0..)
            .zip(&self.decks)
            .map(|(nth, deck)| dealt(nth).min(deck.len() as u64))
            .sum::<u64>()
            .min(self.count)
    }

    pub fn into_tests(self) -> impl Iterator<Item = Test> {
        let Sample { decks, count, keeps_shares, mut random } = self;
        let (longest, hands) = (decks.iter().map(Vec::len).max().unwrap_or(0), decks.len());
        let deal = move |turn: usize| {
            let (deck, round) = (&decks[turn % hands], turn / hands);
            deck.get(round % if keeps_shares { deck.len() } else { longest }).copied()
        };
        let mut dealt = (0..if hands == 0 { 0 } else { usize::MAX })
            .filter_map(deal)
            .zip(0..count)
            .map(|(test, _)| test);
        let shuffled_runs = std::iter::from_fn(move || {
            let mut run: Vec<Test> = dealt.by_ref().take(SHUFFLED_RUN).collect();
            random.shuffle(&mut run);
            (!run.is_empty()).then_some(run)
        });
        shuffled_runs.flatten()
    }
}
