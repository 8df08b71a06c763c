//! Runs work that mostly waits, such as fetches, side by side.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Enough to hide the delays of a network, and few enough for a host's limit on connections.
const THREADS: usize = 8;

/// In the order of `items`. These are no threads of rayon: the work may index, which needs every thread of its pool.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let next = AtomicUsize::new(0);
    let take_some = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(turns.map_while(|turn| Some((turn, work(items.get(turn)?)))))
    };
    let mut done: Vec<(usize, U)> = std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..items.len().min(THREADS)).map(|_| scope.spawn(take_some)));
        let joined = threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.flatten().collect()
    });
    done.sort_by_key(|(turn, _)| *turn);
    done.into_iter().map(|(_, outcome)| outcome).collect()
}
