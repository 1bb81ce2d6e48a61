//! One batch of boards or games, in a call to `Analyze`, `AnalyzeStream` or `Review`.

use tonic::Status;

use super::handler::Handler;
use super::jobs::Spending;
use super::question::BoardJob;
use super::request;
use crate::game::Square;
use crate::grpc::messages::batch::{AnalyzeBatch, MAX_GAME_MOVES};
use crate::grpc::messages::{convert, facts, pb};
use crate::judge::Sharing;
use crate::problem::{AnalysisJob, AnalyzeOptions, ReviewJob};
use crate::text::ReadOptions;

impl Handler {
    pub async fn analyze_batch(self, batch: AnalyzeBatch) -> Result<pb::AnalyzeResponse, Status> {
        let (size, options, search_time) = request::analyze_options(&batch)?;
        let reading = ReadOptions { size, ..ReadOptions::default() };
        let job = |(index, text): (usize, &str)| {
            let played = batch.fields.played.get(index).map(convert::square_from);
            let options = AnalyzeOptions { played: played.and_then(Square::named), ..options };
            BoardJob::new(text, reading, move |board| AnalysisJob::new(board, options))
        };
        let moves = if options.move_values { batch.squares(size) } else { 0 };
        let spending = Spending {
            request_bytes: batch.bytes() + size_of_val(&batch.fields.played[..]),
            moves,
            search_time,
            call_seconds: batch.fields.call_seconds,
            sharing: Sharing::Rounds,
        };
        let shared = &self.shared;
        let present = move |job: BoardJob<AnalysisJob, _>| match job.finish() {
            Ok(AnalysisJob { analysis, .. }) => {
                shared.metrics.count_analysis(&analysis, analysis.grade);
                facts::analysis(&analysis)
            }
            Err(fault) => {
                shared.metrics.count_rejection(fault.code());
                facts::rejected(fault)
            }
        };
        let (results, cut_short) =
            self.run_jobs(batch.boards().enumerate().map(job), spending, present).await?;
        self.call.note_answered();
        Ok(pb::AnalyzeResponse { id: batch.fields.id, results, cut_short, warnings: Vec::new() })
    }

    pub async fn review_batch(
        &self,
        batch: pb::ReviewRequest,
    ) -> Result<pb::ReviewResponse, Status> {
        let (options, search_time) = request::review_options(&batch)?;
        let job = |(game, options): (&pb::Game, _)| {
            ReviewJob::new(game.moves.iter().map(convert::square_from), options)
                .one_of(batch.games.len())
        };
        let most_moves = if batch.retries { usize::MAX } else { MAX_GAME_MOVES };
        let game_bytes =
            |game: &pb::Game| size_of_val(game) + game.moves.capacity() * size_of::<pb::Square>();
        let moves = batch.games.iter().map(|game| game.moves.len().min(most_moves)).sum();
        let spending = Spending {
            request_bytes: batch.games.iter().map(game_bytes).sum(),
            moves,
            search_time,
            call_seconds: batch.call_seconds,
            sharing: Sharing::Rounds,
        };
        let shared = &self.shared;
        let present = move |ReviewJob { review, .. }| {
            shared.metrics.count_analysis(&review.analysis, review.moves.iter().map(|it| it.grade));
            facts::review(&review)
        };
        let jobs = batch.games.iter().zip(options.iter().copied()).map(job);
        let (results, cut_short) = self.run_jobs(jobs, spending, present).await?;
        Ok(pb::ReviewResponse { id: batch.id, results, cut_short })
    }
}
