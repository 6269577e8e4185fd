//! A world as plain data: hash, diff, file format and migration. Knows nothing of Lua or legion.

mod data;
mod diff;
mod file;
mod hash;
mod migrate;
mod sections;
#[cfg(test)]
mod tests;
mod validate;
mod wire;

pub use data::{
    Column, Entities, Grid, Message, ModStamp, SavedClocks, Snapshot, Table, TemplateStamp, Timer,
};
pub use diff::Difference;
pub use migrate::{Construct, Hook, Loss, Target, migrate};
