//! Ranks a tree against a task, and assembles the packet that answers it.
//!
//! [`query`] reads the task, [`rank`] scores files and symbols, and [`matches`] picks what to show. [`assemble`] then
//! spends the budget, in steps that each add one kind of thing: [`code`], [`docs`], [`annotate`] for knowledge, and
//! [`setting`] for routes, owners and the like. [`selection`] explains the result as a graph.

mod annotate;
mod assemble;
mod central;
mod code;
mod criteria;
mod docs;
mod excerpt;
mod filter;
mod gaps;
mod intent;
mod leads;
mod lexical;
mod matches;
mod named;
mod notes;
mod packet;
mod precedents;
mod query;
mod rank;
mod recall;
mod requirements;
mod sections;
mod selection;
mod setting;
mod weights;
mod widen;

pub use assemble::{Brief, Budget, assemble};
pub use criteria::CriterionRecord;
pub use docs::DocRecord;
pub use excerpt::{Evidence, Source};
pub use filter::Filter;
pub use notes::{Notes, broken_warning, unavailable_warning};
pub use packet::{CallerCount, Match, Packet, PacketSymbol};
pub use query::Query;
pub use rank::Ranking;
pub use requirements::Requirements;
pub use sections::SectionRecord;
pub use selection::Selection;
pub use setting::{DeclaredRecord, ReachingRoute};
