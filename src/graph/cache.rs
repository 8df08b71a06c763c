//! Cache tables that live as long as a graph.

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

/// A [`Cache`] whose keys include a name, which is copied only when it is new.
pub struct NameCache<K, V>(RefCell<FxHashMap<Box<str>, FxHashMap<K, V>>>);

impl<K, V> Default for NameCache<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Hash + Eq, V: Clone> NameCache<K, V> {
    pub fn has(&self, key: K, name: &str) -> bool {
        self.0.borrow().get(name).is_some_and(|by_key| by_key.contains_key(&key))
    }

    pub fn get(&self, key: K, name: &str, compute: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.borrow().get(name).and_then(|by_key| by_key.get(&key)) {
            return known.clone();
        }
        let value = compute();
        let mut by_name = self.0.borrow_mut();
        match by_name.get_mut(name) {
            Some(by_key) => by_key.insert(key, value.clone()),
            None => by_name.entry(name.into()).or_default().insert(key, value.clone()),
        };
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
