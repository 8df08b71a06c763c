//! Quotes and escapes untrusted text from users and repositories, so that terminals and Markdown show it literally.

use std::borrow::Cow;
use std::fmt::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// Whether a terminal or an editor would act on the character instead of showing it.
pub fn is_active(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Truncates `text` to at most `max_bytes`, ending in an ellipsis if anything was removed.
pub fn shorten(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        return Cow::Borrowed(text);
    }
    let end = text.floor_char_boundary(max_bytes.saturating_sub('…'.len_utf8()));
    Cow::Owned(format!("{}…", &text[..end]))
}

/// Escapes active characters, as in `\u{1b}`. Tabs and line feeds stay.
pub fn lines(text: &str) -> Cow<'_, str> {
    spell_out(text, is_active_within_lines)
}

/// Like [`lines`], but the result is one line.
pub fn line(text: &str) -> Cow<'_, str> {
    spell_out(text, |character| is_active(character) && character != '\t')
}

/// Like [`lines`], and also escapes characters that a model reads but a browser does not draw. A reviewer must see
/// everything that an agent would get.
#[cfg(feature = "web")]
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_unseen = |character| matches!(character, '\u{200B}' | '\u{2060}'..='\u{2064}' | '\u{FEFF}' | '\u{E0000}'..='\u{E01EF}');
    spell_out(text, |character| is_active_within_lines(character) || is_unseen(character))
}

/// A Markdown code span that nothing in `text` can end.
pub fn code(text: &str) -> String {
    let ticks = "`".repeat(longest_backtick_run(text) + 1);
    let padding = if text.is_empty() || text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{ticks}{padding}{}{padding}{ticks}", line(text))
}

/// A fenced Markdown block that nothing in `text` can end.
pub fn fenced(language: &str, text: &str) -> String {
    let ticks = "`".repeat((longest_backtick_run(text) + 1).max(3));
    let ending = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    format!("{ticks}{language}\n{}{ending}{ticks}", lines(text))
}

/// One word of a command that a user will paste into a shell.
pub fn shell(text: &str) -> Cow<'_, str> {
    let is_plain = |character: char| character.is_alphanumeric() || "._-/:".contains(character);
    if !text.is_empty() && text.chars().all(is_plain) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(format!("'{}'", text.replace('\'', r"'\''")))
}

/// A path as part of a URL.
pub fn url_path(path: &str) -> impl std::fmt::Display {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(path, ESCAPED)
}

/// A number with its noun, as in "1 caller" and "2 callers".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The start of a list of names, for a warning.
pub fn first_few(mut names: impl Iterator<Item = String>) -> String {
    const MAX_NAMED: usize = 10;
    let first = Vec::from_iter(names.by_ref().take(MAX_NAMED)).join(", ");
    if names.next().is_some() { first + ", …" } else { first }
}

/// Formats a size limit, which must be a whole number of KiB or MiB.
pub fn size(bytes: usize) -> String {
    if bytes >= 1 << 20 { format!("{} MiB", bytes >> 20) } else { format!("{} KiB", bytes >> 10) }
}

fn is_active_within_lines(character: char) -> bool {
    is_active(character) && !matches!(character, '\n' | '\t')
}

fn longest_backtick_run(text: &str) -> usize {
    if !text.contains('`') {
        return 0;
    }
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

fn spell_out(text: &str, is_unwanted: impl Fn(char) -> bool) -> Cow<'_, str> {
    // Nearly all text is plain, and a test of bytes that never stops early is compiled to vector instructions.
    let keeps_lines = !is_unwanted('\n');
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\t') | (keeps_lines & (byte == b'\n'));
    if text.bytes().fold(true, |so_far, byte| so_far & is_plain(byte)) || !text.contains(&is_unwanted) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_unwanted(character) {
            let _ = write!(shown, "{}", character.escape_default());
        } else {
            shown.push(character);
        }
    }
    Cow::Owned(shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_end_its_span_or_block() {
        assert_eq!(code("a`b\nc"), "``a`b\\nc``");
        assert_eq!(code("`a`"), "`` `a` ``");
        assert_eq!(fenced("md", "```\n\tx"), "````md\n```\n\tx\n````");
    }

    #[test]
    fn shortening_respects_characters() {
        assert_eq!(shorten("ééééé", 8), "éé…");
    }

    #[test]
    fn escapes_and_direction_overrides_are_spelled_out() {
        assert_eq!(lines("\x1b[2J\u{9b}\u{202e}é\r\n"), "\\u{1b}[2J\\u{9b}\\u{202e}é\\r\n");
    }
}
