//! One batch of boards, in a call to `Judge`, `Analyze` or their streams.

use std::future::ready;
use std::time::{Duration, Instant};

use futures_util::future::Either;
use tonic::Status;

use super::handler::Handler;
use super::question::{Question, analyze_string};
use super::request;
use super::work::{Search, Work};
use crate::grpc::messages::batch::{AnalyzeBatch, Batch, JudgeBatch};
use crate::grpc::messages::{convert, pb};

/// Boards that are prepared between two looks at the clock.
const BOARDS_PER_STEP: usize = 16;
/// The memory of a result that has words in it, or waits for a search.
const RESULT_BYTES: usize = 768;

/// How the boards of a batch divide the time up to a deadline.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Division {
    FirstComeFirstServed,
    /// So that each gets a move that has had some thought.
    Even,
}

impl Handler {
    /// The response, ready at once if every board is plain. This is no `async fn`, whose state
    /// would be built and moved for every message. `before` is what the previous one asked.
    pub fn judge_batch(
        &self,
        batch: JudgeBatch,
        before: &mut Option<Question>,
    ) -> impl Future<Output = Result<pb::JudgeResponse, Status>> + use<> {
        let (question, time) = match request::batch_options(&batch, *before) {
            Ok(options) => options,
            Err(status) => return Either::Left(ready(Err(status))),
        };
        *before = Some(question);
        let mut results = Vec::with_capacity(batch.count());
        if !batch.fields.explain {
            let answers = batch.boards().map_while(|board| question.plain_answer(board));
            results.extend(answers.map(|answer| convert::case_result(Ok(answer))));
        }
        if results.len() == batch.count() {
            return Either::Left(ready(Ok(self.respond(batch, results))));
        }
        Either::Right(Box::pin(self.clone().judge_rest(batch, question, time, results)))
    }

    async fn judge_rest(
        self,
        batch: JudgeBatch,
        question: Question,
        time: Option<Duration>,
        results: Vec<pb::CaseResult>,
    ) -> Result<pb::JudgeResponse, Status> {
        let explain = batch.fields.explain;
        let prepare = |board: &str| match explain {
            false => question.answer(board).map(convert::case_result),
            true => question.explain(board).map(convert::explained_result),
        };
        let results = self
            .work_through(&batch, results, prepare, time, Division::FirstComeFirstServed)
            .await?;
        Ok(self.respond(batch, results))
    }

    pub async fn analyze_batch(self, batch: AnalyzeBatch) -> Result<pb::AnalyzeResponse, Status> {
        let (size, options, time) = request::analyze_options(&batch)?;
        let prepare = |board: &str| analyze_string(board, size, options).map(convert::analysis);
        let results = self.work_through(&batch, Vec::new(), prepare, time, Division::Even).await?;
        Ok(pb::AnalyzeResponse { id: batch.fields.id, results })
    }

    /// Completes `results`: prepares each further board, and then runs the searches that are left.
    async fn work_through<T: Default + Send + 'static>(
        &self,
        batch: &Batch<impl Default>,
        mut results: Vec<T>,
        prepare: impl Fn(&str) -> Work<T>,
        time: Option<Duration>,
        division: Division,
    ) -> Result<Vec<T>, Status> {
        let (mut holding, bytes) =
            (self.call.holding(), batch.count() * RESULT_BYTES + batch.bytes());
        self.call.wait_for_room(bytes).await?;
        holding.set(bytes);
        let mut searches: Vec<(usize, Search<T>)> = Vec::new();
        let mut boards = batch.boards().skip(results.len());
        while boards.len() > 0 {
            self.call.turn().await;
            let began = Instant::now();
            for board in boards.by_ref().take(BOARDS_PER_STEP) {
                results.push(match prepare(board) {
                    Work::Done(result) => result,
                    Work::Search(search) => {
                        searches.push((results.len(), search));
                        T::default()
                    }
                });
            }
            self.call.spend_time(began.elapsed());
        }
        if searches.is_empty() {
            return Ok(results);
        }
        let running = self.shared.pool.searches(&self.call, time);
        let (engine, budget) = (self.shared.engine.clone(), running.budget.clone());
        // Putting each result into words and bytes takes time too, which a long batch must leave.
        let end = running.end.map(|end| end - Duration::from_micros(5) * results.len() as u32);
        let search_all = move || {
            for (left, (index, search)) in (1..=searches.len() as u32).rev().zip(searches) {
                let (now, parts) =
                    (Instant::now(), if division == Division::Even { left } else { 1 });
                let own_end = end.map(|end| now + end.saturating_duration_since(now) / parts);
                results[index] = search(
                    engine.solver(),
                    &own_end.into_iter().fold(budget.clone(), |budget, end| budget.until(end)),
                );
            }
            results
        };
        running.run(search_all).await
    }

    fn respond(&self, batch: JudgeBatch, results: Vec<pb::CaseResult>) -> pb::JudgeResponse {
        use pb::case_result::Outcome;
        let metrics = &self.shared.metrics;
        metrics.count_answers(results.iter().filter_map(|result| {
            match result.outcome.as_ref()? {
                Outcome::Answer(number) => return convert::answer_from(*number),
                Outcome::Rejection(why) => metrics.count_rejection(&why.code),
                Outcome::Undecided(_) => metrics.count_undecided(),
            }
            None
        }));
        pb::JudgeResponse { id: batch.fields.id, results }
    }
}
