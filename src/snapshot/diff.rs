//! Where two worlds differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::{Column, Grid, Message, Snapshot, Table};
use crate::schema::{EntityId, Escape, Path, Value};

/// One value that two snapshots disagree on. A side that lacks it has `Nil`.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub entity: Option<EntityId>,
    /// The id of the entity's template, or `Nil`.
    pub template: Value,
    /// A component, a resource, or a part of the world such as `tick` or `timers`. Empty for a whole entity.
    pub part: String,
    /// The field, and the keys that lead into it.
    pub path: Path,
    pub left: Value,
    pub right: Value,
}

/// As in `entity 3 (wolf) Hungry.meals[2]: "deer" -> "hare"`.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = [
            self.entity.map(|entity| format!("entity {entity}")),
            (!self.template.is_nil()).then(|| format!("({})", self.template.label())),
            (!self.part.is_empty()).then(|| format!("{}{}", self.part.escaped(), self.path)),
        ];
        let subject = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
        write!(f, "{subject}: {} -> {}", self.left, self.right)
    }
}

impl Snapshot {
    /// The world's own differences, then each entity's. It covers what the hash covers.
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        let mut differ = Differ { sides: [self, other], found: Vec::new() };
        differ.world();
        differ.entities();
        for (name, tables) in by_name(differ.sides.map(|side| side.tables.iter().map(|t| (&*t.name, t)))) {
            differ.table(name, tables);
        }
        for (name, grids) in by_name(differ.sides.map(|side| side.grids.iter().map(|(n, g)| (&**n, g)))) {
            differ.grid(name, grids);
        }
        if differ.found.is_empty() {
            // Equal values can be stored differently, as after an enum was reordered.
            differ.part("hash of equal values under different schemas", |side| hex(&[side.hash()]));
        }
        differ.found.sort_by_key(|difference| difference.entity.map(EntityId::slot));
        differ.found
    }
}

struct Differ<'a> {
    sides: [&'a Snapshot; 2],
    found: Vec<Difference>,
}

fn by_name<'a, T: Copy>(sides: [impl Iterator<Item = (&'a str, T)>; 2]) -> BTreeMap<&'a str, [Option<T>; 2]> {
    let mut pairs = BTreeMap::new();
    for (side, items) in sides.into_iter().enumerate() {
        items.for_each(|(name, item)| pairs.entry(name).or_insert([None; 2])[side] = Some(item));
    }
    pairs
}

fn number(count: impl Into<u64>) -> Value {
    Value::Number(count.into() as f64)
}

fn numbers(counts: &[u32]) -> Value {
    Value::List(counts.iter().copied().map(number).collect())
}

fn hex(words: &[u64]) -> Value {
    words.iter().map(|word| format!("{word:016x}")).collect::<String>().as_str().into()
}

fn message(message: &Message, due: Value) -> Value {
    let target = message.target.map_or(Value::Nil, |id| number(id.0));
    Value::record([
        ("name", (*message.name).into()),
        ("target", target),
        ("data", message.data.clone()),
        ("due", due),
    ])
}

fn template_of(snapshot: &Snapshot, slot: u32) -> Value {
    snapshot.entities.template_at(slot).map_or(Value::Nil, |at| snapshot.entities.templates[at].id.clone())
}

/// The state of the row in `slot`, or `Nil` without one.
fn row(table: &Table, slot: u32) -> Value {
    table.slots.binary_search(&slot).map_or(Value::Nil, |row| {
        Value::record(table.fields.iter().enumerate().map(|(at, field)| (&*field.name, table.value(at, row))))
    })
}

/// Whether two tables are equal to the bit: `==` on cells would take -0 for 0.
fn identical(a: &Table, b: &Table) -> bool {
    let same_bits = |columns: (&Column, &Column)| match columns {
        (Column::Cells(a), Column::Cells(b)) => a.iter().zip(b).all(|(a, b)| a.to_bits() == b.to_bits()),
        _ => true,
    };
    a == b && a.columns.iter().zip(&b.columns).all(same_bits)
}

