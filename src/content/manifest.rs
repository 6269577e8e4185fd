//! `mod.yaml`.

use std::sync::Arc;

use super::node::{Body, Looks, Node, Scalar};
use super::{Diagnostic, Place, SourceFile, yaml};
use crate::schema::{Kind, Range};

pub const TICK_RATES: Range = Range { min: 0.001, max: 1_000_000.0 };

#[derive(Default)]
pub struct Manifest {
    pub name: Option<String>,
    pub version: Option<String>,
    pub depends: Vec<(String, Place)>,
    pub tick_rate: Option<f64>,
    pub settings: Vec<(Node, Node)>,
}

impl Manifest {
    pub fn parse(file: &Arc<SourceFile>, errors: &mut Vec<Diagnostic>) -> Self {
        let mut manifest = Self::default();
        let documents = yaml::parse(file, errors).documents;
        if let Some(extra) = documents.get(1) {
            errors.push(
                extra.error("a manifest is one document").help("put templates under entities/".to_owned()),
            );
        }
        let Some(document) = documents.first() else { return manifest };
        let keys = ["name", "version", "depends", "tick_rate", "settings"];
        let [name, version, depends, tick_rate, settings] = document.fields("a manifest", keys, errors);
        manifest.name = name.and_then(|node| mod_name(node, errors));
        manifest.version = version.and_then(|node| node.read_text("version", errors));
        let depends = depends.map_or(&[][..], Node::one_or_many).iter().filter(|node| !node.is_empty());
        manifest.depends = depends
            .filter_map(|node| Some((node.read_text("depends", errors)?, node.place.clone())))
            .collect();
        manifest.tick_rate =
            tick_rate.and_then(|node| node.read(Kind::Number(TICK_RATES), "tick_rate", errors)?.as_number());
        let is_nan = |node: &Node| matches!(node.body, Body::Scalar(Scalar { looks: Looks::Float(n), .. }) if n.is_nan());
        errors.extend(
            settings.and_then(|node| node.find(&is_nan)).map(|nan| nan.error("a setting cannot be NaN")),
        );
        match settings.map(|node| (node, &node.body)) {
            Some((node, _)) if node.has_tags() => {
                let tagged = node.find(&|inner| inner.tag.is_some()).unwrap_or(node);
                errors.push(tagged.error("settings take no tags").help("give the whole new value".to_owned()))
            }
            Some((_, Body::Map(entries))) => manifest.settings = entries.clone(),
            Some((node, _)) => errors.push(node.expected("settings", "a map of names and values")),
            None => {}
        }
        manifest
    }
}

fn mod_name(node: &Node, errors: &mut Vec<Diagnostic>) -> Option<String> {
    let name = node.read_text("name", errors)?;
    if name.is_empty() || name.contains(['/', '\\']) || name.contains(char::is_control) {
        errors.push(node.error("a mod's name must be one that a folder could have"));
        return None;
    }
    Some(name)
}
