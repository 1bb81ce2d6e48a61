//! What the oracles of several groups share: typed inputs, and the rules written plainly.

pub(crate) mod games;
pub(crate) mod inputs;
pub(crate) mod plain;
pub(crate) mod shrinking;
pub(crate) mod skipping;
#[cfg(test)]
mod sources;
