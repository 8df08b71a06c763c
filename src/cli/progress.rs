//! The progress bar for indexing, shown only on a terminal.

use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::api::Indexing;

/// Indexing fewer blobs is too quick to need a progress bar.
const MIN_BLOBS: usize = 50;

/// Runs `work` with a bar for whatever it has to index.
pub fn shown<T>(work: impl FnOnce(Indexing<'_>) -> T) -> T {
    let bar = Bar::default();
    work(Indexing { progress: &|done, total| bar.update(done, total), ..Indexing::QUIET })
}

/// It appears with the first report of enough work, and is cleared when dropped.
#[derive(Default)]
struct Bar(OnceLock<ProgressBar>);

impl Bar {
    fn update(&self, done: usize, total: usize) {
        if total < MIN_BLOBS {
            return;
        }
        let bar = self.0.get_or_init(|| {
            let style = ProgressStyle::with_template("Indexing [{bar:30}] {pos}/{len} files")
                .expect("the template is valid");
            ProgressBar::new(total as u64)
                .with_style(style.progress_chars("=> "))
                .with_finish(ProgressFinish::AndClear)
        });
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}
