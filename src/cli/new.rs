//! `tidemill new`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::Args;
use clap::builder::PossibleValuesParser;
use tidemill::content::{ModSet, bundled_files, bundled_names};
use tidemill::{Options, Sim};

use super::console::say;
use super::{Outcome, docs};

const STARTER_NAME: &str = "starter";
const STARTER: [(&str, &[u8]); 4] = [
    ("mod.yaml", include_bytes!("starter/mod.yaml")),
    ("entities/fires.yaml", include_bytes!("starter/entities/fires.yaml")),
    ("scripts/fire.lua", include_bytes!("starter/scripts/fire.lua")),
    ("tests/fire.lua", include_bytes!("starter/tests/fire.lua")),
];

/// Make a small working mod to start from
#[derive(Args)]
#[command(after_help = "Examples:
  tidemill new wolves
  tidemill new orchard --from garden    Your own copy of a bundled mod")]
pub struct New {
    /// A new or empty folder; the mod is named after it
    dir: PathBuf,
    /// Copy this bundled mod
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(bundled_names()))]
    from: Option<String>,
}

impl New {
    pub fn execute(self) -> Outcome {
        let shown = self.dir.display().to_string();
        ensure!(
            is_unused(&self.dir),
            "`{shown}` already exists and is not an empty folder; nothing was written"
        );
        let name = mod_name(&self.dir).with_context(|| format!("cannot name a mod after `{shown}`"))?;
        let (old_name, files) = match &self.from {
            Some(from) => {
                let needed = ModSet::load(std::slice::from_ref(from), &[])?.mods;
                let is_taken = name != *from && needed.iter().any(|other| other.name == name);
                ensure!(
                    !is_taken,
                    "`{from}` depends on a mod named `{name}`, so its copy needs another name"
                );
                (from.as_str(), bundled_files(from).unwrap_or_default())
            }
            None => (STARTER_NAME, STARTER.map(|(path, bytes)| (path.to_owned(), bytes)).to_vec()),
        };
        for (inner, bytes) in files {
            let path = self.dir.join(&inner);
            let renamed = str::from_utf8(bytes).ok().map(|text| rename(&inner, text, old_name, &name));
            create(&path, renamed.as_ref().map_or(bytes, String::as_bytes))
                .with_context(|| format!("cannot write `{}`", path.display()))?;
            say(format_args!("created {}", path.display()));
        }
        docs::equip(&self.dir, &Sim::load(&Options::new(&shown))?)?;
        let typed = shell_words::quote(&shown);
        say(format_args!("\nTry it:\n  tidemill run {typed} --ticks 200\n  tidemill test {typed}"));
        Ok(ExitCode::SUCCESS)
    }
}

/// Hidden files do not count, so that a fresh git repository will do.
fn is_unused(dir: &Path) -> bool {
    match fs::read_dir(dir) {
        Ok(entries) => entries.flatten().all(|entry| entry.file_name().to_string_lossy().starts_with('.')),
        Err(_) => !dir.exists(),
    }
}

/// The folder's name, in characters that are safe in YAML and in `require`.
fn mod_name(dir: &Path) -> Option<String> {
    let absolute = std::path::absolute(dir).ok()?;
    let name = absolute.file_name()?.to_string_lossy();
    Some(name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_"))
}

/// A file's text with the mod's new name where it names itself: in the manifest and in `require`.
fn rename(path: &str, text: &str, old: &str, new: &str) -> String {
    if path == "mod.yaml" {
        let is_plain = new.starts_with(char::is_alphabetic) && !new.eq_ignore_ascii_case("null");
        let name = if is_plain { format!("name: {new}\n") } else { format!("name: \"{new}\"\n") };
        return text
            .split_inclusive('\n')
            .map(|line| if line.starts_with("name:") { &name } else { line })
            .collect();
    }
    ["require \"", "require(\"", "require '", "require('"]
        .iter()
        .fold(text.to_owned(), |text, call| text.replace(&format!("{call}{old}."), &format!("{call}{new}.")))
}

fn create(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(bytes)
}
