mod diff;
mod file;
mod migrate;

use super::*;
use crate::schema::{EntityId, Field, Kind, Range, Type, Value};

const NUMBER: Kind = Kind::Number(Range::ALL);
const INT: Kind = Kind::Int(Range::ALL);

fn field(name: &str, ty: impl Into<Type>) -> Field {
    Field { name: name.into(), ty: ty.into() }
}

fn boxed(ty: impl Into<Type>) -> Box<Type> {
    Box::new(ty.into())
}

fn n(number: impl Into<f64>) -> Value {
    Value::Number(number.into())
}

fn choice(values: &[&str]) -> Kind {
    Kind::Enum(values.iter().map(|&value| value.into()).collect())
}

fn table(name: &str, slots: &[u32], columns: Vec<(Field, Vec<Value>)>) -> Table {
    let column = |(field, values): &(Field, Vec<Value>)| match field.ty.is_inline() {
        true => Column::Cells(values.iter().map(|value| field.ty.to_cell(value)).collect()),
        false => Column::Values(values.clone()),
    };
    Table {
        name: name.into(),
        version: 1,
        slots: slots.into(),
        columns: columns.iter().map(column).collect(),
        fields: columns.into_iter().map(|(field, _)| field).collect(),
        overrides: Vec::new(),
    }
}

/// A wolf in slot 1, a hare in slot 3, a bare entity in slot 4, and something in every section.
fn sample() -> Snapshot {
    let meal = |what: &str| Value::record([("what", what.into())]);
    let meals = Kind::List(boxed(Type::record([field("what", Kind::Text)])));
    let mut beast = table(
        "Beast",
        &[1, 3],
        vec![
            (field("heat", NUMBER), vec![n(37), n(-0.0)]),
            (field("meals", meals), vec![Value::List(vec![meal("deer"), meal("hare")]), Value::List(vec![])]),
            (field("mood", choice(&["calm", "angry"])), vec!["angry".into(), "calm".into()]),
            (field("prey", Kind::Entity), vec![n(3), Value::Nil]),
        ],
    );
    beast.overrides = vec![(3, Value::record([("speed", n(9))]))];
    let odd = Value::map([
        (n(f64::NEG_INFINITY), n(f64::INFINITY)),
        (n(((1u64 << 48) - 1) as f64), n(-0.0)),
        (b"\xff\0".as_slice().into(), Value::Null),
        (true.into(), "é".into()),
    ]);
    let stock = Kind::Map(boxed(Kind::Key), boxed(Kind::Optional(boxed(INT))));
    let weather = table(
        "Weather",
        &[0],
        vec![
            (field("odd", Kind::Any), vec![odd]),
            (field("omen", Kind::Template), vec!["hare".into()]),
            (field("stock", stock), vec![Value::map([(n(7), n(1))])]),
            (field("wet", Kind::Bool), vec![true.into()]),
        ],
    );
    let message = |slot| Message { target: Some(EntityId::new(slot, 0)), name: "wake".into(), data: n(1) };
    let stamp = |id: &str| TemplateStamp { id: id.into(), components: vec!["Beast".into()] };
    Snapshot {
        mods: vec![ModStamp { name: "wolves".into(), version: "1.0.0".into() }],
        seed: 5,
        settings: vec![("packs".into(), "3".into())],
        clocks: super::SavedClocks { base: 300, increment: 2, left: vec![250, 17] },
        tick: 10,
        random: [1, 2, 3, u64::MAX],
        entities: Entities {
            generations: vec![0, 1, 0, 0],
            kinds: vec![2, Entities::EMPTY, 3, Entities::NO_TEMPLATE],
            births: vec![0, 0, 2, 3],
            created: 4,
            free: vec![2],
            templates: vec![stamp("wolf"), stamp("hare")],
        },
        tables: vec![beast, weather],
        timers: vec![Timer { id: 2, due: 12, message: message(1) }],
        timers_booked: 2,
        events: vec![message(3)],
        marks: [("mourn".into(), vec![1])].into(),
        grids: [("land".into(), Grid { width: 3, height: 2, costs: vec![1; 6] })].into(),
        players: Value::List(vec![n(1)]),
    }
}

fn edited(edit: impl FnOnce(&mut Snapshot)) -> Snapshot {
    let mut snapshot = sample();
    edit(&mut snapshot);
    snapshot
}

fn cells(snapshot: &mut Snapshot, column: usize) -> &mut Vec<f64> {
    let Column::Cells(cells) = &mut snapshot.tables[0].columns[column] else { panic!("not cells") };
    cells
}

type Edit = fn(&mut Snapshot);
