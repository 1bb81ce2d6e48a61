//! The rules, the solver and its proofs.

pub mod deep_search;
pub mod final_state;
pub mod forgery;
pub mod proofs;
pub mod solver;
pub mod table;

mod lengths;
mod step_edits;
