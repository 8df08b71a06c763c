//! Converts the files of the knowledge base to index documents, so that a query opens only the relevant records.
//!
//! A record and its signature are checked once, when its blob is indexed, and the record is stored as JSON. It can be
//! found by full-text search and by *tags*: a letter for the kind of tag, and then fields that each end in a NUL.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use super::layout::{MAX_FILE_BYTES, Role};
use super::sections::Outline;
use super::structure::Structure;
use super::{Anchor, Claim, FormatError, Origin, Registration, Review, Tombstone, digest};
use crate::extract::facts::{Facts, FactsBuilder, TAG_SETTING};
use crate::extract::lines::Lines;
use crate::extract::{Extraction, Format, Parse, Skip, terms, text, words};
use crate::git::path;
use crate::index::Extractor;

pub const EXTRACTOR: Extractor =
    Extractor { format_of: |file| format_of(Role::of(file)), extract, max_bytes: MAX_FILE_BYTES as u64 };

/// The settings that hold a record, and each thing that is wrong with a file.
pub const RECORD: &str = "record";
pub const FLAW: &str = "flaw";
/// The setting that holds the hash of a page's text.
pub const DIGEST: &str = "digest";

/// A tag's last two fields are the page and section that it belongs to. They are empty for a claim.
#[derive(Clone, Copy)]
pub enum Tag {
    /// Source, path, symbol, page, section. Without a symbol, it has a mark and a word of the cited text instead.
    Path,
    /// Source, the symbol's own name, path, symbol, page, section.
    Name,
    /// Source and path of an anchor that has no symbol by which to find it after its file is renamed.
    Bare,
    /// Source, and the directory or file that a glob starts with.
    Glob,
    /// The id of the predecessor.
    Supersedes,
    Flawed,
    /// Source, a constant or a callee that the claim's text may name, page, section.
    Uses,
    /// Source, the [`line_key`] of a long line of the code, page, section. This finds code that was both renamed and
    /// moved.
    Line,
    /// Source of a claim that has an assertion.
    Asserts,
    /// Source and path of any anchor.
    File,
    /// The [`opening`] of a claim without anchors. It links a block of a rule file to the claim imported from it.
    Opening,
    /// The [`words_key`] of a claim.
    Words,
    /// The claim and the time of a rejection or a retirement.
    Dismisses,
}

/// The maximum number of an anchor's lines that get a [`Tag::Line`].
const TAGGED_LINES: usize = 2;
const MIN_LINE_KEY_BYTES: usize = 16;
const MAX_LINE_KEY_BYTES: usize = 60;

/// Starts the word that stands in for a symbol in a [`Tag::Path`].
pub const WORD_MARK: char = '\u{1}';

impl Tag {
    /// The tag with these fields, which is also the start of every tag that has more.
    pub fn with(self, fields: &[&str]) -> String {
        let letter = char::from(b'a' + self as u8);
        fields.iter().fold(letter.to_string(), |tag, field| tag + field + "\0")
    }
}

/// The setting of `structure.yaml` that holds what a section cites.
pub fn section_key(page: &str, section: &str) -> String {
    format!("\0{page}\0{section}")
}

/// The name that a symbol has without its containers and its mark.
pub fn own_name(local: &str) -> &str {
    qualified_name(local).rsplit('.').next().unwrap_or(local)
}

pub fn qualified_name(local: &str) -> &str {
    local.rsplit_once('~').filter(|(name, _)| !name.is_empty()).map_or(local, |(name, _)| name)
}

/// Such as `MAX_AGE`.
pub fn is_constant_name(name: &str) -> bool {
    name.len() > 2
        && name.contains(char::is_uppercase)
        && !name.contains(char::is_lowercase)
        && !name.starts_with(char::is_numeric)
}

/// `None` for a line that is too short to identify code.
pub fn line_key(line: &str) -> Option<String> {
    let mut key: String = text::names_in(line).collect();
    key.truncate(key.floor_char_boundary(MAX_LINE_KEY_BYTES));
    (key.len() >= MIN_LINE_KEY_BYTES).then_some(key)
}

pub fn opening(text: &str) -> String {
    let line = text.split(['\n', '\0']).next().unwrap_or_default();
    line[..line.floor_char_boundary(MAX_LINE_KEY_BYTES)].to_owned()
}

/// The same for texts that differ only in letter case, spacing, quotes or punctuation.
pub fn words_key(text: &str) -> String {
    let folded: String =
        text.nfkc().flat_map(char::to_lowercase).map(|c| if c == '’' { '\'' } else { c }).collect();
    let words = folded.split_whitespace().map(|word| word.trim_matches(|c| ".,;:!?。'\"`‘“”()".contains(c)));
    digest(&Vec::from_iter(words.filter(|word| !word.is_empty())).join(" "))[..16].to_owned()
}

const fn format_of(role: Role) -> Format {
    Format::document(role as u8)
}

fn extract(format: Format, bytes: &[u8]) -> Result<Extraction, Skip> {
    let role = Role::ALL.into_iter().find(|&role| format_of(role) == format).unwrap_or(Role::Other);
    let mut facts = FactsBuilder::default();
    let words = match text::decode_document(bytes) {
        _ if role == Role::Other => Ok(String::new()),
        Ok(text) => describe(role, &text, &mut facts),
        Err(_) => Err("it is not text".to_owned()),
    };
    let words = words.unwrap_or_else(|flaw| {
        add_flaw(&mut facts, &flaw);
        String::new()
    });
    let facts = facts.encode();
    let terms = terms::encode(&words, Facts::decode(&facts).expect("facts were just encoded"));
    Ok(Extraction { format, facts, terms, parse: Parse::Complete })
}

