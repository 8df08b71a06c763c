//! Builds the context packet for a task, in a pipeline of four steps.
//!
//! [`retrieve`] finds candidates and their features, and [`rank`] scores them; [`search`] runs the two, first for files
//! and then for the passages of the best files. [`expand`] finds the context around the best matches, and [`pack`]
//! fills the budget. [`selection`] explains the result as a graph.

mod attached_knowledge;
mod criteria;
mod expand;
mod file_text;
mod input;
mod item;
mod pack;
mod packet;
mod rank;
mod records;
mod retrieve;
mod search;
mod sections;
mod selection;
mod task;

pub use attached_knowledge::{AttachedKnowledge, broken_warning, unavailable_warning};
pub use file_text::{Evidence, FileText};
pub use input::PacketInput;
pub use item::{Item, MatchedCode};
pub use pack::{Budget, CostModel, Packed};
pub use packet::Packet;
pub use rank::{Confidence, Explanation, Level};
pub use records::{
    CallerCount, CriterionRecord, DeclaredRecord, DocRecord, Match, PacketSymbol, ReachingRoute,
};
pub use retrieve::Retrieved;
pub use sections::SectionRecord;
pub use selection::Selection;
pub use task::{Filter, Query, Requirements, is_task};

use crate::code::Code;
use crate::knowledge::Knowledge;
use crate::message::error::Result;

/// The packet leaves room for one more warning of [`crate::message::warning::LOCAL_MESSAGE_BYTES`].
pub fn assemble<'v>(
    code: &Code<'v>,
    knowledge: &Knowledge<'v>,
    input: &PacketInput<'_, 'v>,
    budget: &Budget<'_>,
) -> Result<Packed> {
    let task = input.searched_task();
    let query = Query::new(&task.query);
    let search = search::Search::new(code, knowledge, input, &query)?;
    let expansion = tracing::info_span!("expand").in_scope(|| expand::expand(&search, budget.bytes))?;
    tracing::info_span!("pack").in_scope(|| pack::pack(&search, &expansion, &task, budget))
}
