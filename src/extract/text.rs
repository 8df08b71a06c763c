//! Decides whether a blob is text, and decodes it as people really save files.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The largest file that is indexed or searched.
pub const MAX_INDEXED_BYTES: u64 = 4 << 20;

/// How far git itself looks for a NUL byte when it decides that a file is binary.
const SNIFFED_BYTES: usize = 8000;
const MINIFIED_LINE_BYTES: usize = 5000;
const MINIFIED_WORD_BYTES: usize = 16 << 10;

/// Why an entry's contents are not indexed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    Binary,
    LfsPointer,
    Minified,
    TooLarge,
    Missing,
    Symlink,
    Submodule,
    Excluded,
}

impl Skip {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Binary => "binary",
            Self::LfsPointer => "Git LFS pointer",
            Self::Minified => "minified: mostly lines over 5000 bytes",
            Self::TooLarge => "too large: over 4 MiB",
            Self::Missing => "blob missing from this clone",
            Self::Symlink => "symlink",
            Self::Submodule => "submodule",
            Self::Excluded => "excluded by .ctx.yaml",
        }
    }
}

/// Decodes UTF-8 or UTF-16, drops a byte order mark, and turns CRLF into LF. Bytes that are not UTF-8 are read
/// as Latin-1. Line numbers stay those that git and editors show.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Skip> {
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        _ if is_unmarked_utf16(bytes, 0) => utf16(bytes, u16::from_le_bytes),
        _ if is_unmarked_utf16(bytes, 1) => utf16(bytes, u16::from_be_bytes),
        _ if has_early_nul(bytes) => return Err(Skip::Binary),
        _ => utf8(bytes),
    };
    if has_early_nul(text.as_bytes()) {
        return Err(Skip::Binary);
    }
    if text.len() < 1024 && text.starts_with("version https://git-lfs.github.com/spec/") {
        return Err(Skip::LfsPointer);
    }
    if !text.contains('\r') {
        return Ok(text);
    }
    let line_ending = if text.contains('\n') { "\r\n" } else { "\r" };
    Ok(Cow::Owned(text.replace(line_ending, "\n")))
}

/// Text that a person typed or pasted, without what a terminal or an editor added: colour codes, white space at the
/// ends of lines, no-break spaces, and accents that are stored apart from their letter.
pub fn tidy(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|character: char| character.is_ascii_digit() || character == ';');
        plain.push_str(rest.strip_prefix(|character: char| character.is_ascii_alphabetic()).unwrap_or(rest));
    }
    let lines: Vec<&str> = plain.trim().lines().map(str::trim_end).collect();
    lines.join("\n").replace('\u{a0}', " ").nfc().collect()
}

/// Whether most of the file is machine-written code or data on very long lines. Only ASCII words count, so that
/// long paragraphs of Chinese or a run of brackets do not hide the rest of a file.
pub fn is_minified(text: &str) -> bool {
    let long_lines = text.lines().filter(|line| line.len() > MINIFIED_LINE_BYTES);
    let (mut bytes, mut word_bytes) = (0, 0);
    for line in long_lines {
        bytes += line.len();
        word_bytes += line.bytes().filter(u8::is_ascii_alphanumeric).count();
    }
    word_bytes > MINIFIED_WORD_BYTES && bytes * 5 > text.len() * 4
}

/// The runs of letters, digits and `_`, as they are written.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|name| !name.is_empty())
}

/// Joins the words of `text` with single spaces.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn has_early_nul(bytes: &[u8]) -> bool {
    bytes[..bytes.len().min(SNIFFED_BYTES)].contains(&0)
}

/// UTF-16 without a mark, recognised by starting with ASCII. `low` is the position of a unit's low byte.
fn is_unmarked_utf16(bytes: &[u8], low: usize) -> bool {
    let is_ascii =
        |unit: &[u8]| unit[1 - low] == 0 && (unit[low].is_ascii_graphic() || unit[low].is_ascii_whitespace());
    bytes.len() >= 16 && bytes.len().is_multiple_of(2) && bytes.chunks_exact(2).take(16).all(is_ascii)
}

fn utf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    Cow::Owned(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, str> {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
    char::decode_utf16(units).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let clean = "def cafe(): pass\n# café\n";
        let units = || clean.encode_utf16();
        let saved: [Vec<u8>; 7] = [
            format!("\u{feff}{clean}").into(),
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").into(),
            clean.chars().map(|character| character as u8).collect(),
            [0xFEFF].into_iter().chain(units()).flat_map(u16::to_le_bytes).collect(),
            [0xFEFF].into_iter().chain(units()).flat_map(u16::to_be_bytes).collect(),
            units().flat_map(u16::to_le_bytes).collect(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes).as_deref(), Ok(clean), "{bytes:?}");
        }
    }

    #[test]
    fn a_binary_that_starts_like_utf16_is_still_binary() {
        assert_eq!(decode(b"\xff\xfe\0\0\x01\x02"), Err(Skip::Binary));
    }

    #[test]
    fn pasted_text_reads_like_typed_text() {
        assert_eq!(tidy("\n\x1b[1;32mcafe\u{301}\x1b[0m\u{a0}fails  \r\n  here\n"), "café fails\n  here");
    }
}
