//! The systems, handlers and commands that are running, and the lists and maps that each has been lent.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Field, Job};
use crate::journal::{Event, cause_part};

/// A position in the list of causes' texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cause(pub usize);

const KERNEL: Cause = Cause(0);

#[derive(Clone, Copy)]
struct Known {
    cause: Cause,
    /// What its start is recorded as.
    event: Option<Event>,
}

struct Frame {
    known: Known,
    first_loan: usize,
}

#[derive(Clone, Copy)]
struct Borrower {
    /// A position in `frames`.
    frame: usize,
    /// It was fetched since it was last compared.
    is_fresh: bool,
}

pub struct Causes {
    /// The first is the kernel's, and is never closed.
    frames: Vec<Frame>,
    by_name: FxHashMap<Box<[u8]>, Known>,
    /// By the outermost cause and the innermost.
    nested: FxHashMap<(Cause, Cause), Cause>,
    /// Each frame's in turn, each with the outer frame that had it before.
    loans: Vec<(Field, Option<usize>)>,
    borrowers: FxHashMap<Field, Borrower>,
    fresh: Vec<Field>,
}

type Jobs = Vec<(Job, Cause)>;

fn add_text(texts: &mut Vec<Arc<str>>, text: String) -> Cause {
    texts.push(text.into());
    Cause(texts.len() - 1)
}

fn event_of(name: &str) -> Option<Event> {
    match name.split_once(':')?.0 {
        "system" => Some(Event::SystemRun),
        "setup" | "scenario" => Some(Event::SetupRun),
        "listener" | "handler" => Some(Event::ListenerRun),
        _ => None,
    }
}

impl Causes {
    pub fn new(texts: &mut Vec<Arc<str>>) -> Self {
        let known = Known { cause: add_text(texts, "kernel".into()), event: None };
        Self {
            frames: vec![Frame { known, first_loan: 0 }],
            by_name: FxHashMap::default(),
            nested: FxHashMap::default(),
            loans: Vec::new(),
            borrowers: FxHashMap::default(),
            fresh: Vec::new(),
        }
    }

    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    pub fn current(&self) -> Cause {
        self.frames.last().map_or(KERNEL, |frame| frame.known.cause)
    }

    /// Returns the event that its start is.
    pub fn enter(&mut self, name: &[u8], texts: &mut Vec<Arc<str>>, jobs: &mut Jobs) -> Option<Event> {
        self.compare_fresh(jobs);
        let mut known = self.by_name.get(name).copied().unwrap_or_else(|| {
            let text = cause_part(&String::from_utf8_lossy(name));
            let known = Known { event: event_of(&text), cause: add_text(texts, text) };
            *self.by_name.entry(name.into()).or_insert(known)
        });
        if let Some(outer) = self.frames.get(1).map(|frame| frame.known.cause) {
            let inner = known.cause;
            let join = || add_text(texts, format!("{}/{}", texts[outer.0], texts[inner.0]));
            known.cause = *self.nested.entry((outer, inner)).or_insert_with(join);
        }
        self.frames.push(Frame { known, first_loan: self.loans.len() });
        known.event
    }

    /// Closes frames until `depth` are open. A depth of 0 ends the kernel's loans too.
    pub fn leave(&mut self, depth: usize, jobs: &mut Jobs) {
        for top in (depth..self.frames.len()).rev() {
            let Frame { known, first_loan } = self.frames[top];
            // A hook or handler may have passed a table to its caller. A system has no caller.
            let caller = top.checked_sub(1).filter(|_| known.event != Some(Event::SystemRun));
            let mut kept = first_loan;
            for at in first_loan..self.loans.len() {
                let (field, earlier) = self.loans[at];
                jobs.push((Job::Compare(field), known.cause));
                match earlier.or(caller) {
                    Some(frame) => self.borrowers.insert(field, Borrower { frame, is_fresh: false }),
                    None => self.borrowers.remove(&field),
                };
                if earlier.is_none() && caller.is_some() {
                    self.loans[kept] = (field, None);
                    kept += 1;
                }
            }
            self.loans.truncate(kept);
            self.frames.truncate(top.max(1));
            self.fresh.clear();
        }
    }

    pub fn lend(&mut self, field: Field, jobs: &mut Jobs) {
        let top = self.frames.len() - 1;
        let earlier = self.borrowers.insert(field, Borrower { frame: top, is_fresh: true });
        match earlier {
            Some(Borrower { frame, is_fresh: true }) if frame == top => return,
            Some(Borrower { frame, .. }) if frame == top => {}
            _ => {
                // What an outer frame has done to the table so far is its own doing.
                jobs.extend(earlier.map(|outer| (Job::Compare(field), self.frames[outer.frame].known.cause)));
                self.loans.push((field, earlier.map(|outer| outer.frame)));
            }
        }
        self.fresh.push(field);
    }

    /// Asks for a look at the field, if some script has it.
    pub fn compare(&self, field: Field, jobs: &mut Jobs) {
        let borrower = self.borrowers.get(&field);
        jobs.extend(borrower.map(|borrower| (Job::Compare(field), self.frames[borrower.frame].known.cause)));
    }

    /// Looking at all loans instead would cost a system time in the square of its entities.
    pub fn compare_fresh(&mut self, jobs: &mut Jobs) {
        let cause = self.current();
        for field in self.fresh.drain(..) {
            self.borrowers.entry(field).and_modify(|borrower| borrower.is_fresh = false);
            jobs.push((Job::Compare(field), cause));
        }
    }
}
