//! Cells in columns, for people.

use unicode_width::UnicodeWidthStr;

/// A wider cell pushes the rest of its own row to the right, and not every row's.
const MAX_COLUMN_WIDTH: usize = 72;

/// Rows are printed as they come, so a column can only grow.
#[derive(Default)]
pub(super) struct Aligned {
    widths: Vec<usize>,
}

impl Aligned {
    pub fn widen(&mut self, rows: &[Vec<String>]) {
        for row in rows {
            self.widths.resize(row.len().max(self.widths.len()), 0);
            for (width, cell) in self.widths.iter_mut().zip(row) {
                *width = cell.width().min(MAX_COLUMN_WIDTH).max(*width);
            }
        }
    }

    pub fn lay_out(&mut self, rows: &[Vec<String>]) -> String {
        self.widen(rows);
        let mut text = String::new();
        for row in rows {
            for (cell, width) in row.iter().zip(&self.widths) {
                text += cell;
                text.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.width()) + 2));
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text
    }
}
