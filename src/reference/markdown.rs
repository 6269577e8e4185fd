//! Pieces of Markdown, in which a mod's text stays text.

pub fn code(text: &str) -> String {
    let text = text.replace(['\n', '\r'], " ");
    let fence = "`".repeat(1 + text.split(|c| c != '`').map(str::len).max().unwrap_or_default());
    let padding = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

pub fn codes<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> String {
    texts.into_iter().map(|text| code(text.as_ref())).collect::<Vec<_>>().join(", ")
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A mod's words on one line. Their `code` is kept, and they can open no tag, link or image.
pub fn prose(text: &str) -> String {
    let line = one_line(text);
    let (pieces, mut shown) = (line.split('`').collect::<Vec<_>>(), String::new());
    for (position, piece) in pieces.iter().enumerate() {
        let is_code = position % 2 == 1 && position + 1 < pieces.len() && !piece.is_empty();
        shown += &if is_code {
            code(piece)
        } else {
            piece.replace('\\', "\\\\").replace('<', "&lt;").replace('[', "\\[")
        };
    }
    shown
}

/// Nothing, if there are no rows.
pub fn table<const N: usize>(titles: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let line =
        |cells: [String; N]| format!("\n| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    let body: String = rows.into_iter().map(line).collect();
    if body.is_empty() { body } else { format!("| {} |\n{}|{body}", titles.join(" | "), "|---".repeat(N)) }
}
