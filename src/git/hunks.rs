//! Compares two texts as git does: the diff need not be the shortest, which can take minutes to find.

use std::hash::Hash;
use std::ops::Range;

use gix::diff::blob::unified_diff::{ConsumeBinaryHunk, ContextSize};
use gix::diff::blob::{Algorithm, Diff, InternedInput, UnifiedDiff};

/// A unified diff, without the two lines that would name its files.
pub fn hunks(old: &str, new: &str) -> String {
    let input = InternedInput::new(old, new);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let text = ConsumeBinaryHunk::new(String::new(), "\n");
    // Only a line that is not UTF-8 can fail.
    UnifiedDiff::new(&diff, &input, text, ContextSize::default()).consume().unwrap_or_default()
}

/// The runs of `old` that are replaced, each with the run of `new` that replaces it. Either may be empty.
pub fn replacements<T: Eq + Hash + Default>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> Vec<(Range<usize>, Range<usize>)> {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    let diff = Diff::compute(Algorithm::Myers, &input);
    diff.hunks().map(|hunk| (widen(hunk.before), widen(hunk.after))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hunk_has_its_lines_and_three_around_them() {
        let old = "a\nb\nc\nd\n\nf\ng\nh\ni\nj\n";
        assert_eq!(
            hunks(old, &old.replace('f', "x\ny")),
            "@@ -3,7 +3,8 @@\n c\n d\n \n-f\n+x\n+y\n g\n h\n i\n"
        );
        assert_eq!(hunks(old, old), "");
    }

    #[test]
    fn a_long_file_may_be_rewritten_whole() {
        let text = |value| (0..100_000).map(|number| format!("x{number} = {value}\n")).collect::<String>();
        assert_eq!(hunks(&text(1), &text(2)).lines().count(), 200_001);
    }
}
