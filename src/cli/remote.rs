//! The flags that say which server to use.

use std::path::PathBuf;
use std::sync::Once;

use super::failure::Failure;
use super::flags::{SearchFlags, TokenFlags};
use super::terminal::Format;
use crate::grpc::client::{Client, ClientError, ClientOptions};
use crate::grpc::transport::Token;
use crate::text::{Code, Diagnostic, printable};

#[derive(Debug, clap::Args)]
pub(super) struct RemoteFlags {
    /// Let this server do the work: HOST, HOST:PORT, http://HOST:PORT or https://HOST:PORT. --threads is then the calls at once, 8 by default
    #[arg(long, value_name = "URL", conflicts_with = "table_size")]
    server: Option<String>,
    /// Trust this authority (PEM) in place of the system's
    #[arg(long, value_name = "FILE", requires = "server")]
    tls_ca: Option<PathBuf>,
    /// Present this certificate (PEM)
    #[arg(long, value_name = "FILE", requires = "server", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The private key (PEM) of --tls-cert
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    #[command(flatten)]
    token: TokenFlags,
}

impl RemoteFlags {
    /// A client of the server, if one is named.
    pub fn connect(&self, search: &SearchFlags, notes: Format) -> Result<Option<Client>, Failure> {
        let Some(server) = &self.server else { return Ok(None) };
        let options = ClientOptions {
            search_time: search.search_time,
            token: self.token.token()?.map(Token::into_secret),
            tls_ca: self.tls_ca.clone(),
            tls_identity: self.tls_cert.clone().zip(self.tls_key.clone()),
            on_delay: Some(match notes {
                Format::Text => |cause| warn_of_delay(Format::Text, cause),
                Format::Json => |cause| warn_of_delay(Format::Json, cause),
            }),
        };
        Client::connect_with(server, &options).map(Some).map_err(|error| match error {
            ClientError::BadAddress => {
                Failure::usage(format!("--server takes an address: {error}"))
            }
            ClientError::TokenInPlainText => Failure::Usage(error.to_string()),
            ClientError::TlsOverHttp => {
                Failure::usage("the --tls flags need a --server that starts with https://")
            }
            error => Failure::Connect(error),
        })
    }
}

fn warn_of_delay(format: Format, cause: &str) {
    static ONCE: Once = Once::new();
    let warning =
        Diagnostic::new(Code::ServerBusy, format!("waiting, since {}", printable(cause)), "");
    ONCE.call_once(|| format.warning("<server>", &warning));
}
