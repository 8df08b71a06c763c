//! Bounds what aliases make of a document. The parser only counts how often they are followed.

use serde::de::DeserializeSeed;

use crate::codec::bulk::Room;

/// What a value counts for, beside the bytes of its text.
const VALUE_BYTES: usize = 8;
/// No document without aliases comes to so many times its size.
const GROWTH: usize = 10;
const ALLOWANCE: usize = 4 << 20;

pub fn check(text: &str) -> Result<(), serde_yaml::Error> {
    if !(text.contains('&') && text.contains('*')) {
        return Ok(());
    }
    let complaint = format!("aliases expand it to over {GROWTH} times its size, the limit");
    let mut room =
        Room { left: text.len() * GROWTH + ALLOWANCE, per_value: VALUE_BYTES, per_byte: 1, complaint };
    room.deserialize(serde_yaml::Deserializer::from_str(text))
}
