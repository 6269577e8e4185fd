//! The profiler, which [`Sim::start_profiling`](crate::Sim::start_profiling) turns on. Until then it costs nothing.

mod alarm;
mod garbage;
mod report;
mod sampler;
mod stopwatch;

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::rc::Rc;

use mlua::{LightUserData, Lua};
pub use report::{Detail, Frame, Obstacle, Profile, Span, Stack, TaskKind, TaskTime};
use sampler::{RawFrame, Sampler};
use stopwatch::{Reading, Stopwatch};

use super::Vm;
use super::kernel::Kernel;
use super::reports::text_of;
use crate::content::{Diagnostic, Diagnostics};
use crate::schema::Value;

/// The names of LuaJIT's bytecodes and errors, which its build writes.
const JIT_NAMES: &str = include_str!(concat!(env!("OUT_DIR"), "/luajit-build/src/jit/vmdef.lua"));

pub(super) struct Profiler {
    stopwatch: RefCell<Stopwatch>,
    sampler: Option<Sampler>,
    is_calling: Cell<bool>,
}

impl Profiler {
    pub fn start(&self, task: usize, weight: u64, entities: u64) -> usize {
        let depth = self.stopwatch.borrow_mut().start(task, weight, entities);
        self.follow_root(depth);
        depth
    }

    pub fn stop(&self, depth: usize, tick: u64) -> u64 {
        let stride = self.stopwatch.borrow_mut().stop(depth, tick);
        self.follow_root(depth);
        stride
    }

    fn follow_root(&self, depth: usize) {
        if let (Some(sampler), 0) = (&self.sampler, depth) {
            sampler.set_root(self.stopwatch.borrow().root());
        }
    }
}

impl Kernel {
    /// Makes a call into Lua, under the profiler if that is on.
    #[inline]
    pub(super) fn profiled<T>(&self, lua: &Lua, call: impl FnOnce() -> T) -> T {
        let Some(profiler) = self.profiler.borrow().clone().filter(|it| !it.is_calling.replace(true)) else {
            return call();
        };
        let start = Reading::now();
        let result = garbage::counting(lua, true, || match &profiler.sampler {
            Some(sampler) => sampler.during(lua, call),
            None => call(),
        });
        profiler.stopwatch.borrow_mut().finish_call(start, self.state.borrow().tick());
        profiler.is_calling.set(false);
        result
    }

    /// Runs something that needs mlua's memory limit.
    pub(super) fn unprofiled<T>(lua: &Lua, call: impl FnOnce() -> T) -> T {
        garbage::counting(lua, false, call)
    }
}

fn whole(number: &Value) -> u64 {
    number.as_number().unwrap_or_default() as u64
}

/// `line` names one of the lines of a `kernel.Obstacle`.
fn raw_frame(obstacle: &Value, line: &str) -> RawFrame {
    let [line, first_line] = [line, "first_line"].map(|key| whole(obstacle.field(key)) as i32);
    (text_of(obstacle.field("source")).unwrap_or_default(), line, first_line)
}

impl Vm {
    pub fn start_profiling(&self, detail: Detail) -> Result<(), Diagnostics> {
        let sampler = (detail == Detail::Lines).then(Sampler::new).transpose();
        let sampler =
            sampler.map_err(|error| Diagnostic::new(format!("the profiler could not start: {error}")))?;
        let stopwatch = Stopwatch::new(self.state().tick(), sampler.is_some()).into();
        self.stop_profiling()?;
        self.attach_profiler(Rc::new(Profiler { stopwatch, sampler, is_calling: Cell::new(false) }))
    }

    /// Goes on with the profile of the VM that this one replaces.
    pub fn inherit_profiler(&self, old: &Self) -> Result<(), Diagnostics> {
        let profiler = old.kernel.profiler.borrow().clone();
        profiler.map_or(Ok(()), |profiler| self.attach_profiler(profiler))
    }

