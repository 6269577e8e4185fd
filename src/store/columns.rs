//! Script-defined components as real legion columns.

use legion::query::{FilterResult, LayoutFilter};
use legion::storage::{
    ArchetypeIndex, ArchetypeSource, ArchetypeWriter, ComponentSource, ComponentTypeId, EntityLayout,
    IntoComponentSource, PackedStorage, UnknownComponentStorage,
};
use legion::world::Allocate;
use legion::{Entity, World};

use super::archetypes::Archetype;
use crate::schema::{ComponentId, Registry};

/// legion tells columns apart by Rust type, so each component borrows one from this pool.
struct Marker<const N: usize>;

static TYPE_IDS: [fn() -> ComponentTypeId; Registry::MAX_COMPONENTS] =
    seq_macro::seq!(N in 0..2048 { [#(ComponentTypeId::of::<Marker<N>>,)*] });

type NewStorage = fn() -> Box<dyn UnknownComponentStorage>;

macro_rules! size_classes {
    ($($cells:literal)*) => { &[$(($cells, || Box::new(PackedStorage::<[f64; $cells]>::default()))),*] };
}

const SIZE_CLASSES: &[(usize, NewStorage)] = size_classes!(0 1 2 3 4 5 6 8 10 12 16 24 32 64 128 256);

fn size_class(cells: usize) -> (usize, NewStorage) {
    *SIZE_CLASSES.iter().find(|(size, _)| *size >= cells).expect("schemas limit the number of fields")
}

/// How many cells apart the rows of a component with this many lie.
pub fn stride(cells: usize) -> usize {
    size_class(cells).0
}

/// An archetype as legion knows it.
pub struct Layout {
    types: Vec<ComponentTypeId>,
    strides: Vec<usize>,
    capacity: usize,
}

impl Layout {
    pub fn new(components: impl Iterator<Item = (ComponentId, usize)>) -> Self {
        let (types, strides) = components.map(|(id, stride)| (TYPE_IDS[id.index()](), stride)).unzip();
        Self { types, strides, capacity: 0 }
    }

    pub fn forget_capacity(&mut self) {
        self.capacity = 0;
    }
}

#[derive(Default)]
pub struct Columns {
    world: World,
    /// One per slot, reused by all its entities: legion never frees what it allocates for an id.
    entities: Vec<Entity>,
    ids: Allocate,
}

impl Columns {
    pub fn clear(&mut self) {
        self.world = World::default();
    }

    /// Appends the rows of `slots`, which `cells` holds column after column.
    pub fn push(&mut self, archetype: &mut Archetype, slots: &[u32], cells: &[f64]) {
        let missing =
            slots.iter().max().map_or(0, |&last| (last as usize + 1).saturating_sub(self.entities.len()));
        self.entities.extend(self.ids.by_ref().take(missing));
        let (len, needed) = (archetype.slots.len(), archetype.slots.len() + slots.len());
        // legion grows a column by exactly what it is asked for.
        let grows = needed > archetype.layout.capacity;
        if grows {
            archetype.layout.capacity = needed.max(len * 2).max(8);
        }
        let reserve = grows.then(|| archetype.layout.capacity - len);
        let entities = slots.iter().map(|&slot| self.entities[slot as usize]);
        let index = insert(&mut self.world, &archetype.layout, entities, cells, reserve);
        archetype.slots.extend_from_slice(slots);
        if grows {
            for (component, &type_id) in archetype.components.iter().zip(&archetype.layout.types) {
                archetype.columns[component.index()].set(self.column(index, type_id));
            }
        }
    }

    /// Gives a resource an entity of its own, so that its row never moves, and returns that zeroed row.
    pub fn push_resource(&mut self, resource: ComponentId, stride: usize) -> *mut f64 {
        let layout = Layout::new([(resource, stride)].into_iter());
        let entity = self.ids.next().into_iter();
        let index = insert(&mut self.world, &layout, entity, &vec![0.0; stride], None);
        self.column(index, layout.types[0])
    }

    /// Removes a row. The last row takes its place, in legion as in `archetype.slots`.
    pub fn swap_remove(&mut self, archetype: &mut Archetype, row: usize) {
        self.world.remove(self.entities[archetype.slots.swap_remove(row) as usize]);
    }

    fn column(&mut self, archetype: ArchetypeIndex, type_id: ComponentTypeId) -> *mut f64 {
        let storage = self.world.components().get(type_id).expect("the column was just written");
        // SAFETY: the world is borrowed exclusively, and no legion query ever runs on it.
        unsafe { storage.get_mut_raw(archetype) }.expect("the archetype was just written").0.cast()
    }
}

fn insert(
    world: &mut World,
    layout: &Layout,
    entities: impl ExactSizeIterator<Item = Entity>,
    cells: &[f64],
    reserve: Option<usize>,
) -> ArchetypeIndex {
    let mut index = ArchetypeIndex(0);
    world.extend(Rows { layout, entities, cells, reserve, index: &mut index });
    index
}

struct Rows<'a, I> {
    layout: &'a Layout,
    entities: I,
    cells: &'a [f64],
    reserve: Option<usize>,
    index: &'a mut ArchetypeIndex,
}

impl LayoutFilter for &Layout {
    fn matches_layout(&self, components: &[ComponentTypeId]) -> FilterResult {
        FilterResult::Match(components == self.types)
    }
}

impl<'a, I> ArchetypeSource for Rows<'a, I> {
    type Filter = &'a Layout;

    fn filter(&self) -> Self::Filter {
        self.layout
    }

    fn layout(&mut self) -> EntityLayout {
        let mut layout = EntityLayout::new();
        for (&type_id, &stride) in self.layout.types.iter().zip(&self.layout.strides) {
            // SAFETY: the marker type is private and never used to read the column, which is only reached raw.
            unsafe { layout.register_component_raw(type_id, size_class(stride).1) };
        }
        layout
    }
}

impl<I: ExactSizeIterator<Item = Entity>> ComponentSource for Rows<'_, I> {
    fn push_components(
        &mut self,
        writer: &mut ArchetypeWriter<'_>,
        _fresh_ids: impl Iterator<Item = Entity>,
    ) {
        *self.index = writer.archetype().index();
        let count = self.entities.len();
        self.entities.by_ref().for_each(|entity| writer.push(entity));
        let mut rest = self.cells;
        for (&type_id, &stride) in self.layout.types.iter().zip(&self.layout.strides) {
            let rows;
            (rows, rest) = rest.split_at(stride * count);
            let mut column = writer.claim_components_unknown(type_id);
            if let Some(space) = self.reserve {
                column.ensure_capacity(space);
            }
            // SAFETY: `rows` is `count` times `[f64; stride]`, which is what this column stores.
            unsafe { column.extend_memcopy_raw(rows.as_ptr().cast(), count) };
        }
    }
}

impl<I: ExactSizeIterator<Item = Entity>> IntoComponentSource for Rows<'_, I> {
    type Source = Self;

    fn into(self) -> Self {
        self
    }
}
