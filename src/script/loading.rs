//! The stages of loading that need the VM. Each adds to `errors` and goes on as far as it can.

use std::iter::successors;
use std::rc::Rc;

use super::Vm;
use super::declarations::freeze;
use super::reports::text_of;
use super::rows::Problem;
use crate::content::{Catalog, Diagnostic, Diagnostics, Documents, Place, Script, Template};
use crate::schema::{ComponentId, Field, Mismatch, Registry, Value};
use crate::state::Prototype;
use crate::store::{ArchetypeId, stride};

fn number(count: usize) -> Value {
    Value::Number(count as f64)
}

impl Vm {
    /// Runs the scripts, each given with its mod's name, and then their patches. Returns the ones that failed.
    pub fn run_scripts<'a>(
        &mut self,
        scripts: &[(&str, &'a Script)],
        errors: &mut Diagnostics,
    ) -> Result<Vec<&'a Script>, Diagnostics> {
        scripts.iter().for_each(|(_, script)| self.sources.add(&script.file));
        let describe = |(mod_name, Script { module, file }): &(&str, &Script)| {
            let fields =
                [("mod", *mod_name), ("module", module), ("source", &file.name), ("text", &file.text)];
            Value::record(fields.map(|(name, text)| (name, text.into())))
        };
        self.call("register_scripts", Value::List(scripts.iter().map(describe).collect()))?;
        let mut failed = Vec::new();
        for position in 1..=scripts.len() {
            if let Err(report) = self.kernel.call(&self.lua, "run_script", position) {
                errors.extend((!report.is_duplicate()).then(|| self.failure(&report)));
                if report.halt.is_some() {
                    return Err(std::mem::take(errors));
                }
                let positions = self.call("abandon_scripts", ())?;
                failed.extend(
                    positions.items().iter().filter_map(|at| Some(scripts[at.as_number()? as usize - 1].1)),
                );
            }
        }
        loop {
            match self.call("apply_patch", ()) {
                Ok(Value::Bool(false)) => return Ok(failed),
                Ok(_) => {}
                Err(failure) if self.kernel.watchdog.halted().is_some() => return Err(failure),
                Err(failure) => errors.extend(failure.0),
            }
        }
    }

    /// Ends the declarations, and builds the views.
    pub fn freeze(
        &mut self,
        yaml: &Documents,
        errors: &mut Diagnostics,
    ) -> Result<Rc<Registry>, Diagnostics> {
        let described = self.read_declarations()?;
        let templates = yaml.template_ids().map(|ids| self.kernel.template_ids.get_or_init(|| ids));
        let mut type_errors = Diagnostics::default();
        let registry = Rc::new(freeze(&described, templates, &self.sources, &mut type_errors));
        let migrating = described.field("components").items().iter().filter(|c| !c.field("migrate").is_nil());
        let locate = |c: &Value| Some((text_of(c.field("name"))?, self.sources.line(c.field("migrate"))));
        self.migrating = migrating.filter_map(locate).collect();
        self.kernel.registry.replace(registry.clone());
        self.kernel.state.borrow_mut().declare(registry.clone());

        let names = |fields: &[Field]| {
            Value::List(fields.iter().map(|field| Value::Text(field.name.clone())).collect())
        };
        let layout = |id| {
            let schema = registry.schema(id);
            Value::record([
                ("name", Value::Text(schema.name.clone())),
                ("stride", number(stride(schema.cell_count()))),
                ("cells", names(&schema.state)),
                ("config_names", names(&schema.config)),
            ])
        };
        let layouts = Value::List(registry.ids().map(layout).collect());
        self.link("link", layouts, type_errors.is_empty(), errors)?;
        errors.extend(type_errors.0);
        Ok(registry)
    }

    /// The declarations as plain data. What is not plain is blamed on the innermost one around it.
    fn read_declarations(&self) -> Result<Value, Diagnostic> {
        let described =
            self.kernel.call(&self.lua, "describe", ()).map_err(|report| self.failure(&report))?;
        self.kernel.reader().read(&self.lua, &described).map_err(
            |Mismatch { path, message, help, .. }| {
                let mut keys = path.0.iter();
                let tables =
                    successors(described.as_table().cloned(), |table| table.raw_get(keys.next()?).ok());
                let sites = tables.filter_map(|table: mlua::Table| table.raw_get("site").ok());
                let places = sites
                    .filter_map(|site| self.sources.line(&self.kernel.reader().read(&self.lua, &site).ok()?));
                Diagnostic::new(format!("in this declaration: {message}")).at(places.last()).help(help)
            },
        )
    }

    /// Generated code for mistaken declarations may not compile, which says nothing new unless all `is_sound`.
    fn link(
        &self,
        entry: &str,
        argument: Value,
        is_sound: bool,
        errors: &mut Diagnostics,
    ) -> Result<(), Diagnostics> {
        errors.extend(
            self.call(entry, argument).err().filter(|_| is_sound).into_iter().flat_map(|failure| failure.0),
        );
        errors.extend(
            self.call("take_problems", ())?.items().iter().map(|problem| self.sources.problem(problem)),
        );
        Ok(())
    }

