//! A bounded queue of lines, and the thread that delivers them. The game waits for a slow outlet only so long;
//! then lines are dropped, and counted.

use std::io::{self, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Delivery;

/// The game hands its lines over in batches of this size, and after each tick.
const BATCH_BYTES: usize = 128 << 10;
const MAX_QUEUED_BYTES: usize = 4 << 20;
/// The longest that a line waits for its batch to fill.
const LONGEST_REST: Duration = Duration::from_millis(50);

/// A file or a connection.
pub trait Outlet: Send + 'static {
    /// Writes the lines, and reports how many of their bytes have left, each time that some have.
    fn deliver(&mut self, lines: &[u8], delivered: &mut dyn FnMut(usize)) -> io::Result<()>;

    fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// As `write_all`, but it tells how far it got.
pub fn write_reporting(
    out: &mut impl Write,
    mut bytes: &[u8],
    delivered: &mut dyn FnMut(usize),
) -> io::Result<()> {
    while !bytes.is_empty() {
        match out.write(&bytes[..bytes.len().min(2 * BATCH_BYTES)]) {
            Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
            Ok(count) => {
                delivered(count);
                bytes = &bytes[count..];
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

#[derive(Default)]
struct Queue {
    /// Oldest first. Lines join the last one until it is a batch.
    batches: Vec<Vec<u8>>,
    spares: Vec<Vec<u8>>,
    bytes: usize,
    delivered: u64,
    problem: Option<String>,
    /// The game has given up waiting, until the thread comes back for more.
    is_shedding: bool,
    is_closing: bool,
    is_closed: bool,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl Shared {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_until(&self, longest: Duration, is_ready: impl Fn(&Queue) -> bool) -> MutexGuard<'_, Queue> {
        let waited = self.changed.wait_timeout_while(self.queue(), longest, |queue| !is_ready(queue));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    fn complain(&self, outcome: io::Result<()>) {
        if let Err(error) = outcome {
            self.queue().problem.get_or_insert_with(|| error.to_string());
        }
    }
}

pub struct Spool {
    lines: Vec<u8>,
    count: u64,
    patience: Duration,
    shared: Arc<Shared>,
}

impl Spool {
    /// `patience` is the longest that the game waits for room in the queue.
    pub fn new(outlet: impl Outlet, patience: Duration) -> io::Result<Self> {
        let shared = Arc::<Shared>::default();
        let for_thread = shared.clone();
        std::thread::Builder::new().name("journal".into()).spawn(move || serve(outlet, &for_thread))?;
        Ok(Self { lines: Vec::new(), count: 0, patience, shared })
    }

    /// `write` appends one line, with its line feed.
    #[inline]
    pub fn push(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(&mut self.lines);
        self.count += 1;
        if self.lines.len() >= BATCH_BYTES {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        if self.lines.is_empty() {
            return;
        }
        let has_room = |queue: &Queue| queue.bytes < MAX_QUEUED_BYTES;
        let mut queue = self.shared.wait_until(self.patience, |queue| has_room(queue) || queue.is_shedding);
        if !has_room(&queue) {
            queue.is_shedding = true;
            queue.problem.get_or_insert_with(|| TOO_SLOW.into());
            return self.lines.clear();
        }
        let had_batch = queue.bytes >= BATCH_BYTES;
        queue.bytes += self.lines.len();
        if let Some(last) = queue.batches.last_mut().filter(|last| last.len() < BATCH_BYTES) {
            last.append(&mut self.lines);
        } else {
            let spare = queue.spares.pop().unwrap_or_default();
            queue.batches.push(std::mem::replace(&mut self.lines, spare));
        }
        if !had_batch && queue.bytes >= BATCH_BYTES {
            self.shared.changed.notify_all();
        }
    }

    /// Waits for what is queued, and for what the thread has in hand. After that the thread is left behind.
    pub fn finish(&mut self) -> Delivery {
        self.flush();
        self.shared.queue().is_closing = true;
        self.shared.changed.notify_all();
        let mut queue = self.shared.wait_until(2 * self.patience, |queue| queue.is_closed);
        if !std::mem::replace(&mut queue.is_closed, true) {
            queue.problem.get_or_insert_with(|| TOO_SLOW.into());
        }
        Delivery { records: self.count, lost: self.count - queue.delivered, problem: queue.problem.clone() }
    }
}

const TOO_SLOW: &str = "it took them too slowly";

impl Drop for Spool {
    fn drop(&mut self) {
        self.finish();
    }
}

fn serve(mut outlet: impl Outlet, shared: &Shared) {
    let (mut batches, mut is_last) = (Vec::<Vec<u8>>::new(), false);
    while !is_last {
        let mut queue =
            shared.wait_until(LONGEST_REST, |queue| queue.bytes >= BATCH_BYTES || queue.is_closing);
        batches.retain(|batch| batch.capacity() <= 4 * BATCH_BYTES);
        batches.iter_mut().for_each(Vec::clear);
        queue.spares.append(&mut batches);
        std::mem::swap(&mut batches, &mut queue.batches);
        (queue.bytes, queue.is_shedding, is_last) = (0, false, queue.is_closing);
        drop(queue);
        shared.changed.notify_all();
        for batch in batches.iter().take_while(|_| !shared.queue().is_closed) {
            let mut rest = &batch[..];
            shared.complain(outlet.deliver(batch, &mut |bytes| {
                let gone = rest.split_off(..bytes).unwrap_or_default();
                let lines = memchr::memchr_iter(b'\n', gone).count();
                shared.queue().delivered += lines as u64;
            }));
        }
    }
    shared.complain(outlet.close());
    drop(outlet);
    shared.queue().is_closed = true;
    shared.changed.notify_all();
}
