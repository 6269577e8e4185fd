//! Components as Rust structs, each field of which is one cell of a row.

use bytemuck::{Pod, Zeroable};

use crate::schema::{EntityId, Field, Kind, Range, Type, Value};

/// A struct that stands for the component or resource of its name, or for some of its fields.
/// [`component!`](crate::component) writes one.
pub trait Component: Pod {
    fn shape() -> Shape;
}

/// A struct's name and fields.
#[derive(Clone, Debug)]
pub struct Shape {
    pub(super) name: &'static str,
    pub(super) doc: String,
    pub(super) fields: Vec<Field>,
    pub(super) bytes: usize,
}

impl Shape {
    /// `fields` come in the order in which they lie in `T`.
    pub fn of<T: Pod>(
        name: &'static str,
        doc: &str,
        fields: impl IntoIterator<Item = (&'static str, Type)>,
    ) -> Self {
        const { assert!(size_of::<T>() > 0 && align_of::<T>() <= 8, "a component needs fields of 8 bytes each") };
        let field = |(name, ty): (&str, Type)| Field { name: name.trim_start_matches("r#").into(), ty };
        Self {
            name,
            doc: doc.trim().into(),
            fields: fields.into_iter().map(field).collect(),
            bytes: size_of::<T>(),
        }
    }
}

/// What a field of a [`Component`] can be: `f64`, [`Flag`], [`Link`] or [`Choice`].
pub trait Cell: Pod {
    /// The field's type, unless another is given.
    fn default_type() -> Type;
}

/// A `tm.bool`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Flag(f64);

/// A `tm.entity`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Link(f64);

/// One of the values of a `tm.enum`, which [`choice`] lists.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Choice(f64);

impl Flag {
    #[inline]
    pub const fn new(is_set: bool) -> Self {
        Self(is_set as u8 as f64)
    }

    #[inline]
    pub fn get(self) -> bool {
        self.0 != 0.0
    }
}

impl Link {
    #[inline]
    pub fn new(entity: Option<EntityId>) -> Self {
        Self(entity.map_or(0.0, EntityId::to_number))
    }

    #[inline]
    pub fn get(self) -> Option<EntityId> {
        EntityId::from_number(self.0)
    }
}

impl Choice {
    /// `index` counts from 0.
    #[inline]
    pub const fn new(index: u32) -> Self {
        Self(index as f64 + 1.0)
    }

    #[inline]
    pub fn get(self) -> u32 {
        (self.0 - 1.0) as u32
    }
}

/// `tm.number()`, for an `f64`.
pub fn number() -> Type {
    Kind::Number(Range::ALL).into()
}

/// `tm.int()`, for an `f64`.
pub fn int() -> Type {
    Kind::Int(Range::ALL).into()
}

/// `tm.bool()`, for a [`Flag`].
pub fn flag() -> Type {
    Kind::Bool.into()
}

/// `tm.entity()`, for a [`Link`].
pub fn link() -> Type {
    Kind::Entity.into()
}

/// `tm.enum(values)`, for a [`Choice`].
pub fn choice<V: Into<Value>>(values: impl IntoIterator<Item = V>) -> Type {
    Kind::Enum(values.into_iter().map(V::into).collect()).into()
}

impl Cell for f64 {
    fn default_type() -> Type {
        number()
    }
}

impl Cell for Flag {
    fn default_type() -> Type {
        flag()
    }
}

impl Cell for Link {
    fn default_type() -> Type {
        link()
    }
}

impl Cell for Choice {
    fn default_type() -> Type {
        choice::<Value>([])
    }
}

/// Defines a struct that is a [`Component`](crate::plugin::Component) of the same name. Its fields are public,
/// and each may be given a type after `=`.
///
/// ```
/// use tidemill::plugin::{Choice, Link, choice, int};
///
/// tidemill::component! {
///     /// Follows its leader.
///     pub struct Sheep {
///         leader: Link,
///         mood: Choice = choice(["calm", "scared"]),
///         /// In kilograms.
///         wool: f64 = int().within(0.0, 9.0).with_default(3.0),
///     }
/// }
/// ```
#[macro_export]
macro_rules! component {
    ($(
        $(#[doc = $doc:literal])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $field_doc:literal])* $field:ident: $cell:ty $(= $declared:expr)?),+ $(,)?
        }
    )+) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, $crate::bytemuck::Pod, $crate::bytemuck::Zeroable)]
        #[bytemuck(crate = "::tidemill::bytemuck")]
        #[repr(C)]
        $visibility struct $name {
            $($(#[doc = $field_doc])* pub $field: $cell),+
        }

        impl $crate::plugin::Component for $name {
            fn shape() -> $crate::plugin::Shape {
                let fields = [$((stringify!($field), {
                    let [declared, ..] = [$($declared,)? <$cell as $crate::plugin::Cell>::default_type()];
                    $crate::schema::Type { doc: concat!($($field_doc),*).trim().into(), ..declared }
                })),+];
                $crate::plugin::Shape::of::<Self>(stringify!($name), concat!($($doc),*), fields)
            }
        }
    )+};
}
