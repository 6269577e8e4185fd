//! The entities that each system with `changed` has yet to see.

use std::sync::Arc;

use crate::schema::ComponentId;
use crate::store::SlotSet;

pub struct Marks {
    /// Each watching system's name and marks.
    pub watchers: Vec<(Arc<str>, SlotSet)>,
    by_component: Vec<Vec<usize>>,
}

impl Marks {
    pub(super) fn new(component_count: usize) -> Self {
        Self { watchers: Vec::new(), by_component: vec![Vec::new(); component_count] }
    }

    /// Returns the new watcher's position.
    pub fn watch(&mut self, system: Arc<str>, components: &[ComponentId]) -> usize {
        let watcher = self.watchers.len();
        self.watchers.push((system, SlotSet::default()));
        components.iter().for_each(|component| self.by_component[component.index()].push(watcher));
        watcher
    }

    pub(super) fn mark(&mut self, slot: u32, component: ComponentId) {
        for &watcher in &self.by_component[component.index()] {
            self.watchers[watcher].1.insert(slot);
        }
    }

    #[inline]
    pub(super) fn forget(&mut self, slots: &[u32]) {
        for (_, marked) in self.watchers.iter_mut().filter(|(_, marked)| marked.len() > 0) {
            slots.iter().for_each(|&slot| marked.remove(slot));
        }
    }
}
