//! Interrupts one thread every two milliseconds, with `SIGPROF`. Where there are no signals, it never rings.

pub use platform::Alarm;

#[cfg(unix)]
mod platform {
    use std::sync::OnceLock;
    use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
    use std::thread::JoinHandle;
    use std::time::Duration;

    const INTERVAL: Duration = Duration::from_millis(2);

    static RING: OnceLock<fn()> = OnceLock::new();

    extern "C" fn handle(_: libc::c_int) {
        RING.get().inspect(|ring| ring());
    }

    /// Rings on the thread that made it, and stays on that thread.
    pub struct Alarm(Option<(Sender<()>, JoinHandle<()>)>, std::marker::PhantomData<*const ()>);

    impl Alarm {
        /// `ring` must be safe in a signal handler. The handler stays, as a signal may still be on its way.
        pub fn new(ring: fn()) -> std::io::Result<Self> {
            RING.get_or_init(|| ring);
            // SAFETY: zeroes are an action with no flags and an empty mask, and the handler has the right type.
            let target = unsafe {
                let mut action: libc::sigaction = std::mem::zeroed();
                (action.sa_sigaction, action.sa_flags) = (handle as *const () as usize, libc::SA_RESTART);
                libc::sigaction(libc::SIGPROF, &action, std::ptr::null_mut());
                libc::pthread_self() as usize
            };
            let (stop, stopped) = channel();
            let thread = std::thread::Builder::new().name("profiler".into()).spawn(move || {
                while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    // SAFETY: the target is alive, as it joins this thread when it drops the alarm.
                    unsafe { libc::pthread_kill(target as libc::pthread_t, libc::SIGPROF) };
                }
            })?;
            Ok(Self(Some((stop, thread)), std::marker::PhantomData))
        }
    }

    impl Drop for Alarm {
        fn drop(&mut self) {
            if let Some((stop, thread)) = self.0.take() {
                drop(stop);
                let _ = thread.join();
            }
        }
    }
}

#[cfg(not(unix))]
mod platform {
    pub struct Alarm;

    impl Alarm {
        pub fn new(_ring: fn()) -> std::io::Result<Self> {
            Ok(Self)
        }
    }
}
