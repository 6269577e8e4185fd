//! The text format: nine words, the data, and three more words.

use std::io::Write;

use super::escape::{self, NO_WORD, integer, list, word};
use super::{Piece, Record, Row};
use crate::schema::Value;

/// From the time to the world's instance.
pub fn head(out: &mut Vec<u8>, record: &Record<'_>) {
    let context = record.context;
    escape::time(out, record.time);
    let game = format!("{}@{}", context.game, context.version);
    for name in [&game, &context.user, &context.session, &context.world] {
        out.push(b' ');
        word(out, name);
    }
    out.push(b' ');
    integer(out, context.instance);
}

pub fn rest(out: &mut Vec<u8>, record: &Record<'_>) {
    for number in [record.entity.map(|e| e.id.slot().into()), record.entity.map(|e| e.creation)] {
        out.push(b' ');
        match number {
            Some(number) => integer(out, number),
            None => out.extend_from_slice(NO_WORD.as_bytes()),
        }
    }
    out.push(b' ');
    out.extend_from_slice(record.event.name().as_bytes());
    if let Some(row) = record.row {
        if !row.changes.is_empty() {
            component(out, row, |position| row.old_value(position));
        }
        component(out, row, |position| &row.values[position]);
    }
    for (name, detail) in record.details.iter().filter(|(_, detail)| !detail.is_nil()) {
        out.push(b' ');
        out.extend_from_slice(name.as_bytes());
        out.push(b'=');
        value(out, detail);
    }
    tail(out, record);
}

/// The words after the data, which a reader finds from the end of the line.
pub fn tail(out: &mut Vec<u8>, record: &Record<'_>) {
    if let Some(row) = record.row.filter(|row| !row.changes.is_empty()) {
        out.extend_from_slice(b" changed=");
        list(out, row.changed_fields(), |out, field| out.extend_from_slice(&field.word));
    }
    out.extend_from_slice(b" tick=");
    integer(out, record.tick);
    out.extend_from_slice(b" index=");
    integer(out, record.index);
    out.extend_from_slice(b" cause=");
    out.extend_from_slice(record.cause.as_bytes());
}

fn component<'a>(out: &mut Vec<u8>, row: &Row, field: impl Fn(usize) -> &'a Value) {
    out.push(b' ');
    out.extend_from_slice(&row.layout.name.word);
    out.push(b'(');
    match &row.layout.own_text {
        None => list(out, (0..row.values.len()).map(field), value),
        Some(pieces) => pieces.iter().for_each(|piece| match piece {
            Piece::Text(text) => escape::text(out, text),
            Piece::State(position) => value(out, field(*position)),
            Piece::Config(name) => value(out, row.config.field(name)),
        }),
    }
    out.push(b')');
}

fn value(out: &mut Vec<u8>, data: &Value) {
    match data {
        Value::Number(number) if number.is_finite() => escape::json(out, data),
        Value::Text(text) => escape::quoted(out, text),
        Value::List(items) => {
            out.push(b'[');
            list(out, items, value);
            out.push(b']');
        }
        Value::Map(entries) => {
            out.push(b'{');
            list(out, entries, |out, (name, entry)| {
                key(out, name);
                out.push(b':');
                value(out, entry);
            });
            out.push(b'}');
        }
        _ => drop(write!(out, "{data}")),
    }
}

/// A key that reads as a name needs no quotes.
fn key(out: &mut Vec<u8>, key: &Value) {
    let is_name = |text: &&str| {
        text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !matches!(*text, "true" | "false" | "inf")
    };
    match key.as_text().filter(is_name) {
        Some(name) => out.extend_from_slice(name.as_bytes()),
        None => value(out, key),
    }
}
