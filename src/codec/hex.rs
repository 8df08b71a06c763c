//! Formats and recognises hexadecimal hashes.

pub fn encode(bytes: &[u8]) -> String {
    faster_hex::hex_string(bytes)
}

/// Whether `text` is nothing but lower-case hexadecimal digits.
pub fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// The start of an id, as messages and Markdown show it.
pub fn short(id: &str) -> &str {
    &id[..id.floor_char_boundary(12)]
}
