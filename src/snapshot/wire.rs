//! How numbers, values and types are spelled in bytes. Saves exist with these tags, so they never change.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::schema::{Field, Kind, MAX_DEPTH, Range, Type, Value};

/// Leaves room for the kernel to wrap a script's deepest value.
pub const MAX_NESTING: usize = 2 * MAX_DEPTH;

/// The error says what is wrong with the bytes.
pub type Read<T> = Result<T, &'static str>;

const ENDS_EARLY: &str = "it ends early";

pub trait Wire: Sized {
    fn write(&self, out: &mut Vec<u8>);

    fn read(input: &mut Reader<'_>) -> Read<Self>;

    fn write_run(items: &[Self], out: &mut Vec<u8>) {
        items.iter().for_each(|item| item.write(out));
    }

    /// Grows as items arrive, so that a false count reserves nothing.
    fn read_run(count: usize, input: &mut Reader<'_>) -> Read<Vec<Self>> {
        (0..count).map(|_| Self::read(input)).collect()
    }
}

pub struct Reader<'a> {
    rest: &'a [u8],
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, depth: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn get<T: Wire>(&mut self) -> Read<T> {
        T::read(self)
    }

    pub fn take(&mut self, length: usize) -> Read<&'a [u8]> {
        self.rest.split_off(..length).ok_or(ENDS_EARLY)
    }

    fn count(&mut self) -> Read<usize> {
        let mut count = 0;
        for shift in (0..63).step_by(7) {
            let byte: u8 = self.get()?;
            count |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return usize::try_from(count).map_err(|_| ENDS_EARLY);
            }
        }
        Err("a count is too long")
    }

    fn string(&mut self) -> Read<&'a [u8]> {
        self.count().and_then(|length| self.take(length))
    }

    fn text(&mut self) -> Read<&'a str> {
        str::from_utf8(self.string()?).map_err(|_| "a name is not UTF-8")
    }

    fn nested<T: Wire>(&mut self) -> Read<T> {
        if self.depth == MAX_NESTING {
            return Err("its data nests too deeply");
        }
        self.depth += 1;
        let inner = self.get();
        self.depth -= 1;
        inner
    }
}

/// A count in LEB128, then the items.
pub fn write_list<T: Wire>(items: &[T], out: &mut Vec<u8>) {
    write_count(items.len(), out);
    T::write_run(items, out);
}

fn write_count(mut count: usize, out: &mut Vec<u8>) {
    while count >= 0x80 {
        out.push(count as u8 | 0x80);
        count >>= 7;
    }
    out.push(count as u8);
}

pub fn write_tagged(tag: u8, content: &impl Wire, out: &mut Vec<u8>) {
    out.push(tag);
    content.write(out);
}

