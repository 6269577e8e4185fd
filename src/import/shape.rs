//! The shapes of a map: YAML in which columns and queries stand for values.

use rustc_hash::FxHashMap;
use serde_yaml::Value;

use super::cells::{Cast, Cell, spelling};
use super::database::{Database, Rows};
use crate::content::{Body, Diagnostic, Looks, Node, Place, Scalar};
use crate::schema::suggest;

pub struct Shape {
    pub place: Place,
    pub form: Form,
}

pub enum Form {
    Literal(Value),
    /// `depth` says which of the queries around it has the column, from the outermost.
    Column {
        name: String,
        depth: usize,
        position: usize,
        cast: Option<Cast>,
    },
    List(Vec<Shape>),
    Map(Vec<(Shape, Shape)>),
    Lookup(Box<Lookup>),
}

/// A nested query. It runs once and its rows are grouped, so a table needs no index to be quick.
pub struct Lookup {
    /// The rows, by what they hold in the columns of `where`.
    pub groups: FxHashMap<Vec<String>, Vec<Vec<Cell>>>,
    /// What those columns must hold.
    pub wanted: Vec<Shape>,
    pub gather: Gather,
    pub item: Shape,
}

#[derive(Clone, Copy)]
pub enum Gather {
    One,
    List,
    Map,
}

/// Its methods return `None` only once an error is reported.
pub struct Compiler<'a> {
    pub errors: Vec<Diagnostic>,
    database: &'a mut Database,
    /// The columns of each query around the current node, the outermost first.
    scopes: Vec<Vec<String>>,
}

impl<'a> Compiler<'a> {
    pub fn new(database: &'a mut Database) -> Self {
        Self { errors: Vec::new(), database, scopes: Vec::new() }
    }

    fn report<T>(&mut self, outcome: Result<T, Diagnostic>) -> Option<T> {
        outcome.map_err(|error| self.errors.push(error)).ok()
    }

    pub fn required<'n>(&mut self, owner: &Node, key: &str, value: Option<&'n Node>) -> Option<&'n Node> {
        self.report(value.ok_or_else(|| owner.error(format!("`{key}` is missing here"))))
    }

    pub fn query(&mut self, node: &Node) -> Option<Rows> {
        let sql = node.read_text("sql", &mut self.errors).filter(|_| !self.database.has_overrun())?;
        let rows = self.database.query(sql).map_err(|error| error.at(node.place.clone()));
        self.report(rows)
    }

    /// Runs `compile` with the columns of `rows` in reach.
    pub fn inside<T>(&mut self, rows: &Rows, compile: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(rows.columns.clone());
        let compiled = compile(self);
        self.scopes.pop();
        compiled
    }

    pub fn shape(&mut self, node: &Node) -> Option<Shape> {
        let form = match &node.body {
            Body::Scalar(scalar) => self.report(self.scalar(node, scalar))?,
            Body::List(items) => Form::List(items.iter().filter_map(|item| self.shape(item)).collect()),
            Body::Map(_) if node.get("sql").is_some() => Form::Lookup(Box::new(self.lookup(node)?)),
            Body::Map(entries) => Form::Map(
                entries.iter().filter_map(|(key, value)| self.shape(key).zip(self.shape(value))).collect(),
            ),
        };
        Some(Shape { place: node.place.clone(), form })
    }

    fn scalar(&self, node: &Node, Scalar { text, looks }: &Scalar) -> Result<Form, Diagnostic> {
        Ok(Form::Literal(match (text.strip_prefix('$'), *looks) {
            (Some(escaped), _) if escaped.starts_with('$') => escaped.into(),
            (Some(column), _) => return self.column(node, column),
            (_, Looks::Empty) => Value::Null,
            (_, Looks::Bool(flag)) => flag.into(),
            (_, Looks::Integer(number) | Looks::Float(number)) => {
                Cell::from(number).to_yaml(None).unwrap_or_default()
            }
            (_, Looks::Bare | Looks::Quoted) => (&**text).into(),
        }))
    }

    fn column(&self, node: &Node, text: &str) -> Result<Form, Diagnostic> {
        let (name, cast) = match text.to_ascii_lowercase().rsplit_once(" as ") {
            None => (text, None),
            Some((name, wanted)) => {
                let cast =
                    Cast::NAMED.into_iter().find(|(known, _)| *known == wanted.trim()).ok_or_else(|| {
                        let help = suggest(wanted, Cast::NAMED.map(|(known, _)| known));
                        node.error(format!("a column cannot be read as `{wanted}`")).help(help)
                    })?;
                (text[..name.len()].trim_end(), Some(cast.1))
            }
        };
        for (depth, columns) in self.scopes.iter().enumerate().rev() {
            if let Some(position) = position_of(node, name, columns)? {
                return Ok(Form::Column { name: name.into(), depth, position, cast });
            }
        }
        Err(unknown_column(node, name, &self.scopes.concat()))
    }

    fn lookup(&mut self, node: &Node) -> Option<Lookup> {
        let keys = ["sql", "where", "one", "list", "map"];
        let [sql, matches, one, list, map] = node.fields("a query", keys, &mut self.errors);
        let gathered = self.report(match (one, list, map) {
            (Some(item), None, None) => Ok((Gather::One, item)),
            (None, Some(item), None) => Ok((Gather::List, item)),
            (None, None, Some(item)) if !item.entries().is_empty() && item.get("sql").is_none() => {
                Ok((Gather::Map, item))
            }
            (None, None, Some(item)) => {
                Err(item.expected("map", "a key and a value, such as {$good: $amount}"))
            }
            _ => Err(node
                .error("a query needs exactly one of `one`, `list` and `map`, to say what its rows become")),
        });
        if let Some(matches) = matches.filter(|matches| !matches!(matches.body, Body::Map(_))) {
            self.errors.push(matches.expected("where", "columns and their values, such as {building: $id}"));
        }
        let rows = self.required(node, "sql", sql).and_then(|sql| self.query(sql))?;
        let conditions = matches.map_or(&[][..], Node::entries).iter().filter_map(|(key, value)| {
            let position = position_of(key, key.text(), &rows.columns)
                .and_then(|found| found.ok_or_else(|| unknown_column(key, key.text(), &rows.columns)));
            self.report(position).zip(self.shape(value))
        });
        let (positions, wanted): (Vec<_>, Vec<_>) = conditions.unzip();
        let (gather, item) = gathered?;
        let item = self.inside(&rows, |compiler| compiler.shape(item))?;
        let mut groups = FxHashMap::<_, Vec<_>>::default();
        for row in rows.rows {
            if let Some(key) = positions.iter().map(|&at| spelling(&row[at].to_yaml(None).ok()?)).collect() {
                groups.entry(key).or_default().push(row);
            }
        }
        Some(Lookup { groups, wanted, gather, item })
    }
}

fn position_of(node: &Node, name: &str, columns: &[String]) -> Result<Option<usize>, Diagnostic> {
    let mut positions = (0..columns.len()).filter(|&at| columns[at].eq_ignore_ascii_case(name));
    match (positions.next(), positions.next()) {
        (position, None) => Ok(position),
        _ => Err(node
            .error(format!("the query has two columns `{name}`"))
            .help("rename one with AS".to_owned())),
    }
}

fn unknown_column(node: &Node, name: &str, columns: &[String]) -> Diagnostic {
    node.error(format!("the query has no column `{name}`")).help(suggest(name, columns))
}
