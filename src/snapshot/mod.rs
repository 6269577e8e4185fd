//! A world as plain data: hash, diff, file format and migration. Knows nothing of Lua or legion.

mod data;

pub use data::{Column, Entities, Message, ModStamp, Snapshot, Table, TemplateStamp, Timer};
