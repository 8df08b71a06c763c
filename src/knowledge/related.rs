//! Finds the claims and sections that are about some code, without opening any other record.
//!
//! Tags name where an anchor was. They give the candidates, and where each candidate's code is now decides.

use std::collections::BTreeSet;

use super::audit::CitingSection;
use super::cited_code::symbols_called;
use super::format::documents::{Tag, WORD_MARK, own_name, qualified_name};
use super::format::structure::Entry;
use super::format::{Anchor, Claim, ClaimId, OWN_SOURCE, Origin, Target};
use super::freshness::{Freshness, Placement};
use super::pages::SectionKey;
use super::{Admitted, Knowledge, Standing, Verdict, mined};
use crate::extract::lines::overlap;
use crate::git::{PathFilter, path};
use crate::graph::{Graph, Node, Symbol};
use crate::index::{FileId, Key};
use crate::message::error::Result;

#[derive(Clone, Copy)]
pub enum Topic {
    /// With what it holds, and what holds it.
    Symbol(Symbol),
    /// A file as a whole, but none of the symbols that it has.
    Path(FileId),
    /// A file and all that it has.
    Contents(FileId),
}

/// What an agent may be told about a topic. The most pressing comes first.
#[derive(Default)]
pub struct Related {
    pub written: Vec<Admitted>,
    pub mined: Vec<Admitted>,
    /// Withheld until they are approved.
    pub awaiting_written: Vec<ClaimId>,
    pub awaiting_mined: Vec<ClaimId>,
    pub sections: Vec<SectionKey>,
}

/// An anchor, as one of its tags gives it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tagged {
    /// The part of its symbol's id after `#`, or else [`WORD_MARK`] and a term of its text.
    local: String,
    owner: Owner,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Claim(FileId),
    Section(SectionKey),
}

impl Related {
    pub fn forget_mined(&mut self) {
        self.mined.clear();
        self.awaiting_mined.clear();
    }
}

impl Topic {
    fn file(self) -> FileId {
        match self {
            Self::Symbol(Symbol { file, .. }) | Self::Path(file) | Self::Contents(file) => file,
        }
    }
}

impl Tagged {
    /// `fields` are the last three of a tag.
    fn new(fields: &str, file: FileId) -> Option<Self> {
        let mut fields = fields.split('\0').map(str::to_owned);
        let (local, page, id) = (fields.next()?, fields.next()?, fields.next()?);
        Some(Self {
            local,
            owner: if page.is_empty() { Owner::Claim(file) } else { Owner::Section(SectionKey { page, id }) },
        })
    }
}

