//! Counts what Lua allocates. The heap's size would not do, as the collector shrinks it at any time.
//!
//! mlua finds its memory limit only through its own allocator, so the counter stands in for it briefly.

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::OnceLock;

use mlua::{Lua, ffi};

thread_local!(static ALLOCATED: Cell<u64> = const { Cell::new(0) });

/// mlua's, which is the same for every VM.
static ALLOCATOR: OnceLock<ffi::lua_Alloc> = OnceLock::new();

/// The bytes counted on this thread so far.
#[inline]
pub fn allocated() -> u64 {
    ALLOCATED.get()
}

unsafe extern "C" fn count(data: *mut c_void, block: *mut c_void, old: usize, new: usize) -> *mut c_void {
    ALLOCATED.set(ALLOCATED.get() + new.saturating_sub(old) as u64);
    // SAFETY: the allocator gets the arguments that were meant for it.
    ALLOCATOR.get().map_or(std::ptr::null_mut(), |allocate| unsafe { allocate(data, block, old, new) })
}

/// Runs `call` with the counter on or off.
pub fn counting<T>(lua: &Lua, is_on: bool, call: impl FnOnce() -> T) -> T {
    struct Restore(*mut ffi::lua_State, ffi::lua_Alloc, *mut c_void);

    impl Drop for Restore {
        fn drop(&mut self) {
            // SAFETY: the VM is still borrowed, and had this allocator.
            unsafe { ffi::lua_setallocf(self.0, self.1, self.2) }
        }
    }

    let (state, mut data) = (lua.state(), std::ptr::null_mut());
    // SAFETY: the state is alive. The first allocator that is ever seen is mlua's, and the counter passes every
    // request on to it with the same data.
    let _restore = unsafe {
        let current = ffi::lua_getallocf(state, &mut data);
        let plain = *ALLOCATOR.get_or_init(|| current);
        ffi::lua_setallocf(state, if is_on { count } else { plain }, data);
        Restore(state, current, data)
    };
    call()
}
