//! One game, with all that the server keeps about it.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

use tidemill::play::{News, Playroom, Setup, Speed};
use tidemill::{Notice, Snapshot};
use uuid::Uuid;

use super::lineup::Lineup;
use super::probes::Probes;
use super::ration::Ration;
use super::{Launch, lock};

/// The recording serves the timeline, which needs no hashes, so they are rare.
const HASH_EVERY: Option<NonZeroU64> = NonZeroU64::new(10_000);

pub struct Table {
    pub id: Uuid,
    pub room: Playroom,
    pub lineup: Lineup,
    pub frames: Ration,
    pub searches: Ration,
    pub details: Ration,
    pub probes: Probes,
    news: Mutex<Receiver<News>>,
    /// Counts what changes the picture without a tick.
    changes: AtomicU64,
    reloads: AtomicU64,
}

impl Table {
    pub fn open(
        launch: &Launch,
        lineup: Lineup,
        speed: Speed,
        save: Option<Snapshot>,
    ) -> anyhow::Result<Arc<Self>> {
        let setup = Setup { speed, watch: true, record: HASH_EVERY, ..lineup.setup(&launch.options)? };
        let players = setup.players.clone();
        let room = Playroom::open(setup)?;
        room.set_output(launch.output);
        save.map(|save| room.load(save, players)).transpose()?;
        Ok(Arc::new(Self {
            id: Uuid::new_v4(),
            lineup,
            frames: Ration::default(),
            searches: Ration::default(),
            details: Ration::default(),
            probes: Probes::new(&room)?,
            news: Mutex::new(room.observe()),
            changes: AtomicU64::new(0),
            reloads: AtomicU64::new(0),
            room,
        }))
    }

    pub fn tend(&self) -> Vec<News> {
        let news: Vec<_> = lock(&self.news).try_iter().collect();
        if news.iter().any(|news| matches!(news, News::Files(Notice::Reloaded { .. }))) {
            // A view that was slow may have been mended.
            self.frames.reset();
            self.reloads.fetch_add(1, Ordering::Relaxed);
        }
        if !news.is_empty() {
            self.note_change();
        }
        self.probes.retire_unused(&self.room);
        news
    }

    pub fn note_change(&self) {
        self.changes.fetch_add(1, Ordering::Relaxed);
    }

    pub fn changes(&self) -> u64 {
        self.changes.load(Ordering::Relaxed)
    }

    pub fn reloads(&self) -> u64 {
        self.reloads.load(Ordering::Relaxed)
    }
}
