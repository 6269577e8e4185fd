//! One number that stands for a whole world.

use bytemuck::{NoUninit, cast_slice};
use xxhash_rust::xxh3::xxh3_64;

use super::wire::Wire;
use super::{Column, Entities, Snapshot, Table};

impl Snapshot {
    /// Covers all that bears on how the game goes on. The fields that it leaves out say so.
    pub fn hash(&self) -> u64 {
        let Self { tick, random, entities, tables, timers, timers_booked, events, marks, grids, .. } = self;
        let out = &mut Vec::new();
        tick.write(out);
        random.write(out);
        write_entities(entities, out);
        (tables.len() as u64).write(out);
        tables.iter().for_each(|table| write_table(table, out));
        timers.write(out);
        timers_booked.write(out);
        events.write(out);
        marks.write(out);
        for (name, grid) in grids {
            name.write(out);
            (grid.width, grid.height).write(out);
            write_digest(&grid.costs, out);
        }
        xxh3_64(out)
    }
}

/// Long runs of numbers are hashed where they lie, not copied.
fn write_digest<T: NoUninit>(numbers: &[T], out: &mut Vec<u8>) {
    xxh3_64(cast_slice(numbers)).write(out);
}

fn write_entities(entities: &Entities, out: &mut Vec<u8>) {
    let Entities { generations, kinds, births, created, free, templates } = entities;
    write_digest(generations, out);
    write_digest(kinds, out);
    write_digest(births, out);
    write_digest(free, out);
    (*created, templates.len() as u64).write(out);
    templates.iter().for_each(|template| template.id.write(out));
}

fn write_table(table: &Table, out: &mut Vec<u8>) {
    let Table { name, version: _, fields, slots, columns, overrides } = table;
    name.write(out);
    write_digest(slots, out);
    (fields.len() as u64).write(out);
    for (field, column) in fields.iter().zip(columns) {
        field.name.write(out);
        match column {
            Column::Cells(cells) => write_digest(cells, out),
            Column::Values(values) => values.write(out),
        }
    }
    overrides.write(out);
}
