//! Resolves a large number of references on all cores.
//!
//! A resolver cannot be shared, so each extra thread has its own, which lasts for the request. No result depends on
//! earlier queries, so it does not matter which thread computes it.

use super::Relations;
use crate::graph::symbols::Symbols;
use crate::system::parallel;

/// Each thread resolves the most used names again, so more would mostly repeat each other's work.
const MAX_THREADS: usize = 8;
/// Files of one directory use the same names, so a thread takes several items in a row.
const ITEMS_PER_TASK: usize = 16;

pub(super) struct Worker<'v>(Relations<'v>);

// SAFETY: what keeps `Relations` from being `Send` are its `Rc`s. A worker makes all of its own in `Relations::new`, so
// every clone of one lies within that worker, and none can get out, since results must be `Send`. All else that it holds
// is owned, or borrowed from the view, which is `Sync`.
#[allow(unsafe_code)]
unsafe impl Send for Worker<'_> {}

impl<'v> Relations<'v> {
    /// The results are in the order of `items`.
    pub fn on_all_cores<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&Self, &T) -> U + Sync,
    ) -> Vec<U> {
        let mut workers = self.workers.borrow_mut();
        let threads = rayon::current_num_threads().min(MAX_THREADS);
        workers.resize_with(threads - 1, || {
            Worker(Self::new(Symbols::new(self.view, self.symbols.root_source())))
        });
        let tasks = Vec::from_iter(items.chunks(ITEMS_PER_TASK));
        let run =
            |relations: &Self, task: &[T]| Vec::from_iter(task.iter().map(|item| work(relations, item)));
        let results = parallel::share(
            &tasks,
            |task| run(self, task),
            &mut workers,
            |worker, task| run(&worker.0, task),
        );
        results.into_iter().flatten().collect()
    }
}
