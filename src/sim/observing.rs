//! What can be learnt about a game while it is played: metrics, coverage, invariants, and a tick step by step.

use mlua::{Function, LuaString};
use serde::{Deserialize, Serialize};

use super::Sim;
use crate::content::{Diagnostics, Place};
use crate::schema::Value;
use crate::script::text_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PartKind {
    System,
    Handler,
    Command,
    Template,
}

/// Something in the content that a game may never come to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Part {
    pub kind: PartKind,
    /// As in ``system `starve` ``.
    pub label: String,
    /// As in `wolves/scripts/pack.lua:12`, which is the same on every machine.
    pub place: String,
}

fn whole(number: &Value) -> usize {
    number.as_number().unwrap_or_default() as usize
}

/// A list of numbers for each file's name.
fn by_file(lists: &Value) -> Vec<(String, Vec<usize>)> {
    let read = |(file, list): &(Value, Value)| (file.label(), list.items().iter().map(whole).collect());
    lists.entries().map(read).collect()
}

impl Sim {
    /// Fails if a `tm.invariant` does not hold now.
    pub fn check_invariants(&self) -> Result<(), Diagnostics> {
        self.check_whole()?;
        self.vm.call("check_invariants", ()).map(drop)
    }

    /// Hands each `tm.metric` to `listener`: its name, its value, its seat or 0, and the tick.
    pub fn listen_to_metrics(
        &self,
        listener: impl Fn(&str, f64, u32, u64) + 'static,
    ) -> Result<(), Diagnostics> {
        let listener = move |name: LuaString, value: f64, seat: Option<f64>, tick: f64| {
            listener(&name.to_string_lossy(), value, seat.unwrap_or_default() as u32, tick as u64);
        };
        self.vm.call("listen_to_metrics", Function::wrap_raw(listener)).map(drop)
    }

    /// Starts to note which parts run, and lists them all. Once for each simulation.
    pub(crate) fn begin_coverage(&self) -> Result<Vec<Part>, Diagnostics> {
        let show = |place: &Place| format!("{}:{}", place.file.name, place.position().0);
        let read = |part: &Value| {
            let kind = match part.field("kind").as_text() {
                Some("system") => PartKind::System,
                Some("handler") => PartKind::Handler,
                Some("command") => PartKind::Command,
                _ => {
                    let template = &self.catalog().templates[whole(part.field("number")) - 1];
                    let label = format!("template `{}`", template.id.label());
                    return Part { kind: PartKind::Template, label, place: show(&template.place) };
                }
            };
            let place = self.vm.place(part.field("site")).as_ref().map(show).unwrap_or_default();
            Part { kind, label: text_of(part.field("label")).unwrap_or_default(), place }
        };
        Ok(self.vm.call("begin_coverage", ())?.items().iter().map(read).collect())
    }

    /// The positions in that list of the parts that have run for the first time since the last call.
    pub(crate) fn take_coverage(&self) -> Result<Vec<usize>, Diagnostics> {
        Ok(self.vm.call("take_coverage", ())?.items().iter().map(|position| whole(position) - 1).collect())
    }

    /// Each script's name, with the line of each of its instructions.
    pub(crate) fn lines_with_code(&self) -> Result<Vec<(String, Vec<usize>)>, Diagnostics> {
        Ok(by_file(&self.vm.call("lines_with_code", ())?))
    }

    /// Each script's name, with the lines that ran since the last call.
    pub(crate) fn take_lines(&self) -> Result<Vec<(String, Vec<usize>)>, Diagnostics> {
        Ok(by_file(&self.vm.call("take_lines", ())?))
    }

    /// Makes the next tick stop after its commands, and leave the rest to [`Sim::next_step`]. It must be the last.
    pub(crate) fn split_tick(&self) -> Result<(), Diagnostics> {
        self.vm.call("split_tick", ()).map(drop)
    }

    /// Runs the timers or one system, and names it. None when the tick is over.
    pub(crate) fn next_step(&self) -> Result<Option<String>, Diagnostics> {
        Ok(text_of(&self.vm.call("next_step", ())?))
    }
}
