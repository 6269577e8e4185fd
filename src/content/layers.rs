//! An entity's properties and components, as one document after another is laid on them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::node::{Body, Node, Tag, given_twice};
use super::overlay::{Overlay, Slot, Target, kind_of};
use super::resolver::Resolver;
use super::traced::Traced;
use super::{ComponentData, Diagnostic, Place};
use crate::schema::{ComponentId, Escape, Fill, Kind, Registry, Type, Value, did_you_mean};

const TEMPLATE_KEYS: [&str; 5] = ["id", "patch", "extends", "abstract", "components"];

/// A template's data before validation, with the place of every value.
#[derive(Clone, Debug, Default)]
pub struct Merged {
    /// By position among the registry's properties.
    pub(super) properties: BTreeMap<usize, Arc<Traced>>,
    pub(super) components: BTreeMap<ComponentId, Arc<Traced>>,
    /// A parent could not be found, so anything may be missing without that being a further mistake.
    pub(super) lacks_parent: bool,
    /// A component could not be found, and it may be one that another requires.
    lacks_component: bool,
}

impl Merged {
    /// Stands for an entity that could not be resolved, so that nothing more is said about it.
    pub(super) fn lost() -> Self {
        Self { lacks_parent: true, ..Self::default() }
    }

    pub(super) fn size(&self) -> usize {
        self.properties.values().chain(self.components.values()).map(|traced| traced.size()).sum()
    }

    /// Lays a template's or a patch's document on top.
    pub(super) fn apply(&mut self, resolver: &mut Resolver<'_>, document: &Node) {
        let declared = resolver.registry.properties();
        for (key, node) in document.entries() {
            if key.text() == "components" {
                self.apply_components(resolver, node);
            } else if TEMPLATE_KEYS.contains(&key.text()) {
                continue;
            } else if let Some(at) = declared.iter().position(|property| &*property.name == key.text()) {
                let base = self.properties.get(&at).map(Arc::as_ref);
                let target = Target { ty: &declared[at].ty, slot: Slot::Field, key, base };
                let traced = Overlay { resolver, lacks_parent: self.lacks_parent }.apply(target, node);
                self.properties.insert(at, Arc::new(traced));
            } else {
                let error = unknown_property(resolver, key);
                resolver.errors.push(error);
            }
        }
    }

    /// Lays the value of a `components` key on top, and returns each component that it names with its data.
    pub(super) fn apply_components(
        &mut self,
        resolver: &mut Resolver<'_>,
        node: &Node,
    ) -> BTreeMap<ComponentId, Node> {
        let (registry, errors_before) = (resolver.registry, resolver.errors.len());
        let mut entries = Vec::new();
        for (key, node) in component_entries(node, &mut resolver.errors) {
            match registry.find(key.text()) {
                Some(id) => entries.push((id, key, node)),
                None => {
                    let help =
                        resolver.may_suggest(registry.ids().len()).then(|| registry.suggest(key.text()));
                    let message = format!("unknown component `{}`", key.text().escaped());
                    resolver.errors.push(key.error(message).help(help.flatten()));
                }
            }
        }
        // Removals go first, so that one document can put a base in the place of its variant.
        entries.sort_by_key(|(_, _, node)| !is_removal(node));
        let mut named: BTreeMap<ComponentId, (Node, Node)> = BTreeMap::new();
        for (id, key, node) in entries {
            let id = self.meant(id, registry);
            if let Some((first, _)) = named.get(&id) {
                resolver.errors.push(given_twice(key.text(), &first.place, &key.place));
                continue;
            } else if is_removal(&node) {
                self.components.remove(&id);
            }
            named.insert(id, (key, node));
        }
        self.lacks_component |= resolver.errors.len() > errors_before;
        for (&id, (key, node)) in named.iter().filter(|(_, (_, node))| !is_removal(node)) {
            let base = self.components.get(&id).map(Arc::as_ref);
            if base.is_none() || !node.is_empty() {
                let target = Target { ty: registry.input_type(id), slot: Slot::Field, key, base };
                let traced = Overlay { resolver, lacks_parent: self.lacks_parent }.apply(target, node);
                self.components.insert(id, Arc::new(traced));
            }
        }
        named.into_iter().map(|(id, (_, node))| (id, node)).collect()
    }

    /// A base's name means the variant of it that the entity has, as it does in scripts.
    fn meant(&self, id: ComponentId, registry: &Registry) -> ComponentId {
        let variant = self.components.keys().find(|&&present| registry.answers_to(present, id));
        variant.copied().filter(|_| !self.components.contains_key(&id)).unwrap_or(id)
    }

