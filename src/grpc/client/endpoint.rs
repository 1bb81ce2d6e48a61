//! Where a server is, and how to reach it.

use std::fs;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use http::Uri;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint, Identity};

use super::error::ClientError;
use crate::buffers::Buffer;
use crate::grpc::transport::{
    CONNECTION_WINDOW, MAX_FRAME_BYTES, TlsError, certificates, private_key,
};

const DEFAULT_PORT: u16 = 50051;
const CONNECT_TIME: Duration = Duration::from_secs(10);

/// What a [`Client`](super::Client) shows a server, and asks of it.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ClientOptions {
    /// The time for each board's search, and zero for none. The server's own limit also applies.
    pub search_time: Option<Duration>,
    /// The bearer token. Beyond loopback it goes only over TLS, or to an address that begins with `http://`.
    pub token: Option<String>,
    /// A PEM file with the authority to trust in place of the system's.
    pub tls_ca: Option<PathBuf>,
    /// PEM files with a certificate to present, and its key.
    pub tls_identity: Option<(PathBuf, PathBuf)>,
    /// Hears why, when a call has been kept waiting and is made again.
    pub(crate) on_delay: Option<fn(&str)>,
}

impl std::fmt::Debug for ClientOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // The token is a secret.
        f.debug_struct("ClientOptions").finish_non_exhaustive()
    }
}

impl ClientOptions {
    pub(super) fn endpoint(&self, server: &str) -> Result<Endpoint, ClientError> {
        let url = self.url(server)?;
        let endpoint = Endpoint::from(url.clone())
            .connect_timeout(CONNECT_TIME)
            .max_frame_size(MAX_FRAME_BYTES)
            .initial_stream_window_size(Buffer::StreamWindow.size() as u32)
            .initial_connection_window_size(CONNECTION_WINDOW);
        if url.scheme_str() != Some("https") {
            return Ok(endpoint);
        }
        let tls = self.tls().map_err(|error| ClientError::Tls(error.to_string()))?;
        endpoint.tls_config(tls).map_err(|error| ClientError::unreachable(&url, &error))
    }

    fn url(&self, server: &str) -> Result<Uri, ClientError> {
        let needs_tls = self.tls_ca.is_some() || self.tls_identity.is_some();
        let (scheme, address) =
            server.split_once("://").unwrap_or((if needs_tls { "https" } else { "http" }, server));
        if needs_tls && scheme == "http" {
            return Err(ClientError::TlsOverHttp);
        }
        let is_url = server.contains("://");
        let url = url_of(scheme, address, is_url).ok_or(ClientError::BadAddress)?;
        if self.token.is_some() && !needs_tls && !is_url && !url.host().is_some_and(is_loopback) {
            return Err(ClientError::TokenInPlainText);
        }
        Ok(url)
    }

    fn tls(&self) -> Result<ClientTlsConfig, TlsError> {
        let read = |path: &PathBuf| fs::read(path).map_err(|cause| TlsError::new(path, cause));
        let mut tls = ClientTlsConfig::new().timeout(CONNECT_TIME);
        tls = match &self.tls_ca {
            Some(path) => {
                certificates(path)?;
                tls.ca_certificate(Certificate::from_pem(read(path)?))
            }
            None => tls.with_native_roots(),
        };
        if let Some((certificate, key)) = &self.tls_identity {
            certificates(certificate)?;
            private_key(key)?;
            tls = tls.identity(Identity::from_pem(read(certificate)?, read(key)?));
        }
        Ok(tls)
    }
}

fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost")
        || address.is_ok_and(|it| it.to_canonical().is_loopback())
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
    fn a_token_goes_in_plain_text_only_to_loopback_or_where_the_address_says_so() {
        let options = super::ClientOptions { token: Some("t".into()), ..Default::default() };
        for server in
            ["localhost", "127.0.0.2:1", "[::1]:1", "http://oxo.example", "https://oxo.example"]
        {
            assert!(options.url(server).is_ok(), "{server}");
        }
        for server in
            ["oxo.example", "192.0.2.1:1", "localhost.example", "127.0.0.1.example", "[::]:1"]
        {
            assert_eq!(options.url(server), Err(super::ClientError::TokenInPlainText), "{server}");
        }
    }

    #[test]
    fn a_bare_host_gets_oxos_port_and_a_url_that_of_its_scheme() {
        let url =
            |scheme, address, is_url| super::url_of(scheme, address, is_url).unwrap().to_string();
        assert_eq!(url("http", "localhost", false), "http://localhost:50051/");
        assert_eq!(url("https", "[::1]", false), "https://[::1]:50051/");
        assert_eq!(url("https", "localhost", true), "https://localhost:443/");
    }
}
