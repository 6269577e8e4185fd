//! The one command that reproduces a failure.

use std::time::Duration;

use crate::Limits;
use crate::smoke::{Failure, Kind, Schedule, Seeds};

/// A smoke run of that one game, quoted for a POSIX shell.
pub fn reproduce(program: &str, schedule: &Schedule, failure: &Failure) -> String {
    let (plan, seed, limits) = (&schedule.plan, schedule.seed(failure.game), Limits::default());
    let seconds = |limit: Duration| limit.as_secs_f64().to_string();
    let off = || "off".to_owned();
    let repeated = plan.mods[1..].iter().map(|name| ("--with", name.clone()));
    let settings = plan.options(schedule.variant(failure.game)).settings.into_iter();
    let single = [
        ("--seeds", Some(Seeds { first: seed, last: seed }.to_string())),
        ("--players", (!schedule.players.is_empty()).then(|| schedule.players.join(","))),
        ("--nodes", plan.nodes.map(|nodes| nodes.to_string())),
        ("--ticks", plan.ticks.map(|ticks| ticks.to_string())),
        ("--scenario", plan.scenario.clone()),
        ("--check-every", plan.check_every.map(|ticks| ticks.to_string())),
        ("--time-limit", (plan.time_limit != limits.time).then(|| plan.time_limit.map_or_else(off, seconds))),
        (
            "--memory-limit",
            (plan.memory_limit != limits.memory)
                .then(|| plan.memory_limit.map_or_else(off, |bytes| format!("{bytes}B"))),
        ),
        ("--hang-limit", plan.hang_limit.map(seconds)),
    ];
    let options = (single.into_iter().filter_map(|(flag, value)| Some((flag, value?))))
        .chain(repeated)
        .chain(settings.map(|(key, value)| ("--set", format!("{key}={value}"))));
    let switches = [
        ("--strict", plan.strict),
        ("--verify", plan.verify && matches!(failure.kind, Kind::Mismatch | Kind::Crash)),
        ("--coverage", plan.line_coverage),
    ];

    let mut words = vec![program.to_owned(), "smoke".into(), plan.mods[0].clone()];
    for (flag, value) in options {
        words.extend(if value.starts_with('-') {
            vec![format!("{flag}={value}")]
        } else {
            vec![flag.into(), value]
        });
    }
    words.extend(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.into()));
    shell_words::join(words)
}