impl Knowledge<'_> {
    pub fn about(&self, topic: Topic) -> Result<Related> {
        let (graph, mut related, mut standings) = (self.code.graph()?, Related::default(), Vec::new());
        let distance = |anchor: &Anchor, placement: &Placement| {
            distance(graph, topic, anchor, placement).filter(|_| anchor.source == self.code.source)
        };
        for owner in self.candidates(graph, topic) {
            match owner {
                Owner::Claim(file) => {
                    let Ok(claim) = self.catalog.claim(file) else { continue };
                    let standing = self.standing(claim)?;
                    let anchors = standing.claim.anchors.iter().zip(&standing.placements);
                    let nearest = anchors.filter_map(|(anchor, placement)| distance(anchor, placement)).min();
                    let by_glob = || self.covers(&standing.claim, graph, topic).then_some(u8::MAX);
                    standings.extend(nearest.or_else(by_glob).map(|nearest| (nearest, standing.clone())));
                }
                Owner::Section(key) => {
                    let mut is_about = false;
                    for anchor in self.catalog.citations_of(&key.page, &key.id).anchors {
                        is_about = is_about || distance(&anchor, &self.place(&anchor)?).is_some();
                    }
                    related.sections.extend(is_about.then_some(key));
                }
            }
        }
        standings.sort_by_key(|(distance, standing)| {
            (!standing.is_approved(), std::cmp::Reverse(standing.claim.tier), *distance)
        });
        let is_told_better = |standing: &Standing| {
            standing.verdict() == Verdict::Stale
                && (standing.is_premature || standing.stale_heirs().next().is_some())
        };
        for (_, standing) in standings.iter().filter(|(_, standing)| !is_told_better(standing)) {
            related.written.extend(self.admit(standing));
            related.awaiting_written.extend(awaited(standing));
        }

        let mined = match topic {
            Topic::Symbol(symbol) => mined::claims_of(self.code, graph, Node::Symbol(symbol)),
            Topic::Path(_) => Vec::new(),
            Topic::Contents(file) => mined::claims_in(self.code, graph, file),
        };
        for claim in mined {
            let standing = self.standing(claim)?;
            related.mined.extend(self.admit(&standing));
            related.awaiting_mined.extend(awaited(&standing));
        }
        Ok(related)
    }

    /// What cites one of `paths`, is stale here, and was not before: it held at `base`, or else `came_since`.
    pub fn made_stale(
        &self,
        base: &Self,
        paths: &[&str],
        came_since: impl Fn(&Anchor) -> bool,
    ) -> Result<(Vec<Standing>, Vec<CitingSection>)> {
        let mut owners: BTreeSet<Owner> =
            paths.iter().flat_map(|path| self.tagged_at(path)).map(|tagged| tagged.owner).collect();
        let old_graph = base.code.graph()?;
        let files = paths.iter().filter_map(|path| old_graph.view.find(path));
        owners.extend(files.flat_map(|file| base.candidates(old_graph, Topic::Contents(file))));
        let went_stale = |anchors: &[Anchor], placements: &[Placement]| {
            let mut stale =
                anchors.iter().zip(placements).filter(|(_, placement)| placement.freshness.is_stale());
            stale.try_fold(false, |found, (anchor, _)| -> Result<bool> {
                Ok(found || came_since(anchor) || !base.place(anchor)?.freshness.is_stale())
            })
        };
        let (mut claims, mut sections) = (Vec::new(), Vec::new());
        for owner in owners {
            match owner {
                Owner::Claim(file) => {
                    let Some(claim) =
                        self.catalog.claim(file).ok().filter(|claim| claim.origin != Origin::Mined)
                    else {
                        continue;
                    };
                    let standing = self.standing(claim)?;
                    if standing.is_last_to_mend()
                        && went_stale(&standing.claim.anchors, &standing.placements)?
                    {
                        claims.push(standing);
                    }
                }
                Owner::Section(SectionKey { page, id }) => {
                    let citations = self.catalog.citations_of(&page, &id);
                    let section = self.placed(Entry { page, section: id, citations })?;
                    if went_stale(&section.entry.citations.anchors, &section.placements)? {
                        sections.push(section);
                    }
                }
            }
        }
        claims.sort_by_key(|standing| std::cmp::Reverse(standing.claim.tier));
        Ok((claims, sections))
    }

    fn candidates(&self, graph: &Graph<'_>, topic: Topic) -> BTreeSet<Owner> {
        if self.catalog.0.is_none() {
            return BTreeSet::new();
        }
        let (file, source) = (topic.file(), self.code.source.as_str());
        let file_path = graph.view.path(file);
        let is_absent = |local: &str| symbols_called(graph, file, local).is_empty();
        let mut tagged = self.tagged_at(file_path);
        tagged.retain(|Tagged { local, .. }| match topic {
            _ if local.starts_with(WORD_MARK) => true,
            Topic::Symbol(symbol) => is_nested(local, &graph.qualified_name(symbol)) || is_absent(local),
            Topic::Path(_) => is_absent(local),
            Topic::Contents(_) => true,
        });

        let has_term = |term: &str| {
            graph.view.postings(term).binary_search_by_key(&file, |posting| posting.file).is_ok()
        };
        let orphans = self.orphans.get_or_init(|| self.find_orphans(graph));
        tagged
            .extend(orphans.iter().filter(|orphan| has_term(&orphan.local[WORD_MARK.len_utf8()..])).cloned());
        let arrivals: Vec<Symbol> = match topic {
            Topic::Symbol(symbol) => {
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
            Topic::Path(_) => Vec::new(),
            Topic::Contents(_) => graph.symbols_in(file).collect(),
        };
        tagged.extend(arrivals.into_iter().flat_map(|symbol| self.moved_to(graph, symbol)));

        let mut owners: BTreeSet<Owner> = tagged.into_iter().map(|tagged| tagged.owner).collect();
        if !matches!(topic, Topic::Symbol(_)) {
            let starts = std::iter::once(file_path).chain(path::ancestors(file_path));
            let globs = starts.flat_map(|start| self.catalog.tagged(Tag::Glob, &[source, start]));
            owners.extend(globs.map(|(_, claim)| Owner::Claim(claim)));
        }
        owners
    }

    fn tagged_at(&self, file_path: &str) -> Vec<Tagged> {
        let tags = self.catalog.tagged(Tag::Path, &[&self.code.source, file_path]).into_iter();
        tags.filter_map(|(fields, file)| Tagged::new(&fields, file)).collect()
    }

    /// The anchors on a symbol of this one's name that is no longer in its file.
    fn moved_to(&self, graph: &Graph<'_>, symbol: Symbol) -> Vec<Tagged> {
        let qualified = graph.qualified_name(symbol);
        let tags = self.catalog.tagged(Tag::Name, &[&self.code.source, own_name(&qualified)]);
        if tags.is_empty() {
            return Vec::new();
        }
        let definers = graph.view.files_with(Key::Defined, graph.name(symbol));
        let left_home = |(fields, file): (String, FileId)| {
            let (old_path, rest) = fields.split_once('\0')?;
            let tagged = Tagged::new(rest, file)?;
            let home = graph.view.find(old_path).filter(|home| definers.binary_search(home).is_ok());
            // Reading the facts of every file that has a `new` would cost too much.
            let is_home = home.is_some_and(|home| {
                qualified_name(&tagged.local) != qualified
                    || !symbols_called(graph, home, &tagged.local).is_empty()
            });
            (!is_home).then_some(tagged)
        };
        tags.into_iter().filter_map(left_home).collect()
    }

    /// The anchors without a symbol whose file is no more.
    fn find_orphans(&self, graph: &Graph<'_>) -> Vec<Tagged> {
        let tags = self.catalog.tagged(Tag::Bare, &[&self.code.source]);
        let mut paths: Vec<&str> = tags.iter().map(|(fields, _)| fields.trim_end_matches('\0')).collect();
        paths.dedup();
        let lost = paths.into_iter().filter(|old_path| graph.view.find(old_path).is_none());
        lost.flat_map(|old_path| self.tagged_at(old_path))
            .filter(|tagged| tagged.local.starts_with(WORD_MARK))
            .collect()
    }

    fn covers(&self, claim: &Claim, graph: &Graph<'_>, topic: Topic) -> bool {
        let is_here = claim.source.as_deref().unwrap_or(OWN_SOURCE) == self.code.source;
        let matches =
            |filter: PathFilter| !filter.is_empty() && filter.accepts(graph.view.path(topic.file()));
        is_here && !matches!(topic, Topic::Symbol(_)) && PathFilter::new(&claim.paths).is_ok_and(matches)
    }
}

