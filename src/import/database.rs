//! A connection that can be trusted with anyone's SQL: it reaches no other file, and is given up when it overruns.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{Connection, ErrorCode, InterruptHandle, OpenFlags, ffi};

use super::cells::Cell;
use super::dump::{self, Sources};
use crate::Limits;
use crate::content::{Diagnostic, unreadable};
use crate::schema::suggest;

/// SQLite's deepest expressions need more than a thread's usual stack.
const STACK_BYTES: usize = 64 << 20;

pub struct Database {
    connection: Arc<Mutex<Connection>>,
    interrupt: InterruptHandle,
    time_limit: Option<Duration>,
    /// How much more the rows of queries may take.
    bytes_left: usize,
    has_overrun: bool,
}

pub struct Rows {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

/// Whether a pragma that is given an argument only describes the schema, or lets a dump declare a virtual table.
fn is_harmless(pragma: &str) -> bool {
    ["_info", "_xinfo", "_list", "writable_schema"]
        .iter()
        .any(|end| pragma.to_ascii_lowercase().ends_with(end))
}

fn authorize(context: AuthContext<'_>) -> Authorization {
    match context.action {
        // VACUUM attaches a nameless database, which stays in memory.
        AuthAction::Attach { filename: "" } => Authorization::Allow,
        AuthAction::Attach { .. } | AuthAction::Unknown { code: ffi::SQLITE_ATTACH, .. } => {
            Authorization::Deny
        }
        AuthAction::Pragma { pragma_name, pragma_value: Some(_) } if !is_harmless(pragma_name) => {
            Authorization::Ignore
        }
        _ => Authorization::Allow,
    }
}

fn connect(file: Option<&Path>, memory_limit: Option<usize>) -> rusqlite::Result<Connection> {
    let mut connection = match file {
        // With the dot, a name that starts with `file:` is not taken for a URI.
        Some(file) => {
            Connection::open_with_flags(Path::new(".").join(file), OpenFlags::SQLITE_OPEN_READ_ONLY)?
        }
        None => Connection::open_in_memory()?,
    };
    connection.pragma_update(None, "temp_store", "memory")?;
    connection.pragma_update(None, "foreign_keys", false)?;
    connection.pragma_update(
        None,
        "hard_heap_limit",
        memory_limit.and_then(|n| n.try_into().ok()).unwrap_or(0i64),
    )?;
    // A damaged file is noticed here rather than blamed on the first query.
    table_names(&connection)?;
    connection.authorizer(Some(authorize))?;
    Ok(connection)
}

fn table_names(connection: &Connection) -> rusqlite::Result<Vec<String>> {
    let mut names = connection.prepare("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')")?;
    names.query_map([], |row| row.get(0))?.collect()
}

fn out_of_memory() -> Diagnostic {
    Diagnostic::new("the SQL needs more memory than the limit").help("--memory-limit raises it".to_owned())
}

/// SQLite's error, with what can be done about it.
pub fn explain(connection: &Connection, error: &rusqlite::Error) -> Diagnostic {
    let message = match error {
        rusqlite::Error::SqlInputError { msg, .. } => msg.clone(),
        other => other.to_string(),
    };
    match error.sqlite_error_code() {
        Some(ErrorCode::OutOfMemory) => out_of_memory(),
        Some(ErrorCode::AuthorizationForStatementDenied) => {
            Diagnostic::new("imported SQL may not open other files")
                .help("take this statement out, and name every dump on the command line".to_owned())
        }
        _ if message.contains('\u{a0}') => Diagnostic::new("the SQL has a no-break space between its words")
            .help("type a plain space; these come with text that was copied from a web page".to_owned()),
        _ => {
            let table = message.strip_prefix("no such table: ");
            let help = table.map(|table| {
                let known = table_names(connection).unwrap_or_default();
                suggest(table, known)
                    .unwrap_or_else(|| "the data holds no tables at all; is its file empty?".into())
            });
            Diagnostic::new(format!("SQLite says: {message}")).help(help)
        }
    }
}

impl Database {
    pub fn open(sources: &[PathBuf], limits: Limits) -> Result<Self, Diagnostic> {
        let (file, dumps) = match Sources::find(sources)? {
            Sources::Database(file) => (Some(file), Vec::new()),
            Sources::Dumps(dumps) => (None, dumps),
        };
        let connection =
            connect(file.as_deref(), limits.memory).map_err(|error| match error.sqlite_error_code() {
                Some(ErrorCode::OutOfMemory) => out_of_memory(),
                _ => unreadable(file.as_deref().unwrap_or("the dumps".as_ref()), error),
            })?;
        let mut database = Self {
            interrupt: connection.get_interrupt_handle(),
            connection: Arc::new(Mutex::new(connection)),
            time_limit: limits.time,
            bytes_left: limits.memory.unwrap_or(usize::MAX),
            has_overrun: false,
        };
        dumps.iter().try_for_each(|path| dump::load(&mut database, path))?;
        Ok(database)
    }

