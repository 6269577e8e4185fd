//! Fills a map's shapes from rows.

use rustc_hash::FxHashSet;
use serde_yaml::{Mapping, Value};

use super::EntityFile;
use super::cells::{Cell, spelling};
use super::map::Kind;
use super::names::Names;
use super::shape::{Form, Gather, Lookup, Shape};
use crate::content::{Diagnostic, MAX_FILE_BYTES, MAX_FOLDER_ENTRIES, MAX_MOD_BYTES};
use crate::schema::Escape;

/// What a value counts for in a file, beside its text.
const BYTES_PER_VALUE: u64 = 8;

/// Stops at the limits of a mod, as nothing could load more.
pub fn files(kinds: &[Kind]) -> Result<Vec<EntityFile>, Diagnostic> {
    let (mut files, mut names, mut ids, mut bytes) = (Vec::new(), Names::default(), FxHashSet::default(), 0);
    for kind in kinds {
        for (row, number) in kind.rows.rows.iter().zip(1..) {
            let mut filler = Filler { rows: vec![row], bytes: 0, id: None };
            let file = filler.file(kind, &mut names, &mut ids).map_err(|error| {
                let id =
                    filler.id.as_ref().map_or(String::new(), |id| format!(", whose id is {}", id.quoted()));
                error.note(format!("in row {number} of the entities' query{id}"))
            })?;
            bytes += filler.bytes.max(file.yaml.len() as u64);
            files.push(file);
            if bytes > MAX_MOD_BYTES || files.len() >= MAX_FOLDER_ENTRIES {
                let limits = format!("{MAX_FOLDER_ENTRIES} files and {} MiB", MAX_MOD_BYTES >> 20);
                return Err(kind.template.error(format!("the entities outgrow a mod's limit of {limits}")));
            }
        }
    }
    if files.is_empty() {
        let place = kinds.first().map(|kind| kind.template.place.clone());
        return Err(
            Diagnostic::new("there is nothing to import: no query under `entities` gives a row").at(place)
        );
    }
    Ok(files)
}

impl Shape {
    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self.place.clone())
    }
}

/// Makes one entity.
struct Filler<'a> {
    /// The current row of each query around the shape being filled, the outermost first.
    rows: Vec<&'a [Cell]>,
    bytes: u64,
    id: Option<String>,
}

impl<'a> Filler<'a> {
    fn file(
        &mut self,
        kind: &'a Kind,
        names: &mut Names,
        ids: &mut FxHashSet<Value>,
    ) -> Result<EntityFile, Diagnostic> {
        let template = &kind.template;
        let entries = if let Form::Map(entries) = &template.form { &entries[..] } else { &[] };
        let is_id = |key: &Shape| matches!(&key.form, Form::Literal(name) if name == "id");
        let id_shape = entries.iter().find(|(key, _)| is_id(key)).map_or(template, |(_, id)| id);
        let id = self.fill(id_shape)?.unwrap_or_default();
        self.id = spelling(&id);
        if !id.is_i64() && id.as_str().is_none_or(str::is_empty) {
            return Err(id_shape.error("an id must be an integer or text, and neither NULL nor empty"));
        } else if !ids.insert(id) {
            let help = "make the ids distinct in the query, as with 'unit_' || id AS id".to_owned();
            return Err(id_shape.error("two entities have the same id").help(help));
        }
        let yaml = serde_yaml::to_string(&self.fill(template)?)
            .map_err(|error| template.error(error.to_string()))?;
        let (folder, file) = (self.name(&kind.folder)?, self.name(&kind.file)?);
        let file = file.or_else(|| self.id.clone());
        Ok(EntityFile { path: names.claim(&folder.unwrap_or_default(), &file.unwrap_or_default()), yaml })
    }

    fn name(&mut self, shape: &'a Option<Shape>) -> Result<Option<String>, Diagnostic> {
        shape.as_ref().map_or(Ok(None), |shape| self.scalar(shape))
    }

    fn scalar(&mut self, shape: &'a Shape) -> Result<Option<String>, Diagnostic> {
        let value = self.fill(shape)?.filter(|value| !value.is_null());
        value
            .map(|value| spelling(&value).ok_or_else(|| shape.error("expected text or a number")))
            .transpose()
    }

    /// `None` for a NULL, and for a query without rows.
    fn fill(&mut self, shape: &'a Shape) -> Result<Option<Value>, Diagnostic> {
        self.bytes += BYTES_PER_VALUE;
        if self.bytes > MAX_FILE_BYTES {
            let message = format!("one entity outgrows a file's limit of {} MiB", MAX_FILE_BYTES >> 20);
            return Err(shape.error(message).help("does a nested query lack its `where`?".to_owned()));
        }
        Ok(match &shape.form {
            Form::Literal(value) => {
                self.bytes += value.as_str().map_or(0, str::len) as u64;
                Some(value.clone())
            }
            Form::Column { name, depth, position, cast } => {
                let cell = &self.rows[*depth][*position];
                self.bytes += cell.text_bytes() as u64;
                let value = cell
                    .to_yaml(*cast)
                    .map_err(|reason| shape.error(format!("the column `{name}`: {reason}")))?;
                Some(value).filter(|value| !value.is_null())
            }
            Form::List(items) => {
                let values = items.iter().map(|item| Ok(self.fill(item)?.unwrap_or_default()));
                Some(Value::Sequence(values.collect::<Result<_, Diagnostic>>()?))
            }
            Form::Map(_) => {
                let mut map = Mapping::new();
                self.fill_entries(shape, &mut map)?;
                Some(map.into())
            }
            Form::Lookup(lookup) => self.look_up(shape, lookup)?,
        })
    }

    fn fill_entries(&mut self, shape: &'a Shape, map: &mut Mapping) -> Result<(), Diagnostic> {
        let Form::Map(entries) = &shape.form else { return Ok(()) };
        for (key_shape, value) in entries {
            let Some(value) = self.fill(value)? else { continue };
            let key = self.fill(key_shape)?.unwrap_or_default();
            // YAML would read `<<` as an order to merge.
            let Some(name) = spelling(&key).filter(|name| name != "<<") else {
                return Err(key_shape.error("a key must be text or a number, and neither NULL nor `<<`"));
            };
            if map.insert(key, value).is_some() {
                let help = "add a `where`, or let the query choose or sum with GROUP BY".to_owned();
                return Err(key_shape.error(format!("the key {} comes twice", name.quoted())).help(help));
            }
        }
        Ok(())
    }

    fn look_up(&mut self, shape: &Shape, lookup: &'a Lookup) -> Result<Option<Value>, Diagnostic> {
        let key =
            lookup.wanted.iter().map(|wanted| self.scalar(wanted)).collect::<Result<Option<Vec<_>>, _>>()?;
        let Some(rows) = key.and_then(|key| lookup.groups.get(&key)) else { return Ok(None) };
        if matches!(lookup.gather, Gather::One) && rows.len() > 1 {
            let help = "narrow the query, or gather its rows with `list` or `map`".to_owned();
            return Err(shape.error(format!("`one` takes one row, but {} match", rows.len())).help(help));
        }
        let (mut list, mut map) = (Vec::new(), Mapping::new());
        for row in rows {
            self.rows.push(row);
            match lookup.gather {
                Gather::Map => self.fill_entries(&lookup.item, &mut map)?,
                Gather::One | Gather::List => list.extend(self.fill(&lookup.item)?),
            }
            self.rows.pop();
        }
        Ok(match lookup.gather {
            Gather::One => list.pop(),
            Gather::List => Some(Value::Sequence(list)),
            Gather::Map => Some(map.into()),
        })
    }
}
