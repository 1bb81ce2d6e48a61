//! Each kind of job as a request, and the reply as its answer.

use tonic::{Request, Status};

use super::connection::Connection;
use crate::game::{Board, First, Size, Square};
use crate::grpc::messages::batch::{
    AnalyzeBatch, Batch, JudgeBatch, MAX_BOARDS, MAX_EXPLAINED_BOARDS, MAX_GAMES, MAX_MOVES,
    ReviewBatch,
};
use crate::grpc::messages::pb::case_result::Outcome;
use crate::grpc::messages::{convert, facts, pb};
use crate::problem::{
    AnalysisJob, AnalyzeOptions, AnswerJob, ExplanationJob, Job, MAX_ATTEMPTS, Problem, ReviewJob,
    ReviewOptions, Unanswered,
};
use crate::solver::Undecided;
use crate::text::spell;

/// The fields of a request that say for how long it may search.
#[derive(Clone, Copy)]
pub(crate) struct Times {
    pub search_seconds: f64,
    pub call_seconds: f64,
}

/// One result for each job of a request, and whether its `call_seconds` ran out.
type Reply<T> = Result<(Vec<T>, Option<pb::CutShort>), Status>;

/// A job that a server can do.
pub(crate) trait RemoteJob: Job {
    /// What the jobs of one request have in common.
    type Options: Copy + PartialEq + Send;
    type Request: Send + 'static;
    type Result: Send + 'static;

    fn options(&self) -> Self::Options;

    /// How many such jobs a request may hold.
    fn most_in_request(_: Self::Options) -> usize {
        MAX_BOARDS
    }

    fn request(options: Self::Options, jobs: &[&mut Self], times: Times) -> Self::Request;

    fn call(
        connection: &Connection,
        request: Request<Self::Request>,
    ) -> impl Future<Output = Reply<Self::Result>> + Send;

    /// How many of its searches a server has yet to finish.
    fn open_searches(&self) -> u32;

    /// Takes the server's answer. `None` if it is no answer to this job.
    fn accept(&mut self, result: Self::Result) -> Option<()>;
}

impl RemoteJob for AnswerJob {
    type Options = (Problem, Size);
    type Request = JudgeBatch;
    type Result = pb::CaseResult;

    fn options(&self) -> Self::Options {
        (self.problem, self.board.size())
    }

    fn request(options: Self::Options, jobs: &[&mut Self], times: Times) -> JudgeBatch {
        judge_request(options, jobs.iter().map(|job| job.board), false, times)
    }

    async fn call(connection: &Connection, request: Request<JudgeBatch>) -> Reply<Self::Result> {
        let response = connection.service().judge(request).await?.into_inner();
        Ok((response.results, response.cut_short))
    }

    fn open_searches(&self) -> u32 {
        self.needs_search().into()
    }

    fn accept(&mut self, result: pb::CaseResult) -> Option<()> {
        self.answer = match (result.outcome?, self.answer) {
            (Outcome::Answer(number), _) => Ok(convert::answer_from(number)?),
            (Outcome::Undecided(_), _) => Err(Undecided.into()),
            (Outcome::Rejection(_), unreachable @ Err(Unanswered::Unreachable(_))) => unreachable,
            (Outcome::Rejection(_), _) => return None,
        };
        Some(())
    }
}

impl RemoteJob for ExplanationJob {
    type Options = (Problem, Size);
    type Request = JudgeBatch;
    type Result = pb::CaseResult;

    fn options(&self) -> Self::Options {
        (self.problem, self.board.size())
    }

    fn most_in_request(_: Self::Options) -> usize {
        MAX_EXPLAINED_BOARDS
    }

    fn request(options: Self::Options, jobs: &[&mut Self], times: Times) -> JudgeBatch {
        judge_request(options, jobs.iter().map(|job| job.board), true, times)
    }

    async fn call(connection: &Connection, request: Request<JudgeBatch>) -> Reply<Self::Result> {
        AnswerJob::call(connection, request).await
    }

    fn open_searches(&self) -> u32 {
        match &self.explanation {
            Ok(why) => why.moves.iter().any(|each| each.outcome.is_none()).into(),
            Err(cause) => matches!(cause, Unanswered::Undecided(_)).into(),
        }
    }

