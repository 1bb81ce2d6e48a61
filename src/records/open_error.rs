//! Why an input is refused whole.

use std::io;

use crate::text::{Code, Diagnostic, Setting, excerpt};

/// How many names a message lists.
const LISTED_NAMES: usize = 40;

/// Why no record can be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The input could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Its opening is broken.
    #[error(transparent)]
    Malformed(Diagnostic),
    /// Where it has its boards or games cannot be told.
    #[error("{}; {}", .0.message(), .0.help())]
    NoBoards(Diagnostic),
    /// An option does not fit it.
    #[error("{}; {}", .0.message(), .0.help())]
    BadOption(Diagnostic),
}

impl OpenError {
    pub(super) fn bad_option(setting: Setting, message: String) -> OpenError {
        let fault = Diagnostic::new(Code::MissingBoard, message, "");
        OpenError::BadOption(fault.suggest("check", setting))
    }

    pub(super) fn no_such_column(setting: Setting, wanted: &str, found: &str) -> OpenError {
        OpenError::bad_option(setting, format!("'{}' fits none of {found}", list_of([wanted])))
    }
}

/// Names for a message, cut short.
pub(crate) fn list_of(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let shorten = |name: &str| excerpt(&name.chars().take(60).collect::<Vec<_>>(), 0).text;
    let mut names = names.into_iter().map(|name| shorten(name.as_ref()));
    let mut listed: Vec<String> = names.by_ref().take(LISTED_NAMES).collect();
    listed.extend(names.next().map(|_| "and more".to_owned()));
    listed.join(", ")
}
