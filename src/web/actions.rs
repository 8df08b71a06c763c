//! Runs the write that a submitted form asks for, and chooses the screen to redirect to.

use super::form::{Action, Form};
use super::notices::Notice;
use super::screens::ScreenContext;
use super::url::{Commits, Screen, ScreenUrl, given};
use crate::api::claim_edits::{Add, AssertionArgs, ClaimArgs, Edit, WrittenClaim};
use crate::api::page_edits::{Cite, Cited, Target};
use crate::api::reconfirm::{self, Reconfirmed};
use crate::api::review::Decide;
use crate::api::{
    Answer, ClaimRecord, ClaimStatus, Decision, MessageArgs, Operation, OriginArgs, SecretsArgs, claims,
};
use crate::extract::text::one_line;
use crate::knowledge::format::layout::Role;
use crate::message::error::{Error, Result};
use crate::message::quote::{count, shorten, visible};
use crate::message::warning::Code;
use crate::render::{claims_and_pages, past_tense};

const MAX_QUOTED_BYTES: usize = 80;

/// A summary of the write, and the claim that it created.
struct Done {
    summary: String,
    successor: Option<String>,
}

pub fn perform(visit: &ScreenContext<'_>) -> Result<(ScreenUrl, Notice)> {
    visit.repo.fail_if_code_missing()?;
    let action =
        visit.form.action.ok_or_else(|| Error::usage("no action was chosen, and nothing was written"))?;
    let Answer { pins, mut warnings, body: Done { summary, successor } } = match action {
        Action::Approve => decide(visit, Decision::Approve),
        Action::Reject => decide(visit, Decision::Reject),
        Action::Retire => decide(visit, Decision::Retire),
        Action::Defer => decide(visit, Decision::Defer),
        Action::Comment => decide(visit, Decision::Comment),
        Action::Reconfirm => reconfirm(visit),
        Action::Edit => edit(visit),
        Action::Add => add(visit),
        Action::Cite => reconfirm_section(visit),
    }?;
    if matches!(action, Action::Add | Action::Edit) {
        // These name a command, where the next screen has a button.
        warnings.retain(|warning| ![Code::ReviewRequired, Code::StaleClaim].contains(&warning.code));
    }
    let (here, form) = (visit.address.at(Commits::of(&pins)), visit.form);
    let next = match (here.screen, action) {
        (_, Action::Add) => here.of_id(Screen::Claim, &successor.unwrap_or_default()),
        (_, Action::Comment | Action::Cite) => here,
        (Screen::Review, _) if action != Action::Edit => {
            here.with(|query| query.id = if form.ids.is_empty() { form.next.clone() } else { String::new() })
        }
        _ => here.with(|query| query.id = successor.unwrap_or(query.id.clone())),
    };
    Ok((next, Notice::Done { summary, warnings }))
}

fn decide(visit: &ScreenContext<'_>, decision: Decision) -> Result<Answer<Done>> {
    let (form, reviewer) = (visit.form, visit.reviewer.clone());
    let request = Decide {
        decision,
        ids: subjects(form),
        message: reason(form)?,
        reviewer,
        secrets: SecretsArgs::default(),
    };
    Ok(request.run(visit.repo)?.map(|decided| Done {
        summary: format!("{} {}", past_tense(decision), named(&decided.claims, decided.pages.len())),
        successor: None,
    }))
}

/// Reconfirming a claim in the web UI counts as a review, so the successor is approved too.
fn reconfirm(visit: &ScreenContext<'_>) -> Result<Answer<Done>> {
    let form = visit.form;
    if form.ids.iter().any(|id| Role::of(id) == Role::Page) {
        return Err(Error::usage("a page cannot be reconfirmed, and nothing was written")
            .hint("select pages and stale claims separately"));
    }
    let request = reconfirm::Request {
        ids: subjects(form),
        anchors: Vec::from_iter(given(&form.anchor).filter(|_| form.ids.is_empty()).map(str::to_owned)),
        approve: true,
        why: MessageArgs { message: Some(reason(form)?) },
        reviewer: visit.reviewer.clone(),
        ..Default::default()
    };
    Ok(request.run(visit.repo)?.map(|Reconfirmed { claims, .. }| {
        let is_approved =
            |claim: &ClaimRecord| claim.status == ClaimStatus::Approved || !claim.missing_owners.is_empty();
        let (claims, edits): (Vec<_>, Vec<_>) = claims.into_iter().partition(is_approved);
        let mut summary = format!("Reconfirmed and approved {}", named(&claims, 0));
        if !edits.is_empty() {
            summary += &format!(" Re-anchored, but not approved: {}.", count(edits.len(), "edit"));
        }
        Done { summary, successor: claims.first().map(|claim| claim.id.as_str().to_owned()) }
    }))
}

