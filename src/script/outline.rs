//! What scripts have declared beyond their schemas, as plain data.

use std::collections::BTreeMap;

use super::declarations::read_type;
use super::{Vm, text_of};
use crate::content::{Diagnostics, Place};
use crate::schema::{Field, Kind, Value};

#[derive(Clone, Debug)]
pub struct Outline {
    methods: BTreeMap<String, Vec<Method>>,
    /// The enabled ones, in the order in which they run.
    pub systems: Vec<Declared>,
    pub commands: Vec<Declared>,
    pub engines: Vec<Declared>,
    /// The names that the runtime offers to scripts, by their class in the API's definition.
    pub api: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Method {
    pub name: String,
    /// What the function calls its first parameter.
    pub receiver: String,
    /// The others; the last may be `...`.
    pub parameters: Vec<String>,
    pub place: Option<Place>,
}

/// A system, a command or an engine.
#[derive(Clone, Debug)]
pub struct Declared {
    pub name: String,
    pub doc: String,
    pub interval: u64,
    /// A system's.
    pub query: Vec<String>,
    /// A command's.
    pub args: Vec<Field>,
}

impl Outline {
    /// The methods of a component or a resource in name order, with those that it inherits.
    pub fn methods_of(&self, component: &str) -> &[Method] {
        self.methods.get(component).map_or(&[], Vec::as_slice)
    }
}

fn text(value: &Value) -> String {
    text_of(value).unwrap_or_default()
}

fn texts(list: &Value) -> Vec<String> {
    list.items().iter().map(text).collect()
}

fn declared(described: &Value) -> Declared {
    Declared {
        name: text(described.field("name")),
        doc: text(described.field("doc")),
        interval: described.field("interval").as_number().unwrap_or(1.0) as u64,
        query: texts(described.field("query")),
        args: match read_type(described.field("args"), None, &mut Vec::new()).kind {
            Kind::Record(fields) => fields,
            _ => Vec::new(),
        },
    }
}

impl Vm {
    pub fn outline(&self) -> Result<Outline, Diagnostics> {
        let described = self.call("outline", ())?;
        let method = |(name, method): &(Value, Value)| Method {
            name: text(name),
            receiver: text(method.field("receiver")),
            parameters: texts(method.field("parameters")),
            place: self.place(method.field("site")),
        };
        let methods = described.field("methods").entries();
        let [systems, commands, engines] = ["system", "command", "engine"]
            .map(|kind| described.field(kind).items().iter().map(declared).collect());
        Ok(Outline {
            methods: methods.map(|(owner, all)| (text(owner), all.entries().map(method).collect())).collect(),
            systems,
            commands,
            engines,
            api: described.field("api").entries().map(|(class, names)| (text(class), texts(names))).collect(),
        })
    }
}
