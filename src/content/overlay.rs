//! Lays one YAML value over what was inherited: maps merge by key, tags adjust, all else replaces.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::node::{Body, Node, Tag, given_twice};
use super::resolver::Resolver;
use super::traced::{Data, Entries, Traced};
use super::{Diagnostic, Place, scalar};
use crate::schema::{Context, Escape, Fill, Kind, Range, Type, Value, conform};

/// What a value is to the thing that holds it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    /// A declared field, which has a default.
    Field,
    /// An entry of a list or a map, which is there only if it is written.
    Item,
}

/// Where a value goes.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub ty: &'a Type,
    pub slot: Slot,
    pub key: &'a Node,
    pub base: Option<&'a Traced>,
}

pub struct Overlay<'r, 'a> {
    pub resolver: &'r mut Resolver<'a>,
    /// A parent is missing, so a value that is not there may only seem so.
    pub lacks_parent: bool,
}

/// The kind of a type's values, apart from nil.
pub fn kind_of(ty: &Type) -> &Kind {
    if let Kind::Optional(inner) = &ty.kind { kind_of(inner) } else { &ty.kind }
}

/// The key that `node` spells in a map of type `ty`.
pub fn key_in(ty: &Type, node: &Node) -> Value {
    match kind_of(ty) {
        Kind::Map(key, _) => scalar::read_key(node, &key.kind),
        Kind::Record(_) => scalar::read_key(node, &Kind::Text),
        _ => scalar::read_key(node, &Kind::Any),
    }
}

fn declared_default(ty: &Type) -> &Value {
    match &ty.kind {
        Kind::Optional(inner) if ty.default.is_nil() => declared_default(inner),
        _ => &ty.default,
    }
}

fn fits(ty: &Type, value: &Value) -> bool {
    conform(ty, value.clone(), Context { fill: Fill::Nothing, templates: None }).is_ok()
}

/// Whether a tag has nothing sound to start from. A list's items can be wrong and still be added to.
fn is_wrong(ty: &Type, base: &Traced) -> bool {
    match &base.data {
        Data::Broken => true,
        Data::Leaf(value) => !fits(ty, value),
        _ => false,
    }
}

impl Overlay<'_, '_> {
    pub fn apply(&mut self, target: Target<'_>, node: &Node) -> Traced {
        let written = target.base.filter(|base| !base.is_absent());
        let default = declared_default(target.ty);
        let default = (written.is_none() && !default.is_nil() && node.has_tags())
            .then(|| Traced::of_value(default, &node.place));
        let target = Target { base: written.or(default.as_ref()), ..target };
        // What is wrong already stays as it is, to be reported once, where it was written.
        if let Some(base) = target.base.filter(|base| {
            matches!(node.tag, Some(Tag::Mul | Tag::Add | Tag::Append)) && is_wrong(target.ty, base)
        }) {
            return base.clone();
        }
        let data = match &node.tag {
            None => self.untagged(target, node),
            Some(Tag::Unknown(_)) => Data::Broken,
            Some(Tag::Remove) if node.is_blank() => Data::Absent,
            Some(Tag::Remove) => self.fail(node.error("`!remove` takes no value").help(
                "it removes the key that it stands after; to shorten a list, write the new list".to_owned(),
            )),
            Some(Tag::Append) => self.append(target, node),
            Some(tag) => self.arithmetic(target, node, *tag == Tag::Mul),
        };
        let adjusted = written.filter(|_| node.tag.is_some());
        let adjusts = adjusted.map(|base| base.adjusts.as_ref().unwrap_or(&base.place).clone());
        Traced { adjusts, ..Traced::new(data, &target.key.place, &node.place) }
    }

    fn fail(&mut self, error: Diagnostic) -> Data {
        self.resolver.errors.push(error);
        Data::Broken
    }

    fn untagged(&mut self, target: Target<'_>, node: &Node) -> Data {
        match &node.body {
            Body::Scalar(_) if node.is_blank() => empty(target, &node.place),
            Body::Scalar(given) => {
                let value = scalar::read(given, &target.ty.kind);
                if self.is_known(target.ty, &value, node) { Data::Leaf(value) } else { Data::Broken }
            }
            Body::List(items) => Data::List(items.iter().map(|item| self.item(target.ty, item)).collect()),
            Body::Map(entries) => {
                let is_list = matches!(kind_of(target.ty), Kind::List(_));
                match entries.iter().find(|(_, value)| is_list && value.tag == Some(Tag::Remove)) {
                    Some((item, _)) => self.refuse_removal(item),
                    None => Data::Map(self.merge(target, entries)),
                }
            }
        }
    }

    /// False for the id of a template that does not exist.
    fn is_known(&mut self, ty: &Type, value: &Value, node: &Node) -> bool {
        *kind_of(ty) != Kind::Template || self.resolver.template(value, node).is_some()
    }

    fn item(&mut self, list: &Type, node: &Node) -> Arc<Traced> {
        Arc::new(match list.child(&Value::Number(1.0)) {
            Some(ty) if node.tag != Some(Tag::Remove) => {
                self.apply(Target { ty, slot: Slot::Item, key: node, base: None }, node)
            }
            Some(_) => Traced::new(self.refuse_removal(node), &node.place, &node.place),
            None => misplaced(node),
        })
    }

