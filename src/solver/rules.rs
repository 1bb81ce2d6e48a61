//! The rules by which a search may skip work. Only the fuzz oracles ever switch one off.

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub zones: bool,
    pub win_zones: bool,
    pub pairings: bool,
    pub forks: bool,
    pub table: bool,
    pub known_defences: bool,
    pub forcing_runs: bool,
    pub limited_searches: bool,
    /// Without this, quotas of nodes are small, so that a short search alternates and uses threads as a long one does.
    pub large_quotas: bool,
}

impl Rules {
    pub const ALL: Rules = Rules {
        zones: true,
        win_zones: true,
        pairings: true,
        forks: true,
        table: true,
        known_defences: true,
        forcing_runs: true,
        limited_searches: true,
        large_quotas: true,
    };

    /// Outside the oracles this is a constant, so the switches cost nothing.
    #[inline]
    pub(super) fn in_force(self) -> Rules {
        if cfg!(feature = "fuzzing") { self } else { Rules::ALL }
    }
}
