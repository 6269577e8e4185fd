//! Joins shards into the results that one run would have given.

use serde_json::{Value as Json, json};

use super::{Results, Schedule, Shard};
use crate::content::{Diagnostic, Diagnostics};

/// Each shard comes with the name that errors call it by. Together they must hold every game once.
pub fn merge(shards: Vec<(String, Results)>) -> Result<Results, Diagnostics> {
    let Some((first_name, Results { schedule, .. })) = shards.first() else {
        return Err(Diagnostic::new("there are no shards to merge").into());
    };
    let mut owners = vec![None; schedule.games(Shard::WHOLE).end as usize];
    for (name, shard) in &shards {
        if let Some(difference) = difference(schedule, &shard.schedule) {
            let help =
                "every shard needs the same files, the same Tidemill and, but for --shard, the same options";
            return Err(Diagnostic::new(format!("`{first_name}` and `{name}` come from {difference}"))
                .help(help.to_owned())
                .into());
        }
        for game in shard.games.iter().map(|record| schedule.number(record)) {
            if let Some(other) = owners[game as usize].replace(name) {
                let message =
                    format!("`{other}` and `{name}` overlap: both hold {}", schedule.game_name(game));
                return Err(Diagnostic::new(message)
                    .help("give each --shard K/N once, with the same N".to_owned())
                    .into());
            }
        }
    }
    if let Some(first) = owners.iter().position(Option::is_none) {
        let last = first + owners[first..].iter().take_while(|owner| owner.is_none()).count() - 1;
        let missing = owners.iter().filter(|owner| owner.is_none()).count();
        let [first, last] = [first, last].map(|game| schedule.seed(game as u64));
        return Err(Diagnostic::new(format!(
            "a shard is missing or was interrupted: nobody played the seeds {first}..{last}"
        ))
        .note(format!("{missing} of {} games are missing in all", owners.len()))
        .into());
    }
    let joined = shards.into_iter().map(|(_, shard)| shard).reduce(|mut all, shard| {
        all.absorb(shard);
        all
    });
    let mut results = joined.expect("there is a first shard");
    results.sort();
    Ok(results)
}

/// The mods may lie in other folders on other machines; the fingerprint speaks for them.
fn difference(a: &Schedule, b: &Schedule) -> Option<String> {
    let traits =
        |Schedule { version, name, content, seeds, players, ticks, must_end, plan, .. }: &Schedule| {
            [
                ("content", json!(format!("{name} {content}"))),
                ("versions of Tidemill", json!(version)),
                ("--seeds", json!(seeds.to_string())),
                ("--players", json!(players)),
                ("--ticks", json!((!must_end).then_some(ticks))),
                ("--set", json!(plan.settings)),
                ("--scenario", json!(plan.scenario)),
                ("--sweep", json!(plan.sweep)),
                ("--nodes", json!(plan.nodes)),
                ("--verify", json!(plan.verify)),
                ("--strict", json!(plan.strict)),
                ("--check-every", json!(plan.check_every)),
                ("--coverage", json!(plan.line_coverage)),
            ]
        };
    let describe = |((name, a), (_, b)): ((&str, Json), (&str, Json))| {
        (a != b).then(|| format!("different {name}: {a} and {b}"))
    };
    traits(a).into_iter().zip(traits(b)).find_map(describe)
}
