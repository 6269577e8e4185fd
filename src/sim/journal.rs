//! Switches a simulation's journal on and off.

use super::Sim;
use crate::journal::{Details, Event, Journal};
use crate::schema::Value;

impl Sim {
    /// Records from now on, and returns the journal that did so before. A world that is under way is listed first,
    /// so that the journal alone can rebuild it. The journal stays on through restarts, restores and reloads.
    pub fn set_journal(&mut self, journal: Journal) -> Option<Journal> {
        let earlier = self.take_journal();
        self.start_journal(journal, None);
        earlier
    }

    /// Stops recording. [`Journal::finish`] tells whether all was delivered.
    pub fn take_journal(&mut self) -> Option<Journal> {
        self.vm.stop_journal()
    }

    /// Carries on the journal of the simulation that this one replaces.
    pub(super) fn inherit_journal(&mut self, old: &mut Self, dropped: &[String]) {
        if let Some(journal) = old.take_journal() {
            let dropped: Vec<Value> = dropped.iter().map(|line| line.as_str().into()).collect();
            let dropped = if dropped.is_empty() { Value::Nil } else { Value::List(dropped) };
            self.start_journal(journal, Some((Event::Reload, &[("dropped", dropped)])));
        }
    }

    fn start_journal(&mut self, mut journal: Journal, notice: Option<(Event, &Details)>) {
        let (main, context) = (&self.mods.mods[self.mods.main], journal.context_mut());
        (context.game, context.version) = (main.name.clone(), main.version.clone());
        self.vm.start_journal(journal, self.has_begun, notice);
    }
}
