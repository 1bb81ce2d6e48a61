//! `oxo serve`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{BoolishValueParser, RangedU64ValueParser, UnknownArgumentValueParser};
use futures_util::{FutureExt, StreamExt};
use tracing::Level;

use crate::cli::failure::{Exit, Failure, SUCCESS};
use crate::cli::flags::{self, TokenFlags};
use crate::cli::freed_memory::FreedMemory;
use crate::cli::runtime::block_on_with;
use crate::cli::terminal::Format;
use crate::cli::values::{self, seconds};
use crate::cli::{log, signals};
use crate::grpc::server::Settings;
use crate::grpc::transport::{Credentials, Limits, Shutdown, TlsFiles};
use crate::judge::Engine;
use crate::solver::Solver;

const DEFAULT_MEMORY_BYTES: usize = 1 << 30;
/// What the server takes before any client has come, and what ended calls hold until they let go.
const PROGRAM_BYTES: usize = 26 << 20;
const MAX_MESSAGE_BYTES: u64 = 1 << 30;
/// Keeps the stream windows of one connection, added up, within its own window.
const MAX_STREAMS_PER_CONNECTION: u64 = 1000;
const EXPOSED: &str = "beyond loopback the server needs --tls-cert, and --token-file or --tls-client-ca; to serve without, add --insecure";

/// Run the gRPC service
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  oxo serve --listen 127.0.0.1:50051 --metrics-listen 127.0.0.1:9090"
)]
pub(crate) struct Serve {
    /// Where to listen; port 0 takes a free one, and the log names it
    #[arg(long, env = "OXO_LISTEN", value_name = "HOST:PORT", default_value = "127.0.0.1:50051", value_parser = address)]
    listen: String,
    /// Serve Prometheus metrics at /metrics, and health at /health, in plain HTTP on this address
    #[arg(long, env = "OXO_METRICS_LISTEN", value_name = "HOST:PORT", value_parser = address)]
    metrics_listen: Option<String>,
    /// Form of the log, which goes to standard error
    #[arg(long, env = "OXO_LOG_FORMAT", value_name = "FORMAT", value_enum, default_value_t)]
    log_format: Format,
    /// error, warn, info, or debug for a line on each call
    #[arg(long, env = "OXO_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    log_level: Level,
    #[command(flatten, next_help_heading = "Limits")]
    limits: LimitFlags,
    #[command(flatten, next_help_heading = "Access")]
    access: AccessFlags,
}

#[derive(Debug, clap::Args)]
struct LimitFlags {
    /// Largest request message, before and after decompression
    #[arg(long, env = "OXO_MAX_MESSAGE_SIZE", value_name = "SIZE", default_value = "4M",
          value_parser = |text: &str| values::bytes(text, MAX_MESSAGE_BYTES))]
    max_message_size: usize,
    /// Memory for the whole server, table included; calls wait for their share [default: 1G]
    #[arg(long, env = "OXO_MAX_MEMORY", value_name = "SIZE", value_parser = |text: &str| values::bytes(text, 1 << 40))]
    max_memory: Option<usize>,
    /// Connections open at once [default: 512, or as many as --max-memory holds]
    #[arg(long, env = "OXO_MAX_CONNECTIONS", value_name = "N", value_parser = count(1_000_000))]
    max_connections: Option<usize>,
    /// Calls open at once, over all connections
    #[arg(long, env = "OXO_MAX_STREAMS", value_name = "N", default_value_t = Limits::DEFAULT.streams, value_parser = count(1_000_000))]
    max_streams: usize,
    /// Calls open at once on one connection
    #[arg(long, env = "OXO_MAX_STREAMS_PER_CONNECTION", value_name = "N", default_value_t = Limits::DEFAULT.streams_per_connection as usize,
          value_parser = count(MAX_STREAMS_PER_CONNECTION))]
    max_streams_per_connection: usize,
    /// How long a connection may have no call, or a call make no progress
    #[arg(long, env = "OXO_IDLE_TIMEOUT", value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    idle_timeout: Duration,
    /// Time between the pings that find dead connections
    #[arg(long, env = "OXO_KEEPALIVE", value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    keepalive: Duration,
    /// How long to take calls as usual after SIGTERM or Ctrl-C, with health NOT_SERVING, before draining
    #[arg(long, env = "OXO_SHUTDOWN_DELAY", value_name = "SECONDS", default_value = "0", value_parser = seconds_or_none)]
    shutdown_delay: Duration,
    /// How long open calls may go on after that
    #[arg(long, env = "OXO_DRAIN_TIMEOUT", value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    drain_timeout: Duration,
    /// Longest search for one board, whatever a request asks
    #[arg(long, env = "OXO_SEARCH_TIME", value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    search_time: Duration,
    /// Searches that run at once; others share their time [default: one less than the number of cores]
    #[arg(long, env = "OXO_SEARCH_THREADS", value_name = "N", value_parser = count(256))]
    search_threads: Option<usize>,
    // The other commands have this flag, so it is an easy slip.
    #[arg(long, hide = true, value_parser = UnknownArgumentValueParser::suggest_arg("--search-threads"))]
    threads: Option<String>,
    /// Memory for the transposition table that all searches share [default: 64M]
    #[arg(long, env = "OXO_TABLE_SIZE", value_name = "SIZE", value_parser = values::table_bytes)]
    table_size: Option<usize>,
}

