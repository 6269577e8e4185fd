//! A line of either format, read back as far as queries need.

use std::borrow::Cow;

use serde::Deserialize;

use super::Event;
use super::escape::{NO_WORD, unword};

/// The `format` of each JSON record that this release writes.
pub const JSON_VERSION: u64 = 1;

/// What a line says, apart from its values.
#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Entry<'a> {
    #[serde(skip)]
    pub line: &'a str,
    format: u64,
    pub tick: u64,
    pub index: u64,
    /// An [`Event`]'s name, or one from a later release.
    #[serde(borrow)]
    pub event: Cow<'a, str>,
    pub slot: Option<u64>,
    /// The creation index.
    pub entity: Option<u64>,
    pub id: Option<u64>,
    pub component: Option<Cow<'a, str>>,
    #[serde(default)]
    pub changed: Vec<Cow<'a, str>>,
    #[serde(borrow)]
    pub cause: Cow<'a, str>,
}

impl<'a> Entry<'a> {
    /// None if the line is not a record of a format that this release knows.
    pub fn parse(line: &'a str) -> Option<Self> {
        let entry = if line.starts_with('{') { serde_json::from_str(line).ok() } else { Self::of_text(line) };
        entry.filter(|entry| entry.format <= JSON_VERSION).map(|entry| Self { line, ..entry })
    }

    /// A mod's text stands only in the data, so the words are counted from both ends of the line.
    fn of_text(line: &'a str) -> Option<Self> {
        let mut last = line.rsplitn(4, ' ');
        let cause = last.next()?.strip_prefix("cause=")?.into();
        let index = last.next()?.strip_prefix("index=")?.parse().ok()?;
        let tick = last.next()?.strip_prefix("tick=")?.parse().ok()?;
        let mut first = last.next()?.splitn(10, ' ').skip(6);
        let mut number = || match first.next()? {
            NO_WORD => Some(None),
            digits => digits.parse().ok().map(Some),
        };
        let (slot, entity) = (number()?, number()?);
        let (event, data) = (first.next()?, first.next().unwrap_or_default());
        let mut entry = Self { tick, index, event: event.into(), slot, entity, cause, ..Self::default() };
        if event.starts_with("c_") {
            entry.component = Some(unword(data.split_once('(')?.0));
        }
        if event == Event::ComponentReplaced.name() {
            entry.changed =
                data.rsplit(' ').next()?.strip_prefix("changed=")?.split(',').map(unword).collect();
        } else if event == Event::EntityCreated.name() {
            entry.id = data.split(' ').next()?.strip_prefix("id=")?.parse().ok();
        }
        Some(entry)
    }

    /// Whether it is a change to `field`, which is given as `x` or as `Position.x`.
    pub fn changes(&self, field: &str) -> bool {
        let own = self.component.as_deref().and_then(|name| field.strip_prefix(name)?.strip_prefix('.'));
        self.changed.iter().any(|name| name == own.unwrap_or(field))
    }

    /// The outer part of the cause: the system, the command or whatever else the kernel itself started.
    pub fn system(&self) -> &str {
        self.cause.split('/').next().unwrap_or_default()
    }
}

/// The version of a JSON record from a later release.
pub fn later_version(line: &str) -> Option<u64> {
    #[derive(Deserialize)]
    struct Stamp {
        format: u64,
    }
    serde_json::from_str::<Stamp>(line).ok().map(|stamp| stamp.format).filter(|&format| format > JSON_VERSION)
}