impl Differ<'_> {
    /// Reports the innermost values that differ. `owner` is the side and the slot of the entity, if any.
    fn compare(&mut self, owner: (usize, u32), part: &str, path: &mut Vec<Value>, [left, right]: [Value; 2]) {
        if left == right {
            return;
        }
        if left.is_table() && right.is_table() {
            let known = self.found.len();
            let [a, b] = [&left, &right].map(|table| Value::Map(table.clone().into_entries()));
            let mut keys: Vec<_> = a.entries().chain(b.entries()).map(|(key, _)| key).collect();
            keys.sort_by(|a, b| a.key_order(b));
            keys.dedup_by(|a, b| a.key_order(b).is_eq());
            for key in keys {
                path.push(key.clone());
                self.compare(owner, part, path, [a.get(key).clone(), b.get(key).clone()]);
                path.pop();
            }
            if self.found.len() > known {
                return;
            }
        }
        let (side, slot) = (self.sides[owner.0], owner.1);
        let (entity, template) = (side.entities.id(slot), template_of(side, slot));
        self.found.push(Difference {
            entity,
            template,
            part: part.into(),
            path: Path(path.clone()),
            left,
            right,
        });
    }

    fn at_slot(&mut self, slot: u32, part: &str, values: [Value; 2]) {
        self.compare((0, slot), part, &mut Vec::new(), values);
    }

    fn part(&mut self, part: &str, read: impl Fn(&Snapshot) -> Value) {
        self.at_slot(0, part, self.sides.map(read));
    }

    fn world(&mut self) {
        self.part("tick", |side| number(side.tick));
        self.part("random state", |side| hex(&side.random));
        self.part("entities created", |side| number(side.entities.created));
        self.part("free slots", |side| numbers(&side.entities.free));
        self.part("timers booked", |side| number(side.timers_booked));
        self.part("timers", |side| {
            Value::map(
                side.timers
                    .iter()
                    .map(|timer| (number(timer.id), message(&timer.message, number(timer.due)))),
            )
        });
        self.part("events", |side| Value::List(side.events.iter().map(|e| message(e, Value::Nil)).collect()));
        self.part("marks", |side| {
            let set = |slots: &[u32]| Value::map(slots.iter().map(|&slot| (number(slot), true.into())));
            Value::record(side.marks.iter().map(|(system, slots)| (&**system, set(slots))))
        });
    }

    fn entities(&mut self) {
        let slots = self.sides[0].entities.kinds.len().max(self.sides[1].entities.kinds.len());
        for (at, slot) in (0..slots).zip(1..) {
            match self.sides.map(|side| side.entities.id(slot)) {
                [None, None] => {
                    let read = |side: &Snapshot| {
                        side.entities.generations.get(at).map_or(Value::Nil, |&n| number(n))
                    };
                    self.compare((0, 0), "generation of slot", &mut vec![number(slot)], self.sides.map(read));
                }
                [left, right] if left == right => {
                    self.at_slot(slot, "template", self.sides.map(|side| template_of(side, slot)));
                    self.at_slot(
                        slot,
                        "birth order",
                        self.sides.map(|side| number(side.entities.births[at])),
                    );
                }
                ids => {
                    for side in (0..2).filter(|&side| ids[side].is_some()) {
                        let tables = self.sides[side].tables.iter();
                        let mut values = [Value::Nil, Value::Nil];
                        values[side] = Value::record(tables.map(|table| (&*table.name, row(table, slot))));
                        self.compare((side, slot), "", &mut Vec::new(), values);
                    }
                }
            }
        }
    }

    fn table(&mut self, name: &str, tables: [Option<&Table>; 2]) {
        if let [Some(left), Some(right)] = tables {
            if identical(left, right) {
                return;
            }
            let names = |table: &Table| Value::record(table.fields.iter().map(|f| (&*f.name, true.into())));
            self.at_slot(0, &format!("fields of {name}"), [names(left), names(right)]);
        }
        let overrides = format!("override of {name}");
        for &slot in tables.iter().flatten().flat_map(|table| &table.slots).collect::<BTreeSet<_>>() {
            if self.sides[0].entities.id(slot) == self.sides[1].entities.id(slot) {
                self.at_slot(
                    slot,
                    name,
                    tables.map(|table| table.map_or(Value::Nil, |table| row(table, slot))),
                );
                let read = |table: Option<&Table>| table.map_or(Value::Nil, |t| t.override_of(slot).clone());
                self.at_slot(slot, &overrides, tables.map(read));
            }
        }
    }

    fn grid(&mut self, name: &str, grids: [Option<&Grid>; 2]) {
        let size =
            |grid: &Grid| Value::record([("width", number(grid.width)), ("height", number(grid.height))]);
        let (left, right) = match grids {
            [Some(left), Some(right)] if size(left) == size(right) => (left, right),
            _ => {
                let sizes = grids.map(|grid| grid.map_or(Value::Nil, size));
                return self.compare((0, 0), "grids", &mut vec![name.into()], sizes);
            }
        };
        let width = u64::from(left.width);
        for ((&a, &b), cell) in left.costs.iter().zip(&right.costs).zip(0..).filter(|((a, b), _)| a != b) {
            let path = &mut vec![name.into(), number(cell % width), number(cell / width)];
            self.compare((0, 0), "grids", path, [number(a), number(b)]);
        }
    }
}
