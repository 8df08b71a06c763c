//! Finds the text in a task that the code may contain verbatim: a quoted message, a header, a flag.

use super::parts::{self, Part};

const MAX_LITERALS: usize = 6;
const LENGTHS: std::ops::RangeInclusive<usize> = 6..=120;
const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];

/// The literals of the title and the prose, each with whether it is in the title. A single identifier is not a literal,
/// since the index already finds those.
pub fn literals(task: &str) -> Vec<(&str, bool)> {
    let mut found: Vec<(&str, bool)> = Vec::new();
    for (line, part) in parts::lines(task).filter(|(_, part)| *part != Part::Other) {
        let quoted = QUOTES.into_iter().flat_map(|(open, close)| quoted(line, open, close));
        for text in quoted.chain(hyphenated(line)) {
            let text = text.trim_matches([' ', '.', ',', ':', '!']);
            if LENGTHS.contains(&text.len())
                && text.contains([' ', '-'])
                && found.iter().all(|(known, _)| *known != text)
            {
                found.push((text, part == Part::Title));
            }
            if found.len() == MAX_LITERALS {
                return found;
            }
        }
    }
    found
}

/// The apostrophe inside a word neither opens nor closes a quote.
fn quoted(line: &str, open: char, close: char) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let (start, _) =
            rest.match_indices(open).find(|(at, _)| !rest[..*at].ends_with(char::is_alphanumeric))?;
        let inside = &rest[start + open.len_utf8()..];
        let after = |at: usize| &inside[at + close.len_utf8()..];
        let (end, _) =
            inside.match_indices(close).find(|(at, _)| !after(*at).starts_with(char::is_alphanumeric))?;
        rest = after(end);
        Some(&inside[..end])
    })
}

/// Such as `Retry-After` and `--dry-run`, but not "built-in".
fn hyphenated(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|character: char| !character.is_alphanumeric() && character != '-');
    words.filter(|word| {
        word.starts_with("--") || word.split('-').skip(1).any(|part| part.starts_with(char::is_uppercase))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_headers_and_flags_are_literals() {
        let task = "Don't say 'it's too late' when Retry-After is built-in\n\
            The user's “Try again.” shows with --dry-run and `retry_all`";
        assert_eq!(
            literals(task),
            [("it's too late", true), ("Retry-After", true), ("Try again", false), ("--dry-run", false)]
        );
    }
}
