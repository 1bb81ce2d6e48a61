//! `oxo serve`

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use tracing::Level;

use crate::cli::failure::{Exit, SUCCESS};
use crate::cli::flags::{self, TokenFlags, seconds};
use crate::cli::signals;
use crate::cli::terminal::Format;
use crate::grpc::server::{self, Limits, Settings, TlsFiles};

const MAX_MESSAGE_BYTES: u64 = 1 << 30;
/// Keeps the stream windows of one connection, added up, within its own window.
const MAX_STREAMS_PER_CONNECTION: u64 = 1000;

/// Run the gRPC service
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  oxo serve --listen 127.0.0.1:50051 --metrics-listen 127.0.0.1:9090"
)]
pub(crate) struct Serve {
    /// Where to listen; port 0 takes a free one, and the log names it
    #[arg(long, env = "OXO_LISTEN", value_name = "HOST:PORT", default_value = "127.0.0.1:50051", value_parser = address)]
    listen: String,
    /// Serve Prometheus metrics at /metrics on this address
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
          value_parser = |text: &str| flags::bytes(text, MAX_MESSAGE_BYTES))]
    max_message_size: usize,
    /// Connections open at once
    #[arg(long, env = "OXO_MAX_CONNECTIONS", value_name = "N", default_value_t = 512, value_parser = count(1_000_000))]
    max_connections: usize,
    /// Calls open at once, over all connections
    #[arg(long, env = "OXO_MAX_STREAMS", value_name = "N", default_value_t = 1024, value_parser = count(1_000_000))]
    max_streams: usize,
    /// Calls open at once on one connection
    #[arg(long, env = "OXO_MAX_STREAMS_PER_CONNECTION", value_name = "N", default_value_t = 128,
          value_parser = count(MAX_STREAMS_PER_CONNECTION))]
    max_streams_per_connection: usize,
    /// How long a connection may have no call, or a call make no progress
    #[arg(long, env = "OXO_IDLE_TIMEOUT", value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    idle_timeout: Duration,
    /// Time between the pings that find dead connections
    #[arg(long, env = "OXO_KEEPALIVE", value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    keepalive: Duration,
    /// How long open calls may go on after SIGTERM or Ctrl-C
    #[arg(long, env = "OXO_DRAIN_TIMEOUT", value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    drain_timeout: Duration,
    /// Longest search for one board, whatever a request asks
    #[arg(long, env = "OXO_SEARCH_TIME", value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    search_time: Duration,
    /// Searches at once [default: one less than the number of cores]
    #[arg(long, env = "OXO_SEARCH_THREADS", value_name = "N", value_parser = count(256))]
    search_threads: Option<usize>,
    /// Memory for the transposition table that all searches share [default: 64M]
    #[arg(long, env = "OXO_TABLE_SIZE", value_name = "SIZE", value_parser = flags::table_bytes)]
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
}

impl Serve {
    pub(super) fn run(self) -> Exit {
        self.start_logging();
        let AccessFlags { tls_cert, tls_key, tls_client_ca: client_ca, token } = self.access;
        let settings = Settings {
            listen: self.listen,
            metrics_listen: self.metrics_listen,
            tls: tls_cert.zip(tls_key).map(|(certificate, key)| TlsFiles {
                certificate,
                key,
                client_ca,
            }),
            token: token.token()?,
            limits: self.limits.limits(),
        };
        super::block_on(async {
            server::serve(flags::engine(self.limits.table_size), &settings, signals::stop()?)
                .await?;
            Ok(SUCCESS)
        })
    }

    fn start_logging(&self) {
        use tracing_subscriber::filter::Targets;
        use tracing_subscriber::prelude::*;
        // h2 logs every frame at the debug level, so only our own events are let through.
        let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), self.log_level);
        let format = tracing_subscriber::fmt::layer()
            .with_writer(io::stderr)
            .with_target(false)
            .log_internal_errors(false);
        let colour = anstream::stderr().current_choice() != anstream::ColorChoice::Never;
        let format = match self.log_format {
            Format::Text => format.with_ansi(colour).boxed(),
            Format::Json => format.json().flatten_event(true).boxed(),
        };
        tracing_subscriber::registry().with(format).with(ours).init();
    }
}

impl LimitFlags {
    fn limits(&self) -> Limits {
        let spare_cores = || {
            std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).clamp(1, 256))
        };
        Limits {
            message_bytes: self.max_message_size,
            connections: self.max_connections,
            streams_per_connection: self.max_streams_per_connection as u32,
            streams: self.max_streams,
            idle: self.idle_timeout,
            keepalive: self.keepalive,
            drain: self.drain_timeout,
            search_time: self.search_time,
            search_threads: self.search_threads.unwrap_or_else(spare_cores),
        }
    }
}

fn count(limit: u64) -> RangedU64ValueParser<usize> {
    (1..=limit).into()
}

fn address(text: &str) -> Result<String, &'static str> {
    match text.rsplit_once(':') {
        Some((host, port)) if !host.is_empty() && port.parse::<u16>().is_ok() => {
            Ok(text.to_owned())
        }
        _ => Err("expected a host and a port, such as 127.0.0.1:50051 or [::]:50051"),
    }
}
