//! The line that closes a code fence, which can only be the input's last.

use std::io::Read;

use crate::buffers::Buffer;
use crate::text::input::Source;

const LEAST_SIGNS: usize = 3;

/// What follows the signs of a fence on `line`, if it begins with them.
pub(super) fn after_fence(line: &[u8]) -> Option<&[u8]> {
    let signs = line.iter().take_while(|byte| b"`~".contains(byte)).count();
    (signs >= LEAST_SIGNS).then(|| line[signs..].trim_ascii())
}

/// Keeps back a line that may close the fence, until more text shows that it does not.
#[derive(Default)]
pub(super) struct ClosingFence {
    held: Vec<u8>,
    /// Whether the text that has been let through ends within a line.
    is_in_line: bool,
}

impl ClosingFence {
    /// Goes over what `source` has unread after its first `known` bytes.
    pub fn filter(&mut self, source: &mut Source<impl Read>, known: usize) {
        let mut text = std::mem::take(&mut self.held);
        text.extend_from_slice(source.unread(known..));
        let visible = text.trim_ascii_end();
        let start = memchr::memrchr2(b'\n', b'\r', visible).map(|line_end| line_end + 1);
        if let Some(start) = start.or((!self.is_in_line).then_some(0)) {
            let last_line = &visible[start..];
            let least = if source.has_ended() { LEAST_SIGNS } else { 1 };
            if last_line.len() >= least
                && last_line.iter().all(|byte| b"`~".contains(byte))
                && text.len() - start <= Buffer::Record.size()
            {
                self.held = text.split_off(start);
            }
        }
        if let Some(last) = text.last() {
            self.is_in_line = !b"\r\n".contains(last);
        }
        source.replace_tail(source.unread_length() - known, &text);
    }
}
