//! Runs the examples in the README and in `docs/`, so that a stale page fails the build.
//!
//! Each page gets an empty folder, and its fenced blocks are taken in order:
//!
//! | Block | What happens |
//! |---|---|
//! | `lua` or `yaml` whose first line is a comment with a path | It is saved as that file. At the end, its mod must load and pass its tests |
//! | `diff` that starts with `--- PATH` | That file is edited |
//! | `console` | Each `$ tidemill` line is run, and must print what follows it; `...` matches any text |
//! | `console` without a command | The last command, which has `--watch`, must go on to print this |
//! | `lua example`, `yaml example` | It joins the page's mod, whose tests are run at the end |
//! | `yaml manifest` | It is that mod's `mod.yaml` |
//! | `lua test` | It is the body of one of those tests |
//! | Any other `lua` | It must compile, and name only what `tm` and `world` have |
//! | Any other `yaml` | It must parse |
//! | `sh` | The binary must know the command and options of each `tidemill` line |
//!
//! `<!-- examples depend on: a, b -->` gives the page's mod its dependencies. A block inside an HTML comment is taken
//! too, for what the examples need and the reader does not.

mod blocks;
mod terminal;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tidemill::{Options, Sim};

use crate::cli::Folder;
use crate::support::PRELUDE;
use blocks::Block;
use terminal::Terminal;

type Checked = Result<(), String>;

struct Page {
    folder: Folder,
    terminal: Terminal,
    /// The folders of the mods that its blocks have written to.
    mods: BTreeSet<String>,
    /// Compiles the blocks that are not run.
    sim: Sim,
}

impl Page {
    fn take(&mut self, block: &Block) -> Checked {
        let Block { text, line, .. } = block;
        // The padding makes an error's line number the page's.
        let padding = "\n".repeat(*line);
        if let Some(path) = block.named_file() {
            return self.save(path, text);
        }
        match block.words()[..] {
            ["lua", "example"] => {
                self.add(&format!("scripts/{line:05}.lua"), &format!("{PRELUDE}{padding}{text}"))
            }
            ["lua", "test"] => self.add(
                &format!("tests/{line:05}.lua"),
                &format!("{PRELUDE}tm.test('line {line}', function(t){padding}{text}end)"),
            ),
            ["yaml", "example"] => self.add(&format!("entities/{line:05}.yaml"), &format!("{padding}{text}")),
            ["yaml", "manifest"] => self.add("mod.yaml", text),
            ["lua"] => self.compile(text),
            ["yaml"] => serde_yaml::Deserializer::from_str(&text.replace("!remove", "!remove "))
                .try_for_each(|document| serde_yaml::Value::deserialize(document).map(drop))
                .map_err(|error| error.to_string()),
            ["diff"] => self.edit(text),
            ["console"] => self.terminal.replay(&self.folder, text),
            ["sh"] => terminal::check_usage(&self.folder, text),
            ["lua" | "yaml" | "console" | "sh", ..] => Err(format!("unknown kind of block: {}", block.info)),
            _ => Ok(()),
        }
    }

    fn add(&mut self, path: &str, text: &str) -> Checked {
        self.save(&format!("example/{path}"), text)
    }

    fn save(&mut self, path: &str, text: &str) -> Checked {
        self.folder.write(path, text);
        let parts = ["/mod.yaml", "/entities/", "/scripts/", "/tests/"];
        self.mods.extend(parts.iter().find_map(|part| Some(path.split_once(part)?.0.into())));
        Ok(())
    }

    fn compile(&mut self, code: &str) -> Checked {
        let mut chunk = format!("{PRELUDE}local _ = function(...) {code}\nend");
        for (prefix, owner) in [("tm.", "tm"), ("world:", "world")] {
            for (at, _) in code.match_indices(prefix) {
                let mut words =
                    code[at + prefix.len()..].split(|c: char| !c.is_ascii_lowercase() && c != '_');
                chunk.extend(
                    words.next().filter(|name| !name.is_empty()).map(|name| format!("\n_ = {owner}.{name}")),
                );
            }
        }
        self.sim.eval(&chunk).map(drop).map_err(|error| error.to_string())
    }

