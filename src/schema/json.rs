//! Plain data as JSON, for every file and front end. What JSON cannot say becomes an object with one key, which
//! starts with `$`, so that nothing is lost.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use super::{MAX_INTEGER, Value};

const NULL: &str = "$null";
const NUMBER: &str = "$number";
const BYTES: &str = "$bytes";
const MAP: &str = "$map";

impl Serialize for Value {
    #[inline]
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let is_name = |key: &Value| key.as_text().is_some_and(|text| !text.starts_with('$'));
        match self {
            Self::Number(n) if n.abs() <= MAX_INTEGER && (*n as i64 as f64).to_bits() == n.to_bits() => {
                out.serialize_i64(*n as i64)
            }
            Self::Number(n) if n.is_finite() => out.serialize_f64(*n),
            Self::Number(n) => out.collect_map([(NUMBER, n.to_string())]),
            Self::Nil => out.serialize_unit(),
            Self::Null => out.collect_map([(NULL, true)]),
            Self::Bool(flag) => out.serialize_bool(*flag),
            Self::Text(text) => out.serialize_str(text),
            Self::Bytes(bytes) => out.collect_map([(BYTES, bytes)]),
            Self::List(items) => out.collect_seq(items),
            Self::Map(entries) if entries.iter().all(|(key, _)| is_name(key)) => {
                out.collect_map(entries.iter().map(|(key, value)| (key, value)))
            }
            Self::Map(entries) => out.collect_map([(MAP, entries)]),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Json::deserialize(input).map(|json| Self::from(&json))
    }
}

/// `null` is `Nil`, so a key with that value is left out. In a list, which has no holes, it is `Null`.
impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::Nil,
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) => number.as_f64().unwrap_or_default().into(),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::List(
                items.iter().map(|item| if item.is_null() { Self::Null } else { item.into() }).collect(),
            ),
            Json::Object(fields) => {
                let only = fields.iter().next().filter(|_| fields.len() == 1);
                only.and_then(|(key, wrapped)| unwrap(key, wrapped)).unwrap_or_else(|| {
                    Self::record(fields.iter().map(|(key, value)| (key.as_str(), value.into())))
                })
            }
        }
    }
}

fn unwrap(key: &str, wrapped: &Json) -> Option<Value> {
    match (key, wrapped) {
        (NULL, Json::Bool(true)) => Some(Value::Null),
        (NUMBER, Json::String(word)) => word.parse().ok().filter(|n: &f64| n.is_infinite()).map(Value::from),
        (BYTES, Json::Array(bytes)) => {
            let bytes: Option<Vec<u8>> = bytes.iter().map(|byte| byte.as_u64()?.try_into().ok()).collect();
            Some(bytes?.as_slice().into())
        }
        (MAP, Json::Array(pairs)) => {
            let pair = |pair: &Json| match &pair.as_array()?[..] {
                [key, value] if !key.is_null() => Some((key.into(), value.into())),
                _ => None,
            };
            pairs.iter().map(pair).collect::<Option<Vec<_>>>().map(Value::map)
        }
        _ => None,
    }
}

/// For `#[serde(with)]` on numbers that may be whole or infinite.
pub(crate) mod numbers {
    use serde::de::Error;

    use super::{Deserialize, Deserializer, Serializer, Value};

    pub fn serialize<S: Serializer>(numbers: &[f64], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(numbers.iter().copied().map(Value::Number))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<f64>, D::Error> {
        let numbers: Option<_> = Vec::deserialize(input)?.iter().map(Value::as_number).collect();
        numbers.ok_or_else(|| Error::custom("expected a list of numbers"))
    }
}
