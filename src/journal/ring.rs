//! The latest records, in memory.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Context, Event, Filter, Format, Formatter, Record, Row, Sink, Subject};
use crate::schema::Value;

const MAX_BYTES: usize = 64 << 20;

/// A sink that forgets its oldest records. Clones share them, on any thread: give one to the journal, and read
/// another.
#[derive(Clone)]
pub struct Ring(Arc<Mutex<Shelf>>);

struct Shelf {
    records: VecDeque<Kept>,
    capacity: usize,
    bytes: usize,
}

struct Kept {
    time: i64,
    tick: u64,
    index: u64,
    context: Arc<Context>,
    event: Event,
    entity: Option<Subject>,
    row: Option<Row>,
    details: Vec<(&'static str, Value)>,
    cause: Arc<str>,
    bytes: usize,
}

impl Kept {
    fn record(&self) -> Record<'_> {
        let &Self { time, tick, index, event, entity, .. } = self;
        let Self { context, row, details, cause, .. } = self;
        Record { time, tick, index, context, event, entity, row: row.as_ref(), details, cause }
    }
}

impl Ring {
    /// Keeps the last `capacity` records, or fewer if their values pass 64 MiB.
    pub fn new(capacity: usize) -> Self {
        Self(Arc::new(Mutex::new(Shelf { records: VecDeque::new(), capacity, bytes: 0 })))
    }

    /// Visits the records, oldest first.
    pub fn for_each(&self, mut visit: impl FnMut(&Record<'_>)) {
        self.shelf().records.iter().for_each(|kept| visit(&kept.record()));
    }

    /// The records that pass `filter`, as a journal file would hold them.
    pub fn lines(&self, format: Format, filter: &Filter) -> String {
        self.last_lines(format, filter, usize::MAX)
    }

    /// As [`Ring::lines`], for no more than the last `most`.
    pub fn last_lines(&self, format: Format, filter: &Filter, most: usize) -> String {
        let (shelf, mut formatter, mut lines) = (self.shelf(), Formatter::new(format), Vec::new());
        let newest_first = shelf.records.iter().rev().map(Kept::record);
        let wanted: Vec<_> = newest_first.filter(|record| filter.matches(record)).take(most).collect();
        wanted.iter().rev().for_each(|record| formatter.write(&mut lines, record));
        String::from_utf8_lossy_owned(lines)
    }

    pub fn clear(&self) {
        let mut shelf = self.shelf();
        shelf.records.clear();
        shelf.bytes = 0;
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sink for Ring {
    fn write(&mut self, record: &Record<'_>) {
        let &Record { time, tick, index, event, entity, row, details, .. } = record;
        let fields =
            row.iter().flat_map(|row| row.values.iter().chain(row.changes.iter().map(|(_, old)| old)));
        let bytes = fields.chain(details.iter().map(|(_, detail)| detail)).map(weight).sum();
        let (context, cause) = (record.context.clone(), record.cause.clone());
        let (row, details) = (row.cloned(), details.to_vec());
        let mut shelf = self.shelf();
        shelf.records.push_back(Kept {
            time,
            tick,
            index,
            context,
            event,
            entity,
            row,
            details,
            cause,
            bytes,
        });
        shelf.bytes += bytes;
        while (shelf.records.len() > shelf.capacity || shelf.bytes > MAX_BYTES)
            && let Some(oldest) = shelf.records.pop_front()
        {
            shelf.bytes -= oldest.bytes;
        }
    }
}

fn weight(value: &Value) -> usize {
    let inside = match value {
        Value::Text(text) => text.len(),
        Value::Bytes(bytes) => bytes.len(),
        Value::List(items) => items.iter().map(weight).sum(),
        Value::Map(entries) => entries.iter().map(|(key, entry)| weight(key) + weight(entry)).sum(),
        _ => 0,
    };
    size_of::<Value>() + inside
}
