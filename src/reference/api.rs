//! Reads the definition of the Lua API.
//!
//! Its files use a few of the language server's annotations, each on one line and with `#` before its remark. Lines
//! that start with `-- ` are Markdown for the head of the file's section.

use std::collections::{BTreeMap, BTreeSet};

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("api/", $name, ".lua")))),*] };
}

/// In the order of the reference page.
pub const FILES: [(&str, &str); 10] = files!(
    "tidemill",
    "declarations",
    "types",
    "world",
    "events",
    "space",
    "games",
    "views",
    "testing",
    "globals"
);

/// A run of annotations, and the line of code below it.
#[derive(Default)]
pub struct Item {
    pub doc: Vec<&'static str>,
    /// Each annotation's name, without its `@`, and the rest of its line.
    pub tags: Vec<(&'static str, &'static str)>,
    pub code: &'static str,
}

/// What an annotation says of a field, a parameter or a result.
pub struct Slot {
    /// Ends with `?` if it may be left out. A result has none.
    pub name: &'static str,
    pub ty: &'static str,
    pub remark: &'static str,
}

impl Item {
    /// The name of the class, and of the one that it extends.
    pub fn class(&self) -> Option<(&'static str, Option<&'static str>)> {
        let (_, names) = self.tags.iter().find(|(tag, _)| *tag == "class")?;
        Some(names.split_once(": ").map_or((names, None), |(name, base)| (name, Some(base))))
    }

    /// As in `world:get(e, name)`.
    pub fn signature(&self) -> Option<&'static str> {
        self.code.strip_circumfix("function ", " end")
    }

    pub fn slots(&self, wanted: &str) -> Vec<Slot> {
        let read = |&(tag, rest): &(&str, &'static str)| {
            let (rest, remark) = rest.split_once(" # ").unwrap_or((rest, ""));
            let (name, ty) = rest.split_once(' ').filter(|_| tag != "return").unwrap_or(("", rest));
            Slot { name, ty, remark }
        };
        self.tags.iter().filter(|(tag, _)| *tag == wanted).map(read).collect()
    }
}

pub fn items(text: &'static str) -> impl Iterator<Item = Item> {
    text.split("\n\n").map(|paragraph| {
        let mut item = Item::default();
        for line in paragraph.lines() {
            match (line.strip_prefix("---@"), line.strip_prefix("---")) {
                (Some(tag), _) => item.tags.extend(tag.split_once(' ')),
                (_, Some(doc)) => item.doc.push(doc),
                _ => item.code = line,
            }
        }
        item
    })
}

/// The fields and functions of each class of the API, with those that it inherits.
pub fn api_names() -> BTreeMap<&'static str, BTreeSet<&'static str>> {
    let (mut classes, mut locals) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::new());
    for item in FILES.iter().flat_map(|(_, text)| items(text)) {
        if let Some((class, base)) = item.class() {
            let inherited = base.and_then(|base| classes.get(base)).cloned().unwrap_or_default();
            let own = item.slots("field").into_iter().map(|field| field.name.trim_end_matches('?'));
            classes.entry(class).or_default().extend(own.chain(inherited));
            locals.extend(item.code.split(' ').nth(1).map(|local| (local, class)));
        } else if let Some((local, name)) =
            item.signature().and_then(|call| call.split('(').next()?.split_once(['.', ':']))
        {
            classes.entry(locals.get(local).copied().unwrap_or(local)).or_default().insert(name);
        }
    }
    classes
}
