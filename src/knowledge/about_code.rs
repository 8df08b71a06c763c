//! Finds the claims and sections that are about some code. Index tags give the candidates, and the current location of
//! each candidate's code decides.

use super::format::documents::qualified_name;
use super::format::{Anchor, Claim, ClaimId, Target, layout};
use super::freshness::{AnchorMatch, CodeLocation, Freshness};
use super::lookup::{AnchorParent, CodeTarget, is_nested};
use super::pages::SectionKey;
use super::{AllowedClaim, ClaimState, GateResult, Knowledge, mined};
use crate::extract::lines::overlap;
use crate::git::PathFilter;
use crate::graph::{Graph, Node};
use crate::message::error::Result;

/// The knowledge about some code that an agent may be given. The most important comes first.
#[derive(Default)]
pub struct KnowledgeAboutCode {
    pub written: Vec<AllowedClaim>,
    pub mined: Vec<AllowedClaim>,
    /// Withheld until they are approved.
    pub awaiting_written: Vec<ClaimId>,
    pub awaiting_mined: Vec<ClaimId>,
    pub awaiting_pages: Vec<ClaimId>,
    pub sections: Vec<SectionKey>,
}

impl KnowledgeAboutCode {
    pub fn forget_mined(&mut self) {
        self.mined.clear();
        self.awaiting_mined.clear();
    }
}

impl Knowledge<'_> {
    pub fn about(&self, topic: CodeTarget) -> Result<KnowledgeAboutCode> {
        let view = self.joined.graph()?.view;
        self.of_part(view.source_of(topic.file())).about_own(topic.in_file(view.own_id(topic.file())))
    }

    fn about_own(&self, topic: CodeTarget) -> Result<KnowledgeAboutCode> {
        let (graph, mut related, mut states) =
            (self.code.graph()?, KnowledgeAboutCode::default(), Vec::new());
        let distance = |anchor: &Anchor, placement: &AnchorMatch| {
            distance(graph, topic, anchor, placement).filter(|_| self.source_of(anchor) == self.code.source)
        };
        for owner in self.candidates(graph, topic) {
            match owner {
                AnchorParent::Claim(file) => {
                    let Ok(claim) = self.catalog.claim(file) else { continue };
                    let state = self.claim_state(claim)?;
                    let placements = self.with_followed(&state)?;
                    let anchors = state.claim.anchors.iter().cycle().zip(&placements);
                    let nearest = anchors.filter_map(|(anchor, placement)| distance(anchor, placement)).min();
                    let by_glob = || self.covers(&state.claim, graph, topic).then_some(u8::MAX);
                    states.extend(nearest.or_else(by_glob).map(|nearest| (nearest, state.clone())));
                }
                AnchorParent::Section(key) => {
                    let mut is_about = false;
                    for anchor in self.catalog.citations_of(&key.page, &key.id).anchors {
                        is_about = is_about || distance(&anchor, &self.place(&anchor)?).is_some();
                    }
                    let file = layout::page_path(&key.page);
                    match is_about.then(|| self.page_state(&file)).transpose()?.flatten() {
                        Some(page) if page.gate_result() == GateResult::AwaitsReview => {
                            related.awaiting_pages.push(page.id)
                        }
                        Some(page) if page.gate_result() == GateResult::Withheld => {}
                        _ => related.sections.extend(is_about.then_some(key)),
                    }
                }
            }
        }
        states.sort_by_key(|(distance, state)| {
            (!state.is_approved(), std::cmp::Reverse(state.claim.tier), *distance)
        });
        for (_, state) in states.iter().filter(|(_, state)| !state.is_shadowed()) {
            related.written.extend(self.allow_claim(state)?);
            related.awaiting_written.extend(awaited(state));
        }

        let mined = match topic {
            CodeTarget::Symbol(symbol) => mined::claims_of(self.code, graph, Node::Symbol(symbol)),
            CodeTarget::Path(_) | CodeTarget::Lines(..) => Vec::new(),
            CodeTarget::Contents(file) => mined::claims_in(self.code, graph, file),
        };
        for claim in mined {
            let state = self.claim_state(claim)?;
            related.mined.extend(self.allow_claim(&state)?);
            related.awaiting_mined.extend(awaited(&state));
        }
        Ok(related)
    }

    /// The location of each anchor, and also the location that its lines were tracked to.
    fn with_followed(&self, state: &ClaimState) -> Result<Vec<AnchorMatch>> {
        let mut placements = state.placements.clone();
        if state.freshness.is_stale() && state.is_current() {
            let followed = |(own, place): (&AnchorMatch, Option<CodeLocation>)| AnchorMatch {
                current: place.or(own.current.clone()),
                ..*own
            };
            let places = Vec::from_iter(
                self.compute_verdict(state)?.traces.iter().map(|trace| trace.followed_to.clone()),
            );
            placements.extend(state.placements.iter().zip(places).map(followed));
        }
        Ok(placements)
    }

    fn covers(&self, claim: &Claim, graph: &Graph<'_>, topic: CodeTarget) -> bool {
        let is_here = self.source_of_paths(claim) == self.code.source;
        let file = graph.view.path(topic.file());
        is_here
            && !matches!(topic, CodeTarget::Symbol(_))
            && claim.paths.iter().any(|glob| PathFilter::is_match(glob, file))
    }
}

/// Do not ask for a review here of a claim that is meant for other code.
fn awaited(state: &ClaimState) -> Option<ClaimId> {
    (state.gate_result() == GateResult::AwaitsReview
        && !state.is_premature
        && state.freshness != Freshness::Gone)
        .then(|| state.claim.id.clone())
}

/// 0 if the anchor is on the topic itself, more if it is only near, and `None` if it is about something else.
fn distance(graph: &Graph<'_>, topic: CodeTarget, anchor: &Anchor, placement: &AnchorMatch) -> Option<u8> {
    let (file_path, current) = (graph.view.path(topic.file()), placement.current.as_ref());
    if current.map_or(&anchor.path, |place| &place.path) != file_path {
        return None;
    }
    let local = current.and_then(|place| place.symbol.as_deref()?.strip_prefix(file_path)?.strip_prefix('#'));
    match topic {
        CodeTarget::Contents(_) => Some(u8::from(local.is_some())),
        CodeTarget::Lines(_, first, last) => match current.filter(|_| anchor.target() != Target::File) {
            Some(place) => overlap(&place.lines(), &(first..=last)).then_some(0),
            None => Some(1),
        },
        CodeTarget::Path(_) => local.is_none().then_some(0),
        CodeTarget::Symbol(symbol) => {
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
