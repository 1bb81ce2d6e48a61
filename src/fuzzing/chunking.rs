//! However the input is cut, the parser says the same as for the whole.

use super::observe::{events, options_and_text};
use crate::text::Parser;

/// Checks one input. After the options come four chunk lengths, which are used in rotation.
pub fn check(data: &[u8]) {
    let (options, rest) = options_and_text(data);
    let Some((lengths, text)) = rest.split_first_chunk::<4>() else { return };
    let whole = events(Parser::new(options), [text]);
    assert_eq!(events(Parser::new(options), text.chunks(1)), whole);

    let mut unread = text;
    // The closing 1 makes progress even if all four are 0.
    let chunks = lengths.iter().chain(&[1]).cycle().map_while(|&length| {
        (!unread.is_empty())
            .then(|| unread.split_off(..usize::from(length % 64).min(unread.len())))?
    });
    assert_eq!(events(Parser::new(options), chunks), whole);
}
