//! A few files in, a catalog or diagnostics out, against schemas that need no Lua.

mod inheritance;
mod mods;
mod scenarios;
mod yaml;

use std::fs;

use tempfile::TempDir;

use super::{Catalog, ComponentData, Diagnostics, Documents, ModSet};
use crate::schema::{ComponentSchema, Field, Kind, Range, Registry, Type, Value};

fn field(name: &str, ty: impl Into<Type>) -> Field {
    Field { name: name.into(), ty: ty.into() }
}

fn registry() -> Registry {
    let with_default = |kind: Kind, default: Value| Type { default, ..kind.into() };
    let boxed = |kind: Kind| Box::new(Type::from(kind));
    let component = |name: &str, config| ComponentSchema { name: name.into(), config, ..Default::default() };
    let (int, number) = (Kind::Int(Range { min: 0.0, max: 1e6 }), Kind::Number(Range::ALL));
    let stock = Value::record([("wood", 1.0.into()), ("clay", 2.0.into())]);
    let misc = vec![
        field("data", Kind::Any),
        field("flag", Kind::Bool),
        field("key", Kind::Key),
        field("mood", Kind::Enum(vec!["calm".into(), "no".into(), 2.0.into()])),
        field("number", number.clone()),
        field("prey", Kind::Template),
        field("stock", with_default(Kind::Map(boxed(Kind::Key), boxed(number.clone())), stock)),
        field("tags", with_default(Kind::List(boxed(Kind::Text)), Value::List(vec!["wild".into()]))),
        field("text", Kind::Text),
    ];
    let schemas = vec![
        component("Health", vec![field("max", with_default(int, 10.0.into())), field("regen", number)]),
        ComponentSchema { requires: vec!["Health".into()], ..component("Hungry", Vec::new()) },
        component("Misc", misc),
        component("Named", vec![field("name", Type { required: true, ..Kind::Text.into() })]),
        ComponentSchema {
            extends: Some("Named".into()),
            ..component("ShipName", vec![field("name", Kind::Text), field("prefix", Kind::Text)])
        },
        ComponentSchema { constructed_from: Some(Kind::Any.into()), ..component("Free", Vec::new()) },
    ];
    let properties = vec![field("habitat", Kind::Text), field("size", with_default(Kind::Any, 1.0.into()))];
    let (registry, errors) = Registry::new(schemas, properties);
    assert!(errors.is_empty(), "{errors:?}");
    registry
}

fn write(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let root = TempDir::new().unwrap();
    for (path, bytes) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    root
}

fn load(root: &TempDir, names: &[&str], settings: &[(&str, &str)]) -> Result<ModSet, Diagnostics> {
    let names: Vec<_> = names.iter().map(|name| root.path().join(name).display().to_string()).collect();
    let settings: Vec<_> = settings.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    ModSet::load(&names, &settings)
}

struct Resolved {
    catalog: Catalog,
    errors: Diagnostics,
}

fn resolve_mods(files: &[(&str, impl AsRef<[u8]>)], names: &[&str]) -> Resolved {
    let (documents, mut errors) = Documents::parse(&load(&write(files), names, &[]).unwrap(), true);
    let (catalog, more) = Catalog::resolve(&documents, &registry());
    errors.extend(more.0);
    Resolved { catalog, errors }
}

fn resolve(yaml: &str) -> Resolved {
    resolve_mods(&[("m/entities/a.yaml", yaml)], &["m"])
}

fn describe(components: &[ComponentData]) -> String {
    let registry = registry();
    let each =
        components.iter().map(|data| format!("{} {}", registry.schema(data.component).name, data.given));
    each.collect::<Vec<_>>().join(" ")
}

impl Resolved {
    /// The components of a template, when nothing is wrong.
    fn template(&self, id: &str) -> String {
        assert!(self.errors.is_empty(), "{}", self.errors);
        describe(&self.catalog.templates.iter().find(|t| t.id.label() == id).unwrap().components)
    }

    /// Asserts that there is one error for each of `expected`, which holds its `line:column` and some of its words.
    #[track_caller]
    fn fails(&self, expected: &[(&str, &str)]) {
        assert_eq!(self.errors.0.len(), expected.len(), "{}", self.errors);
        for (error, (position, words)) in self.errors.0.iter().zip(expected) {
            let shown = Diagnostics::from(error.clone()).to_string();
            assert!(
                shown.contains(&format!(".yaml:{position}")) && shown.contains(words),
                "{words}: {shown}"
            );
        }
    }
}
