//! Errors with their places.

use std::fmt;

use annotate_snippets::Renderer;
use rustc_hash::FxHashSet;

use super::Place;
use super::render::render;

/// One mistake: what, where, and how to fix it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnostic {
    pub message: String,
    pub place: Option<Place>,
    /// Another place that takes part, with its label. Boxed, to keep every `Result` small.
    pub related: Option<Box<(Place, String)>>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// The mistake is in what the caller asked for, such as an unknown scenario, and not in content or a game.
    pub is_usage: bool,
    /// Set if the kernel stopped the game, rather than a script failing.
    pub breach: Option<Box<Breach>>,
}

/// A rule of play that a game broke. A `task` is named as in the error's note, such as "system `grow`".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Breach {
    /// The time limit or the memory limit.
    Limit {
        task: String,
    },
    Invariant {
        task: String,
    },
    /// Nobody moves any more, or the game does not end.
    Stall,
}

/// Everything that one operation found wrong. This is the library's error type.
#[derive(Clone, Default, PartialEq)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn at(self, place: impl Into<Option<Place>>) -> Self {
        Self { place: place.into(), ..self }
    }

    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn usage(self) -> Self {
        Self { is_usage: true, ..self }
    }

    pub fn breach(self, breach: impl Into<Option<Breach>>) -> Self {
        Self { breach: breach.into().map(Box::new), ..self }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn also(self, place: Place, label: impl Into<String>) -> Self {
        Self { related: Some(Box::new((place, label.into()))), ..self }
    }
}

impl Diagnostics {
    /// Adds `diagnostic`, unless the same one is there already. To add many, use `extend`.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if !self.0.iter().any(|known| known.message == diagnostic.message && known.place == diagnostic.place)
        {
            self.0.push(diagnostic);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The same errors, for options that came from a file rather than from the caller.
    pub fn not_usage(mut self) -> Self {
        self.0.iter_mut().for_each(|diagnostic| diagnostic.is_usage = false);
        self
    }

    /// `value` if nothing is wrong.
    pub fn or_ok<T>(self, value: T) -> Result<T, Self> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }

    /// As displayed, with terminal colours.
    pub fn styled(&self) -> String {
        render(&self.0, &Renderer::styled())
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        let mut diagnostics = diagnostics.into_iter().peekable();
        if diagnostics.peek().is_some() {
            let identity = |diagnostic: &Diagnostic| (diagnostic.message.clone(), diagnostic.place.clone());
            let mut known: FxHashSet<_> = self.0.iter().map(identity).collect();
            self.0.extend(diagnostics.filter(|diagnostic| known.insert(identity(diagnostic))));
        }
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Self {
        let mut all = Self::default();
        all.extend(diagnostics);
        all
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&render(&self.0, &Renderer::plain()))
    }
}

/// The same as `Display`, so that `unwrap` and `main` print something readable.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
