//! The JSON Lines format.

use std::io::Write;

use super::escape::{self, integer, json, list, quoted};
use super::{Event, JSON_VERSION, Record, Row};
use crate::schema::Value;

/// From the format's version to the world's instance.
pub fn head(out: &mut Vec<u8>, record: &Record<'_>) {
    let context = record.context;
    let _ = write!(out, "{{\"format\":{JSON_VERSION},\"time\":\"");
    escape::time(out, record.time);
    out.push(b'"');
    let names = [
        ("game", &context.game),
        ("version", &context.version),
        ("user", &context.user),
        ("session", &context.session),
        ("world", &context.world),
    ];
    for (name, text) in names {
        quoted(key(out, name), text);
    }
    integer(key(out, "instance"), context.instance);
}

pub fn rest(out: &mut Vec<u8>, record: &Record<'_>) {
    if let Some(entity) = record.entity {
        integer(key(out, "slot"), entity.id.slot());
        integer(key(out, "entity"), entity.creation);
        integer(key(out, "id"), entity.id.0);
    }
    plain(key(out, "event"), record.event.name());
    if let Some(row) = record.row {
        key(out, "component").extend_from_slice(&row.layout.name.quoted);
        if record.event != Event::ComponentAdded {
            fields(key(out, "old"), row, |position| row.old_value(position));
        }
        if record.event != Event::ComponentRemoved {
            fields(key(out, "new"), row, |position| &row.values[position]);
        }
        if !row.changes.is_empty() {
            key(out, "changed").push(b'[');
            list(out, row.changed_fields(), |out, field| out.extend_from_slice(&field.quoted));
            out.push(b']');
        }
    }
    // Every record about an entity has its id already.
    for (name, detail) in record.details.iter().filter(|(name, detail)| !detail.is_nil() && *name != "id") {
        json(key(out, name), detail);
    }
    integer(key(out, "tick"), record.tick);
    integer(key(out, "index"), record.index);
    plain(key(out, "cause"), record.cause);
    out.push(b'}');
}

/// A string with nothing to escape.
#[inline(always)]
fn plain(out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    out.extend_from_slice(text.as_bytes());
    out.push(b'"');
}

#[inline(always)]
fn key<'a>(out: &'a mut Vec<u8>, name: &str) -> &'a mut Vec<u8> {
    out.extend_from_slice(b",\"");
    out.extend_from_slice(name.as_bytes());
    out.extend_from_slice(b"\":");
    out
}

fn fields<'a>(out: &mut Vec<u8>, row: &Row, field: impl Fn(usize) -> &'a Value) {
    out.push(b'{');
    list(out, row.layout.fields.iter().enumerate(), |out, (position, name)| {
        out.extend_from_slice(&name.quoted);
        out.push(b':');
        json(out, field(position));
    });
    out.push(b'}');
}
