//! Parses a task's text into a query: its terms, and the paths, stack frames and identifiers that it mentions.

use std::collections::{BTreeMap, BTreeSet};

use super::intent::Question;
use super::parts::{self, Part};
use crate::extract::METHODS;
use crate::extract::{Role, words};
use crate::message::quote::shorten;

/// A pasted log can name thousands. The first ones are kept.
const MAX_MENTIONS: usize = 300;
const MAX_LISTED_WORDS: usize = 10;
const MAX_WORD_BYTES: usize = 80;
/// How many times a term of the title counts.
const TITLE_WEIGHT: f32 = 3.0;
/// At the start of a title, these only say that something is wanted. Code that has them is no better a match.
const REQUEST_WORDS: [&str; 18] = [
    "add",
    "added",
    "allow",
    "bug",
    "change",
    "ensure",
    "feat",
    "fix",
    "fixed",
    "fixes",
    "implement",
    "improve",
    "let",
    "make",
    "please",
    "remove",
    "support",
    "use",
];
/// A shorter title may be about that very word, as "add comment" is.
const REQUEST_TITLE_WORDS: usize = 4;

pub struct Query<'t> {
    pub text: &'t str,
    /// In byte order.
    pub terms: Vec<QueryTerm<'t>>,
    pub paths: Vec<PathMention<'t>>,
    pub names: Vec<NameMention<'t>>,
    /// Tests or docs, if the task is about those and not about the code.
    pub subject: Option<Role>,
}

pub struct QueryTerm<'t> {
    pub text: String,
    /// Its weight in the whole task, in the title alone, and in the prose alone.
    pub weight: f32,
    pub in_title: f32,
    pub in_prose: f32,
    /// Whether the term is a whole multi-word identifier.
    pub is_identifier: bool,
    /// The first word of the task that has it, and how many other terms come before that.
    word: &'t str,
    order: usize,
}

/// Something like `src/pay.py:12`, `pay.py` or `shop.pay`.
pub struct PathMention<'t> {
    pub text: &'t str,
    pub line: Option<u32>,
    /// Whether it is a frame of a stack that is printed outermost first, as Python's are.
    pub is_outermost_first: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct NameMention<'t> {
    /// The name before the dot or `::`, if any.
    pub container: Option<&'t str>,
    pub name: &'t str,
    pub in_title: bool,
}

