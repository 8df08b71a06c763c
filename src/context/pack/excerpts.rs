//! Orders the passages of all matches by priority, and merges the selected passages into excerpts.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::context::rank::{RankedMatch, RankedPassage};

/// About what a match's heading costs, and what each further excerpt of it does.
const HEADING_BYTES: usize = 130;
const EXCERPT_BYTES: usize = 50;
/// A symbol of at most this many bytes is shown whole or not at all.
const SMALL_BYTES: usize = 500;
/// In a symbol of more than this many bytes, a passage without task terms needs this fraction of the best one's
/// probability.
const LONG_BYTES: usize = 2500;
const IN_LONG_SYMBOL: f32 = 0.15;
/// The probability multiplier for the last missing passage of a symbol, since a complete symbol saves a `read`.
const COMPLETING: f32 = 2.0;
/// Two excerpts of a symbol are merged across at most this many blank lines.
const MAX_GAP: usize = 2;

/// Additional passages of one match, by index.
pub struct Step {
    pub position: usize,
    pub passages: Range<usize>,
}

/// Greedy selection: each step adds the most probability per byte, and the first step is from the first match. Stops
/// when the steps have used `bytes`.
pub fn steps(matches: &[&RankedMatch], bytes: usize) -> Vec<Step> {
    let mut open: Vec<Step> = Vec::new();
    for (position, ranked) in matches.iter().enumerate() {
        let all = 0..ranked.passages.len();
        let (is_long, least) =
            (ranked.bytes() > LONG_BYTES, IN_LONG_SYMBOL * ranked.best_passage().probability);
        let is_wanted = |&index: &usize| {
            !is_long || ranked.passages[index].has_words || ranked.passages[index].probability >= least
        };
        match ranked.bytes() <= SMALL_BYTES {
            true => open.push(Step { position, passages: all }),
            false => {
                open.extend(all.filter(is_wanted).map(|index| Step { position, passages: index..index + 1 }))
            }
        }
    }
    let (mut chosen, mut steps, mut spent) = (vec![BTreeSet::new(); matches.len()], Vec::new(), 0);
    while spent < bytes {
        let passages = |step: &Step| matches[step.position].passages[step.passages.clone()].iter();
        let cost = |step: &Step| {
            let shown: &BTreeSet<usize> = &chosen[step.position];
            let is_beside =
                shown.contains(&step.passages.end) || shown.contains(&step.passages.start.wrapping_sub(1));
            let frame = if shown.is_empty() {
                HEADING_BYTES
            } else if is_beside {
                0
            } else {
                EXCERPT_BYTES
            };
            frame + passages(step).map(|passage| passage.bytes).sum::<usize>()
        };
        let density = |step: &Step| {
            let shown = chosen[step.position].len();
            let completes = shown > 0 && shown + 1 == matches[step.position].passages.len();
            let probability: f32 = passages(step).map(|passage| passage.probability).sum();
            probability * if completes { COMPLETING } else { 1.0 } / cost(step) as f32
        };
        let wanted = open.iter().enumerate().filter(|(_, step)| !steps.is_empty() || step.position == 0);
        let Some((best, _)) =
            wanted.map(|(index, step)| (index, density(step))).min_by(|one, other| other.1.total_cmp(&one.1))
        else {
            break;
        };
        let step = open.remove(best);
        spent += cost(&step);
        chosen[step.position].extend(step.passages.clone());
        steps.push(step);
    }
    steps
}

/// The line ranges that some passages of one match form.
pub fn windows(
    passages: &[RankedPassage],
    chosen: &BTreeSet<usize>,
    is_empty: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    let mut windows: Vec<Range<usize>> = Vec::new();
    for lines in chosen.iter().map(|&index| passages[index].lines.clone()) {
        match windows.last_mut() {
            Some(last) if lines.start - last.end <= MAX_GAP && (last.end..lines.start).all(&is_empty) => {
                last.end = lines.end
            }
            _ => windows.push(lines),
        }
    }
    windows
}
