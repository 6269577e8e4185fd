//! Plain data as JSON. What JSON cannot say is wrapped as `{"$": ...}`, so that a replay loses nothing.

use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::GameResult;
use crate::content::{Diagnostic, Place, SourceFile};
use crate::schema::Value;

const WRAPPER: &str = "$";
/// Up to here a whole number is exact.
const LARGEST_WHOLE: f64 = (1u64 << 53) as f64;
const MOST_FILE_BYTES: u64 = 1 << 30;

pub fn to_json(value: &Value) -> Json {
    match value {
        Value::Nil => Json::Null,
        Value::Null => json!({ WRAPPER: "null" }),
        Value::Bool(flag) => json!(flag),
        Value::Number(n) if !n.is_finite() => json!({ WRAPPER: n.to_string() }),
        Value::Number(n) if n.abs() <= LARGEST_WHOLE && (*n as i64 as f64).to_bits() == n.to_bits() => {
            json!(*n as i64)
        }
        Value::Number(n) => json!(n),
        Value::Text(text) => json!(text),
        Value::Bytes(bytes) => json!({ WRAPPER: { "bytes": bytes } }),
        Value::List(items) => items.iter().map(to_json).collect(),
        Value::Map(entries) => {
            let plain = |(key, value): &(Value, Value)| {
                Some((key.as_text().filter(|key| *key != WRAPPER)?.to_owned(), to_json(value)))
            };
            entries.iter().map(plain).collect::<Option<_>>().map(Json::Object).unwrap_or_else(|| {
                let pairs = entries.iter().map(|(key, value)| json!([to_json(key), to_json(value)]));
                json!({ WRAPPER: pairs.collect::<Json>() })
            })
        }
    }
}

/// A key with the value `null` is left out.
pub fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::Nil,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_f64().unwrap_or_default().into(),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Value::List(
            items.iter().map(|item| if item.is_null() { Value::Null } else { from_json(item) }).collect(),
        ),
        Json::Object(fields) => (fields.get(WRAPPER).filter(|_| fields.len() == 1).and_then(unwrap))
            .unwrap_or_else(|| {
                Value::record(fields.iter().map(|(key, value)| (key.as_str(), from_json(value))))
            }),
    }
}

fn unwrap(wrapped: &Json) -> Option<Value> {
    match wrapped {
        Json::String(word) if word == "null" => Some(Value::Null),
        Json::String(word) => word.parse().ok().filter(|n: &f64| n.is_infinite()).map(Value::from),
        Json::Array(pairs) => {
            let pair = |pair: &Json| {
                Some((from_json(pair.get(0).filter(|key| !key.is_null())?), from_json(pair.get(1)?)))
            };
            pairs.iter().map(pair).collect::<Option<Vec<_>>>().map(Value::map)
        }
        _ => Some(serde_json::from_value::<Vec<u8>>(wrapped.get("bytes")?.clone()).ok()?.as_slice().into()),
    }
}

impl GameResult {
    pub fn to_json(&self) -> Json {
        let scores: Json = self.scores.iter().map(|&score| to_json(&score.into())).collect();
        json!({ "winners": self.winners, "scores": scores, "reason": self.reason })
    }
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    use std::io::Read;
    let failed =
        |why: &dyn std::fmt::Display| Diagnostic::new(format!("cannot read `{}`: {why}", path.display()));
    let (file, mut bytes) = (std::fs::File::open(path).map_err(|error| failed(&error))?, Vec::new());
    let is_too_large = file.metadata().is_ok_and(|file| file.len() > MOST_FILE_BYTES)
        || file.take(MOST_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| failed(&error))? as u64
            > MOST_FILE_BYTES;
    if is_too_large { Err(failed(&"it is larger than the limit of 1 GiB")) } else { Ok(bytes) }
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<Arc<SourceFile>, Diagnostic> {
    SourceFile::decode(path.display().to_string(), path.display().to_string(), bytes)
}

/// The lines of a JSON Lines file that are not blank.
pub(super) fn lines(file: &Arc<SourceFile>) -> impl Iterator<Item = Place> {
    let mut end = 0;
    file.text.split_inclusive('\n').filter_map(move |line| {
        let start = end;
        end += line.len();
        (!line.trim().is_empty())
            .then(|| Place { file: file.clone(), span: start..start + line.trim_end().len() })
    })
}

pub(super) fn parse<T: DeserializeOwned>(line: &Place) -> Result<T, Diagnostic> {
    let text = &line.file.text[line.span.clone()];
    if !text.trim_start().starts_with('{') {
        return Err(Diagnostic::new("expected a JSON object on each line").at(line.clone()));
    }
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        Diagnostic::new(message)
            .at(Place::of_char(&line.file, line.span.start + error.column().saturating_sub(1)))
    })
}
