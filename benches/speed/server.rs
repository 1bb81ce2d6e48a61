//! A server in a process of its own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use tonic::transport::{Channel, Endpoint};

use crate::pb::judge_service_client::JudgeServiceClient;
use crate::{Fallible, OXO};

pub struct Server {
    pub process: Child,
    pub url: String,
}

impl Server {
    pub fn oxo(flags: &[&str]) -> Fallible<Server> {
        Server::start(Command::new(OXO).args(["serve", "--listen=127.0.0.1:0"]).args(flags))
    }

    pub fn start(command: &mut Command) -> Fallible<Server> {
        let mut process = command.stderr(Stdio::piped()).spawn()?;
        let mut log = BufReader::new(process.stderr.take().ok_or("stderr is piped")?).lines();
        let first_line = log.next().ok_or("the server did not start")??;
        std::thread::spawn(|| log.count());
        let address = first_line.split_whitespace().find_map(|word| word.strip_prefix("address="));
        Ok(Server {
            process,
            url: format!("http://{}", address.ok_or_else(|| first_line.clone())?),
        })
    }

    /// A new connection.
    pub async fn channel(&self) -> Fallible<Channel> {
        let endpoint =
            Endpoint::from_shared(self.url.clone())?.initial_connection_window_size(1 << 30);
        Ok(endpoint.connect().await?)
    }

    pub async fn client(&self) -> Fallible<JudgeServiceClient<Channel>> {
        Ok(JudgeServiceClient::new(self.channel().await?))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
