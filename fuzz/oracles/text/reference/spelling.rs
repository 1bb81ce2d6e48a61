//! What one line spells.

use oxo_judge::Size;

pub(super) const PADDING: [char; 3] = [' ', '\t', '\u{a0}'];
pub(super) const FILLER: [char; 4] = [',', ';', '\t', ' '];
pub(super) const BARS: [char; 4] = ['|', '│', '┃', '║'];
/// A blank that was written with no sign.
pub(super) const UNSIGNED: char = '?';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Bare,
    Separated,
    Wrapped,
    Drawn { outer: bool },
}

pub(super) struct Spelling(pub Size);

impl Spelling {
    fn columns(&self) -> usize {
        self.0.columns() as usize
    }

    /// The signs of a board or of a row, in capitals.
    pub fn squares(&self, text: &str) -> Option<(String, Style)> {
        let (signs, style) = if let Some(inner) = unquoted(text) {
            let trimmed = inner.trim_matches(PADDING);
            let other = || {
                if trimmed.starts_with('[') { self.list(trimmed) } else { self.separated(trimmed) }
            };
            (self.spaced(inner).or_else(other)?, Style::Wrapped)
        } else if text.starts_with('[') {
            (self.list(text)?, Style::Wrapped)
        } else if text.contains(BARS) {
            let mut cells: Vec<&str> = text.split(BARS).collect();
            let outer =
                cells.len() == self.columns() + 2 && cells[0].is_empty() && cells.pop() == Some("");
            let signs: String =
                cells[usize::from(outer)..].iter().map(|text| cell(text)).collect::<Option<_>>()?;
            let is_row = signs.len() == self.columns()
                && (outer || text.split(BARS).count() == self.columns());
            (is_row.then_some(signs)?, Style::Drawn { outer })
        } else {
            (
                self.separated(text)?,
                if text.contains(['/', ',', ';', '\t']) { Style::Separated } else { Style::Bare },
            )
        };
        [self.columns(), self.0.squares() as usize].contains(&signs.len()).then_some((signs, style))
    }

    fn separated(&self, text: &str) -> Option<String> {
        match text.chars().find(|sign| "/ \t,;".contains(*sign)) {
            None => text.chars().map(sign).collect(),
            Some('/') => text
                .split('/')
                .map(|row| {
                    self.separated(row)
                        .filter(|signs| signs.len() == row.len() && row.len() == self.columns())
                })
                .collect(),
            Some(' ') if self.has_grids_side_by_side(text) => None,
            Some(separator) => {
                let fields =
                    text.split(separator).filter(|field| separator != ' ' || !field.is_empty());
                fields.map(|field| sign(field.parse().ok()?)).collect()
            }
        }
    }

    fn has_grids_side_by_side(&self, text: &str) -> bool {
        let gaps: Vec<usize> = text.split(|sign| sign != ' ').skip(1).map(str::len).collect();
        let rows = || gaps.chunks(self.columns()).filter_map(<[usize]>::split_last);
        let widest_inside = rows().flat_map(|(_, inside)| inside).max();
        gaps.len() == self.0.squares() as usize
            && self.0.rows() > 1
            && widest_inside.is_some()
            && rows().rev().skip(1).all(|(after, _)| Some(after) > widest_inside)
    }

    fn spaced(&self, text: &str) -> Option<String> {
        let signs: String = text
            .chars()
            .filter(|&c| c != '/')
            .map(|c| if c == ' ' { Some(UNSIGNED) } else { sign(c) })
            .collect::<Option<_>>()?;
        let has_whole_rows =
            !text.contains('/') || text.split('/').all(|row| row.len() == self.columns());
        (has_whole_rows && [self.columns(), self.0.squares() as usize].contains(&signs.len()))
            .then_some(signs)
    }

    fn list(&self, text: &str) -> Option<String> {
        let square = |item: &str| match unquoted(item) {
            Some(inner) => cell(inner).filter(|_| inner.chars().count() <= 1),
            None if ["null", "None"].contains(&item) => Some(UNSIGNED),
            None => sign(item.parse().ok()?),
        };
        let row = |item: &str| {
            let signs = match unquoted(item) {
                Some(inner) if inner.chars().count() > 1 => {
                    self.spaced(inner).or_else(|| self.separated(inner))?
                }
                _ => items(item)?.into_iter().map(square).collect::<Option<_>>()?,
            };
            Some(signs).filter(|signs: &String| signs.len() == self.columns())
        };
        let rows = || items(text)?.into_iter().map(row).collect::<Option<String>>();
        (items(text)?.into_iter().map(square).collect::<Option<_>>())
            .or_else(|| rows().filter(|signs| signs.len() == self.0.squares() as usize))
    }
}

/// What the commas of a list part.
fn items(list: &str) -> Option<Vec<&str>> {
    let (mut depth, mut quote) = (0, None);
    let parts = |sign: char| {
        match (quote, sign) {
            (None, '"' | '\'') => quote = Some(sign),
            (Some(open), _) if open == sign => quote = None,
            (None, '[') => depth += 1,
            (None, ']') => depth -= 1,
            _ => {}
        }
        sign == ',' && depth == 0 && quote.is_none()
    };
    Some(
        list.strip_prefix('[')?
            .strip_suffix(']')?
            .split(parts)
            .map(|item| item.trim_matches(PADDING))
            .collect(),
    )
}

fn unquoted(text: &str) -> Option<&str> {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}

fn sign(letter: char) -> Option<char> {
    "XOBxob._-".contains(letter).then(|| letter.to_ascii_uppercase())
}

fn cell(text: &str) -> Option<char> {
    let text = text.trim_matches(PADDING);
    if text.is_empty() { Some(UNSIGNED) } else { sign(text.parse().ok()?) }
}

pub(super) fn is_end(text: &str) -> bool {
    text.trim_end_matches(FILLER).eq_ignore_ascii_case("end")
}

pub(super) fn is_rule(text: &str) -> bool {
    let is_joint = |sign: char| BARS.contains(&sign) || "+ ".contains(sign);
    let is_stroke = |sign: char| "-_=—".contains(sign) || ('\u{2500}'..='\u{257f}').contains(&sign);
    !text.chars().all(is_joint) && text.chars().all(|sign| is_joint(sign) || is_stroke(sign))
}
