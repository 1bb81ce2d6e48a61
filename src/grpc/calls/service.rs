//! The handlers of `JudgeService`.

use std::time::Instant;

use futures_util::stream::{self, StreamExt, TryStreamExt};
use tonic::{Request, Response, Streaming};

use super::handler::Handler;
use super::request::{MustName, TextOptions};
use super::text_call::TextCall;
use super::{Replies, Reply};
use crate::buffers::Buffer;
use crate::grpc::messages::batch::{AnalyzeBatch, JudgeBatch, ReviewBatch};
use crate::grpc::messages::{convert, pb};
use crate::judge::Validator;

// Each streaming handler returns before it reads, because a client may wait for the response
// headers before it sends. A response stream is not polled after its first error, so a bad
// message ends the call although tonic's request stream would go on.
#[tonic::async_trait]
impl pb::judge_service_server::JudgeService for Handler {
    type JudgeStreamStream = Replies<pb::JudgeResponse>;
    type AnalyzeStreamStream = Replies<pb::AnalyzeResponse>;
    type JudgeTextStream = Replies<pb::JudgeTextResponse>;

    async fn judge(&self, request: Request<JudgeBatch>) -> Reply<pb::JudgeResponse> {
        self.judge_batch(request.into_inner(), &mut None).await.map(Response::new)
    }

    async fn judge_stream(
        &self,
        request: Request<Streaming<JudgeBatch>>,
    ) -> Reply<Self::JudgeStreamStream> {
        let (handler, mut before) = (self.clone(), None);
        let responses =
            request.into_inner().and_then(move |batch| handler.judge_batch(batch, &mut before));
        Ok(Response::new(responses.boxed()))
    }

    async fn analyze(&self, request: Request<AnalyzeBatch>) -> Reply<pb::AnalyzeResponse> {
        self.clone().analyze_batch(request.into_inner()).await.map(Response::new)
    }

    async fn analyze_stream(
        &self,
        request: Request<Streaming<AnalyzeBatch>>,
    ) -> Reply<Self::AnalyzeStreamStream> {
        let (handler, mut must_name) = (self.clone(), MustName::default());
        let responses = request.into_inner().and_then(move |batch| {
            let (handler, is_clear) = (handler.clone(), must_name.check_next(&batch.fields));
            async move {
                is_clear?;
                handler.analyze_batch(batch).await
            }
        });
        Ok(Response::new(responses.boxed()))
    }

    async fn review(&self, request: Request<ReviewBatch>) -> Reply<pb::ReviewResponse> {
        self.review_batch(request.into_inner().fields).await.map(Response::new)
    }

    async fn judge_text(
        &self,
        request: Request<Streaming<pb::JudgeTextRequest>>,
    ) -> Reply<Self::JudgeTextStream> {
        let call = Box::new(TextCall::new(self.clone(), request.into_inner()));
        let responses = stream::try_unfold(call, |mut call| async move {
            Ok(call.next_response().await?.map(|response| (response, call)))
        });
        Ok(Response::new(responses.boxed()))
    }

    async fn validate(
        &self,
        request: Request<Streaming<pb::ValidateRequest>>,
    ) -> Reply<pb::ValidateResponse> {
        let mut requests = request.into_inner();
        let mut next = requests.message().await?.map(pb::JudgeTextRequest::from);
        let options = next.as_ref().map(TextOptions::of).transpose()?.unwrap_or_default();
        let mut validator = Validator::new(options.reading.problem, options.reading.size);
        while let Some(message) = next {
            for step in options.chunk(message)?.chunks(Buffer::ShortStep.size()) {
                self.call.yield_if_due().await;
                let began = Instant::now();
                validator.feed(step);
                self.call.spend_time(began.elapsed());
            }
            if validator.has_given_up() {
                break;
            }
            next = requests.message().await?.map(Into::into);
        }
        Ok(Response::new(convert::validation(validator.finish())))
    }

    async fn check(&self, request: Request<pb::CheckRequest>) -> Reply<pb::CheckResponse> {
        super::check_call::check(self, request.into_inner()).await.map(Response::new)
    }
}
