//! Sets of components, and the steps between them.

use std::rc::Rc;

use legion::World;
use rustc_hash::FxHashMap;

use super::columns::{Column, Columns, stride};
use super::queries::{Queries, QueryId};
use super::signpost::Signpost;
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
    /// Where its rows lie, in the order of its components.
    pub columns: Vec<Column>,
    pub signpost: Signpost,
    /// How many rows it may fill there.
    pub room: usize,
    pub home: Columns,
    /// In whose home its rows lie, and whose rows lie in its home. Both are itself unless one lodges.
    pub host: ArchetypeId,
    pub tenant: ArchetypeId,
    /// The slot of each living row.
    pub slots: Vec<u32>,
    /// The step that was taken from here last, which loops take again and again.
    last_step: Option<(ComponentId, ArchetypeId)>,
}

impl Archetype {
    pub fn has(&self, component: ComponentId) -> bool {
        self.components.binary_search(&component).is_ok()
    }
}

pub struct Archetypes {
    world: World,
    registry: Rc<Registry>,
    strides: Vec<usize>,
    all: Vec<Archetype>,
    by_components: FxHashMap<Vec<ComponentId>, ArchetypeId>,
    steps: FxHashMap<(ArchetypeId, ComponentId), ArchetypeId>,
    bytes: usize,
}

impl Archetypes {
    pub fn new(registry: Rc<Registry>) -> Self {
        let resources: Vec<_> = registry.ids().filter(|&id| registry.schema(id).is_resource).collect();
        let mut archetypes = Self {
            world: World::default(),
            strides: registry.ids().map(|id| stride(registry.schema(id).cell_count())).collect(),
            registry,
            all: Vec::new(),
            by_components: FxHashMap::from_iter([(Vec::new(), ArchetypeId::EMPTY)]),
            steps: FxHashMap::default(),
            bytes: 0,
        };
        archetypes.push(Vec::new());
        archetypes.push(resources.clone());
        // Each resource is a legion entity of its own, as one entity could hold only 128.
        for resource in resources {
            let mut columns = Columns::new([(resource, archetypes.stride(resource))].into_iter());
            columns.grow(&mut archetypes.world);
            archetypes.get(ArchetypeId::RESOURCES).signpost.write(ArchetypeId::RESOURCES, &columns.list);
        }
        archetypes
    }

    fn push(&mut self, components: Vec<ComponentId>) -> &mut Archetype {
        self.bytes += 1024 + 16 * self.strides.len();
        let id = ArchetypeId(self.all.len() as u32);
        let archetype = Archetype {
            id,
            conflict: self.registry.conflicts(&components).into_iter().next().map(|(_, reason)| reason),
            queries: Vec::new(),
            columns: Vec::new(),
            signpost: Signpost::new(id, self.strides.len()),
            room: 0,
            host: id,
            tenant: id,
            home: Columns::new(components.iter().map(|&component| (component, self.stride(component)))),
            slots: Vec::new(),
            last_step: None,
            components,
        };
        self.all.push_mut(archetype)
    }

    #[inline]
    pub fn get(&self, id: ArchetypeId) -> &Archetype {
        &self.all[id.0 as usize]
    }

    #[inline]
    pub fn get_mut(&mut self, id: ArchetypeId) -> &mut Archetype {
        &mut self.all[id.0 as usize]
    }

    pub fn pair_mut(&mut self, a: ArchetypeId, b: ArchetypeId) -> [&mut Archetype; 2] {
        self.all.get_disjoint_mut([a.0 as usize, b.0 as usize]).expect("the archetypes differ")
    }

    pub fn iter(&self) -> impl Iterator<Item = &Archetype> {
        self.all.iter()
    }

    /// An estimate of what the archetypes take, with their rows and all that legion keeps for each.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline]
    pub fn stride(&self, component: ComponentId) -> usize {
        self.strides[component.index()]
    }

    /// Gives `slot` the archetype's first spare row, with whatever that holds, and returns its position.
    #[inline]
    pub fn claim_row(&mut self, id: ArchetypeId, slot: u32) -> usize {
        self.reserve(id, 1);
        let slots = &mut self.get_mut(id).slots;
        slots.push(slot);
        slots.len() - 1
    }

    /// As `claim_row` for each of `slots`. Returns the position of the first.
    pub fn claim_rows(&mut self, id: ArchetypeId, slots: &[u32]) -> usize {
        let first = self.get(id).slots.len();
        self.reserve(id, slots.len());
        self.get_mut(id).slots.extend(slots);
        first
    }

    /// Gives the archetype's own columns at least this many rows. Whoever lives there must be pointed at them anew.
    pub fn grow_home(&mut self, id: ArchetypeId, rows: usize) {
        let home = &mut self.all[id.0 as usize].home;
        let old_rows = home.rows();
        while home.rows() < rows {
            home.grow(&mut self.world);
        }
        let row_bytes = 32 + 8 * home.list.iter().map(|column| column.stride).sum::<usize>();
        self.bytes += (home.rows() - old_rows) * row_bytes;
    }

    #[inline]
    pub fn toggled(
        &mut self,
        from: ArchetypeId,
        component: ComponentId,
        queries: &mut Queries,
    ) -> ArchetypeId {
        match self.get(from).last_step {
            Some((last, target)) if last == component => target,
            _ => self.find_step(from, component, queries),
        }
    }

    fn find_step(&mut self, from: ArchetypeId, component: ComponentId, queries: &mut Queries) -> ArchetypeId {
        let known = self.steps.get(&(from, component)).copied();
        let target = known.unwrap_or_else(|| self.add_step(from, component, queries));
        self.get_mut(from).last_step = Some((component, target));
        target
    }

    #[cold]
    fn add_step(&mut self, from: ArchetypeId, component: ComponentId, queries: &mut Queries) -> ArchetypeId {
        let mut components = self.get(from).components.clone();
        match components.binary_search(&component) {
            Ok(at) => _ = components.remove(at),
            Err(at) => components.insert(at, component),
        }
        let fresh = ArchetypeId(self.all.len() as u32);
        let target = *self.by_components.entry(components.clone()).or_insert(fresh);
        if target == fresh {
            let registry = self.registry.clone();
            let archetype = self.push(components);
            queries.ids().for_each(|query| queries.offer(query, archetype, &registry));
        }
        self.steps.insert((from, component), target);
        target
    }

    /// Finds the entities that match a new query.
    pub fn adopt(&mut self, query: QueryId, queries: &mut Queries) {
        for archetype in self.all.iter_mut().filter(|archetype| archetype.id != ArchetypeId::RESOURCES) {
            queries.offer(query, archetype, &self.registry);
        }
    }

    /// Makes every row a spare.
    pub fn clear(&mut self) {
        self.all.iter_mut().for_each(|archetype| archetype.slots.clear());
    }
}
