//! What an operator decides.

use std::fmt;
use std::time::Duration;

use subtle::ConstantTimeEq;

use super::TlsFiles;

#[derive(Debug)]
pub(crate) struct Settings {
    pub listen: String,
    pub metrics_listen: Option<String>,
    pub tls: Option<TlsFiles>,
    pub token: Option<Token>,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub message_bytes: usize,
    pub connections: usize,
    pub streams_per_connection: u32,
    pub streams: usize,
    pub idle: Duration,
    pub keepalive: Duration,
    pub drain: Duration,
    pub search_time: Duration,
    pub search_threads: usize,
}

/// A bearer token. It never prints.
#[derive(Clone)]
pub(crate) struct Token(String);

impl Token {
    /// The token in `text`, without the white space around it, if it fits in a header.
    pub fn new(text: &str) -> Option<Token> {
        let token = text.trim_start_matches('\u{feff}').trim();
        let fits = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
        fits.then(|| Token(token.to_owned()))
    }

    /// The value of the `authorization` header that presents this token.
    pub fn header(&self) -> String {
        format!("Bearer {}", self.0)
    }

    pub(super) fn is_presented_by(&self, header: &[u8]) -> bool {
        header.split_at_checked("Bearer ".len()).is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case(b"Bearer ") && token.ct_eq(self.0.as_bytes()).into()
        })
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
