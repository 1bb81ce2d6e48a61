//! Games, written in any notation, read back as they were, and are graded as plain minimax grades them.

#[cfg(feature = "tables")]
mod files;
mod grades;
mod grammar;
#[cfg(feature = "tables")]
mod logs;
mod shown;
mod writing;

use arbitrary::{Arbitrary, Result, Unstructured};
use oxo_judge::{Notation, Player, ReviewOptions, Size, Square};

use crate::common::games::Game;
use crate::text::observe::assert_safe_to_print;
use writing::{NOTATIONS, Style};

/// A game or some games, and how they are written.
#[derive(Arbitrary, Debug)]
pub struct Input<'a>(Part<'a>);

#[derive(Arbitrary, Debug)]
enum Part<'a> {
    Review {
        is_o_first: bool,
        has_retries: bool,
        /// Few nodes leave some moves undecided.
        nodes: u8,
        style: Style,
        game: Played,
    },
    Words(Played, Vec<grammar::Token>),
    AnyText(Played, &'a str),
    #[cfg(feature = "tables")]
    File(Style, Played, files::File),
    #[cfg(feature = "tables")]
    Log(logs::Log),
}

/// Moves as indices, row by row. Any of the last few may be illegal.
#[derive(Debug)]
struct Played {
    size: Size,
    moves: Vec<usize>,
}

impl Arbitrary<'_> for Played {
    fn arbitrary(choices: &mut Unstructured<'_>) -> Result<Played> {
        let ending: [Option<(u8, bool)>; 10] = choices.arbitrary()?;
        let Game::<8>(grid) = choices.arbitrary()?;
        let (mut moves, mut blanks) = (grid.opening(), grid.holding(b'.'));
        for (choice, is_careful) in ending.into_iter().flatten() {
            moves.push(match usize::from(choice) {
                choice if blanks.is_empty() || !is_careful && choice > 180 => {
                    choice - choice.min(180)
                }
                choice => blanks.swap_remove(choice % blanks.len()),
            });
        }
        Ok(Played { size: grid.size, moves })
    }
}

/// Checks one input.
pub fn check(Input(part): Input<'_>) {
    match part {
        Part::Review { is_o_first, has_retries, nodes, style, game: Played { size, moves } } => {
            let squares = style.check_reading(&moves, size);
            let mut options = ReviewOptions::default();
            (options.size, options.retries) = (size, has_retries);
            options.first = if is_o_first { Player::O } else { Player::X };
            shown::check(&grades::check(&squares, options, nodes), has_retries);
        }
        Part::Words(Played { size, .. }, tokens) => {
            NOTATIONS.into_iter().for_each(|notation| grammar::check(&tokens, notation, size));
        }
        Part::AnyText(Played { size, .. }, text) => {
            check_names(size, text);
            NOTATIONS.into_iter().for_each(|notation| check_any_text(text, notation, size));
        }
        #[cfg(feature = "tables")]
        Part::File(style, Played { size, moves }, file) => {
            file.check(style.without_quotes(), &style.check_reading(&moves, size), size);
        }
        #[cfg(feature = "tables")]
        Part::Log(log) => log.check(),
    }
}

/// Sizes and notations parse from their names, and what parses from any text has a name that does.
fn check_names(size: Size, any_text: &str) {
    let (rows, columns, line) = (size.rows(), size.columns(), size.line());
    assert_eq!(format!("{rows}x{columns} with {line} in a row").parse(), Ok(size));
    assert_eq!(format!("{rows},{columns},{line}").parse(), Ok(size));
    for (name, notation) in ["name", "index0", "index1", "pair0", "pair1"].iter().zip(NOTATIONS) {
        assert_eq!((name.parse(), notation.to_string()), (Ok(notation), name.to_string()));
    }
    if let Ok(size) = any_text.parse::<Size>() {
        assert_eq!(size.to_string().parse(), Ok(size));
    }
    if let Ok(square) = any_text.parse::<Square>() {
        assert_eq!(square.to_string().parse(), Ok(square));
    }
}

fn check_any_text(text: &str, notation: Notation, size: Size) {
    match notation.read_game(text, size) {
        // Every move has a digit of its own.
        Ok(moves) => assert!(moves.len() <= text.matches(char::is_numeric).count()),
        Err(why) => {
            assert_safe_to_print(&why);
            assert!((1..=text.chars().count() as u64).contains(&why.column()), "{why:?}");
        }
    }
}
