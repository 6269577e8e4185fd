use std::borrow::Cow;

use super::*;
use crate::content::{Catalog, ComponentData, Diagnostic, Diagnostics, Place, SourceFile, Template};
use crate::schema::{ComponentSchema, Registry};

type Migrate = fn(u32, Value) -> Result<Value, Diagnostics>;

/// Declarations that a test edits before it carries the sample over to them.
pub struct Content {
    schemas: Vec<ComponentSchema>,
    /// Each template's id, and what it gives `Beast`.
    templates: Vec<(&'static str, Value)>,
    mods: Vec<ModStamp>,
    hook: Option<Migrate>,
}

impl Content {
    pub fn sample() -> Self {
        let schema = |table: Table| ComponentSchema {
            is_resource: table.is_resource(),
            name: table.name,
            version: 1,
            config: vec![field("speed", NUMBER)],
            state: table.fields,
            ..Default::default()
        };
        let schemas = sample().tables.into_iter().map(schema).collect();
        let templates = vec![("wolf", Value::record([("speed", n(4))])), ("hare", Value::record([]))];
        Self { schemas, templates, mods: sample().mods, hook: None }
    }

    fn run<'a>(
        &self,
        saved: &'a Snapshot,
        loss: Loss,
    ) -> Result<(Cow<'a, Snapshot>, Vec<String>), Diagnostics> {
        let mut schemas = self.schemas.clone();
        schemas.iter_mut().for_each(|schema| schema.state.sort_by(|a, b| a.name.cmp(&b.name)));
        let registry = &Registry::new(schemas, Vec::new()).0;
        let file = SourceFile::new("", "", "");
        let place = Place { file, span: 0..0 };
        let mut catalog = Catalog::default();
        for (id, given) in &self.templates {
            let data = |component| ComponentData { component, given: given.clone(), place: place.clone() };
            catalog.ids.insert((*id).into());
            catalog.templates.push(Template {
                parents: Vec::new(),
                merged: Default::default(),
                id: (*id).into(),
                place: place.clone(),
                is_abstract: false,
                properties: Value::Nil,
                components: registry.named("Beast").map(data).into_iter().collect(),
            });
        }
        let target = Target {
            registry,
            catalog: &catalog,
            mods: &self.mods,
            migrates: &|_| self.hook.is_some(),
            place_of_hook: &|_| None,
            construct: &|_, _, _| None,
        };
        migrate(saved, &target, loss, &mut |_, version, data| self.hook.unwrap()(version, data))
    }

    /// Also checks that all that is dropped would have been refused.
    pub fn carry(&self, saved: &Snapshot) -> (Snapshot, Vec<String>) {
        let (result, dropped) = self.run(saved, Loss::Drop).unwrap();
        let refused = self.run(saved, Loss::Refuse).err().map(|mut errors| errors.0.remove(0).notes);
        assert_eq!(refused.unwrap_or_default(), dropped);
        (result.into_owned(), dropped)
    }
}

/// Asserts the lines of the diff from the sample, then those of what was dropped.
#[track_caller]
fn check(edit: impl FnOnce(&mut Content), changes: &[&str], dropped: &[&str]) {
    let mut content = Content::sample();
    edit(&mut content);
    let (result, lost) = content.carry(&sample());
    result.validate().unwrap();
    let found = sample().diff(&result).into_iter().map(|difference| difference.to_string());
    let found: Vec<_> =
        found.filter(|line| !line.starts_with("fields of") && !line.starts_with("hash")).collect();
    assert_eq!(found, changes);
    assert_eq!(lost, dropped);
    assert!(matches!(content.run(&result, Loss::Drop).unwrap().0, Cow::Borrowed(_)));
}

#[test]
fn unchanged_content_borrows() {
    assert!(matches!(Content::sample().run(&sample(), Loss::Refuse).unwrap().0, Cow::Borrowed(_)));
}

#[test]
fn a_new_field_takes_the_templates_value_or_its_default() {
    let edit = |c: &mut Content| {
        c.schemas[0].state.push(field("age", Type { default: n(2), ..INT.into() }));
        c.templates[0].1 = Value::record([("age", n(8))]);
    };
    check(edit, &["entity 1 (wolf) Beast.age: nil -> 8", "entity 3 (hare) Beast.age: nil -> 2"], &[]);
}

#[test]
fn values_that_fit_a_changed_type_are_kept() {
    check(|c| c.schemas[0].state[2] = field("mood", choice(&["sly", "angry", "calm"])), &[], &[]);
    check(|c| c.schemas[0].state[2] = field("mood", Kind::Text), &[], &[]);
    check(|c| c.schemas[0].state[0] = field("heat", Kind::Optional(boxed(NUMBER))), &[], &[]);
    check(|c| c.schemas[0].state[3] = field("prey", Type { default: n(1), ..Kind::Any.into() }), &[], &[]);
}

