//! Builds the context packet for a task, in a pipeline of four steps.
//!
//! [`retrieve`] finds candidates and their features, and [`rank`] scores them; [`search`] runs the two, first for files
//! and then for the passages of the best files. [`expand`] finds the context around the best matches, and [`pack`]
//! fills the budget. [`selection`] explains the result as a graph.

mod brief;
mod criteria;
mod expand;
mod item;
mod notes;
mod pack;
mod packet;
mod rank;
mod records;
mod retrieve;
mod search;
mod sections;
mod selection;
mod source;
mod task;

pub use brief::Brief;
pub use item::{Item, MatchedCode};
pub use notes::{Notes, broken_warning, unavailable_warning};
pub use pack::{Budget, Measure, Packed};
pub use packet::Packet;
pub use rank::{Confidence, Explanation, Level};
pub use records::{
    CallerCount, CriterionRecord, DeclaredRecord, DocRecord, Match, PacketSymbol, ReachingRoute,
};
pub use retrieve::Retrieved;
pub use sections::SectionRecord;
pub use selection::Selection;
pub use source::{Evidence, Source};
pub use task::{Filter, Query, Requirements, is_task};

use crate::code::Code;
use crate::knowledge::Knowledge;
use crate::message::error::Result;

/// The packet leaves room for one more warning of [`crate::message::warning::LOCAL_MESSAGE_BYTES`].
pub fn assemble<'v>(
    code: &Code<'v>,
    knowledge: &Knowledge<'v>,
    brief: &Brief<'_, 'v>,
    budget: &Budget<'_>,
) -> Result<Packed> {
    let task = brief.searched_task();
    let query = Query::new(&task.query);
    let search = search::Search::new(code, knowledge, brief, &query)?;
    let expansion = tracing::info_span!("expand").in_scope(|| expand::expand(&search, budget.bytes))?;
    tracing::info_span!("pack").in_scope(|| pack::pack(&search, &expansion, &task, budget))
}
