//! Finds the claims and sections that are about some code. Index tags give the candidates, and the current location of
//! each candidate's code decides.

use super::format::documents::qualified_name;
use super::format::{Anchor, Claim, ClaimId, Target, layout};
use super::freshness::{Freshness, Place, Placement};
use super::lookup::{Owner, Topic, is_nested};
use super::pages::SectionKey;
use super::{Admitted, Clearance, Knowledge, Standing, mined};
use crate::extract::lines::overlap;
use crate::git::PathFilter;
use crate::graph::{Graph, Node};
use crate::message::error::Result;

/// The knowledge about some code that an agent may be given. The most important comes first.
#[derive(Default)]
pub struct Related {
    pub written: Vec<Admitted>,
    pub mined: Vec<Admitted>,
    /// Withheld until they are approved.
    pub awaiting_written: Vec<ClaimId>,
    pub awaiting_mined: Vec<ClaimId>,
    pub awaiting_pages: Vec<ClaimId>,
    pub sections: Vec<SectionKey>,
}

impl Related {
    pub fn forget_mined(&mut self) {
        self.mined.clear();
        self.awaiting_mined.clear();
    }
}

impl Knowledge<'_> {
    pub fn about(&self, topic: Topic) -> Result<Related> {
        let view = self.joined.graph()?.view;
        self.of_part(view.source_of(topic.file())).about_own(topic.in_file(view.own_id(topic.file())))
    }

    fn about_own(&self, topic: Topic) -> Result<Related> {
        let (graph, mut related, mut standings) = (self.code.graph()?, Related::default(), Vec::new());
        let distance = |anchor: &Anchor, placement: &Placement| {
            distance(graph, topic, anchor, placement).filter(|_| self.source_of(anchor) == self.code.source)
        };
        for owner in self.candidates(graph, topic) {
            match owner {
                Owner::Claim(file) => {
                    let Ok(claim) = self.catalog.claim(file) else { continue };
                    let standing = self.standing(claim)?;
                    let placements = self.with_followed(&standing)?;
                    let anchors = standing.claim.anchors.iter().cycle().zip(&placements);
                    let nearest = anchors.filter_map(|(anchor, placement)| distance(anchor, placement)).min();
                    let by_glob = || self.covers(&standing.claim, graph, topic).then_some(u8::MAX);
                    standings.extend(nearest.or_else(by_glob).map(|nearest| (nearest, standing.clone())));
                }
                Owner::Section(key) => {
                    let mut is_about = false;
                    for anchor in self.catalog.citations_of(&key.page, &key.id).anchors {
                        is_about = is_about || distance(&anchor, &self.place(&anchor)?).is_some();
                    }
                    let file = layout::page_path(&key.page);
                    match is_about.then(|| self.page_standing(&file)).transpose()?.flatten() {
                        Some(page) if page.clearance() == Clearance::AwaitsReview => {
                            related.awaiting_pages.push(page.id)
                        }
                        Some(page) if page.clearance() == Clearance::Withheld => {}
                        _ => related.sections.extend(is_about.then_some(key)),
                    }
                }
            }
        }
        standings.sort_by_key(|(distance, standing)| {
            (!standing.is_approved(), std::cmp::Reverse(standing.claim.tier), *distance)
        });
        for (_, standing) in standings.iter().filter(|(_, standing)| !standing.is_outranked()) {
            related.written.extend(self.admit(standing)?);
            related.awaiting_written.extend(awaited(standing));
        }

        let mined = match topic {
            Topic::Symbol(symbol) => mined::claims_of(self.code, graph, Node::Symbol(symbol)),
            Topic::Path(_) | Topic::Lines(..) => Vec::new(),
            Topic::Contents(file) => mined::claims_in(self.code, graph, file),
        };
        for claim in mined {
            let standing = self.standing(claim)?;
            related.mined.extend(self.admit(&standing)?);
            related.awaiting_mined.extend(awaited(&standing));
        }
        Ok(related)
    }

    /// The location of each anchor, and also the location that its lines were tracked to.
    fn with_followed(&self, standing: &Standing) -> Result<Vec<Placement>> {
        let mut placements = standing.placements.clone();
        if standing.freshness.is_stale() && standing.is_current() {
            let followed = |(own, place): (&Placement, Option<Place>)| Placement {
                current: place.or(own.current.clone()),
                ..*own
            };
            let places =
                Vec::from_iter(self.assess(standing)?.traces.iter().map(|trace| trace.followed_to.clone()));
            placements.extend(standing.placements.iter().zip(places).map(followed));
        }
        Ok(placements)
    }

    fn covers(&self, claim: &Claim, graph: &Graph<'_>, topic: Topic) -> bool {
        let is_here = self.source_of_paths(claim) == self.code.source;
        let file = graph.view.path(topic.file());
        is_here
            && !matches!(topic, Topic::Symbol(_))
            && claim.paths.iter().any(|glob| PathFilter::is_match(glob, file))
    }
}

/// Do not ask for a review here of a claim that is meant for other code.
fn awaited(standing: &Standing) -> Option<ClaimId> {
    (standing.clearance() == Clearance::AwaitsReview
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
        Topic::Lines(_, first, last) => match current.filter(|_| anchor.target() != Target::File) {
            Some(place) => overlap(&place.lines(), &(first..=last)).then_some(0),
            None => Some(1),
        },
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