impl<'t> Query<'t> {
    pub fn new(text: &'t str) -> Self {
        let text = text.trim();
        let title = parts::lines(text).find(|(_, part)| *part == Part::Title).map_or(text, |(line, _)| line);
        let mut counts = BTreeMap::new();
        for (line, part) in parts::lines(text) {
            let mut is_request =
                part == Part::Title && line.split_whitespace().nth(REQUEST_TITLE_WORDS - 1).is_some();
            words::each_word(line, |word| {
                is_request &= REQUEST_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word));
                let shares = match part {
                    _ if is_request => [0.3, 0.0, 0.0],
                    Part::Title => [TITLE_WEIGHT, 1.0, TITLE_WEIGHT],
                    Part::Prose => [1.0, 0.0, 1.0],
                    Part::Other => [1.0, 0.0, 0.0],
                };
                words::each_term(word, |term| {
                    let place = counts.len();
                    let (sums, _) = counts.entry(term.to_owned()).or_insert(([0.0; 3], (place, word)));
                    sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
                });
            });
        }
        let terms = counts.into_iter().map(|(text, (counts, (order, word)))| {
            let [weight, in_title, in_prose] = counts.map(repeated);
            let is_identifier =
                word.is_ascii() && matches!(&words::terms(word)[..], [_, .., whole] if *whole == text);
            QueryTerm { text, weight, in_title, in_prose, is_identifier, word, order }
        });
        let mut query = Self {
            text,
            terms: terms.collect(),
            paths: Vec::new(),
            names: Vec::new(),
            subject: if let Some(Question::Tests(_)) = Question::of(text) {
                Some(Role::Test)
            } else {
                subject(title)
            },
        };
        for (start, token) in tokens(text) {
            let (before, after) = (&text[..start], &text[start + token.len()..]);
            query.add_path(token, after);
            query.add_names(token, before, after, title.as_bytes().as_ptr_range().contains(&token.as_ptr()));
        }
        query
    }

    pub fn lines(&self) -> impl Iterator<Item = (&'t str, Part)> + use<'t> {
        parts::lines(self.text)
    }

    /// The position of a term in [`Self::terms`].
    pub fn position(&self, term: &str) -> Option<usize> {
        self.terms.binary_search_by(|known| known.text.as_str().cmp(term)).ok()
    }

    /// The positions of the terms that `text` has, in order and each once.
    pub fn positions_in(&self, text: &str) -> Vec<usize> {
        let positions = words::terms(text).into_iter().filter_map(|term| self.position(&term));
        BTreeSet::from_iter(positions).into_iter().collect()
    }

    /// The word, or the part of one, that a term was made from.
    pub fn spelling(&self, position: usize) -> &'t str {
        let (word, mut found) = (self.terms[position].word, None);
        words::each_part(word, |part| {
            found = found.or((words::terms(part) == [self.terms[position].text.as_str()]).then_some(part));
        });
        found.unwrap_or(word)
    }

    /// Those that gave a term, in the task's order and in lower case.
    pub fn words(&self) -> Vec<String> {
        self.words_with(|_| true).map(str::to_lowercase).collect()
    }

    /// The first words of the title and the prose that have a wanted term, as written in the task.
    pub fn prose_words(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<String> {
        let words = self.words_with(|position| self.terms[position].in_prose > 0.0 && is_wanted(position));
        let words = words.filter(|word| !word.starts_with(char::is_numeric) && !self.has_extension(word));
        words.take(MAX_LISTED_WORDS).map(|word| shorten(word, MAX_WORD_BYTES).into_owned()).collect()
    }

    /// What looks like the path of a request, and not like that of a file, each with the method before it.
    pub fn urls(&self) -> Vec<(Option<&'t str>, &'t str)> {
        let words =
            self.text.split(|character: char| character.is_whitespace() || "`\"'()".contains(character));
        let words = words.map(|word| word.trim_end_matches(['.', ',', ';'])).filter(|word| !word.is_empty());
        let as_method = |word: &'t str| {
            Some(word).filter(|word| METHODS.iter().any(|method| method.to_ascii_uppercase() == *word))
        };
        let pairs = std::iter::once("").chain(words.clone()).zip(words);
        let urls = pairs.filter(|(_, word)| word.len() > 1 && word.starts_with('/') && !word.contains('.'));
        urls.map(|(before, url)| (as_method(before), url)).take(MAX_MENTIONS).collect()
    }

    /// The words that gave the wanted terms, in the task's order.
    fn words_with(&self, is_wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = &'t str> {
        let wanted = self.terms.iter().enumerate().filter(|(position, _)| is_wanted(*position));
        let mut words: Vec<_> = wanted.map(|(_, term)| (term.order, term.word)).collect();
        words.sort_unstable();
        words.dedup_by_key(|(_, word)| *word);
        words.into_iter().map(|(_, word)| word)
    }

    /// Whether a path of the task ends in it. Extensions are not indexed.
    fn has_extension(&self, word: &str) -> bool {
        self.paths
            .iter()
            .any(|path| path.text.rsplit_once('.').is_some_and(|(_, extension)| extension == word))
    }

    fn add_path(&mut self, token: &'t str, after: &str) {
        let number =
            |text: &str| text.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok();
        let mut colons = token.match_indices(':').map(|(at, _)| (&token[..at], number(&token[at + 1..])));
        let (text, line) = colons.find(|(_, line)| line.is_some()).unwrap_or((token, None));
        let python_line = after.strip_prefix("\", line ").and_then(number);
        let line = line.or(python_line).or_else(|| after.strip_prefix("#L").and_then(number));
        let is_path = text.contains(['.', '/', '\\', ':']) && text.contains(char::is_alphabetic);
        if is_path
            && self.paths.len() < MAX_MENTIONS
            && (line.is_some() || self.paths.iter().all(|known| known.text != text))
        {
            self.paths.push(PathMention { text, line, is_outermost_first: python_line.is_some() });
        }
    }

    fn add_names(&mut self, token: &'t str, before: &str, after: &str, in_title: bool) {
        if token.contains(['/', '\\']) {
            return;
        }
        let names: Vec<&str> = token.split(['.', ':', '-']).filter(|name| !name.is_empty()).collect();
        let is_marked = token.contains(['.', ':'])
            || after.starts_with('(')
            || before.ends_with(['`', '@', '.'])
            || before.ends_with(", in ");
        let starts_sentence =
            before.trim_end_matches(' ').chars().next_back().is_none_or(|last| ".!?\n".contains(last));
        for (index, &name) in names.iter().enumerate() {
            let has_capital = name.chars().skip(usize::from(starts_sentence)).any(char::is_uppercase);
            let mention = NameMention {
                container: index.checked_sub(1).map(|previous| names[previous]),
                name,
                in_title,
            };
            let is_new = |known: &NameMention<'_>| (known.container, known.name) != (mention.container, name);
            if (is_marked || has_capital || name.contains('_'))
                && self.names.len() < MAX_MENTIONS
                && self.names.iter().all(is_new)
            {
                self.names.push(mention);
            }
        }
    }
}