#[derive(Debug, clap::Args)]
struct AccessFlags {
    /// Serve TLS with this certificate chain (PEM)
    #[arg(long, env = "OXO_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The private key (PEM) of --tls-cert
    #[arg(long, env = "OXO_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Admit only clients with a certificate from this authority (PEM)
    #[arg(long, env = "OXO_TLS_CLIENT_CA", value_name = "FILE", requires = "tls_cert")]
    tls_client_ca: Option<PathBuf>,
    #[command(flatten)]
    token: TokenFlags,
    /// Listen beyond loopback even without TLS, or with neither a token nor client certificates
    #[arg(long, env = "OXO_INSECURE", value_parser = BoolishValueParser::new())]
    insecure: bool,
}

impl Serve {
    pub(super) fn run(self) -> Exit {
        log::start(self.log_format, self.log_level);
        let defaults = Settings::default();
        let (limits, credentials) = (self.limits.limits()?, self.access.credentials()?);
        let (tls, token) = (credentials.tls.is_some(), credentials.token.is_some());
        let is_guarded = tls && (token || self.access.tls_client_ca.is_some());
        let shutdown =
            Shutdown { delay: self.limits.shutdown_delay, drain_time: self.limits.drain_timeout };
        let settings = Settings {
            listen: self.listen,
            may_be_exposed: is_guarded || self.access.insecure,
            metrics_listen: self.metrics_listen,
            limits,
            credentials,
            shutdown,
            search_threads: self.limits.search_threads.unwrap_or(defaults.search_threads),
            max_search_time: self.limits.search_time,
            ..defaults
        };
        let (mut runtime, memory) = (settings.runtime(), FreedMemory::new());
        runtime.on_thread_park(memory.on_thread_park());
        block_on_with(runtime, async {
            let (stop, mut hang_ups) = (signals::stop()?, signals::hang_ups()?);
            let engine = Engine::new(flags::solver(self.limits.table_size));
            let server = match settings.listen(engine).await {
                Err(error) if error.is_for_exposure() => return Err(Failure::usage(EXPOSED)),
                listening => listening?,
            };
            tracing::info!(address = %server.address, tls, token, "listening");
            let state = Arc::clone(&server.state);
            let reload = async {
                while hang_ups.next().await.is_some() {
                    match self.access.credentials().map(|new| state.replace_credentials(new)) {
                        Ok(()) => tracing::info!("read the certificates and the token again"),
                        Err(cause) => {
                            tracing::error!(%cause, "kept the old certificates and token")
                        }
                    }
                }
            };
            let chores = async { tokio::join!(reload, memory.give_back(&state)).1 };
            tokio::select! {
                () = server.serve(stop.map(drop)) => Ok(SUCCESS),
                never = chores => match never {},
            }
        })
    }
}

impl AccessFlags {
    fn credentials(&self) -> Result<Credentials, Failure> {
        let token = self.token.token()?;
        let (identity, client_ca) =
            (self.tls_cert.clone().zip(self.tls_key.clone()), self.tls_client_ca.clone());
        let files = identity.map(|(certificate, key)| TlsFiles { certificate, key, client_ca });
        let tls = files.as_ref().map(TlsFiles::acceptor).transpose()?;
        Ok(Credentials { tls, token })
    }
}

impl LimitFlags {
    fn limits(&self) -> Result<Limits, Failure> {
        let fixed = self.table_size.unwrap_or(Solver::DEFAULT_TABLE_BYTES) + PROGRAM_BYTES;
        // One message of the largest size must be able to pass, with all its copies.
        let for_a_message = (10 << 20) + 7 * self.max_message_size;
        let for_connections = self.max_connections.unwrap_or(0) * Limits::MEMORY_PER_CONNECTION;
        let least = fixed + for_a_message.max(for_connections);
        let memory =
            self.max_memory.unwrap_or(DEFAULT_MEMORY_BYTES.max(least + DEFAULT_MEMORY_BYTES / 2));
        if memory < least {
            let least = least.div_ceil(1 << 20);
            return Err(Failure::Usage(format!(
                "--max-memory must be at least {least}M with this --table-size, --max-message-size and --max-connections"
            )));
        }
        let connections_that_fit = (memory - fixed) / Limits::MEMORY_PER_CONNECTION;
        let usual_connections = Limits::DEFAULT.connections.min(connections_that_fit);
        Ok(Limits {
            message_bytes: self.max_message_size,
            memory_bytes: memory - fixed,
            connections: self.max_connections.unwrap_or(usual_connections),
            streams_per_connection: self.max_streams_per_connection as u32,
            streams: self.max_streams,
            idle: self.idle_timeout,
            keepalive: self.keepalive,
        })
    }
}

fn count(limit: u64) -> RangedU64ValueParser<usize> {
    (1..=limit).into()
}

fn seconds_or_none(text: &str) -> Result<Duration, &'static str> {
    if text.parse() == Ok(0.0) { Ok(Duration::ZERO) } else { seconds(text) }
}

fn address(text: &str) -> Result<String, &'static str> {
    let is_port = |port: &str| port.parse::<u16>().is_ok();
    match text.rsplit_once(':') {
        Some((host, port)) if !host.is_empty() && is_port(port) => Ok(text.to_owned()),
        _ => Err("expected a host and a port, such as 127.0.0.1:50051 or [::]:50051"),
    }
}
