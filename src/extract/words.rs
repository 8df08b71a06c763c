//! Splits text into search terms. Files and queries go through the same steps, so their terms match.
//!
//! An identifier gives its parts and, if it has several, also the whole: `retryPayouts` and `retry_payouts` both
//! give `retri`, `payout` and `retrypayout`. Scripts without spaces give overlapping pairs of characters.

/// Longer words are hashes and encoded data, which nobody searches for by part.
const MAX_WORD_BYTES: usize = 80;

/// For each character of ASCII.
const IS_IN_WORD: [bool; 128] = {
    let mut table = [false; 128];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// Calls `found` with each identifier, number or run of unspaced script in `text`.
pub fn each_word<'t>(text: &'t str, mut found: impl FnMut(&'t str)) {
    #[derive(PartialEq, Clone, Copy)]
    enum Class {
        Gap,
        Spaced,
        Unspaced,
    }
    let class_at = |offset: usize| match text.as_bytes()[offset] {
        byte @ 0..=0x7f => (if IS_IN_WORD[usize::from(byte)] { Class::Spaced } else { Class::Gap }, 1),
        _ => {
            let character = text[offset..].chars().next().unwrap_or_default();
            let class = match character {
                _ if is_unspaced(character) => Class::Unspaced,
                _ if character.is_alphanumeric() => Class::Spaced,
                _ => Class::Gap,
            };
            (class, character.len_utf8())
        }
    };
    let mut start = 0;
    let mut current = Class::Gap;
    let mut offset = 0;
    while offset < text.len() {
        let (class, length) = class_at(offset);
        if class != current {
            if current != Class::Gap {
                found(&text[start..offset]);
            }
            (start, current) = (offset, class);
        }
        offset += length;
    }
    if current != Class::Gap {
        found(&text[start..]);
    }
}

/// Splits words into terms, and keeps its buffers from one word to the next.
#[derive(Default)]
pub struct Splitter {
    whole: String,
    term: String,
}

impl Splitter {
    /// Calls `found` with each term of one word from [`each_word`].
    pub fn each_term(&mut self, word: &str, mut found: impl FnMut(&str)) {
        if word.starts_with(is_unspaced) {
            let bounds: Vec<usize> =
                word.char_indices().map(|(offset, _)| offset).chain([word.len()]).collect();
            return bounds
                .windows(bounds.len().min(3))
                .for_each(|pair| found(&word[pair[0]..pair[pair.len() - 1]]));
        }
        if word.len() > MAX_WORD_BYTES {
            return;
        }
        let Self { whole, term } = self;
        // Most words have only one part.
        if let [first, rest @ ..] = word.as_bytes()
            && first.is_ascii_alphanumeric()
            && rest.iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        {
            word.clone_into(term);
            term.make_ascii_lowercase();
            return report_part(term, &mut found);
        }
        whole.clear();
        let mut count = 0;
        each_part(word, |part| {
            term.clear();
            if part.is_ascii() {
                term.push_str(part);
                term.make_ascii_lowercase();
            } else {
                term.push_str(&part.to_lowercase());
            }
            whole.push_str(term);
            count += 1;
            report_part(term, &mut found);
        });
        if count > 1 {
            stem(whole);
            found(whole);
        }
    }
}

/// `part` is in lower case.
fn report_part(part: &mut String, found: &mut impl FnMut(&str)) {
    if part.len() > 1 && !is_stop_word(part) {
        stem(part);
        found(part);
    }
}

/// Calls `found` with each term of `text`.
pub fn each_term(text: &str, mut found: impl FnMut(&str)) {
    let mut splitter = Splitter::default();
    each_word(text, |word| splitter.each_term(word, &mut found));
}

/// The terms of `text`, in order and with repeats.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    each_term(text, |term| terms.push(term.to_owned()));
    terms
}

/// For each word of `text`, the start that its inflections share, to be looked for inside names: `payouts` also
/// finds `payout`.
pub fn stem_prefixes(text: &str) -> Vec<String> {
    let needle = |part: &str| {
        let part = part.to_lowercase();
        match &terms(&part)[..] {
            [stem] if part.is_ascii() && !part.starts_with(stem.as_str()) => {
                stem.trim_end_matches('i').to_owned()
            }
            [stem] if part.is_ascii() => stem.clone(),
            _ => part,
        }
    };
    let mut needles = Vec::new();
    each_word(text, |word| each_part(word, |part| needles.push(needle(part))));
    needles
}

