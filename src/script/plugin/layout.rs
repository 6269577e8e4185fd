//! Where each field of a Rust struct lies in a component's rows.

use mlua::Table;
use rustc_hash::FxHashMap;

use super::Shape;
use super::checks::Rules;
use crate::content::Diagnostic;
use crate::schema::{ComponentId, ComponentSchema, Field, Kind, Registry, Type, Value, suggest};
use crate::store::{Store, stride};

/// A struct laid over one component.
pub struct Layout {
    pub component: ComponentId,
    /// The struct is the row, so that a column is a slice of it.
    pub is_exact: bool,
    /// For each of the struct's fields, its cell; none for config.
    pub cells: Vec<Option<usize>>,
    /// The same fields, as the component declares them.
    pub fields: Vec<Field>,
    pub rules: Rules,
    config_cell: Option<usize>,
}

/// A struct laid over a component and each of its variants.
pub struct Layouts {
    pub name: &'static str,
    pub base: ComponentId,
    pub variants: Vec<Layout>,
}

/// The cells of a struct's config fields, by handle. Handles are reused, so it serves one run.
pub type Configs = FxHashMap<(u32, ComponentId), Vec<f64>>;

fn spelling(ty: &Type) -> Option<String> {
    Some(match &ty.kind {
        Kind::Number(_) | Kind::Int(_) => "f64".into(),
        Kind::Bool => "Flag".into(),
        Kind::Entity => "Link".into(),
        Kind::Enum(values) => format!("Choice = choice({})", Value::List(values.clone())),
        _ => return None,
    })
}

impl Layout {
    fn new(shape: &Shape, component: ComponentId, schema: &ComponentSchema) -> Result<Self, Diagnostic> {
        let mut fields = Vec::new();
        for Field { name, ty } in &shape.fields {
            let all = || schema.state.iter().chain(&schema.config);
            let title = format!("{}.{name}", schema.name);
            let declared = all().find(|field| field.name == *name).ok_or_else(|| {
                Diagnostic::new(format!("the Rust struct has `{title}`, and the component has no such field"))
                    .help(suggest(name, all().map(|field| &field.name)))
            })?;
            let help = match spelling(&declared.ty) {
                needed if needed == spelling(ty) && needed.is_some() => None,
                Some(needed) => Some(format!("write `{name}: {needed}`")),
                None => {
                    Some("leave it out: a struct holds only numbers, booleans, enums and entities".into())
                }
            };
            if help.is_some() {
                let message =
                    format!("`{title}` is {}, which its field in the Rust struct is not", declared.ty);
                return Err(Diagnostic::new(message).help(help));
            }
            fields.push(declared.clone());
        }
        let cells: Vec<_> =
            fields.iter().map(|own| schema.state.iter().position(|field| field.name == own.name)).collect();
        let is_exact = cells.iter().copied().eq((0..stride(schema.cell_count())).map(Some));
        Ok(Self {
            component,
            is_exact,
            cells,
            rules: Rules::new(&fields),
            fields,
            config_cell: schema.config_cell(),
        })
    }

    /// The struct's cells with its config fields filled in, if it has any.
    pub fn config<'a>(&self, row: &[f64], heap: &Table, configs: &'a mut Configs) -> &'a [f64] {
        let Some(cell) = self.config_cell.filter(|_| self.cells.contains(&None)) else { return &[] };
        let handle = row[cell] as u32;
        configs.entry((handle, self.component)).or_insert_with(|| {
            let config = heap.raw_get::<Table>(handle).ok();
            let read = |field: &Field| match config.as_ref().map(|config| config.raw_get(&*field.name)) {
                Some(Ok(mlua::Value::Number(number))) => number.into(),
                Some(Ok(mlua::Value::Integer(number))) => (number as f64).into(),
                Some(Ok(mlua::Value::Boolean(flag))) => flag.into(),
                Some(Ok(mlua::Value::String(text))) => Value::from(&*text.as_bytes()),
                _ => Value::Nil,
            };
            self.fields.iter().map(|field| field.ty.to_cell(&read(field))).collect()
        })
    }
}

impl Shape {
    pub(super) fn check_size(&self) -> Result<(), Diagnostic> {
        let (name, bytes, count) = (self.name, self.bytes, self.fields.len());
        if bytes == 8 * count {
            return Ok(());
        }
        Err(Diagnostic::new(format!(
            "the Rust struct `{name}` takes {bytes} bytes, and its {count} fields take 8 each"
        ))
        .help("define it with tidemill::component!".to_owned()))
    }
}

impl Layouts {
    pub fn new(shape: &Shape, registry: &Registry, is_resource: bool) -> Result<Self, Diagnostic> {
        let name = shape.name;
        shape.check_size()?;
        let base = registry.find(name).ok_or_else(|| {
            let help = registry.suggest(name).filter(|help| help.ends_with('?'));
            Diagnostic::new(format!("the Rust struct `{name}` has the name of no component"))
                .help(help.unwrap_or_else(|| format!("declare it with Plugin::component::<{name}>()")))
        })?;
        if registry.schema(base).is_resource != is_resource {
            return Err(Diagnostic::new(match is_resource {
                true => format!("`{name}` is a component, not a resource"),
                false => format!("`{name}` is a resource: ask for Res<{name}>, or use Sim::resource"),
            }));
        }
        let variants = registry.variants(base).map(|id| Layout::new(shape, id, registry.schema(id)));
        Ok(Self { name, base, variants: variants.collect::<Result<_, _>>()? })
    }

    /// The layout and the row of the variant that the entity has.
    #[inline]
    pub fn find<'a>(&self, store: &'a Store, slot: u32) -> Option<(&Layout, &'a [f64])> {
        self.variants.iter().find_map(|layout| Some((layout, store.row(slot, layout.component)?)))
    }

    /// Fills `structs` with a copy for each of `slots`, all of which have the component.
    pub fn gather(
        &self,
        store: &Store,
        slots: &[u32],
        heap: &Table,
        configs: &mut Configs,
        structs: &mut Vec<f64>,
    ) {
        structs.clear();
        for (layout, row) in slots.iter().filter_map(|&slot| self.find(store, slot)) {
            let config = layout.config(row, heap, configs);
            structs.extend(
                layout
                    .cells
                    .iter()
                    .enumerate()
                    .map(|(at, cell)| cell.map_or_else(|| config[at], |cell| row[cell])),
            );
        }
    }
}
