//! The schema decides what a scalar is: `no` is text in a text field, and false in a boolean one.

use super::node::{Body, Looks, Node, Scalar};
use crate::schema::{Kind, Value};

/// The reading of `scalar` that suits `kind`, or else its plain one for validation to refuse.
pub fn read(scalar: &Scalar, kind: &Kind) -> Value {
    let text = || Value::Text(scalar.text.clone());
    match (kind, scalar.looks) {
        (Kind::Optional(inner), _) => read(scalar, &inner.kind),
        (Kind::Enum(values), _) if values.contains(&text()) => text(),
        (_, Looks::Empty) => Value::Null,
        (Kind::Text, _) | (_, Looks::Quoted) => text(),
        (Kind::Key | Kind::Template, Looks::Bool(_) | Looks::Float(_)) => text(),
        (Kind::Bool, Looks::Bare) => match &*scalar.text.to_ascii_lowercase() {
            "yes" | "on" | "true" => true.into(),
            "no" | "off" | "false" => false.into(),
            _ => text(),
        },
        // Leading zeros and `1_000`, which YAML 1.2 leaves as text.
        (Kind::Number(_) | Kind::Int(_), Looks::Bare) => {
            let number = scalar.text.replace('_', "").parse().ok();
            number.filter(|n: &f64| n.is_finite()).map_or_else(text, Value::Number)
        }
        (_, Looks::Bare) => text(),
        (_, Looks::Bool(flag)) => flag.into(),
        (_, Looks::Integer(number) | Looks::Float(number)) => number.into(),
    }
}

/// As [`read`], for the key of a map, where `null` is only a word.
pub fn read_key(key: &Node, kind: &Kind) -> Value {
    match &key.body {
        Body::Scalar(scalar) if scalar.looks != Looks::Empty => read(scalar, kind),
        _ => key.text().into(),
    }
}