    /// Runs the `tm.ready` functions, if the content that they read `is_sound`, and builds the systems.
    pub fn complete(&self, is_sound: bool, errors: &mut Diagnostics) -> Result<(), Diagnostics> {
        if is_sound {
            self.call("run_ready", ())?;
        }
        self.link("link_systems", Value::Nil, is_sound, errors)
    }

    /// Hands the templates and scenarios to the scripts, and prepares the rows that spawning copies.
    pub fn publish(&mut self, catalog: Catalog, errors: &mut Diagnostics) -> Result<(), Diagnostics> {
        let registry = self.kernel.registry();
        let by_name = |components: &[crate::content::ComponentData]| {
            Value::record(
                components.iter().map(|data| (&*registry.schema(data.component).name, data.given.clone())),
            )
        };
        let templates = catalog.templates.iter().map(|template| {
            Value::record([
                ("id", template.id.clone()),
                ("is_abstract", template.is_abstract.into()),
                ("properties", template.properties.clone()),
                ("given", by_name(&template.components)),
            ])
        });
        let mut scenarios = Vec::new();
        for scenario in &catalog.scenarios {
            let spawns = scenario.spawns.iter().map(|spawn| {
                self.sources.add(&spawn.place.file);
                let site = [
                    ("source", spawn.place.file.name.as_str().into()),
                    ("line", number(spawn.place.position().0)),
                ];
                Value::record([
                    ("template", spawn.template.map_or(Value::Nil, |at| catalog.templates[at].id.clone())),
                    ("count", f64::from(spawn.count).into()),
                    ("overrides", by_name(&spawn.overrides)),
                    ("site", Value::record(site)),
                ])
            });
            scenarios.push((scenario.name.as_str(), Value::List(spawns.collect())));
        }
        self.call("publish", (Value::List(templates.collect()), Value::record(scenarios)))?;
        let _ = self.kernel.catalog.set(catalog);
        self.prepare_prototypes(&registry, errors)
    }

    fn prepare_prototypes(&self, registry: &Registry, errors: &mut Diagnostics) -> Result<(), Diagnostics> {
        let mut found = Vec::new();
        for id in registry.ids() {
            // A component that needs data has no default row.
            let row = self.prototype(id, None, None)?;
            self.kernel.state.borrow_mut().prototypes.defaults.push(row.ok());
        }
        for (template, position) in self.catalog().templates.iter().zip(0..) {
            let prototype = self.template_prototype(template, position, &mut found)?;
            self.kernel.state.borrow_mut().prototypes.add_template(prototype);
        }
        for spawn in self.catalog().scenarios.iter().flat_map(|scenario| &scenario.spawns) {
            for data in spawn
                .overrides
                .iter()
                .filter(|data| registry.schema(data.component).constructed_from.is_some())
            {
                let template = spawn.template.map(|at| at as u32);
                let fields =
                    self.kernel.fields(&self.lua, data.component, template, Some(data.given.clone()));
                found.extend(
                    fields.err().into_iter().flat_map(|problem| self.problem(problem, Some(&data.place)).0),
                );
            }
        }
        errors.extend(found);
        Ok(())
    }

    fn template_prototype(
        &self,
        template: &Template,
        position: u32,
        found: &mut Vec<Diagnostic>,
    ) -> Result<Prototype, Diagnostics> {
        let mut rows = Vec::new();
        for data in template.components.iter().filter(|_| !template.is_abstract) {
            match self.prototype(data.component, Some(position), Some(&data.place))? {
                Ok(row) => rows.push((data.component, row)),
                Err(problem) => found.extend(self.problem(problem, Some(&data.place)).0),
            }
        }
        let store = &mut self.kernel.state.borrow_mut().store;
        let archetype = rows.iter().fold(ArchetypeId::EMPTY, |shape, (id, _)| store.toggled(shape, *id));
        Ok(Prototype { archetype, rows })
    }

    /// The outer error is a limit, after which loading stops.
    fn prototype(
        &self,
        id: ComponentId,
        template: Option<u32>,
        place: Option<&Place>,
    ) -> Result<Result<Vec<f64>, Problem>, Diagnostics> {
        let fields = self.kernel.fields(&self.lua, id, template, None);
        match fields.and_then(|fields| Ok(self.kernel.constant_row(&self.lua, id, &fields)?)) {
            Err(Problem::Script(report)) if report.halt.is_some() => {
                Err(self.problem(Problem::Script(report), place))
            }
            outcome => Ok(outcome),
        }
    }

    /// Opens the world to scripts. From here on, their locals must not change.
    pub fn finish_loading(&mut self) -> Result<(), Diagnostics> {
        let seed = self.state().random.seed();
        self.clear(seed);
        self.call("finish_loading", ())?;
        self.is_loaded = true;
        Ok(())
    }
}
