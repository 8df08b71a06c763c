//! What a tree says of itself beside its code: who owns a file, which package it belongs to, and what
//! CodeDecay keeps about it.

mod codedecay;
mod owners;
mod packages;

pub use codedecay::codedecay_entries;
pub use owners::{OwnerRecord, owners_of};
pub use packages::{PackageRecord, all_packages, packages_of};
