//! What scripts have told the language server themselves.

use std::collections::BTreeSet;

use crate::content::{ModSet, Place};

fn first_word(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// Each class that a script annotates, paired with each `@field` and each function of the local below it.
pub fn members(mods: &ModSet) -> BTreeSet<(&str, &str)> {
    let mut found = BTreeSet::new();
    for script in mods.mods.iter().flat_map(|owner| &owner.scripts) {
        let (mut open, mut locals) = (None, Vec::new());
        for line in script.file.text.lines().map(str::trim) {
            let annotation = line.strip_prefix("---").map(str::trim_start);
            let after = |tag| annotation?.strip_prefix(tag).map(first_word);
            if let Some(class) = after("@class") {
                open = Some(class);
            } else if annotation.is_some() {
                found.extend(open.zip(after("@field")));
            } else if let Some((class, local)) = open.take().zip(line.strip_prefix("local ")) {
                locals.push((first_word(local), class));
            } else if let Some((local, rest)) =
                line.strip_prefix("function ").and_then(|it| it.split_once(['.', ':']))
            {
                let owners = locals.iter().filter(|(name, _)| *name == local);
                found.extend(owners.map(|(_, class)| (*class, first_word(rest))));
            }
        }
    }
    found
}

/// The `---` comments just above a line, without their dashes.
pub fn comments_above(place: &Place) -> Vec<&str> {
    let above = &place.file.text[..place.file.line_at(place.span.start).1.start];
    let mut comments: Vec<_> =
        above.lines().rev().map_while(|line| line.trim().strip_prefix("---")).collect();
    comments.reverse();
    comments
}
