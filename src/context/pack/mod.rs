//! Fills a packet's budget: code first, then a list of other locations, then the remaining items by priority.
//!
//! The same algorithm is used for every format. A format only gives the cost of an item and the size of a finished
//! packet.

mod allocator;
mod code;
mod excerpts;
mod warnings;

use allocator::{BudgetAllocator, Capacity};
use code::ExcerptBuilder;
use excerpts::Step;

use super::expand::Expansion;
use super::item::{Item, Priority};
use super::packet::{DisplayLimits, Packet};
use super::rank::rounded;
use super::records::{RankedFile, Task};
use super::search::Search;
use super::selection::Selection;
use super::task::TaskMode;
use crate::message::Audience;
use crate::message::error::Result;
use crate::message::quote::shorten;
use crate::message::warning;

const LISTED_FILES: usize = 10;
/// The percentage of the budget that the criteria may take, and the same for the change.
const BRIEF_PERCENT: usize = 25;
const MIN_BRIEF_BYTES: usize = 600;
/// The percentages that essential and useful offers may take, and that for useful offers with a mode prefix or a
/// change.
const ESSENTIAL_PERCENT: usize = 40;
const USEFUL_PERCENT: usize = 12;
const LABELLED_PERCENT: usize = 35;
/// The percentage that the hunks of a change may take, and the same where there is a task too.
const HUNKS_PERCENT: usize = 50;
const HUNKS_BESIDE_TASK_PERCENT: usize = 30;
/// Budget is reserved for one location per this many bytes, up to this percentage. The third value is the bytes of
/// budget per location that may be listed.
const BYTES_PER_KEPT_PLACE: usize = 625;
const PLACES_PERCENT: usize = 27;
const BYTES_PER_PLACE: usize = 500;
/// Below this, the title and the warnings' sentences would leave no room for code.
const MIN_BYTES_FOR_SENTENCES: usize = 1600;

pub struct Budget<'a> {
    pub bytes: usize,
    pub max_nodes: usize,
    pub measure: &'a dyn CostModel,
}

/// Sizes in bytes, in the format that a budget bounds.
pub trait CostModel {
    /// The bytes that an item adds to a packet, excluding the heading of its list.
    fn item(&self, item: &Item) -> usize;

    /// With the packet's own warnings.
    fn packet(&self, packet: &Packet) -> usize;

    /// For a format that returns the packet's graph instead of the packet.
    fn reply(&self, packed: &Packed) -> usize {
        self.packet(&packed.packet)
    }

    fn audience(&self) -> Audience;

    /// How much of the query a packet repeats, in a format where that counts against the budget.
    fn max_query_bytes(&self) -> usize {
        usize::MAX
    }
}

pub struct Packed {
    pub packet: Packet,
    pub selection: Selection,
}

struct Packer<'p, 'v> {
    search: &'p Search<'p, 'v>,
    expansion: &'p Expansion<'v>,
    task: &'p Task,
    budget: &'p Budget<'p>,
    cutters: &'p [ExcerptBuilder<'p, 'v>],
    steps: Vec<Step>,
    /// Those that are known before anything is packed, and then the reserved ones.
    warnings: Vec<warning::Warning>,
}

/// Item costs exclude a few sentences that depend on the whole packet, so the finished packet is measured. If it is too
/// long, it is packed again with the budget reduced by the excess.
pub fn pack<'v>(
    search: &Search<'_, 'v>,
    expansion: &Expansion<'v>,
    task: &Task,
    budget: &Budget<'_>,
) -> Result<Packed> {
    let cutters = ExcerptBuilder::all(search, expansion)?;
    let steps =
        excerpts::steps(&Vec::from_iter(cutters.iter().map(|cutter| cutter.ranked)), 2 * budget.bytes);
    let known = warnings::of_search(search).into_iter().chain(expansion.version_warning.clone());
    let warnings = known.chain(warnings::reserved()).collect();
    let packer = Packer { search, expansion, task, budget, cutters: &cutters, steps, warnings };
    let mut capacity = Capacity { bytes: budget.bytes, nodes: budget.max_nodes };
    let mut margin = 0;
    loop {
        let (mut packed, withheld) = packer.fit(capacity);
        let size = budget.measure.reply(&packed);
        if size <= budget.bytes || capacity.bytes == 0 {
            let warnings = &mut packed.packet.warnings;
            warnings.truncate(warnings.len() - warnings::reserved().len());
            warnings.extend(withheld);
            warning::tidy(warnings);
            packed.packet.explanation = search.explanation_of(&packed.packet);
            return Ok(packed);
        }
        let is_far_off = size > budget.bytes + budget.bytes / 8;
        capacity = Capacity {
            bytes: (capacity.bytes * budget.bytes / size).saturating_sub(margin),
            nodes: if is_far_off || margin > 100 {
                (capacity.nodes * budget.bytes / size).max(1)
            } else {
                capacity.nodes
            },
        };
        margin = 4 * margin + 16;
    }
}

