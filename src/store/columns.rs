//! Script-defined components as real legion columns.
//!
//! Inserting and removing single entities is legion's slow side. So an archetype's legion entities are created
//! in batches and never removed: its living entities hold the first rows, and the rest are spares.

use std::ops::Range;

use legion::query::{FilterResult, LayoutFilter};
use legion::storage::{
    ArchetypeIndex, ArchetypeSource, ArchetypeWriter, ComponentSource, ComponentTypeId, EntityLayout,
    IntoComponentSource, PackedStorage, UnknownComponentStorage,
};
use legion::{Entity, World};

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
const LARGEST_BATCH: usize = 512;

fn size_class(cells: usize) -> (usize, NewStorage) {
    *SIZE_CLASSES.iter().find(|(size, _)| *size >= cells).expect("schemas limit the number of fields")
}

/// How many cells apart the rows of a component with this many lie.
pub fn stride(cells: usize) -> usize {
    size_class(cells).0
}

/// One component's column in one archetype.
#[derive(Clone, Copy)]
pub struct Column {
    pub component: ComponentId,
    pub stride: usize,
    /// Null until the archetype has rows.
    pub start: *mut f64,
}

impl Column {
    #[inline]
    pub fn row(self, row: usize) -> *mut f64 {
        self.start.wrapping_add(row * self.stride)
    }

    /// # Safety
    /// The column has the row, and `source` is a whole row of the same component.
    #[inline]
    pub unsafe fn write(self, row: usize, source: *const f64) {
        // SAFETY: promised by the caller. The common sizes are spelt out to spare a call to `memmove`.
        unsafe {
            match self.stride {
                0 => {}
                1 => source.copy_to(self.row(row), 1),
                2 => source.copy_to(self.row(row), 2),
                3 => source.copy_to(self.row(row), 3),
                4 => source.copy_to(self.row(row), 4),
                stride => source.copy_to(self.row(row), stride),
            }
        }
    }

    /// Writes `source` to each of `rows`.
    ///
    /// # Safety
    /// The column has the rows.
    pub unsafe fn fill(self, rows: Range<usize>, source: &[f64]) {
        let source = source[..self.stride].as_ptr();
        // SAFETY: promised by the caller, and slicing proved that the source is whole.
        rows.for_each(|row| unsafe { self.write(row, source) });
    }
}

/// The columns of one archetype.
pub struct Columns {
    /// In the order of their components.
    pub list: Vec<Column>,
    /// The legion entities that it has, spares included.
    rows: usize,
    capacity: usize,
}

impl Columns {
    pub fn new(components: impl Iterator<Item = (ComponentId, usize)>) -> Self {
        let column = |(component, stride)| Column { component, stride, start: std::ptr::null_mut() };
        Self { list: components.map(column).collect(), rows: 0, capacity: 0 }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Adds a batch of zeroed rows, which may move the columns.
    pub fn grow(&mut self, world: &mut World) {
        let count = self.rows.clamp(1, LARGEST_BATCH);
        // legion grows a column by exactly what it is asked for.
        if self.rows + count > self.capacity {
            self.capacity = 2 * self.rows.max(1);
        }
        let types: Vec<_> = self.list.iter().map(|column| TYPE_IDS[column.component.index()]()).collect();
        let mut index = ArchetypeIndex(0);
        world.extend(Batch {
            types: &types,
            columns: &self.list,
            count,
            space: self.capacity - self.rows,
            index: &mut index,
        });
        self.rows += count;
        for (column, type_id) in self.list.iter_mut().zip(types) {
            let storage = world.components().get(type_id).expect("the column was just written");
            // SAFETY: the world is borrowed exclusively, and no legion query ever runs on it.
            column.start =
                unsafe { storage.get_mut_raw(index) }.expect("the rows were just written").0.cast();
        }
    }
}

struct Batch<'a> {
    types: &'a [ComponentTypeId],
    columns: &'a [Column],
    count: usize,
    space: usize,
    index: &'a mut ArchetypeIndex,
}

struct Exactly<'a>(&'a [ComponentTypeId]);

impl LayoutFilter for Exactly<'_> {
    fn matches_layout(&self, components: &[ComponentTypeId]) -> FilterResult {
        FilterResult::Match(components == self.0)
    }
}

impl<'a> ArchetypeSource for Batch<'a> {
    type Filter = Exactly<'a>;

    fn filter(&self) -> Self::Filter {
        Exactly(self.types)
    }

    fn layout(&mut self) -> EntityLayout {
        let mut layout = EntityLayout::new();
        for (&type_id, column) in self.types.iter().zip(self.columns) {
            // SAFETY: the marker type is private and never used to read the column, which is only reached raw.
            unsafe { layout.register_component_raw(type_id, size_class(column.stride).1) };
        }
        layout
    }
}

impl ComponentSource for Batch<'_> {
    fn push_components(&mut self, writer: &mut ArchetypeWriter<'_>, ids: impl Iterator<Item = Entity>) {
        *self.index = writer.archetype().index();
        ids.take(self.count).for_each(|entity| writer.push(entity));
        for (&type_id, column) in self.types.iter().zip(self.columns) {
            let zeros = vec![0f64; column.stride * self.count];
            let mut writer = writer.claim_components_unknown(type_id);
            writer.ensure_capacity(self.space);
            // SAFETY: `zeros` is `count` times `[f64; stride]`, which is what this column stores.
            unsafe { writer.extend_memcopy_raw(zeros.as_ptr().cast(), self.count) };
        }
    }
}

impl IntoComponentSource for Batch<'_> {
    type Source = Self;

    fn into(self) -> Self {
        self
    }
}
