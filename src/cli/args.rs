//! The arguments that several commands share.

use std::time::Duration;

use clap::Args;
use tidemill::content::bundled_names;
use tidemill::{Limits, Options};

const NO_LIMIT: [&str; 3] = ["0", "off", "none"];
const MIB: f64 = 1024.0 * 1024.0;

/// Which content to load.
#[derive(Args)]
pub struct ModArgs {
    #[arg(value_name = "MOD", help = format!("A mod's folder, or a bundled mod: {}", bundled_names().join(", ")))]
    pub main: String,
    /// Load another mod as well (repeatable)
    #[arg(long, value_name = "MOD")]
    pub with: Vec<String>,
    /// Override a setting of mod.yaml (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// The longest that one call into Lua may take: seconds, a time such as 500ms, or `off` [default: 10s]
    #[arg(long, global = true, value_name = "TIME", value_parser = time_limit)]
    time_limit: Option<Limit<Duration>>,
    /// The most memory that scripts may use: MiB, a size such as 4GiB, or `off` [default: 2GiB]
    #[arg(long, global = true, value_name = "SIZE", value_parser = memory_limit)]
    memory_limit: Option<Limit<usize>>,
}

/// A limit, or none.
#[derive(Clone, Copy)]
struct Limit<T>(Option<T>);

impl ModArgs {
    pub fn options(&self, limits: &LimitArgs) -> Options {
        let mut options = Options::new(&self.main);
        options.mods.extend_from_slice(&self.with);
        options.settings.clone_from(&self.set);
        options.limits = limits.limits();
        options
    }
}

impl LimitArgs {
    pub fn limits(&self) -> Limits {
        let Limits { time, memory } = Limits::default();
        Limits {
            time: self.time_limit.map_or(time, |limit| limit.0),
            memory: self.memory_limit.map_or(memory, |limit| limit.0),
        }
    }
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, as in packs=5")?;
    Ok((key.trim().into(), value.into()))
}

fn time_limit(text: &str) -> anyhow::Result<Limit<Duration>> {
    Ok(Limit((!NO_LIMIT.contains(&text)).then(|| duration(text)).transpose()?))
}

/// Seconds, or a time such as `500ms`.
pub fn duration(text: &str) -> anyhow::Result<Duration> {
    Ok(match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds)?,
        Err(_) => humantime::parse_duration(text)?,
    })
}

fn memory_limit(text: &str) -> anyhow::Result<Limit<usize>> {
    Ok(Limit(match text.parse::<f64>() {
        _ if NO_LIMIT.contains(&text) => None,
        Ok(mebibytes) if mebibytes > 0.0 => Some((mebibytes * MIB) as usize),
        _ => {
            let bytes = parse_size::parse_size(text)
                .map_err(|_| anyhow::anyhow!("expected a size such as 512MiB"))?;
            Some(bytes.try_into()?)
        }
    }))
}
