//! Limits how much YAML aliases can expand a document. The parser only counts how often they are followed.

use serde::de::DeserializeSeed;

use crate::codec::size_limits::SizeBudget;

/// The cost of a value, in addition to the bytes of its text.
const VALUE_BYTES: usize = 8;
/// The maximum expansion factor. No document without aliases reaches it.
const GROWTH: usize = 10;
const ALLOWANCE: usize = 4 << 20;

pub fn check(text: &str) -> Result<(), serde_yaml::Error> {
    if !(text.contains('&') && text.contains('*')) {
        return Ok(());
    }
    let complaint = format!("aliases expand it to over {GROWTH} times its size, the limit");
    let mut room =
        SizeBudget { left: text.len() * GROWTH + ALLOWANCE, per_value: VALUE_BYTES, per_byte: 1, complaint };
    room.deserialize(serde_yaml::Deserializer::from_str(text))
}
