//! Tells the runner where the worker is, for as long as it gets on.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use super::notify;
use crate::smoke::protocol::Reply;

const PAUSE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Pulse {
    game: AtomicU64,
    tick: AtomicU64,
}

impl Pulse {
    pub fn start() -> Arc<Self> {
        let pulse = Arc::new(Self::default());
        let watched = pulse.clone();
        thread::spawn(move || {
            let mut last = (0, 0);
            loop {
                thread::sleep(PAUSE);
                let mut out = io::stdout().lock();
                let now = (watched.game.load(Relaxed), watched.tick.load(Relaxed));
                if std::mem::replace(&mut last, now) != now && now.1 > 0 {
                    notify(&mut out, &Reply::Alive(now.0, now.1));
                }
            }
        });
        pulse
    }

    /// The runner hears of this before the worker goes on.
    pub fn announce(&self, game: u64, tick: u64) {
        let mut out = io::stdout().lock();
        self.game.store(game, Relaxed);
        self.beat(tick);
        notify(&mut out, &Reply::Alive(game, tick));
    }

    pub fn beat(&self, tick: u64) {
        self.tick.store(tick, Relaxed);
    }
}
