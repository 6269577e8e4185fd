//! Plain data: what YAML, Lua tables and saves have in common.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use super::Escape;

/// How deep lists and maps may nest.
pub const MAX_DEPTH: usize = 64;
/// The largest integer that a Lua number holds exactly, along with all smaller ones.
pub const MAX_INTEGER: f64 = 9_007_199_254_740_991.0;

/// A piece of plain data. Equality is exact: `0` and `-0` differ.
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// No value: Lua's `nil`.
    #[default]
    Nil,
    /// An empty value inside an `any` field: `tm.null`.
    Null,
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    /// A Lua string that is not UTF-8. It is accepted wherever text is.
    Bytes(Arc<[u8]>),
    List(Vec<Value>),
    /// A map or a record, in key order and without `Nil`. Build it with [`Value::map`].
    Map(Vec<(Value, Value)>),
}

impl Value {
    /// A map of these entries. Of two with one key the later wins, and `Nil` values are left out.
    pub fn map(entries: impl IntoIterator<Item = (Value, Value)>) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.reverse();
        entries.sort_by(|a, b| a.0.key_order(&b.0));
        entries.dedup_by(|a, b| a.0.key_order(&b.0).is_eq());
        entries.retain(|(_, value)| !value.is_nil());
        Self::Map(entries)
    }

    /// A map with text keys.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::map(fields.into_iter().map(|(name, value)| (name.into(), value)))
    }

    /// What a Lua table with these entries reads as: a list if its keys are 1 to n, else a map.
    pub fn table(entries: impl IntoIterator<Item = (Value, Value)>) -> Self {
        let map = Self::map(entries);
        let is_sequence = map.entries().zip(1..).all(|((key, _), n)| key.as_number() == Some(f64::from(n)));
        if is_sequence { Self::List(map.into_entries().into_iter().map(|(_, v)| v).collect()) } else { map }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    pub fn is_table(&self) -> bool {
        matches!(self, Self::List(_) | Self::Map(_))
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items of a list; nothing for any other value.
    pub fn items(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The entries of a map; nothing for any other value.
    pub fn entries(&self) -> std::slice::Iter<'_, (Value, Value)> {
        if let Self::Map(entries) = self { entries.iter() } else { [].iter() }
    }

    /// The entries of a map, or of a list under the keys 1 to n.
    pub fn into_entries(self) -> Vec<(Value, Value)> {
        match self {
            Self::Map(entries) => entries,
            Self::List(items) => (1..).map(|n| Self::Number(f64::from(n))).zip(items).collect(),
            _ => Vec::new(),
        }
    }

    /// A map's value for `key`, or `Nil`.
    pub fn get(&self, key: &Value) -> &Value {
        let entries = self.entries().as_slice();
        entries.binary_search_by(|(k, _)| k.key_order(key)).map_or(&Self::Nil, |at| &entries[at].1)
    }

    /// A record's field, or `Nil`.
    pub fn field(&self, name: &str) -> &Value {
        self.entries().find(|(key, _)| key.as_text() == Some(name)).map_or(&Self::Nil, |(_, value)| value)
    }

    /// The order of `pairs`: numbers, then text by its bytes, then `false` and `true`.
    pub fn key_order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            _ => self.sort_key().cmp(&other.sort_key()),
        }
    }

    fn sort_key(&self) -> (u8, &[u8]) {
        match self {
            Self::Number(_) => (0, &[]),
            Self::Text(text) => (1, text.as_bytes()),
            Self::Bytes(bytes) => (1, bytes),
            Self::Bool(flag) => (2 + u8::from(*flag), &[]),
            _ => (4, &[]),
        }
    }

    /// The value as an error message names it.
    pub fn describe(&self) -> String {
        match self {
            Self::Nil | Self::Null => "nothing".into(),
            Self::List(items) if items.is_empty() => "an empty list".into(),
            Self::List(_) => "a list".into(),
            Self::Map(_) => "a map".into(),
            Self::Text(text) if text.chars().count() > 60 => "a long text".into(),
            Self::Text(_) | Self::Bytes(_) => format!("the text {self}"),
            _ => self.to_string(),
        }
    }

    /// How ids and keys appear in messages: text without quotes and with nothing unprintable, all else as displayed.
    pub fn label(&self) -> String {
        self.as_text().map_or_else(|| self.to_string(), str::escaped)
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nil, Self::Nil) | (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a.to_bits() == b.to_bits(),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl std::hash::Hash for Value {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.sort_key().hash(state);
        self.as_number().map(f64::to_bits).hash(state);
    }
}

/// One line in YAML's flow style.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Null => f.write_str("null"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Number(n) if *n == 0.0 || (1e-7..1e17).contains(&n.abs()) => n.fmt(f),
            Self::Number(n) => write!(f, "{n:e}"),
            Self::Text(text) => f.write_str(&text.quoted()),
            Self::Bytes(bytes) => write!(f, "\"{}\"", bytes.escape_ascii()),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Map(entries) => {
                let entries: Vec<_> = entries.iter().map(|(k, v)| format!("{}: {v}", k.label())).collect();
                write!(f, "{{{}}}", entries.join(", "))
            }
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<&[u8]> for Value {
    fn from(bytes: &[u8]) -> Self {
        str::from_utf8(bytes).map_or_else(|_| Self::Bytes(bytes.into()), Self::from)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<super::EntityId> for Value {
    fn from(entity: super::EntityId) -> Self {
        Self::Number(entity.to_number())
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}
