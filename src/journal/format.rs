//! From a record to its line.

use std::path::Path;
use std::sync::Arc;

use super::{Context, Record, json, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One greppable line of words.
    Text,
    /// JSON Lines.
    Json,
}

impl Format {
    /// JSON for a name that ends in `.jsonl` or `.jsonl.zst`.
    pub fn of(path: &Path) -> Self {
        let name = path.to_string_lossy().to_ascii_lowercase();
        if name.trim_end_matches(".zst").ends_with(".jsonl") { Self::Json } else { Self::Text }
    }
}

/// Writes lines. It keeps their common start, which changes once a millisecond at most.
pub struct Formatter {
    format: Format,
    head: Vec<u8>,
    head_of: Option<(i64, Arc<Context>)>,
}

impl Formatter {
    pub fn new(format: Format) -> Self {
        Self { format, head: Vec::new(), head_of: None }
    }

    /// Appends the record's line, with its line feed.
    pub fn write(&mut self, out: &mut Vec<u8>, record: &Record<'_>) {
        let is_current =
            |(time, context): &(i64, _)| *time == record.time && Arc::ptr_eq(context, record.context);
        if !self.head_of.as_ref().is_some_and(is_current) {
            self.head_of = Some((record.time, record.context.clone()));
            self.head.clear();
            match self.format {
                Format::Text => text::head(&mut self.head, record),
                Format::Json => json::head(&mut self.head, record),
            }
        }
        out.extend_from_slice(&self.head);
        match self.format {
            Format::Text => text::rest(out, record),
            Format::Json => json::rest(out, record),
        }
        out.push(b'\n');
    }
}
