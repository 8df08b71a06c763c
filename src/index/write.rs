//! Writes a layer from gathered files, building the postings from their stored facts and terms.

use std::borrow::Cow;
use std::io::{self, Write};

use gix::ObjectId;
use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromZeros, IntoBytes};

use super::gather::Gathered;
use super::keys::each_key;
use super::layer::{File, Footer, Layer, Section, Span, Totals};
use super::pages::PageWriter;
use super::postings::Postings;
use crate::extract::facts::Facts;
use crate::extract::{Skip, terms, words};
use crate::git::path;
use crate::system::cancel::{self, Cancellation};

/// A posting keeps a term's count in the path in this many low bits, beside its count in names.
pub(super) const PATH_COUNT_BITS: u32 = 2;
/// For fewer facts and terms, a second thread costs more than it saves.
const MAX_BYTES_FOR_ONE_THREAD: usize = 64 << 10;

/// The layer that a delta is laid over.
pub(super) struct Base<'a> {
    pub layer: &'a Layer,
    pub tree: ObjectId,
    /// The numbers of its files that the delta removes or replaces, ascending.
    pub removed: Vec<usize>,
}

/// A layer that is ready to be written, to as many places as it takes for one write to succeed.
pub(super) struct Layout<'a> {
    gathered: &'a Gathered<'a>,
    sections: Vec<(Section, Vec<u8>)>,
    totals: Totals,
}

impl<'a> Layout<'a> {
    pub fn new(gathered: &'a Gathered<'a>, base: Option<&Base<'_>>) -> Self {
        let mut files = file_table(gathered);
        let _step = tracing::info_span!("build the postings", files = files.len()).entered();
        let cancellation = Cancellation::current();
        let bytes: usize =
            gathered.contents.iter().map(|content| content.facts.len() + content.terms.len()).sum();
        let (mut words, keys) = (|| word_postings(gathered, &mut files), || key_postings(gathered));
        let (words, keys) = if bytes > MAX_BYTES_FOR_ONE_THREAD {
            rayon::join(|| cancellation.within(words), || cancellation.within(keys))
        } else {
            (words(), keys())
        };

        let mut totals = base.map_or_else(Totals::default, |base| base.layer.totals);
        files.iter().for_each(|file| totals.count(file, 1));
        let is_missing = |number: &usize| files[*number].status.skip() == Some(Skip::Missing);
        // Only what follows from a blob's own bytes may be reused for another file with that blob.
        let is_reusable = |number: &usize| {
            !matches!(
                files[*number].status.skip(),
                Some(Skip::Missing | Skip::Symlink | Skip::Submodule | Skip::Excluded)
            )
        };
        let mut by_blob: Vec<usize> = (0..files.len()).filter(is_reusable).collect();
        by_blob.sort_by_key(|&number| (files[number].blob, files[number].format.by_path()));
        let mut sections = vec![
            (Section::Paths, gathered.files.iter().flat_map(|(entry, ..)| entry.path.bytes()).collect()),
            (Section::Files, files.as_bytes().to_vec()),
            (Section::ByBlob, numbers(by_blob)),
            (Section::Missing, numbers((0..files.len()).filter(is_missing))),
            (Section::Words, words.0),
            (Section::WordLists, words.1),
            (Section::Keys, keys.0),
            (Section::KeyLists, keys.1),
        ];
        if let Some(base) = base {
            base.removed.iter().for_each(|&number| totals.count(base.layer.file(number), -1));
            sections.extend([
                (Section::BaseTree, base.tree.to_string().into_bytes()),
                (Section::Removed, numbers(base.removed.iter().copied())),
                (
                    Section::Positions,
                    numbers(gathered.files.iter().map(|(entry, ..)| base.layer.position(&entry.path))),
                ),
            ]);
        }
        Self { gathered, sections, totals }
    }

    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let mut writer = PageWriter::new(out);
        let mut footer = Footer { totals: self.totals, ..Footer::new_zeroed() };
        let mut put = |section: Section, parts: &mut dyn Iterator<Item = Cow<'_, [u8]>>| {
            let start = writer.position;
            for part in parts {
                writer.put(&part)?;
            }
            footer.sections[section as usize] =
                [start, writer.position].map(|offset| U64::new(offset as u64));
            io::Result::Ok(())
        };
        let Gathered { contents, spool, .. } = self.gathered;
        put(Section::Facts, &mut contents.iter().map(|content| spool.get(&content.facts)))?;
        put(Section::Terms, &mut contents.iter().map(|content| spool.get(&content.terms)))?;
        for (section, bytes) in &self.sections {
            put(*section, &mut std::iter::once(bytes.into()))?;
        }
        writer.put(footer.as_bytes())?;
        writer.finish()
    }
}

