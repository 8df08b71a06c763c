//! Adds items to a packet in priority order, each at its cost in the output format. An added item is never removed.

use std::collections::{BTreeMap, BTreeSet};

use super::CostModel;
use super::code::ExcerptBuilder;
use super::excerpts::Step;
use crate::context::file_text::Evidence;
use crate::context::item::{CandidateItem, Item, MatchedCode, Prerequisite, Priority};
use crate::extract::lines;
use crate::graph::Node;
use crate::index::FileId;

/// No list has a longer heading. The first item of each kind pays for one.
const HEADING_BYTES: usize = 24;
/// Stop adding code after this many steps did not fit.
const MAX_MISSES: usize = 12;
/// When excerpts are ordered, each counts as this many lines longer, so that a fragment cannot win just by being short.
const ORDERING_LINES: u32 = 20;
/// Spare items are only added up to this percentage of the budget, so that they never pad a nearly full packet.
const SPARE_UP_TO_PERCENT: usize = 92;

/// How a packet lists a symbol or a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DetailLevel {
    Place,
    Neighbor,
    Excerpt,
}

/// What may be spent.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub bytes: usize,
    pub nodes: usize,
}

pub struct BudgetAllocator<'f, 'v> {
    cutters: &'f [ExcerptBuilder<'f, 'v>],
    offers: &'f [CandidateItem],
    measure: &'f dyn CostModel,
    capacity: Capacity,
    spent: Capacity,
    /// The remaining budget share of each priority except the lowest.
    shares: [Capacity; 3],
    /// By the position of the match: its chosen passages, and what it costs.
    code: BTreeMap<usize, (BTreeSet<usize>, MatchedCode, usize)>,
    /// For each offer, whether it was added, or `None` if it has not been considered yet.
    decisions: Vec<Option<bool>>,
    pub present: BTreeMap<Node, DetailLevel>,
}

impl Capacity {
    pub fn percent(self, percent: usize) -> Self {
        Self { bytes: self.bytes * percent / 100, nodes: (self.nodes * percent).div_ceil(100) }
    }

    fn less(self, cost: Self) -> Option<Self> {
        Some(Self { bytes: self.bytes.checked_sub(cost.bytes)?, nodes: self.nodes.checked_sub(cost.nodes)? })
    }
}

impl<'f, 'v> BudgetAllocator<'f, 'v> {
    /// `shares` are the most that the offers of each priority may take.
    pub fn new(
        cutters: &'f [ExcerptBuilder<'f, 'v>],
        offers: &'f [CandidateItem],
        measure: &'f dyn CostModel,
        capacity: Capacity,
        shares: [Capacity; 3],
    ) -> Self {
        Self {
            cutters,
            offers,
            measure,
            capacity,
            spent: Capacity { bytes: 0, nodes: 0 },
            shares,
            code: BTreeMap::new(),
            decisions: vec![None; offers.len()],
            present: BTreeMap::new(),
        }
    }

    pub fn left(&self) -> Capacity {
        self.capacity.less(self.spent).expect("no more is spent than there is")
    }

    /// Spends `cost`, unless that would leave less than `reserve` bytes.
    pub fn spend(&mut self, cost: Capacity, reserve: usize) -> bool {
        let fits = self.left().less(cost).is_some_and(|left| left.bytes >= reserve);
        if fits {
            self.spent =
                Capacity { bytes: self.spent.bytes + cost.bytes, nodes: self.spent.nodes + cost.nodes };
        }
        fits
    }

    /// Adds the first step, or as much of it as fits.
    pub fn add_best(&mut self, step: &Step) {
        let cutter = &self.cutters[step.position];
        _ = self.add_step(step, 0)
            || self.replace(step.position, BTreeSet::new(), cutter.glimpse(self.capacity.bytes / 4), 0)
            || cutter.place().is_some_and(|place| self.replace(step.position, BTreeSet::new(), place, 0));
    }

    /// Each new match is added together with its relevant context.
    pub fn add_code(&mut self, steps: &[Step], reserve: usize) {
        let mut misses = 0;
        for step in steps {
            match self.add_step(step, reserve) {
                true => self.add_offers(Priority::Useful),
                false if misses < MAX_MISSES => misses += 1,
                false => break,
            }
        }
    }

    /// Lists the best matches that have no excerpt as locations.
    pub fn add_places(&mut self, most: usize) {
        let mut listed = 0;
        for position in 0..self.cutters.len().min(self.code.len() + 2 * most) {
            let place =
                (listed < most && !self.code.contains_key(&position)).then(|| self.cutters[position].place());
            if place.flatten().is_some_and(|place| self.replace(position, BTreeSet::new(), place, 0)) {
                listed += 1;
                self.add_offers(Priority::Useful);
            }
        }
    }

    /// Considers each offer of at least this priority, once the items that it needs are in the packet.
    pub fn add_offers(&mut self, least: Priority) {
        loop {
            let is_due = |&index: &usize| {
                self.decisions[index].is_none()
                    && self.offers[index].worth <= least
                    && self.has(self.offers[index].need)
            };
            let Some(index) =
                (0..self.offers.len()).filter(is_due).min_by_key(|&index| self.offers[index].worth)
            else {
                return;
            };
            self.decisions[index] = Some(self.admit(&self.offers[index]));
        }
    }

