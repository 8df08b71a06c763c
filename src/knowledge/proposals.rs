//! Reads proposals: claims in tracked files, which can be part of a pull request. At a commit that has a proposal, it
//! is read as if it were in the knowledge ref.

use super::BrokenFile;
use super::format::{Claim, ClaimId, FormatError, Origin, layout};
use crate::extract::text;
use crate::git::{Blob, Entry, PROPOSALS, Reader, path};
use crate::message::error::{Error, Result};
use crate::message::quote::size;

/// Every proposal that is not in the knowledge ref is parsed on each request.
const MAX_WAITING: usize = 1000;
/// A claim may have 100 anchors, each with 64 KiB of text.
const MAX_PROPOSAL_BYTES: usize = 8 << 20;

/// The proposals that the knowledge ref has neither a record nor a tombstone for.
#[derive(Default)]
pub struct Proposals {
    pub claims: Vec<Claim>,
    pub broken: Vec<BrokenFile>,
}

pub fn file_of(claim: &Claim) -> String {
    format!("{PROPOSALS}/{}.yaml", claim.id.as_str())
}

impl Proposals {
    /// Leaves out those whose id `is_known`, mostly without opening their files.
    pub fn read(code: &Reader, is_known: impl Fn(&ClaimId) -> bool) -> Result<Self> {
        let mut files = code.proposals()?;
        files.retain(|entry| {
            let (stem, extension) = path::stem_and_extension(&entry.path);
            ["yaml", "yml"].contains(&extension) && !ClaimId::new(stem).is_some_and(|id| is_known(&id))
        });
        if files.len() > MAX_WAITING {
            return Err(Error::failure(format!(
                "{PROPOSALS} has over {MAX_WAITING} new proposals, the limit"
            ))
            .hint("import them in smaller batches, or remove some"));
        }
        let mut proposals = Self::default();
        for entry in files {
            match parse(code, &entry)? {
                Ok(claim) if is_known(&claim.id) || proposals.has(&claim.id) => {}
                Ok(claim) => proposals.claims.push(claim),
                Err(reason) => proposals.broken.push(BrokenFile { path: entry.path, reason }),
            }
        }
        Ok(proposals)
    }

    /// As the ref would store them.
    pub fn files(&self) -> impl Iterator<Item = (String, Vec<u8>)> {
        self.claims.iter().map(|claim| (layout::claim(&claim.id), claim.write().into_bytes()))
    }

    pub fn has(&self, id: &ClaimId) -> bool {
        self.claims.iter().any(|claim| claim.id == *id)
    }
}

fn parse(code: &Reader, entry: &Entry) -> Result<Result<Claim, FormatError>> {
    let bytes = match code.blob(entry.id, MAX_PROPOSAL_BYTES as u64)? {
        Blob::Bytes(bytes) => bytes,
        Blob::Missing => return Ok(Err("it is missing from this clone".to_owned())),
        Blob::TooLarge => return Ok(Err(format!("it is over {}, the limit", size(MAX_PROPOSAL_BYTES)))),
    };
    let text = text::decode_document(&bytes).map_err(|_| "it is not text".to_owned());
    Ok(text.and_then(|text| Claim::parse(&text)).and_then(|claim| match claim {
        // A successor would let a pull request replace the very claim that it violates.
        Claim { supersedes: Some(_), .. } => Err("a proposal cannot supersede a claim".to_owned()),
        Claim { origin: Origin::Mined, .. } => Err("a proposal cannot be a mined claim".to_owned()),
        Claim { assertion: None, assertion_id: Some(_), .. } => Err("its assertion is missing".to_owned()),
        claim => Ok(claim),
    }))
}
