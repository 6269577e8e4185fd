//! Plays a replay, and compares it with what was recorded.

use super::{Entry, Event, Replay, hex};
use crate::content::{Diagnostic, Diagnostics};
use crate::play::ending::Forfeit;
use crate::play::{Command, Game, Player, Terms};
use crate::schema::Escape;
use crate::{Loss, Sim};

pub struct Playback<'a> {
    entries: &'a [Entry],
    /// The last tick whose hash was as recorded.
    matched: Option<u64>,
    compares: bool,
}

impl Replay {
    /// The game at the replay's first tick, on a simulation that was loaded with [`Replay::options`].
    pub fn open(&self, mut sim: Sim) -> Result<Game, Diagnostics> {
        let players: Vec<_> = self.header.players.iter().map(|name| Player::nobody().named(name)).collect();
        self.save.as_ref().map(|save| sim.restore(save, Loss::Refuse)).transpose()?;
        let mut game = Game::new(sim, Terms::default())?;
        let begun =
            if self.save.is_some() { game.resume(&players) } else { game.start(self.header.seed, &players) };
        begun.map_err(Diagnostics::not_usage)?;
        Ok(game)
    }

    /// Whether the simulation's files are those that the replay was recorded with.
    pub fn has_content_of(&self, sim: &Sim) -> bool {
        self.header.content == hex(sim.mods().fingerprint())
    }
}

impl<'a> Playback<'a> {
    pub fn new(replay: &'a Replay) -> Self {
        Self { entries: &replay.entries, matched: None, compares: true }
    }

    /// Plays on to the end of `tick`, and fails at the first tick that differs from the recording.
    pub fn advance(&mut self, game: &mut Game, tick: u64) -> Result<(), Diagnostics> {
        self.settle(game)?;
        while game.sim().tick() < tick {
            self.tick(game)?;
            self.settle(game)?;
        }
        Ok(())
    }

    /// Plays up to the end of `tick`, past any hash: the content may have been reloaded since.
    pub(in crate::play) fn repeat(replay: &'a Replay, game: &mut Game, tick: u64) -> Result<(), Diagnostics> {
        Self { entries: replay.through(tick), matched: None, compares: false }.advance(game, tick)
    }

    fn tick(&mut self, game: &mut Game) -> Result<(), Diagnostics> {
        let (tick, mut commands) = (game.sim().tick() + 1, Vec::new());
        while let [Entry { tick: due, event: Event::Command { seat, command, args } }, rest @ ..] =
            self.entries
            && *due == tick
        {
            commands.push(Command { seat: *seat, name: command.clone(), args: args.into() });
            self.entries = rest;
        }
        if game.is_over() {
            return Err(self.differs(tick, "the game is over, and the recording goes on".into()));
        }
        game.play(&commands)?.first().map_or(Ok(()), |refusal| {
            Err(self.differs(tick, format!("`{}` is refused: {}", commands[refusal.index], refusal.reason)))
        })
    }

    /// Goes through what was recorded after the end of the game's last tick.
    fn settle(&mut self, game: &mut Game) -> Result<(), Diagnostics> {
        let now = game.sim().tick();
        while let [Entry { tick, event }, rest @ ..] = self.entries
            && *tick <= now
        {
            self.entries = rest;
            match event {
                Event::Hash { hash } if self.compares => {
                    let found = hex(game.sim().hash()?);
                    if found != *hash {
                        let recorded = hash.escaped();
                        return Err(
                            self.differs(now, format!("the hash is {found}, and was recorded as {recorded}"))
                        );
                    }
                    self.matched = Some(now);
                }
                Event::Forfeit { .. } | Event::Abort { .. } if game.is_over() => {
                    return Err(self.differs(now, "the game is over, and the recording goes on".into()));
                }
                Event::Forfeit { forfeit: seat, termination, reason } => {
                    let (seat, termination, reason) = (*seat, *termination, reason.clone());
                    game.forfeit(Forfeit { seat, termination, reason, fault: None })?;
                }
                Event::Abort { .. } => game.abort()?,
                Event::Debug { debug } => drop(game.debug(debug)?),
                Event::Failure { error } if self.compares => {
                    return Err(
                        self.differs(now, format!("the recorded game failed here: {}", error.escaped()))
                    );
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn differs(&self, tick: u64, how: String) -> Diagnostics {
        let error = Diagnostic::new(format!("the replay differs at tick {tick}: {how}"));
        match self.matched.filter(|matched| matched + 1 < tick) {
            Some(matched) => error
                .note(format!("the last hash that matches is that of tick {matched}"))
                .help("record with --hash-every 1 to find the very tick".to_owned()),
            None => error,
        }
        .into()
    }
}
