//! Uses index tags to find the records that may be about some code, without opening any record.
//!
//! A tag names where an anchor was, so these are only candidates.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Knowledge;
use super::cited_code::symbols_called;
use super::format::documents::{Tag, WORD_MARK, own_name, qualified_name};
use super::format::{Claim, OWN_SOURCE};
use super::pages::SectionKey;
use crate::extract::lines::overlap;
use crate::git::path;
use crate::graph::{Graph, Symbol};
use crate::index::{FileId, Key};
use crate::message::error::Result;

#[derive(Clone, Copy)]
pub enum CodeTarget {
    /// A symbol, with its members and its containers.
    Symbol(Symbol),
    /// A file as a whole, but none of the symbols that it has.
    Path(FileId),
    /// A file and all of its symbols.
    Contents(FileId),
    /// A file as a whole, and what lies between its first and last line here.
    Lines(FileId, u32, u32),
}

/// An anchor, as one of its tags gives it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tagged {
    /// The part of its symbol's id after `#`, or else [`WORD_MARK`] and a term of its text.
    pub local: String,
    pub owner: AnchorParent,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum AnchorParent {
    Claim(FileId),
    Section(SectionKey),
}

/// The anchors on symbols of one name.
#[derive(Default)]
pub(super) struct AnchorsByName {
    /// Their file no longer defines anything of that name.
    orphaned: Vec<Tagged>,
    /// The remaining anchors with their files, by qualified name.
    located: FxHashMap<String, Vec<(FileId, Tagged)>>,
}

impl CodeTarget {
    pub(super) fn file(self) -> FileId {
        match self {
            Self::Symbol(Symbol { file, .. })
            | Self::Path(file)
            | Self::Contents(file)
            | Self::Lines(file, ..) => file,
        }
    }

    /// The same, where its file has another id.
    pub(super) fn in_file(self, file: FileId) -> Self {
        match self {
            Self::Symbol(symbol) => Self::Symbol(Symbol { file, ..symbol }),
            Self::Path(_) => Self::Path(file),
            Self::Contents(_) => Self::Contents(file),
            Self::Lines(_, first, last) => Self::Lines(file, first, last),
        }
    }
}

impl Tagged {
    /// `fields` are the last three of a tag.
    fn new(fields: &str, file: FileId) -> Option<Self> {
        let (local, rest) = fields.split_once('\0')?;
        Some(Self { local: local.to_owned(), owner: AnchorParent::new(rest, file)? })
    }
}

impl AnchorParent {
    /// `fields` are the last two of a tag.
    fn new(fields: &str, file: FileId) -> Option<Self> {
        let mut fields = fields.split('\0').map(str::to_owned);
        let (page, id) = (fields.next()?, fields.next()?);
        Some(if page.is_empty() { Self::Claim(file) } else { Self::Section(SectionKey { page, id }) })
    }
}

