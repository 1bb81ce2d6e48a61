//! The handlers of `JudgeService`.

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::Either;
use futures_util::stream::{self, BoxStream, StreamExt, TryStreamExt};
use tonic::{Request, Response, Status, Streaming};

use super::batch::{AnalyzeBatch, JudgeBatch};
use super::pool::SearchPool;
use super::request::{self, TextOptions};
use super::server::Metrics;
use super::text_call::TextCall;
use super::{convert, pb};
use crate::game::Board;
use crate::judge::{Engine, MAX_STEP_BYTES, Question, Validator};
use crate::problem::Analysis;
use crate::solver::Budget;

/// Clones are cheap, and share everything.
#[derive(Clone, Debug)]
pub(crate) struct Service(pub(super) Arc<Shared>);

#[derive(Debug)]
pub(super) struct Shared {
    pub engine: Engine,
    pub pool: SearchPool,
    pub metrics: Metrics,
    /// For questions that never search.
    no_budget: Budget,
}

impl Service {
    pub(super) fn new(engine: Engine, pool: SearchPool, metrics: Metrics) -> Service {
        Service(Arc::new(Shared { engine, pool, metrics, no_budget: Budget::unlimited() }))
    }

    /// A service with no server around it.
    #[cfg(any(test, feature = "fuzzing"))]
    pub(crate) fn unobserved(engine: Engine, search_time: Duration) -> Service {
        Service::new(engine, SearchPool::new(1, search_time), Metrics::new(false))
    }
}

impl Shared {
    /// The response, ready at once unless the boards need searches. This is no `async fn`, whose
    /// state would be built and moved for every message.
    fn judge_batch(
        self: &Arc<Self>,
        batch: JudgeBatch,
    ) -> impl Future<Output = Result<pb::JudgeResponse, Status>> + use<> {
        match request::batch_options(&batch) {
            Err(status) => Either::Left(ready(Err(status))),
            Ok((question, time)) if question.problem.needs_search(question.size) => {
                Either::Right(Box::pin(Arc::clone(self).search_each(batch, question, time)))
            }
            Ok((question, _)) => {
                let explain = batch.fields.explain;
                let judge =
                    |board| judge_board(&self.engine, board, question, explain, &self.no_budget);
                let results = batch.boards().map(judge).collect();
                Either::Left(ready(Ok(self.respond(batch, results))))
            }
        }
    }

    async fn analyze_batch(
        self: Arc<Self>,
        batch: AnalyzeBatch,
    ) -> Result<pb::AnalyzeResponse, Status> {
        let (size, options, time) = request::analyze_options(&batch)?;
        let searches = self.pool.searches(time);
        let prepare =
            |text| Board::parse(text, size).map(|board| Analysis::prepare(board, options));
        let prepared: Vec<_> = batch.boards().map(prepare).collect();
        let mut results = Vec::new();
        for prepared in prepared {
            let (engine, budget) = (self.engine.clone(), searches.budget.clone());
            results.push(convert::analysis(match prepared {
                Ok(open) if open.unsolved.is_some() => Ok(self
                    .pool
                    .run(&searches, move || engine.complete(open, options.all_moves, &budget))
                    .await?),
                settled => settled.map(|prepared| prepared.analysis),
            }));
        }
        Ok(pb::AnalyzeResponse { id: batch.fields.id, results })
    }

    fn respond(&self, batch: JudgeBatch, results: Vec<pb::CaseResult>) -> pb::JudgeResponse {
        self.metrics.count_results(&results);
        pb::JudgeResponse { id: batch.fields.id, results }
    }

    async fn search_each(
        self: Arc<Self>,
        batch: JudgeBatch,
        question: Question,
        search_time: Option<Duration>,
    ) -> Result<pb::JudgeResponse, Status> {
        let searches = self.pool.searches(search_time);
        let mut results = Vec::new();
        for board in batch.boards() {
            let (engine, budget) = (self.engine.clone(), searches.budget.clone());
            let (board, explain) = (board.to_owned(), batch.fields.explain);
            let work = move || judge_board(&engine, &board, question, explain, &budget);
            results.push(self.pool.run(&searches, work).await?);
        }
        Ok(self.respond(batch, results))
    }
}

