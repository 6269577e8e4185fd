//! Text to [`Node`]s. This is the only file that knows serde_yaml.
//!
//! serde_yaml gives no positions, and has turned `1.10` into a number before a visitor sees it. So each
//! document is read twice: once for its shape, and once asking for every scalar as a borrowed string,
//! which is its spelling and, by its address, its place.

use std::fmt;
use std::sync::Arc;

use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::node::{Body, Looks, Node, Scalar, Tag};
use super::{Diagnostic, Place, SourceFile, prescan, tidy};
use crate::schema::MAX_DEPTH;

/// How many values aliases may add to a file. Long text counts once more for every `BYTES_PER_VALUE`.
const MAX_ALIASED_VALUES: usize = 500_000;
const BYTES_PER_VALUE: usize = 64;

pub struct Parsed {
    /// Those that are not empty, up to the first that cannot be read.
    pub documents: Vec<Node>,
    pub is_whole: bool,
}

pub fn parse(file: &Arc<SourceFile>, errors: &mut Vec<Diagnostic>) -> Parsed {
    let mut documents = Vec::new();
    let failure = read_documents(file, &mut documents).err();
    documents.iter_mut().for_each(|document| tidy::tidy(document, errors));
    let is_whole = failure.is_none();
    errors.extend(failure);
    Parsed { documents, is_whole }
}

fn read_documents(file: &Arc<SourceFile>, documents: &mut Vec<Node>) -> Result<(), Diagnostic> {
    let text = prescan::prepare(file)?;
    let mut reading = Reading {
        text: &text,
        last: Place::of_char(file, 0),
        no_text: "".into(),
        values_left: text.len() + MAX_ALIASED_VALUES,
        refusal: None,
    };
    let passes = serde_yaml::Deserializer::from_str(&text).zip(serde_yaml::Deserializer::from_str(&text));
    for (first, second) in passes {
        let read = Shape { reading: &mut reading, depth: 0 }.deserialize(first).and_then(|mut node| {
            if !node.is_blank() {
                Spelling { reading: &mut reading, node: &mut node }.deserialize(second)?;
                documents.push(node);
            }
            Ok(())
        });
        // After an error the iterators never end.
        read.map_err(|error| {
            let message = reading.refusal.take().unwrap_or_else(|| error.to_string());
            super::syntax::explain(file, &message, error.location().map_or(0, |location| location.index()))
        })?;
    }
    Ok(())
}

struct Reading<'a> {
    text: &'a str,
    /// Where the latest scalar was, which stands in for those that cannot be placed.
    last: Place,
    no_text: Arc<str>,
    values_left: usize,
    refusal: Option<String>,
}

impl Reading<'_> {
    fn refuse<E: de::Error>(&mut self, message: String) -> E {
        E::custom(self.refusal.insert(message))
    }

    fn spend<E: de::Error>(&mut self, values: usize) -> Result<(), E> {
        let too_many = || format!("aliases expand to more than {MAX_ALIASED_VALUES} values");
        self.values_left = self.values_left.checked_sub(values).ok_or_else(|| self.refuse(too_many()))?;
        Ok(())
    }
}

/// The first pass: lists, maps, tags, and what each scalar looks like.
struct Shape<'r, 'a> {
    reading: &'r mut Reading<'a>,
    depth: usize,
}

impl<'a> Shape<'_, 'a> {
    fn inner(&mut self) -> Shape<'_, 'a> {
        Shape { reading: self.reading, depth: self.depth + 1 }
    }

    fn node<E>(self, body: Body) -> Result<Node, E> {
        Ok(Node { place: self.reading.last.clone(), tag: None, body })
    }

    fn scalar<E>(self, looks: Looks) -> Result<Node, E> {
        let text = self.reading.no_text.clone();
        self.node(Body::Scalar(Scalar { text, looks }))
    }
}

impl<'de> DeserializeSeed<'de> for Shape<'_, '_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        if self.depth > MAX_DEPTH {
            return Err(self.reading.refuse(prescan::too_deep()));
        }
        self.reading.spend(1)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Shape<'_, '_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        self.scalar(Looks::Empty)
    }

    fn visit_none<E>(self) -> Result<Node, E> {
        self.scalar(Looks::Empty)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node, E> {
        self.scalar(Looks::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Node, E> {
        self.scalar(Looks::Integer(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Node, E> {
        self.scalar(Looks::Integer(number as f64))
    }

    fn visit_i128<E>(self, number: i128) -> Result<Node, E> {
        self.scalar(Looks::Integer(number as f64))
    }

    fn visit_u128<E>(self, number: u128) -> Result<Node, E> {
        self.scalar(Looks::Integer(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Node, E> {
        self.scalar(Looks::Float(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.reading.spend(text.len() / BYTES_PER_VALUE)?;
        self.scalar(Looks::Bare)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self.inner())? {
            items.push(item);
        }
        self.node(Body::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Node, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(self.inner())? {
            entries.push((key, map.next_value_seed(self.inner())?));
        }
        self.node(Body::Map(entries))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Node, A::Error> {
        let (name, content): (String, _) = tagged.variant()?;
        self.reading.spend(name.len() / BYTES_PER_VALUE)?;
        let tag = match &*name {
            "mul" => Tag::Mul,
            "add" => Tag::Add,
            "append" => Tag::Append,
            "remove" | prescan::SHORT_REMOVE => Tag::Remove,
            other => Tag::Unknown(other.into()),
        };
        Ok(Node { tag: Some(tag), ..content.newtype_variant_seed(self)? })
    }
}

/// The second pass: fills in the text and the place of each node of the first.
struct Spelling<'r, 'a> {
    reading: &'r mut Reading<'a>,
    node: &'r mut Node,
}

impl<'de> DeserializeSeed<'de> for Spelling<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.node.place = self.reading.last.clone();
        match self.node.body {
            Body::Scalar(_) => deserializer.deserialize_str(self),
            Body::List(_) => deserializer.deserialize_seq(self),
            Body::Map(_) => deserializer.deserialize_map(self),
        }
    }
}

impl<'de> Visitor<'de> for Spelling<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the same value again")
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        let Body::Scalar(scalar) = &mut self.node.body else { return Ok(()) };
        let source = self.reading.text;
        // Text with escapes or on several lines is a copy, which lies outside the source.
        let span = source.substr_range(text);
        let after = span.map(|span| &source[span.end..]);
        if scalar.looks == Looks::Bare && after.is_none_or(|after| after.starts_with(['"', '\''])) {
            scalar.looks = Looks::Quoted;
        }
        if let Some(span) = span.filter(|_| !text.is_empty()) {
            self.node.place.span = span.into();
            self.reading.last.span = self.node.place.span.clone();
        }
        scalar.text = text.into();
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Body::List(items) = &mut self.node.body else { return Ok(()) };
        for node in items.iter_mut() {
            list.next_element_seed(Spelling { reading: self.reading, node })?;
        }
        if let Some(first) = items.first() {
            self.node.place = first.place.clone();
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Body::Map(entries) = &mut self.node.body else { return Ok(()) };
        for (key, node) in entries.iter_mut() {
            map.next_key_seed(Spelling { reading: self.reading, node: key })?;
            map.next_value_seed(Spelling { reading: self.reading, node })?;
        }
        if let Some((first, _)) = entries.first() {
            self.node.place = first.place.clone();
        }
        Ok(())
    }
}
