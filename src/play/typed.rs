//! Commands as a person types them: the game's own notation, or `name argument=value ...`.

use std::fmt;

use serde_json::{Deserializer, json};

use super::unique_keys::{UniqueKeys, given_twice};
use super::{Command, Game, Seat};
use crate::content::Diagnostics;
use crate::schema::{Escape, Value, suggest};

impl Game {
    /// The command that a line stands for, or why it stands for none. Whether it is legal is not checked.
    pub fn parse(&self, seat: Seat, line: &str) -> Result<Result<Command, String>, Diagnostics> {
        let line = line.trim();
        let (name, args) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let general = self.rules.commands.contains_key(name).then(|| {
            let args = parse_args(args, &self.usage(name))?;
            Ok(Command { seat, name: name.into(), args })
        });
        Ok(match (self.sim.parse(seat, line)?, general) {
            (Some(Ok(command)), _) => Ok(command),
            (_, Some(verdict)) | (Some(verdict), None) => verdict,
            (None, None) => {
                let help = suggest(name, self.rules.commands.keys()).map(|help| format!("; {help}"));
                Err(format!("unknown command `{}`{}", name.escaped(), help.unwrap_or_default()))
            }
        })
    }

    /// A command's name with its arguments, as in `place x=... y=...`.
    pub fn usage(&self, command: &str) -> String {
        let args = self.rules.commands.get(command).into_iter().flatten();
        args.fold(command.to_owned(), |usage, name| format!("{usage} {name}=..."))
    }
}

/// A value is JSON, or else a word.
fn parse_args(mut text: &str, usage: &str) -> Result<Value, String> {
    let mut args = Vec::new();
    while !text.trim().is_empty() {
        let pair = text.trim_start().split_once('=').filter(|(name, _)| !name.contains(' '));
        let (name, rest) = pair.ok_or_else(|| format!("write it as: {usage}"))?;
        if args.iter().any(|(known, _)| *known == name) {
            return Err(given_twice(name));
        }
        let word = rest.split(char::is_whitespace).next().unwrap_or_default();
        let (value, length) = match leading_json(rest) {
            Some((value, length)) => {
                serde_json::from_str::<UniqueKeys>(&rest[..length]).map_err(|error| error.to_string())?;
                (value, length)
            }
            None => (word.into(), word.len()),
        };
        args.push((name, value));
        text = &rest[length..];
    }
    Ok(Value::record(args))
}

fn leading_json(text: &str) -> Option<(Value, usize)> {
    let mut stream = Deserializer::from_str(text).into_iter();
    let value = stream.next()?.ok()?;
    let length = stream.byte_offset();
    text[length..].chars().next().is_none_or(char::is_whitespace).then_some((value, length))
}

/// In the form that [`Game::parse`] reads for any game.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_word = |text: &&str| {
            !text.is_empty()
                && text.chars().all(|c| c.is_alphanumeric() || c == '_')
                && leading_json(text).is_none()
        };
        write!(f, "{}", self.name.escaped())?;
        self.args.entries().try_for_each(|(name, value)| match value.as_text().filter(is_word) {
            Some(word) => write!(f, " {}={word}", name.label()),
            None => write!(f, " {}={}", name.label(), json!(value)),
        })
    }
}
