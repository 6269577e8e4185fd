//! Serves one page on loopback, on the library's public API alone. The page is a view of a playroom.

mod api;
mod connections;
mod guard;
mod inspector;
mod lineup;
mod probes;
mod ration;
mod routes;
mod status;
mod table;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use tidemill::Options;
use tidemill::play::{News, Player, Speed, Terms};

use guard::Guard;
use lineup::Lineup;
use table::Table;

/// What the first game is made from.
pub struct Launch {
    pub options: Options,
    /// With none, a human plays against engines.
    pub players: Vec<Player>,
    pub terms: Terms,
    pub speed: Speed,
    pub port: Option<u16>,
    /// Takes each line of `print`.
    pub output: fn(&str),
}

pub struct Server {
    guard: Guard,
    launch: Launch,
    /// A new game replaces it.
    table: Mutex<Arc<Table>>,
}

impl Server {
    pub fn open(launch: Launch) -> anyhow::Result<Arc<Self>> {
        let table = Table::open(&launch, Lineup::first(&launch)?, launch.speed, None)?;
        let wanted = launch.port.unwrap_or(0);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, wanted))
            .with_context(|| format!("cannot listen on port {wanted}; leave out --port to get a free one"))?;
        let guard = Guard::new(listener.local_addr()?.port());
        let server = Arc::new(Self { guard, launch, table: Mutex::new(table) });
        connections::serve(listener, server.clone()).context("cannot start the server")?;
        Ok(server)
    }

    /// Whoever has it can play.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    pub fn start(&self) {
        self.table().room.start();
    }

    /// Does the housekeeping, which is due several times a second, and returns what has happened.
    pub fn tend(&self) -> Vec<News> {
        self.table().tend()
    }

    fn table(&self) -> Arc<Table> {
        lock(&self.table).clone()
    }

    /// The game in progress stays if the new one cannot be set up.
    fn replace(&self, lineup: Lineup, save: Option<tidemill::Snapshot>) -> anyhow::Result<()> {
        let table = Table::open(&self.launch, lineup, self.table().room.status().speed, save)?;
        let old = std::mem::replace(&mut *lock(&self.table), table);
        Ok(old.room.stop()?)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
