//! The flags that send a command's work to a server.

use std::path::PathBuf;

use http::Uri;

use super::failure::Failure;
use super::flags::TokenFlags;
use crate::grpc::client::Remote;

#[derive(Debug, clap::Args)]
pub(super) struct RemoteFlags {
    /// Let this server do the work: HOST:PORT, http://HOST:PORT or https://HOST:PORT
    #[arg(long, value_name = "URL", conflicts_with_all = ["table_size", "threads"])]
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
    pub fn remote(&self) -> Result<Option<Remote>, Failure> {
        let Some(server) = &self.server else { return Ok(None) };
        let needs_tls = self.tls_ca.is_some() || self.tls_cert.is_some();
        let (scheme, address) =
            server.split_once("://").unwrap_or((if needs_tls { "https" } else { "http" }, server));
        if needs_tls && scheme == "http" {
            return Err(Failure::Usage(
                "the --tls flags need a --server that starts with https://".into(),
            ));
        }
        let is_address =
            |url: &Uri| url.path() == "/" && url.host().is_some_and(|host| !host.is_empty());
        let url = format!("{scheme}://{address}").parse().ok().filter(is_address);
        let url = url
            .filter(|_| matches!(scheme, "http" | "https") && !address.contains('@'))
            .ok_or_else(|| {
                Failure::Usage(
                    "--server takes HOST:PORT, http://HOST:PORT or https://HOST:PORT".into(),
                )
            })?;
        let identity = self.tls_cert.clone().zip(self.tls_key.clone());
        Ok(Some(Remote { url, ca: self.tls_ca.clone(), identity, token: self.token.token()? }))
    }
}
