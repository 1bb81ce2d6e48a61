//! One batch of boards, in a call to `Judge` or `JudgeStream`.

use std::future::ready;
use std::time::Duration;

use futures_util::future::Either;
use tonic::Status;

use super::handler::Handler;
use super::jobs::Spending;
use super::question::{BoardJob, Question};
use super::request;
use crate::grpc::messages::batch::JudgeBatch;
use crate::grpc::messages::{convert, pb};
use crate::judge::Sharing;
use crate::problem::{AnswerJob, ExplanationJob};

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
        Either::Right(Box::pin(self.clone().judge_each(batch, question, time)))
    }

    async fn judge_each(
        self,
        batch: JudgeBatch,
        question: Question,
        search_time: Option<Duration>,
    ) -> Result<pb::JudgeResponse, Status> {
        let (problem, reading) = (question.problem, question.reading());
        let boards = batch.boards();
        let spending = Spending {
            request_bytes: batch.bytes(),
            moves: if batch.fields.explain { batch.squares(question.size) } else { 0 },
            search_time,
            call_seconds: batch.fields.call_seconds,
            sharing: Sharing::FirstComeFirstServed,
        };
        let (results, cut_short) = if batch.fields.explain {
            let ask = move |board| ExplanationJob::new(problem, board);
            let jobs = boards.map(|text: &str| BoardJob::new(text, reading, ask));
            self.run_jobs(jobs, spending, |job| convert::explained(job.finish())).await?
        } else {
            let ask = move |board| AnswerJob::new(problem, board);
            let jobs = boards.map(|text: &str| BoardJob::new(text, reading, ask));
            self.run_jobs(jobs, spending, |job| convert::answered(job.finish())).await?
        };
        Ok(pb::JudgeResponse { cut_short, ..self.respond(batch, results) })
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
        self.call.note_answered();
        pb::JudgeResponse { id: batch.fields.id, results, ..Default::default() }
    }
}
