//! Finds the running Lua line 500 times a second.
//!
//! LuaJIT's own profiler puts a check on every compiled line, which makes a tight system several times slower.
//! This one sets a hook from a signal instead. Compiled loops poll for hooks anyway, for the time limit.

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use mlua::{Lua, ffi};
use rustc_hash::FxHashMap;

use super::alarm::Alarm;

const MOST_FRAMES: i32 = 100;
/// How many instructions of the kernel's own a sample may wait for a script to be entered.
const MOST_STEPS: u32 = 150;

thread_local! {
    /// The sampler and the state of the call that is running on this thread.
    static CURRENT: Cell<Option<(*const Sampler, *mut ffi::lua_State)>> = const { Cell::new(None) };
}

/// `runtime/tools/profiling.lua` declares this in C.
#[derive(Default)]
#[repr(C)]
pub struct Flags {
    /// The samples that wait for the hook.
    due: AtomicI32,
    /// Setting a hook would make the JIT drop the trace that it is working on.
    is_compiling: AtomicI32,
}

/// A script's file, the running line and the first line of its function.
pub type RawFrame = (String, i32, i32);
/// The number of the outermost task, and the frames from the innermost.
pub type RawStack = (Option<usize>, Vec<RawFrame>);

pub struct Sampler {
    pub flags: Flags,
    root: Cell<Option<usize>>,
    steps: Cell<u32>,
    stacks: RefCell<FxHashMap<RawStack, u64>>,
    _alarm: Alarm,
}

impl Sampler {
    pub fn new() -> std::io::Result<Self> {
        let (flags, root, steps, stacks) = Default::default();
        Ok(Self { flags, root, steps, stacks, _alarm: Alarm::new(ring)? })
    }

    /// Samples `call`, an outermost call into `lua`.
    pub fn during<T>(&self, lua: &Lua, call: impl FnOnce() -> T) -> T {
        struct Ending<'a>(&'a Sampler, *mut ffi::lua_State, Option<(*const Sampler, *mut ffi::lua_State)>);

        impl Drop for Ending<'_> {
            fn drop(&mut self) {
                CURRENT.set(self.2);
                if self.0.flags.due.load(Relaxed) > 0 {
                    // SAFETY: the VM is still borrowed.
                    unsafe { ffi::lua_sethook(self.1, None, 0, 0) };
                }
                self.0.set_root(None);
            }
        }

        let _ending = Ending(self, lua.state(), CURRENT.replace(Some((self, lua.state()))));
        call()
    }

    /// A sample that still waits belongs to the task that ends here.
    pub fn set_root(&self, root: Option<usize>) {
        if self.root.get() != root || root.is_none() && CURRENT.get().is_none() {
            self.record(Vec::new());
            self.root.set(root);
        }
    }

    fn record(&self, frames: Vec<RawFrame>) {
        if self.flags.due.load(Relaxed) > 0 {
            let samples = self.flags.due.swap(0, Relaxed) as u64;
            *self.stacks.borrow_mut().entry((self.root.get(), frames)).or_default() += samples;
        }
    }

    pub fn take(&self) -> FxHashMap<RawStack, u64> {
        self.stacks.take()
    }
}

/// Runs in a signal handler, so it only counts and sets the hook.
fn ring() {
    let Some((sampler, state)) = CURRENT.get() else { return };
    // SAFETY: both live for as long as they are current. LuaJIT allows `lua_sethook` in a signal handler.
    unsafe {
        let flags = &(*sampler).flags;
        if flags.is_compiling.load(Relaxed) == 0 {
            flags.due.fetch_add(1, Relaxed);
            // A hook that is set already is this one, or the time limit's.
            if ffi::lua_gethookmask(state) == 0 {
                ffi::lua_sethook(state, Some(sample), ffi::LUA_MASKCOUNT, 1);
            }
        }
    }
}

unsafe extern "C-unwind" fn sample(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: a hook may inspect its state, and the sampler lives for as long as it is current.
    unsafe {
        if let Some(sampler) = CURRENT.get().map(|(sampler, _)| &*sampler) {
            // Compiled code stops at the top of a loop, which for `each` is the kernel's.
            let steps = sampler.steps.replace(0);
            let frames = script_frames(state, if steps == 0 { MOST_FRAMES } else { 1 });
            if frames.is_empty() && steps < MOST_STEPS && sampler.flags.due.load(Relaxed) > 0 {
                sampler.steps.set(steps + 1);
                return;
            }
            sampler.record(frames);
        }
        ffi::lua_sethook(state, None, 0, 0);
    }
}

/// # Safety
/// `state` is running a hook.
unsafe fn script_frames(state: *mut ffi::lua_State, levels: i32) -> Vec<RawFrame> {
    let mut frames = Vec::new();
    // SAFETY: zeroes are a valid record, and after "S" its source is a C string.
    unsafe {
        let mut info: ffi::lua_Debug = std::mem::zeroed();
        for level in 0..levels {
            if ffi::lua_getstack(state, level, &mut info) == 0 {
                break;
            }
            if ffi::lua_getinfo(state, c"Sl".as_ptr(), &mut info) != 0
                && let Some(name) = CStr::from_ptr(info.source).to_string_lossy().strip_prefix('@')
            {
                frames.push((name.to_owned(), info.currentline, info.linedefined));
            }
        }
    }
    frames
}
