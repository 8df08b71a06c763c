//! Renders JSON, with control characters escaped so that it is safe to print on a terminal.

use std::fmt::Write;

use serde::Serialize;

use crate::message::quote::is_active;

const PLAIN_DATA: &str = "answers have only strings for keys";

pub fn json(value: &impl Serialize) -> String {
    made_safe(serde_json::to_string_pretty(value).expect(PLAIN_DATA)) + "\n"
}

/// On one line, since white space costs a model tokens.
pub fn compact_json(value: &impl Serialize) -> String {
    made_safe(serde_json::to_string(value).expect(PLAIN_DATA))
}

/// serde escapes the ASCII controls. The others can only be inside strings, where an escape means the same.
fn made_safe(text: String) -> String {
    if text.is_ascii() && !text.contains('\x7f') {
        return text;
    }
    let mut safe = String::with_capacity(text.len() + 1);
    for character in text.chars() {
        if character >= '\x7f' && is_active(character) {
            let _ = write!(safe, "\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}
