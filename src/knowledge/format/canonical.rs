//! The encoding that ids are hashes of. It never depends on how YAML is written.

use sha2::{Digest, Sha256};

pub struct Canonical(Sha256);

impl Canonical {
    pub fn new(record: &str) -> Self {
        Self(Sha256::new_with_prefix(format!("git-ctx {record} 1\n")))
    }

    /// Adds the field once for each value, so not at all for `None` or an empty list.
    pub fn each<T: AsRef<str>>(self, name: &str, values: impl IntoIterator<Item = T>) -> Self {
        values.into_iter().fold(self, |encoding, value| encoding.field(name, value.as_ref()))
    }

    pub fn field(mut self, name: &str, value: &str) -> Self {
        self.0.update(format!("{name} {}\n{value}\n", value.len()));
        self
    }

    pub fn id(self) -> String {
        crate::codec::hex::encode(&self.0.finalize())
    }
}
