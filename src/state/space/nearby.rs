//! The entities near a point. Each filter that scripts ask about gets a tree of its own, so that a rare component
//! is not looked for among all positions. The trees are derived data, brought up to date when they are asked.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::extent::{Point, Rank};
use super::tree::Tree;
use crate::schema::{ComponentId, Registry};
use crate::state::State;
use crate::store::{QueryId, SlotSet, Store};

#[derive(Default)]
pub struct Nearby {
    /// `Position` and its variants, each with the cells of `x` and `y`.
    layouts: Vec<(ComponentId, [usize; 2])>,
    indexes: IndexMap<QueryId, Index, FxBuildHasher>,
    /// The slots that changed since the last question.
    changed: SlotSet,
    found: Vec<Rank>,
}

struct Index {
    tree: Tree,
    /// The slots that changed since the last question with this filter.
    stale: SlotSet,
}

impl Nearby {
    pub fn new(registry: &Registry) -> Self {
        let variants = registry.named("Position").into_iter().flat_map(|base| registry.variants(base));
        let layouts = variants.filter_map(|id| {
            let cell = |name: &str| registry.schema(id).state.iter().position(|field| &*field.name == name);
            Some((id, [cell("x")?, cell("y")?]))
        });
        Self { layouts: layouts.collect(), ..Self::default() }
    }

    pub fn clear(&mut self) {
        *self = Self { layouts: std::mem::take(&mut self.layouts), ..Self::default() };
    }

    /// Until a script has asked a question, nothing has to be noted.
    #[inline]
    pub fn is_tracking(&self) -> bool {
        !self.indexes.is_empty()
    }

    /// Notes that the slot's entity came, went or changed its components.
    #[inline]
    pub fn note(&mut self, slot: u32) {
        if self.is_tracking() {
            self.changed.insert(slot);
        }
    }

    pub fn note_all(&mut self, slots: &[u32]) {
        if self.is_tracking() {
            slots.iter().for_each(|&slot| self.changed.insert(slot));
        }
    }

    #[inline]
    pub fn note_write(&mut self, slot: u32, component: ComponentId) {
        if self.is_tracking() && self.layouts.iter().any(|(id, _)| *id == component) {
            self.changed.insert(slot);
        }
    }

    /// The position in `indexes` of the query's index, which is now up to date.
    fn refresh(&mut self, store: &Store, query: QueryId, memory_limit: usize) -> usize {
        if self.changed.len() > 0 {
            let changed = self.changed.take();
            for (&query, Index { tree, stale }) in &mut self.indexes {
                let concerned =
                    changed.iter().filter(|&&slot| tree.holds(slot) || store.is_member(query, slot));
                concerned.for_each(|&slot| stale.insert(slot));
            }
        }
        let entry = self.indexes.entry(query);
        let at = entry.index();
        let Index { tree, stale } = entry
            .or_insert_with(|| Index { tree: Tree::new(), stale: SlotSet::from_iter(store.members(query)) });
        if stale.len() == 0 {
            return at;
        }
        let old_bytes = tree.bytes();
        for slot in stale.take() {
            match store.is_member(query, slot).then(|| point_of(store, &self.layouts, slot)).flatten() {
                Some(point) => tree.put(point),
                None => tree.remove(slot),
            }
        }
        tree.settle();
        // A cache must not end a game, so one that grows too large is dropped instead.
        if tree.bytes() > old_bytes && self.bytes() > memory_limit {
            self.indexes.retain(|other, _| *other == query);
            return 0;
        }
        at
    }

    fn bytes(&self) -> usize {
        self.indexes.values().map(|index| index.tree.bytes()).sum()
    }
}

#[inline]
fn point_of(store: &Store, layouts: &[(ComponentId, [usize; 2])], slot: u32) -> Option<Point> {
    let (row, cells) = layouts.iter().find_map(|(id, cells)| Some((store.row(slot, *id)?, cells)))?;
    Some(Point { at: cells.map(|cell| row[cell]), id: store.id(slot)? })
}

impl State {
    fn index_for(&mut self, query: QueryId) -> usize {
        let at = self.nearby.refresh(&self.store, query, self.memory_limit);
        self.publish_watches();
        at
    }

    /// The id of the query's nearest member, with its distance as the answer. The query must ask for `Position`.
    pub fn nearest(&mut self, query: QueryId, from: [f64; 2], radius: f64) -> Option<f64> {
        let at = self.index_for(query);
        let found = self.nearby.indexes[at].tree.nearest(from, radius)?;
        self.answer.clear();
        self.answer.push(found.distance());
        Some(found.id.to_number())
    }

    /// Answers with the ids of the query's members in range, nearest first.
    pub fn within(&mut self, query: QueryId, from: [f64; 2], radius: f64) {
        let at = self.index_for(query);
        let Nearby { indexes, found, .. } = &mut self.nearby;
        indexes[at].tree.within(from, radius, found);
        self.answer.clear();
        self.answer.extend(found.iter().map(|rank| rank.id.to_number()));
    }
}
