//! Hands plugins to `runtime/declaring/plugins.lua`, and reads components for a host.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::{Function, IntoLua, Lua, MultiValue, Table};

use super::commands::Order;
use super::layout::{Configs, Layouts};
use super::runner::{Failure, Notes, Run, Runner};
use super::system::Mode;
use super::{Component, Event, Plugin, Shape, System};
use crate::content::{Diagnostic, Diagnostics, ModSet};
use crate::schema::{EntityId, Field, Kind, Value};
use crate::script::Vm;
use crate::script::kernel::Kernel;
use crate::script::reports::mismatch_text;
use crate::store::{QueryId, RESOURCE_SLOT};

/// A panic in a host's code becomes a script's error.
fn guarded<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|panic| {
        let message =
            panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(|it| &**it));
        format!("Rust code panicked: {}", message.unwrap_or("no message"))
    })
}

fn describe_field(Field { name, ty }: &Field) -> (&str, Value) {
    let (kind, range, values) = match &ty.kind {
        Kind::Number(range) => ("number", Some(range), &[][..]),
        Kind::Int(range) => ("int", Some(range), &[][..]),
        Kind::Enum(values) => ("enum", None, &values[..]),
        Kind::Bool => ("bool", None, &[][..]),
        _ => ("entity", None, &[][..]),
    };
    let options = Value::record([
        ("default", ty.default.clone()),
        ("doc", ty.doc.as_str().into()),
        ("required", ty.required.into()),
        ("min", range.filter(|range| range.min.is_finite()).map_or(Value::Nil, |range| range.min.into())),
        ("max", range.filter(|range| range.max.is_finite()).map_or(Value::Nil, |range| range.max.into())),
    ]);
    (
        name,
        Value::record([("kind", kind.into()), ("values", Value::List(values.into())), ("options", options)]),
    )
}

fn describe_component(shape: &Shape) -> Result<Value, Diagnostic> {
    shape.check_size()?;
    let mut names: Vec<&str> = shape.fields.iter().map(|field| &*field.name).collect();
    if let Some(field) = shape.fields.iter().find(|field| !field.ty.is_inline()) {
        return Err(Diagnostic::new(format!(
            "`{}.{}` is {}, which does not fit in a cell",
            shape.name, field.name, field.ty
        )));
    } else if !names.is_sorted() {
        names.sort_unstable();
        let message =
            format!("the fields of the native component `{}` are not in the order of its rows", shape.name);
        return Err(
            Diagnostic::new(message).help(format!("declare them in name order: {}", names.join(", ")))
        );
    }
    let state = Value::record(shape.fields.iter().map(describe_field));
    Ok(Value::record([("name", shape.name.into()), ("doc", shape.doc.as_str().into()), ("state", state)]))
}

/// Each command takes six items, as `obey` in the runtime reads them.
fn order_table(lua: &Lua, orders: Vec<Order>) -> mlua::Result<Table> {
    let table = lua.create_table_with_capacity(6 * orders.len(), 0)?;
    for (Order { entity, method, args }, first) in orders.into_iter().zip((1..).step_by(6)) {
        table.raw_seti(first, entity.to_number())?;
        table.raw_seti(first + 1, method)?;
        args.iter().zip(first + 2..).try_for_each(|(arg, at)| table.raw_seti(at, arg))?;
    }
    Ok(table)
}

impl Vm {
    /// Comes before any script runs.
    pub fn declare_plugins(&self, plugins: &[Plugin], mods: &ModSet) -> Result<(), Diagnostics> {
        for plugin in plugins {
            let components = plugin.components.iter().map(describe_component).collect::<Result<_, _>>()?;
            let described = self.describe(plugin, mods).map_err(|error| self.failure(&error.into()))?;
            self.call("declare_plugin", (plugin.name.as_str(), Value::List(components), described))?;
        }
        Ok(())
    }

    /// Comes once the schemas are frozen.
    pub fn check_plugins(&self, plugins: &[Plugin], errors: &mut Diagnostics) {
        for system in plugins.iter().flat_map(|plugin| plugin.systems.iter().chain(&plugin.replacements)) {
            let mistake = Runner::new(system, &self.kernel.registry()).err();
            errors.extend(
                mistake.map(|mistake| mistake.note(format!("in the native system `{}`", system.name))),
            );
        }
    }

