//! The stored format of the knowledge base, and how each file is parsed. docs/format.md is the specification.
//!
//! Everything here is pure, and no change may affect how existing knowledge bases are read or written.

mod anchor;
mod assertion;
mod canonical;
mod claim;
pub mod documents;
mod files;
pub mod layout;
mod redaction;
mod review;
pub mod sections;
mod signature;
mod source;
pub mod structure;

pub use anchor::{Anchor, MAX_STORED_TEXT_BYTES, Target, is_commit_id};
pub use assertion::{Assertion, AssertionTarget, Exception, Rules};
pub use canonical::digest;
pub use claim::{Claim, ClaimId, KINDS, MAX_CLAIM_BYTES, MIN_ID_DIGITS, Origin, REVIEWED_TIER};
pub use files::check_file;
pub use redaction::{RedactedKind, Tombstone};
pub use review::{AGENT_OF, Decision, Review};
pub use signature::{NAMESPACE, Signable, Signature};
pub use source::{Forge, OWN_SOURCE, PAGES_SOURCE, Registration, check_name, check_remote};

/// Why a stored file cannot be used, as a phrase.
pub type FormatError = String;

/// A record's id is a hash of its contents, so this catches any edit.
fn check_id(stated: &str, computed: &str) -> Result<(), FormatError> {
    if stated == computed { Ok(()) } else { Err("its contents do not match its id".to_owned()) }
}
