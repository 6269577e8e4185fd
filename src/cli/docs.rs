//! `tidemill docs`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::Args;
use tidemill::Sim;
use tidemill::reference::{self, MARK};

use super::Outcome;
use super::args::{LimitArgs, ModArgs};
use super::console::{say, tell};

/// The folder that the editor settings point to.
const FOLDER: &str = "reference";
/// Each file's path and text, and a word that a user's own version needs.
const EDITOR_SETTINGS: [(&str, &str, &str); 3] = [
    (".luarc.json", include_str!("editor/luarc.json"), "reference/lua"),
    (".vscode/settings.json", include_str!("editor/settings.json"), "entities.schema.json"),
    (".vscode/extensions.json", include_str!("editor/extensions.json"), ""),
];

/// Write a mod's reference pages, and the definitions that editors complete its Lua and YAML from
#[derive(Args)]
#[command(after_help = "Examples:
  tidemill docs wolves                  Again, whenever its components have changed
  tidemill docs economy --out manual    The reference of a bundled mod")]
pub struct Docs {
    #[command(flatten)]
    mods: ModArgs,
    /// Write there, and leave editor settings alone [default: reference/ in the mod's folder, if it has one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Docs {
    pub fn execute(self, limits: &LimitArgs) -> Outcome {
        let (sim, home) = (Sim::load(&self.mods.options(limits))?, Path::new(&self.mods.main));
        // A folder that only has a bundled mod's name is left alone.
        let is_own_folder = sim.mods().mods[sim.mods().main].folders == [home];
        match self.out {
            None if is_own_folder => equip(home, &sim)?,
            out => write_reference(&out.unwrap_or(FOLDER.into()), &sim)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Gives the mod in `home` its reference, and the editor settings that it lacks.
pub fn equip(home: &Path, sim: &Sim) -> anyhow::Result<()> {
    write_reference(&home.join(FOLDER), sim)?;
    for (inner, text, needed) in EDITOR_SETTINGS {
        let path = home.join(inner);
        if !path.exists() {
            write(&path, text)?;
            say(format_args!("created {}", path.display()));
        } else if !holds(&path, needed) {
            tell(format_args!(
                "`{}` was left as it is. For completion, merge this into it:\n{text}",
                path.display()
            ));
        }
    }
    Ok(())
}

fn write_reference(out: &Path, sim: &Sim) -> anyhow::Result<()> {
    let files = reference::files(sim)?;
    let files: Vec<_> = files.into_iter().map(|(inner, text)| (out.join(inner), text)).collect();
    if let Some((own, _)) = files.iter().find(|(path, _)| path.exists() && !is_generated(path)) {
        bail!("`{}` is not a generated file, so nothing was written; move it, or give --out", own.display());
    }
    // The modules of scripts that are gone would still be offered.
    for entry in walkdir::WalkDir::new(out.join("lua")).into_iter().flatten() {
        if files.iter().all(|(path, _)| path != entry.path()) && is_generated(entry.path()) {
            fs::remove_file(entry.path())
                .with_context(|| format!("cannot remove `{}`", entry.path().display()))?;
        }
    }
    files.iter().try_for_each(|(path, text)| write(path, text))?;
    say(format_args!("wrote the reference to {}", out.display()));
    Ok(())
}

fn is_generated(path: &Path) -> bool {
    fs::read_to_string(path).is_ok_and(|text| text.lines().take(2).any(|line| line.contains(MARK)))
}

fn holds(path: &Path, word: &str) -> bool {
    fs::read_to_string(path).is_ok_and(|text| text.contains(word))
}

fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    written.with_context(|| format!("cannot write `{}`", path.display()))
}
