//! From a component's data to its row: merging, `construct`, checks and encoding.

use mlua::Lua;

use super::kernel::Kernel;
use super::reports::{Report, mismatch_text};
use crate::schema::{ComponentId, Fill, Mismatch, Value, conform};
use crate::state::Handle;
use crate::store::stride;

/// Why data did not become a row.
pub enum Problem {
    /// What the data was for, and what is wrong with it.
    Data(String, Vec<Mismatch>),
    Script(Box<Report>),
}

impl From<mlua::Error> for Problem {
    fn from(error: mlua::Error) -> Self {
        Self::Script(Box::new(error.into()))
    }
}

impl Problem {
    /// As a script's error.
    pub fn text(&self) -> String {
        match self {
            Self::Data(root, found) => mismatch_text(root, &found[0]),
            Self::Script(report) => report.message.clone(),
        }
    }
}

fn padded(mut row: Vec<f64>) -> Vec<f64> {
    row.resize(stride(row.len()), 0.0);
    row
}

impl Kernel {
    /// Calls the component's `construct` or `migrate`.
    pub fn transform(
        &self,
        lua: &Lua,
        id: ComponentId,
        hook: &str,
        data: Value,
        version: Option<u32>,
    ) -> Result<Value, Problem> {
        let result = self.call(lua, "transform", (id.0, hook, data, version)).map_err(Problem::Script)?;
        self.reader()
            .read(lua, &result)
            .map_err(|mismatch| Problem::Data(self.result_of(id, hook), vec![mismatch]))
    }

    fn result_of(&self, id: ComponentId, hook: &str) -> String {
        format!("the result of `{hook}` for {}", self.registry().schema(id).name)
    }

    /// All of the component's fields, from the template's data with `over` laid on it.
    pub fn fields(
        &self,
        lua: &Lua,
        id: ComponentId,
        template: Option<u32>,
        over: Option<Value>,
    ) -> Result<Value, Problem> {
        let registry = self.registry();
        let (schema, input) = (registry.schema(id), registry.input_type(id));
        let components = template.map_or(&[][..], |at| &self.catalog().templates[at as usize].components);
        let empty = Value::Map(Vec::new());
        let base = components.iter().find(|data| data.component == id).map_or(&empty, |data| &data.given);
        let merged = over.map_or_else(|| base.clone(), |over| input.merge(base, over));
        let data = conform(input, merged, self.context(Fill::Defaults));
        let data = data.map_err(|found| Problem::Data(schema.name.to_string(), found))?;
        if schema.constructed_from.is_none() {
            return Ok(data);
        }
        let fields = self.transform(lua, id, "construct", data, None)?;
        conform(registry.fields_type(id), fields, self.context(Fill::Defaults))
            .map_err(|found| Problem::Data(self.result_of(id, "construct"), found))
    }

    /// A prototype: a row whose handles are constants.
    pub fn constant_row(&self, lua: &Lua, id: ComponentId, fields: &Value) -> mlua::Result<Vec<f64>> {
        let new_handle = || self.state.borrow_mut().handles.add_constant();
        let mut row = self.state_cells(id, fields, new_handle)?;
        if self.registry().schema(id).config_cell().is_some() {
            row.push(self.store_config(lua, id, fields, new_handle())?.to_cell());
        }
        Ok(padded(row))
    }

    fn state_cells(
        &self,
        id: ComponentId,
        fields: &Value,
        new_handle: impl Fn() -> Handle,
    ) -> mlua::Result<Vec<f64>> {
        let registry = self.registry();
        let cells = registry.schema(id).state.iter().map(|field| match fields.field(&field.name) {
            value if field.ty.is_inline() => Ok(field.ty.to_cell(value)),
            value => self.store_value(new_handle(), value).map(Handle::to_cell),
        });
        cells.collect()
    }

    pub fn store_value(&self, handle: Handle, value: impl mlua::IntoLua) -> mlua::Result<Handle> {
        self.runtime().heap.raw_set(handle.0, value).map(|()| handle)
    }

    fn store_config(
        &self,
        lua: &Lua,
        id: ComponentId,
        fields: &Value,
        handle: Handle,
    ) -> mlua::Result<Handle> {
        let registry = self.registry();
        let config = registry.schema(id).config.iter().map(|field| (&*field.name, fields.field(&field.name)));
        let frozen: mlua::Table =
            self.runtime().freeze_config.call((id.0, lua.create_table_from(config)?))?;
        self.store_value(handle, frozen)
    }

    /// Gives one entity a config of its own, and remembers the override that it came from.
    pub fn own_config(
        &self,
        lua: &Lua,
        id: ComponentId,
        fields: &Value,
        over: Value,
    ) -> mlua::Result<Handle> {
        let handle = self.state.borrow_mut().handles.acquire();
        self.overrides.borrow_mut().insert(handle, over);
        self.store_config(lua, id, fields, handle)
    }

    /// Stages the row for what a script gave `spawn` or `add`.
    pub fn stage(
        &self,
        lua: &Lua,
        id: ComponentId,
        template: Option<u32>,
        given: &mlua::Value,
    ) -> Result<(), Problem> {
        let registry = self.registry();
        let schema = registry.schema(id);
        let mistaken = |found| Problem::Data(schema.name.to_string(), found);
        let over = self.reader().read(lua, given).map_err(|mismatch| mistaken(vec![mismatch]))?;
        let over = conform(registry.input_type(id), over, self.context(Fill::Nothing)).map_err(mistaken)?;
        let over = if over == Value::List(Vec::new()) { Value::Map(Vec::new()) } else { over };
        let fields = self.fields(lua, id, template, Some(over.clone()))?;
        let mut row = self.state_cells(id, &fields, || self.state.borrow_mut().handles.acquire())?;
        if let Some(cell) = schema.config_cell() {
            let is_config =
                |(key, _): &&(Value, Value)| schema.config.iter().any(|f| Some(&*f.name) == key.as_text());
            let is_constructed = schema.constructed_from.is_some();
            let over = if is_constructed {
                over
            } else {
                Value::Map(over.entries().filter(is_config).cloned().collect())
            };
            let shared = self.state.borrow().prototypes.row(template, id).map(|row| row[cell]);
            row.push(match shared.filter(|_| over == Value::Map(Vec::new())) {
                Some(shared) => shared,
                None => self.own_config(lua, id, &fields, over)?.to_cell(),
            });
        }
        self.state.borrow_mut().stage_row(id, &padded(row));
        Ok(())
    }
}
