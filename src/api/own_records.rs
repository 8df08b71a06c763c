//! Source registrations decide which claims apply to this repository. The checks here keep a change of registration
//! from hiding claims unnoticed.

use super::Reading;
use crate::knowledge::format::{OWN_SOURCE, Origin, Registration};
use crate::knowledge::{Knowledge, Standing};
use crate::message::error::{Error, Result};
use crate::message::quote::{code, count};
use crate::message::warning::{Code, Warning};

const MAX_NAMED: usize = 5;

/// Under a policy, only a person may register this repository if that stops approved claims from applying.
pub(super) fn check_adding(reading: &Reading<'_>, wanted: &Registration) -> Result<Option<Warning>> {
    let gives_name = reading.bundle()?.own_names().is_nameless_guest()
        && wanted.subpath.is_none()
        && reading.repository.recognizer()(&wanted.remote);
    if !gives_name {
        return Ok(None);
    }
    let lost = reading.with_knowledge(|knowledge| knowledge.unplaced_claims())?;
    if reading.caller != Origin::Human {
        refuse_if_approved(reading, lost.clone(), "run it in a terminal")?;
    }
    Ok(unplaced_warning(&lost))
}

/// Under a policy, this repository's registration cannot be removed while approved claims use its name.
pub(super) fn check_removing(reading: &Reading<'_>, name: &str) -> Result<()> {
    if !reading.bundle()?.own_names().has(name) || name == OWN_SOURCE {
        return Ok(());
    }
    let mut lost = reading.with_knowledge(|knowledge| knowledge.own_claims())?;
    lost.retain(|standing| {
        standing.claim.recorded_source() == name
            || standing.claim.anchors.iter().any(|anchor| anchor.source == name)
    });
    refuse_if_approved(reading, lost, "retire them first, with `git ctx claim retire`")
}

/// For `check`: the claims that may be meant for this repository, but were not checked against its code.
pub(super) fn unchecked_warning(knowledge: &Knowledge<'_>) -> Result<Option<Warning>> {
    let names = Vec::from_iter(knowledge.doubtful_names()?.iter().take(MAX_NAMED).map(|name| code(name)));
    if !names.is_empty() {
        return Ok(Some(Code::NotChecked.says(format!(
            "Knowledge about {} was not checked against this code. If that is this repository, it must be registered with the URL of `origin`: see `git ctx source list`.",
            names.join(", ")
        ))));
    }
    let is_guest = knowledge.bundle.own_names().is_named_guest();
    Ok(is_guest.then(|| knowledge.unplaced_claims()).transpose()?.and_then(|all| unplaced_warning(&all)))
}

fn unplaced_warning(claims: &[Standing]) -> Option<Warning> {
    (!claims.is_empty()).then(|| {
        Code::NotChecked.says(format!(
            "Not applied here, because no source name is recorded: {}. To record one, run `git ctx claim edit ID --paths …` in the claim's repository.",
            listed(claims)
        ))
    })
}

fn refuse_if_approved(reading: &Reading<'_>, mut lost: Vec<Standing>, remedy: &str) -> Result<()> {
    lost.retain(|standing| standing.reviews.is_approved());
    if lost.is_empty() || reading.policy()?.is_none() {
        return Ok(());
    }
    Err(Error::failure("approved claims would no longer apply to this repository, and nothing was written")
        .because(format!("the review policy protects {}", listed(&lost)))
        .hint(remedy))
}

fn listed(claims: &[Standing]) -> String {
    let ids = Vec::from_iter(claims.iter().take(MAX_NAMED).map(|standing| standing.claim.id.short()));
    let more = if claims.len() > ids.len() { ", …" } else { "" };
    format!("{} ({}{more})", count(claims.len(), "claim"), ids.join(", "))
}
