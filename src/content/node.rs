//! YAML as a tree in which every node knows its place.

use std::sync::Arc;

use super::{Diagnostic, Place, scalar};
use crate::schema::{Context, Escape, Fill, Kind, Type, Value, conform, suggest};

#[derive(Clone, Debug)]
pub struct Node {
    /// A list or a map is where its first scalar is; an empty value is where its key is.
    pub place: Place,
    pub tag: Option<Tag>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub enum Body {
    Scalar(Scalar),
    List(Vec<Node>),
    /// The keys are distinct scalars.
    Map(Vec<(Node, Node)>),
}

#[derive(Clone, Debug)]
pub struct Scalar {
    /// As it was written, for the schema to decide its type.
    pub text: Arc<str>,
    pub looks: Looks,
}

/// What a scalar is to YAML 1.2, where no schema has a say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Looks {
    Empty,
    Bool(bool),
    Integer(f64),
    Float(f64),
    Bare,
    Quoted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tag {
    Mul,
    Add,
    Append,
    Remove,
    Unknown(Arc<str>),
}

impl Node {
    /// Whether nothing was written, or `null`.
    pub fn is_empty(&self) -> bool {
        self.tag.is_none() && self.is_blank()
    }

    /// Whether nothing but a tag was written.
    pub fn is_blank(&self) -> bool {
        matches!(self.body, Body::Scalar(Scalar { looks: Looks::Empty, .. }))
    }

    /// An empty value with this node's place and tag.
    pub fn blanked(&self) -> Self {
        let body = Body::Scalar(Scalar { text: "".into(), looks: Looks::Empty });
        Self { place: self.place.clone(), tag: self.tag.clone(), body }
    }

    /// A scalar as it was written; nothing for a list or a map.
    pub fn text(&self) -> &str {
        if let Body::Scalar(scalar) = &self.body { &scalar.text } else { "" }
    }

    pub fn entries(&self) -> &[(Node, Node)] {
        if let Body::Map(entries) = &self.body { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|(known, _)| known.text() == key).map(|(_, value)| value)
    }

    /// The items of a list, or else the node itself unless it is blank.
    pub fn one_or_many(&self) -> &[Node] {
        match &self.body {
            Body::List(items) => items,
            _ if self.is_blank() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The first node, this one or one inside it, that passes `test`.
    pub fn find(&self, test: &impl Fn(&Node) -> bool) -> Option<&Node> {
        match &self.body {
            _ if test(self) => Some(self),
            Body::Scalar(_) => None,
            Body::List(items) => items.iter().find_map(|item| item.find(test)),
            Body::Map(entries) => entries.iter().find_map(|(_, value)| value.find(test)),
        }
    }

    pub fn has_tags(&self) -> bool {
        self.find(&|node| node.tag.is_some()).is_some()
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self.place.clone())
    }

    pub fn expected(&self, name: &str, wanted: &str) -> Diagnostic {
        let error =
            self.error(format!("{name}: expected {wanted}, found {}", self.outline(&Kind::Any).describe()));
        error.help(missing_space(self.text()))
    }

    /// The values that a map has for `keys`, unless they are empty. Any other key is an error.
    pub fn fields<const N: usize>(
        &self,
        what: &str,
        keys: [&str; N],
        errors: &mut Vec<Diagnostic>,
    ) -> [Option<&Node>; N] {
        if !matches!(self.body, Body::Map(_)) {
            errors.push(self.expected(what, &format!("a map with the keys {}", keys.join(", "))));
        }
        for (key, _) in self.entries().iter().filter(|(key, _)| !keys.contains(&key.text())) {
            let message = format!("unknown key `{}` in {what}", key.text().escaped());
            errors.push(key.error(message).help(suggest(key.text(), keys)));
        }
        keys.map(|key| self.get(key).filter(|value| !value.is_empty()))
    }

    /// The node as a scalar of this kind, which is called `name` in an error.
    pub fn read(&self, kind: Kind, name: &str, errors: &mut Vec<Diagnostic>) -> Option<Value> {
        if self.tag.is_some() {
            errors.push(self.error(format!("`{name}` takes no tag")));
            return None;
        }
        self.read_untagged(kind, name, errors)
    }

    /// As [`Node::read`], for a caller that has dealt with the tag.
    pub fn read_untagged(&self, kind: Kind, name: &str, errors: &mut Vec<Diagnostic>) -> Option<Value> {
        let value = self.outline(&kind);
        conform(&Type::from(kind), value, Context { fill: Fill::Nothing, templates: None })
            .map_err(|found| errors.extend(found.iter().map(|mismatch| self.error(mismatch.at(name)))))
            .ok()
    }

    pub fn read_text(&self, name: &str, errors: &mut Vec<Diagnostic>) -> Option<String> {
        self.read(Kind::Text, name, errors)?.as_text().map(str::to_owned)
    }

    /// A scalar's value; of a list or a map, just enough to tell which it is.
    fn outline(&self, kind: &Kind) -> Value {
        match &self.body {
            Body::Scalar(given) => scalar::read(given, kind),
            Body::List(items) => Value::List(items.iter().take(1).map(|_| Value::Null).collect()),
            Body::Map(_) => Value::Map(Vec::new()),
        }
    }
}

/// Help for text such as `max:3`, which was meant to be a key and a value.
pub fn missing_space(text: &str) -> Option<String> {
    text.contains(':').then(|| "a `:` needs a space after it".to_owned())
}

/// The error for a name that stands twice where it may stand once.
pub fn given_twice(name: &str, first: &Place, second: &Place) -> Diagnostic {
    Diagnostic::new(format!("`{}` is given twice", name.escaped()))
        .at(second.clone())
        .also(first.clone(), "first given here")
        .help("keep one, or join the two".to_owned())
}
