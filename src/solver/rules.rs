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

    #[cfg(feature = "fuzzing")]
    pub const SWITCHES: u8 = 8;

    #[cfg(feature = "fuzzing")]
    pub fn without(rule: u8) -> Rules {
        let is_on = |nth: u8| nth != rule % Rules::SWITCHES;
        Rules {
            zones: is_on(0),
            pairings: is_on(1),
            forks: is_on(2),
            table: is_on(3),
            limited_searches: is_on(4),
            known_defences: is_on(5),
            forcing_runs: is_on(6),
            win_zones: is_on(7),
            large_quotas: true,
        }
    }

    /// Outside the oracles this is a constant, so the switches cost nothing.
    #[inline]
    pub(super) fn in_force(self) -> Rules {
        if crate::IS_INSTRUMENTED { self } else { Rules::ALL }
    }
}
