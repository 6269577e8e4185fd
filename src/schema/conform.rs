//! Checks a value against a type, and words what is wrong with it.

use std::fmt;

use indexmap::IndexSet;

use super::{EntityId, Field, Kind, MAX_INTEGER, Type, Value, did_you_mean, suggest};

/// What to do about a record's missing fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    /// Give them their defaults; a required one is a mistake.
    Defaults,
    /// Leave them out: the data will be merged with more.
    Nothing,
    /// Only those that may be nil can be missing: the data is live state.
    Refuse,
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub fill: Fill,
    /// The ids that a `template` field may hold; `None` accepts any.
    pub templates: Option<&'a IndexSet<Value>>,
}

/// The keys that lead into a value. A list's items count from 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(pub Vec<Value>);

#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    pub path: Path,
    /// The path's last key is what is wrong, not the value under it.
    pub at_key: bool,
    pub message: String,
    pub help: Option<String>,
}

/// Returns `value` in its one canonical form, or everything that is wrong with it.
pub fn conform(ty: &Type, value: Value, context: Context<'_>) -> Result<Value, Vec<Mismatch>> {
    let mut checker = Checker { context, path: Path::default(), at_key: false, found: Vec::new() };
    let value = checker.value(ty, value);
    if checker.found.is_empty() { Ok(value) } else { Err(checker.found) }
}

struct Checker<'a> {
    context: Context<'a>,
    path: Path,
    at_key: bool,
    found: Vec<Mismatch>,
}

fn is_integer(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() <= MAX_INTEGER
}

