//! A game, replayed and graded.

use std::time::Duration;

use super::grade::{Grade, Illegal, Replay};
use super::{Analysis, AnalysisJob, AnalyzeOptions, Job, search_in_rounds};
use crate::game::{Board, Outcome, Player, Position, Size, Square};
use crate::solver::{Budget, Solver, Undecided};

/// Which game was played, and how much to find out. By default X began, on 3×3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewOptions {
    /// The size of the board.
    pub size: Size,
    /// Who made the first move.
    pub first: Player,
    /// Only replay the game, and analyse its last position. Its move is then a quickest win or a
    /// longest defence, as far as half a second can tell. If it can, the game has its [`plies`](Analysis::plies).
    pub skip_grades: bool,
    /// After an illegal attempt, the same player goes on.
    pub retries: bool,
}

/// For making a reply the quickest win or the longest defence, once its value is known.
const REPLY_TIME: Duration = Duration::from_millis(450);
/// The most moves, legal or not, that a game may have where illegal ones do not end it.
pub(crate) const MAX_ATTEMPTS: usize = 1000;

impl Default for ReviewOptions {
    fn default() -> ReviewOptions {
        ReviewOptions { size: Size::CLASSIC, first: Player::X, skip_grades: false, retries: false }
    }
}

/// The facts about one game. It displays as its board with numbered marks, and its mistakes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// The position after the last legal move. If an illegal move follows and there are no
    /// [`retries`](ReviewOptions::retries), it is the [`played`](Analysis::played) one here, and
    /// nothing after it counts.
    pub analysis: Analysis,
    /// Each move that counts, legal or not. Empty with [`skip_grades`](ReviewOptions::skip_grades).
    pub moves: Vec<ReviewedMove>,
    /// Those of X, and of O.
    pub(crate) illegal_attempts: [u32; 2],
}

/// One move of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Counted from 1, over both players' legal moves. An illegal attempt has the one that it tried to make.
    pub number: u32,
    /// Who made it.
    pub player: Player,
    /// Its square.
    pub played: Square,
    /// How the game ends under perfect play, before it.
    pub value: Result<Outcome, Undecided>,
    /// The same after it, if it is legal.
    pub played_value: Option<Result<Outcome, Undecided>>,
    /// What it did to the game.
    pub grade: Grade,
    /// A move that was best, if the game went on and its value is known.
    pub best_move: Option<Square>,
}

impl Review {
    /// How many moves were legal.
    pub fn length(&self) -> u32 {
        self.analysis.board.count(Player::X) + self.analysis.board.count(Player::O)
    }

    /// Why the move after those cannot be played, if one cut the game short.
    pub fn illegal(&self) -> Option<Illegal> {
        self.analysis.illegal()
    }

    /// `None` if there is no mistake, or if an earlier move is undecided and so may be one.
    pub fn first_mistake(&self) -> Option<&ReviewedMove> {
        let is_in_doubt =
            |each: &&ReviewedMove| matches!(each.grade, Grade::Mistake | Grade::Undecided);
        self.moves.iter().find(is_in_doubt).filter(|each| each.grade == Grade::Mistake)
    }

    /// How many mistakes `player` is known to have made.
    pub fn mistakes(&self, player: Player) -> u32 {
        self.graded(Grade::Mistake).filter(|each| each.player == player).count() as u32
    }

    /// How many of the moves that `player` tried could not be played.
    pub fn illegal_attempts(&self, player: Player) -> u32 {
        self.illegal_attempts[player as usize]
    }

    /// How many moves could not be graded within the budget.
    pub fn undecided_moves(&self) -> u32 {
        self.graded(Grade::Undecided).count() as u32
    }

    /// Whether the budget ran out before every grade, and the last value, were known.
    pub fn is_undecided(&self) -> bool {
        self.analysis.is_undecided() || self.undecided_moves() > 0
    }

    /// That of the last position, unless a move is illegal.
    pub(crate) fn status(&self) -> &'static str {
        self.illegal().map_or(self.analysis.reason.status(), |why| Grade::Illegal(why).name())
    }

    pub(crate) fn graded(&self, grade: Grade) -> impl Iterator<Item = &ReviewedMove> {
        self.moves.iter().filter(move |each| each.grade == grade)
    }

    /// Each move that passed over a win on the spot and is no mistake, with the square of that win.
    pub(crate) fn missed_wins(&self) -> Vec<(ReviewedMove, Square)> {
        let size = self.analysis.board.size();
        let (mut board, mut missed) = (Board::empty(size), Vec::new());
        for &each in self.moves.iter().filter(|each| each.played_value.is_some()) {
            let Some(played) = each.played.index(size) else { continue };
            let wins = |index: usize| board.with(index, Some(each.player)).has_line(each.player);
            if each.grade != Grade::Mistake && !wins(played) {
                let win = board.blanks().indices().find(|&index| wins(index));
                missed.extend(win.map(|index| (each, Square::at(index, size))));
            }
            board = board.with(played, Some(each.player));
        }
        missed
    }
}

