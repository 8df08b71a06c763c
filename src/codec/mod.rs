//! Reads and writes general formats, within limits. Nothing here knows what the values mean.

pub mod hex;
pub mod interner;
pub mod size_limits;
pub mod user_document;
pub mod varint;
pub mod xml;
pub mod yaml;

/// For serde, to omit a field that has its default value.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