/// The weight of a term that the task has `count` times.
fn repeated(count: f32) -> f32 {
    9.0 * count / (count + 8.0)
}

/// The runs of characters that paths and qualified names are made of, each with its offset.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_part = |character: char| character.is_alphanumeric() || "_./\\:-".contains(character);
    let runs = text.split(move |character| !is_part(character));
    let trimmed = runs.map(|run| run.trim_end_matches(['.', ':', '-']).trim_start_matches([':', '-']));
    trimmed
        .filter(|run| !run.is_empty())
        .map(move |run| (run.as_ptr() as usize - text.as_ptr() as usize, run))
}

/// Matches phrases, since "test" or "docs" alone often names a feature: a test runner, a docs generator.
fn subject(title: &str) -> Option<Role> {
    let lower = title.to_lowercase();
    let words: Vec<&str> = crate::extract::text::names_in(&lower).collect();
    let is_filler = |word: &&str| {
        matches!(
            *word,
            "a" | "an" | "the" | "more" | "some" | "missing" | "unit" | "integration" | "regression"
        )
    };
    let words: Vec<&str> = words.into_iter().filter(|word| !is_filler(word)).collect();
    let is_about = |nouns: &[&str], verbs: &[&str]| {
        let is_noun = |word: &str| nouns.contains(&word);
        let leads = matches!(words[..], [noun, "for" | "of" | "on" | "about" | "that", ..] if is_noun(noun));
        let is_label = lower.split_once([':', '(']).is_some_and(|(label, _)| is_noun(label.trim()));
        leads || is_label || words.windows(2).any(|pair| verbs.contains(&pair[0]) && is_noun(pair[1]))
    };
    if is_about(&["test", "tests"], &["add", "write", "fix", "update", "which", "what", "flaky", "failing"]) {
        return Some(Role::Test);
    }
    let docs = ["doc", "docs", "documentation", "readme", "tutorial", "changelog"];
    let is_docs = is_about(&docs, &["add", "write", "fix", "update", "improve", "clarify", "which", "in"])
        || words.first() == Some(&"document");
    is_docs.then_some(Role::Doc)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_with_their_lines() {
        let query =
            Query::new("See pay.py.\n  File \"/app/shop/cart.py\", line 12, in total\n at f (src/a.ts:7:3)");
        let paths: Vec<_> =
            query.paths.iter().map(|path| (path.text, path.line, path.is_outermost_first)).collect();
        assert_eq!(
            paths,
            [("pay.py", None, false), ("/app/shop/cart.py", Some(12), true), ("src/a.ts", Some(7), false)]
        );
    }

    #[test]
    fn a_word_that_only_opens_a_request_is_no_part_of_the_title() {
        let title = |task| {
            let terms = Query::new(task).terms.into_iter().filter(|term| term.in_title > 0.0);
            Vec::from_iter(terms.map(|term| term.word))
        };
        assert_eq!(title("Please add a tag filter"), ["filter", "tag"]);
        assert_eq!(title("add tag"), ["add", "tag"]);
        assert_eq!(title("the button to add a tag"), ["add", "button", "tag"]);
    }

    #[test]
    fn only_words_that_look_like_code_are_names() {
        let query = Query::new("Calling Cart::total or `retry` breaks save_all and send() in a Payout");
        let names: Vec<_> = query.names.iter().map(|mention| mention.name).collect();
        assert_eq!(names, ["Cart", "total", "retry", "save_all", "send", "Payout"]);
        assert_eq!(query.names[1].container, Some("Cart"));
    }

    #[test]
    fn a_task_is_about_tests_or_docs_only_by_a_phrase() {
        let expected = [
            ("add a regression test for refunds", Some(Role::Test)),
            ("tests for Payout.retry", Some(Role::Test)),
            ("docs: explain refunds", Some(Role::Doc)),
            ("typo in the README", Some(Role::Doc)),
            ("test runner crashes on empty input", None),
        ];
        assert_eq!(expected.map(|(task, _)| (task, subject(task))), expected);
    }
}