    fn refuse_removal(&mut self, item: &Node) -> Data {
        let error = item.error("`!remove` cannot take an item out of a list");
        self.fail(error.help("write the new list".to_owned()))
    }

    fn merge(&mut self, Target { ty: table, base, .. }: Target<'_>, entries: &[(Node, Node)]) -> Entries {
        let mut merged = match base.map(|base| &base.data) {
            Some(Data::Map(inherited)) => inherited.clone(),
            _ => Entries::default(),
        };
        let slot = if matches!(kind_of(table), Kind::Record(_)) { Slot::Field } else { Slot::Item };
        // Keys that are spelled differently can still be one, as `7` and `07` are.
        let mut seen = FxHashMap::default();
        for (key, node) in entries {
            let name = key_in(table, key);
            if let Some(first) = seen.insert(name.clone(), &key.place) {
                self.resolver.errors.push(given_twice(&name.label(), first, &key.place));
            }
            let is_known = !matches!(kind_of(table), Kind::Map(ty, _) if !self.is_known(ty, &name, key));
            let is_removal = node.tag == Some(Tag::Remove);
            let traced = match (kind_of(table), table.child(&name)) {
                _ if !is_known => Traced::new(Data::Broken, &key.place, &node.place),
                // Validation never sees a removed entry, so its key is checked here.
                (Kind::Map(ty, _), _) if is_removal && !fits(ty, &name) => {
                    self.resolver.errors.push(key.expected("bad key", &ty.to_string()));
                    Traced::new(Data::Absent, &key.place, &node.place)
                }
                (_, Some(ty)) => {
                    self.apply(Target { ty, slot, key, base: merged.get(&name).map(Arc::as_ref) }, node)
                }
                (_, None) => misplaced(key),
            };
            merged.insert(name, Arc::new(traced));
        }
        merged
    }

    fn append(&mut self, target: Target<'_>, node: &Node) -> Data {
        let mut items = match (kind_of(target.ty), target.base.map(|base| &base.data)) {
            (Kind::List(_) | Kind::Any, Some(Data::List(items))) => items.clone(),
            (Kind::List(_) | Kind::Any, None) => Vec::new(),
            _ => return self.misapplied(target, node, "`!append` needs a list"),
        };
        let untagged = Node { tag: None, ..node.clone() };
        items.extend(untagged.one_or_many().iter().map(|item| self.item(target.ty, item)));
        Data::List(items)
    }

    fn arithmetic(&mut self, target: Target<'_>, node: &Node, is_mul: bool) -> Data {
        let (tag, kind) = (if is_mul { "!mul" } else { "!add" }, kind_of(target.ty));
        let operand = node.read_untagged(Kind::Number(Range::ALL), tag, &mut self.resolver.errors);
        let Some(operand) = operand.and_then(|operand| operand.as_number()) else { return Data::Broken };
        // Multiplying an entry that a map lacks is a misspelled key rather than a wish for zero.
        let has_default = !target.ty.required && (target.slot == Slot::Field || !is_mul);
        let base = match target.base {
            Some(base) => base.value(),
            None if has_default => target.ty.default_value(),
            None => Value::Nil,
        };
        let result = match (kind, base.as_number()) {
            (Kind::Int(_), Some(base)) if is_mul => (base * operand).round(),
            (Kind::Number(_) | Kind::Any, Some(base)) if is_mul => base * operand,
            (Kind::Number(_) | Kind::Int(_) | Kind::Any, Some(base)) => base + operand,
            _ => return self.misapplied(target, node, &format!("`{tag}` needs a number")),
        };
        Data::Leaf(result.into())
    }

    fn misapplied(&mut self, target: Target<'_>, node: &Node, need: &str) -> Data {
        let has = match (target.base, kind_of(target.ty)) {
            (Some(base), _) => format!("is {}", base.value().describe()),
            (None, _) if self.lacks_parent => return Data::Broken,
            (None, Kind::Any | Kind::Number(_) | Kind::Int(_)) if node.tag != Some(Tag::Append) => {
                "has no value yet".into()
            }
            (None, _) => format!("takes {}", target.ty),
        };
        self.fail(node.error(format!("{need} to change, but `{}` {has}", target.key.text().escaped())))
    }
}

/// An empty value means the default, except inside plain data, where it is `tm.null`.
fn empty(Target { ty, slot, .. }: Target<'_>, place: &Place) -> Data {
    match (slot, kind_of(ty)) {
        // A record without fields can only be there or not, so naming it says that it is.
        (Slot::Field, Kind::Record(fields)) if fields.is_empty() => Data::Map(Entries::default()),
        (Slot::Field, _) => Data::Absent,
        (Slot::Item, Kind::Any) => Data::Leaf(Value::Null),
        (Slot::Item, Kind::Record(_)) if ty.default.is_nil() => Data::Map(Entries::default()),
        (Slot::Item, _) => Traced::of_value(&ty.default_value(), place).data,
    }
}

/// Stands for a value that its type has no room for, so that validation finds and words the mistake.
fn misplaced(node: &Node) -> Traced {
    Traced::new(Data::Leaf(Value::Null), &node.place, &node.place)
}
