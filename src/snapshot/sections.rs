//! The named sections of a save. Something new gets a new section: those here never change their layout.

use std::collections::BTreeSet;

use super::wire::{Read, Reader, Wire, fields_in_order, write_list, write_tagged};
use super::{Column, Entities, Grid, Message, ModStamp, SavedClocks, Snapshot, Table, TemplateStamp, Timer};
use crate::schema::EntityId;

pub enum SectionError {
    Unknown(String),
    Malformed(String),
}

/// Lists each section once, for writing and for reading.
macro_rules! sections {
    ($($name:literal => $field:ident),* $(,)?) => {
        /// Leaves out what is empty, so that a world which uses nothing new opens in an older program.
        pub fn write_sections(snapshot: &Snapshot, out: &mut Vec<u8>) {
            let Snapshot { $($field),* } = snapshot;
            let empty = Snapshot::default();
            $(if *$field != empty.$field {
                write_section($name, $field, out);
            })*
        }

        fn read_section(snapshot: &mut Snapshot, name: &str, input: &mut Reader<'_>) -> Option<Read<()>> {
            match name {
                $($name => Some(input.get().map(|content| snapshot.$field = content)),)*
                _ => None,
            }
        }
    };
}

sections! {
    "mods" => mods,
    "seed" => seed,
    "settings" => settings,
    "tick" => tick,
    "random" => random,
    "entities" => entities,
    "tables" => tables,
    "timers" => timers,
    "timers_booked" => timers_booked,
    "events" => events,
    "marks" => marks,
    "grids" => grids,
    "players" => players,
    "clocks" => clocks,
}

fn write_section(name: &str, content: &impl Wire, out: &mut Vec<u8>) {
    write_list(name.as_bytes(), out);
    0u64.write(out);
    let start = out.len();
    content.write(out);
    let length = (out.len() - start) as u64;
    out[start - size_of::<u64>()..start].copy_from_slice(&length.to_le_bytes());
}

pub fn read_sections(body: &[u8]) -> Result<Snapshot, SectionError> {
    let unlisted = |reason| SectionError::Malformed(format!("in the list of sections, {reason}"));
    let (mut snapshot, mut seen) = (Snapshot::default(), BTreeSet::new());
    let mut body = Reader::new(body);
    while !body.is_empty() {
        let (name, length): (String, u64) = body.get().map_err(unlisted)?;
        let mut content = Reader::new(body.take(length.try_into().unwrap_or(usize::MAX)).map_err(unlisted)?);
        let reason = match read_section(&mut snapshot, &name, &mut content) {
            None => return Err(SectionError::Unknown(name)),
            Some(Err(reason)) => reason,
            Some(Ok(())) if !content.is_empty() => "bytes are left over",
            Some(Ok(())) if !seen.insert(name.clone()) => "it appears twice",
            Some(Ok(())) => continue,
        };
        return Err(SectionError::Malformed(format!("in the section `{name}`, {reason}")));
    }
    Ok(snapshot)
}

fields_in_order!(ModStamp: name, version);
fields_in_order!(Entities: generations, kinds, births, created, free, templates);
fields_in_order!(TemplateStamp: id, components);
fields_in_order!(Table: name, version, fields, slots, columns, overrides);
fields_in_order!(Timer: id, due, message);
fields_in_order!(Message: target, name, data);
fields_in_order!(SavedClocks: base, increment, left);
fields_in_order!(Grid: width, height, costs);

impl Wire for [u64; 4] {
    fn write(&self, out: &mut Vec<u8>) {
        u64::write_run(self, out);
    }

    fn read(input: &mut Reader<'_>) -> Read<Self> {
        Ok([input.get()?, input.get()?, input.get()?, input.get()?])
    }
}

impl Wire for Option<EntityId> {
    fn write(&self, out: &mut Vec<u8>) {
        self.map_or(0, |id| id.0).write(out);
    }

    fn read(input: &mut Reader<'_>) -> Read<Self> {
        input.get().map(|id| (id != 0).then_some(EntityId(id)))
    }
}

impl Wire for Column {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Cells(cells) => write_tagged(b'c', cells, out),
            Self::Values(values) => write_tagged(b'v', values, out),
        }
    }

    fn read(input: &mut Reader<'_>) -> Read<Self> {
        match input.get()? {
            b'c' => input.get().map(Self::Cells),
            b'v' => input.get().map(Self::Values),
            _ => Err("a column has an unknown tag"),
        }
    }
}
