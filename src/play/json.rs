//! Plain data as JSON. What JSON cannot say is wrapped as `{"$": ...}`, so that a replay loses nothing.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::GameResult;
use crate::content::{Diagnostic, Place, SourceFile, lookalike_at};
use crate::schema::Value;

const WRAPPER: &str = "$";
/// Up to here a whole number is exact.
const LARGEST_WHOLE: f64 = (1u64 << 53) as f64;
const MOST_FILE_BYTES: u64 = 1 << 30;
const HEAD_BYTES: u64 = 1 << 16;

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

/// Of a file that does not begin with an object, only the head is read: that is enough to refuse it.
pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let read = || {
        let too_large = || io::Error::other("it is larger than the limit of 1 GiB");
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        if file.metadata()?.len() > MOST_FILE_BYTES {
            return Err(too_large());
        }
        let is_whole = ((&file).take(HEAD_BYTES).read_to_end(&mut bytes)? as u64) < HEAD_BYTES;
        let first = encoding_rs::UTF_8.decode(&bytes).0.trim_start_matches(is_blank).chars().next();
        if !is_whole && first.is_some_and(|first| first != '{') {
            drop_split_character(&mut bytes);
        } else {
            file.take(MOST_FILE_BYTES + 1 - HEAD_BYTES).read_to_end(&mut bytes)?;
        }
        if bytes.len() as u64 > MOST_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
    };
    read().map_err(|why| Diagnostic::new(format!("cannot read `{}`: {why}", path.display())))
}

/// For bytes that were cut short.
pub(super) fn drop_split_character(bytes: &mut Vec<u8>) {
    if let Some(error) = str::from_utf8(bytes).err().filter(|error| error.error_len().is_none()) {
        bytes.truncate(error.valid_up_to());
    }
}

/// Files that were joined keep the byte order mark of each.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<Arc<SourceFile>, Diagnostic> {
    SourceFile::decode(path.display().to_string(), path.display().to_string(), bytes)
}

/// The lines of a JSON Lines file that are not blank.
pub(super) fn lines(file: &Arc<SourceFile>) -> impl Iterator<Item = Place> {
    let mut end = 0;
    file.text.split_inclusive('\n').filter_map(move |line| {
        let start = end + line.len() - line.trim_start_matches(is_blank).len();
        end += line.len();
        let length = line.trim_matches(is_blank).len();
        (length > 0).then(|| Place { file: file.clone(), span: start..start + length })
    })
}

pub(super) fn parse<T: DeserializeOwned>(line: &Place) -> Result<T, Diagnostic> {
    let text = &line.file.text[line.span.clone()];
    if !text.starts_with('{') {
        let found = match text.as_bytes() {
            [b'[', ..] => ", without a list around them",
            [b'#', ..] | [b'/', b'/', ..] | [b'-', b'-', ..] => "; JSON has no comments",
            [b'`', ..] => ", without a Markdown fence",
            _ => "",
        };
        return Err(Diagnostic::new(format!("expected a JSON object on each line{found}")).at(line.clone()));
    }
    serde_json::from_str(text).map_err(|error| {
        let offset = line.span.start + error.column().saturating_sub(1);
        let place = Place::of_char(&line.file, offset);
        let own = error.to_string();
        let own = own.rsplit_once(" at line ").map_or(&*own, |(message, _)| message);
        let message = match &line.file.text[place.span.clone()] {
            _ if error.is_eof() => "the object does not end on the line where it begins",
            "'" if error.is_syntax() => "JSON has text in double quotes",
            _ if own == "trailing characters" => "nothing may follow a line's object, not even a comma",
            _ => own,
        };
        let lookalike = lookalike_at(&line.file, offset).filter(|_| error.is_syntax());
        lookalike.unwrap_or_else(|| Diagnostic::new(message).at(place))
    })
}
