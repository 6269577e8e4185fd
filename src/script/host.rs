//! The module `host`: what the runtime asks of Rust off its hot paths. These functions return mistakes as
//! text and never raise, so that a script only ever catches plain strings.

use std::rc::Rc;

use mlua::{FromLuaMulti, IntoLuaMulti, LightUserData, Lua, LuaString, Table};

use super::declarations::read_type;
use super::kernel::Kernel;
use super::reports::mismatch_text;
use super::schedule::schedule;
use super::watchdog::Halt;
use super::{Setup, ffi};
use crate::content::ModSet;
use crate::journal::Event;
use crate::schema::{
    ComponentId, ComponentSchema, EntityId, Fill, Kind, MAX_DEPTH, Registry, Type, conform, suggest,
};

struct Module<'a> {
    lua: &'a Lua,
    kernel: &'a Rc<Kernel>,
    table: Table,
}

impl Module<'_> {
    fn define<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Kernel, &Lua, A) -> R + 'static,
    ) -> mlua::Result<()> {
        let kernel = self.kernel.clone();
        self.table.set(name, self.lua.create_function(move |lua, args| Ok(function(&kernel, lua, args)))?)
    }
}

fn address<T>(shared: &T) -> LightUserData {
    LightUserData(std::ptr::from_ref(shared).cast_mut().cast())
}

fn component_ids(ids: Vec<u32>) -> Vec<ComponentId> {
    ids.into_iter().map(ComponentId).collect()
}

/// The type, and a mistake in its declaration.
fn type_of(kernel: &Kernel, lua: &Lua, declared: &mlua::Value) -> (Type, Option<String>) {
    let mut mistakes = Vec::new();
    let ty = match kernel.reader().read(lua, declared) {
        Ok(declared) => read_type(&declared, kernel.template_ids.get(), &mut mistakes),
        Err(mismatch) => return (Kind::Any.into(), Some(mismatch.message)),
    };
    (ty, mistakes.pop().map(|(mistake, _)| mistake.message))
}

