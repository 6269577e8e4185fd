//! The history of a world: records, their formats, filters, sinks and queries. Knows nothing of Lua or legion.
//!
//! ```
//! use tidemill::journal::{Filter, Format, Journal, Ring};
//! use tidemill::{Options, Sim};
//!
//! let mut garden = Sim::new(&Options::new("garden"))?;
//! let recent = Ring::new(100);
//! garden.set_journal(Journal::new(recent.clone()));
//! garden.step(5)?;
//! assert!(recent.lines(Format::Text, &Filter::default()).contains("system_run"));
//! # Ok::<(), tidemill::Diagnostics>(())
//! ```

mod entry;
mod escape;
mod file;
mod filter;
mod format;
mod json;
mod reader;
mod record;
mod ring;
mod row;
mod sink;
mod spool;
mod syslog;
mod text;
mod writer;

pub use entry::{Entry, JSON_VERSION};
pub(crate) use escape::cause_part;
pub use file::FileSink;
pub use filter::Filter;
pub use format::{Format, Formatter};
pub use reader::{Damage, ReadError, Reader};
pub use record::{Context, Details, Event, Record, Subject};
pub use ring::Ring;
pub use row::{Layout, Piece, Row};
pub use sink::{Delivery, Sink};
pub use syslog::SyslogSink;
pub use writer::Journal;
