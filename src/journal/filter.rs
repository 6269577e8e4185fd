//! Which records to keep, when writing a journal and when reading one.

use std::ops::RangeInclusive;

use super::escape::unword;
use super::{Entry, Event, Record, Subject};

/// A record must pass every part. An empty list passes all, and any other passes what one of its items names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub events: Vec<Event>,
    /// Components and resources.
    pub components: Vec<String>,
    /// Either part of a cause, as `system:move` or only `move`.
    pub systems: Vec<String>,
    /// Creation indexes.
    pub entities: Vec<u64>,
    /// Entity ids, as scripts and error messages have them.
    pub ids: Vec<u64>,
    pub slots: Vec<u64>,
    pub ticks: Option<RangeInclusive<u64>>,
}

#[inline]
fn passes<T>(wanted: &[T], is_it: impl FnMut(&T) -> bool) -> bool {
    wanted.is_empty() || wanted.iter().any(is_it)
}

#[inline]
fn has(wanted: &[u64], number: Option<u64>) -> bool {
    passes(wanted, |wanted| Some(*wanted) == number)
}

impl Filter {
    pub fn matches(&self, record: &Record<'_>) -> bool {
        self.wants_moment(record.event, record.tick)
            && self.wants_entity(record.entity)
            && self.wants_component(record.row.map(|row| row.layout.name()))
            && self.wants_cause(record.cause)
    }

    /// As [`Filter::matches`], for a line that was read back.
    pub fn matches_entry(&self, entry: &Entry<'_>) -> bool {
        passes(&self.events, |event| event.name() == entry.event)
            && self.wants_tick(entry.tick)
            && has(&self.entities, entry.entity)
            && has(&self.ids, entry.id)
            && has(&self.slots, entry.slot)
            && self.wants_component(entry.component.as_deref())
            && self.wants_cause(&entry.cause)
    }

    #[inline]
    pub(crate) fn wants_moment(&self, event: Event, tick: u64) -> bool {
        self.wants_event(event) && self.wants_tick(tick)
    }

    #[inline]
    pub(crate) fn wants_event(&self, event: Event) -> bool {
        passes(&self.events, |wanted| *wanted == event)
    }

    #[inline]
    fn wants_tick(&self, tick: u64) -> bool {
        self.ticks.as_ref().is_none_or(|ticks| ticks.contains(&tick))
    }

    #[inline]
    pub(crate) fn wants_entity(&self, entity: Option<Subject>) -> bool {
        has(&self.entities, entity.map(|e| e.creation))
            && has(&self.ids, entity.map(|e| e.id.0))
            && has(&self.slots, entity.map(|e| e.id.slot().into()))
    }

    #[inline]
    pub(crate) fn wants_component(&self, name: Option<&str>) -> bool {
        passes(&self.components, |wanted| Some(wanted.as_str()) == name)
    }

    #[inline]
    fn wants_cause(&self, cause: &str) -> bool {
        passes(&self.systems, |wanted| {
            let is_wanted =
                |part: &str| part == wanted || part.split_once(':').is_some_and(|(_, name)| name == wanted);
            cause.split('/').any(|part| is_wanted(&unword(part)))
        })
    }
}
