//! The settings that a fix may call for, as each kind of user knows them.

use crate::game::First;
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
    TheirSize,
    First(First),
    /// With the value to give, if that is known.
    Marks(Option<String>),
    /// The same, where the command at hand has that flag.
    PlayerMarks(Option<String>),
    Column(Option<String>),
    ToMoveColumn(Option<String>),
    PlayedColumn(Option<String>),
    GameColumn(Option<String>),
    Padding(Option<String>),
    Retries,
    /// With those that would fit.
    Notation(Vec<Notation>),
    InputKind(Option<String>),
    SkipText,
    /// The reader of tables and JSON, in place of that of contest files.
    Records,
    /// The reader of games, in place of that of boards.
    Games,
    /// Several that go together.
    All(Vec<Setting>),
}

impl Setting {
    pub fn marks(signs: &str) -> Setting {
        Setting::Marks(Some(signs.into()))
    }

    pub fn padding(sign: &str) -> Setting {
        Setting::Padding(Some(sign.into()))
    }

    /// `None` if `audience` has no such setting.
    pub fn name(&self, audience: Audience) -> Option<String> {
        use Audience::{Library, Service, Shell};
        let option = |flag: &str, field: &str, value: &Option<String>| {
            let value = value.as_deref().map(printable);
            match (audience, value) {
                (Shell, None) => flag.into(),
                (Shell, Some(it)) if it.starts_with('-') => format!("{flag}={}", shell_word(&it)),
                (Shell, Some(it)) => format!("{flag} {}", shell_word(&it)),
                (_, None) => format!("`RecordOptions::{field}`"),
                (_, Some(it)) => format!("`RecordOptions::{field}` set to \"{it}\""),
            }
        };
        Some(match (self, audience) {
            (Setting::TheirSize, Shell) => "their --size".into(),
            (Setting::TheirSize, Service) => "their `size`".into(),
            (Setting::TheirSize, Library) => "their `Size`".into(),
            (Setting::First(first), Shell) => format!("--first {first:?}").to_lowercase(),
            (Setting::First(first), Service) => {
                format!("`first: FIRST_{}`", format!("{first:?}").to_uppercase())
            }
            (Setting::First(First::X), Library) => {
                "`First::X`, with `RecordOptions::is_first_known`".into()
            }
            (Setting::First(first), Library) => format!("`First::{first:?}`"),
            (Setting::Games, Shell) => "`oxo review`".into(),
            (Setting::Games, Service) => "`Review`".into(),
            (Setting::Games, Library) => "`Engine::review`".into(),
            (Setting::Retries, Shell) => "--retries".into(),
            (Setting::Retries, _) => "`retries`".into(),
            // The service takes boards and contest files, and no tables.
            (_, Service) => return None,
            (Setting::Marks(signs), Shell) => {
                format!("`oxo analyze {}`", option("--marks", "marks", signs))
            }
            (Setting::Marks(signs) | Setting::PlayerMarks(signs), _) => {
                option("--marks", "marks", signs)
            }
            (Setting::Column(place), _) => option("--column", "column", place),
            (Setting::ToMoveColumn(place), _) => {
                option("--to-move-column", "to_move_column", place)
            }
            (Setting::PlayedColumn(place), _) => option("--played", "played_column", place),
            (Setting::GameColumn(place), _) => option("--game-column", "game_column", place),
            (Setting::Padding(sign), _) => option("--padding", "padding", sign),
            (Setting::InputKind(kind), _) => option("--from", "kind", kind),
            (Setting::SkipText, _) => option("--skip-text", "skip_text", &None),
            (Setting::All(settings), _) => {
                let names: Vec<_> = settings.iter().filter_map(|it| it.name(audience)).collect();
                names.join(" and ")
            }
            (Setting::Notation(fitting), _) if fitting.is_empty() => return None,
            (Setting::Notation(fitting), Shell) => {
                one_of(fitting.iter().map(|notation| format!("--notation {notation}")))
            }
            (Setting::Notation(fitting), Library) if *fitting == [Notation::Name] => {
                "`Notation::Name`, with `RecordOptions::is_notation_known`".into()
            }
            (Setting::Notation(fitting), Library) => {
                one_of(fitting.iter().map(|notation| format!("`Notation::{notation:?}`")))
            }
            (Setting::Records, Shell) => "`oxo analyze`".into(),
            (Setting::Records, Library) => "`BoardReader`".into(),
        })
    }
}

fn one_of(names: impl Iterator<Item = String>) -> String {
    names.collect::<Vec<_>>().join(" or ")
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