macro_rules! little_endian {
    ($($number:ty),*) => {$(
        impl Wire for $number {
            fn write(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            fn read(input: &mut Reader<'_>) -> Read<Self> {
                let (bytes, rest) = input.rest.split_first_chunk().ok_or(ENDS_EARLY)?;
                input.rest = rest;
                Ok(Self::from_le_bytes(*bytes))
            }

            fn write_run(items: &[Self], out: &mut Vec<u8>) {
                out.extend(items.iter().flat_map(|item| item.to_le_bytes()));
            }

            fn read_run(count: usize, input: &mut Reader<'_>) -> Read<Vec<Self>> {
                let bytes = input.take(count.saturating_mul(size_of::<Self>()))?;
                Ok(bytes.as_chunks().0.iter().map(|bytes| Self::from_le_bytes(*bytes)).collect())
            }
        }
    )*};
}
little_endian!(u8, u32, u64, f64);

/// Spells a struct as these fields, in the order given here.
macro_rules! fields_in_order {
    ($name:ty: $($field:ident),*) => {
        impl Wire for $name {
            fn write(&self, out: &mut Vec<u8>) {
                $(self.$field.write(out);)*
            }

            fn read(input: &mut Reader<'_>) -> Read<Self> {
                Ok(Self { $($field: input.get()?),* })
            }
        }
    };
}
pub(super) use fields_in_order;

fields_in_order!(Range: min, max);
fields_in_order!(Field: name, ty);
fields_in_order!(Type: kind, default, required, doc);

impl Wire for bool {
    fn write(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    fn read(input: &mut Reader<'_>) -> Read<Self> {
        Self::try_from(input.get::<u8>()?).map_err(|_| "a flag is neither 0 nor 1")
    }
}

macro_rules! utf8 {
    ($($text:ty),*) => {$(
        impl Wire for $text {
            fn write(&self, out: &mut Vec<u8>) {
                write_list(self.as_bytes(), out);
            }

            fn read(input: &mut Reader<'_>) -> Read<Self> {
                input.text().map(Self::from)
            }
        }
    )*};
}
utf8!(String, Arc<str>);

impl<T: Wire> Wire for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        write_list(self, out);
    }

    fn read(input: &mut Reader<'_>) -> Read<Self> {
        T::read_run(input.count()?, input)
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Read<Self> {
        Ok((input.get()?, input.get()?))
    }
}

impl<T: Wire> Wire for BTreeMap<Arc<str>, T> {
    fn write(&self, out: &mut Vec<u8>) {
        write_count(self.len(), out);
        for (name, item) in self {
            name.write(out);
            item.write(out);
        }
    }

    fn read(input: &mut Reader<'_>) -> Read<Self> {
        let entries: Vec<(Arc<str>, T)> = input.get()?;
        let in_order = entries.is_sorted_by(|a, b| a.0 < b.0);
        in_order.then(|| entries.into_iter().collect()).ok_or("its names are out of order")
    }
}

impl Wire for Value {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Nil => out.push(b'-'),
            Self::Null => out.push(b'~'),
            Self::Bool(flag) => write_tagged(b'b', flag, out),
            Self::Number(number) => write_tagged(b'n', number, out),
            Self::Text(text) => write_tagged(b't', text, out),
            Self::Bytes(bytes) => write_tagged(b't', &bytes.to_vec(), out),
            Self::List(items) => write_tagged(b'l', items, out),
            Self::Map(entries) => write_tagged(b'm', entries, out),
        }
    }

    fn read(input: &mut Reader<'_>) -> Read<Self> {
        match input.get()? {
            b'-' => Ok(Self::Nil),
            b'~' => Ok(Self::Null),
            b'b' => input.get().map(Self::Bool),
            b'n' => input.get().map(Self::Number),
            b't' => input.string().map(Self::from),
            b'l' => input.nested().map(Self::List),
            b'm' => input.nested().map(Self::Map),
            _ => Err("a value has an unknown tag"),
        }
    }
}

impl Wire for Kind {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Number(range) => write_tagged(b'n', range, out),
            Self::Int(range) => write_tagged(b'i', range, out),
            Self::Bool => out.push(b'b'),
            Self::Text => out.push(b't'),
            Self::Key => out.push(b'k'),
            Self::Entity => out.push(b'e'),
            Self::Template => out.push(b'p'),
            Self::Any => out.push(b'a'),
            Self::Enum(values) => write_tagged(b'u', values, out),
            Self::List(item) => write_tagged(b'l', &**item, out),
            Self::Map(key, item) => {
                write_tagged(b'm', &**key, out);
                item.write(out);
            }
            Self::Record(fields) => write_tagged(b'r', fields, out),
            Self::Optional(inner) => write_tagged(b'o', &**inner, out),
        }
    }

    fn read(input: &mut Reader<'_>) -> Read<Self> {
        match input.get()? {
            b'n' => input.get().map(Self::Number),
            b'i' => input.get().map(Self::Int),
            b'b' => Ok(Self::Bool),
            b't' => Ok(Self::Text),
            b'k' => Ok(Self::Key),
            b'e' => Ok(Self::Entity),
            b'p' => Ok(Self::Template),
            b'a' => Ok(Self::Any),
            b'u' => input.get().map(Self::Enum),
            b'l' => input.nested().map(Box::new).map(Self::List),
            b'm' => Ok(Self::Map(Box::new(input.nested()?), Box::new(input.nested()?))),
            b'r' => input.nested().map(Self::Record),
            b'o' => input.nested().map(Box::new).map(Self::Optional),
            _ => Err("a type has an unknown tag"),
        }
    }
}
