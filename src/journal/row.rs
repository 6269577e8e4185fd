//! A component's values, as records carry them.

use std::sync::Arc;

use super::escape;
use crate::schema::{ComponentSchema, Escape, Value, suggest};

/// A part of a component's own log text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// The state field at this position.
    State(usize),
    Config(Arc<str>),
}

impl Piece {
    /// Reads a text such as `{hp}/{maxhealth}`. The error is a message and its help.
    pub fn parse(mut text: &str, schema: &ComponentSchema) -> Result<Vec<Self>, (String, Option<String>)> {
        let mut pieces = Vec::new();
        while let Some((before, (name, after))) =
            text.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
        {
            let state = schema.state.iter().position(|field| *field.name == *name).map(Self::State);
            let config =
                || schema.config.iter().any(|field| *field.name == *name).then(|| Self::Config(name.into()));
            let unknown = || {
                let message =
                    format!("`log` of `{}` names the unknown field `{}`", schema.name, name.escaped());
                (message, suggest(name, schema.state.iter().chain(&schema.config).map(|field| &field.name)))
            };
            pieces.extend([Self::Text(before.into()), state.or_else(config).ok_or_else(unknown)?]);
            text = after;
        }
        pieces.push(Self::Text(text.into()));
        Ok(pieces)
    }
}

/// How one component is written.
#[derive(Debug)]
pub struct Layout {
    pub(super) name: Name,
    pub(super) fields: Vec<Name>,
    pub(super) own_text: Option<Vec<Piece>>,
}

/// A name, escaped once for each format.
#[derive(Debug)]
pub(super) struct Name {
    pub plain: Arc<str>,
    pub word: Vec<u8>,
    pub quoted: Vec<u8>,
}

impl Name {
    fn new(plain: Arc<str>) -> Self {
        let (mut word, mut quoted) = (Vec::new(), Vec::new());
        escape::word(&mut word, &plain);
        escape::quoted(&mut quoted, &plain);
        Self { plain, word, quoted }
    }
}

impl Layout {
    /// `fields` are the state fields, in the order of a row's values.
    pub fn new(name: Arc<str>, fields: impl Iterator<Item = Arc<str>>, own_text: Option<Vec<Piece>>) -> Self {
        Self { name: Name::new(name), fields: fields.map(Name::new).collect(), own_text }
    }

    pub fn name(&self) -> &str {
        &self.name.plain
    }

    pub fn fields(&self) -> impl ExactSizeIterator<Item = &str> {
        self.fields.iter().map(|field| &*field.plain)
    }

    /// Whether its rows must bring their config along.
    pub fn shows_config(&self) -> bool {
        self.own_text.iter().flatten().any(|piece| matches!(piece, Piece::Config(_)))
    }
}

/// The state of one component or resource.
#[derive(Clone, Debug)]
pub struct Row {
    pub layout: Arc<Layout>,
    /// One for each field, as it is after the event.
    pub values: Vec<Value>,
    /// For `c_replaced`, the position and the old value of each field that changed, ascending.
    pub changes: Vec<(usize, Value)>,
    /// Nil unless [`Layout::shows_config`].
    pub config: Value,
}

impl Row {
    /// A row in which every field is nil.
    pub fn new(layout: Arc<Layout>) -> Self {
        Self {
            values: vec![Value::Nil; layout.fields.len()],
            layout,
            changes: Vec::new(),
            config: Value::Nil,
        }
    }

    /// The field at `position` as it was before the event.
    pub fn old_value(&self, position: usize) -> &Value {
        let change = self.changes.iter().find(|(changed, _)| *changed == position);
        change.map_or(&self.values[position], |(_, old)| old)
    }

    pub(super) fn changed_fields(&self) -> impl Iterator<Item = &Name> {
        self.changes.iter().map(|(position, _)| &self.layout.fields[*position])
    }
}
