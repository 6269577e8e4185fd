//! The small parts of a line, written so that no text can end the line or pass for another part.

use core::fmt::NumBuffer;
use std::borrow::Cow;
use std::io::{self, Write};

use percent_encoding::{percent_decode_str, percent_encode_byte};
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use crate::schema::Value;

/// What stands for a word that is absent or empty.
pub const NO_WORD: &str = "-";

/// Whether some reader takes the character for the end of a line, or some terminal for a command.
fn is_disruptive(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The inside of a JSON string. It escapes more than JSON asks for: see [`is_disruptive`].
pub fn text(out: &mut Vec<u8>, text: &str) {
    let _ = write_text(out, text);
}

fn write_text(out: &mut (impl Write + ?Sized), text: &str) -> io::Result<()> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\') {
        return out.write_all(text.as_bytes());
    }
    text.chars().try_for_each(|c| match c {
        '"' | '\\' | '\n' | '\r' | '\t' => write!(out, "{}", c.escape_default()),
        _ if is_disruptive(c) => write!(out, "\\u{:04x}", u32::from(c)),
        _ => write!(out, "{c}"),
    })
}

pub fn quoted(out: &mut Vec<u8>, inside: &str) {
    out.push(b'"');
    text(out, inside);
    out.push(b'"');
}

/// A name as one word: spaces, and the characters that part a line's words, are percent-encoded.
pub fn word(out: &mut Vec<u8>, name: &str) {
    if name.is_empty() {
        out.extend_from_slice(NO_WORD.as_bytes());
    }
    for c in name.chars() {
        let mut bytes = [0; 4];
        let bytes = c.encode_utf8(&mut bytes).as_bytes();
        if is_disruptive(c) || c.is_whitespace() || "%/(),=\"\\".contains(c) {
            out.extend(bytes.iter().flat_map(|&byte| percent_encode_byte(byte).bytes()));
        } else {
            out.extend_from_slice(bytes);
        }
    }
}

/// The reverse of [`word`].
pub fn unword(word: &str) -> Cow<'_, str> {
    percent_decode_str(word).decode_utf8_lossy()
}

/// A `kind:name` as it stands in a cause.
pub fn cause_part(part: &str) -> String {
    let mut out = Vec::new();
    word(&mut out, part);
    String::from_utf8_lossy_owned(out)
}

pub fn integer(out: &mut Vec<u8>, integer: impl Into<u64>) {
    out.extend_from_slice(integer.into().format_into(&mut NumBuffer::new()).as_bytes());
}

/// A value as JSON, whose strings are escaped as by [`text`].
#[inline]
pub fn json(out: &mut Vec<u8>, value: &Value) {
    struct Escaping;

    impl Formatter for Escaping {
        fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, part: &str) -> io::Result<()> {
            write_text(out, part)
        }
    }

    let _ = value.serialize(&mut Serializer::with_formatter(out, Escaping));
}

/// Writes each item, with commas between them.
pub fn list<T>(
    out: &mut Vec<u8>,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Vec<u8>, T),
) {
    for (position, item) in items.into_iter().enumerate() {
        if position > 0 {
            out.push(b',');
        }
        write(out, item);
    }
}

/// RFC 3339 in UTC, always of one length.
pub fn time(out: &mut Vec<u8>, milliseconds: i64) {
    let _ = write!(out, "{:.3}", jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default());
}
