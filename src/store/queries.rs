//! Which archetypes match each query. Structural changes only count its members; they are listed on demand.

use indexmap::IndexMap;

use super::archetypes::{Archetype, ArchetypeId};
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
    archetypes: Vec<ArchetypeId>,
    count: usize,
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

    pub fn ids(&self) -> impl Iterator<Item = QueryId> + use<> {
        (0..self.0.len() as u32).map(QueryId)
    }

    /// Links a query and an archetype, if they match. One of the two is new.
    pub fn offer(&mut self, query: QueryId, archetype: &mut Archetype, registry: &Registry) {
        let has = |base: &ComponentId| archetype.components.iter().any(|&id| registry.answers_to(id, *base));
        let filter = &self.0.keys()[query.0 as usize];
        if filter.with.iter().all(has) && !filter.without.iter().any(has) {
            archetype.queries.push(query);
            self.0[query.0 as usize].archetypes.push(archetype.id);
            self.moved(archetype.slots.len(), &[], &[query]);
        }
    }

    pub fn archetypes(&self, query: QueryId) -> &[ArchetypeId] {
        &self.0[query.0 as usize].archetypes
    }

    pub fn count(&self, query: QueryId) -> usize {
        self.0[query.0 as usize].count
    }

    pub fn version(&self, query: QueryId) -> u64 {
        self.0[query.0 as usize].version
    }

    /// Records that `count` entities matched the sorted queries `before` and now match those `after`.
    #[inline]
    pub fn moved(&mut self, count: usize, mut before: &[QueryId], mut after: &[QueryId]) {
        loop {
            match (before, after) {
                ([old, olds @ ..], [new, news @ ..]) if old == new => (before, after) = (olds, news),
                ([old, olds @ ..], _) if after.first().is_none_or(|new| old < new) => {
                    self.changed(*old).count -= count;
                    before = olds;
                }
                (_, [new, news @ ..]) => {
                    self.changed(*new).count += count;
                    after = news;
                }
                _ => return,
            }
        }
    }

    #[inline]
    fn changed(&mut self, query: QueryId) -> &mut Matches {
        let matches = &mut self.0[query.0 as usize];
        matches.version += 1;
        matches
    }

    pub fn clear(&mut self) {
        for matches in self.0.values_mut() {
            (matches.count, matches.version) = (0, matches.version + 1);
        }
    }
}
