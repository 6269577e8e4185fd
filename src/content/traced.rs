//! Merged data in which every value remembers where it was written.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Place;
use crate::schema::{Path, Value};

/// Children share what they inherit unchanged.
pub type Entries = IndexMap<Value, Arc<Traced>, FxBuildHasher>;

#[derive(Clone, Debug)]
pub struct Traced {
    pub data: Data,
    /// Where the value was last written.
    pub place: Place,
    /// Where its key was last written.
    pub key: Place,
    /// Where the value that `!mul`, `!add` or `!append` changed was first written.
    pub adjusts: Option<Place>,
}

#[derive(Clone, Debug)]
pub enum Data {
    /// Left empty or removed, so that the default holds.
    Absent,
    /// Wrong in a way that has been reported.
    Broken,
    Leaf(Value),
    List(Vec<Arc<Traced>>),
    Map(Entries),
}

impl Traced {
    pub fn new(data: Data, key: &Place, place: &Place) -> Self {
        Self { data, place: place.clone(), key: key.clone(), adjusts: None }
    }

    /// `value` as if all of it were written at `place`.
    pub fn of_value(value: &Value, place: &Place) -> Self {
        let inner = |value| Arc::new(Self::of_value(value, place));
        let data = match value {
            Value::Nil => Data::Absent,
            Value::List(items) => Data::List(items.iter().map(inner).collect()),
            Value::Map(entries) => Data::Map(entries.iter().map(|(k, v)| (k.clone(), inner(v))).collect()),
            leaf => Data::Leaf(leaf.clone()),
        };
        Self::new(data, place, place)
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.data, Data::Absent)
    }

    pub fn is_broken(&self) -> bool {
        match &self.data {
            Data::Broken => true,
            Data::Absent | Data::Leaf(_) => false,
            Data::List(items) => items.iter().any(|item| item.is_broken()),
            Data::Map(entries) => entries.values().any(|value| value.is_broken()),
        }
    }

    /// How many values it is made of.
    pub fn size(&self) -> usize {
        1 + match &self.data {
            Data::List(items) => items.iter().map(|item| item.size()).sum(),
            Data::Map(entries) => entries.values().map(|value| value.size()).sum(),
            _ => 0,
        }
    }

    pub fn value(&self) -> Value {
        match &self.data {
            Data::Absent => Value::Nil,
            Data::Broken => Value::Null,
            Data::Leaf(value) => value.clone(),
            Data::List(items) => Value::List(items.iter().map(|item| item.value()).collect()),
            Data::Map(entries) => Value::map(entries.iter().map(|(key, value)| (key.clone(), value.value()))),
        }
    }

    pub fn child(&self, key: &Value) -> Option<&Self> {
        match &self.data {
            Data::List(items) => items.get((key.as_number()? as usize).checked_sub(1)?),
            Data::Map(entries) => entries.get(key),
            _ => None,
        }
        .map(Arc::as_ref)
    }

    /// What lies at `path`, or as far along it as anything was written.
    pub fn nearest(&self, path: &Path) -> &Self {
        let mut keys = path.0.iter();
        std::iter::successors(Some(self), |traced| traced.child(keys.next()?)).last().unwrap_or(self)
    }
}