/// The term counts are left for [`word_postings`], which reads every term anyway.
fn file_table(gathered: &Gathered<'_>) -> Vec<File> {
    let facts = spans(gathered.contents.iter().map(|content| content.facts.len()));
    let terms = spans(gathered.contents.iter().map(|content| content.terms.len()));
    let paths = spans(gathered.files.iter().map(|(entry, ..)| entry.path.len()));
    let file = |((entry, format, content), path): (&(crate::git::Entry, _, usize), Span)| File {
        blob: entry.id.into(),
        format: *format,
        role: gathered.policy.role(&entry.path, *format),
        status: gathered.contents[*content].status,
        body_terms: U32::ZERO,
        name_terms: U32::ZERO,
        path_terms: U32::ZERO,
        definitions: U32::ZERO,
        definition_terms: U32::ZERO,
        path,
        facts: facts[*content],
        terms: terms[*content],
    };
    gathered.files.iter().zip(paths).map(file).collect()
}

/// A posting is the gap to the previous file's number, the count in the body, and the counts in names and path.
fn word_postings(gathered: &Gathered<'_>, files: &mut [File]) -> (Vec<u8>, Vec<u8>) {
    let mut postings = Postings::default();
    for (number, ((entry, _, content), file)) in gathered.files.iter().zip(files).enumerate() {
        cancel::checkpoint();
        if file.status.skip().is_some() {
            continue;
        }
        let extension = path::stem_and_extension(&entry.path).1;
        let is_dotfile = path::stem_and_extension(&entry.path).0.is_empty();
        let mut in_path = words::terms(if is_dotfile {
            &entry.path
        } else {
            &entry.path[..entry.path.len() - extension.len()]
        });
        in_path.sort_unstable();
        let mut in_path =
            in_path.chunk_by(|a, b| a == b).map(|run| (run[0].as_bytes(), run.len() as u32)).peekable();
        let mut add = |term: &[u8], body: u32, names: u32, path: u32| {
            let path = path.min((1 << PATH_COUNT_BITS) - 1);
            postings.add(term, number, &[body, names << PATH_COUNT_BITS | path]);
            file.body_terms += body;
            file.name_terms += names;
            file.path_terms += path;
        };
        let encoded = gathered.spool.get(&gathered.contents[*content].terms);
        let (lengths, terms) = terms::decode(&encoded);
        for term in terms {
            while let Some((only_in_path, count)) = in_path.next_if(|(text, _)| *text < term.text) {
                add(only_in_path, 0, 0, count);
            }
            let count = in_path.next_if(|(text, _)| *text == term.text).map_or(0, |(_, count)| count);
            add(term.text, term.in_body, term.in_names, count);
        }
        in_path.for_each(|(only_in_path, count)| add(only_in_path, 0, 0, count));
        file.definitions = U32::new(lengths.len() as u32);
        file.definition_terms = U32::new(lengths.iter().sum());
    }
    postings.finish()
}

fn key_postings(gathered: &Gathered<'_>) -> (Vec<u8>, Vec<u8>) {
    let (mut postings, mut bytes) = (Postings::default(), Vec::new());
    for (number, (entry, format, content)) in gathered.files.iter().enumerate() {
        cancel::checkpoint();
        let encoded = gathered.spool.get(&gathered.contents[*content].facts);
        let facts = Facts::decode(&encoded).unwrap_or_default();
        each_key(&entry.path, *format, facts, |key, name| {
            bytes.clear();
            bytes.push(key as u8);
            bytes.extend_from_slice(name.as_bytes());
            postings.add(&bytes, number, &[]);
        });
    }
    postings.finish()
}

fn spans(lengths: impl Iterator<Item = usize>) -> Vec<Span> {
    let span = |start: &mut u64, length: usize| {
        let span = Span { start: U64::new(*start), length: U32::new(length as u32) };
        *start += length as u64;
        Some(span)
    };
    lengths.scan(0, span).collect()
}

fn numbers(numbers: impl IntoIterator<Item = usize>) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| (number as u32).to_le_bytes()).collect()
}
