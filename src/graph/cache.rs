//! Tables that last as long as a graph.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// For answers that are never needed to work themselves out. The resolver's memo is for those that may be.
pub struct Cache<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        let value = compute();
        self.0.borrow_mut().insert(key, value.clone());
        value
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
