//! Fits a snapshot to content that may have changed since it was taken.

mod entities;
mod fit;
mod losses;
mod rows;

use std::borrow::Cow;

use losses::Losses;
use rows::Rebuild;

use super::{ModStamp, Snapshot, Table};
use crate::content::{Catalog, Diagnostics, Place};
use crate::schema::{ComponentId, Escape, Registry, Value};

/// What to do about data that has nowhere to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Refuse,
    Drop,
}

/// The content that a snapshot has to fit.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub registry: &'a Registry,
    pub catalog: &'a Catalog,
    pub mods: &'a [ModStamp],
    /// Whether the component declares a `migrate` function.
    pub migrates: &'a dyn Fn(ComponentId) -> bool,
    /// Where a component's `migrate` is written.
    pub place_of_hook: &'a dyn Fn(ComponentId) -> Option<Place>,
    pub construct: &'a Construct<'a>,
}

/// The fields that a component's `construct` makes of a template's data, by position, and an override.
pub type Construct<'a> = dyn Fn(ComponentId, Option<u32>, Option<Value>) -> Option<Value> + 'a;

/// Calls a component's `migrate` with the saved version and a record of one row's state and override.
pub type Hook<'a> = dyn FnMut(ComponentId, u32, Value) -> Result<Value, Diagnostics> + 'a;

/// Returns the valid `snapshot` as `target` would hold it, and a line for each kind of data that was dropped.
///
/// Every table of the result has a declared component's state fields, and every template exists. It may
/// lack a resource, a component that a template gained, or one that another has come to require.
pub fn migrate<'a>(
    snapshot: &'a Snapshot,
    target: &Target<'_>,
    loss: Loss,
    hook: &mut Hook<'_>,
) -> Result<(Cow<'a, Snapshot>, Vec<String>), Diagnostics> {
    let mut losses = Losses::default();
    for saved in snapshot.mods.iter().filter(|saved| target.mods.iter().all(|known| known.name != saved.name))
    {
        let (name, version) = (saved.name.escaped(), saved.version.escaped());
        losses.add(format!("the mod `{name}` {version}").trim_end(), 0, || "it is not loaded".into());
    }
    let mut snapshot = Cow::Borrowed(snapshot);
    entities::drop_orphans(&mut snapshot, target.catalog, &mut losses);

    let mut at = 0;
    while let Some(table) = snapshot.tables.get(at) {
        let Some(id) = home(table, target.registry, &mut losses) else {
            snapshot.to_mut().tables.remove(at);
            continue;
        };
        if !rows::already_fit(table, id, target) {
            let rebuilt = Rebuild::new(table, &snapshot.entities, id, target).run(hook, &mut losses)?;
            snapshot.to_mut().tables[at] = rebuilt;
        }
        at += 1;
    }
    entities::drop_rivals(&mut snapshot, target.registry, &mut losses);
    Ok((snapshot, losses.settle(loss)?))
}

/// The declared component that takes the table's rows.
fn home(table: &Table, registry: &Registry, losses: &mut Losses) -> Option<ComponentId> {
    if table.slots.is_empty() {
        return None;
    }
    let reason = match registry.named(&table.name) {
        Some(id) if registry.schema(id).is_resource == table.is_resource() => return Some(id),
        Some(_) if table.is_resource() => "it is now a component",
        Some(_) => "it is now a resource",
        None => "no script declares it",
    };
    let (kind, entities) =
        if table.is_resource() { ("resource", 0) } else { ("component", table.slots.len()) };
    losses.add(&format!("the {kind} `{}`", table.name.escaped()), entities, || reason.into());
    None
}
