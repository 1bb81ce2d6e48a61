//! A real `oxo serve` on loopback, and a stock client for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::transport::{Channel, Endpoint};
use tonic::{Status, Streaming};

use super::pb;

pub type Client = pb::judge_service_client::JudgeServiceClient<Channel>;

/// Only bounds a failure: nothing that passes depends on it.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Server {
    pub child: Child,
    pub address: String,
    pub metrics_address: String,
    log: Arc<Mutex<String>>,
}

impl Server {
    pub fn start(flags: &[&str]) -> Server {
        Server::spawn(super::command(&["serve"]).args(flags))
    }

    pub fn spawn(command: &mut Command) -> Server {
        let settings = [
            ("OXO_LISTEN", "127.0.0.1:0"),
            ("OXO_METRICS_LISTEN", "127.0.0.1:0"),
            ("OXO_LOG_FORMAT", "json"),
        ];
        let mut child = command.envs(settings).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let log = Arc::new(Mutex::new(String::new()));
        let record = {
            let log = Arc::clone(&log);
            move |line: &String| *log.lock().unwrap() += &format!("{line}\n")
        };
        let mut address_after = |message: &str| {
            let mut events = lines
                .by_ref()
                .inspect(&record)
                .map(|line| serde_json::from_str::<serde_json::Value>(&line).expect(&line));
            events.find(|event| event["message"] == message).unwrap()["address"]
                .as_str()
                .unwrap()
                .to_owned()
        };
        let (metrics_address, address) =
            (address_after("serving metrics"), address_after("listening"));
        std::thread::spawn(move || lines.for_each(|line| record(&line)));
        Server { child, address, metrics_address, log }
    }

    pub fn endpoint(&self) -> Endpoint {
        // The connection window that the API page recommends to clients built on h2.
        Endpoint::from_shared(format!("http://{}", self.address))
            .unwrap()
            .initial_connection_window_size(1 << 30)
    }

    pub async fn channel(&self) -> Channel {
        self.endpoint().connect().await.unwrap()
    }

    pub async fn client(&self) -> Client {
        Client::new(self.channel().await)
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    /// The value of one time series, or 0 if it does not exist yet.
    pub fn metric(&self, series: &str) -> f64 {
        let mut socket = TcpStream::connect(&self.metrics_address).unwrap();
        socket.write_all(b"GET /metrics HTTP/1.1\r\nHost: oxo\r\n\r\n").unwrap();
        let mut page = String::new();
        socket.read_to_string(&mut page).unwrap();
        assert!(page.starts_with("HTTP/1.1 200"), "{page}");
        page.lines()
            .find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
            .unwrap_or(0.0)
    }

    pub async fn wait_for_metric(&self, series: &str, value: f64) {
        eventually(&format!("{series} is {value}"), || self.metric(series) == value).await;
    }

    pub async fn assert_serving(&self) {
        assert_eq!(
            answers(&self.client().await.judge(winner(&["XOBBBBBBB"])).await.unwrap().into_inner()),
            [pb::Answer::XWins]
        );
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub async fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let waiting = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(PATIENCE, waiting)
        .await
        .unwrap_or_else(|_| panic!("gave up waiting until {what}"));
}

pub fn batch(problem: pb::Problem, boards: &[impl ToString]) -> pb::JudgeRequest {
    let boards = boards.iter().map(ToString::to_string).collect();
    pb::JudgeRequest { problem: problem.into(), boards, ..Default::default() }
}

pub fn winner(boards: &[&str]) -> pb::JudgeRequest {
    batch(pb::Problem::Winner, boards)
}

pub fn chunk(data: impl AsRef<[u8]>) -> pb::JudgeTextRequest {
    let chunk = pb::judge_text_request::Chunk::Data(data.as_ref().to_vec());
    pb::JudgeTextRequest { chunk: Some(chunk), ..Default::default() }
}

/// Each result's answer, or `Unspecified` where it has none.
pub fn answers(response: &pb::JudgeResponse) -> Vec<pb::Answer> {
    let answer = |result: &pb::CaseResult| match result.outcome {
        Some(pb::case_result::Outcome::Answer(number)) => number.try_into().unwrap(),
        _ => pb::Answer::Unspecified,
    };
    response.results.iter().map(answer).collect()
}

/// A `JudgeStream` call that stays open until the sender is dropped.
pub async fn open_stream(
    client: &mut Client,
) -> Result<(mpsc::Sender<pb::JudgeRequest>, Streaming<pb::JudgeResponse>), Status> {
    let (sender, receiver) = mpsc::channel(1);
    Ok((sender, client.judge_stream(ReceiverStream::new(receiver)).await?.into_inner()))
}

/// Every message of a stream, and the error that ended it, if one did.
pub async fn drain<T>(mut stream: Streaming<T>) -> (Vec<T>, Option<Status>) {
    let mut messages = Vec::new();
    loop {
        match tokio::time::timeout(PATIENCE, stream.message())
            .await
            .expect("the stream goes on or ends")
        {
            Ok(Some(message)) => messages.push(message),
            end => return (messages, end.err()),
        }
    }
}

pub async fn judge_text(
    client: &mut Client,
    messages: Vec<pb::JudgeTextRequest>,
) -> (Vec<pb::JudgeTextResponse>, Option<Status>) {
    drain(client.judge_text(tokio_stream::iter(messages)).await.unwrap().into_inner()).await
}

pub fn joined_output(responses: &[pb::JudgeTextResponse]) -> String {
    responses.iter().map(|response| response.output.as_str()).collect()
}

pub async fn health(channel: Channel) -> Result<&'static str, Status> {
    let mut client = tonic_health::pb::health_client::HealthClient::new(channel);
    Ok(client
        .check(tonic_health::pb::HealthCheckRequest::default())
        .await?
        .get_ref()
        .status()
        .as_str_name())
}
