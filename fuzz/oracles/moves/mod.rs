//! Games, written in any notation, read back as they were, and are graded as plain minimax grades them.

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

/// A game, and how it is written.
#[derive(Arbitrary, Debug)]
pub struct Input<'a> {
    style: Style,
    is_o_first: bool,
    /// Few nodes leave some moves undecided.
    nodes: u8,
    game: Played,
    has_retries: bool,
    tokens: Vec<grammar::Token>,
    #[cfg(feature = "tables")]
    log: logs::Log,
    any_text: &'a str,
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
pub fn check(input: Input<'_>) {
    let Input { style, is_o_first, nodes, game: Played { size, moves }, any_text, .. } = input;
    let squares = style.check_reading(&moves, size);
    let mut options = ReviewOptions::default();
    (options.size, options.retries) = (size, input.has_retries);
    options.first = if is_o_first { Player::O } else { Player::X };
    shown::check(&grades::check(&squares, options, nodes), options.retries);
    check_names(size, any_text);
    for notation in NOTATIONS {
        grammar::check(&input.tokens, notation, size);
        check_any_text(any_text, notation, size);
    }
    #[cfg(feature = "tables")]
    input.log.check();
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
