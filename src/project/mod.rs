//! Reads a repository's project metadata: code owners, packages, rule files, test runners, the overview for `map`, and
//! CodeDecay's files.

mod codedecay;
mod map;
mod owners;
mod packages;
mod rules;
mod runners;

pub use codedecay::codedecay_entries;
pub use map::{EntryPoint, Map, MapEntry, NamedCommand, commands};
pub use owners::{OwnerRecord, owners_across};
pub use packages::{PackageRecord, all_packages, packages_of};
pub use rules::{RuleFile, RuleRecord};
pub use runners::{Command, TestCommands, test_commands};
