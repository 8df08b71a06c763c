//! Warnings about effects of a review policy that users may not expect.

use super::PinnedRepo;
use crate::git::Snapshot;
use crate::knowledge::Knowledge;
use crate::knowledge::policy::Policy;
use crate::message::error::Result;
use crate::message::quote::{code, count, first_few};
use crate::message::warning::{Code, Warning};

pub(super) fn ignored_rejection_warning(knowledge: &Knowledge<'_>) -> Result<Option<Warning>> {
    let ids = knowledge.revived()?;
    Ok((!ids.is_empty()).then(|| {
        Code::IgnoredDecision.with_message(format!(
            "Given to agents because the policy ignores the rejection or retirement: {} ({}). `git ctx claim show` says why; decide again.",
            count(ids.len(), "claim"),
            first_few(ids.iter().map(|id| id.short().to_owned()))
        ))
    }))
}

/// An unreviewed edit may have reconfirmed a section, or removed its anchors.
pub(super) fn waiting_pages_warning(knowledge: &Knowledge<'_>) -> Result<Option<Warning>> {
    let pages = knowledge.waiting_pages()?;
    Ok((!pages.is_empty()).then(|| {
        Code::ReviewRequired.with_message(format!(
            "Checked, but withheld until approved: {} ({}).",
            count(pages.len(), "page"),
            first_few(pages.iter().map(|page| code(&page.path)))
        ))
    }))
}

/// If the branch has edited the policy since `fork_point`, says which decisions that would change. `gated` is `own`
/// under the base's policy.
pub(super) fn policy_change_warning(
    own: &PinnedRepo<'_>,
    gated: &PinnedRepo<'_>,
    fork_point: &Snapshot,
) -> Result<Option<Warning>> {
    let identity = |policy: Option<Policy>| policy.as_ref().map(Policy::identity).transpose();
    if identity(own.policy()?)? == identity(Policy::of(fork_point).ok().flatten())? {
        return Ok(None);
    }
    let decisions = |repo: &PinnedRepo<'_>| repo.with_knowledge(|knowledge| knowledge.all_decisions());
    let (after, before) = (decisions(own)?, decisions(gated)?);
    let changed = Vec::from_iter(
        after.iter().zip(&before).filter(|(new, old)| new != old).map(|((id, _), _)| id.short().to_owned()),
    );
    let effect = match changed.len() {
        0 => "No claim's status would change.".to_owned(),
        all => format!(
            "The status of {} would change ({}).",
            count(all, "claim"),
            first_few(changed.into_iter())
        ),
    };
    Ok(Some(Code::PolicyChanged.with_message(format!(
        "This changes the review policy, its signers or its owners; the check used the base's policy. {effect}"
    ))))
}

/// For an unsigned decision on a branch from before the policy.
pub(super) fn unsigned_warning(repo: &PinnedRepo<'_>) -> Option<Warning> {
    let message = "The remote's default branch counts only signed decisions. Repeat this one with `--sign`.";
    Policy::of_team(repo.repository).ok().flatten().map(|_| Code::IgnoredDecision.with_message(message))
}
