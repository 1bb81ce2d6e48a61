//! Runs one search on any threads that no other is using.

use super::budget::{Halt, Meter};
use super::busy_nodes::BusyNodes;
use super::geometry::Geometry;
use super::resources::{Resources, join, start_thread};
use super::search::Search;

pub(super) struct Team<'a, const W: usize> {
    pub resources: &'a Resources,
    pub geometry: &'a Geometry<W>,
    pub meter: Meter<'a>,
}

impl<const W: usize> Team<'_, W> {
    pub fn scaled(&self, quota: u64) -> u64 {
        if self.resources.rules.in_force().large_quotas { quota } else { quota / 128 }
    }

    /// Divides the quota between the threads, if it `may_share`. Each does the same `work`, which gives
    /// a verdict and how far it came. One that has a verdict speaks for all.
    pub fn search<T: Send, P: Send>(
        &mut self,
        may_share: bool,
        work: impl Fn(&mut Search<'_, W>) -> (Result<T, Halt>, P) + Sync,
    ) -> (Result<T, Halt>, P) {
        let (resources, geometry) = (self.resources, self.geometry);
        let spare = may_share.then(|| resources.spare_threads());
        let helpers = spare.as_ref().map_or(0, |threads| threads.count);
        let busy_nodes = (helpers > 0).then(|| Box::new(BusyNodes::new()));
        let run = || {
            let meter = self.meter.part(helpers + 1);
            let mut search = Search::new(geometry, resources, meter, busy_nodes.as_deref());
            let done = work(&mut search);
            busy_nodes.as_deref().inspect(|busy_nodes| busy_nodes.end_search());
            (done, search.meter.nodes())
        };
        let (done, nodes) = std::thread::scope(|scope| {
            let started: Vec<_> = (0..helpers).filter_map(|_| start_thread(scope, run)).collect();
            let (mut done, mut nodes) = run();
            for (theirs, their_nodes) in started.into_iter().map(join) {
                nodes += their_nodes;
                if done.0.is_err() && theirs.0.is_ok() {
                    done = theirs;
                }
            }
            (done, nodes)
        });
        self.meter.deduct(nodes);
        done
    }
}
