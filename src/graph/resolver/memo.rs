//! Memoizes mutually recursive queries, so that no result depends on the order of queries.
//!
//! A query that comes up again while it is in progress gets the default value, which ends the cycle. The results within
//! a cycle therefore depend on where it was entered. So only the result at the entry is cached, and it is used only
//! while no member of the cycle is in progress. Cycles are found as in Tarjan's algorithm for strongly connected
//! components.

use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::system::cancel;

/// Chains of re-exports, base classes and calls are followed this far.
const MAX_DEPTH: usize = 100;

/// Numbers the questions of all memos on one stack.
type PendingQuery = usize;

pub struct Memo<K, V> {
    entries: RefCell<FxHashMap<K, Entry<V>>>,
    stack: Rc<RefCell<Stack>>,
}

/// The questions that are being answered.
#[derive(Default)]
pub struct Stack {
    frames: Vec<Frame>,
    /// Those of the frames, and finished ones whose result depends on an unfinished one.
    unsettled: Vec<PendingQuery>,
    /// For each question, its place in `unsettled`.
    places: Vec<Option<usize>>,
    /// The unsettled ones that were asked before, and so may be members of a remembered cycle.
    repeated: Vec<PendingQuery>,
    /// Once set, nothing is answered until the outermost question has given up.
    is_too_deep: bool,
}

struct Entry<V> {
    question: PendingQuery,
    /// What those get who ask while it is unsettled.
    provisional: V,
    settled: Option<(V, Footprint)>,
}

/// What it took to work an answer out, which says where it would come out the same again.
#[derive(Clone)]
struct Footprint {
    /// The longest chain of questions, its own included.
    height: usize,
    /// The members of every cycle on the way, in order.
    cycles: Option<Rc<[PendingQuery]>>,
}

struct Frame {
    /// The earliest place in `unsettled` that its result depends on.
    lowest: usize,
    height: usize,
    cycles: Vec<Rc<[PendingQuery]>>,
}

impl<K: Hash + Eq + Copy, V: Clone + Default> Memo<K, V> {
    pub fn on(stack: &Rc<RefCell<Stack>>) -> Self {
        Self { entries: RefCell::default(), stack: stack.clone() }
    }

    /// `None` if the outermost question needs a longer chain than the limit, remembered steps included.
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> Option<V> {
        let question = match self.recall(key) {
            Ok(known) => return known,
            Err(question) => question,
        };
        cancel::checkpoint();
        let value = compute();
        let mut stack = self.stack.borrow_mut();
        let footprint = stack.finish(question)?;
        let mut entries = self.entries.borrow_mut();
        let entry = entries.get_mut(&key).expect("it was entered before it was worked out");
        if stack.places[question].is_some() {
            entry.provisional = value.clone();
        } else {
            entry.settled = Some((value.clone(), footprint));
        }
        Some(value)
    }

    /// Gives those who ask in the meantime a part of the answer.
    pub fn set(&self, key: K, value: V) {
        if let Some(entry) = self.entries.borrow_mut().get_mut(&key) {
            entry.provisional = value;
        }
    }

    /// The answer if it needs no work. Otherwise it starts the question.
    fn recall(&self, key: K) -> Result<Option<V>, PendingQuery> {
        let mut stack = self.stack.borrow_mut();
        if !stack.has_room(1) {
            return Ok(None);
        }
        let mut entries = self.entries.borrow_mut();
        let next = stack.places.len();
        let entry = entries.entry(key).or_insert_with(|| Entry {
            question: next,
            provisional: V::default(),
            settled: None,
        });
        if let Some(&Some(place)) = stack.places.get(entry.question) {
            stack.rest_on(place, &Footprint { height: 1, cycles: Some([entry.question].into()) });
            return Ok(Some(entry.provisional.clone()));
        }
        if let Some((value, footprint)) = &entry.settled
            && stack.is_outside(footprint)
        {
            stack.rest_on(usize::MAX, footprint);
            return Ok(stack.has_room(footprint.height).then(|| value.clone()));
        }
        entry.provisional = V::default();
        stack.start(entry.question);
        Err(entry.question)
    }
}

impl Stack {
    fn has_room(&mut self, height: usize) -> bool {
        self.is_too_deep |= self.frames.len() + height > MAX_DEPTH;
        !self.is_too_deep
    }