/// Returns the text to index for full-text search.
fn describe(role: Role, text: &str, facts: &mut FactsBuilder) -> Result<String, FormatError> {
    match role {
        Role::Claim => return Claim::parse(text).map(|claim| describe_claim(claim, facts)),
        Role::Review => {
            let review = Review::parse(text)?;
            add_json(facts, RECORD, &review)?;
            if review.decision.dismisses() {
                facts.add_setting(TAG_SETTING, &Tag::Dismisses.with(&[review.claim.as_str(), &review.time]));
            }
        }
        Role::Redaction => add_json(facts, RECORD, &Tombstone::parse(text)?)?,
        Role::Source => drop(Registration::parse(text)?),
        Role::Page => {
            facts.add_setting(DIGEST, &digest(text));
            let page = Lines::new(text.to_owned());
            let outline = Outline::of(&page);
            outline.flaws.iter().for_each(|flaw| facts.add_setting(FLAW, flaw));
            for passage in outline.passages(&page) {
                facts.add_passage(&passage.title, passage.lines);
            }
            // Markers are on every page, and would match any task that has the word "context".
            let lines =
                text.lines().map(|line| if super::sections::is_marker_line(line) { "" } else { line });
            return Ok(lines.collect::<Vec<_>>().join("\n"));
        }
        Role::Structure => {
            for entry in Structure::parse(text)?.entries() {
                let added = entry.and_then(|entry| {
                    let owner = [entry.page.as_str(), &entry.section];
                    add_json(facts, &section_key(owner[0], owner[1]), &entry.citations)?;
                    entry.citations.anchors.iter().for_each(|anchor| tag_anchor(facts, anchor, None, owner));
                    Ok(())
                });
                added.unwrap_or_else(|flaw| add_flaw(facts, &flaw));
            }
        }
        Role::Other => {}
    }
    Ok(String::new())
}

fn describe_claim(claim: Claim, facts: &mut FactsBuilder) -> String {
    add_json(facts, RECORD, &claim).expect("a claim is plain data");
    facts.add_setting(TAG_SETTING, &Tag::Words.with(&[&words_key(&claim.text)]));
    // The stored copy of a mined claim exists only to carry reviews. Its id does not cover its other fields.
    if claim.origin == Origin::Mined {
        return String::new();
    }
    claim.anchors.iter().for_each(|anchor| tag_anchor(facts, anchor, Some(&claim), ["", ""]));
    if claim.anchors.is_empty() {
        facts.add_setting(TAG_SETTING, &Tag::Opening.with(&[&opening(&claim.text)]));
    }
    if claim.assertion_id.is_some() {
        let source = claim.anchors.first().map_or(claim.recorded_source(), |anchor| &anchor.source);
        facts.add_setting(TAG_SETTING, &Tag::Asserts.with(&[source]));
    }
    for glob in &claim.paths {
        facts
            .add_setting(TAG_SETTING, &Tag::Glob.with(&[claim.recorded_source(), path::start_of_glob(glob)]));
    }
    if let Some(predecessor) = &claim.supersedes {
        facts.add_setting(TAG_SETTING, &Tag::Supersedes.with(&[predecessor.as_str()]));
    }
    claim.text
}

fn tag_anchor(facts: &mut FactsBuilder, anchor: &Anchor, claim: Option<&Claim>, [page, section]: [&str; 2]) {
    let (source, file) = (anchor.source.as_str(), anchor.path.as_str());
    let tags = match anchor.target().symbol() {
        Some(local) => [
            Tag::Path.with(&[source, file, local, page, section]),
            Tag::Name.with(&[source, own_name(local), file, local, page, section]),
        ],
        None => {
            let longest =
                words::terms(anchor.text.as_deref().unwrap_or_default()).into_iter().max_by_key(String::len);
            let word = format!("{WORD_MARK}{}", longest.unwrap_or_default());
            [Tag::Path.with(&[source, file, &word, page, section]), Tag::Bare.with(&[source, file])]
        }
    };
    let (cited, quote) =
        (anchor.text.as_deref().unwrap_or_default(), claim.and_then(|claim| claim.quote.as_deref()));
    let words = claim.map(|claim| claim.text.as_str()).into_iter().chain(quote);
    let words: BTreeSet<&str> = words.flat_map(text::names_in).collect();
    let names: BTreeSet<&str> =
        text::names_in(cited).filter(|name| is_constant_name(name) || words.contains(name)).collect();
    let uses = names.into_iter().map(|name| Tag::Uses.with(&[source, name, page, section]));

    let mut lines: Vec<(bool, String)> = cited
        .lines()
        .filter_map(|line| {
            Some((
                quote.is_some_and(|quote| quote.lines().any(|part| line.contains(part.trim()))),
                line_key(line)?,
            ))
        })
        .collect();
    lines.sort_by_key(|(is_quoted, key)| Reverse((*is_quoted, key.len())));
    let lines = lines.iter().take(TAGGED_LINES).map(|(_, key)| Tag::Line.with(&[source, key, page, section]));
    tags.into_iter()
        .chain([Tag::File.with(&[source, file])])
        .chain(uses)
        .chain(lines)
        .for_each(|tag| facts.add_setting(TAG_SETTING, &tag));
}

fn add_json(facts: &mut FactsBuilder, key: &str, value: &impl serde::Serialize) -> Result<(), FormatError> {
    facts.add_setting(key, &serde_json::to_string(value).map_err(|error| error.to_string())?);
    Ok(())
}

fn add_flaw(facts: &mut FactsBuilder, flaw: &str) {
    facts.add_setting(FLAW, flaw);
    facts.add_setting(TAG_SETTING, &Tag::Flawed.with(&[]));
}
