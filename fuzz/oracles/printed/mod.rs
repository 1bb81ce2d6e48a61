//! Known boards, printed as other programs print them, come back as those boards or are refused.
//! They never come back as other boards.
//!
//! The printers here owe nothing to Oxo's grammar, and have many styles that Oxo does not read.

mod console;
#[cfg(feature = "tables")]
mod medley;
mod style;

use arbitrary::Arbitrary;

/// Some boards, and how they are printed.
#[derive(Arbitrary, Debug)]
pub struct Input(Part);

#[derive(Arbitrary, Debug)]
enum Part {
    Console(console::Printout),
    #[cfg(feature = "tables")]
    Medley(medley::Medley),
}

/// Checks one input.
pub fn check(Input(part): Input) {
    match part {
        Part::Console(printout) => printout.check(),
        #[cfg(feature = "tables")]
        Part::Medley(medley) => medley.check(),
    }
}
