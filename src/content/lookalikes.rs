//! Characters that come with text from web pages and word processors, and pass for a space or a quote.

use std::sync::Arc;

use super::{Diagnostic, Place, SourceFile};

/// The error for such a character at a byte offset, if there is one.
pub fn lookalike_at(file: &Arc<SourceFile>, offset: usize) -> Option<Diagnostic> {
    let place = Place::of_char(file, offset);
    let (what, help) = match file.text[place.span.clone()].chars().next()? {
        '\u{a0}' | '\u{202f}' => ("a no-break space", "type a plain space"),
        '\u{200b}' | '\u{2060}' | '\u{feff}' => ("an invisible character", "delete it"),
        '“' | '”' | '„' | '‘' | '’' => ("a curly quote", "type a straight `\"`"),
        '–' | '—' | '−' => ("a typographic dash", "type a plain `-`, or `--` for a comment in Lua"),
        other if !other.is_ascii() && other.is_whitespace() => ("an unusual space", "type a plain space"),
        _ => return None,
    };
    let help = format!("{help}; these come with text that was copied from a web page or a document");
    Some(Diagnostic::new(format!("this is {what}")).at(place).help(help))
}

/// LuaJIT takes them all for letters, so its own error would be about something else, or never come.
pub fn check_lua(file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let mut rest = &*file.text;
    while let Some(first) = rest.chars().next() {
        if !first.is_ascii() {
            lookalike_at(file, file.text.len() - rest.len()).map_or(Ok(()), Err)?;
        }
        rest = match (first, rest.strip_prefix("--")) {
            (_, Some(comment)) => after_long_brackets(comment).unwrap_or_else(|| after(comment, "\n")),
            ('"' | '\'', _) => after_quoted(&rest[1..], first),
            _ => after_long_brackets(rest).unwrap_or(&rest[first.len_utf8()..]),
        };
    }
    Ok(())
}

fn after<'a>(text: &'a str, end: &str) -> &'a str {
    text.split_once(end).map_or("", |(_, rest)| rest)
}

fn after_long_brackets(text: &str) -> Option<&str> {
    let opened = text.strip_prefix('[')?;
    let inside = opened.trim_start_matches('=');
    let level = &opened[..opened.len() - inside.len()];
    Some(after(inside.strip_prefix('[')?, &format!("]{level}]")))
}

fn after_quoted(text: &str, quote: char) -> &str {
    let mut chars = text.chars();
    while let Some(next) = chars.next().filter(|&next| next != quote) {
        if next == '\\' {
            chars.next();
        }
    }
    chars.as_str()
}
