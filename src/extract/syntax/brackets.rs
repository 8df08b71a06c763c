//! Matches brackets in text that no grammar has read.

/// A bracket that is not closed within this many bytes counts as closed there.
const MAX_BRACKET_BYTES: usize = 20_000;

/// Where the bracket that opens at `start` closes, or else where the search ends. Brackets in strings do not count.
pub fn closing_bracket(text: &str, start: usize) -> usize {
    let end = text.floor_char_boundary(start + MAX_BRACKET_BYTES);
    let (bytes, mut depth, mut at) = (&text.as_bytes()[..end], 0_usize, start);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth <= 1 => return at,
            b')' | b']' | b'}' => depth -= 1,
            // A quote that is not closed on its line is an apostrophe.
            b'"' | b'\'' | b'`' => {
                let close = memchr::memchr2(byte, b'\n', &bytes[at + 1..]).map(|length| at + 1 + length);
                at = close.filter(|&close| bytes[close] == byte).unwrap_or(at);
            }
            _ => {}
        }
        at += 1;
    }
    end
}