    /// After an overrun nothing more may be run.
    pub fn has_overrun(&self) -> bool {
        self.has_overrun
    }

    /// Gives `job` this many times the time limit. It runs on a thread of its own, because SQLite heeds no
    /// interrupt inside a single slow function.
    pub fn run<T: Send + 'static>(
        &mut self,
        shares: u32,
        job: impl FnOnce(&Connection) -> Result<T, Diagnostic> + Send + 'static,
    ) -> Result<T, Diagnostic> {
        let (connection, (sender, receiver)) = (self.connection.clone(), mpsc::channel());
        let work = move || drop(sender.send(job(&connection.lock().unwrap_or_else(PoisonError::into_inner))));
        let started = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
        started.map_err(|error| Diagnostic::new(format!("cannot start a thread: {error}")))?;
        let limit = self.time_limit.map_or(Duration::MAX, |limit| limit.saturating_mul(shares));
        receiver.recv_timeout(limit).unwrap_or_else(|_| {
            self.interrupt.interrupt();
            self.has_overrun = true;
            let help = "look for an endless recursion, or raise --time-limit".to_owned();
            Err(Diagnostic::new(format!("the SQL ran past its time limit of {limit:?}")).help(help))
        })
    }

    pub fn query(&mut self, sql: String) -> Result<Rows, Diagnostic> {
        let bytes_left = self.bytes_left;
        let (rows, bytes) = self.run(1, move |connection| select(connection, &sql, bytes_left))?;
        self.bytes_left -= bytes;
        Ok(rows)
    }
}

/// The rows, and the bytes that they take.
fn select(connection: &Connection, sql: &str, most_bytes: usize) -> Result<(Rows, usize), Diagnostic> {
    let failed = |error| explain(connection, &error);
    let mut statement = connection.prepare(sql).map_err(failed)?;
    if !statement.readonly() || statement.column_count() == 0 {
        return Err(Diagnostic::new("`sql` must be a query that only reads, such as SELECT * FROM unit"));
    } else if statement.parameter_count() > 0 {
        let help = "select the column, and match it with `where: {column: $outer}` beside `sql`".to_owned();
        return Err(Diagnostic::new("a query takes no parameters").help(help));
    }
    let columns: Vec<_> = statement.column_names().map(String::from).collect();
    let (mut cursor, mut rows, mut bytes) = (statement.raw_query(), Vec::new(), 0);
    while let Some(row) = cursor.next().map_err(failed)? {
        // Collecting would reserve spare room, which the limit does not count.
        let mut cells = Vec::with_capacity(columns.len());
        for column in 0..columns.len() {
            cells.push(Cell::from(row.get_ref(column).map_err(failed)?));
        }
        bytes +=
            size_of_val(&cells) + size_of_val(&cells[..]) + cells.iter().map(Cell::text_bytes).sum::<usize>();
        if bytes > most_bytes {
            return Err(out_of_memory());
        }
        rows.push(cells);
    }
    Ok((Rows { columns, rows }, bytes))
}
