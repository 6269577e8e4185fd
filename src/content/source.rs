//! Source files and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A decoded YAML or Lua file, without a byte order mark and with `\n` line ends.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// The path that messages show, which the user can open.
    pub path: String,
    /// The same on every machine, such as `wolves/scripts/pack.lua`. Scripts see only this.
    pub name: String,
    pub text: String,
}

/// A span of bytes in a file.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pub file: Arc<SourceFile>,
    pub span: Range<usize>,
}

impl Place {
    /// The text of a line, counted from 1, without its indentation. Past the end is the last line.
    pub fn of_line(file: &Arc<SourceFile>, line: usize) -> Self {
        let (mut offset, mut span) = (0, 0..0);
        for text in file.text.split_inclusive('\n').take(line.max(1)) {
            let end = offset + text.trim_end().len();
            span = end - text.trim().len()..end;
            offset += text.len();
        }
        Self { file: file.clone(), span }
    }

    /// Line and column, counted from 1.
    pub fn position(&self) -> (usize, usize) {
        let before = &self.file.text[..self.file.text.floor_char_boundary(self.span.start)];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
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
