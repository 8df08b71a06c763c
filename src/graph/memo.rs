//! Remembers answers for the length of a request, and keeps recursion through other people's code finite.

use std::cell::{Cell, RefCell};
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Chains of re-exports, base classes and calls are followed this far.
const MAX_DEPTH: usize = 100;

/// An answer that rests on an unfinished one is worked out again when it is next asked for, but only so often.
const MAX_TRIES: u8 = 3;

thread_local! {
    /// How many questions are being answered, and the outermost of them that the present one has run into.
    static OPEN: Cell<(u32, u32)> = const { Cell::new((0, u32::MAX)) };
}

pub struct Memo<K, V>(RefCell<FxHashMap<K, Entry<V>>>);

enum Entry<V> {
    Known(V),
    /// With its place among the open questions, and what is known of it so far.
    Open(u32, V),
    Tried(u8),
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Hash + Eq + Copy, V: Clone + Default> Memo<K, V> {
    /// A question that comes up again while it is being answered gets the default value, which ends any cycle. What is
    /// concluded from that is not kept, since it would make answers depend on the order of the questions.
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let (place, met_before) = OPEN.get();
        let tries = match self.0.borrow().get(&key) {
            Some(Entry::Known(known)) => return known.clone(),
            Some(Entry::Open(outer, partial)) => {
                OPEN.set((place, met_before.min(*outer)));
                return partial.clone();
            }
            Some(Entry::Tried(tries)) => tries + 1,
            None => 1,
        };
        self.0.borrow_mut().insert(key, Entry::Open(place, V::default()));
        OPEN.set((place + 1, u32::MAX));
        let value = compute();
        let met = Some(OPEN.get().1).filter(|&met| met < place);
        OPEN.set((place, met_before.min(met.unwrap_or(u32::MAX))));
        let entry = if met.is_some() && tries < MAX_TRIES {
            Entry::Tried(tries)
        } else {
            Entry::Known(value.clone())
        };
        self.0.borrow_mut().insert(key, entry);
        value
    }

    /// Gives those who ask in the meantime a part of the answer.
    pub fn set(&self, key: K, value: V) {
        if let Some(Entry::Open(_, partial)) = self.0.borrow_mut().get_mut(&key) {
            *partial = value;
        }
    }
}

/// Gives equal things one number, so that a value can name one and stay small.
pub struct Numbered<T>(RefCell<(Vec<T>, FxHashMap<T, u32>)>);

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Hash + Eq + Clone> Numbered<T> {
    pub fn number(&self, thing: T) -> u32 {
        let (things, numbers) = &mut *self.0.borrow_mut();
        *numbers.entry(thing).or_insert_with_key(|thing| {
            things.push(thing.clone());
            things.len() as u32 - 1
        })
    }

    pub fn get(&self, number: u32) -> T {
        self.0.borrow().0[number as usize].clone()
    }
}

#[derive(Default)]
pub struct Depth(Cell<usize>);

impl Depth {
    /// Runs one level of a recursion, unless it is already too deep.
    pub fn nested<T>(&self, step: impl FnOnce() -> T) -> Option<T> {
        let depth = self.0.get();
        (depth < MAX_DEPTH).then(|| {
            self.0.set(depth + 1);
            let result = step();
            self.0.set(depth);
            result
        })
    }
}
