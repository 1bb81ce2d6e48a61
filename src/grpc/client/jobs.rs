//! Each kind of job as a request, and the reply as its answer.

use tonic::Status;

use super::connection::Connection;
use crate::game::{First, Size, Square};
use crate::grpc::messages::batch::{
    AnalyzeBatch, Batch, JudgeBatch, MAX_BOARDS, MAX_GAMES, MAX_MOVES, ReviewBatch,
};
use crate::grpc::messages::pb::case_result::Outcome;
use crate::grpc::messages::{convert, facts, pb};
use crate::problem::{
    AnalysisJob, AnalyzeOptions, AnswerJob, Job, MAX_ATTEMPTS, Problem, ReviewJob, ReviewOptions,
    Unanswered,
};
use crate::solver::Undecided;
use crate::text::spell;

/// A job that a server can do.
pub(crate) trait RemoteJob: Job {
    /// What the jobs of one request have in common.
    type Options: Copy + PartialEq;
    type Request: Clone + Send + Sync + 'static;
    type Result: Send + 'static;

    fn options(&self) -> Self::Options;

    /// How many such jobs a request may hold.
    fn most_in_request(_: Self::Options) -> usize {
        MAX_BOARDS
    }

    fn request(options: Self::Options, jobs: &[&mut Self], search_seconds: f64) -> Self::Request;

    /// One result for each job of the request.
    fn call(
        connection: &Connection,
        request: Self::Request,
    ) -> impl Future<Output = Result<Vec<Self::Result>, Status>> + Send;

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

    fn request(
        (problem, size): Self::Options,
        jobs: &[&mut Self],
        search_seconds: f64,
    ) -> JudgeBatch {
        let fields = pb::JudgeRequest {
            problem: convert::problem(Some(problem)),
            size: Some(convert::size(size)),
            search_seconds,
            ..Default::default()
        };
        Batch::new(fields, jobs.iter().map(|job| spell(job.board, problem)))
    }

    async fn call(connection: &Connection, batch: JudgeBatch) -> Result<Vec<Self::Result>, Status> {
        Ok(connection.service().judge(connection.request(batch)).await?.into_inner().results)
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

    fn request(
        (options, size): Self::Options,
        jobs: &[&mut Self],
        search_seconds: f64,
    ) -> AnalyzeBatch {
        let has_moves = jobs.iter().any(|job| job.options.played.is_some());
        let played = jobs.iter().map(|job| job.options.played.unwrap_or(Square::NOWHERE));
        let fields = pb::AnalyzeRequest {
            size: Some(convert::size(size)),
            search_seconds,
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

    async fn call(
        connection: &Connection,
        batch: AnalyzeBatch,
    ) -> Result<Vec<Self::Result>, Status> {
        Ok(connection.service().analyze(connection.request(batch)).await?.into_inner().results)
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

    fn request(options: ReviewOptions, jobs: &[&mut Self], search_seconds: f64) -> ReviewBatch {
        let game = |job: &&mut Self| pb::Game {
            moves: job.squares.iter().map(convert::square).collect(),
            ..Default::default()
        };
        let fields = pb::ReviewRequest {
            games: jobs.iter().map(game).collect(),
            size: Some(convert::size(options.size)),
            search_seconds,
            first: convert::first(options.first.into()),
            skip_grades: options.skip_grades,
            retries: options.retries,
            ..Default::default()
        };
        Batch::new(fields, [])
    }

    async fn call(
        connection: &Connection,
        batch: ReviewBatch,
    ) -> Result<Vec<Self::Result>, Status> {
        Ok(connection.service().review(connection.request(batch)).await?.into_inner().results)
    }

    fn accept(&mut self, result: pb::GameReview) -> Option<()> {
        facts::accept_review(&result, &mut self.review)
    }
}
