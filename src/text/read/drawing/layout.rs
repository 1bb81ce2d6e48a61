//! The ways in which programs lay boards out over lines, and which of them fit a block.
//!
//! Oxo reads some of these layouts. It knows the others only so as not to mistake them: where two
//! layouts fit a block and give different boards, the block is refused.

use super::line::Roles;

/// The most spacers above or below a row.
const MAX_SPACERS: usize = 8;
/// The most lines above or below a drawing that could be taken for rows.
const MAX_MARGIN: usize = 2;

/// How the rows of a drawing follow each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interior {
    /// Each row with so many spacers `above` and `below` it.
    Cells { above: usize, below: usize, between: Between },
    /// One rule, under the first row.
    Markdown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Between {
    Nothing,
    Rule,
    Spacer,
}

impl Interior {
    pub const COMPACT: Interior = Interior::Cells { above: 0, below: 0, between: Between::Nothing };
    pub const RULED: Interior = Interior::Cells { above: 0, below: 0, between: Between::Rule };

    /// Whether its cells are tall and ruled, with each mark in the middle.
    pub fn is_centred_and_tall(self) -> bool {
        matches!(self, Interior::Cells { above, below, between: Between::Rule }
            if above + below > 0 && above.abs_diff(below) <= 1)
    }

    /// How many lines it takes for so many `rows`.
    fn height(self, rows: usize) -> usize {
        match self {
            Interior::Cells { above, below, between } => {
                rows * (above + 1 + below) + (rows - 1) * usize::from(between != Between::Nothing)
            }
            Interior::Markdown => rows + 1,
        }
    }

    /// The role of its line at `index`.
    fn role(self, index: usize) -> Role {
        match self {
            Interior::Markdown if index == 1 => Role::MarkdownRule,
            Interior::Markdown => Role::Row,
            Interior::Cells { above, below, between } => {
                let cell_height = above + 1 + below;
                match index % (cell_height + usize::from(between != Between::Nothing)) {
                    line if line == above => Role::Row,
                    line if line == cell_height && between == Between::Rule => Role::Rule,
                    _ => Role::Spacer,
                }
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Row,
    Rule,
    MarkdownRule,
    Spacer,
    /// Above or below the drawing.
    Margin,
}

impl Roles {
    fn include(self, role: Role) -> bool {
        match role {
            Role::Row => self.row,
            Role::Rule => self.rule || self.divider,
            Role::MarkdownRule => self.markdown_rule,
            Role::Spacer => self.spacer,
            Role::Margin => self.is_markless() || self.labels,
        }
    }
}

/// The lines of one drawing, apart from any around it that can only be decoration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub interior: Interior,
    top: usize,
    bottom: usize,
}

/// A block, as one layout divides it.
#[derive(Debug)]
pub(super) struct Fit {
    pub layout: Layout,
    /// For each whole drawing, the indices of its rows, and that of the line after it.
    pub drawings: Vec<(Vec<usize>, usize)>,
    /// The rows of a last drawing that is cut short.
    pub rows_left_over: Option<Vec<usize>>,
    /// Whether Oxo reads this layout.
    pub is_read: bool,
}

impl Layout {
    pub fn bare(interior: Interior) -> Layout {
        Layout { interior, top: 0, bottom: 0 }
    }

    /// Every layout that could fit `lines`.
    pub fn candidates(lines: &[Roles]) -> impl Iterator<Item = Layout> + use<> {
        let runs = lines.split(|line| !line.spacer).map(<[Roles]>::len);
        let spacers = runs.max().unwrap_or(0).min(MAX_SPACERS);
        let counts = (0..=spacers).flat_map(move |above| (0..=spacers).map(move |it| (above, it)));
        let cells = counts.flat_map(|(above, below)| {
            [Between::Nothing, Between::Rule, Between::Spacer].map(|between| Interior::Cells {
                above,
                below,
                between,
            })
        });
        // Margins are even, or on one side only.
        let margins = (0..=MAX_MARGIN).flat_map(|lines| [(lines, 0), (0, lines), (lines, lines)]);
        cells.chain([Interior::Markdown]).flat_map(move |interior| {
            margins.clone().skip(2).map(move |(top, bottom)| Layout { interior, top, bottom })
        })
    }

    /// `None` if some line cannot play the role that it would have.
    pub fn fit(self, lines: &[Roles], rows: usize) -> Option<Fit> {
        let height = self.interior.height(rows);
        let mut fit =
            Fit { layout: self, drawings: Vec::new(), rows_left_over: None, is_read: true };
        let mut start = 0;
        loop {
            start += lines[start..].iter().take_while(|line| line.is_decoration()).count();
            if start == lines.len() {
                return Some(fit);
            }
            let end = lines.len().min(start + self.top + height + self.bottom);
            let mut row_lines = Vec::new();
            for (index, line) in (start..).zip(&lines[start..end]) {
                let role = match (index - start).checked_sub(self.top) {
                    Some(nth) if nth < height => self.interior.role(nth),
                    _ => Role::Margin,
                };
                if !line.include(role) {
                    return None;
                }
                // A divider, or what could be a row of dashes, is too weak a sign of a ruled drawing.
                fit.is_read &= role != Role::Rule || line.rule && line.is_decoration();
                row_lines.extend((role == Role::Row).then_some(index));
            }
            // What stands below one drawing may only part it from the next, and so the last lacks it.
            if end < start + self.top + height {
                fit.rows_left_over = Some(row_lines);
                return Some(fit);
            }
            fit.is_read &= self.is_read(lines, start, end);
            fit.drawings.push((row_lines, end));
            start = end;
        }
    }

    /// Whether Oxo reads the drawing in `lines[start..end]`, which has this layout.
    fn is_read(self, lines: &[Roles], start: usize, end: usize) -> bool {
        let is_ruled = matches!(self.interior, Interior::Cells { between: Between::Rule, .. });
        let is_interior_read =
            is_ruled || [Interior::COMPACT, Interior::Markdown].contains(&self.interior);
        let is_under_labels = start > 0 && lines[start - 1].labels;
        let is_top_read = match &lines[start..start + self.top] {
            [] => true,
            [line] => line.labels || line.markdown_rule && is_under_labels,
            // A Markdown table must have a head, even if that is empty.
            [head, rule] => (head.labels || head.spacer) && rule.markdown_rule,
            _ => false,
        };
        // Where the rules are underscores, the last row stands on a spacer in place of one.
        let is_bottom_read =
            self.bottom == 0 || self.bottom == 1 && is_ruled && lines[end - 1].spacer;
        is_interior_read && is_top_read && is_bottom_read
    }
}
