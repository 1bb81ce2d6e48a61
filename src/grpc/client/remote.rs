//! Where a server is, and how to reach it.

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use http::Uri;
use tonic::Status;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity};

use crate::grpc::transport::{
    CONNECTION_WINDOW, MAX_FRAME_BYTES, STREAM_WINDOW, TlsError, Token, certificate_advice,
    certificates, private_key,
};

const CONNECT_TIME: Duration = Duration::from_secs(10);
/// A server that stops answering is given up after a ping interval and this.
const PING_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub(crate) enum ClientError {
    #[error(transparent)]
    Tls(#[from] TlsError),
    #[error("cannot reach {url}: {cause}")]
    Unreachable { url: Uri, cause: String },
    #[error("the call to the server failed ({:?}): {}", .0.code(), describe(.0, "; check that the server is up, and whether it needs https:// or a client certificate"))]
    FirstCall(Status),
    #[error("the server refused a batch ({:?}): {}; the output is incomplete", .0.code(), describe(.0, ""))]
    Refused(Status),
    #[error("the connection to the server was lost, and calling again did not help ({}); the output is incomplete", describe(.0, ""))]
    Lost(Status),
    #[error("the server sent a reply that is not Oxo's")]
    BadReply,
}

#[derive(Debug)]
pub(crate) struct Remote {
    /// With the scheme `http` or `https`.
    pub url: Uri,
    /// The authority to trust in place of the system's.
    pub ca: Option<PathBuf>,
    /// A certificate and its key.
    pub identity: Option<(PathBuf, PathBuf)>,
    pub token: Option<Token>,
}

impl Remote {
    pub(super) async fn channel(&self) -> Result<Channel, ClientError> {
        let unreachable = |error: tonic::transport::Error| ClientError::Unreachable {
            url: self.url.clone(),
            cause: explain(&error),
        };
        let mut endpoint = Endpoint::from(self.url.clone())
            .connect_timeout(CONNECT_TIME)
            .http2_keep_alive_interval(2 * PING_TIME)
            .keep_alive_timeout(PING_TIME)
            .max_frame_size(MAX_FRAME_BYTES)
            .initial_stream_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW);
        if self.url.scheme_str() == Some("https") {
            endpoint = endpoint.tls_config(self.tls()?).map_err(unreachable)?;
        }
        endpoint.connect().await.map_err(unreachable)
    }

    fn tls(&self) -> Result<ClientTlsConfig, TlsError> {
        let read = |path: &PathBuf| fs::read(path).map_err(|cause| TlsError::new(path, cause));
        let mut tls = ClientTlsConfig::new().timeout(CONNECT_TIME);
        tls = match &self.ca {
            Some(path) => {
                certificates(path)?;
                tls.ca_certificate(Certificate::from_pem(read(path)?))
            }
            None => tls.with_native_roots(),
        };
        if let Some((certificate, key)) = &self.identity {
            certificates(certificate)?;
            private_key(key)?;
            tls = tls.identity(Identity::from_pem(read(certificate)?, read(key)?));
        }
        Ok(tls)
    }
}

/// The outer errors of a transport failure say only "transport error".
fn explain(error: &(dyn Error + 'static)) -> String {
    match error.source() {
        Some(source) => explain(source),
        None => certificate_advice(&error).map_or_else(|| error.to_string(), String::from),
    }
}

/// `advice` is for a failure of the connection, where the server itself has said nothing.
fn describe(status: &Status, advice: &str) -> String {
    status.source().map_or_else(
        || status.message().chars().take(300).collect(),
        |source| explain(source) + advice,
    )
}
