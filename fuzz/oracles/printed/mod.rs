//! Known boards, printed as other programs print them, come back as those boards or are refused.
//! They never come back as other boards.
//!
//! The printers here owe nothing to Oxo's grammar, and have many styles that Oxo does not read.

mod console;
#[cfg(feature = "tables")]
mod medley;
#[cfg(feature = "tables")]
mod spreadsheet;

use arbitrary::Arbitrary;

/// Some boards, and how they are printed.
#[derive(Arbitrary, Debug)]
pub struct Input {
    is_table: bool,
    console: console::Printout,
    #[cfg(feature = "tables")]
    table: spreadsheet::Printout,
    #[cfg(feature = "tables")]
    medley: medley::Medley,
}

/// Checks one input.
pub fn check(input: Input) {
    #[cfg(feature = "tables")]
    input.medley.check();
    #[cfg(feature = "tables")]
    if input.is_table {
        return input.table.check();
    }
    if !input.is_table {
        input.console.check();
    }
}
