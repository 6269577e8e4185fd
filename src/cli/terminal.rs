//! A human who plays by typing lines.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use tidemill::Diagnostics;
use tidemill::play::{Game, Player, Seat, Standing};

use super::console::say;
use super::summary::{board, seat_name};

/// How long to wait for a line before the clocks, the files and Ctrl-C get a look.
const PATIENCE: Duration = Duration::from_millis(20);
const LONGEST_LINE: u64 = 1 << 16;
const HELP: &str =
    "Type a move, or one of these (with a / before it, if the game has a command of that name):
  moves    list the legal moves; #3 plays the third
  board    show the board
  undo     take back your last move
  seat N   play for another human seat of a real-time game
  resign   give up
  abort    end the game now; it may still be scored
  quit     stop without a result, as Ctrl-D does
The game's commands:";

pub struct Terminal {
    lines: Receiver<String>,
    /// Whose commands these are.
    seat: Seat,
    /// The tick whose board was shown last.
    shown: Option<u64>,
    has_prompted: bool,
    pub is_at_end: bool,
    pub has_quit: bool,
}

/// None at the end of the input. What lies past [`LONGEST_LINE`] is skipped.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    if input.take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64 == LONGEST_LINE && !line.ends_with(b"\n")
    {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy_owned(line)))
}

impl Terminal {
    pub fn new() -> Self {
        let (sender, lines) = sync_channel(0);
        thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Ok(Some(line)) = read_line(&mut input)
                && sender.send(line).is_ok()
            {}
        });
        Self { lines, seat: 1, shown: None, has_prompted: false, is_at_end: false, has_quit: false }
    }

    pub fn greet(&mut self, game: &Game) {
        self.seat = game.players().iter().position(Player::is_human).unwrap_or_default() as Seat + 1;
        (self.shown, self.has_prompted) = (None, false);
        say("Type a move, or `help`.");
    }

    /// Tells what an engine has just played.
    pub fn follow(&self, game: &Game) -> Result<(), Diagnostics> {
        if let Some(command) = game.engine_move()? {
            let effort = match (game.meter().depth(), game.meter().nodes()) {
                (_, 0) => String::new(),
                (depth, nodes) => format!(" (depth {depth}, {nodes} nodes)"),
            };
            say(format_args!("{}: {command}{effort}", seat_name(game, command.seat)));
        }
        Ok(())
    }

    /// Takes at most one line, and says whether there was one. It waits a little if a human is on move.
    pub fn attend(&mut self, game: &mut Game) -> Result<bool, Diagnostics> {
        let mover = if let Standing::Turn(seat) = game.standing() { Some(seat) } else { None };
        self.seat = mover.unwrap_or(self.seat);
        let tick = game.sim().tick();
        if self.shown.is_none_or(|shown| mover.is_some() && shown != tick) {
            self.shown = Some(tick);
            board(game, Some(self.seat))?;
        }
        if !std::mem::replace(&mut self.has_prompted, true) && io::stdin().is_terminal() {
            let _ = write!(io::stderr(), "{}", self.prompt(game));
        }
        match self.lines.recv_timeout(if mover.is_some() { PATIENCE } else { Duration::ZERO }) {
            Ok(line) => {
                self.has_prompted = false;
                self.obey(game, line.trim_start_matches('\u{feff}').trim()).map(|()| true)
            }
            Err(cause) => {
                self.is_at_end = cause == RecvTimeoutError::Disconnected;
                self.has_quit = self.is_at_end && mover.is_some();
                Ok(false)
            }
        }
    }

    /// Ends the line of a prompt that got no answer.
    pub fn leave(&mut self) {
        if std::mem::take(&mut self.has_prompted) && io::stdin().is_terminal() {
            let _ = writeln!(io::stderr());
        }
    }

    fn prompt(&self, game: &Game) -> String {
        let dial = |left: Duration| format!("{}:{:02}", left.as_secs() / 60, left.as_secs() % 60);
        let clocks =
            game.clocks().map(|clocks| clocks.left().into_iter().map(dial).collect::<Vec<_>>().join(" "));
        format!("{}seat {}> ", clocks.map_or(String::new(), |clocks| format!("[{clocks}] ")), self.seat)
    }

    fn obey(&mut self, game: &mut Game, line: &str) -> Result<(), Diagnostics> {
        let own = line.trim_prefix('/').to_lowercase();
        match own.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            [word, ..] if !line.starts_with('/') && game.rules().commands.contains_key(word) => {
                self.play(game, line)?
            }
            ["help" | "?"] => {
                say(HELP);
                game.rules().commands.keys().for_each(|name| say(format_args!("  {}", game.usage(name))));
            }
            ["moves"] if !game.rules().lists_moves => {
                say("this game does not list its moves; `help` lists its commands")
            }
            ["moves"] => {
                let moves = game.sim().moves(self.seat)?;
                moves
                    .iter()
                    .zip(1..)
                    .for_each(|(command, number)| say(format_args!("#{number:<3} {command}")));
            }
            ["board"] => board(game, Some(self.seat))?,
            ["undo"] if game.can_undo(self.seat) => game.undo(self.seat)?,
            ["undo"] => say("there is no move to take back"),
            ["seat", number] => {
                match number.parse().ok().filter(|&seat| game.player(seat).is_some_and(Player::is_human)) {
                    Some(seat) => self.seat = seat,
                    None => say("no human sits there"),
                }
            }
            ["resign"] => game.resign(self.seat)?,
            ["abort"] => game.abort()?,
            ["quit" | "exit"] => self.has_quit = true,
            _ => self.play(game, line)?,
        }
        Ok(())
    }

    fn play(&self, game: &mut Game, line: &str) -> Result<(), Diagnostics> {
        let command = match line.strip_prefix('#').and_then(|number| number.parse::<usize>().ok()) {
            Some(number) if game.rules().lists_moves => (game.sim().moves(self.seat)?.into_iter())
                .nth(number.wrapping_sub(1))
                .ok_or_else(|| format!("`moves` lists no #{number}")),
            _ => game.parse(self.seat, line)?,
        };
        let refusal = match command {
            Ok(command) => game.play(&[command])?.pop().map(|refusal| refusal.reason),
            Err(reason) => Some(reason),
        };
        refusal.iter().for_each(|reason| say(format_args!("refused: {reason}")));
        Ok(())
    }
}
