//! A tonic server with default settings that takes and gives the same messages, and judges nothing.

use futures_util::stream::{BoxStream, StreamExt, TryStreamExt};
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status, Streaming};

use crate::Fallible;
use crate::pb::judge_service_server::{JudgeService, JudgeServiceServer};
use crate::pb::{self, judge_text_request::Chunk};

/// Makes the benchmark's own program this server, so that it has a process to itself as Oxo does.
pub const ARGUMENT: &str = "--stock-server";

#[allow(clippy::print_stderr)]
pub fn serve() -> Fallible {
    tokio::runtime::Runtime::new()?.block_on(async {
        let incoming = TcpIncoming::bind("127.0.0.1:0".parse()?)?.with_nodelay(Some(true));
        eprintln!("listening address={}", incoming.local_addr()?);
        Ok(tonic::transport::Server::builder()
            .add_service(JudgeServiceServer::new(Stock))
            .serve_with_incoming(incoming)
            .await?)
    })
}

struct Stock;

fn reply(request: pb::JudgeRequest) -> pb::JudgeResponse {
    let result = |_| pb::CaseResult {
        outcome: Some(pb::case_result::Outcome::Answer(1)),
        explanation: None,
    };
    let results = request.boards.iter().map(result).collect();
    pb::JudgeResponse { cut_short: None, results, id: request.id, warnings: Vec::new() }
}

#[tonic::async_trait]
impl JudgeService for Stock {
    type JudgeStreamStream = BoxStream<'static, Result<pb::JudgeResponse, Status>>;
    type JudgeTextStream = BoxStream<'static, Result<pb::JudgeTextResponse, Status>>;

    type AnalyzeStreamStream = BoxStream<'static, Result<pb::AnalyzeResponse, Status>>;

    async fn analyze(
        &self,
        _: Request<pb::AnalyzeRequest>,
    ) -> Result<Response<pb::AnalyzeResponse>, Status> {
        Err(Status::unimplemented("not measured"))
    }

    async fn analyze_stream(
        &self,
        _: Request<Streaming<pb::AnalyzeRequest>>,
    ) -> Result<Response<Self::AnalyzeStreamStream>, Status> {
        Err(Status::unimplemented("not measured"))
    }

    async fn review(
        &self,
        _: Request<pb::ReviewRequest>,
    ) -> Result<Response<pb::ReviewResponse>, Status> {
        Err(Status::unimplemented("not measured"))
    }

    async fn judge(
        &self,
        request: Request<pb::JudgeRequest>,
    ) -> Result<Response<pb::JudgeResponse>, Status> {
        Ok(Response::new(reply(request.into_inner())))
    }

    async fn judge_stream(
        &self,
        request: Request<Streaming<pb::JudgeRequest>>,
    ) -> Result<Response<Self::JudgeStreamStream>, Status> {
        Ok(Response::new(request.into_inner().map_ok(reply).boxed()))
    }

    async fn judge_text(
        &self,
        request: Request<Streaming<pb::JudgeTextRequest>>,
    ) -> Result<Response<Self::JudgeTextStream>, Status> {
        let as_much_output = |request: pb::JudgeTextRequest| {
            let length = if let Some(Chunk::Data(data)) = request.chunk { data.len() } else { 0 };
            pb::JudgeTextResponse {
                output: "valid\ninvalid\n".repeat(length / 20),
                ..Default::default()
            }
        };
        Ok(Response::new(request.into_inner().map_ok(as_much_output).boxed()))
    }

    async fn validate(
        &self,
        _: Request<Streaming<pb::ValidateRequest>>,
    ) -> Result<Response<pb::ValidateResponse>, Status> {
        Err(Status::unimplemented("not measured"))
    }

    async fn check(
        &self,
        _: Request<pb::CheckRequest>,
    ) -> Result<Response<pb::CheckResponse>, Status> {
        Err(Status::unimplemented("not measured"))
    }
}