    /// One component's data, if it is valid. What will be spawned must also have its required fields.
    pub(super) fn component(
        &self,
        resolver: &mut Resolver<'_>,
        id: ComponentId,
        spawns: bool,
    ) -> Option<ComponentData> {
        let (traced, registry) = (self.components.get(&id)?, resolver.registry);
        let (name, ty) = (&registry.schema(id).name, registry.input_type(id));
        let value = if traced.is_absent() { no_data(ty) } else { traced.value() };
        if spawns && !self.lacks_parent {
            resolver.validate(name, ty, traced, value.clone(), Fill::Defaults)?;
        }
        let given = resolver.validate(name, ty, traced, value, Fill::Nothing)?;
        (!self.lacks_parent).then(|| ComponentData { component: id, given, place: traced.key.clone() })
    }

    /// The valid properties that were given, and the declared defaults of the others.
    pub(super) fn property_values(&self, resolver: &mut Resolver<'_>, owner: &Place, spawns: bool) -> Value {
        // The templates past the limit of values must cost nothing.
        if self.lacks_parent && self.properties.is_empty() {
            return Value::Map(Vec::new());
        }
        let is_final = spawns && !self.lacks_parent;
        let fill = if is_final { Fill::Defaults } else { Fill::Nothing };
        Value::map(resolver.registry.properties().iter().enumerate().map(|(at, property)| {
            let (name, ty) = (&property.name, &property.ty);
            let value = match self.properties.get(&at).filter(|traced| !traced.is_absent()) {
                Some(traced) => resolver.validate(name, ty, traced, traced.value(), fill).unwrap_or_default(),
                None if ty.required && is_final => {
                    let error = Diagnostic::new(format!("missing property `{name}`")).at(owner.clone());
                    resolver.errors.push(error.help(format!("give `{name}` {ty}")));
                    Value::Nil
                }
                None => ty.default.clone(),
            };
            (Value::Text(name.clone()), value)
        }))
    }

    /// Reports components that cannot be one entity's. `owner` is the template or the spawn that has them.
    pub(super) fn check_together(&self, resolver: &mut Resolver<'_>, owner: &Place) {
        if self.lacks_parent || self.lacks_component {
            return;
        }
        let ids: Vec<_> = self.components.keys().copied().collect();
        for (id, message) in resolver.registry.conflicts(&ids) {
            let error = Diagnostic::new(message).at(self.components[&id].key.clone());
            resolver.errors.push(error.also(owner.clone(), "in this entity"));
        }
    }
}

fn is_removal(node: &Node) -> bool {
    node.tag == Some(Tag::Remove) && node.is_blank()
}

/// What a component gets when only its name is written.
fn no_data(ty: &Type) -> Value {
    match kind_of(ty) {
        Kind::Record(_) | Kind::Any if ty.default.is_nil() => Value::Map(Vec::new()),
        _ => ty.default_value(),
    }
}

fn unknown_property(resolver: &mut Resolver<'_>, key: &Node) -> Diagnostic {
    let (name, registry) = (key.text(), resolver.registry);
    let known = registry.properties().iter().map(|property| &*property.name).chain(TEMPLATE_KEYS);
    let close = resolver
        .may_suggest(registry.properties().len())
        .then(|| did_you_mean(name, known.chain(["scenario"])));
    let help = match close.flatten() {
        _ if registry.find(name).is_some() => {
            format!("`{name}` is a component: indent it under `components:`")
        }
        _ if name == "spawn" => "a scenario starts with `scenario: NAME`".into(),
        Some(close) => close,
        None => format!("a script declares it with tm.property({}, ...)", name.quoted()),
    };
    key.error(format!("unknown property `{}`", name.escaped())).help(help)
}

/// The names and data in a map of components, or in a list of names and one-key maps.
fn component_entries(node: &Node, errors: &mut Vec<Diagnostic>) -> Vec<(Node, Node)> {
    let is_appended_list = node.tag == Some(Tag::Append) && matches!(node.body, Body::List(_));
    if node.tag.is_some() && !is_appended_list {
        errors.push(node.error("`components` takes no tag: put it after a component's name"));
        return Vec::new();
    }
    if let Body::Map(entries) = &node.body {
        return entries.clone();
    }
    let mut entries = Vec::new();
    for item in node.one_or_many().iter().filter(|item| !item.is_empty()) {
        match (&item.body, item.entries()) {
            (Body::Scalar(_), _) => entries.push((item.clone(), item.blanked())),
            (_, [only]) => entries.push(only.clone()),
            (_, [(name, _), (second, _), ..]) => {
                let help = format!(
                    "indent it further if it is a field of `{}`, or else start it with `- `",
                    name.text()
                );
                errors.push(second.error("each item of a list of components has one key").help(help));
            }
            _ => errors.push(item.expected("components", "a component's name")),
        }
    }
    entries
}