/// The `t` is that of "doesn't".
pub fn is_negation(word: &str) -> bool {
    ["not", "never", "no", "nothing", "none", "cannot", "without", "t"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(word))
        && word != "None"
}

/// The whole number that a word in lower case stands for, in digits or in English.
pub fn number_of(word: &str) -> Option<usize> {
    let spelled = [
        "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
        "twelve",
    ];
    let times = || ["once", "twice"].iter().position(|known| *known == word).map(|position| position + 1);
    word.parse().ok().or_else(|| spelled.iter().position(|known| *known == word)).or_else(times)
}

/// Splits at underscores and changes of case: `parseHTTPBody_v2` gives `parse`, `HTTP`, `Body` and `v2`.
pub fn each_part<'t>(word: &'t str, mut found: impl FnMut(&'t str)) {
    for piece in word.split('_').filter(|piece| !piece.is_empty()) {
        let (mut start, mut previous) = (0, ' ');
        for (offset, character) in piece.char_indices() {
            if offset > 0 && character.is_uppercase() {
                let rest = &piece[offset + character.len_utf8()..];
                // The `s` of `URLs` is a plural, not the start of a word.
                let starts_word = rest.starts_with(char::is_lowercase) && rest != "s";
                if !previous.is_uppercase() || starts_word {
                    found(&piece[start..offset]);
                    start = offset;
                }
            }
            previous = character;
        }
        found(&piece[start..]);
    }
}

/// Han, kana, Hangul and Thai. Hangul has spaces, but particles attach to its words.
fn is_unspaced(character: char) -> bool {
    matches!(character,
        '\u{0E00}'..='\u{0E7F}' | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}'
        | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{2FA1F}')
}

/// Removes English inflection, so that `retry`, `retries`, `retried` and `retrying` meet.
fn stem(term: &mut String) {
    if term.len() < 4 || !term.is_ascii() {
        return;
    }
    if term.ends_with('s') && !["ss", "us", "is"].iter().any(|ending| term.ends_with(ending)) {
        term.pop();
    }
    let root = term.strip_suffix("ing").or_else(|| term.strip_suffix("ed"));
    if let Some(root) = root.filter(|root| root.len() > 2 && root.contains(['a', 'e', 'i', 'o', 'u', 'y'])) {
        let doubled = matches!(root.as_bytes(), [_, _, .., a, b] if a == b && !b"lsz".contains(b));
        term.truncate(root.len() - usize::from(doubled));
    }
    if term.len() > 3 && term.ends_with('e') {
        term.pop();
    } else if term.len() > 3 && term.ends_with('y') {
        term.pop();
        term.push('i');
    }
}

#[rustfmt::skip]
fn is_stop_word(term: &str) -> bool {
    matches!(term,
        "about" | "also" | "am" | "an" | "and" | "are" | "as" | "at" | "be" | "because" | "been" | "being" | "but"
        | "by" | "can" | "could" | "did" | "do" | "does" | "doesn" | "don" | "for" | "from" | "had" | "has" | "have"
        | "here" | "how" | "if" | "in" | "into" | "is" | "isn" | "it" | "its" | "just" | "may" | "me" | "might"
        | "my" | "no" | "not" | "of" | "on" | "or" | "our" | "self" | "should" | "so" | "some" | "such" | "than"
        | "that" | "the" | "their" | "them" | "then" | "there" | "these" | "they" | "this" | "those" | "to" | "us"
        | "very" | "was" | "we" | "were" | "what" | "when" | "where" | "which" | "who" | "why" | "will" | "with"
        | "would" | "you" | "your")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_identifier_meet() {
        assert_eq!(terms("retryPayouts"), ["retri", "payout", "retrypayout"]);
        assert_eq!(terms("RETRY_PAYOUT"), terms("retryPayouts"));
        assert_eq!(terms("parseHTTPBody URLs")[..3], ["pars", "http", "bodi"]);
        assert_eq!(terms("URLs"), ["url"]);
    }

    #[test]
    fn inflections_meet() {
        for group in [
            "retry retries retried retrying",
            "cache caches cached caching",
            "map mapped",
            "class classes",
            "add added",
        ] {
            let mut stems = terms(group);
            stems.dedup();
            assert_eq!(stems.len(), 1, "{stems:?}");
        }
    }

    #[test]
    fn unspaced_scripts_give_pairs() {
        assert_eq!(terms("重试付款api 款"), ["重试", "试付", "付款", "api", "款"]);
    }
}