impl Knowledge<'_> {
    /// The written claims that may be about files which `patterns` name, in any source.
    pub fn claims_near(&self, patterns: &[String]) -> Result<Vec<Claim>> {
        let mut owners = BTreeSet::new();
        for pattern in patterns {
            let pattern = path::from_argument(pattern)?;
            let start = path::start_of_glob(&pattern);
            for source in self.store.source_names()?.iter().map(String::as_str).chain([OWN_SOURCE]) {
                let below = [Tag::Path, Tag::Glob]
                    .into_iter()
                    .flat_map(|tag| self.catalog.tagged_from(tag, source, start));
                let above = path::ancestors(start)
                    .flat_map(|folder| self.catalog.tagged(Tag::Glob, &[source, folder]));
                owners.extend(below.chain(above).map(|(_, file)| AnchorParent::Claim(file)));
            }
            if self.code.exists() {
                let graph = self.code.graph()?;
                owners.extend(
                    graph
                        .view
                        .files_matching(&pattern)
                        .flat_map(|file| self.candidates(graph, CodeTarget::Contents(file))),
                );
            }
        }
        Ok(self.claims_of(&owners))
    }

    /// The files of this source that any claim or section cites, under the paths that they had when cited.
    pub fn cited_paths(&self) -> Vec<String> {
        let of_name = |name| self.catalog.0.map(|view| view.root().tag_names(&Tag::File.with(&[name])));
        let tags = self.recorded_names().into_iter().filter_map(of_name).flatten();
        tags.map(|tag| tag.trim_end_matches('\0').to_owned()).collect()
    }

    /// The records with a tag of the source that is read, under any of its names. `fields` are those after the source.
    pub(super) fn tagged_here(&self, tag: Tag, fields: &[&str]) -> Vec<(String, FileId)> {
        let of_name = |name| self.catalog.tagged(tag, &[&[name], fields].concat());
        self.recorded_names().into_iter().flat_map(of_name).collect()
    }

    /// The intact claims among them.
    pub(super) fn claims_of(&self, owners: &BTreeSet<AnchorParent>) -> Vec<Claim> {
        let claim = |owner: &AnchorParent| {
            if let AnchorParent::Claim(file) = owner { self.catalog.claim(*file).ok() } else { None }
        };
        owners.iter().filter_map(claim).collect()
    }

    /// For a tag whose one field after the source is `key`.
    pub(super) fn owners_of(&self, tag: Tag, key: &str) -> impl Iterator<Item = AnchorParent> {
        let tags = self.tagged_here(tag, &[key]).into_iter();
        tags.filter_map(|(fields, file)| AnchorParent::new(&fields, file))
    }

    pub(super) fn candidates(&self, graph: &Graph<'_>, topic: CodeTarget) -> BTreeSet<AnchorParent> {
        if self.catalog.0.is_none() {
            return BTreeSet::new();
        }
        let file = topic.file();
        let file_path = graph.view.path(file);
        let is_absent = |local: &str| symbols_called(graph, file, local).is_empty();
        let mut tagged = self.tagged_at(file_path);
        tagged.retain(|Tagged { local, .. }| match topic {
            _ if local.starts_with(WORD_MARK) => true,
            CodeTarget::Symbol(symbol) => is_nested(local, &graph.qualified_name(symbol)) || is_absent(local),
            CodeTarget::Path(_) => is_absent(local),
            CodeTarget::Contents(_) | CodeTarget::Lines(..) => true,
        });

        let has_term = |term: &str| {
            graph.view.postings(term).binary_search_by_key(&file, |posting| posting.file).is_ok()
        };
        let orphans = self.orphans.get_or_init(|| self.find_orphans(graph));
        tagged
            .extend(orphans.iter().filter(|orphan| has_term(&orphan.local[WORD_MARK.len_utf8()..])).cloned());
        let arrivals: Vec<Symbol> = match topic {
            CodeTarget::Symbol(symbol) => {
                let lines = graph.lines(symbol);
                let is_member = |inner, outer| {
                    graph.facts(file).container_name(graph.definition(inner)) == Some(graph.name(outer))
                };
                let is_kin = |&other: &Symbol| {
                    overlap(&lines, &graph.lines(other))
                        || is_member(other, symbol)
                        || is_member(symbol, other)
                };
                graph.symbols_in(file).filter(is_kin).collect()
            }
            CodeTarget::Path(_) => Vec::new(),
            CodeTarget::Contents(_) | CodeTarget::Lines(..) => graph.symbols_in(file).collect(),
        };
        tagged.extend(arrivals.into_iter().flat_map(|symbol| self.moved_to(graph, symbol)));

        let mut owners: BTreeSet<AnchorParent> = tagged.into_iter().map(|tagged| tagged.owner).collect();
        if !matches!(topic, CodeTarget::Symbol(_)) {
            let starts = std::iter::once(file_path).chain(path::ancestors(file_path));
            let globs = starts.flat_map(|start| self.tagged_here(Tag::Glob, &[start]));
            owners.extend(globs.map(|(_, claim)| AnchorParent::Claim(claim)));
        }
        owners
    }

    pub(super) fn tagged_at(&self, file_path: &str) -> Vec<Tagged> {
        let tags = self.tagged_here(Tag::Path, &[file_path]).into_iter();
        tags.filter_map(|(fields, file)| Tagged::new(&fields, file)).collect()
    }

    /// The anchors on a symbol that has the same name as this one, and is no longer in its file.
    fn moved_to(&self, graph: &Graph<'_>, symbol: Symbol) -> Vec<Tagged> {
        let (qualified, name) = (graph.qualified_name(symbol), graph.name(symbol));
        let gather = || Rc::new(self.find_namesakes(graph, own_name(&qualified), name));
        let namesakes = self.namesakes.borrow_mut().entry(name.to_owned()).or_insert_with(gather).clone();
        // Reading the facts of every file that has a `new` would cost too much.
        let located = namesakes.located.get(&qualified).into_iter().flatten();
        let left = located.filter(|(home, tagged)| symbols_called(graph, *home, &tagged.local).is_empty());
        namesakes.orphaned.iter().chain(left.map(|(_, tagged)| tagged)).cloned().collect()
    }

    /// `tagged_as` differs from `name` for a test whose title holds a dot.
    fn find_namesakes(&self, graph: &Graph<'_>, tagged_as: &str, name: &str) -> AnchorsByName {
        let (tags, mut namesakes) = (self.tagged_here(Tag::Name, &[tagged_as]), AnchorsByName::default());
        let definers = if tags.is_empty() { Vec::new() } else { graph.view.files_with(Key::Defined, name) };
        for (fields, file) in tags {
            let Some((old_path, rest)) = fields.split_once('\0') else { continue };
            let Some(tagged) = Tagged::new(rest, file) else { continue };
            match definers.binary_search_by(|&definer| graph.view.path(definer).cmp(old_path)) {
                Ok(at) => namesakes
                    .located
                    .entry(qualified_name(&tagged.local).to_owned())
                    .or_default()
                    .push((definers[at], tagged)),
                Err(_) => namesakes.orphaned.push(tagged),
            }
        }
        namesakes
    }

    /// The anchors without a symbol whose file no longer exists.
    fn find_orphans(&self, graph: &Graph<'_>) -> Vec<Tagged> {
        let tags = self.tagged_here(Tag::Bare, &[]);
        let mut paths: Vec<&str> = tags.iter().map(|(fields, _)| fields.trim_end_matches('\0')).collect();
        paths.dedup();
        let lost = paths.into_iter().filter(|old_path| graph.view.find(old_path).is_none());
        lost.flat_map(|old_path| self.tagged_at(old_path))
            .filter(|tagged| tagged.local.starts_with(WORD_MARK))
            .collect()
    }
}

/// Whether two symbols of one file are the same, or one is a member of the other.
pub(super) fn is_nested(local: &str, qualified: &str) -> bool {
    let holds = |outer: &str, inner: &str| {
        inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    holds(qualified_name(local), qualified) || holds(qualified, qualified_name(local))
}
