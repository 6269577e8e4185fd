//! `docs` and `completions`, and the definition of the API.

use std::fs;

use tidemill::reference::api_names;
use tidemill::{Options, Sim};

use super::{Folder, sample_mod};
use crate::support::assert_mentions;

fn read(folder: &Folder, path: &str) -> String {
    fs::read_to_string(folder.path(path)).unwrap()
}

#[test]
fn the_api_definition_names_just_what_the_runtime_offers() {
    let (defined, outline) = (api_names(), Sim::load(&Options::new("garden")).unwrap().outline().unwrap());
    assert!(outline.api["tm.World"].contains(&"spawn".into()));
    for (class, offered) in &outline.api {
        let defined: Vec<_> = defined.get(class.as_str()).into_iter().flatten().copied().collect();
        assert_eq!(defined, *offered, "bring the class `{class}` in src/reference/api up to date");
    }
}

#[test]
fn the_api_page_is_up_to_date() {
    let folder = Folder::with(&[]);
    folder.ok("docs garden");
    let page = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/api.md")).unwrap();
    let remedy = "cargo run -- docs garden && cp reference/api.md docs/";
    assert!(read(&folder, "reference/api.md") == page, "docs/api.md is stale: {remedy}");
}

#[test]
fn pages_and_classes_follow_the_scripts() {
    let folder = Folder::with(&[("m/scripts/zoo.lua", include_str!("zoo.lua"))]);
    folder.ok("docs m");
    let classes = read(&folder, "m/reference/lua/classes.lua");
    assert_mentions(
        &classes,
        &[
            "---@class Wolf: Beast\n---@field pack tm.Entity[]\nlocal view = {}\n\n---",
            "---@field mood \"calm\"|\"wild\"\n",
            "---Gives it food.\n---@param amount number\n---@return any ...\nfunction view:feed(amount) end",
        ],
    );
    assert!(!classes.contains("bars") && !classes.contains("open"), "the script annotates these itself");
    assert_mentions(
        &read(&folder, "m/reference/components.md"),
        &[
            "| `size` | a number from 1 to 9 | `2` | Not &lt;b>bold&lt;/b> \\| `<i>`. |",
            "| `meals[].food` | text | Required |",
            "| `feed(amount)` | Gives it food. |",
            "A variant of `Beast`.",
        ],
    );
    assert_mentions(
        &read(&folder, "m/reference/rules.md"),
        &["| `roam` | `Beast` | 4 |", "| `who` | an entity |"],
    );
}

#[test]
fn only_generated_files_are_replaced_or_removed() {
    let folder = sample_mod();
    folder.write("m/.luarc.json", "{}");
    folder.write("m/reference/lua/mine.lua", "");
    folder.write("m/scripts/old.lua", "");
    folder.fails("docs m", 0, &["was left as it is", "reference/lua"]);
    fs::remove_file(folder.path("m/scripts/old.lua")).unwrap();
    folder.ok("docs m");
    assert!(!folder.path("m/reference/lua/modules/m/old.lua").exists());
    assert!(folder.path("m/reference/lua/mine.lua").exists());
    assert_eq!(read(&folder, "m/.luarc.json"), "{}");

    folder.write("README.md", "mine");
    folder.fails("docs m --out .", 1, &["README.md", "nothing was written"]);
    assert_eq!(read(&folder, "README.md"), "mine");
    assert!(!folder.path("api.md").exists());
}

#[test]
fn a_folder_that_only_has_a_bundled_mods_name_is_left_alone() {
    let folder = Folder::with(&[("garden/photo.png", "")]);
    folder.ok("docs garden");
    assert!(folder.path("reference/api.md").exists() && !folder.path("garden/.luarc.json").exists());
}

#[test]
fn shells_complete_commands_and_options() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_mentions(&folder.ok(&format!("completions {shell}")), &["tidemill", "replay", "drop-unknown"]);
    }
    folder.fails("completions dos", 2, &["bash"]);
}
