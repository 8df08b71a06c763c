//! Decides which part of a tree a reader sees.
//!
//! Code and knowledge share one object store, so a knowledge base can turn up among code: as a branch, or as an export
//! that somebody committed. Reading it as code would give withheld claims to an agent. So code never includes a
//! knowledge base, nor the proposals directory.

use bstr::ByteSlice;
use sha2::{Digest, Sha256};

use super::path;

/// The file at the root of a knowledge base, and the key in it that marks it as one.
pub const MANIFEST: &str = "manifest.yaml";
pub const KNOWLEDGE_MARK: &str = "git-ctx-bundle";
/// Part of the [`Scope::tag`] of a knowledge base.
pub const KNOWLEDGE_TAG: &str = "-bundle";
/// The directory of the code that holds proposals.
pub const PROPOSALS: &str = ".ctx/proposals";
pub(super) const MAX_MANIFEST_BYTES: u64 = 1 << 20;

#[derive(Clone, Default)]
pub struct Scope {
    /// Only files below this directory are seen. Their paths still start at the root.
    pub subpath: String,
    pub is_knowledge: bool,
}

impl Scope {
    /// Whether `path` lies in the subpath or on the way to it, and is not hidden.
    pub(super) fn reaches(&self, path: &str) -> bool {
        (self.is_knowledge || path != PROPOSALS)
            && (path::is_within(path, &self.subpath) || path::is_within(&self.subpath, path))
    }

    /// Distinguishes scopes in a file name. Empty for a whole tree of code.
    pub fn tag(&self) -> String {
        let kind = if self.is_knowledge { KNOWLEDGE_TAG } else { "" };
        if self.subpath.is_empty() {
            return kind.to_owned();
        }
        format!("{kind}-{}", crate::codec::hex::encode(&Sha256::digest(&self.subpath)[..8]))
    }
}

/// Lenient on purpose: a knowledge base stays hidden however its manifest was saved or damaged.
pub fn has_knowledge_mark(manifest: &[u8]) -> bool {
    let ascii: Vec<u8> = manifest.iter().copied().filter(|byte| (1..0x80).contains(byte)).collect();
    ascii.split(|byte| b"\r\n{,".contains(byte)).any(|line| {
        let key = line.split_str(":").next().unwrap_or_default();
        key.trim_with(|character| " \"'".contains(character)) == KNOWLEDGE_MARK.as_bytes()
    })
}