impl Packer<'_, '_> {
    /// The packet's warnings end with the reserved ones. The warning about withheld claims is returned separately.
    fn fit(&self, capacity: Capacity) -> (Packed, Option<warning::Warning>) {
        let Self { search, expansion, budget, steps, .. } = self;
        let (mut packet, label) = (self.frame(capacity.nodes), search.input.label());
        let is_plain = label == TaskMode::None && search.input.change.is_none();
        let useful = Capacity {
            nodes: capacity.percent(LABELLED_PERCENT).nodes,
            ..capacity.percent(if is_plain { USEFUL_PERCENT } else { LABELLED_PERCENT })
        };
        let of_hunks = if search.input.has_words() { HUNKS_BESIDE_TASK_PERCENT } else { HUNKS_PERCENT };
        let room =
            Capacity { bytes: capacity.bytes.saturating_sub(budget.measure.packet(&packet)), ..capacity };
        let mut allocator = BudgetAllocator::new(
            self.cutters,
            &expansion.offers,
            budget.measure,
            room,
            [capacity.percent(ESSENTIAL_PERCENT), capacity.percent(of_hunks), useful],
        );

        steps.iter().take(1).for_each(|best| allocator.add_best(best));
        self.add_brief(&mut packet, &mut allocator);
        allocator.add_offers(Priority::Useful);
        if label == TaskMode::Find {
            allocator.add_places(2 * capacity.nodes);
        } else {
            let per_place = if label == TaskMode::Explain { 2 } else { 1 };
            allocator.add_code(
                steps,
                self.room_for_places(capacity.bytes / BYTES_PER_KEPT_PLACE / per_place, capacity),
            );
            allocator.add_places((capacity.bytes / BYTES_PER_PLACE / per_place).min(capacity.nodes - 1));
            allocator.add_code(steps, 0);
        }
        allocator.add_offers(Priority::Spare);

        allocator.items(search.is_directed(), search.scratch).into_iter().for_each(|item| packet.add(item));
        let own = warnings::of_packet(search, &allocator, &packet);
        packet.warnings.splice(0..0, own);
        let selection = Selection::of(search, &expansion.around, &packet);
        (Packed { packet, selection }, warnings::of_withheld(expansion, &allocator))
    }

    /// The parts that a packet always includes, whatever its budget.
    fn frame(&self, max_nodes: usize) -> Packet {
        let search = self.search;
        let room = DisplayLimits {
            sentences: self.budget.bytes >= MIN_BYTES_FOR_SENTENCES,
            max_nodes,
            ..DisplayLimits::default()
        };
        let measure = self.budget.measure;
        let query = shorten(&self.task.query, measure.max_query_bytes()).into_owned();
        let task = Task { id: self.task.id.clone(), query, is_implied: self.task.is_implied };
        let files = search.ranking.files.iter().take(LISTED_FILES);
        Packet {
            warnings: self.warnings.clone(),
            files: files
                .map(|&(file, score)| RankedFile {
                    source: search.graph.source(file),
                    path: search.graph.view.path(file).to_owned(),
                    score: rounded(score),
                })
                .collect(),
            requirements: search.requirements.clone(),
            change: search.input.change.map(|change| change.record.clone()),
            hunks_total: search.input.hunks.len(),
            ..Packet::new(task, search.confidence(), room, measure.audience())
        }
    }

    /// As many criteria, and as much of the change, as their shares of the budget hold.
    fn add_brief(&self, packet: &mut Packet, allocator: &mut BudgetAllocator<'_, '_>) {
        type Count = fn(&mut DisplayLimits) -> &mut usize;
        let changes =
            packet.change.as_ref().map_or([0; 2], |change| [change.longest_list(), change.files.len()]);
        let parts: [(Count, _); 2] = [
            (|room| &mut room.criteria, [packet.requirements.len(); 2]),
            (|room| &mut room.changes, changes),
        ];
        for (count, [length, nodes]) in parts.into_iter().filter(|(_, [length, _])| *length > 0) {
            let share =
                (self.budget.bytes * BRIEF_PERCENT / 100).max(MIN_BRIEF_BYTES).min(allocator.left().bytes);
            let before = self.budget.measure.packet(packet);
            let mut cost_of = |shown: usize| {
                *count(&mut packet.room) = shown;
                self.budget.measure.packet(packet).saturating_sub(before)
            };
            let shown = Vec::from_iter(1..=length).partition_point(|&shown| cost_of(shown) <= share);
            let bytes = cost_of(shown);
            allocator.spend(
                Capacity {
                    bytes,
                    nodes: shown.min(nodes).min(packet.brief_nodes()).min(allocator.left().nodes),
                },
                0,
            );
        }
    }

    /// The cost of listing this many locations after the matches that are likely to get excerpts.
    fn room_for_places(&self, count: usize, capacity: Capacity) -> usize {
        let further = self.cutters.iter().skip(count / 2).filter_map(ExcerptBuilder::place).take(count);
        let cost: usize = further.map(|place| self.budget.measure.item(&Item::Code(place))).sum();
        cost.min(capacity.percent(PLACES_PERCENT).bytes)
    }
}