    /// The offers that were considered and did not fit.
    pub fn refused(&self) -> impl Iterator<Item = &'f CandidateItem> {
        self.decided(false).filter(|offer| !self.is_known(&offer.item))
    }

    /// The excerpts, the other locations, and then the offers. Unless the order of the matches is itself the result,
    /// excerpts are sorted by probability per length.
    pub fn items(&self, keeps_order: bool, scratch: Option<FileId>) -> Vec<Item> {
        let key = |position: usize, code: &MatchedCode| {
            let lines: u32 = code.evidence.iter().map(|part| part.end_line - part.start_line + 1).sum();
            let density = self.cutters[position].ranked.probability / (lines + ORDERING_LINES) as f32;
            let is_sorted = !keeps_order && code.place.is_none() && Some(code.node.file()) != scratch;
            (code.place.is_some(), if is_sorted { -density } else { 0.0 })
        };
        let mut code: Vec<_> =
            self.code.iter().map(|(&position, (_, code, _))| (key(position, code), code)).collect();
        code.sort_by(|(one, _), (other, _)| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        let offers = self.decided(true).map(|offer| offer.item.clone());
        code.into_iter().map(|(_, code)| Item::Code(code.clone())).chain(offers).collect()
    }

    fn add_step(&mut self, step: &Step, reserve: usize) -> bool {
        let mut chosen = self.code.get(&step.position).map(|(chosen, ..)| chosen.clone()).unwrap_or_default();
        if step.passages.clone().all(|passage| chosen.contains(&passage)) {
            return true;
        }
        chosen.extend(step.passages.clone());
        let code = self.cutters[step.position].excerpts(&chosen);
        self.replace(step.position, chosen, code, reserve)
    }

    /// Replaces the packet's code for that match with `code`, if the difference fits and no line would appear twice.
    fn replace(
        &mut self,
        position: usize,
        chosen: BTreeSet<usize>,
        code: MatchedCode,
        reserve: usize,
    ) -> bool {
        let others = self.code.iter().filter(|(other, _)| **other != position);
        let mut shown = others.flat_map(|(_, (_, other, _))| &other.evidence);
        if shown.any(|other| code.evidence.iter().any(|own| overlap(own, other))) {
            return false;
        }
        let (before, item) = (self.code.get(&position), Item::Code(code.clone()));
        let (bytes, was_node) =
            (self.measure.item(&item), before.is_some_and(|(_, code, _)| code.place.is_none()));
        let is_first_place =
            code.place.is_some() && self.code.values().all(|(_, code, _)| code.place.is_none());
        let cost = Capacity {
            bytes: bytes.saturating_sub(before.map_or(0, |(.., bytes)| *bytes))
                + HEADING_BYTES * usize::from(is_first_place),
            nodes: usize::from(item.is_node() && !was_node),
        };
        if !self.spend(cost, reserve) {
            return false;
        }
        let presence = if code.place.is_some() { DetailLevel::Place } else { DetailLevel::Excerpt };
        self.note([code.node, Node::File(code.node.file())], presence);
        self.code.insert(position, (chosen, code, bytes));
        true
    }

    fn admit(&mut self, CandidateItem { item, worth, .. }: &CandidateItem) -> bool {
        if self.is_known(item) {
            return false;
        }
        let is_first = self
            .decided(true)
            .all(|other| std::mem::discriminant(&other.item) != std::mem::discriminant(item));
        let bytes = self.measure.item(item) + HEADING_BYTES * usize::from(is_first);
        let cost = Capacity { bytes, nodes: usize::from(item.is_node()) };
        let share = self.shares.get(*worth as usize).map(|share| share.less(cost));
        let reserve =
            if share.is_none() { self.capacity.percent(100 - SPARE_UP_TO_PERCENT).bytes } else { 0 };
        if share.is_some_and(|rest| rest.is_none()) || !self.spend(cost, reserve) {
            return false;
        }
        share.flatten().into_iter().for_each(|rest| self.shares[*worth as usize] = rest);
        self.note(item.lists(), DetailLevel::Neighbor);
        true
    }

    /// The offers that were added, or those that were not, in their original order.
    fn decided(&self, is_admitted: bool) -> impl Iterator<Item = &'f CandidateItem> {
        let all = self.offers.iter().zip(&self.decisions);
        all.filter(move |(_, decision)| **decision == Some(is_admitted)).map(|(offer, _)| offer)
    }

    fn is_known(&self, item: &Item) -> bool {
        self.decided(true).any(|other| other.item.repeats(item))
    }

    fn has(&self, need: Prerequisite) -> bool {
        match need {
            Prerequisite::Nothing => true,
            Prerequisite::Listed(node) => self.present.contains_key(&node),
            Prerequisite::Excerpt(node) => self.present.get(&node) == Some(&DetailLevel::Excerpt),
        }
    }

    fn note(&mut self, nodes: impl IntoIterator<Item = Node>, presence: DetailLevel) {
        for node in nodes {
            let known = self.present.entry(node).or_insert(presence);
            *known = presence.max(*known);
        }
    }
}

fn overlap(one: &Evidence, other: &Evidence) -> bool {
    lines::overlap(&(one.start_line..=one.end_line), &(other.start_line..=other.end_line))
        && one.path == other.path
}