    fn edit(&self, diff: &str) -> Checked {
        let Some((path, lines)) = diff.strip_prefix("--- ").and_then(|rest| rest.split_once('\n')) else {
            return Ok(());
        };
        let side = |other: char| -> String {
            lines
                .split_inclusive('\n')
                .filter(|line| !line.starts_with(other))
                .map(|line| &line[1..])
                .collect()
        };
        let (old, new) = (side('+'), side('-'));
        let text = fs::read_to_string(self.folder.path(path)).map_err(|error| error.to_string())?;
        if text.matches(&old).count() != 1 {
            return Err(format!("{path} does not hold this once:\n{old}"));
        }
        self.folder.write(path, text.replace(&old, &new));
        Ok(())
    }
}

/// Stops at the first block that fails, as the later ones build on it.
fn check_page(markdown: &str) -> Checked {
    let sim = Sim::load(&Options::new("garden")).unwrap();
    let mut page =
        Page { folder: Folder::with(&[]), terminal: Terminal::default(), mods: BTreeSet::new(), sim };
    if let Some((_, rest)) = markdown.split_once("<!-- examples depend on:") {
        page.add("mod.yaml", &format!("depends: [{}]", rest.split("-->").next().unwrap()))?;
    }
    for block in blocks::of(markdown) {
        page.take(&block).map_err(|problem| format!("line {}: {problem}", block.line))?;
    }
    page.mods.iter().try_for_each(|name| {
        let tested = page.folder.run(&format!("test {name} --strict"));
        if tested.status == 0 { Ok(()) } else { Err(tested.stderr) }
    })
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([root.join("README.md")])
        .collect()
}

#[test]
fn the_examples_of_every_page_work() {
    let check = |path: &PathBuf| {
        let problem = check_page(&fs::read_to_string(path).unwrap()).err()?;
        Some(format!("{}: {problem}", path.display()))
    };
    let problems: Vec<_> = pages().iter().filter_map(check).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n\n"));
}

#[test]
fn the_sandbox_page_lists_every_global() {
    let mut sim = Sim::load(&Options::new("garden")).unwrap();
    let page = include_str!("../../../docs/sandbox.md");
    for owner in ["_G", "string", "table", "math", "coroutine"] {
        let lua =
            format!("local all = {{}}; for name in pairs({owner}) do all[#all + 1] = name end; return all");
        for name in sim.eval(&lua).unwrap().items().iter().map(|name| name.label()) {
            let is_listed =
                page.contains(&format!("`{name}`")) || page.contains(&format!("`{owner}.{name}`"));
            assert!(is_listed, "docs/sandbox.md lacks {owner}.{name}");
        }
    }
}

#[test]
fn each_kind_of_stale_example_is_caught() {
    for (info, text, reason) in [
        ("lua", "if", "expected"),
        ("lua", "world:spwan()", "no method `spwan`"),
        ("lua example", "tm.system('s', { query = { 'Gone' } })", "unknown component `Gone`"),
        ("lua test", "t.equal(1, 2)", "expected 2, found 1"),
        ("lua", "-- m/scripts/a.lua\nrequire 'gone'", "no module `gone`"),
        ("lua tset", "", "unknown kind"),
        ("yaml", "a: [", "line 2"),
        ("yaml example", "components: {Position: {z: 1}}", "unknown field `z`"),
        ("diff", "--- gone.lua\n-a", "os error"),
        ("sh", "tidemill run garden --tikcs 5  # a comment", "--tikcs"),
        ("console", "$ tidemill check garden\ngarden is fine...", "garden is ok"),
        ("console", "$ tidemill check nothing\n...", "failed"),
    ] {
        let problem = check_page(&format!("```{info}\n{text}\n```\n")).expect_err(text);
        assert!(problem.contains(reason), "{text}: {problem}");
    }
}
