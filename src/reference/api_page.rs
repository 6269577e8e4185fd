//! The API's definition as a Markdown page.

use super::api::{FILES, Item, Slot, items};
use super::markdown::{code, table};

const HEAD: &str = "# The Lua API

A name that ends with `?` may be left out, and a type that ends with `?` may be nil. The pages that are linked to
are those in Tidemill's `docs/`.";

pub fn render() -> String {
    let mut parts = vec![HEAD.to_owned()];
    for (_, text) in FILES {
        let head = text.lines().filter_map(|line| line.strip_prefix("-- "));
        parts.extend(head.map(|line| if line.starts_with('#') { format!("#{line}") } else { line.into() }));
        parts.extend(items(text).flat_map(|item| paragraphs(&item)).filter(|part| !part.is_empty()));
    }
    parts.join("\n\n") + "\n"
}

fn paragraphs(item: &Item) -> Vec<String> {
    let (doc, heading) = (item.doc.join("\n"), |name| format!("### {}", code(name)));
    if let Some(signature) = item.signature() {
        let slots = item.slots("param").into_iter().chain(item.slots("return"));
        return vec![heading(signature), doc, rows("Parameter", slots)];
    } else if let Some(alias) = item.slots("alias").first() {
        return vec![heading(alias.name), format!("{}. {doc}", code(alias.ty))];
    }
    match (item.class(), rows("Field", item.slots("field"))) {
        (Some((name, base)), fields) if !(doc.is_empty() && fields.is_empty()) => {
            let base = base.map(|base| format!("All of {}, and:", code(base)));
            vec![heading(name), doc, base.unwrap_or_default(), fields]
        }
        _ => Vec::new(),
    }
}

fn rows(title: &str, slots: impl IntoIterator<Item = Slot>) -> String {
    let row = |Slot { name, ty, remark }| {
        let name = if name.is_empty() { "Returns".into() } else { code(name) };
        [name, code(&ty.replace('`', "")), remark.into()]
    };
    table([title, "Type", ""], slots.into_iter().map(row))
}