    fn describe(&self, plugin: &Plugin, mods: &ModSet) -> mlua::Result<Table> {
        let (lua, described) = (&self.lua, self.lua.create_table()?);
        for (key, systems) in [("systems", &plugin.systems), ("replacements", &plugin.replacements)] {
            let systems = systems.iter().map(|system| self.describe_system(system, mods));
            described.set(key, systems.collect::<mlua::Result<Vec<_>>>()?)?;
        }
        let (functions, listeners) = (lua.create_table()?, lua.create_table()?);
        for (name, function) in plugin.functions.iter().cloned() {
            let kernel = self.kernel.clone();
            let call = move |lua: &Lua, args: MultiValue| {
                let read = |(arg, position)| {
                    kernel
                        .reader()
                        .read(lua, arg)
                        .map_err(|found| mismatch_text(&format!("argument {position}"), &found))
                };
                let args: Result<Vec<_>, _> = args.iter().zip(1..).map(read).collect();
                Ok(args.and_then(|args| guarded(|| function(&args))?))
            };
            functions.set(name, lua.create_function(call)?)?;
        }
        for (name, listener) in plugin.listeners.iter().cloned() {
            let (kernel, entry) = (self.kernel.clone(), lua.create_table_from([("name", name.as_str())])?);
            let hear = move |lua: &Lua, data: mlua::Value| {
                let data = kernel.reader().read(lua, &data).unwrap_or_default();
                let (event, mut failure) =
                    (Event { tick: kernel.state.borrow().tick(), name: name.clone(), data }, None);
                if !kernel.is_rerunning.get() {
                    kernel.watchdog.excuse(|| failure = guarded(|| listener(event)).err());
                }
                Ok(failure)
            };
            entry.set("hear", lua.create_function(hear)?)?;
            listeners.push(entry)?;
        }
        described.set("functions", functions)?;
        described.set("listeners", listeners)?;
        Ok(described)
    }

    fn describe_system(&self, system: &System, mods: &ModSet) -> mlua::Result<Table> {
        let accessed = |modes: &[Mode]| -> Vec<&str> {
            system
                .accesses
                .iter()
                .filter(|(_, mode)| modes.contains(mode))
                .map(|(shape, _)| shape.name)
                .collect()
        };
        let described = self.lua.create_table()?;
        described.set("name", system.name.as_str())?;
        described.set("accessed", accessed(&[Mode::Read, Mode::Write]))?;
        described.set("written", accessed(&[Mode::Write]))?;
        described.set("names", system.names.iter().map(|(key, name)| [*key, name]).collect::<Vec<_>>())?;
        described.set("interval", system.interval)?;
        described.set("run", self.run_function(system.clone(), mods)?)?;
        Ok(described)
    }

    /// It returns the commands or nil; or false, a message and the entity at fault.
    fn run_function(&self, system: System, mods: &ModSet) -> mlua::Result<Function> {
        let (kernel, runner) = (self.kernel.clone(), OnceCell::new());
        let (dt, settings) = (1.0 / mods.tick_rate, mods.settings.clone());
        self.lua.create_function(move |lua, (query, is_watched, listed): (u32, bool, Option<Vec<f64>>)| {
            let Kernel { state, .. } = &*kernel;
            let failed =
                |message: String, entity: f64| Ok((mlua::Value::Boolean(false), Some(message), entity));
            let runner = match runner.get_or_init(|| Runner::new(&system, &kernel.registry())) {
                Ok(runner) => runner,
                Err(mistake) => return failed(mistake.message.clone(), 0.0),
            };
            let heap = &kernel.runtime().heap;
            let run = Run { runner, heap, dt, settings: &settings, is_watched, notes: Notes::default() };
            let listed = listed.map(|ids| ids.into_iter().filter_map(EntityId::from_number).collect());
            match guarded(|| run.visit(&mut state.borrow_mut(), QueryId(query), listed)) {
                Ok(Ok(orders)) if orders.is_empty() => Ok((mlua::Value::Nil, None, 0.0)),
                Ok(Ok(orders)) => Ok((order_table(lua, orders)?.into_lua(lua)?, None, 0.0)),
                Ok(Err(Failure::Mistake(entity, message))) => failed(message, entity.to_number()),
                Ok(Err(Failure::Refused(refusal))) => failed(refusal.to_string(), 0.0),
                Err(panic) => failed(panic, 0.0),
            }
        })
    }

    /// Silences the listeners while ticks that they have heard are run again.
    pub fn set_rerunning(&self, is_rerunning: bool) {
        self.kernel.is_rerunning.set(is_rerunning);
    }

    pub fn read<T: Component>(&self) -> Result<Vec<(EntityId, T)>, Diagnostic> {
        let layouts = Layouts::new(&T::shape(), &self.kernel.registry(), false)?;
        let query = self.kernel.state.borrow_mut().store.query(&[layouts.base], &[]);
        let store = &self.state().store;
        let slots = store.members(query);
        Ok(slots.iter().map(|&slot| store.ids().get(slot)).zip(self.copy(&layouts, &slots)).collect())
    }

    pub fn resource<T: Component>(&self) -> Result<T, Diagnostic> {
        Ok(self.copy(&Layouts::new(&T::shape(), &self.kernel.registry(), true)?, &[RESOURCE_SLOT])[0])
    }

    fn copy<T: Component>(&self, layouts: &Layouts, slots: &[u32]) -> Vec<T> {
        let mut cells = Vec::with_capacity(slots.len() * size_of::<T>() / 8);
        layouts.gather(
            &self.state().store,
            slots,
            &self.kernel.runtime().heap,
            &mut Configs::default(),
            &mut cells,
        );
        bytemuck::pod_collect_to_vec(&cells)
    }
}
