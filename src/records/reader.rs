//! Tells the kinds of input apart, and yields their records in batches.

use std::io::{self, Read};

use super::json::JsonRecords;
use super::json_value::compact;
use super::list::List;
use super::record::{Batch, Columns, Kind, MAX_RECORD_BYTES, OpenError, Options};
use super::source::Source;
use super::table::Table;
use super::table_layout::Sample;

/// The opening, from which the kind and layout are found, ends after this many lines or bytes.
const OPENING_LINES: usize = 256;
const OPENING_BYTES: usize = 64 << 10;
/// Even so it holds this many lines, if they fit in the size of a record and the bytes above.
const LEAST_OPENING_LINES: usize = 8;
const MAX_BATCH_RECORDS: usize = 1024;

pub(crate) struct Reader<R> {
    source: Source<R>,
    format: Format,
    has_ended: bool,
}

enum Format {
    List(Box<List>),
    Table(Box<Table>),
    Json(Box<JsonRecords>),
}

impl<R: Read> Reader<R> {
    pub fn open(input: R, options: &Options) -> Result<Reader<R>, OpenError> {
        let mut source = Source::new(input)?;
        let has_columns = options.column.is_some() || options.to_move_column.is_some();
        let format = match options.kind {
            Some(Kind::Text) if options.column.is_some() => {
                return Err(OpenError::NoColumns("--column"));
            }
            Some(Kind::Text) if has_columns => {
                return Err(OpenError::NoColumns("--to-move-column"));
            }
            Some(Kind::Text) => Format::List(Box::new(List::new(options))),
            _ => {
                let length = read_opening(&mut source, options)?;
                recognise(&source.unread()[..length], options, has_columns)?
            }
        };
        Ok(Reader { source, format, has_ended: false })
    }

    pub fn columns(&self) -> Columns {
        match &self.format {
            Format::List(_) => Columns::default(),
            Format::Table(table) => table.layout.columns.clone(),
            Format::Json(json) => json.columns.clone(),
        }
    }

    /// The records that have arrived, waiting only if there are none. `None` at the end.
    pub fn next_batch(&mut self) -> io::Result<Option<Batch>> {
        let mut batch = Batch::default();
        while !self.has_ended {
            let unread_before = self.source.unread().len();
            self.has_ended = !match &mut self.format {
                Format::List(list) => list.read(&mut self.source, &mut batch)?,
                Format::Table(table) => table.read(&mut self.source, &mut batch)?,
                Format::Json(json) => json.read(&mut self.source, &mut batch)?,
            };
            // Ending a batch with each read keeps its bytes as few as those of one read and one record.
            let has_read = self.source.unread().len() > unread_before;
            let is_list = matches!(self.format, Format::List(_));
            if !batch.records.is_empty()
                && (has_read
                    || is_list
                    || batch.records.len() >= MAX_BATCH_RECORDS
                    || self.source.is_drained())
            {
                break;
            }
        }
        Ok((!batch.records.is_empty() || !batch.warnings.is_empty()).then_some(batch))
    }
}

/// Reads far enough to recognise the input, and says how many bytes to judge by. That does not
/// depend on how the input was cut up on its way here.
fn read_opening(source: &mut Source<impl Read>, options: &Options) -> io::Result<usize> {
    let (mut scanned, mut lines, mut first_sign) = (0, 0, None);
    loop {
        let unread = source.unread();
        for (index, &byte) in unread.iter().enumerate().skip(scanned) {
            let ends_line =
                byte == b'\r' || byte == b'\n' && unread[..index].last() != Some(&b'\r');
            first_sign = first_sign.or(Some(byte).filter(|byte| !byte.is_ascii_whitespace()));
            lines += usize::from(ends_line && first_sign.is_some());
            // A program that sends one board and waits must get its answer.
            let is_plain_list = ends_line && lines == 1 && is_bare_board(&unread[..index], options);
            let is_json = matches!(first_sign, Some(b'[' | b'{'));
            let is_enough = index >= OPENING_BYTES && lines >= LEAST_OPENING_LINES
                || lines >= OPENING_LINES && !is_json;
            if is_plain_list || ends_line && is_enough || index > MAX_RECORD_BYTES + OPENING_BYTES {
                return Ok(index + 1);
            }
        }
        scanned = unread.len();
        if source.has_ended() || !source.read_more()? {
            return Ok(source.unread().len());
        }
    }
}

fn is_bare_board(line: &[u8], options: &Options) -> bool {
    options.kind.is_none()
        && line.len() == options.size.squares() as usize
        && List::survey(options, line) == (1, 0)
}

fn recognise(opening: &[u8], options: &Options, has_columns: bool) -> Result<Format, OpenError> {
    let json = || Ok(Format::Json(Box::new(JsonRecords::new(opening, options)?)));
    let list = || Ok(Format::List(Box::new(List::new(options))));
    if options.kind == Some(Kind::Json) {
        return json();
    }
    let (boards, faults) = List::survey(options, opening);
    if options.kind.is_none() && is_json(opening, boards, faults) {
        return json();
    }
    if options.kind.is_none() && boards == 0 && is_json(after_comments(opening), 0, faults) {
        return Err(OpenError::CommentedJson);
    }
    let sample = Sample::best(opening, options);
    let is_table = match sample.boards() {
        _ if options.kind == Some(Kind::Table) || has_columns => true,
        0 => boards == 0 && sample.has_names(),
        found => found > boards && sample.width() > 1 || found >= boards && sample.has_header(),
    };
    if is_table {
        Ok(Format::Table(Box::new(Table::new(sample.layout()?, options))))
    } else {
        list()
    }
}

fn after_comments(mut text: &[u8]) -> &[u8] {
    while ["```", "//", "#"].iter().any(|mark| text.trim_ascii_start().starts_with(mark.as_bytes()))
    {
        text = text.trim_ascii_start();
        text = &text[text.iter().take_while(|byte| !b"\r\n".contains(byte)).count()..];
    }
    text
}

/// `boards` and `faults` are what default reading finds, which takes lists and quotes too.
fn is_json(opening: &[u8], boards: usize, faults: usize) -> bool {
    let lines: Vec<&[u8]> = (opening.split(|byte| matches!(byte, b'\n' | b'\r')))
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty())
        .collect();
    let values =
        lines.iter().filter(|line| b"[{\"".contains(&line[0]) && compact(line).is_ok()).count();
    let is_board_on_each_line = values == lines.len() && boards == values;
    match lines.first().copied().unwrap_or_default() {
        [b'{', ..] => true,
        // An array that goes on to further lines.
        first @ ([b'['] | [b'[', .., b'[' | b'{' | b','])
            if !first.contains(&b'\'') || first.contains(&b'"') =>
        {
            true
        }
        // Rows on lines of their own, a count or an `end` make it text.
        [b'[' | b'"', ..] if faults == 0 && boards > 0 => is_board_on_each_line,
        [b'[' | b'"', ..] if boards > 0 => 2 * values > lines.len() && 2 * boards >= values,
        first @ [b'[', rest @ ..] => {
            let is_python = first.contains(&b'\'') && !first.contains(&b'"');
            let opens_value = rest
                .trim_ascii_start()
                .first()
                .is_none_or(|byte| b"[]{\"n-0123456789".contains(byte));
            opens_value && !is_python
        }
        _ => false,
    }
}