#[inline]
fn judge_board(
    engine: &Engine,
    board: &str,
    question: Question,
    explain: bool,
    budget: &Budget,
) -> pb::CaseResult {
    if !explain {
        return convert::case_result(engine.answer_string(board, question, budget));
    }
    let explained = engine.explain_string(board, question, budget);
    let explanation = explained.as_ref().ok().map(|why| Box::new(convert::explanation(why)));
    pb::CaseResult { explanation, ..convert::case_result(explained.map(|why| why.answer)) }
}

// Each streaming handler returns before it reads, because a client may wait for the response
// headers before it sends. A response stream is not polled after its first error, so a bad
// message ends the call although tonic's request stream would go on.
#[tonic::async_trait]
impl pb::judge_service_server::JudgeService for Service {
    type JudgeStreamStream = BoxStream<'static, Result<pb::JudgeResponse, Status>>;
    type AnalyzeStreamStream = BoxStream<'static, Result<pb::AnalyzeResponse, Status>>;
    type JudgeTextStream = BoxStream<'static, Result<pb::JudgeTextResponse, Status>>;

    async fn judge(
        &self,
        request: Request<JudgeBatch>,
    ) -> Result<Response<pb::JudgeResponse>, Status> {
        self.0.judge_batch(request.into_inner()).await.map(Response::new)
    }

    async fn judge_stream(
        &self,
        request: Request<Streaming<JudgeBatch>>,
    ) -> Result<Response<Self::JudgeStreamStream>, Status> {
        let shared = Arc::clone(&self.0);
        let responses = request.into_inner().and_then(move |batch| shared.judge_batch(batch));
        Ok(Response::new(responses.boxed()))
    }

    async fn analyze(
        &self,
        request: Request<AnalyzeBatch>,
    ) -> Result<Response<pb::AnalyzeResponse>, Status> {
        Arc::clone(&self.0).analyze_batch(request.into_inner()).await.map(Response::new)
    }

    async fn analyze_stream(
        &self,
        request: Request<Streaming<AnalyzeBatch>>,
    ) -> Result<Response<Self::AnalyzeStreamStream>, Status> {
        let shared = Arc::clone(&self.0);
        let responses =
            request.into_inner().and_then(move |batch| Arc::clone(&shared).analyze_batch(batch));
        Ok(Response::new(responses.boxed()))
    }

    async fn judge_text(
        &self,
        request: Request<Streaming<pb::JudgeTextRequest>>,
    ) -> Result<Response<Self::JudgeTextStream>, Status> {
        let call = Box::new(TextCall::new(Arc::clone(&self.0), request.into_inner()));
        let responses = stream::try_unfold(call, |mut call| async move {
            Ok(call.next_response().await?.map(|response| (response, call)))
        });
        Ok(Response::new(responses.boxed()))
    }

    async fn validate(
        &self,
        request: Request<Streaming<pb::ValidateRequest>>,
    ) -> Result<Response<pb::ValidateResponse>, Status> {
        let mut requests = request.into_inner();
        let mut next = requests.message().await?.map(pb::JudgeTextRequest::from);
        let options = next.as_ref().map(TextOptions::of).transpose()?.unwrap_or_default();
        let mut validator = Validator::new(options.reading.problem, options.reading.size);
        while let Some(message) = next {
            for step in options.chunk(message)?.chunks(MAX_STEP_BYTES) {
                validator.feed(step);
                tokio::task::yield_now().await;
            }
            next = if validator.has_given_up() {
                None
            } else {
                requests.message().await?.map(Into::into)
            };
        }
        Ok(Response::new(convert::validation(validator.finish())))
    }

    async fn check(
        &self,
        request: Request<pb::CheckRequest>,
    ) -> Result<Response<pb::CheckResponse>, Status> {
        super::check_call::check(&self.0, request.into_inner()).await.map(Response::new)
    }
}
