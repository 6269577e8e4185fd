//! One quick look at YAML text, for what the parser cannot be trusted with. Deep nesting takes it quadratic
//! time or much memory, and an anchor defined twice makes aliases mean the wrong node. It also refuses two
//! things that YAML allows: tabs on a line with no content, and a tag right before a bracket, as in
//! `{Hungry: !remove}`.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::node::given_twice;
use super::{Diagnostic, Place, SourceFile, lookalike_at};
use crate::schema::MAX_DEPTH;

/// Well past the real limit, because this count also takes in the brackets of some unquoted text.
const MAX_OPEN_BRACKETS: usize = 4 * MAX_DEPTH;
const REMOVE: &str = "!remove";
/// The tag that stands for `!remove` before a bracket. It is padded with spaces, so that offsets still hold.
pub const SHORT_REMOVE: &str = "-";

pub fn too_deep() -> String {
    format!("lists and maps nest more than {MAX_DEPTH} deep")
}

/// The text for the parser to read, which has the length and the offsets of the file's own.
pub fn prepare(file: &Arc<SourceFile>) -> Result<Cow<'_, str>, Diagnostic> {
    let mut prepared = Cow::Borrowed(&*file.text);
    let mut anchors = FxHashMap::default();
    let (mut depth, mut line_start) = (0, 0);
    // While `|` or `>` text is being skipped, the column that it stands to the right of.
    let mut block_text = None;
    for line in file.text.split_inclusive('\n') {
        let offset = line_start;
        line_start += line.len();
        if block_text
            .is_some_and(|outer| line.trim().is_empty() || line.bytes().take(outer + 1).all(|b| b == b' '))
        {
            continue;
        }
        block_text = None;
        if line.starts_with("---") {
            anchors.clear();
            depth = 0;
        }
        let content = line.trim_start_matches([' ', '\t']);
        let margin = line.len() - content.len();
        if line[..margin].contains('\t') && matches!(content.bytes().next(), None | Some(b'\n' | b'#')) {
            prepared.to_mut().replace_range(offset..offset + margin, &" ".repeat(margin));
        }
        if let Some(error) = false_space(content).and_then(|at| lookalike_at(file, offset + margin + at)) {
            return Err(error);
        }
        let item_marks = content.as_bytes().chunks(2).take_while(|mark| matches!(mark, [b'-' | b'?', b' ']));
        if item_marks.count() > MAX_OPEN_BRACKETS {
            return Err(Diagnostic::new(too_deep()).at(Place::of_char(file, offset + margin)));
        }
        let mut tokens = Tokens::new(line);
        while let Some((at, token)) = tokens.next(depth > 0) {
            let span = offset + at..offset + at + token.len();
            let place = || Place { file: file.clone(), span: span.clone() };
            match token.as_bytes()[0] {
                b'[' | b'{' if depth == MAX_OPEN_BRACKETS => {
                    return Err(Diagnostic::new(too_deep()).at(place()));
                }
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                b'|' | b'>' if depth == 0 => block_text = Some(owner_column(line, at)),
                b'&' if token.len() > 1 => {
                    if let Some(first) = anchors.insert(token, place()) {
                        let help = "give each anchor of a document its own name".to_owned();
                        return Err(given_twice(token, &first, &place()).help(help));
                    }
                }
                _ if token == REMOVE && depth > 0 && file.text[span.end..].starts_with([']', '}']) => {
                    let padded = format!("!{SHORT_REMOVE:width$}", width = REMOVE.len() - 1);
                    prepared.to_mut().replace_range(span, &padded);
                }
                _ => {}
            }
        }
    }
    Ok(prepared)
}

/// The column of the key, or else of the `-`, that owns the block mark at `mark`.
fn owner_column(line: &str, mark: usize) -> usize {
    let key = line.len() - line.trim_start_matches([' ', '-']).len();
    if line[key..mark].contains(':') { key } else { line[..key].rfind('-').unwrap_or(key.saturating_sub(1)) }
}

/// Where a line has a no-break space as indentation or after its key, which would silently make it all text.
fn false_space(content: &str) -> Option<usize> {
    let at = content.find('\u{a0}')?;
    let before = content[..at].trim_start_matches(['-', ' ']);
    let is_key = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
    (before.is_empty() || before.strip_suffix(':').is_some_and(is_key)).then_some(at)
}

/// A line's brackets, and the anchors, tags and block marks that begin its values, with their offsets.
struct Tokens<'a> {
    line: &'a str,
    at: usize,
    value_may_start: bool,
}

impl<'a> Tokens<'a> {
    fn new(line: &'a str) -> Self {
        Self { line, at: 0, value_may_start: true }
    }

    fn skip_quoted(&mut self, quote: u8) {
        let bytes = self.line.as_bytes();
        while let Some(&byte) = bytes.get(self.at) {
            let is_escape = if quote == b'"' { byte == b'\\' } else { bytes[self.at..].starts_with(b"''") };
            self.at += 1 + usize::from(is_escape);
            if byte == quote && !is_escape {
                break;
            }
        }
    }

    fn next(&mut self, in_brackets: bool) -> Option<(usize, &'a str)> {
        let bytes = self.line.as_bytes();
        loop {
            let (start, byte) = (self.at, *bytes.get(self.at)?);
            self.at += 1;
            match byte {
                b' ' | b'\t' | b'\n' => {}
                b'#' if start == 0 || bytes[start - 1].is_ascii_whitespace() => return None,
                b'[' | b'{' | b']' | b'}' => {
                    self.value_may_start = matches!(byte, b'[' | b'{');
                    return Some((start, &self.line[start..self.at]));
                }
                b'&' | b'!' | b'|' | b'>' if self.value_may_start => {
                    let length = self.line[start..].find([' ', '\t', '\n', ',', '[', ']', '{', '}']);
                    self.at = length.map_or(self.line.len(), |length| start + length);
                    return Some((start, &self.line[start..self.at]));
                }
                b'"' | b'\'' if self.value_may_start => {
                    self.skip_quoted(byte);
                    self.value_may_start = false;
                }
                b':' => {
                    self.value_may_start =
                        in_brackets || bytes.get(self.at).is_some_and(u8::is_ascii_whitespace)
                }
                b',' => self.value_may_start = in_brackets,
                b'-' | b'?' => {}
                _ => self.value_may_start = false,
            }
        }
    }
}
