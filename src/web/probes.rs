//! The journal and the profiler, which cost time and so run only while a page asks for them.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use tidemill::journal::{Filter, Format, Journal, Ring};
use tidemill::play::Playroom;
use tidemill::profile::{Detail, Profile};
use tidemill::{Diagnostics, EntityId};

use super::lock;

const RECORDS_KEPT: usize = 20_000;
const RECORDS_SHOWN: usize = 40;
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Probes {
    history: Ring,
    /// A turn-based game is slow enough to be recorded whole.
    records_all: bool,
    /// Whose history is being recorded, and when it was last asked for.
    followed: Mutex<Option<(EntityId, Instant)>>,
    timed_at: Mutex<Option<Instant>>,
}

fn about(entity: EntityId) -> Filter {
    Filter { ids: vec![entity.0], ..Filter::default() }
}

impl Probes {
    pub fn new(room: &Playroom) -> Result<Self, Diagnostics> {
        let records_all = room.read(|game| game.rules().is_turn_based)?;
        let history = Ring::new(RECORDS_KEPT);
        let probes = Self { history, records_all, followed: Mutex::default(), timed_at: Mutex::default() };
        if records_all {
            probes.record(room, Filter::default());
        }
        Ok(probes)
    }

    fn record(&self, room: &Playroom, filter: Filter) {
        let ring = self.history.clone();
        room.set_journal(|| Some(Journal::new(ring).with_filter(filter)));
    }

    /// Makes sure that the entity's changes are recorded from now on.
    pub fn follow(&self, room: &Playroom, entity: EntityId) {
        if !self.records_all
            && lock(&self.followed).replace((entity, Instant::now())).is_none_or(|(last, _)| last != entity)
        {
            self.record(room, about(entity));
        }
    }

    /// The entity's last records, as JSON Lines.
    pub fn history(&self, entity: EntityId) -> String {
        self.history.last_lines(Format::Json, &about(entity), RECORDS_SHOWN)
    }

    pub fn forget_history(&self) {
        self.history.clear();
    }

    /// What has run since the last call.
    pub fn take_profile(&self, room: &Playroom) -> Result<Option<Profile>, Diagnostics> {
        *lock(&self.timed_at) = Some(Instant::now());
        room.read(|game| match game.sim().take_profile()? {
            None => game.sim().start_profiling(Detail::Times).map(|()| None),
            profile => Ok(profile),
        })?
    }

    pub fn retire_unused(&self, room: &Playroom) {
        if lock(&self.followed).take_if(|(_, asked)| asked.elapsed() > PATIENCE).is_some() {
            room.set_journal(|| None);
        }
        if lock(&self.timed_at).take_if(|asked| asked.elapsed() > PATIENCE).is_some() {
            // A playroom that has failed has nothing left to slow down.
            let _ = room.read(|game| game.sim().stop_profiling());
        }
    }
}
