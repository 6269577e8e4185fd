//! What a profile holds, as plain data.

use std::time::Duration;

use crate::content::Place;

/// How much a profile records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Time and garbage per task.
    Times,
    /// Also spans, samples of the running Lua line, and the places where the JIT gave up.
    Lines,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TaskKind {
    /// All that scripts did from one tick to the next.
    Tick,
    System,
    /// An event's handler, a hook, or a function of a command or of the game.
    Handler,
    Engine,
}

/// The cost of one function that the kernel calls, with all that it calls in turn.
#[derive(Clone, Debug)]
pub struct TaskTime {
    pub kind: TaskKind,
    /// A system's or an engine's own name; for a handler, its label.
    pub name: String,
    /// As errors name it.
    pub label: String,
    pub place: Option<Place>,
    pub calls: u64,
    pub total: Duration,
    /// The 99th percentile of one call.
    pub p99: Duration,
    /// The entities that matched a system's query, summed over its calls.
    pub entities: u64,
    /// The bytes that it allocated on the Lua heap.
    pub garbage: u64,
}

impl TaskTime {
    pub fn mean(&self) -> Duration {
        self.total.div_f64(self.calls.max(1) as f64)
    }

    pub fn nanos_per_entity(&self) -> Option<f64> {
        (self.entities > 0).then(|| self.total.as_nanos() as f64 / self.entities as f64)
    }
}

/// One timed call.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// A position in [`Profile::tasks`]; none for a tick.
    pub task: Option<usize>,
    pub tick: u64,
    /// From the start of profiling.
    pub start: Duration,
    pub duration: Duration,
}

/// Where scripts were found running, and how often.
#[derive(Clone, Debug)]
pub struct Stack {
    /// The label of the outermost system or engine, if one was running.
    pub task: Option<String>,
    /// Outermost first. Empty for time in the kernel, in the JIT or in a native system.
    pub frames: Vec<Frame>,
    pub samples: u64,
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub line: Place,
    /// The first line of its function.
    pub function: Place,
}

/// A line that the JIT could not compile.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub place: Place,
    /// LuaJIT's own words.
    pub reason: String,
    pub advice: String,
    /// Those that fell in the line's function, or in what that called.
    pub samples: u64,
}

/// What was recorded since profiling started, or since the last profile was taken.
#[derive(Clone, Debug)]
pub struct Profile {
    pub ticks: TaskTime,
    /// Those that ran, the most costly first.
    pub tasks: Vec<TaskTime>,
    /// The first [`Profile::MOST_SPANS`], in the order in which they ended.
    pub spans: Vec<Span>,
    /// The most frequent first.
    pub stacks: Vec<Stack>,
    /// The most costly first.
    pub obstacles: Vec<Obstacle>,
}

impl Profile {
    pub const MOST_SPANS: usize = 50_000;

    /// The system or the engine of this name, if it ran.
    pub fn task(&self, kind: TaskKind, name: &str) -> Option<&TaskTime> {
        self.tasks.iter().find(|task| task.kind == kind && task.name == name)
    }

    pub fn samples(&self) -> u64 {
        self.stacks.iter().map(|stack| stack.samples).sum()
    }

    /// Each sampled line with its own samples, the hottest first.
    pub fn lines(&self) -> Vec<(&Place, u64)> {
        let mut lines = indexmap::IndexMap::new();
        for stack in &self.stacks {
            if let Some(Frame { line, .. }) = stack.frames.last() {
                lines.entry(line.to_string()).or_insert((line, 0)).1 += stack.samples;
            }
        }
        let mut lines: Vec<_> = lines.into_values().collect();
        lines.sort_by_key(|&(_, samples)| std::cmp::Reverse(samples));
        lines
    }
}
