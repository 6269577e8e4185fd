//! What YAML asks of a tree beyond its syntax: distinct keys, `<<` merges and known tags.

use rustc_hash::FxHashMap;

use super::node::{Body, Looks, Node, Tag, given_twice};
use super::{Diagnostic, Place};
use crate::schema::{Escape, suggest};

/// Reports what is wrong under `node`, and leaves every map with distinct scalar keys.
pub fn tidy(node: &mut Node, errors: &mut Vec<Diagnostic>) {
    if let Some(Tag::Unknown(name)) = &node.tag {
        let help = suggest(&format!("!{name}"), ["!mul", "!add", "!append", "!remove"]);
        errors.push(node.error(format!("unknown tag `!{}`", name.escaped())).help(help));
    }
    match &mut node.body {
        Body::Scalar(_) => {}
        Body::List(items) => items.iter_mut().for_each(|item| tidy(item, errors)),
        Body::Map(entries) => tidy_map(entries, errors),
    }
}

fn tidy_map(entries: &mut Vec<(Node, Node)>, errors: &mut Vec<Diagnostic>) {
    let mut seen: FxHashMap<_, Place> = FxHashMap::default();
    let mut merged = Vec::new();
    entries.retain_mut(|(key, value)| {
        tidy(value, errors);
        let (Body::Scalar(name), None) = (&key.body, &key.tag) else {
            errors.push(key.error("a key must be text or a number, with no tag"));
            return false;
        };
        if &*name.text == "<<" && name.looks != Looks::Quoted {
            for source in value.one_or_many() {
                match &source.body {
                    Body::Map(entries) => merged.extend_from_slice(entries),
                    _ => errors.push(source.expected("<<", "a map or a list of maps")),
                }
            }
            return false;
        }
        if let Some(first) = seen.get(&name.text) {
            errors.push(given_twice(&name.text, first, &key.place));
            return false;
        }
        seen.insert(name.text.clone(), key.place.clone());
        true
    });
    // The map's own keys win, then those of the earlier source.
    merged.retain(|(key, _)| seen.insert(key.text().into(), key.place.clone()).is_none());
    entries.append(&mut merged);
}
