//! The rows that new components start from.

use rustc_hash::FxHashSet;

use crate::schema::ComponentId;
use crate::store::ArchetypeId;

/// Rows prepared at load. Each is a stride long and its handles are constants, so a plain copy is a new component.
#[derive(Default)]
pub struct Prototypes {
    /// For each component, its row without any data; none if it needs some.
    pub defaults: Vec<Option<Vec<f64>>>,
    templates: Vec<Prototype>,
    in_templates: FxHashSet<ComponentId>,
}

/// One template's entity.
pub struct Prototype {
    pub archetype: ArchetypeId,
    pub rows: Vec<(ComponentId, Vec<f64>)>,
}

impl Prototypes {
    /// Templates are added in the order of the catalog.
    pub fn add_template(&mut self, template: Prototype) {
        self.in_templates.extend(template.rows.iter().map(|(component, _)| component));
        self.templates.push(template);
    }

    pub(super) fn is_in_a_template(&self, component: ComponentId) -> bool {
        self.in_templates.contains(&component)
    }

    #[inline]
    pub(super) fn archetype(&self, template: Option<u32>) -> ArchetypeId {
        template.map_or(ArchetypeId::EMPTY, |at| self.templates[at as usize].archetype)
    }

    /// The template's row if it has the component, else the default one.
    #[inline]
    pub fn row(&self, template: Option<u32>, component: ComponentId) -> Option<&[f64]> {
        let rows = template.map_or(&[][..], |template| &self.templates[template as usize].rows);
        let own = rows.iter().find(|(id, _)| *id == component).map(|(_, row)| &row[..]);
        own.or_else(|| self.defaults[component.index()].as_deref())
    }
}

/// Rows that are filled in before `spawn` or `add`, so that a mistake in them leaves no half-made entity.
#[derive(Default)]
pub(super) struct Stage {
    starts: Vec<(ComponentId, usize, usize)>,
    cells: Vec<f64>,
}

impl Stage {
    pub fn push(&mut self, component: ComponentId, row: &[f64]) -> &mut [f64] {
        let start = self.cells.len();
        self.cells.extend_from_slice(row);
        self.starts.push((component, start, self.cells.len()));
        &mut self.cells[start..]
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = (ComponentId, &[f64])> {
        self.starts.iter().map(|&(component, start, end)| (component, &self.cells[start..end]))
    }

    /// The row that was staged last for `component`.
    pub fn row(&self, component: ComponentId) -> Option<&[f64]> {
        self.rows().rev().find(|(id, _)| *id == component).map(|(_, row)| row)
    }

    pub fn clear(&mut self) {
        self.starts.clear();
        self.cells.clear();
    }
}
