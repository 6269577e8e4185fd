//! A database's values, and the YAML that they become.

use rusqlite::types::ValueRef;
use serde_yaml::Value;

use crate::schema::{Escape, MAX_INTEGER};

pub enum Cell {
    Null,
    Integer(i64),
    /// Never a whole number, so that 60.0 equals 60 and is written so.
    Real(f64),
    Text(Box<str>),
    /// A blob, or text that is not UTF-8.
    Binary,
}

/// What `as` can turn a column into.
#[derive(Clone, Copy)]
pub enum Cast {
    Bool,
    Json,
    Number,
    Text,
}

impl Cast {
    pub const NAMED: [(&str, Self); 4] =
        [("bool", Self::Bool), ("json", Self::Json), ("number", Self::Number), ("text", Self::Text)];
}

impl From<ValueRef<'_>> for Cell {
    fn from(value: ValueRef<'_>) -> Self {
        match value {
            ValueRef::Null => Self::Null,
            ValueRef::Integer(integer) => Self::Integer(integer),
            ValueRef::Real(real) => real.into(),
            ValueRef::Text(bytes) => {
                str::from_utf8(bytes).map_or(Self::Binary, |text| Self::Text(text.into()))
            }
            ValueRef::Blob(_) => Self::Binary,
        }
    }
}

impl From<f64> for Cell {
    fn from(real: f64) -> Self {
        if real.fract() == 0.0 && real.abs() <= MAX_INTEGER {
            Self::Integer(real as i64)
        } else {
            Self::Real(real)
        }
    }
}

impl Cell {
    pub fn text_bytes(&self) -> usize {
        if let Self::Text(text) = self { text.len() } else { 0 }
    }

    pub fn to_yaml(&self, cast: Option<Cast>) -> Result<Value, String> {
        let value = match self {
            Self::Null => return Ok(Value::Null),
            Self::Integer(integer) => Value::from(*integer),
            Self::Real(real) => Value::from(*real),
            Self::Text(text) => Value::from(&**text),
            Self::Binary => {
                return Err("it is a blob, or text that is not UTF-8; select it with hex() or CAST".into());
            }
        };
        let Some(cast) = cast else { return Ok(value) };
        let text = spelling(&value).unwrap_or_default();
        let refusal =
            |wanted: &str| format!("{} is not {wanted}", text[..text.floor_char_boundary(60)].quoted());
        match (cast, text.trim()) {
            (Cast::Text, _) => Ok(text.into()),
            (_, "") => Ok(Value::Null),
            (Cast::Json, json) => {
                serde_json::from_str(json).map_err(|error| refusal(&format!("JSON: {error}")))
            }
            (Cast::Number, digits) => {
                let real = || digits.parse().ok().filter(|real: &f64| real.is_finite()).map(Self::from);
                digits
                    .parse()
                    .ok()
                    .map(Self::Integer)
                    .or_else(real)
                    .ok_or_else(|| refusal("a number"))?
                    .to_yaml(None)
            }
            (Cast::Bool, word) => match &*word.to_ascii_lowercase() {
                "1" | "true" | "t" | "yes" | "y" => Ok(true.into()),
                "0" | "false" | "f" | "no" | "n" => Ok(false.into()),
                _ => Err(refusal("a boolean, such as 0, 1, true or false")),
            },
        }
    }
}

/// A scalar as text. Rows are matched by it, because one table's 7 is often another's '7'.
pub fn spelling(value: &Value) -> Option<String> {
    match value {
        Value::Bool(flag) => Some(u8::from(*flag).to_string()),
        Value::Number(number) => Some(number.to_string()),
        Value::String(text) => Some(text.clone()),
        _ => None,
    }
}