impl Checker<'_> {
    fn report(&mut self, message: String, help: Option<String>) -> Value {
        self.found.push(Mismatch { path: self.path.clone(), at_key: self.at_key, message, help });
        Value::Nil
    }

    fn under(&mut self, key: &Value, at_key: bool, check: impl FnOnce(&mut Self) -> Value) -> Value {
        self.path.0.push(key.clone());
        self.at_key = at_key;
        let value = check(self);
        self.at_key = false;
        self.path.0.pop();
        value
    }

    fn value(&mut self, ty: &Type, value: Value) -> Value {
        match (&ty.kind, value) {
            (_, Value::Number(n)) if n.is_nan() => self.report(
                format!("expected {ty}, found NaN"),
                Some("NaN comes from 0/0, inf - inf or the root of a negative number".into()),
            ),
            (_, Value::Nil) if ty.allows_nil() => Value::Nil,
            (Kind::Optional(inner), value) => self.value(inner, value),
            // A script can put -0 into a list of integers, and can tell it from 0, so a save must keep it.
            (_, Value::Number(n))
                if self.context.fill == Fill::Refuse && n.to_bits() == (-0f64).to_bits() =>
            {
                self.value(ty, 0.0.into());
                n.into()
            }
            (Kind::Number(range), Value::Number(n)) if range.contains(n) => n.into(),
            (Kind::Int(range), Value::Number(n)) if is_integer(n) && range.contains(n) => (n + 0.0).into(),
            (Kind::Key, Value::Number(n)) if is_integer(n) => (n + 0.0).into(),
            (Kind::Entity, Value::Number(n)) if EntityId::from_number(n).is_some() => n.into(),
            (Kind::Bool, value @ Value::Bool(_)) => value,
            (Kind::Text | Kind::Key, value @ (Value::Text(_) | Value::Bytes(_))) => value,
            (Kind::Template, id @ (Value::Text(_) | Value::Number(_))) => self.template(id),
            (Kind::Enum(values), value) => match values.iter().find(|v| v.key_order(&value).is_eq()) {
                Some(known) => known.clone(),
                None => {
                    let help = did_you_mean(&value.label(), values.iter().map(Value::label));
                    self.report(format!("expected {ty}, found {}", value.describe()), help)
                }
            },
            (Kind::Any, value) if value.is_table() => Value::table(self.entries(ty, ty, value)),
            (Kind::Any, value) => value,
            (Kind::List(item), value) if value.is_table() => self.list(item, value),
            (Kind::Map(key, item), value) if value.is_table() => Value::map(self.entries(key, item, value)),
            (Kind::Record(fields), value @ Value::Map(_)) => self.record(fields, value),
            (Kind::Record(fields), Value::List(items)) if items.is_empty() => self.record(fields, Value::Nil),
            (kind, value) => {
                let help = match (kind, &value) {
                    (Kind::Int(_), Value::Number(n)) if n.is_finite() && n.fract() != 0.0 => {
                        Some("round it, or declare the field as a number".into())
                    }
                    (Kind::Int(_) | Kind::Key, Value::Number(n)) if n.abs() > MAX_INTEGER => {
                        Some("an integer's limit is ±(2^53 - 1)".into())
                    }
                    _ => None,
                };
                self.report(format!("expected {ty}, found {}", value.describe()), help)
            }
        }
    }

    fn template(&mut self, id: Value) -> Value {
        match self.context.templates {
            Some(known) if !known.contains(&id) => {
                let help = suggest(&id.label(), known.iter().map(Value::label));
                self.report(format!("unknown template `{}`", id.label()), help)
            }
            _ => id,
        }
    }

    fn entries(&mut self, key_type: &Type, item: &Type, table: Value) -> Vec<(Value, Value)> {
        let check = |(key, value): (Value, Value)| {
            let checked_key = self.under(&key, true, |c| c.value(key_type, key.clone()));
            (checked_key, self.under(&key, false, |c| c.value(item, value)))
        };
        table.into_entries().into_iter().map(check).collect()
    }

    fn list(&mut self, item: &Type, table: Value) -> Value {
        let mut items = Vec::new();
        for ((key, value), position) in table.into_entries().into_iter().zip(1..) {
            if key.as_number() == Some(f64::from(position)) && !value.is_nil() {
                items.push(self.under(&key, false, |c| c.value(item, value)));
            } else if key.as_number().is_some_and(|n| n >= 1.0 && is_integer(n)) {
                let help = "a list has no gaps: take items out with table.remove, or declare a map";
                return self.report(format!("the list has a hole at position {position}"), Some(help.into()));
            } else {
                return self
                    .report(format!("expected a list, found a map with the key `{}`", key.label()), None);
            }
        }
        Value::List(items)
    }

    fn record(&mut self, fields: &[Field], record: Value) -> Value {
        let mut given = vec![Value::Nil; fields.len()];
        for (key, value) in record.into_entries() {
            match Field::position(fields, &key) {
                Some(at) => given[at] = value,
                None => {
                    let help = suggest(&key.label(), fields.iter().map(|field| &field.name));
                    self.under(&key, true, |c| c.report(format!("unknown field `{}`", key.label()), help));
                }
            }
        }
        let checked = fields.iter().zip(given).map(|(field, value)| {
            let key = Value::Text(field.name.clone());
            let value = if value.is_nil() {
                self.missing(field, &key)
            } else {
                self.under(&key, false, |c| c.value(&field.ty, value))
            };
            (key, value)
        });
        Value::Map(checked.filter(|(_, value)| !value.is_nil()).collect())
    }

    fn missing(&mut self, Field { name, ty }: &Field, key: &Value) -> Value {
        match (self.context.fill, &ty.kind) {
            (Fill::Nothing, _) => Value::Nil,
            (Fill::Refuse, _) if ty.allows_nil() => Value::Nil,
            (Fill::Defaults, Kind::Record(fields)) if !ty.required && ty.default.is_nil() => {
                self.under(key, false, |c| c.record(fields, Value::Nil))
            }
            (Fill::Defaults, _) if !ty.required => ty.default_value(),
            _ => self.report(format!("missing field `{name}`"), Some(format!("give `{name}` {ty}"))),
        }
    }
}

impl Mismatch {
    /// The message, led by the path from `root`, as in `Health.maxhealth: expected a number`.
    pub fn at(&self, root: &str) -> String {
        let shown = Path(self.path.0[..self.path.0.len() - usize::from(self.at_key)].to_vec());
        let bad_key =
            if self.at_key && !self.message.starts_with("unknown field") { "bad key: " } else { "" };
        format!("{root}{shown}: {bad_key}{}", self.message)
    }
}

/// As Lua spells it after a name: `.lines[3].time`.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The ends of a long path say where it leads; all of it would bury the message.
        const END: usize = 8;
        self.0.iter().enumerate().try_for_each(|(index, key)| match key.as_text() {
            _ if (END..self.0.len().saturating_sub(END)).contains(&index) => {
                f.write_str(if index == END { "[...]" } else { "" })
            }
            Some(name) if !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_') => {
                write!(f, ".{name}")
            }
            _ => write!(f, "[{key}]"),
        })
    }
}
