//! `tm.settings`: what manifests declare, and what overrides it.

use super::node::{Body, Node};
use super::{Diagnostic, SourceFile, scalar, yaml};
use crate::schema::{Context, Fill, Kind, Range, Type, Value, conform, suggest};

/// `node` laid over `base`. Maps merge by key, and a scalar is read as the kind of value that it replaces.
pub fn overridden(base: &Value, node: &Node) -> Value {
    match &node.body {
        Body::Scalar(_) if node.is_empty() && !base.is_nil() => base.clone(),
        Body::Scalar(given) => scalar::read(given, &kind_of(base)),
        Body::List(items) => Value::List(items.iter().map(|item| overridden(&Value::Nil, item)).collect()),
        Body::Map(entries) => {
            let given = entries.iter().map(|(key, value)| {
                let key = scalar::read_key(key, &Kind::Any);
                let value = overridden(base.get(&key), value);
                (key, value)
            });
            Value::map(base.entries().cloned().chain(given))
        }
    }
}

/// `settings` after `--set key=text`. A key with dots reaches into a map.
pub fn set(settings: &Value, key: &str, text: &str) -> Result<Value, Diagnostic> {
    set_under(settings, key.trim(), text)
        .map_err(|error| error.note(format!("in `--set {key}={text}`")).usage())
}

/// `settings` in the form that Lua reads them in.
pub fn canonical(settings: Value, errors: &mut Vec<Diagnostic>) -> Value {
    let ty = Kind::Map(Box::new(Kind::Any.into()), Box::new(Kind::Any.into())).into();
    conform(&ty, settings, Context { fill: Fill::Nothing, templates: None }).unwrap_or_else(|mismatches| {
        errors.extend(mismatches.iter().map(|mismatch| Diagnostic::new(mismatch.at("settings"))));
        Value::Nil
    })
}

fn set_under(map: &Value, key: &str, text: &str) -> Result<Value, Diagnostic> {
    let named = |name: &str| map.entries().find(|(known, _)| known.label() == name);
    let (head, rest) = key.split_once('.').unwrap_or((key, ""));
    let (key, value) = match (named(key), named(head)) {
        (Some((known, base)), _) => (known, replacement(base, key, text)?),
        (None, Some((known, base @ Value::Map(_)))) => (known, set_under(base, rest, text)?),
        _ => {
            let help = suggest(key, map.entries().map(|(known, _)| known.label()));
            return Err(Diagnostic::new(format!("unknown setting `{key}`"))
                .help(help.unwrap_or_else(|| "a mod declares its settings in mod.yaml".into())));
        }
    };
    Ok(Value::map(map.entries().cloned().chain([(key.clone(), value)])))
}

fn replacement(base: &Value, key: &str, text: &str) -> Result<Value, Diagnostic> {
    if base.as_text().is_some() {
        return Ok(text.into());
    }
    let file = SourceFile::new("--set", "--set", text);
    let mut errors = Vec::new();
    let documents = yaml::parse(&file, &mut errors).documents;
    if let Some(error) = errors.into_iter().next() {
        return Err(error);
    }
    let value = match &documents[..] {
        [node] if !node.has_tags() => overridden(base, node),
        [] => Value::Null,
        _ => return Err(Diagnostic::new(format!("the setting `{key}` takes one value, with no tags"))),
    };
    let expected = match (base, &value) {
        (Value::List(_), Value::List(_)) | (Value::Map(_), Value::Map(_)) | (Value::Null, _) => {
            return Ok(value);
        }
        (Value::Number(_), Value::Number(n)) if !n.is_nan() => return Ok(value),
        (Value::Bool(_), Value::Bool(_)) => return Ok(value),
        (Value::List(_), _) => "a list, as in [a, b]".into(),
        (Value::Map(_), _) => "a map, as in {a: 1}".into(),
        _ => Type::from(kind_of(base)).to_string(),
    };
    Err(Diagnostic::new(format!("the setting `{key}` takes {expected}, not {}", value.describe())))
}

fn kind_of(value: &Value) -> Kind {
    match value {
        Value::Text(_) => Kind::Text,
        Value::Bool(_) => Kind::Bool,
        Value::Number(_) => Kind::Number(Range::ALL),
        _ => Kind::Any,
    }
}
