//! The map: which mods check the result, and which rows become entities.

use std::path::Path;

use super::database::{Database, Rows};
use super::shape::{Compiler, Shape};
use crate::content::{Diagnostic, Diagnostics, Node, read_yaml};

pub struct Map {
    pub mods: Vec<String>,
    pub kinds: Vec<Kind>,
}

/// One entry of `entities`. Each of its rows becomes a file.
pub struct Kind {
    pub rows: Rows,
    pub template: Shape,
    pub folder: Option<Shape>,
    pub file: Option<Shape>,
}

pub fn read_document(path: &Path) -> Result<Node, Diagnostics> {
    let mut documents = read_yaml(path)?.into_iter();
    let first =
        documents.next().ok_or_else(|| Diagnostic::new(format!("the map {} is empty", path.display())))?;
    if let Some(second) = documents.next() {
        return Err(second
            .error("a map is one document")
            .help("list every query under `entities`".to_owned())
            .into());
    }
    match first.find(&|node| node.tag.is_some()) {
        Some(tagged) => Err(tagged.error("a map takes no tags such as `!mul`").into()),
        None => Ok(first),
    }
}

impl Map {
    /// Runs every query once, and looks up every column. Goes on after a mistake, so that one pass reports them all.
    pub fn compile(document: &Node, path: &Path, database: &mut Database) -> Result<Self, Diagnostics> {
        let mut compiler = Compiler::new(database);
        let [mods, entities] = document.fields("a map", ["mods", "entities"], &mut compiler.errors);
        let mods = mods.map_or(&[][..], Node::one_or_many).iter();
        let mods = mods.filter_map(|node| node.read_text("mods", &mut compiler.errors));
        let mods = mods.map(|name| beside(path, name)).collect();
        let entities = compiler.required(document, "entities", entities).map_or(&[][..], Node::one_or_many);
        let kinds = entities.iter().filter_map(|node| kind(&mut compiler, node)).collect();
        compiler.errors.into_iter().collect::<Diagnostics>().or_ok(Self { mods, kinds })
    }
}

/// A mod's folder is looked for from the map's, so that the map works from anywhere.
fn beside(map: &Path, name: String) -> String {
    let folder = map.parent().unwrap_or(map).join(&name);
    let is_mod = ["mod.yaml", "entities", "scripts"].iter().any(|part| folder.join(part).exists());
    if is_mod { folder.display().to_string() } else { name }
}

fn kind(compiler: &mut Compiler<'_>, node: &Node) -> Option<Kind> {
    let keys = ["sql", "template", "folder", "file"];
    let [sql, template, folder, file] = node.fields("an entry of `entities`", keys, &mut compiler.errors);
    let (sql, template) =
        (compiler.required(node, "sql", sql), compiler.required(node, "template", template));
    if let Some(template) = template.filter(|template| template.get("id").is_none()) {
        let help = "add a line such as `id: $id`".to_owned();
        compiler.errors.push(template.error("`template` must be a map with an `id`").help(help));
    }
    let rows = compiler.query(sql?)?;
    let [template, folder, file] =
        compiler.inside(&rows, |compiler| [template, folder, file].map(|node| compiler.shape(node?)));
    Some(Kind { rows, template: template?, folder, file })
}
