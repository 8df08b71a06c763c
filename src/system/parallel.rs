//! Runs work in parallel. Each thread takes the next item in turn, which keeps all of them busy to the end.
//!
//! Only [`on_pool`] uses rayon's threads. The other functions start their own, because their work may index, which needs
//! every thread of that pool, and because one request of a server must not queue behind another.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, ScopedJoinHandle};

use super::cancel::Cancellation;

/// Enough to hide the delays of a network, and few enough for a host's limit on connections.
const WAITING_THREADS: usize = 8;

/// For work that mostly waits, such as fetches. The results are in the order of `items`.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let queue = Queue::of(items);
    in_order(thread::scope(|scope| {
        let threads = (0..items.len().min(WAITING_THREADS)).map(|_| scope.spawn(|| queue.work_off(&work)));
        Vec::from_iter(threads).into_iter().flat_map(joined).collect()
    }))
}

/// For work that needs a state for each thread. This thread takes part with `own`, and one more runs for each of
/// `helpers`. The results are in the order of `items`.
pub fn share<H: Send, T: Sync, U: Send>(
    items: &[T],
    own: impl Fn(&T) -> U,
    helpers: &mut [H],
    with_helper: impl Fn(&H, &T) -> U + Sync,
) -> Vec<U> {
    let queue = Queue::of(items);
    let cancellation = Cancellation::current();
    let help = |helper: &mut H| cancellation.within(|| queue.work_off(|item| with_helper(helper, item)));
    in_order(thread::scope(|scope| {
        let threads = Vec::from_iter(helpers.iter_mut().map(|helper| scope.spawn(|| help(helper))));
        queue.work_off(own).into_iter().chain(threads.into_iter().flat_map(joined)).collect()
    }))
}

/// For work that keeps a core busy and never indexes. It runs on rayon's threads, each with its own state from `start`.
/// The results are in the order of `items`.
pub fn on_pool<S, T: Sync, U: Send>(
    items: &[T],
    start: impl Fn() -> S + Sync,
    work: impl Fn(&S, &T) -> U + Sync,
) -> Vec<U> {
    let queue = Queue::of(items);
    let take_part = || {
        let state = start();
        queue.work_off(|item| work(&state, item))
    };
    if items.len() <= 1 {
        return in_order(take_part());
    }
    let cancellation = Cancellation::current();
    in_order(rayon::broadcast(|_| cancellation.within(take_part)).into_iter().flatten().collect())
}

/// Runs `here` on this thread, and `beside` on another.
pub fn join<A, B: Send>(here: impl FnOnce() -> A, beside: impl FnOnce() -> B + Send) -> (A, B) {
    let cancellation = Cancellation::current();
    thread::scope(|scope| {
        let other = scope.spawn(|| cancellation.within(beside));
        (here(), joined(other))
    })
}

struct Queue<'i, T> {
    items: &'i [T],
    next: AtomicUsize,
}

impl<'i, T> Queue<'i, T> {
    fn of(items: &'i [T]) -> Self {
        Self { items, next: AtomicUsize::new(0) }
    }

    /// Each result comes with the position of its item.
    fn work_off<U>(&self, work: impl Fn(&T) -> U) -> Vec<(usize, U)> {
        let turns = std::iter::repeat_with(|| self.next.fetch_add(1, Ordering::Relaxed));
        turns.map_while(|turn| Some((turn, work(self.items.get(turn)?)))).collect()
    }
}

fn in_order<U>(mut done: Vec<(usize, U)>) -> Vec<U> {
    done.sort_unstable_by_key(|(turn, _)| *turn);
    done.into_iter().map(|(_, outcome)| outcome).collect()
}

/// Unwinds with whatever the thread unwound with.
fn joined<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload))
}
