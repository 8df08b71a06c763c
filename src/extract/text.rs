//! Decides whether a blob is text, and decodes it.

use std::borrow::Cow;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use regex::bytes::Regex;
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

pub struct Decoded<'b> {
    pub text: Cow<'b, str>,
    /// Whether some bytes mean nothing in the encoding, and became U+FFFD.
    pub is_lossy: bool,
}

/// Decodes a repository's file by its byte order mark, else as `declared` in `.gitattributes`, else by its coding
/// line, else as UTF-8. Lines end in LF, and keep the numbers that git and editors show.
pub fn decode<'b>(bytes: &'b [u8], declared: Option<&'static Encoding>) -> Result<Decoded<'b>, Skip> {
    let encoding = declared.or_else(|| coding_line(bytes)).unwrap_or(UTF_8);
    // This spares decoding a large binary.
    if Encoding::for_bom(bytes).is_none() && encoding.is_ascii_compatible() && has_early_nul(bytes) {
        return Err(Skip::Binary);
    }
    let (text, _, is_lossy) = encoding.decode(bytes);
    Ok(Decoded { text: as_lines(text)?, is_lossy })
}

/// Decodes as format 1 of the knowledge defines: UTF-8 or UTF-16, with any other byte as Latin-1. The hashes of stored
/// anchors are of this text, so the rule can never change. It also reads what is given to be stored, or to configure.
pub fn decode_document(bytes: &[u8]) -> Result<Cow<'_, str>, Skip> {
    let unmarked = [(UTF_16LE, 0), (UTF_16BE, 1)].into_iter().find(|&(_, low)| is_unmarked_utf16(bytes, low));
    let (encoding, start) =
        Encoding::for_bom(bytes).or(unmarked.map(|(found, _)| (found, 0))).unwrap_or((UTF_8, 0));
    let bytes = &bytes[start..];
    as_lines(match encoding == UTF_8 {
        true if has_early_nul(bytes) => return Err(Skip::Binary),
        true => utf8(bytes),
        false => encoding.decode_without_bom_handling(&bytes[..bytes.len() / 2 * 2]).0,
    })
}

/// Takes the names of the web, of Python, of Emacs and of iconv.
pub fn encoding_named(name: &str) -> Option<&'static Encoding> {
    let name = name.to_ascii_lowercase().replace('_', "-");
    let name = match ["-bom", "-sig", "-unix", "-dos", "-mac"]
        .iter()
        .fold(name.as_str(), |name, end| name.trim_end_matches(end))
    {
        // The web reads ASCII as Windows-1252.
        "ascii" | "us-ascii" => "utf-8",
        "cp932" => "shift-jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        other => other,
    };
    [name, &name.replace('-', "")]
        .into_iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
}

/// A comment or an XML declaration on one of the first two lines, as Python, Ruby, Emacs and Vim read it.
fn coding_line(bytes: &[u8]) -> Option<&'static Encoding> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        let (comment, name) = (r"(?:#|//|/\*|--|;|%|<!--)", r#"coding\s*[:=]\s*["']?([-\w.]+)"#);
        let forms = [
            format!(r"(?:<\?xml|{comment}.*(?:-\*-|\bvim?:)).*?{name}"),
            // A sentence about some encoding declares none. Python takes any words before it.
            format!(r"(?:#.*?|{comment}\s*(?:en)?){name}\s*(?:\*/|-->)?\s*$"),
        ];
        Regex::new(&format!(r"(?-u)^\s*(?:{})", forms.join("|"))).expect("the pattern is valid")
    });
    let lines = bytes[..bytes.len().min(SNIFFED_BYTES)].split(|&byte| byte == b'\n').take(2);
    let mut likely = lines.filter(|line| memchr::memmem::find(line, b"coding").is_some());
    let name = likely.find_map(|line| DECLARATION.captures(line)?.iter().skip(1).flatten().next())?;
    // A line that could be read as ASCII is not in UTF-16, whatever it says.
    encoding_named(str::from_utf8(name.as_bytes()).ok()?).map(Encoding::output_encoding)
}

fn as_lines(text: Cow<'_, str>) -> Result<Cow<'_, str>, Skip> {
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
    // A code that is never closed must not take the lines after it.
    let plain = |line: &str| {
        if line.contains('\x1b') { anstream::adapter::strip_str(line).to_string() } else { line.to_owned() }
    };
    let plain = text.lines().map(plain).collect::<Vec<_>>().join("\n");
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

/// By what generators write into the first lines of a file.
pub fn is_marked_generated(text: &str) -> bool {
    let marks = ["@generated", "DO NOT EDIT", "<auto-generated"];
    text.lines().take(5).any(|line| marks.iter().any(|mark| line.contains(mark)))
}

/// The runs of letters, digits and `_`, as they are written.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|name| !name.is_empty())
}

/// Spells out the entities that the value of an attribute needs, however often they were applied. A bare `&` stays.
pub fn unescaped(text: &str) -> String {
    let mut pieces = text.split('&');
    let start = pieces.next().unwrap_or_default().to_owned();
    let plain = pieces.fold(start, |plain, piece| plain + "&" + piece.trim_start_matches("amp;"));
    [("&quot;", "\""), ("&apos;", "'"), ("&lt;", "<"), ("&gt;", ">")]
        .iter()
        .fold(plain, |text, (entity, sign)| text.replace(entity, sign))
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
            assert_eq!(decode_document(&bytes).as_deref(), Ok(clean), "{bytes:?}");
        }
    }

    #[test]
    fn a_binary_that_starts_like_utf16_is_still_binary() {
        assert_eq!(decode_document(b"\xff\xfe\0\0\x01\x02"), Err(Skip::Binary));
    }

    #[test]
    fn pasted_text_reads_like_typed_text() {
        assert_eq!(tidy("\n\x1b[1;32mcafe\u{301}\x1b[0m\u{a0}fails  \r\n  here\n"), "café fails\n  here");
    }
}
