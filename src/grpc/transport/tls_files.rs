//! Certificates and keys, out of their files.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{self, RootCertStore, ServerConfig};

use super::credentials::certificate_advice;

#[derive(Debug, thiserror::Error)]
#[error("cannot use {} for TLS: {cause}", path.display())]
pub(crate) struct TlsError {
    path: PathBuf,
    cause: String,
}

impl TlsError {
    pub fn new(path: &Path, cause: impl Display) -> TlsError {
        let cause = certificate_advice(&cause).map_or_else(|| cause.to_string(), String::from);
        TlsError { path: path.to_owned(), cause }
    }
}

/// PEM files.
#[derive(Debug)]
pub(crate) struct TlsFiles {
    pub certificate: PathBuf,
    pub key: PathBuf,
    /// Demands of each client a certificate signed by this authority.
    pub client_ca: Option<PathBuf>,
}

impl TlsFiles {
    pub fn acceptor(&self) -> Result<TlsAcceptor, TlsError> {
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds far more simply"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let builder = ServerConfig::builder_with_provider(Arc::clone(&provider))
            .with_safe_default_protocol_versions()
            .map_err(|cause| TlsError::new(&self.certificate, cause))?;
        let builder = match &self.client_ca {
            None => builder.with_no_client_auth(),
            Some(path) => {
                let mut roots = RootCertStore::empty();
                for authority in certificates(path)? {
                    roots.add(authority).map_err(|cause| TlsError::new(path, cause))?;
                }
                let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider);
                let verifier = verifier.build().map_err(|cause| TlsError::new(path, cause))?;
                builder.with_client_cert_verifier(verifier)
            }
        };
        let chain = certificates(&self.certificate)?;
        let key = private_key(&self.key)?;
        let is_not_its_key = format!("it is not the key of {}", self.certificate.display());
        let mut config = builder.with_single_cert(chain, key).map_err(|cause| match cause {
            rustls::Error::InconsistentKeys(_) => TlsError::new(&self.key, is_not_its_key),
            rustls::Error::InvalidCertificate(_) => TlsError::new(&self.certificate, cause),
            _ => TlsError::new(&self.key, cause),
        })?;
        // HTTP/1.1 is agreed to only so that its client can be told what this is.
        config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
        Ok(TlsAcceptor::from(Arc::new(config)))
    }
}

pub(crate) fn private_key(path: &Path) -> Result<PrivateKeyDer<'static>, TlsError> {
    PrivateKeyDer::from_pem_file(path).map_err(|cause| unreadable(path, "private key", cause))
}

pub(crate) fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>, TlsError> {
    CertificateDer::pem_file_iter(path)
        .and_then(Iterator::collect::<Result<Vec<_>, _>>)
        .and_then(|chain| if chain.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(chain) })
        .map_err(|cause| unreadable(path, "certificate", cause))
}

fn unreadable(path: &Path, wanted: &str, cause: pem::Error) -> TlsError {
    match cause {
        pem::Error::Io(cause) => TlsError::new(path, cause),
        // The other errors quote the file, which may be a secret.
        _ => TlsError::new(path, format_args!("it holds no well-formed PEM {wanted}")),
    }
}
