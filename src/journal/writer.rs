//! A journal that is being written: stamps each event, filters it and hands it to the sink.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use super::{Context, Delivery, Details, Event, Filter, Record, Row, Sink, Subject};

/// Runs something that may wait for a disk or a receiver, which is not the scripts' time to answer for.
type Excuse = Box<dyn Fn(&mut dyn FnMut())>;

/// A sink with its filter and context. Give it to [`Sim::set_journal`](crate::Sim::set_journal).
pub struct Journal {
    sink: Box<dyn Sink>,
    filter: Filter,
    context: Arc<Context>,
    records: u64,
    excuse: Excuse,
}

impl Journal {
    /// Keeps every record, for the user `anonymous` and the world `main`, under a new random session id.
    pub fn new(sink: impl Sink + 'static) -> Self {
        let context = Context {
            game: String::new(),
            version: String::new(),
            user: "anonymous".into(),
            session: uuid::Uuid::new_v4().to_string(),
            world: "main".into(),
            instance: 0,
        };
        let excuse = Box::new(|wait: &mut dyn FnMut()| wait());
        Self { sink: Box::new(sink), filter: Filter::default(), context: context.into(), records: 0, excuse }
    }

    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// The simulation fills in the game and its version.
    pub fn context_mut(&mut self) -> &mut Context {
        Arc::make_mut(&mut self.context)
    }

    /// Waits, within the sink's own limits, until the records are delivered.
    pub fn finish(mut self) -> Delivery {
        Delivery { records: self.records, ..self.sink.finish() }
    }

    pub(crate) fn next_world(&mut self) {
        self.context_mut().instance += 1;
    }

    pub(crate) fn set_excuse(&mut self, excuse: impl Fn(&mut dyn FnMut()) + 'static) {
        self.excuse = Box::new(excuse);
    }

    #[inline]
    pub(crate) fn write(
        &mut self,
        (tick, cause): (u64, &Arc<str>),
        event: Event,
        entity: Option<Subject>,
        row: Option<&Row>,
        details: &Details,
    ) {
        let (index, context) = (self.records, &self.context);
        let mut record = Record { time: 0, tick, index, context, event, entity, row, details, cause };
        if self.filter.matches(&record) {
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
            record.time = now.as_secs() as i64 * 1000 + i64::from(now.subsec_millis());
            self.records += 1;
            (self.excuse)(&mut || self.sink.write(&record));
        }
    }

    pub(crate) fn flush(&mut self) {
        self.sink.flush();
    }
}
