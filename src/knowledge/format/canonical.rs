//! The canonical encoding of a record, which ids hash and signatures sign. It never depends on how the YAML is
//! formatted.

use sha2::{Digest, Sha256};

pub struct Canonical(String);

pub fn digest(text: &str) -> String {
    crate::codec::hex::encode(&Sha256::digest(text))
}

impl Canonical {
    pub fn new(record: &str) -> Self {
        Self(format!("git-ctx {record} 1\n"))
    }

    /// Adds the field once for each value, so not at all for `None` or an empty list.
    pub fn each<T: AsRef<str>>(self, name: &str, values: impl IntoIterator<Item = T>) -> Self {
        values.into_iter().fold(self, |encoding, value| encoding.field(name, value.as_ref()))
    }

    pub fn field(self, name: &str, value: &str) -> Self {
        Self(self.0 + &format!("{name} {}\n{value}\n", value.len()))
    }

    pub fn id(self) -> String {
        digest(&self.0)
    }

    pub fn text(self) -> String {
        self.0
    }
}
