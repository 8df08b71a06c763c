//! Records decisions on claims and pages.

use std::collections::BTreeSet;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page_reviews::{self, PageRecord};
use super::policy_warnings::unsigned_warning;
use super::request::{Operation, OperationKind};
use super::review_writer::{ReviewWriter, UnsignedReview};
use super::withheld_warnings::owners_warning;
use super::writing::{SecretsArgs, subject};
use super::{Answer, PinnedRepo, Reviewer};
use crate::knowledge::format::{Claim, Decision, layout};
use crate::knowledge::{ClaimRecord, GateResult, Knowledge, KnowledgeEdit};
use crate::message::error::Result;
use crate::message::quote::count;
use crate::message::warning::{Code, Warning};

// The front end says which decision it is, as the command line does by the subcommand.
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
pub struct Decide {
    #[arg(skip = Decision::Comment)]
    pub decision: Decision,
    /// Claim ids, or prefixes of them. Under a review policy, also page names
    #[arg(value_name = "ID", required = true)]
    pub ids: Vec<String>,
    /// The reason for the decision, or the text of the comment
    #[arg(short, long, value_name = "WHY", allow_hyphen_values = true)]
    pub message: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub reviewer: Reviewer,
    #[command(flatten)]
    #[serde(flatten)]
    pub secrets: SecretsArgs,
}

#[derive(Serialize)]
pub struct Decided {
    pub decision: Decision,
    pub claims: Vec<ClaimRecord>,
    pub pages: Vec<PageRecord>,
}

/// What one decision is about, with a review for each.
#[derive(Default)]
struct Subjects {
    claims: Vec<Claim>,
    pages: Vec<String>,
    drafts: Vec<UnsignedReview>,
}

impl super::Request for Decide {
    fn access(&self) -> OperationKind {
        OperationKind::Write
    }
}

/// Writes one commit for all the ids, or nothing if any of them is unknown.
impl Operation for Decide {
    type Response = Decided;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Decided>> {
        let decision = self.decision;
        if !matches!(decision, Decision::Comment | Decision::Retire) {
            self.reviewer.require_person(repo)?;
        }
        let decider = self.reviewer.decider(repo, self.secrets.writer(repo), &self.message)?;
        let Subjects { claims, pages, drafts } =
            repo.with_knowledge(|knowledge| self.subjects(knowledge, &decider))?;
        let reviews = decider.finish(repo, drafts)?;
        let (after, _) = repo.write(|store| {
            let mut change =
                KnowledgeEdit::new(format!("{}\n\n{}", summary(decision, &claims, &pages), decider.note()));
            claims.iter().try_for_each(|claim| change.add_claim(store, claim))?;
            reviews.iter().try_for_each(|review| change.add_review(review)).map(|()| change)
        })?;
        let decided = after.with_knowledge(|knowledge| {
            let record = |claim: &Claim| knowledge.record(&knowledge.claim_state_by_id(claim.id.as_str())?);
            let page = |file: &String| page_reviews::state(knowledge, file).map(PageRecord::from);
            Ok(Decided {
                decision,
                claims: claims.iter().map(record).collect::<Result<_>>()?,
                pages: pages.iter().map(page).collect::<Result<_>>()?,
            })
        })?;
        let missing = decided.claims.iter().map(|claim| &claim.missing_owners);
        let missing = owners_warning(missing.chain(decided.pages.iter().map(|page| &page.missing_owners)));
        let stale = (decision == Decision::Approve).then(|| stale_warning(&decided.claims)).flatten();
        let is_unsigned =
            decision != Decision::Comment && reviews.iter().any(|review| review.signature.is_none());
        Ok(after.answer(decided, [stale, missing, is_unsigned.then(|| unsigned_warning(repo)).flatten()]))
    }
}

impl Decide {
    fn subjects(&self, knowledge: &Knowledge<'_>, decider: &ReviewWriter) -> Result<Subjects> {
        let (decision, mut subjects, mut states) = (self.decision, Subjects::default(), Vec::new());
        for argument in &self.ids {
            match knowledge.page_named(argument)? {
                Some(file) if subjects.pages.contains(&file) => {}
                Some(file) => {
                    let page = page_reviews::state(knowledge, &file)?;
                    decider.may_withdraw(decision.dismisses() && page.reviews.is_approved())?;
                    subjects.drafts.push(decider.draft(knowledge, &page.id, page.owned(), decision)?);
                    subjects.pages.push(file);
                }
                None => states.push(knowledge.claim_state_by_id(argument)?),
            }
        }
        for position in 0..states.len() {
            states.extend(match decision {
                Decision::Retire => knowledge.retired_with(&states[position])?,
                Decision::Reject => knowledge.rejected_with(&states[position])?,
                _ => Vec::new(),
            });
        }
        let mut seen = BTreeSet::new();
        for state in states.iter().filter(|state| seen.insert(&state.claim.id)) {
            let claim = &state.claim;
            decider.may_withdraw(decision.dismisses() && state.reviews.was_approved())?;
            subjects.drafts.push(decider.draft(knowledge, &claim.id, claim.into(), decision)?);
            subjects.claims.push(knowledge.stored_version(claim)?);
        }
        Ok(subjects)
    }
}

/// The first line of the commit's message.
fn summary(decision: Decision, claims: &[Claim], pages: &[String]) -> String {
    let verb = match decision {
        Decision::Comment => "Comment on",
        Decision::Approve => "Approve",
        Decision::Defer => "Defer",
        Decision::Reject => "Reject",
        Decision::Retire => "Retire",
    };
    match (claims, pages) {
        (_, []) => subject(verb, &Vec::from_iter(claims)),
        ([], [only]) => format!("{verb} page {}", layout::page_name(only)),
        ([], _) => format!("{verb} {}", count(pages.len(), "page")),
        _ => format!("{verb} {} and {}", count(claims.len(), "claim"), count(pages.len(), "page")),
    }
}

fn stale_warning(approved: &[ClaimRecord]) -> Option<Warning> {
    let is_stale = |claim: &&ClaimRecord| {
        claim.gate_result == GateResult::Cleared && claim.can_be_reconfirmed && !claim.usable
    };
    let stale = approved.iter().filter(is_stale).count();
    (stale > 0).then(|| {
        Code::StaleClaim.with_message(format!(
            "The code of {} has changed. `git ctx claim reconfirm` anchors a claim to the current code.",
            count(stale, "claim")
        ))
    })
}
