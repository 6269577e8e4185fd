//! The types that a field can have.

use std::fmt;
use std::sync::Arc;

use super::Value;

/// A field's type, with the options that its declaration gave.
#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub kind: Kind,
    /// The declared default, or `Nil`. See [`Type::default_value`].
    pub default: Value,
    /// Leaving the value out is an error.
    pub required: bool,
    pub doc: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number(Range),
    Int(Range),
    Bool,
    Text,
    /// An integer or text.
    Key,
    /// An entity's id, or nil.
    Entity,
    /// A template's id, or nil.
    Template,
    Any,
    /// One of these texts or integers.
    Enum(Vec<Value>),
    List(Box<Type>),
    Map(Box<Type>, Box<Type>),
    /// Fields in name order.
    Record(Vec<Field>),
    Optional(Box<Type>),
}

/// Inclusive bounds, infinite where none was declared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub min: f64,
    pub max: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: Arc<str>,
    pub ty: Type,
}

impl Field {
    /// Where the field that `key` names is among `fields`, which are in name order.
    pub fn position(fields: &[Self], key: &Value) -> Option<usize> {
        fields.binary_search_by(|field| Some(&*field.name).cmp(&key.as_text())).ok()
    }
}

impl Range {
    pub const ALL: Self = Self { min: f64::NEG_INFINITY, max: f64::INFINITY };

    pub fn contains(self, number: f64) -> bool {
        self.min <= number && number <= self.max
    }
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self { kind, default: Value::Nil, required: false, doc: String::new() }
    }
}

impl Type {
    /// A record of these fields, in any order.
    pub fn record(fields: impl IntoIterator<Item = Field>) -> Self {
        let mut fields: Vec<_> = fields.into_iter().collect();
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        Kind::Record(fields).into()
    }

    pub fn with_default(self, default: impl Into<Value>) -> Self {
        Self { default: default.into(), ..self }
    }

    /// Bounds a number or an integer. Other types stay as they are.
    pub fn within(mut self, min: f64, max: f64) -> Self {
        if let Kind::Number(range) | Kind::Int(range) = &mut self.kind {
            *range = Range { min, max };
        }
        self
    }

    /// The declared default; else the number nearest to zero, false, empty, an enum's first value, or nil.
    pub fn default_value(&self) -> Value {
        if !self.default.is_nil() {
            return self.default.clone();
        }
        match &self.kind {
            Kind::Number(range) | Kind::Int(range) => Value::Number(0f64.max(range.min).min(range.max)),
            Kind::Bool => Value::Bool(false),
            Kind::Text | Kind::Key => "".into(),
            Kind::Entity | Kind::Template | Kind::Any | Kind::Optional(_) => Value::Nil,
            Kind::Enum(values) => values.first().cloned().unwrap_or_default(),
            Kind::List(_) => Value::List(Vec::new()),
            Kind::Map(..) => Value::Map(Vec::new()),
            Kind::Record(fields) => Value::record(fields.iter().map(|f| (&*f.name, f.ty.default_value()))),
        }
    }

    pub fn allows_nil(&self) -> bool {
        matches!(self.kind, Kind::Entity | Kind::Template | Kind::Any | Kind::Optional(_))
    }

    /// Whether a row holds the value itself, rather than a handle to it.
    pub fn is_inline(&self) -> bool {
        matches!(self.kind, Kind::Number(_) | Kind::Int(_) | Kind::Bool | Kind::Entity | Kind::Enum(_))
    }

    /// The row cell for a valid value of an inline type. An enum is its position from 1; no entity is 0.
    pub fn to_cell(&self, value: &Value) -> f64 {
        match (&self.kind, value) {
            (Kind::Enum(values), _) => {
                values.iter().position(|v| v == value).map_or(0.0, |at| (at + 1) as f64)
            }
            (_, Value::Bool(flag)) => f64::from(*flag),
            _ => value.as_number().unwrap_or(0.0),
        }
    }

    /// The reverse of [`Type::to_cell`].
    pub fn cell_value(&self, cell: f64) -> Value {
        match &self.kind {
            Kind::Enum(values) => values.get((cell as usize).wrapping_sub(1)).cloned().unwrap_or_default(),
            Kind::Bool => Value::Bool(cell != 0.0),
            Kind::Entity if cell == 0.0 => Value::Nil,
            _ => Value::Number(cell),
        }
    }

    /// The type of what a table of this type holds under `key`.
    pub fn child(&self, key: &Value) -> Option<&Type> {
        match &self.kind {
            Kind::Any => Some(self),
            Kind::List(item) | Kind::Map(_, item) => Some(item),
            Kind::Record(fields) => fields.iter().find(|f| Some(&*f.name) == key.as_text()).map(|f| &f.ty),
            Kind::Optional(inner) => inner.child(key),
            _ => None,
        }
    }

    /// Lays `over` on `base` as a child template does: maps and records merge by key, all else replaces.
    pub fn merge(&self, base: &Value, over: Value) -> Value {
        let by_key = match &self.kind {
            Kind::Optional(inner) => return inner.merge(base, over),
            Kind::Map(..) | Kind::Record(_) => over.is_table(),
            Kind::Any => matches!((base, &over), (Value::Map(_), Value::Map(_))),
            _ => false,
        };
        if !by_key {
            return over;
        }
        let base = Value::Map(base.clone().into_entries());
        let merged = over.into_entries().into_iter().map(|(key, value)| match self.child(&key) {
            Some(child) => (key.clone(), child.merge(base.get(&key), value)),
            None => (key, value),
        });
        Value::map(base.entries().cloned().chain(merged))
    }
}

/// What the type expects, in the words of an error message.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Number(range) => write!(f, "a number{range}"),
            Kind::Int(range) => write!(f, "an integer{range}"),
            Kind::Bool => f.write_str("true or false"),
            Kind::Text => f.write_str("text"),
            Kind::Key => f.write_str("an integer or text"),
            Kind::Entity => f.write_str("an entity"),
            Kind::Template => f.write_str("a template's id"),
            Kind::Any => f.write_str("plain data"),
            Kind::Enum(values) => {
                write!(f, "one of {}", values.iter().map(Value::label).collect::<Vec<_>>().join(", "))
            }
            Kind::List(_) => f.write_str("a list"),
            Kind::Map(..) => f.write_str("a map"),
            Kind::Record(_) => f.write_str("a map of fields"),
            Kind::Optional(inner) => inner.fmt(f),
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min.is_finite(), self.max.is_finite()) {
            (true, true) => write!(f, " from {} to {}", self.min, self.max),
            (true, false) => write!(f, " of at least {}", self.min),
            (false, true) => write!(f, " of at most {}", self.max),
            (false, false) => Ok(()),
        }
    }
}