#[test]
fn fields_move_between_config_and_state() {
    let to_state = |c: &mut Content| {
        let speed = c.schemas[0].config.remove(0);
        c.schemas[0].state.push(speed);
    };
    let changes = [
        "entity 1 (wolf) Beast.speed: nil -> 4",
        "entity 3 (hare) Beast.speed: nil -> 9",
        "entity 3 (hare) override of Beast: {speed: 9} -> nil",
    ];
    check(to_state, &changes, &[]);
    let to_config = |c: &mut Content| {
        let mood = c.schemas[0].state.remove(2);
        c.schemas[0].config.push(mood);
    };
    let changes = [
        "entity 1 (wolf) Beast.mood: \"angry\" -> nil",
        "entity 1 (wolf) override of Beast: nil -> {mood: \"angry\"}",
        "entity 3 (hare) Beast.mood: \"calm\" -> nil",
    ];
    check(to_config, &changes, &[]);
}

#[test]
fn only_the_part_that_no_longer_fits_is_lost() {
    let meal = Type::record([field("what", choice(&["grass", "deer"])), field("size", INT)]);
    let changes = [
        "entity 1 (wolf) Beast.meals[1].size: nil -> 0",
        "entity 1 (wolf) Beast.meals[2].size: nil -> 0",
        "entity 1 (wolf) Beast.meals[2].what: \"hare\" -> \"grass\"",
    ];
    let lost = "what no longer fits `Beast.meals` (1 entity): meals[2].what: expected one of grass, deer, \
                found the text \"hare\"";
    check(|c| c.schemas[0].state[1] = field("meals", Kind::List(boxed(meal))), &changes, &[lost]);
}

#[test]
fn all_that_has_nowhere_to_go_is_in_one_list() {
    let mut content = Content::sample();
    content.mods.clear();
    content.templates.remove(0);
    content.schemas.remove(1);
    content.schemas[0].state.remove(0);
    content.schemas[0].config.clear();
    let (result, dropped) = content.carry(&sample());
    let expected = [
        "the mod `wolves` 1.0.0: it is not loaded",
        "all that came from the template `wolf` (1 entity): no file defines it",
        "the field `Beast.heat` (1 entity): it is not declared",
        "the field `Beast.speed` (1 entity): it is not declared",
        "the resource `Weather`: no script declares it",
    ];
    assert_eq!(dropped, expected);
    result.validate().unwrap();
    assert_eq!((result.entities.id(1), result.timers.len(), result.events.len()), (None, 0, 1));
}

#[test]
fn a_template_field_is_checked_against_the_new_templates() {
    let saved = edited(|s| s.tables[1].columns[1] = Column::Values(vec!["owl".into()]));
    let (_, dropped) = Content::sample().carry(&saved);
    assert_eq!(dropped, ["what no longer fits `Weather.omen`: omen: unknown template `owl`"]);
}

#[test]
fn data_of_a_newer_version_is_not_guessed_at() {
    let (result, dropped) = Content::sample().carry(&edited(|s| s.tables[0].version = 2));
    let expected =
        "the data of `Beast` (2 entities): it was saved by version 2, and the script declares version 1";
    assert_eq!((result.tables[0].value(0, 0), dropped), (n(0), vec![expected.to_owned()]));
}

#[test]
fn two_components_that_became_variants_cannot_share_an_entity() {
    let mut content = Content::sample();
    let zeal = ComponentSchema {
        name: "Zeal".into(),
        version: 1,
        extends: Some("Beast".into()),
        ..Default::default()
    };
    content.schemas.push(zeal);
    let (result, dropped) = content.carry(&edited(|s| s.tables.push(table("Zeal", &[3, 4], vec![]))));
    assert_eq!((&result.tables[2].slots[..], dropped.len()), (&[4][..], 1));
}

#[test]
fn the_hook_renames_and_drops_on_purpose() {
    let edit = |c: &mut Content| {
        c.schemas[0].version = 3;
        c.schemas[0].state[0].name = "warmth".into();
        c.hook = Some(|version, data| {
            assert_eq!(version, 1);
            let changes =
                [("warmth", data.field("heat").clone()), ("heat", Value::Nil), ("speed", Value::Nil)];
            Ok(Value::map(
                data.into_entries().into_iter().chain(changes.map(|(key, value)| (key.into(), value))),
            ))
        });
    };
    let changes = [
        "entity 1 (wolf) Beast.heat: 37 -> nil",
        "entity 1 (wolf) Beast.warmth: nil -> 37",
        "entity 3 (hare) Beast.heat: -0 -> nil",
        "entity 3 (hare) Beast.warmth: nil -> -0",
        "entity 3 (hare) override of Beast: {speed: 9} -> nil",
    ];
    check(edit, &changes, &[]);
}

#[test]
fn a_hook_that_fails_or_returns_nothing_is_an_error() {
    let mut content = Content::sample();
    content.schemas[0].version = 2;
    content.hook = Some(|_, _| Err(Diagnostic::new("no way").into()));
    assert!(content.run(&sample(), Loss::Drop).unwrap_err().to_string().contains("no way"));
    content.hook = Some(|_, _| Ok(Value::Nil));
    assert!(content.run(&sample(), Loss::Drop).unwrap_err().to_string().contains("return data"));
}
