//! The inner parts that the oracles in `fuzz/oracles` test. Unstable, and no part of the API.

use std::io::{self, Read};
use std::sync::Arc;

pub use crate::buffers::Buffer;
#[cfg(feature = "cli")]
pub use crate::cli::listing::in_memory::{Listing, RowFormat};
use crate::game::{Board, Player, Position, Square};
pub use crate::game::{ClassicBoard, SquareSet, Symmetries};
#[cfg(feature = "service")]
pub use crate::grpc::{
    messages::{DESCRIPTOR, convert, facts, health_pb, pb},
    server::Settings,
    transport::{Credentials, Limits, State, Token, in_memory},
};
use crate::judge::Engine;
use crate::judge::check::{CheckError, Checked};
pub use crate::judge::generate::{Category, Random, candidate};
pub use crate::problem::classic;
use crate::problem::{Analysis, Answer, Problem};
pub use crate::proof::{Checksum, Claim, Reader, Reference, Statement, Step, Writer};
#[cfg(feature = "tables")]
pub use crate::records::UserData;
use crate::solver::{Budget, Solver};
pub use crate::solver::{Rules, Scheduler, audit};
pub use crate::text::{
    Audience, CellReader, Marks, Parser, Sink, Spacing, Tolerance, input_frame, printable,
    read_case, read_long_case, read_plain, spell, write_answers,
};
use crate::text::{Case, Diagnostic, ReadOptions};

pub const ANSWERS: [Answer; 5] = Answer::ALL;
pub const PROBLEMS: [Problem; 2] = Problem::ALL;

/// Opens private methods of a public type, as a trait with methods of the same names.
macro_rules! open {
    ($trait:ident for $type:ty { $(fn $name:ident($($parameters:tt)*) -> $result:ty $body:block)* }) => {
        pub trait $trait {
            $(fn $name($($parameters)*) -> $result;)*
        }

        impl $trait for $type {
            $(fn $name($($parameters)*) -> $result $body)*
        }
    };
}

open!(BoardInternals for Board {
    fn blanks(self) -> SquareSet { Board::blanks(self) }
    fn with(self, index: usize, mark: Option<Player>) -> Board { Board::with(self, index, mark) }
});

open!(BudgetInternals for Budget {
    fn shared_from_now(&self) -> Budget { Budget::shared_from_now(self) }
    fn taking(self, scheduler: Arc<dyn Scheduler>) -> Budget { Budget::taking(self, scheduler) }
    fn wait_for_time_slice(&self) -> bool { Budget::wait_for_time_slice(self) }
});

open!(SolverInternals for Solver {
    fn using(self, rules: Rules) -> Solver { Solver::using(self, rules) }
    fn threads(&self) -> usize { Solver::threads(self) }
});

open!(DiagnosticInternals for Diagnostic {
    fn help_for(&self, audience: Audience) -> String { Diagnostic::help_for(self, audience) }
    fn excerpt_column(&self) -> u32 { self.0.excerpt_column }
    fn suggests_utf16(&self) -> bool { self.0.suggests_utf16 }
});

open!(AnalysisInternals for Analysis {
    fn status(&self) -> &'static str { self.reason.status() }
    fn message(&self, audience: Audience) -> Option<String> { Analysis::message(self, audience) }
});

open!(MarksInternals for Marks {
    fn player(&self, word: &[char]) -> Option<Player> { Marks::player(self, word) }
});

#[cfg(feature = "tables")]
open!(RecordInternals for crate::records::Record {
    fn data(&self) -> &UserData { &self.data }
});

pub fn case(problem: Problem, board: Board, line: u64) -> Case {
    Case { problem, board, line }
}

pub fn ranked_moves(position: Position) -> Vec<(Square, Position)> {
    Solver::ranked_moves(position)
}

/// [`Engine::check`] under any tolerance.
pub fn check_under(
    engine: &Engine,
    input: impl Read,
    output: impl Read,
    tolerance: Tolerance,
) -> Result<io::Result<Checked>, CheckError> {
    let (outputs, budget) = (vec![(output, tolerance)], Budget::unlimited());
    Ok(engine.check_each(input, outputs, ReadOptions::default(), &budget)?.remove(0))
}
