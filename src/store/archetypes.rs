//! Sets of components, and the steps between them.

use std::cell::Cell;
use std::ptr::null_mut;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::columns::{Columns, Layout, stride};
use super::queries::{Queries, QueryId};
use crate::schema::{ComponentId, Registry};

/// Names one set of components for as long as the store lives, also across a reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct ArchetypeId(pub u32);

impl ArchetypeId {
    pub const EMPTY: Self = Self(0);
    pub const RESOURCES: Self = Self(1);
}

pub struct Archetype {
    pub id: ArchetypeId,
    pub components: Vec<ComponentId>,
    pub conflict: Option<String>,
    /// The queries that its entities match, in ascending order.
    pub queries: Vec<QueryId>,
    /// For every declared component, where its column starts, or null. Scripts read this in place.
    pub columns: Rc<[Cell<*mut f64>]>,
    /// The slot of each row.
    pub slots: Vec<u32>,
    /// The cells of one entity's rows together.
    pub cells: usize,
    pub layout: Layout,
}

impl Archetype {
    #[inline]
    pub fn column(&self, component: ComponentId) -> Option<*mut f64> {
        Some(self.columns[component.index()].get()).filter(|column| !column.is_null())
    }
}

pub struct Archetypes {
    registry: Rc<Registry>,
    strides: Vec<usize>,
    all: Vec<Archetype>,
    by_components: FxHashMap<Vec<ComponentId>, ArchetypeId>,
    steps: FxHashMap<(ArchetypeId, ComponentId), ArchetypeId>,
}

impl Archetypes {
    pub fn new(registry: Rc<Registry>, columns: &mut Columns) -> Self {
        let strides = registry.ids().map(|id| stride(registry.schema(id).cell_count())).collect();
        let mut archetypes =
            Self { registry, strides, all: Vec::new(), by_components: <_>::default(), steps: <_>::default() };
        let resources =
            archetypes.registry.ids().filter(|&id| archetypes.registry.schema(id).is_resource).collect();
        archetypes.all = vec![
            archetypes.build(ArchetypeId::EMPTY, Vec::new()),
            archetypes.build(ArchetypeId::RESOURCES, resources),
        ];
        archetypes.by_components.insert(Vec::new(), ArchetypeId::EMPTY);
        archetypes.clear(columns);
        archetypes
    }

    fn build(&self, id: ArchetypeId, components: Vec<ComponentId>) -> Archetype {
        Archetype {
            id,
            conflict: self.registry.conflicts(&components).into_iter().next().map(|(_, reason)| reason),
            queries: Vec::new(),
            columns: self.strides.iter().map(|_| Cell::new(null_mut())).collect(),
            slots: Vec::new(),
            cells: components.iter().map(|&component| self.stride(component)).sum(),
            layout: Layout::new(components.iter().map(|&component| (component, self.stride(component)))),
            components,
        }
    }

    #[inline]
    pub fn get(&self, id: ArchetypeId) -> &Archetype {
        &self.all[id.0 as usize]
    }

    pub fn get_mut(&mut self, id: ArchetypeId) -> &mut Archetype {
        &mut self.all[id.0 as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Archetype> {
        self.all.iter()
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn bytes(&self) -> usize {
        self.all.len() * (1024 + 16 * self.strides.len())
    }

    #[inline]
    pub fn stride(&self, component: ComponentId) -> usize {
        self.strides[component.index()]
    }

    pub fn toggled(&mut self, from: ArchetypeId, component: ComponentId, queries: &Queries) -> ArchetypeId {
        if let Some(&known) = self.steps.get(&(from, component)) {
            return known;
        }
        let mut components = self.get(from).components.clone();
        match components.binary_search(&component) {
            Ok(at) => drop(components.remove(at)),
            Err(at) => components.insert(at, component),
        }
        let fresh = ArchetypeId(self.all.len() as u32);
        let target = *self.by_components.entry(components.clone()).or_insert(fresh);
        if target == fresh {
            let matched =
                queries.ids().filter(|&query| queries.accepts(query, &components, &self.registry)).collect();
            self.all.push(Archetype { queries: matched, ..self.build(fresh, components) });
        }
        self.steps.insert((from, component), target);
        target
    }

    /// Finds the entities that match a new query.
    pub fn adopt(&mut self, query: QueryId, queries: &mut Queries) {
        for archetype in self.all.iter_mut().filter(|archetype| archetype.id != ArchetypeId::RESOURCES) {
            if queries.accepts(query, &archetype.components, &self.registry) {
                archetype.queries.push(query);
                archetype.slots.iter().for_each(|&slot| queries.moved(slot, &[], &[query]));
            }
        }
    }

    /// Forgets every row, and gives each resource a new one in the emptied `columns`.
    pub fn clear(&mut self, columns: &mut Columns) {
        for archetype in &mut self.all {
            archetype.slots.clear();
            archetype.layout.forget_capacity();
            archetype.columns.iter().for_each(|column| column.set(null_mut()));
        }
        let resources = self.get(ArchetypeId::RESOURCES);
        for &resource in &resources.components {
            resources.columns[resource.index()].set(columns.push_resource(resource, self.stride(resource)));
        }
    }
}
