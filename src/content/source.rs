//! Source files and places in them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::Diagnostic;

/// A decoded YAML or Lua file, without a byte order mark and with `\n` line ends.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// The path that messages show, which the user can open.
    pub path: String,
    /// The same on every machine, such as `wolves/scripts/pack.lua`. Scripts see only this.
    pub name: String,
    pub text: String,
    /// So that finding a place's line does not depend on the size of the file.
    line_starts: Vec<usize>,
}

/// A span of bytes in a file.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub span: Range<usize>,
}

impl SourceFile {
    pub fn new(path: impl Into<String>, name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let text: String = text.into();
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Arc::new(Self { path: path.into(), name: name.into(), text, line_starts })
    }

    /// The number of the line that holds a byte, counted from 1, and its span without the line end.
    pub fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        (
            line,
            self.line_starts[line - 1]..self.line_starts.get(line).map_or(self.text.len(), |next| next - 1),
        )
    }

    /// Reads UTF-8, or UTF-16 with a byte order mark, with any line ends.
    pub fn decode(path: String, name: String, bytes: &[u8]) -> Result<Arc<Self>, Diagnostic> {
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let file = Self::new(path, name, text.replace("\r\n", "\n").replace('\r', "\n"));
        let fault = match file.text.find('\0') {
            None if is_malformed => file.text.find(char::REPLACEMENT_CHARACTER),
            zero => zero,
        };
        match fault {
            None => Ok(file),
            Some(offset) => Err(Diagnostic::new(format!("the file is not {} text", encoding.name()))
                .at(Place::of_char(&file, offset))
                .help("save it with the encoding UTF-8".to_owned())),
        }
    }
}

impl Place {
    /// The character at a byte offset, or the end of the file.
    pub fn of_char(file: &Arc<SourceFile>, offset: usize) -> Self {
        let start = file.text.floor_char_boundary(offset);
        let width = file.text[start..].chars().next().filter(|&c| c != '\n').map_or(0, char::len_utf8);
        Self { file: file.clone(), span: start..start + width }
    }

    /// The text of a line, counted from 1, without its indentation. Past the end is the last line.
    pub fn of_line(file: &Arc<SourceFile>, line: usize) -> Self {
        let last_byte = file.text.len().saturating_sub(1);
        let start = file.line_starts.get(line.max(1) - 1).map_or(last_byte, |&start| start.min(last_byte));
        let (_, whole) = file.line_at(start);
        let text = file.text[whole.clone()].trim_end();
        let end = whole.start + text.len();
        Self { file: file.clone(), span: end - text.trim_start().len()..end }
    }

    /// Line and column, counted from 1.
    pub fn position(&self) -> (usize, usize) {
        let offset = self.file.text.floor_char_boundary(self.span.start);
        let (line, span) = self.file.line_at(offset);
        (line, self.file.text[span.start..offset].chars().count() + 1)
    }
}

impl Hash for Place {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.file.name, &self.span).hash(state);
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.position();
        write!(f, "{}:{line}:{column}", self.file.path)
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