    /// Whether no member of its cycles is unsettled.
    fn is_outside(&self, footprint: &Footprint) -> bool {
        let Some(members) = &footprint.cycles else { return true };
        self.repeated.iter().all(|question| members.binary_search(question).is_err())
    }

    fn start(&mut self, question: PendingQuery) {
        if question == self.places.len() {
            self.places.push(None);
        } else {
            self.repeated.push(question);
        }
        self.places[question] = Some(self.unsettled.len());
        self.frames.push(Frame { lowest: self.unsettled.len(), height: 0, cycles: Vec::new() });
        self.unsettled.push(question);
    }

    /// Notes that the present question has used an answer.
    fn rest_on(&mut self, place: usize, footprint: &Footprint) {
        let Some(frame) = self.frames.last_mut() else { return };
        frame.lowest = frame.lowest.min(place);
        frame.height = frame.height.max(footprint.height);
        if let Some(members) = &footprint.cycles
            && !frame.cycles.iter().any(|known| Rc::ptr_eq(known, members))
        {
            frame.cycles.push(members.clone());
        }
    }

    /// The question stays unsettled if its result depends on an earlier one that is. `None` if it was given up.
    fn finish(&mut self, question: PendingQuery) -> Option<Footprint> {
        let mut frame = self.frames.pop().expect("the question was started");
        let place = self.places[question].expect("the question was started");
        if frame.lowest < place && !self.is_too_deep {
            frame.cycles.push([question].into());
        } else {
            self.settle_from(place);
        }
        if self.is_too_deep {
            self.is_too_deep = !self.frames.is_empty();
            return None;
        }
        let footprint = Footprint { height: frame.height + 1, cycles: union(frame.cycles) };
        self.rest_on(frame.lowest, &footprint);
        Some(footprint)
    }

    fn settle_from(&mut self, place: usize) {
        for question in self.unsettled.drain(place..).rev() {
            self.places[question] = None;
            self.repeated.pop_if(|last| *last == question);
        }
    }
}

fn union(mut sets: Vec<Rc<[PendingQuery]>>) -> Option<Rc<[PendingQuery]>> {
    if sets.len() <= 1 {
        return sets.pop();
    }
    let mut members = sets.concat();
    members.sort();
    members.dedup();
    Some(members.into())
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::*;

    /// Each answer spells out all that it was made from, and decides which question comes next.
    fn ask(memo: &Memo<usize, u64>, leads: &[Vec<usize>], key: usize) -> Option<u64> {
        memo.get(key, || {
            let mut answer = key as u64 + 1;
            for &next in &leads[key] {
                answer = answer.wrapping_mul(1_000_003) ^ ask(memo, leads, next).unwrap_or(7);
                if answer.is_multiple_of(5) {
                    break;
                }
            }
            answer
        })
    }

    fn assert_order_does_not_matter(leads: &[Vec<usize>], order: &[usize]) {
        let shared = Memo::on(&Rc::default());
        for &key in order {
            assert_eq!(ask(&shared, leads, key), ask(&Memo::on(&Rc::default()), leads, key), "{key}");
        }
    }

    #[test]
    fn an_answer_in_a_cycle_does_not_depend_on_what_was_asked_before() {
        let cases = (2..14_usize).prop_flat_map(|size| (vec(vec(0..size, 0..4), size), vec(0..size, 30)));
        let check = |(leads, order): (Vec<Vec<usize>>, Vec<usize>)| {
            assert_order_does_not_matter(&leads, &order);
            Ok(())
        };
        let config = Config {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        };
        TestRunner::new(config).run(&cases, check).unwrap();
    }

    #[test]
    fn a_chain_past_the_limit_is_given_up_however_much_of_it_is_remembered() {
        let leads: Vec<Vec<usize>> = (0..150_usize).map(|key| Vec::from_iter(key.checked_sub(1))).collect();
        assert_order_does_not_matter(&leads, &Vec::from_iter((0..150).chain((0..150).rev())));
        let memo = Memo::on(&Rc::default());
        assert_eq!([99, 100].map(|key| ask(&memo, &leads, key).is_some()), [true, false]);
    }
}
