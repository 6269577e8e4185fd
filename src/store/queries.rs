//! Which entities match each query, kept up to date at every structural change.

use indexmap::IndexMap;

use super::SlotSet;
use crate::schema::{ComponentId, Registry};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct QueryId(pub u32);

#[derive(Default)]
pub struct Queries(IndexMap<Filter, Matches>);

#[derive(PartialEq, Eq, Hash)]
struct Filter {
    with: Vec<ComponentId>,
    without: Vec<ComponentId>,
}

#[derive(Default)]
struct Matches {
    slots: SlotSet,
    version: u64,
}

impl Queries {
    /// The query's id, and whether this call created it.
    pub fn intern(&mut self, with: &[ComponentId], without: &[ComponentId]) -> (QueryId, bool) {
        let mut filter = Filter { with: with.to_vec(), without: without.to_vec() };
        filter.with.sort_unstable();
        filter.without.sort_unstable();
        let count = self.0.len();
        let entry = self.0.entry(filter);
        let index = entry.index();
        entry.or_default();
        (QueryId(index as u32), index == count)
    }

    pub fn ids(&self) -> impl Iterator<Item = QueryId> {
        (0..self.0.len() as u32).map(QueryId)
    }

    pub fn accepts(&self, query: QueryId, components: &[ComponentId], registry: &Registry) -> bool {
        let has = |base: &ComponentId| components.iter().any(|&id| registry.answers_to(id, *base));
        let filter = &self.0.keys()[query.0 as usize];
        filter.with.iter().all(has) && !filter.without.iter().any(has)
    }

    pub fn members(&self, query: QueryId) -> &SlotSet {
        &self.0[query.0 as usize].slots
    }

    pub fn version(&self, query: QueryId) -> u64 {
        self.0[query.0 as usize].version
    }

    /// Records that `slot` matched the sorted queries `before` and now matches those `after`.
    pub fn moved(&mut self, slot: u32, before: &[QueryId], after: &[QueryId]) {
        for query in before.iter().filter(|query| after.binary_search(query).is_err()) {
            self.changed(*query).remove(slot);
        }
        for query in after.iter().filter(|query| before.binary_search(query).is_err()) {
            self.changed(*query).insert(slot);
        }
    }

    fn changed(&mut self, query: QueryId) -> &mut SlotSet {
        let matches = &mut self.0[query.0 as usize];
        matches.version += 1;
        &mut matches.slots
    }

    pub fn clear(&mut self) {
        for matches in self.0.values_mut() {
            *matches = Matches { slots: SlotSet::default(), version: matches.version + 1 };
        }
    }
}
