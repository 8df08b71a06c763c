//! Ranks a tree against a task, and assembles the packet that answers it.
//!
//! [`task`] reads the task, [`retrieve`] scores files and symbols, and [`matches`] picks what to show. [`assemble`] then
//! spends the budget, in steps that each add one kind of thing: [`code`], [`docs`], [`annotate`] for knowledge, and
//! [`setting`] for routes, owners and the like. [`selection`] explains the result as a graph.

mod annotate;
mod assemble;
mod code;
mod criteria;
mod docs;
mod excerpt;
mod gaps;
mod matches;
mod notes;
mod packet;
mod retrieve;
mod sections;
mod selection;
mod setting;
mod task;
mod widen;

pub use assemble::{Brief, Budget, assemble};
pub use criteria::CriterionRecord;
pub use docs::DocRecord;
pub use excerpt::{Evidence, Source};
pub use notes::{Notes, broken_warning, unavailable_warning};
pub use packet::{CallerCount, Match, Packet, PacketSymbol};
pub use retrieve::Retrieved;
pub use sections::SectionRecord;
pub use selection::Selection;
pub use setting::{DeclaredRecord, ReachingRoute};
pub use task::{Filter, Query, Requirements};
