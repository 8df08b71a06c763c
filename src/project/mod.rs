//! What a tree says of itself beside its code: who owns a file, which package and which rules it is under, how its tests
//! are run, where a newcomer starts, and what CodeDecay keeps about it.

mod codedecay;
mod map;
mod owners;
mod packages;
mod rules;
mod runners;

pub use codedecay::codedecay_entries;
pub use map::{EntryPoint, Map, NamedCommand, Place, commands};
pub use owners::{OwnerRecord, owners_across};
pub use packages::{PackageRecord, all_packages, packages_of};
pub use rules::{RuleFile, RuleRecord};
pub use runners::{Command, TestCommands, test_commands};
