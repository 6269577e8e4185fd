//! A system in Rust, and the slices that it asks for.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Component, Shape, Step};

pub(super) const MOST_ACCESSES: usize = 8;

/// The cells behind each member of a [`Query`].
pub(super) type Columns<'a> = [&'a mut [f64]; MOST_ACCESSES];
type Body = dyn Fn(Columns<'_>, &mut Step<'_>) + Send + Sync;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    Resource,
}

/// A member of a [`Query`]: `&T` gives `&[T]`, `&mut T` gives `&mut [T]`, and [`Res<T>`] gives `&T`.
pub trait Access {
    type Item<'a>;
    #[doc(hidden)]
    fn describe() -> (Shape, Mode);
    #[doc(hidden)]
    fn cast(cells: &mut [f64]) -> Self::Item<'_>;
}

/// Asks for a resource, to read.
pub struct Res<T>(PhantomData<T>);

impl<T: Component> Access for &T {
    type Item<'a> = &'a [T];

    fn describe() -> (Shape, Mode) {
        (T::shape(), Mode::Read)
    }

    fn cast(cells: &mut [f64]) -> &[T] {
        bytemuck::cast_slice(cells)
    }
}

impl<T: Component> Access for &mut T {
    type Item<'a> = &'a mut [T];

    fn describe() -> (Shape, Mode) {
        (T::shape(), Mode::Write)
    }

    fn cast(cells: &mut [f64]) -> &mut [T] {
        bytemuck::cast_slice_mut(cells)
    }
}

impl<T: Component> Access for Res<T> {
    type Item<'a> = &'a T;

    fn describe() -> (Shape, Mode) {
        (T::shape(), Mode::Resource)
    }

    fn cast(cells: &mut [f64]) -> &T {
        &bytemuck::cast_slice(cells)[0]
    }
}

/// One [`Access`], or a tuple of up to eight.
pub trait Query {
    type Items<'a>;
    #[doc(hidden)]
    fn describe() -> Vec<(Shape, Mode)>;
    #[doc(hidden)]
    fn cast(columns: Columns<'_>) -> Self::Items<'_>;
}

impl<A: Access> Query for A {
    type Items<'a> = A::Item<'a>;

    fn describe() -> Vec<(Shape, Mode)> {
        vec![<A as Access>::describe()]
    }

    fn cast([cells, ..]: Columns<'_>) -> Self::Items<'_> {
        <A as Access>::cast(cells)
    }
}

macro_rules! tuples {
    ($last:ident $cells:ident) => {};
    ($first:ident $first_cells:ident $($member:ident $cells:ident)+) => {
        impl<$first: Access, $($member: Access),+> Query for ($first, $($member),+) {
            type Items<'a> = ($first::Item<'a>, $($member::Item<'a>),+);

            fn describe() -> Vec<(Shape, Mode)> {
                vec![<$first as Access>::describe(), $(<$member as Access>::describe()),+]
            }

            fn cast([$first_cells, $($cells,)+ ..]: Columns<'_>) -> Self::Items<'_> {
                (<$first as Access>::cast($first_cells), $(<$member as Access>::cast($cells)),+)
            }
        }
        tuples!($($member $cells)+);
    };
}

tuples!(A a B b C c D d E e F f G g H h);

/// A system whose `each` is a Rust function on slices.
#[derive(Clone)]
pub struct System {
    pub(super) name: String,
    pub(super) accesses: Vec<(Shape, Mode)>,
    pub(super) body: Arc<Body>,
    /// Each a key of `tm.system` and one name to list under it.
    pub(super) names: Vec<(&'static str, String)>,
    pub(super) interval: Option<u32>,
}

impl System {
    /// `body` is called with one batch of the matching entities after another: slices of one length, with an
    /// entity at each position. Which entities share a batch, and in what order, depends on history, so what
    /// it does to one must not depend on the others.
    pub fn new<Q: Query>(
        name: impl Into<String>,
        body: impl Fn(Q::Items<'_>, &mut Step<'_>) + Send + Sync + 'static,
    ) -> Self {
        let body: Arc<Body> = Arc::new(move |columns, step| body(Q::cast(columns), step));
        Self { name: name.into(), accesses: Q::describe(), body, names: Vec::new(), interval: None }
    }

    fn listing(mut self, key: &'static str, name: &str) -> Self {
        self.names.push((key, name.into()));
        self
    }

    /// Keeps the entities that also have this component.
    pub fn with(self, component: &str) -> Self {
        self.listing("query", component)
    }

    pub fn without(self, component: &str) -> Self {
        self.listing("without", component)
    }

    /// Keeps the entities whose component has changed since the system last ran.
    pub fn changed(self, component: &str) -> Self {
        self.listing("changed", component)
    }

    pub fn before(self, system: &str) -> Self {
        self.listing("before", system)
    }

    pub fn after(self, system: &str) -> Self {
        self.listing("after", system)
    }

    /// Runs it on every tick that is a multiple of `ticks`.
    pub fn interval(self, ticks: u32) -> Self {
        Self { interval: Some(ticks), ..self }
    }
}
