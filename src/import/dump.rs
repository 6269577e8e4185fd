//! Tells databases from SQL dumps, and runs the dumps.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rusqlite::fallible_iterator::FallibleIterator;
use rusqlite::{Batch, Connection};

use super::database::{Database, explain};
use crate::content::{Diagnostic, Place, SourceFile, children, open_regular, unreadable};

const DATABASE_HEADER: &[u8] = b"SQLite format 3\0";
const MAX_DUMP_BYTES: u64 = 512 << 20;
/// A dump gets the time limit once more for every so many bytes.
const BYTES_PER_SHARE: usize = 4 << 20;

pub enum Sources {
    Database(PathBuf),
    Dumps(Vec<PathBuf>),
}

impl Sources {
    pub fn find(paths: &[PathBuf]) -> Result<Self, Diagnostic> {
        let mut files = Vec::new();
        for path in paths {
            files.extend(if path.is_dir() { dumps_in(path)? } else { vec![path.clone()] });
        }
        for file in &files {
            match is_database(file).map_err(|error| unreadable(file, error))? {
                true if files.len() == 1 => return Ok(Self::Database(file.clone())),
                true => {
                    let message = format!("{} is a database, which must be imported alone", file.display());
                    return Err(Diagnostic::new(message).help("only SQL dumps can be combined".to_owned()));
                }
                false => {}
            }
        }
        Ok(Self::Dumps(files))
    }
}

fn dumps_in(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut paths = children(folder).map_err(|error| unreadable(folder, error))?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sql")));
    if paths.is_empty() {
        let help = "name a database by its own path".to_owned();
        return Err(Diagnostic::new(format!("{} holds no .sql files", folder.display())).help(help));
    }
    Ok(paths)
}

fn is_database(path: &Path) -> io::Result<bool> {
    let mut header = Vec::new();
    open_regular(path)?.take(DATABASE_HEADER.len() as u64).read_to_end(&mut header)?;
    Ok(header == DATABASE_HEADER)
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.len() > MAX_DUMP_BYTES {
        let mebibytes = MAX_DUMP_BYTES >> 20;
        return Err(io::Error::other(format!("a dump's limit is {mebibytes} MiB; a database has none")));
    }
    fs::read(path)
}

pub fn load(database: &mut Database, path: &Path) -> Result<(), Diagnostic> {
    let (bytes, shown) = (read(path).map_err(|error| unreadable(path, error))?, path.display().to_string());
    let file = SourceFile::decode(shown.clone(), shown, &bytes).map_err(|error| {
        error.note("nor is it a SQLite database; one that is packed or encrypted cannot be read")
    })?;
    drop(bytes);
    // Without the zero at its end, SQLite would copy the rest of the text for every statement.
    let sql = format!("{}\0", file.text);
    let reached = Arc::new(AtomicUsize::new(0));
    let (progress, shares) = (reached.clone(), 1 + (sql.len() / BYTES_PER_SHARE) as u32);
    database.run(shares, move |connection| execute(connection, &sql, &progress)).map_err(|error| {
        let rest =
            skip_comments(&file.text[file.text.floor_char_boundary(reached.load(Ordering::Relaxed))..]);
        let offset = if rest.is_empty() { file.text.trim_end().len() } else { file.text.len() - rest.len() };
        error.at(Place::of_char(&file, offset))
    })
}

/// Keeps `reached` at the offset that is to blame if it fails or overruns.
fn execute(connection: &Connection, sql: &str, reached: &AtomicUsize) -> Result<(), Diagnostic> {
    let failed = |error| {
        if let rusqlite::Error::SqlInputError { sql: rest, offset, .. } = &error {
            reached.store(sql.len().saturating_sub(rest.len()) + *offset as usize, Ordering::Relaxed);
        }
        explain(connection, &error)
    };
    let mut statements = Batch::new(connection, sql);
    while let Some(mut statement) = statements.next().map_err(failed)? {
        if statement.parameter_count() > 0 {
            return Err(Diagnostic::new("this statement has a parameter, which nothing gives a value"));
        }
        let mut rows = statement.raw_query();
        while rows.next().map_err(failed)?.is_some() {}
        drop(rows);
        reached.fetch_add(statement.expanded_sql().map_or(0, |text| text.len()), Ordering::Relaxed);
    }
    if connection.is_autocommit() {
        // A dump writes its virtual tables straight into the schema, which must be read again to show them.
        return connection.execute_batch("PRAGMA writable_schema = RESET").map_err(failed);
    }
    let help = "it may have been cut off; if it is whole, end it with `COMMIT;`".to_owned();
    Err(Diagnostic::new("the dump ends inside a transaction").help(help))
}

fn skip_comments(mut sql: &str) -> &str {
    loop {
        sql = sql.trim_start();
        let Some((_, end)) =
            [("--", "\n"), ("/*", "*/")].into_iter().find(|(start, _)| sql.starts_with(start))
        else {
            return sql;
        };
        sql = sql.split_once(end).map_or("", |(_, rest)| rest);
    }
}