/// A form sends every field, and an edit takes only those that differ from what was shown.
fn edit(visit: &ScreenContext<'_>) -> Result<Answer<Done>> {
    let form = visit.form;
    let old = claims::Show { id: form.id.clone() }.run(visit.repo)?.body.claim;
    let changed =
        |typed: &String, shown: &str| (typed.trim() != visible(shown).trim()).then(|| typed.clone());
    let request = Edit {
        id: form.id.clone(),
        text: changed(&form.text, &old.text),
        parts: ClaimArgs {
            anchors: Vec::from_iter(given(&form.anchor).map(str::to_owned)),
            paths: Vec::new(),
            kind: changed(&form.kind, &old.kind),
            quote: changed(&form.quote, old.quote.as_deref().unwrap_or_default()),
            origin_args: OriginArgs::default(),
        },
        why: MessageArgs { message: given(&form.reason).map(str::to_owned) },
        assertion: AssertionArgs { allow_existing: form.allow_existing, ..AssertionArgs::default() },
        no_assertion: false,
    };
    Ok(request.run(visit.repo)?.map(|edited| authored("Saved the edit as claim", &edited)))
}

fn add(visit: &ScreenContext<'_>) -> Result<Answer<Done>> {
    let (form, path) = (visit.form, &visit.address.query.path);
    let (first, last) = (given(&form.first_line), given(&form.last_line));
    let anchor = match first.or(last).zip(last.or(first)) {
        Some((first, last)) => format!("{path}:{first}-{last}"),
        None => path.clone(),
    };
    let parts = ClaimArgs {
        anchors: vec![anchor],
        paths: Vec::new(),
        kind: given(&form.kind).map(str::to_owned),
        quote: None,
        origin_args: OriginArgs::default(),
    };
    let request = Add { text: form.text.clone(), parts, assertion: AssertionArgs::default(), propose: false };
    Ok(request.run(visit.repo)?.map(|added| authored("Added claim", &added)))
}

fn reconfirm_section(visit: &ScreenContext<'_>) -> Result<Answer<Done>> {
    let form = visit.form;
    let why = MessageArgs { message: given(&form.reason).map(str::to_owned) };
    let target = Target { page: form.id.clone(), why, origin_args: OriginArgs::default() };
    let request = Cite {
        target,
        section: form.section.clone(),
        anchors: Vec::new(),
        add: false,
        reconfirm: true,
        clear: false,
    };
    let done = |cited: Cited| Done {
        summary: format!("Reconfirmed the section {}.", cited.section),
        successor: None,
    };
    Ok(request.run(visit.repo)?.map(done))
}

/// The number of claims and pages, with the claim's text if there is only one.
fn named(claims: &[ClaimRecord], pages: usize) -> String {
    match claims {
        [only] if pages == 0 => format!("1 claim: “{}”", shorten(&one_line(&only.text), MAX_QUOTED_BYTES)),
        _ => format!("{}.", claims_and_pages(claims.len(), pages)),
    }
}

fn authored(lead: &str, WrittenClaim { claim, .. }: &WrittenClaim) -> Done {
    Done { summary: format!("{lead} {}.", claim.id.short()), successor: Some(claim.id.as_str().to_owned()) }
}

fn subjects(form: &Form) -> Vec<String> {
    if form.ids.is_empty() { vec![form.id.clone()] } else { form.ids.clone() }
}

fn reason(form: &Form) -> Result<String> {
    given(&form.reason)
        .map(str::to_owned)
        .ok_or_else(|| Error::usage("a decision needs a reason, and nothing was written"))
}
