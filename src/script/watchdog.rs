//! The time limit. A thread watches each call into Lua, and sets a hook that raises an error in one that overruns.

use std::cell::Cell;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use mlua::ffi;

const LONGEST_PAUSE: Duration = Duration::from_millis(50);

/// The limit that ended a call. Scripts cannot catch the error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Time = 1,
    Memory = 2,
}

pub struct Watchdog {
    shared: Arc<Shared>,
    state: *mut ffi::lua_State,
    is_calling: Cell<bool>,
}

#[derive(Default)]
struct Shared {
    call: Mutex<Call>,
    halt: AtomicU8,
    /// Odd while the script waits for its host.
    waits: AtomicU64,
}

#[derive(Default)]
struct Call {
    serial: u64,
    /// The address of the Lua state, for as long as the call lasts.
    state: Option<usize>,
}

impl Shared {
    fn call(&self) -> MutexGuard<'_, Call> {
        self.call.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watchdog {
    pub fn new(state: *mut ffi::lua_State, limit: Option<Duration>) -> std::io::Result<Self> {
        let shared = Arc::new(Shared::default());
        if let Some(limit) = limit {
            let shared = shared.clone();
            std::thread::Builder::new().name("watchdog".into()).spawn(move || watch(&shared, limit))?;
        }
        Ok(Self { shared, state, is_calling: Cell::new(false) })
    }

    pub fn is_calling(&self) -> bool {
        self.is_calling.get()
    }

    /// Runs a call into Lua. One made from inside another shares its time.
    pub fn guard<T>(&self, call: impl FnOnce() -> T) -> T {
        /// Ends the call also when a panic unwinds it, before the state can be freed.
        struct Ending<'a>(&'a Watchdog);

        impl Drop for Ending<'_> {
            fn drop(&mut self) {
                self.0.shared.call().state = None;
                self.0.is_calling.set(false);
                if self.0.halted().is_some() {
                    // SAFETY: the state outlives its calls, and the thread leaves it alone from here on.
                    unsafe { ffi::lua_sethook(self.0.state, None, 0, 0) };
                }
            }
        }

        if self.is_calling.replace(true) {
            return call();
        }
        self.shared.halt.store(0, Ordering::Relaxed);
        let mut current = self.shared.call();
        *current = Call { serial: current.serial + 1, state: Some(self.state.expose_provenance()) };
        drop(current);
        let _ending = Ending(self);
        call()
    }

    /// Runs something that may block for reasons outside the script, such as a full pipe.
    pub fn excuse(&self, wait: impl FnOnce()) {
        self.shared.waits.fetch_add(1, Ordering::Relaxed);
        wait();
        self.shared.waits.fetch_add(1, Ordering::Relaxed);
    }

    /// The first cause stands.
    pub fn halt(&self, cause: Halt) {
        let _ = self.shared.halt.compare_exchange(0, cause as u8, Ordering::Relaxed, Ordering::Relaxed);
    }

    /// What ended the current or the last call.
    pub fn halted(&self) -> Option<Halt> {
        let cause = self.shared.halt.load(Ordering::Relaxed);
        [Halt::Time, Halt::Memory].into_iter().find(|halt| *halt as u8 == cause)
    }
}

/// Counts pauses instead of reading a clock, so that a suspended process is not blamed for the time.
fn watch(shared: &Arc<Shared>, limit: Duration) {
    let pause = (limit / 8).clamp(Duration::from_millis(1), LONGEST_PAUSE);
    let (mut serial, mut waits, mut spent) = (0, 0, Duration::ZERO);
    while Arc::strong_count(shared) > 1 {
        std::thread::sleep(pause);
        let call = shared.call();
        let earlier_waits = std::mem::replace(&mut waits, shared.waits.load(Ordering::Relaxed));
        if std::mem::replace(&mut serial, call.serial) != call.serial {
            spent = Duration::ZERO;
        } else if waits != earlier_waits || waits % 2 == 0 {
            spent += pause;
        }
        if let Some(state) = call.state.filter(|_| spent >= limit) {
            let _ = shared.halt.compare_exchange(0, Halt::Time as u8, Ordering::Relaxed, Ordering::Relaxed);
            let state = std::ptr::with_exposed_provenance_mut(state);
            // SAFETY: the lock keeps the call, and so the state, from ending. LuaJIT allows this function from
            // another thread. The request can be lost, so it is repeated until the call ends.
            unsafe { ffi::lua_sethook(state, Some(interrupt), ffi::LUA_MASKCOUNT, 1) };
            spent = limit.saturating_sub(LONGEST_PAUSE);
        }
    }
}

unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: a hook may push a value and raise it, and this frame holds nothing to drop.
    unsafe {
        ffi::lua_sethook(state, None, 0, 0);
        ffi::lua_pushstring(state, c"time limit".as_ptr());
        ffi::lua_error(state)
    }
}
