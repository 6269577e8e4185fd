//! Times tasks. Reading the clock costs as much as a small handler, so only some calls of those are timed.

use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::garbage;
use super::report::{Profile, Span, TaskKind, TaskTime};
use crate::content::Place;

/// A handler is timed about once for each stretch of this many nanoseconds that it runs.
const NANOS_PER_TIMING: u64 = 8_000;
const LONGEST_STRIDE: u64 = 256;
const CALLS_ALWAYS_TIMED: u64 = 100;

struct Tally {
    time: TaskTime,
    nanos: u64,
    /// The calls that `nanos` stands for.
    weight: u64,
    durations: Histogram<u64>,
}

impl Tally {
    fn new(kind: TaskKind, name: String, label: String) -> Self {
        let (total, p99) = Default::default();
        let time = TaskTime { kind, name, label, place: None, calls: 0, total, p99, entities: 0, garbage: 0 };
        Self { time, nanos: 0, weight: 0, durations: Histogram::new(2).expect("2 digits are allowed") }
    }

    fn add(&mut self, nanos: u64, garbage: u64, weight: u64) {
        self.nanos += nanos * weight;
        self.weight += weight;
        self.time.garbage += garbage * weight;
        // The histogram grows to fit any value.
        let _ = self.durations.record_n(nanos, weight);
    }

    fn take(&mut self) -> TaskTime {
        let calls = self.time.calls + self.weight;
        let total = Duration::from_nanos(self.nanos).mul_f64(calls as f64 / self.weight.max(1) as f64);
        let p99 = Duration::from_nanos(self.durations.value_at_quantile(0.99));
        let taken = TaskTime { calls, total, p99, ..self.time.clone() };
        (self.time.calls, self.time.entities, self.time.garbage, self.nanos, self.weight) = (0, 0, 0, 0, 0);
        self.durations.reset();
        taken
    }
}

/// The clock and the allocations at one moment.
#[derive(Clone, Copy)]
pub struct Reading {
    at: Instant,
    allocated: u64,
}

impl Reading {
    #[inline]
    pub fn now() -> Self {
        Self { allocated: garbage::allocated(), at: Instant::now() }
    }
}

struct Open {
    task: usize,
    weight: u64,
    start: Reading,
}

pub struct Stopwatch {
    origin: Instant,
    /// What reading the clock adds to each timing.
    overhead: u64,
    ticks: Tally,
    /// The tick that was counted last, and the nanoseconds and bytes spent since.
    tick: (u64, u64, u64),
    tasks: Vec<Tally>,
    open: Vec<Open>,
    spans: Vec<Span>,
    most_spans: usize,
    dice: SplitMix64,
}

impl Stopwatch {
    pub fn new(tick: u64, keeps_spans: bool) -> Self {
        let overhead = (0..100).map(|_| Instant::now().elapsed().as_nanos() as u64).min();
        Self {
            origin: Instant::now(),
            overhead: overhead.unwrap_or(0),
            ticks: Tally::new(TaskKind::Tick, "tick".into(), "tick".into()),
            tick: (tick, 0, 0),
            tasks: Vec::new(),
            open: Vec::new(),
            spans: Vec::new(),
            most_spans: if keeps_spans { Profile::MOST_SPANS } else { 0 },
            dice: SplitMix64::seed_from_u64(0),
        }
    }

    /// The task's number. A task that a reload declares again keeps it, unless `taken` has it already.
    pub fn enrol(
        &mut self,
        kind: TaskKind,
        name: String,
        label: String,
        place: Option<Place>,
        taken: &[usize],
    ) -> usize {
        let known = (0..self.tasks.len()).find(|at| self.label(*at) == label && !taken.contains(at));
        let task = known.unwrap_or_else(|| {
            self.tasks.push(Tally::new(kind, name, label));
            self.tasks.len() - 1
        });
        self.tasks[task].time.place = place;
        task
    }

    pub fn label(&self, task: usize) -> &str {
        &self.tasks[task].time.label
    }

    /// The outermost task that is running, unless it is a handler, which is not always timed.
    pub fn root(&self) -> Option<usize> {
        self.open
            .first()
            .map(|open| open.task)
            .filter(|&task| self.tasks[task].time.kind != TaskKind::Handler)
    }

    /// Starts to time a call that stands for `weight` calls, and returns what to give [`Stopwatch::stop`].
    #[inline]
    pub fn start(&mut self, task: usize, weight: u64, entities: u64) -> usize {
        self.tasks[task].time.entities += entities;
        self.open.push(Open { task, weight, start: Reading::now() });
        self.open.len() - 1
    }

    /// Also drops the inner timings that an error cut short. Returns which call from now to time next.
    #[inline]
    pub fn stop(&mut self, depth: usize, tick: u64) -> u64 {
        let end = Reading::now();
        self.open.truncate(depth + 1);
        let Some(Open { task, weight, start }) = self.open.pop() else { return 1 };
        let nanos = self.span(Some(task), tick, start, end).saturating_sub(self.overhead);
        let tally = &mut self.tasks[task];
        tally.add(nanos, end.allocated - start.allocated, weight);
        if tally.time.kind != TaskKind::Handler || tally.weight < CALLS_ALWAYS_TIMED {
            return 1;
        }
        // A fixed stride could fall in step with the order of the entities.
        let stride = (NANOS_PER_TIMING / (tally.nanos / tally.weight + 1)).min(LONGEST_STRIDE);
        1 + self.dice.next_u64() % (2 * stride + 1)
    }

    pub fn count_untimed(&mut self, task: usize, calls: u64) {
        self.tasks[task].time.calls += calls;
    }

    /// Notes an outermost call into Lua, after which the world is at `tick`.
    pub fn finish_call(&mut self, start: Reading, tick: u64) {
        let end = Reading::now();
        self.open.clear();
        let (last, nanos, bytes) = self.tick;
        let (nanos, bytes) =
            (nanos + (end.at - start.at).as_nanos() as u64, bytes + end.allocated - start.allocated);
        if tick == last + 1 {
            self.span(None, tick, start, end);
            self.ticks.add(nanos, bytes, 1);
        }
        self.tick = if tick == last { (tick, nanos, bytes) } else { (tick, 0, 0) };
    }

    fn span(&mut self, task: Option<usize>, tick: u64, start: Reading, end: Reading) -> u64 {
        let duration = end.at - start.at;
        if self.spans.len() < self.most_spans {
            self.spans.push(Span { task, tick, start: start.at - self.origin, duration });
        }
        duration.as_nanos() as u64
    }

    pub fn take(&mut self) -> Profile {
        let mut tasks: Vec<_> = self.tasks.iter_mut().map(Tally::take).enumerate().collect();
        tasks.sort_by_key(|(_, task)| std::cmp::Reverse((task.calls > 0, task.total)));
        let mut ranks = vec![0; tasks.len()];
        tasks.iter().enumerate().for_each(|(rank, (task, _))| ranks[*task] = rank);
        let spans = self.spans.drain(..).map(|span| Span { task: span.task.map(|task| ranks[task]), ..span });
        Profile {
            spans: spans.collect(),
            ticks: self.ticks.take(),
            tasks: tasks.into_iter().map(|(_, task)| task).filter(|task| task.calls > 0).collect(),
            stacks: Vec::new(),
            obstacles: Vec::new(),
        }
    }
}
