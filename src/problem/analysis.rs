//! The facts about a board, which `analyze`, `explain` and their RPCs all present.

use std::time::{Duration, Instant};

use super::analyst::{Analyst, value_at_a_glance};
use super::grade::{self, Grade, Illegal};
use super::reason::{self, Reason};
use super::{Job, classic};
use crate::game::{Board, First, Outcome, Player, Position, Square};
use crate::solver::{Advice, Budget, Solver, Undecided};

/// What to assume about a board, and how much to find out. By default X began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnalyzeOptions {
    /// Who began the game.
    pub first: First,
    /// Whose turn it is on equal counts, under [`First::Either`].
    pub to_move: Option<Player>,
    /// Beyond 3×3, value every move, so as to list all the best.
    pub all_moves: bool,
    /// Give the value of every move.
    pub move_values: bool,
    /// A move to grade.
    pub played: Option<Square>,
    /// Beyond 3×3, find how long the game lasts, and a move that is a quickest win or a longest defence.
    pub plies: bool,
}

/// The facts about one board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The board.
    pub board: Board,
    /// What state the game is in, and whose turn it is.
    pub reason: Reason,
    /// How the game ends under perfect play. `None` if it is unreachable or the turn is unknown.
    pub value: Option<Result<Outcome, Undecided>>,
    /// The move to play, also in a game that is lost or undecided. It keeps a known value, takes a
    /// win on the spot, blocks a threat, and is not known to lose unless every move is. With
    /// [`plies`](Self::plies) it is a quickest win or a longest defence.
    pub best_move: Option<Square>,
    /// Every move that keeps the value, row by row: on 3×3, or with
    /// [`all_moves`](AnalyzeOptions::all_moves) once all are valued. Otherwise empty, never partial.
    pub best_moves: Vec<Square>,
    /// How many more moves the game lasts when the winner hurries and the loser holds out: on 3×3, or
    /// if [asked for](AnalyzeOptions::plies) and found in time.
    pub plies: Option<u32>,
    /// The squares of the winner's lines, row by row.
    pub winning_squares: Vec<Square>,
    /// With [`move_values`](AnalyzeOptions::move_values), every legal move, row by row.
    pub move_values: Vec<MoveValue>,
    /// The move that was given to grade.
    pub played: Option<Square>,
    /// How the game ends after that move, if it is legal.
    pub played_value: Option<Result<Outcome, Undecided>>,
    /// Its grade, if the board has a [`value`](Self::value).
    pub grade: Option<Grade>,
}

/// Where one legal move leads under perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveValue {
    /// The move.
    pub square: Square,
    /// How the game then ends, or `None` if the budget ran out first.
    pub outcome: Option<Outcome>,
    /// On 3×3, how many moves the game then lasts, this one included.
    pub plies: Option<u32>,
}

/// Asks for the facts about a board. A game in progress has a move from the start.
#[derive(Clone, Debug)]
pub struct AnalysisJob {
    pub analysis: Analysis,
    pub options: AnalyzeOptions,
    /// The position, while there is more to find out about it.
    unsolved: Option<Position>,
    /// In earlier rounds. It counts against the budget's time for one search.
    time_spent: Duration,
    /// What is left for finding the length, if that has a limit of its own.
    pub(super) plies_time: Option<Duration>,
}

impl AnalysisJob {
    #[inline]
    pub fn new(board: Board, options: AnalyzeOptions) -> AnalysisJob {
        let position = reason::position(board, options.first, options.to_move);
        AnalysisJob::at(board, position, options)
    }

    /// `position` is what the rules make of `board`.
    pub(super) fn at(
        board: Board,
        position: Result<Position, Reason>,
        options: AnalyzeOptions,
    ) -> AnalysisJob {
        let analysis = Analysis {
            board,
            reason: position.map_or_else(|reason| reason, Reason::at),
            value: None,
            best_move: None,
            best_moves: Vec::new(),
            plies: None,
            winning_squares: Vec::new(),
            move_values: Vec::new(),
            played: options.played,
            played_value: None,
            grade: None,
        };
        let mut job = AnalysisJob {
            analysis,
            options,
            unsolved: None,
            time_spent: Duration::ZERO,
            plies_time: None,
        };
        if let Ok(position) = position {
            job.analysis.look_at(position);
            job.analysis.look_at_moves(position, options);
            job.conclude(position);
        }
        job
    }

    /// Takes it as known that `square` wins for the player to move.
    pub(super) fn note_winning_move(&mut self, square: Square) {
        if let Some((position, mover)) = self.unsolved.zip(self.analysis.reason.to_move()) {
            self.analysis.value = Some(Ok(Outcome::Win(mover)));
            self.analysis.best_move = Some(square);
            self.conclude(position);
        }
    }

    /// Grades the played move by what is known, and notes whether anything is still unknown.
    fn conclude(&mut self, position: Position) {
        let (analysis, options) = (&mut self.analysis, self.options);
        if let (Some(played), Some(after)) = (analysis.played, analysis.played_value) {
            let after = analysis.value_after(played, after);
            analysis.played_value = Some(after);
            analysis.grade = analysis.value.map(|before| Grade::of(before, after));
        }
        if options.plies
            && (analysis.value == Some(Ok(Outcome::Draw)) || position.outcome().is_some())
        {
            analysis.plies = Some(position.moves().count() as u32);
        }
        let plies = options.plies && self.plies_time != Some(Duration::ZERO);
        self.unsolved =
            analysis.lacks_any_of(AnalyzeOptions { plies, ..options }).then_some(position);
    }