    fn attach_profiler(&self, profiler: Rc<Profiler>) -> Result<(), Diagnostics> {
        let mut numbers = Vec::new();
        for task in self.call("list_tasks", ())?.items() {
            let kind = match task.field("kind").as_text() {
                Some("system") => TaskKind::System,
                Some("engine") => TaskKind::Engine,
                _ => TaskKind::Handler,
            };
            let [name, label] = ["name", "label"].map(|key| text_of(task.field(key)).unwrap_or_default());
            let place = self.place(task.field("site"));
            numbers.push(profiler.stopwatch.borrow_mut().enrol(kind, name, label, place, &numbers));
        }
        let flags = profiler
            .sampler
            .as_ref()
            .map(|sampler| LightUserData((&raw const sampler.flags).cast_mut().cast()));
        // This call is no part of any tick.
        profiler.is_calling.set(true);
        self.kernel.profiler.replace(Some(profiler.clone()));
        let started = self.call("start_profiling", (numbers, flags, JIT_NAMES));
        profiler.is_calling.set(false);
        started.map(drop)
    }

    pub fn stop_profiling(&self) -> Result<(), Diagnostics> {
        if self.kernel.profiler.borrow().is_some() {
            // The runtime holds the address of the sampler's flags until this call has succeeded.
            self.call("stop_profiling", ())?;
            self.kernel.profiler.take();
        }
        Ok(())
    }

    pub fn take_profile(&self) -> Result<Option<Profile>, Diagnostics> {
        let Some(profiler) = self.kernel.profiler.borrow().clone() else { return Ok(None) };
        let was_calling = profiler.is_calling.replace(true);
        let noted = self.call("take_profile", ());
        profiler.is_calling.set(was_calling);
        let (noted, mut stopwatch) = (noted?, profiler.stopwatch.borrow_mut());
        for untimed in noted.field("untimed").items() {
            stopwatch.count_untimed(whole(untimed.field("task")) as usize, whole(untimed.field("calls")));
        }
        let mut profile = stopwatch.take();
        let obstacles = noted.field("obstacles").items();
        for ((task, mut frames), samples) in profiler.sampler.iter().flat_map(Sampler::take) {
            // The time for making a closure belongs on its first line, not on its `end`.
            for found in obstacles {
                frames
                    .first_mut()
                    .filter(|frame| **frame == raw_frame(found, "last_line"))
                    .into_iter()
                    .for_each(|frame| *frame = raw_frame(found, "line"));
            }
            let frames = frames.iter().rev().filter_map(|frame| self.frame(frame)).collect();
            profile.stacks.push(Stack {
                task: task.map(|task| stopwatch.label(task).into()),
                frames,
                samples,
            });
        }
        profile.stacks.sort_by_key(|stack| Reverse(stack.samples));
        profile.obstacles =
            obstacles.iter().filter_map(|found| self.obstacle(found, &profile.stacks)).collect();
        profile.obstacles.sort_by_key(|obstacle| (Reverse(obstacle.samples), obstacle.place.to_string()));
        Ok(Some(profile))
    }

    fn frame(&self, (source, line, first_line): &RawFrame) -> Option<Frame> {
        let place = |line: i32| {
            self.place(&Value::record([
                ("source", source.as_str().into()),
                ("line", f64::from(line.max(1)).into()),
            ]))
        };
        Some(Frame { line: place(*line)?, function: place(*first_line)? })
    }

    fn obstacle(&self, found: &Value, stacks: &[Stack]) -> Option<Obstacle> {
        let Frame { line, function } = self.frame(&raw_frame(found, "line"))?;
        let is_inside = |stack: &&Stack| stack.frames.iter().any(|frame| frame.function == function);
        Some(Obstacle {
            place: line,
            reason: text_of(found.field("reason"))?,
            advice: text_of(found.field("advice"))?,
            samples: stacks.iter().filter(is_inside).map(|stack| stack.samples).sum(),
        })
    }
}