/// Asks for the facts about a game. Each of its positions has the budget of one search.
#[derive(Clone, Debug)]
pub struct ReviewJob {
    pub review: Review,
    pub options: ReviewOptions,
    /// The moves that count.
    pub squares: Vec<Square>,
    /// The position before each move that is graded, and the last. Empty once all are solved.
    positions: Vec<AnalysisJob>,
}

impl ReviewJob {
    pub fn new(moves: impl IntoIterator<Item = Square>, options: ReviewOptions) -> ReviewJob {
        let job_at = |position: Position, played: Option<Square>| {
            let plies = options.skip_grades && played.is_none();
            let options = AnalyzeOptions { played, plies, ..AnalyzeOptions::default() };
            AnalysisJob::at(position.board(), Ok(position), options)
        };
        let mut replay = Replay::new(options.size, options.first);
        let (mut squares, mut positions, mut illegal_move) = (Vec::new(), Vec::new(), None);
        let (mut reviewed, mut illegal_attempts) = (Vec::new(), [0; 2]);
        for played in moves {
            let (before, number, player) = (replay.position, replay.number(), replay.player());
            let fault = replay.attempt(played).err();
            squares.push(played);
            illegal_attempts[player as usize] += u32::from(fault.is_some());
            if !options.skip_grades {
                let (value, grade) =
                    (Err(Undecided), fault.map_or(Grade::Undecided, Grade::Illegal));
                reviewed.push(ReviewedMove {
                    number,
                    player,
                    played,
                    value,
                    played_value: None,
                    grade,
                    best_move: None,
                });
                positions.extend(fault.is_none().then(|| job_at(before, None)));
            }
            if fault.is_some() && !options.retries {
                illegal_move = Some(played);
                break;
            }
        }
        let last = job_at(replay.position, illegal_move);
        let review = Review { analysis: last.analysis.clone(), moves: reviewed, illegal_attempts };
        positions.push(last);
        let mut job = ReviewJob { review, options, squares, positions };
        job.conclude();
        job.one_of(1)
    }

    /// This job, as one of so many `games` that share the time for choosing their replies.
    pub fn one_of(mut self, games: usize) -> ReviewJob {
        if let Some(last) = self.positions.last_mut() {
            last.plies_time = Some(REPLY_TIME / games as u32);
        }
        self
    }

    /// A move to a position that its player wins shows that the position before was won as well.
    fn infer_before(&mut self, index: usize) {
        let Some((before, after)) = index.checked_sub(1).zip(self.positions.get(index)) else {
            return;
        };
        let win = self.positions[before].analysis.reason.to_move().map(Outcome::Win);
        if after.analysis.value == win.map(Ok) {
            let earlier = self.positions[before].analysis.board;
            let played = earlier.blanks().without(after.analysis.board.blanks());
            self.positions[before].note_winning_move(Square::all_in(played, earlier.size())[0]);
        }
    }

    /// Grades the moves by what is known.
    fn conclude(&mut self) {
        (0..self.positions.len()).for_each(|index| self.infer_before(index));
        if !self.positions.is_empty() {
            self.review.moves.iter_mut().for_each(|each| each.grade_by(&self.positions));
        }
        if let Some(last) = self.positions.last() {
            self.review.analysis.clone_from(&last.analysis);
        }
        if !self.positions.iter().any(Job::needs_search) {
            self.positions = Vec::new();
        }
    }
}

impl ReviewedMove {
    /// `positions` are those of its whole game.
    fn grade_by(&mut self, positions: &[AnalysisJob]) {
        let value_at = |job: &AnalysisJob| job.analysis.value.unwrap_or(Err(Undecided));
        let before = &positions[self.number as usize - 1];
        self.value = value_at(before);
        self.best_move = before.analysis.best_move.filter(|_| self.value.is_ok());
        if !matches!(self.grade, Grade::Illegal(_)) {
            let after = value_at(&positions[self.number as usize]);
            let after = before.analysis.value_after(self.played, after);
            (self.played_value, self.grade) = (Some(after), Grade::of(self.value, after));
        }
    }
}

impl Job for ReviewJob {
    fn needs_search(&self) -> bool {
        !self.positions.is_empty()
    }

    fn search(&mut self, solver: &Solver, budget: &Budget) {
        // From the end, so that the table knows what each position leads to.
        let is_open = |&index: &usize| self.positions[index].needs_search();
        let open = (0..self.positions.len()).rev().filter(is_open).collect();
        search_in_rounds(open, budget, |&mut index, share| {
            self.positions[index].search(solver, share);
            self.infer_before(index);
            self.positions[index].needs_search()
        });
        self.conclude();
    }

    fn blanks(&self) -> u32 {
        self.review.analysis.board.blanks().len()
    }
}
