//! The cells of a row, as the bytes that they were.

use crate::text::input::meter;

/// One allocation holds the cells, each with a byte after it, and then where each ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    data: Vec<u8>,
    count: usize,
}

const END_BYTES: usize = size_of::<u32>();

impl Cells {
    /// The parts of `line` between its `delimiter`s.
    #[inline]
    pub fn split(line: &[u8], delimiter: u8) -> Cells {
        let mut data = Vec::with_capacity(line.len() + 1 + 12 * END_BYTES);
        data.extend_from_slice(line);
        data.push(delimiter);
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
        meter::count(1);
        let ends = self.data[self.data.len() - self.count * END_BYTES..].as_chunks::<END_BYTES>().0;
        let end = u32::from_ne_bytes(*ends.get(index)?) as usize;
        let start = index.checked_sub(1).map_or(0, |before| u32::from_ne_bytes(ends[before]) + 1);
        Some(&self.data[start as usize..end])
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.count).filter_map(|index| self.get(index))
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
