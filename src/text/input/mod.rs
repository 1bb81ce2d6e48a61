//! Bytes to text, and text to lines: the one input layer under every reader.

mod decode;
mod line_ends;
mod lines;
mod source;

pub(crate) use decode::{Decoder, Encoding};
pub(crate) use line_ends::LineCounter;
pub(crate) use lines::{Line, LineEnd, Lines};
pub(crate) use source::Source;
