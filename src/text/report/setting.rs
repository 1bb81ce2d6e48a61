//! The settings that a fix may call for, as each kind of user knows them.

use crate::game::{Player, Size};
use crate::text::{Notation, printable};

/// Who reads a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Gives flags.
    Shell,
    /// Sets the fields of a request.
    Service,
    /// Passes Rust values.
    Library,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    Size {
        rows: usize,
        columns: usize,
    },
    /// A size that could not be guessed.
    TheirSize,
    Line(u32),
    First(Player),
    /// With the value to give, if that is known.
    Marks(Option<String>),
    /// The same.
    Column(Option<String>),
    ToMoveColumn,
    PlayedColumn,
    /// With those that would fit.
    Notation(Vec<Notation>),
    InputKind,
    /// The reader of tables and JSON, in place of that of contest files.
    Records,
    /// The reader of games, in place of that of boards.
    Games,
}

impl Setting {
    pub fn marks(signs: &str) -> Setting {
        Setting::Marks(Some(signs.into()))
    }

    pub fn column(place: Option<String>) -> Setting {
        Setting::Column(place.map(|place| printable(&place)))
    }

    /// `None` if `audience` has no such setting.
    pub fn name(&self, audience: Audience) -> Option<String> {
        use Audience::{Library, Service, Shell};
        Some(match (self, audience) {
            (&Setting::Size { rows, columns }, _) => size_name(rows, columns, audience),
            (Setting::TheirSize, Shell) => "their --size".into(),
            (Setting::TheirSize, Service) => "their `size`".into(),
            (Setting::TheirSize, Library) => "their `Size`".into(),
            (Setting::Line(line), Shell) => format!("--line {line}"),
            (Setting::Line(line), _) => format!("`line: {line}`"),
            (Setting::First(player), Shell) => format!("--first {player}").to_lowercase(),
            (Setting::First(player), Service) => format!("`first: FIRST_{player}`"),
            (Setting::First(player), Library) => format!("`First::{player}`"),
            (Setting::Games, Shell) => "`oxo review`".into(),
            (Setting::Games, Service) => "`Review`".into(),
            (Setting::Games, Library) => "`Engine::review`".into(),
            // The service takes boards and contest files, and no tables.
            (_, Service) => return None,
            (Setting::Marks(None), Shell) => "`oxo analyze --marks`".into(),
            (Setting::Marks(Some(signs)), Shell) => {
                format!("`oxo analyze --marks {}`", shell_word(signs))
            }
            (Setting::Marks(signs), Library) => option_name("marks", signs),
            (Setting::Column(None), Shell) => "--column".into(),
            (Setting::Column(Some(place)), Shell) => format!("--column {}", shell_word(place)),
            (Setting::Column(place), Library) => option_name("column", place),
            (Setting::ToMoveColumn, Shell) => "--to-move-column".into(),
            (Setting::ToMoveColumn, Library) => option_name("to_move_column", &None),
            (Setting::PlayedColumn, Shell) => "--played".into(),
            (Setting::PlayedColumn, Library) => option_name("played_column", &None),
            (Setting::Notation(fitting), _) if fitting.is_empty() => return None,
            (Setting::Notation(fitting), Shell) => {
                one_of(fitting.iter().map(|notation| format!("--notation {notation}")))
            }
            (Setting::Notation(fitting), Library) => {
                one_of(fitting.iter().map(|notation| format!("`Notation::{notation:?}`")))
            }
            (Setting::InputKind, Shell) => "--from".into(),
            (Setting::InputKind, Library) => option_name("kind", &None),
            (Setting::Records, Shell) => "`oxo analyze`".into(),
            (Setting::Records, Library) => "`BoardReader`".into(),
        })
    }
}

fn one_of(names: impl Iterator<Item = String>) -> String {
    names.collect::<Vec<_>>().join(" or ")
}

fn size_name(rows: usize, columns: usize, audience: Audience) -> String {
    let fits = (1..=64).contains(&rows.saturating_mul(columns));
    let needs_line = Size::needs_line(rows as u32, columns as u32);
    match (audience, fits, needs_line) {
        (Audience::Shell, false, _) => "a --size of at most 64 squares".into(),
        (_, false, _) => "a size of at most 64 squares".into(),
        (Audience::Shell, _, true) => format!("--size {rows}x{columns} and the --line that wins"),
        (Audience::Shell, _, false) => format!("--size {rows}x{columns}"),
        (Audience::Service, _, true) => {
            format!("`size: {{rows: {rows}, columns: {columns}}}` with the `line` that wins")
        }
        (Audience::Service, _, false) => format!("`size: {{rows: {rows}, columns: {columns}}}`"),
        (Audience::Library, ..) => format!("`Size::new({rows}, {columns}, line)`"),
    }
}

fn option_name(field: &str, value: &Option<String>) -> String {
    match value {
        Some(value) => format!("`RecordOptions::{field}` set to \"{value}\""),
        None => format!("`RecordOptions::{field}`"),
    }
}

/// `word` as it can be pasted into a shell.
fn shell_word(word: &str) -> String {
    let is_plain = |sign: char| sign.is_alphanumeric() || ",.-_:+".contains(sign);
    if word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
