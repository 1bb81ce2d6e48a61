//! The cells of a row, as the bytes that they were.

use std::borrow::Cow;

use super::spreadsheet::unguard;

/// One allocation holds the cells, each with a byte after it, and then where each ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    data: Vec<u8>,
    count: usize,
}

const END_BYTES: usize = size_of::<u32>();

impl Cells {
    pub const NONE: Cells = Cells { data: Vec::new(), count: 0 };

    /// The parts of `line` between its `delimiter`s.
    #[inline]
    pub fn split(line: &[u8], delimiter: u8) -> Cells {
        let mut data = Vec::with_capacity(line.len() + 1 + 12 * END_BYTES);
        data.extend_from_slice(line);
        data.push(b',');
        let mut count = 1;
        for (end, _) in (0u32..).zip(line).filter(|&(_, &byte)| byte == delimiter) {
            data.extend(end.to_ne_bytes());
            count += 1;
        }
        data.extend((line.len() as u32).to_ne_bytes());
        Cells { data, count }
    }

    #[allow(clippy::len_without_is_empty, reason = "an empty line has one cell")]
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&[u8]> {
        let ends = self.data[self.data.len() - self.count * END_BYTES..].as_chunks::<END_BYTES>().0;
        let end = u32::from_ne_bytes(*ends.get(index)?) as usize;
        let start = index.checked_sub(1).map_or(0, |before| u32::from_ne_bytes(ends[before]) + 1);
        Some(&self.data[start as usize..end])
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.count).filter_map(|index| self.get(index))
    }

    /// A cell as text, without what only protects it. Nothing if the row is shorter.
    #[inline]
    pub fn cell(&self, index: usize) -> Cow<'_, str> {
        let bytes = self.get(index).unwrap_or_default();
        // Markdown sets code in backticks.
        let bytes =
            bytes.strip_prefix(b"`").and_then(|rest| rest.strip_suffix(b"`")).unwrap_or(bytes);
        match unguard(bytes) {
            Cow::Borrowed(bytes) => {
                str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
            }
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        }
    }

    /// Each cell as text, without the white space round it.
    pub fn words(&self) -> Vec<String> {
        (0..self.count).map(|index| self.cell(index).trim().to_owned()).collect()
    }

    #[inline]
    pub fn is_filled(&self, index: usize) -> bool {
        self.get(index).is_some_and(|cell| !cell.trim_ascii().is_empty())
    }

    pub fn filled(&self) -> usize {
        (0..self.count).filter(|&index| self.is_filled(index)).count()
    }

    /// The number of cells, without the empty ones at the end.
    #[inline]
    pub fn width(&self) -> usize {
        (0..self.count).rfind(|&index| self.is_filled(index)).map_or(0, |last| last + 1)
    }

    /// All the cells, with one ASCII byte after each.
    pub fn text(&self) -> &[u8] {
        &self.data[..self.data.len() - self.count * END_BYTES]
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for Cells {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Cells {
        let (mut data, mut ends) = (Vec::new(), Vec::new());
        for cell in cells {
            data.extend_from_slice(cell.as_ref());
            ends.extend((data.len() as u32).to_ne_bytes());
            data.push(b',');
        }
        data.extend_from_slice(&ends);
        Cells { data, count: ends.len() / END_BYTES }
    }
}
