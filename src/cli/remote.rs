//! The flags that say which server to use.

use std::path::PathBuf;

use http::Uri;

use super::failure::Failure;
use super::flags::TokenFlags;
use crate::grpc::client::Remote;

const DEFAULT_PORT: u16 = 50051;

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
        let url = url_of(scheme, address, server.contains("://")).ok_or_else(|| {
            Failure::Usage("--server takes HOST, HOST:PORT, http://HOST:PORT or https://HOST:PORT, with a port from 1 to 65535".into())
        })?;
        let identity = self.tls_cert.clone().zip(self.tls_key.clone());
        Ok(Some(Remote { url, ca: self.tls_ca.clone(), identity, token: self.token.token()? }))
    }
}

/// A bare host has Oxo's own port, and a URL that of its scheme.
fn url_of(scheme: &str, address: &str, is_url: bool) -> Option<Uri> {
    let url: Uri = format!("{scheme}://{address}").parse().ok()?;
    let (host, authority) =
        (url.host().filter(|host| !host.is_empty())?, url.authority()?.as_str());
    let port = match (authority.strip_prefix(host)?, scheme, is_url) {
        ("", "http", true) => 80,
        ("", "https", true) => 443,
        ("", ..) => DEFAULT_PORT,
        (port, ..) => port.strip_prefix(':')?.parse().ok().filter(|&port| port != 0)?,
    };
    let is_plain = matches!(scheme, "http" | "https") && url.path() == "/";
    format!("{scheme}://{host}:{port}").parse().ok().filter(|_| is_plain)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_bare_host_gets_oxos_port_and_a_url_that_of_its_scheme() {
        let url =
            |scheme, address, is_url| super::url_of(scheme, address, is_url).unwrap().to_string();
        assert_eq!(url("http", "localhost", false), "http://localhost:50051/");
        assert_eq!(url("https", "[::1]", false), "https://[::1]:50051/");
        assert_eq!(url("https", "localhost", true), "https://localhost:443/");
    }
}