    fn accept(&mut self, result: pb::CaseResult) -> Option<()> {
        match result.outcome? {
            Outcome::Answer(number) => {
                let (message, answer) = (result.explanation?, convert::answer_from(number)?);
                self.explanation = Ok(facts::explanation_from(&message, self.board, answer)?);
                Some(())
            }
            Outcome::Undecided(_) => Some(()),
            Outcome::Rejection(_) => {
                matches!(self.explanation, Err(Unanswered::Unreachable(_))).then_some(())
            }
        }
    }
}

fn judge_request(
    (problem, size): (Problem, Size),
    boards: impl Iterator<Item = Board>,
    explain: bool,
    times: Times,
) -> JudgeBatch {
    let fields = pb::JudgeRequest {
        problem: convert::problem(Some(problem)),
        size: Some(convert::size(size)),
        explain,
        search_seconds: times.search_seconds,
        call_seconds: times.call_seconds,
        ..Default::default()
    };
    Batch::new(fields, boards.map(|board| spell(board, problem)))
}

impl RemoteJob for AnalysisJob {
    type Options = (AnalyzeOptions, Size);
    type Request = AnalyzeBatch;
    type Result = pb::Analysis;

    fn options(&self) -> Self::Options {
        (AnalyzeOptions { played: None, ..self.options }, self.analysis.board.size())
    }

    fn most_in_request((options, _): Self::Options) -> usize {
        if options.move_values { MAX_GAMES } else { MAX_BOARDS }
    }

    fn request((options, size): Self::Options, jobs: &[&mut Self], times: Times) -> AnalyzeBatch {
        let has_moves = jobs.iter().any(|job| job.options.played.is_some());
        let played = jobs.iter().map(|job| job.options.played.unwrap_or(Square::NOWHERE));
        let fields = pb::AnalyzeRequest {
            size: Some(convert::size(size)),
            search_seconds: times.search_seconds,
            call_seconds: times.call_seconds,
            first: convert::first(options.first),
            // The library ignores a turn that the marks decide, where the service refuses one.
            to_move: convert::player(options.to_move.filter(|_| options.first == First::Either)),
            all_moves: options.all_moves,
            plies: options.plies,
            move_values: options.move_values,
            played: played.filter(|_| has_moves).map(|square| convert::square(&square)).collect(),
            ..Default::default()
        };
        Batch::new(fields, jobs.iter().map(|job| job.analysis.board.to_string()))
    }

    async fn call(connection: &Connection, request: Request<AnalyzeBatch>) -> Reply<Self::Result> {
        let response = connection.service().analyze(request).await?.into_inner();
        Ok((response.results, response.cut_short))
    }

    fn open_searches(&self) -> u32 {
        self.analysis.lacks_any_of(self.options).into()
    }

    fn accept(&mut self, result: pb::Analysis) -> Option<()> {
        facts::accept_analysis(&result, &mut self.analysis)
    }
}

impl RemoteJob for ReviewJob {
    type Options = ReviewOptions;
    type Request = ReviewBatch;
    type Result = pb::GameReview;

    fn options(&self) -> ReviewOptions {
        self.options
    }

    fn most_in_request(options: ReviewOptions) -> usize {
        if options.retries { MAX_MOVES / MAX_ATTEMPTS } else { MAX_GAMES }
    }

    fn request(options: ReviewOptions, jobs: &[&mut Self], times: Times) -> ReviewBatch {
        let game = |job: &&mut Self| pb::Game {
            moves: job.squares.iter().map(convert::square).collect(),
            ..Default::default()
        };
        let fields = pb::ReviewRequest {
            games: jobs.iter().map(game).collect(),
            size: Some(convert::size(options.size)),
            search_seconds: times.search_seconds,
            call_seconds: times.call_seconds,
            first: convert::first(options.first.into()),
            skip_grades: options.skip_grades,
            retries: options.retries,
            ..Default::default()
        };
        ReviewBatch::new(fields)
    }

    async fn call(connection: &Connection, request: Request<ReviewBatch>) -> Reply<Self::Result> {
        let response = connection.service().review(request).await?.into_inner();
        Ok((response.results, response.cut_short))
    }

    fn open_searches(&self) -> u32 {
        let before_moves =
            self.review.moves.iter().filter(|it| it.played_value.is_some() && it.value.is_err());
        before_moves.count() as u32 + u32::from(self.review.analysis.is_undecided())
    }

    fn accept(&mut self, result: pb::GameReview) -> Option<()> {
        facts::accept_review(&result, &mut self.review)
    }
}
