//! The review policy of one commit: what has to be approved, and whose decisions count.
//!
//! Anyone who can push the knowledge ref can write any record, so the policy comes from the code's branch. An
//! unreadable policy is an error, and is never treated as having no policy.

mod ownership;
mod signers;

use std::collections::BTreeSet;

pub use ownership::{Owned, Ownership};
use signers::Signers;
pub use signers::{Signer, line_for};

use super::format::{Origin, Signature, Tombstone};
use crate::codec::user_document::MAX_FORM_BYTES;
use crate::extract::config::{CONFIG_FILE, review_settings};
use crate::extract::owners::Dialect;
use crate::extract::review_settings::ReviewSettings;
use crate::extract::text;
use crate::git::{Blob, Entry, EntryKind, Reader, Repository, Snapshot};
use crate::message::error::{Error, Result};
use crate::message::quote::{shell, size};

pub struct Policy {
    /// The code that it is from.
    pub code: Snapshot,
    settings: ReviewSettings,
    signers: Option<Signers>,
}

impl Policy {
    /// Uncommitted files could be an agent's own edit, so they count only to fix a broken policy.
    pub fn of(code: &Snapshot) -> Result<Option<Self>> {
        Self::read(code.committed()).or_else(|broken| {
            let reanchored = code.has_overlay().then(|| Self::read(code.clone()).ok()).flatten().flatten();
            reanchored.map(Some).ok_or(broken)
        })
    }

    /// The policy of the remote's default branch, or else of `HEAD`, if it has signers. It decides which tombstones are
    /// applied, and the branch that happens to be checked out must not be able to loosen that.
    pub fn of_team(repository: &Repository) -> Result<Option<Self>> {
        let code_at =
            |revision: &str| Snapshot::of_code(repository, repository.resolve(revision).ok()?, "").ok();
        let remote = repository.knowledge_remote(None).ok().flatten();
        let default =
            remote.and_then(|remote| remote.default_branches().iter().find_map(|branch| code_at(branch)));
        for code in default.into_iter().chain(code_at("HEAD")) {
            if let Some(policy) = Self::of(&code)?.filter(Self::wants_signatures) {
                return Ok(Some(policy));
            }
        }
        Ok(None)
    }

    /// The same for two commits that have the same policy, signers and owners.
    pub fn identity(&self) -> Result<(ReviewSettings, Vec<Entry>)> {
        let owners = [Dialect::GitHub, Dialect::GitLab].map(Dialect::places).concat();
        let files =
            owners.into_iter().filter(|_| self.settings.code_owners).chain(self.settings.signers.as_deref());
        Ok((self.settings.clone(), self.code.reader().entries(files)?))
    }

    /// Why a tombstone does not count.
    pub fn refuses(&self, tombstone: &Tombstone) -> Option<String> {
        self.signer(tombstone.signature.as_ref(), &tombstone.time)?.err()
    }

    pub fn wants_signatures(&self) -> bool {
        self.signers.is_some()
    }

    /// Whether a claim with this origin needs approval, whatever its tier. Origins are not authenticated, so if
    /// decisions must be signed, a claim by a person needs approval too.
    pub fn requires_approval(&self, origin: Origin) -> bool {
        self.settings.holds_agent_claims
            && (origin == Origin::Agent || (origin == Origin::Human && self.wants_signatures()))
    }

    /// Who made a signature that is known to match its record, or else why the signature is not accepted. `None` if the
    /// policy has no signers.
    pub fn signer(&self, signature: Option<&Signature>, time: &str) -> Option<Result<Signer, String>> {
        let signers = self.signers.as_ref()?;
        let key = signature.and_then(Signature::key).ok_or_else(|| "it is not signed".to_owned());
        Some(key.and_then(|key| signers.find(&key, time)))
    }

    fn read(code: Snapshot) -> Result<Option<Self>> {
        let (reader, commit) = (code.reader(), code.commit.to_string());
        let read = || {
            let Some(settings) = review_settings(&file(&reader, CONFIG_FILE)?.unwrap_or_default())? else {
                return Ok(None);
            };
            let signers = settings.signers.as_ref().map(|path| {
                let absent = || {
                    Error::failure(format!(
                        "{CONFIG_FILE} names the signers file `{path}`, which is not a committed file"
                    ))
                };
                Signers::parse(path, &file(&reader, path)?.ok_or_else(absent)?)
            });
            Ok(Some(Self { signers: signers.transpose()?, settings, code }))
        };
        read().map_err(|error: Error| {
            error.or_hint(format!(
                "the review policy of commit {} cannot be read, so all knowledge is withheld; fix it and commit",
                crate::codec::hex::short(&commit)
            ))
        })
    }
}

/// For each owned file of a claim, the owners of whom one has to approve.
pub type OwnerGroups = BTreeSet<Vec<String>>;

fn file(reader: &Reader, path: &str) -> Result<Option<String>> {
    let Some(entry) = reader.entry(path)?.filter(|entry| entry.kind == EntryKind::File) else {
        return Ok(None);
    };
    match reader.blob(entry.id, MAX_FORM_BYTES as u64)? {
        Blob::Bytes(bytes) => text::decode_document(&bytes)
            .map(|text| Some(text.into_owned()))
            .map_err(|skip| Error::failure(format!("{path} is not text: {}", skip.reason()))),
        Blob::TooLarge => Err(Error::failure(format!("{path} is over {}, the limit", size(MAX_FORM_BYTES)))),
        Blob::Missing => Err(Error::unavailable(format!(
            "{path} is missing from this clone, so the review policy is unknown and all knowledge is withheld"
        ))
        .hint(format!("`git show {}` fetches it", shell(&format!("{}:{path}", reader.commit()))))),
    }
}
