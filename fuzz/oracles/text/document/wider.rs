//! The forms of a board that strict reading does not recognise.

use arbitrary::{Arbitrary, Result, Unstructured};
use oxo_judge::Problem;

use super::{Document, Role, Row};
use crate::common::plain::Grid;

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Wider {
    form: Form,
    blank: u8,
    pub from_spreadsheet: bool,
}

#[derive(Arbitrary, Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Line,
    Quoted,
    List { by_rows: bool, is_python: bool },
    Grid { is_parted: bool },
    Drawn { has_outer_bars: bool, rule: u8 },
}

impl Form {
    fn is_grid(self) -> bool {
        matches!(self, Form::Grid { .. } | Form::Drawn { .. })
    }
}

impl Document {
    pub(super) fn write_wider(
        &mut self,
        grid: Grid,
        mut wider: Wider,
        choices: &mut Unstructured<'_>,
    ) -> Result<()> {
        // Boards on a line may differ in form, and so may grids that blank lines part.
        let (is_mixed, is_grid) =
            (wider.blank & 4 != 0 && grid.size.rows() > 1, wider.form.is_grid());
        if is_mixed {
            let own: Form = choices.arbitrary()?;
            wider.form = if own.is_grid() == is_grid { own } else { wider.form };
        }
        let columns = grid.size.columns() as usize;
        let is_proven = self.rows.iter().any(|row| {
            matches!(row.role, Role::Board(_) | Role::Continued)
                && row.text.contains(['_', '-'])
                && row.text.contains(['X', 'O'])
        });
        let has_unsigned_blanks =
            !matches!(wider.form, Form::Line | Form::Grid { .. }) && wider.blank % 4 == 3;
        let blank = match (self.problem, self.options.problem) {
            _ if has_unsigned_blanks => ' ',
            (Problem::Winner, None) => 'B',
            _ => ['.', '_', '-', '.'][usize::from(wider.blank % 4)],
        };
        let mut signs: Vec<char> = grid
            .squares
            .iter()
            .map(|&sign| if sign == b'.' { blank } else { sign.into() })
            .collect();
        // A dash is a blank only once it has stood beside a mark.
        let proves = |row: &[char]| row.contains(&blank) && row.iter().any(|&sign| sign != blank);
        if "_-".contains(blank) && !is_proven && !signs.chunks(columns).any(proves) {
            self.wider = Some(Wider { blank: wider.blank & 4, ..wider });
            signs.iter_mut().filter(|sign| **sign == blank).for_each(|sign| *sign = '.');
        }
        let rows = |between: &str, item: &dyn Fn(char) -> String| -> Vec<String> {
            signs
                .chunks(columns)
                .map(|row| row.iter().map(|&sign| item(sign)).collect::<Vec<_>>().join(between))
                .collect()
        };
        let bare = |sign: char| sign.to_string();
        let mut lines = match wider.form {
            Form::Line => vec![rows("", &bare).join(choices.choose(&["", "/"])?)],
            Form::Quoted => {
                vec![format!("{0}{1}{0}", choices.choose(&['"', '\''])?, rows("", &bare).concat())]
            }
            Form::List { by_rows, is_python } => {
                let (nothing, quote, comma) =
                    if is_python { ("None", '\'', ", ") } else { ("null", '"', ",") };
                let blank = *choices.choose(&[nothing, "''", "\" \""])?;
                let rows = rows(comma, &|sign| {
                    if sign == ' ' { blank.into() } else { format!("{quote}{sign}{quote}") }
                });
                vec![if by_rows {
                    format!("[[{}]]", rows.join("], ["))
                } else {
                    format!("[{}]", rows.join(comma))
                }]
            }
            Form::Grid { .. } => rows(choices.choose(&["", " ", ",", ";", "\t"])?, &bare),
            Form::Drawn { has_outer_bars, rule } => {
                let edge = if has_outer_bars || columns == 1 { "│" } else { "" };
                let rule = ["", "---+---+---", "├─┼─┼─┤", "-----", "=="][usize::from(rule % 5)];
                let rows = rows(" | ", &bare)
                    .into_iter()
                    .flat_map(|row| [rule.to_owned(), format!("{edge}{row}{edge}").trim().into()]);
                rows.skip(1).filter(|line| !line.is_empty()).collect()
            }
        }
        .into_iter();
        self.rows.extend(lines.next().map(|first| Row::plain(Role::Board(grid), &first)));
        self.rows.extend(lines.map(|line| Row::plain(Role::Continued, &line)));
        // With nothing between them, boards that have empty rows can be the tall cells of one, and
        // rows of dashes can be its ruled lines.
        let may_be_tall = " _-".contains(blank)
            && matches!(wider.form, Form::Drawn { rule, .. } if rule % 5 == 0);
        let may_be_ruled = "_-".contains(blank)
            && signs.chunks(columns).any(|row| row.iter().all(|&it| it == blank));
        let is_parted = is_mixed && is_grid || wider.form == (Form::Grid { is_parted: true });
        if may_be_tall || may_be_ruled || is_parted {
            self.rows
                .push(Row::plain(Role::Blank, if wider.from_spreadsheet { ";;" } else { " " }));
        }
        Ok(())
    }
}
