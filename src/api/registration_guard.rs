//! Source registrations decide which claims apply to this repository. The checks here keep a change of registration
//! from hiding claims unnoticed.

use super::PinnedRepo;
use crate::knowledge::format::{OWN_SOURCE, Origin, Registration};
use crate::knowledge::{ClaimState, Knowledge};
use crate::message::error::{Error, Result};
use crate::message::quote::{code, count};
use crate::message::warning::{Code, Warning};

const MAX_NAMED: usize = 5;

/// Under a policy, only a person may register this repository if that stops approved claims from applying.
pub(super) fn check_adding(repo: &PinnedRepo<'_>, wanted: &Registration) -> Result<Option<Warning>> {
    let gives_name = repo.store()?.own_names().is_unregistered_sharer()
        && wanted.subpath.is_none()
        && repo.repository.recognizer()(&wanted.remote);
    if !gives_name {
        return Ok(None);
    }
    let lost = repo.with_knowledge(|knowledge| knowledge.unplaced_claims())?;
    if repo.caller != Origin::Human {
        refuse_if_approved(repo, lost.clone(), "run it in a terminal")?;
    }
    Ok(unplaced_warning(&lost))
}

/// Under a policy, this repository's registration cannot be removed while approved claims use its name.
pub(super) fn check_removing(repo: &PinnedRepo<'_>, name: &str) -> Result<()> {
    if !repo.store()?.own_names().has(name) || name == OWN_SOURCE {
        return Ok(());
    }
    let mut lost = repo.with_knowledge(|knowledge| knowledge.own_claims())?;
    lost.retain(|state| {
        state.claim.recorded_source() == name
            || state.claim.anchors.iter().any(|anchor| anchor.source == name)
    });
    refuse_if_approved(repo, lost, "retire them first, with `git ctx claim retire`")
}

/// For `check`: the claims that may be meant for this repository, but were not checked against its code.
pub(super) fn unchecked_warning(knowledge: &Knowledge<'_>) -> Result<Option<Warning>> {
    let names = Vec::from_iter(knowledge.doubtful_names()?.iter().take(MAX_NAMED).map(|name| code(name)));
    if !names.is_empty() {
        return Ok(Some(Code::NotChecked.with_message(format!(
            "Knowledge about {} was not checked against this code. If that is this repository, it must be registered with the URL of `origin`: see `git ctx source list`.",
            names.join(", ")
        ))));
    }
    let uses_shared_knowledge = knowledge.store.own_names().is_registered_sharer();
    Ok(uses_shared_knowledge
        .then(|| knowledge.unplaced_claims())
        .transpose()?
        .and_then(|all| unplaced_warning(&all)))
}

fn unplaced_warning(claims: &[ClaimState]) -> Option<Warning> {
    (!claims.is_empty()).then(|| {
        Code::NotChecked.with_message(format!(
            "Not applied here, because no source name is recorded: {}. To record one, run `git ctx claim edit ID --paths …` in the claim's repository.",
            listed(claims)
        ))
    })
}

fn refuse_if_approved(repo: &PinnedRepo<'_>, mut lost: Vec<ClaimState>, remedy: &str) -> Result<()> {
    lost.retain(|state| state.reviews.is_approved());
    if lost.is_empty() || repo.policy()?.is_none() {
        return Ok(());
    }
    Err(Error::failure("approved claims would no longer apply to this repository, and nothing was written")
        .because(format!("the review policy protects {}", listed(&lost)))
        .hint(remedy))
}

fn listed(claims: &[ClaimState]) -> String {
    let ids = Vec::from_iter(claims.iter().take(MAX_NAMED).map(|state| state.claim.id.short()));
    let more = if claims.len() > ids.len() { ", …" } else { "" };
    format!("{} ({}{more})", count(claims.len(), "claim"), ids.join(", "))
}