pub fn module(lua: &Lua, kernel: &Rc<Kernel>, mods: &ModSet, setup: &Setup) -> mlua::Result<Table> {
    let host = Module { lua, kernel, table: lua.create_table()? };
    host.table.set("kernel", address(&**kernel))?;
    host.table.set("signals", address(kernel.state.borrow().signals()))?;
    host.table.set("directory", address(&**kernel.state.borrow().store.directory()))?;
    host.table.set("functions", ffi::table(lua)?)?;
    host.table.set("null", mlua::Value::NULL)?;
    host.table.set("max_depth", MAX_DEPTH)?;
    host.table.set("max_components", Registry::MAX_COMPONENTS)?;
    host.table.set("max_fields", ComponentSchema::MAX_FIELDS)?;
    host.table.set("max_per_entity", Registry::MAX_PER_ENTITY)?;
    host.table.set("max_entities", EntityId::MAX_SLOT)?;
    host.table.set("strict", setup.strict)?;
    host.table.set("jit", setup.jit)?;
    host.table.set("tick_rate", mods.tick_rate)?;
    host.table.set("settings", &mods.settings)?;

    host.define("print", |kernel, _, line: LuaString| {
        kernel.watchdog.excuse(|| kernel.output.borrow_mut()(&line.to_string_lossy()));
    })?;
    host.define("halt", |kernel, _, ()| kernel.watchdog.halt(Halt::Memory))?;
    host.define("lift_memory_limit", |_, lua, ()| drop(Kernel::unprofiled(lua, || lua.set_memory_limit(0))))?;
    host.define("refusal", |kernel, _, ()| kernel.refusal.take().map(|refusal| refusal.to_string()))?;
    host.define("suggest", |_, _, (wrong, known): (LuaString, Vec<LuaString>)| {
        suggest(&wrong.to_string_lossy(), known.iter().map(LuaString::to_string_lossy))
    })?;
    host.define("is_utf8", |_, _, text: LuaString| text.to_str().is_ok())?;
    host.define("show", |kernel, lua, value: mlua::Value| {
        kernel.reader().read(lua, &value).map_or_else(|mismatch| mismatch.message, |value| value.to_string())
    })?;

    host.define("type_mistake", |kernel, lua, declared: mlua::Value| type_of(kernel, lua, &declared).1)?;
    host.define("default_of", |kernel, lua, declared: mlua::Value| {
        let (ty, _) = type_of(kernel, lua, &declared);
        if ty.required { <_>::default() } else { ty.default_value() }
    })?;
    host.define("explain", |kernel, lua, (root, declared, value): (LuaString, mlua::Value, mlua::Value)| {
        let (root, (ty, _)) = (root.to_string_lossy(), type_of(kernel, lua, &declared));
        let value = kernel.reader().read(lua, &value).map_err(|mismatch| vec![mismatch]);
        match value.and_then(|value| conform(&ty, value, kernel.context(Fill::Defaults))) {
            Err(found) => mismatch_text(&root, &found[0]),
            Ok(_) => format!("{root}: expected {ty}"),
        }
    })?;
    host.define("stage", |kernel, lua, (id, template, given): (u32, u32, mlua::Value)| {
        kernel
            .stage(lua, ComponentId(id), template.checked_sub(1), &given)
            .err()
            .map(|problem| problem.text())
    })?;
    host.define("note_held", |kernel, _, tables: Table| {
        let addresses = tables.sequence_values::<Table>().flatten().map(|table| table.to_pointer().addr());
        kernel.held.replace(Some(Rc::new(addresses.collect())));
    })?;
    host.define("check_fields", |kernel, lua, exposed: Table| {
        let fields =
            exposed.pairs::<u32, [f64; 3]>().filter_map(Result::ok).map(|(_, [id, entity, cell])| {
                (ComponentId(id as u32), EntityId(entity as u64).slot(), cell as usize)
            });
        kernel.check_fields(lua, fields.collect()).err()
    })?;

    host.define("journal_work", |kernel, lua, ()| {
        kernel.record(lua, |history, store, heap| history.work(store, heap))
    })?;
    host.define("journal_log", |kernel, lua, (name, data, entity)| {
        kernel.record_event(lua, Event::Log, entity, &[("name", name), ("data", data)]);
    })?;
    host.define("journal_command", |kernel, lua, (seat, name, args, reason): (_, _, _, mlua::Value)| {
        let event = if reason.is_nil() { Event::CommandAccepted } else { Event::CommandRefused };
        kernel.record_event(
            lua,
            event,
            0.0,
            &[("seat", seat), ("command", name), ("args", args), ("reason", reason)],
        );
    })?;
    host.define("set_log_text", |kernel, _, (id, text): (u32, LuaString)| {
        let (mistake, help) = kernel.set_log_text(ComponentId(id), &text.to_string_lossy()).unzip();
        (mistake, help.flatten())
    })?;

    host.define("query", |kernel, _, (with, without): (Vec<u32>, Vec<u32>)| {
        kernel.state.borrow_mut().store.query(&component_ids(with), &component_ids(without)).0
    })?;
    host.define("watch", |kernel, _, (system, components): (LuaString, Vec<u32>)| {
        kernel.state.borrow_mut().marks.watch(system.to_string_lossy().into(), &component_ids(components))
    })?;
    host.define("schedule", |_, _, (count, before, after): (usize, Vec<[usize; 2]>, Vec<[usize; 2]>)| {
        let from_zero =
            |pairs: Vec<[usize; 2]>| pairs.iter().map(|[a, b]| (a - 1, b - 1)).collect::<Vec<_>>();
        let outcome = schedule(count, &from_zero(before), &from_zero(after));
        let is_cycle = outcome.is_err();
        (outcome.unwrap_or_else(|cycle| cycle).iter().map(|system| system + 1).collect::<Vec<_>>(), is_cycle)
    })?;
    Ok(host.table)
}
