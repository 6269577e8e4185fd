//! Reads command files and replays, which have one JSON object on each line.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::content::{Diagnostic, Place, SourceFile, lookalike_at};

const MOST_FILE_BYTES: u64 = 1 << 30;
const HEAD_BYTES: u64 = 1 << 16;

/// Of a file that does not begin with an object, only the head is read: that is enough to refuse it.
pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let read = || {
        let too_large = || io::Error::other("it is larger than the limit of 1 GiB");
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        if file.metadata()?.len() > MOST_FILE_BYTES {
            return Err(too_large());
        }
        let is_whole = ((&file).take(HEAD_BYTES).read_to_end(&mut bytes)? as u64) < HEAD_BYTES;
        let first = encoding_rs::UTF_8.decode(&bytes).0.trim_start_matches(is_blank).chars().next();
        if !is_whole && first.is_some_and(|first| first != '{') {
            drop_split_character(&mut bytes);
        } else {
            file.take(MOST_FILE_BYTES + 1 - HEAD_BYTES).read_to_end(&mut bytes)?;
        }
        if bytes.len() as u64 > MOST_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
    };
    read().map_err(|why| Diagnostic::new(format!("cannot read `{}`: {why}", path.display())))
}

/// For bytes that were cut short.
pub(super) fn drop_split_character(bytes: &mut Vec<u8>) {
    if let Some(error) = str::from_utf8(bytes).err().filter(|error| error.error_len().is_none()) {
        bytes.truncate(error.valid_up_to());
    }
}

/// Files that were joined keep the byte order mark of each.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<Arc<SourceFile>, Diagnostic> {
    SourceFile::decode(path.display().to_string(), path.display().to_string(), bytes)
}

/// The lines of a JSON Lines file that are not blank.
pub(super) fn lines(file: &Arc<SourceFile>) -> impl Iterator<Item = Place> {
    let mut end = 0;
    file.text.split_inclusive('\n').filter_map(move |line| {
        let start = end + line.len() - line.trim_start_matches(is_blank).len();
        end += line.len();
        let length = line.trim_matches(is_blank).len();
        (length > 0).then(|| Place { file: file.clone(), span: start..start + length })
    })
}

pub(super) fn parse<T: DeserializeOwned>(line: &Place) -> Result<T, Diagnostic> {
    let text = &line.file.text[line.span.clone()];
    if !text.starts_with('{') {
        let found = match text.as_bytes() {
            [b'[', ..] => ", without a list around them",
            [b'#', ..] | [b'/', b'/', ..] | [b'-', b'-', ..] => "; JSON has no comments",
            [b'`', ..] => ", without a Markdown fence",
            _ => "",
        };
        return Err(Diagnostic::new(format!("expected a JSON object on each line{found}")).at(line.clone()));
    }
    serde_json::from_str(text).map_err(|error| {
        let offset = line.span.start + error.column().saturating_sub(1);
        let place = Place::of_char(&line.file, offset);
        let own = error.to_string();
        let own = own.rsplit_once(" at line ").map_or(&*own, |(message, _)| message);
        let message = match &line.file.text[place.span.clone()] {
            _ if error.is_eof() => "the object does not end on the line where it begins",
            "'" if error.is_syntax() => "JSON has text in double quotes",
            _ if own == "trailing characters" => "nothing may follow a line's object, not even a comma",
            _ => own,
        };
        let lookalike = lookalike_at(&line.file, offset).filter(|_| error.is_syntax());
        lookalike.unwrap_or_else(|| Diagnostic::new(message).at(place))
    })
}