/// A claim that is meant for other code than this is nothing to ask a review for here.
fn awaited(standing: &Standing) -> Option<ClaimId> {
    (standing.verdict() == Verdict::AwaitsReview
        && !standing.is_premature
        && standing.freshness != Freshness::Gone)
        .then(|| standing.claim.id.clone())
}

/// 0 if the anchor is on the topic itself, more if it is only near, and `None` if it is about something else.
fn distance(graph: &Graph<'_>, topic: Topic, anchor: &Anchor, placement: &Placement) -> Option<u8> {
    let (file_path, current) = (graph.view.path(topic.file()), placement.current.as_ref());
    if current.map_or(&anchor.path, |place| &place.path) != file_path {
        return None;
    }
    let local = current.and_then(|place| place.symbol.as_deref()?.strip_prefix(file_path)?.strip_prefix('#'));
    match topic {
        Topic::Contents(_) => Some(u8::from(local.is_some())),
        Topic::Path(_) => local.is_none().then_some(0),
        Topic::Symbol(symbol) => {
            let has_lines =
                anchor.target() != Target::File && (local.is_some() || !placement.freshness.is_stale());
            let overlaps = has_lines && overlap(&current?.lines(), &graph.lines(symbol));
            let name = graph.qualified_name(symbol);
            match local.map(qualified_name) {
                Some(own) if own == name => overlaps.then_some(0),
                // In Rust and Go, a method lies outside its type.
                Some(own) if anchor.symbol.is_some() && is_nested(own, &name) => Some(1),
                _ => overlaps.then_some(1),
            }
        }
    }
}

/// Whether two symbols of one file are the same, or one is a member of the other.
fn is_nested(local: &str, qualified: &str) -> bool {
    let holds = |outer: &str, inner: &str| {
        inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    holds(qualified_name(local), qualified) || holds(qualified, qualified_name(local))
}
