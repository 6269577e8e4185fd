//! The rows that new components start from.

use crate::schema::ComponentId;
use crate::store::ArchetypeId;

/// Rows prepared at load. Each is a stride long and its handles are constants, so a plain copy is a new component.
#[derive(Default)]
pub struct Prototypes {
    /// For each component, its row without any data; none if it needs some.
    pub defaults: Vec<Option<Vec<f64>>>,
    pub templates: Vec<Prototype>,
}

/// One template's entity.
pub struct Prototype {
    pub archetype: ArchetypeId,
    pub rows: Vec<(ComponentId, Vec<f64>)>,
}

impl Prototypes {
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