    fn search_plies(&mut self, analyst: &Analyst<'_>, position: Position, value: Outcome) {
        let (Some(best), None) = (&mut self.analysis.best_move, self.analysis.plies) else {
            return;
        };
        let (began, allowance) = (Instant::now(), analyst.allowance.at_most(self.plies_time));
        self.analysis.plies = Analyst { allowance, ..*analyst }.plies(position, value, best);
        self.plies_time = self.plies_time.map(|time| time.saturating_sub(began.elapsed()));
    }

    fn search_moves(&mut self, analyst: &Analyst<'_>, position: Position, value: Outcome) {
        let analysis = &mut self.analysis;
        if analysis.grade == Some(Grade::Undecided) {
            let next = analysis.played.and_then(|played| position.play(played));
            analysis.played_value = next.map(|next| analyst.advise(next).0);
        }
        if !self.options.all_moves && !self.options.move_values {
            return;
        }
        let mut values = analyst.move_values(position, value, analysis.best_move);
        for (value, earlier) in values.iter_mut().zip(&analysis.move_values) {
            value.outcome = value.outcome.or(earlier.outcome);
        }
        if values.iter().all(|value| value.outcome.is_some()) {
            let best = values.iter().filter(|other| other.outcome == Some(value));
            analysis.best_moves = best.map(|best| best.square).collect();
        }
        if self.options.move_values {
            analysis.move_values = values;
        }
    }
}

impl Job for AnalysisJob {
    fn needs_search(&self) -> bool {
        self.unsolved.is_some()
    }

    fn search(&mut self, solver: &Solver, budget: &Budget) {
        let Some(position) = self.unsolved else { return };
        let (began, budget) = (budget.clock(), budget.after(self.time_spent));
        let analyst = Analyst { solver, allowance: budget.start() };
        if analyst.allowance.check().is_err() {
            return;
        }
        if let Some(Err(Undecided)) = self.analysis.value {
            let (value, best_move) = analyst.advise(position);
            (self.analysis.value, self.analysis.best_move) = (Some(value), best_move);
            self.conclude(position);
        }
        if let Some(Ok(value)) = self.analysis.value {
            self.search_moves(&analyst, position, value);
            if self.options.plies {
                self.search_plies(&analyst, position, value);
            }
            self.conclude(position);
        }
        self.time_spent += budget.clock().saturating_duration_since(began);
    }

    fn blanks(&self) -> u32 {
        self.analysis.board.blanks().len()
    }
}

impl Analysis {
    /// Whether the budget ran out before the value, or that of a move asked about, was known.
    pub fn is_undecided(&self) -> bool {
        matches!(self.value, Some(Err(_)))
            || self.grade == Some(Grade::Undecided)
            || self.move_values.iter().any(|value| value.outcome.is_none())
    }

    /// Whether more time could add to what `options` ask for.
    pub(crate) fn lacks_any_of(&self, options: AnalyzeOptions) -> bool {
        let lacks_best_moves =
            (options.all_moves || options.move_values) && self.best_moves.is_empty();
        let lacks_plies = options.plies && self.plies.is_none();
        self.is_undecided() || self.best_move.is_some() && (lacks_best_moves || lacks_plies)
    }

    /// Why the played move cannot be played, if that is so.
    pub fn illegal(&self) -> Option<Illegal> {
        match self.grade {
            Some(Grade::Illegal(why)) => Some(why),
            _ => None,
        }
    }

    /// What state the game is in once [`best_move`](Analysis::best_move) is played, if there is one.
    pub fn reason_after_best_move(&self) -> Option<Reason> {
        let position = reason::position(self.board, First::Either, self.reason.to_move()).ok()?;
        let (_, next) = grade::play(position, self.best_move?).ok()?;
        Some(Reason::at(next))
    }

    /// The value after the legal move `square`: what was `found` there, or else what follows from here.
    pub(super) fn value_after(
        &self,
        square: Square,
        found: Result<Outcome, Undecided>,
    ) -> Result<Outcome, Undecided> {
        let Some(Ok(value)) = self.value else { return found };
        let is_lost = self.reason.to_move().map(Player::opponent).map(Outcome::Win) == Some(value);
        if is_lost || self.best_move == Some(square) { Ok(value) } else { found }
    }

    /// Notes all that takes no search.
    #[inline]
    fn look_at(&mut self, position: Position) {
        let size = self.board.size();
        if let Some(Outcome::Win(winner)) = position.outcome() {
            self.winning_squares = Square::all_in(self.board.lines(winner).collect(), size);
        }
        self.value = position.outcome().map(Ok);
        if let Some(play) = classic::play(position) {
            self.value = Some(Ok(play.value));
            self.best_move = play.square.map(|index| Square::at(index.into(), size));
            self.best_moves = Square::all_in(play.best_moves, size);
            self.plies = Some(play.plies.into());
        } else if let Some(mover) = position.to_move() {
            let Advice { value, square } = Solver::glance(position, mover);
            (self.value, self.best_move) = (Some(value), Some(Square::at(square, size)));
        }
    }

    /// The same for the moves that `options` ask about.
    #[inline]
    fn look_at_moves(&mut self, position: Position, options: AnalyzeOptions) {
        match options.played.map(|played| grade::play(position, played)) {
            Some(Ok((_, next))) => self.played_value = Some(value_at_a_glance(next)),
            Some(Err(why)) => self.grade = Some(Grade::Illegal(why)),
            None => {}
        }
        if options.move_values {
            let value_of = |(square, next)| MoveValue {
                square,
                outcome: self.value_after(square, value_at_a_glance(next)).ok(),
                plies: classic::play(next).map(|play| u32::from(play.plies) + 1),
            };
            self.move_values = position.moves().map(value_of).collect();
        }
    }
}
