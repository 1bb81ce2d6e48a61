//! The rules by which a search may skip work. Only the fuzz oracles ever switch one off.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub zones: bool,
    pub pairings: bool,
    pub forks: bool,
    pub table: bool,
    pub patience: bool,
    /// Without this, a short search takes turns and threads as only a long one otherwise would.
    pub long_turns: bool,
}

impl Rules {
    pub const ALL: Rules = Rules {
        zones: true,
        pairings: true,
        forks: true,
        table: true,
        patience: true,
        long_turns: true,
    };

    #[cfg(any(test, feature = "fuzzing"))]
    pub fn without(rule: u8) -> Rules {
        let [zones, pairings, forks, table, patience] = [0, 1, 2, 3, 4].map(|nth| nth != rule % 5);
        Rules { zones, pairings, forks, table, patience, ..Rules::ALL }
    }

    /// Outside the oracles this is a constant, so the switches cost nothing.
    #[inline]
    pub(super) fn in_force(self) -> Rules {
        if cfg!(any(test, feature = "fuzzing")) { self } else { Rules::ALL }
    }
}
