//! What every write shares: who makes it, the checks on what they typed, and the events of a review.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Reading;
use super::request::one_of;
use crate::code::Code as SourceCode;
use crate::extract::text::{one_line, tidy};
use crate::knowledge::anchoring::Anchoring;
use crate::knowledge::format::{Anchor, Claim, Decision, MAX_CLAIM_BYTES, Origin, Review};
use crate::knowledge::{Knowledge, Screen};
use crate::message::error::{Error, Result};
use crate::message::quote::{count, shorten, size};
use crate::message::warning::{Code, Warning};

const MAX_ANCHORS: usize = 100;
const MAX_SUMMARY_BYTES: usize = 100;

#[derive(Clone, Copy, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Secrets {
    /// Store text even if it looks like an access token or a private key
    #[arg(long)]
    pub allow_secrets: bool,
}

#[derive(Clone, Copy, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct Authorship {
    /// Who says so [default: human in a terminal, else agent]
    #[arg(long, value_parser = one_of(&[Origin::Human, Origin::Agent], Origin::name))]
    pub origin: Option<Origin>,
    #[command(flatten)]
    #[serde(flatten)]
    pub secrets: Secrets,
}

// For a write that needs no reason.
#[derive(Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct Why {
    /// Why, for the log
    #[arg(short, long, value_name = "WHY", allow_hyphen_values = true)]
    pub message: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Writer {
    pub origin: Origin,
    allows_secrets: bool,
}

/// Who decides, and why.
#[derive(Clone, Copy)]
pub(super) struct Reason<'a> {
    /// `None` means git's user, or an agent that acts for them.
    pub reviewer: Option<&'a str>,
    pub rationale: &'a str,
}

/// A [`Reason`] that has been checked.
pub(super) struct Signature {
    reviewer: String,
    rationale: String,
    time: String,
}

impl Secrets {
    pub(super) fn writer(self, reading: &Reading<'_>) -> Writer {
        Writer { origin: reading.caller, allows_secrets: self.allow_secrets }
    }
}

impl Authorship {
    /// Only code can be the origin of a mined claim.
    pub(super) fn writer(self, reading: &Reading<'_>) -> Writer {
        let origin = self.origin.filter(|&origin| origin != Origin::Mined).unwrap_or(reading.caller);
        Writer { origin, ..self.secrets.writer(reading) }
    }
}

/// Whoever is not known to be a person must name the one who decided.
pub(super) fn require_reviewer(reading: &Reading<'_>, reviewer: Option<&str>) -> Result<()> {
    if reviewer.is_some() || reading.caller == Origin::Human {
        return Ok(());
    }
    Err(Error::usage("a review is a person's decision, and stdin is not a terminal")
        .hint("name the person who decided with --reviewer NAME"))
}

impl Writer {
    pub(super) fn screen(self) -> Screen {
        Screen { allows_secrets: self.allows_secrets }
    }

    pub(super) fn anchoring(self, reading: &Reading<'_>) -> Anchoring {
        Anchoring { refuses_edited_files: reading.stands_for_checkout, screen: self.screen() }
    }

    /// Text that a user typed, fit to be stored. `what` names it.
    pub(super) fn text(self, what: &str, text: &str) -> Result<String> {
        if text.len() > MAX_CLAIM_BYTES {
            return Err(Error::usage(format!("{what} is over {}, the limit", size(MAX_CLAIM_BYTES)))
                .hint("put a long text in a page"));
        }
        let text = tidy(text);
        if text.is_empty() {
            return Err(Error::usage(format!("{what} is empty, and nothing was written")));
        }
        self.screen().check(what, &text).map(|()| text)
    }

    pub(super) fn anchors(
        self,
        reading: &Reading<'_>,
        code: &SourceCode<'_>,
        arguments: &[String],
    ) -> Result<Vec<Anchor>> {
        reading.refuse_pages()?;
        if arguments.len() > MAX_ANCHORS {
            return Err(
                Error::usage(format!("there are over {MAX_ANCHORS} anchors, the limit")).hint("use --paths")
            );
        }
        let anchoring = self.anchoring(reading);
        arguments.iter().map(|argument| anchoring.of_argument(code, argument)).collect()
    }

    pub(super) fn sign(self, reading: &Reading<'_>, reason: Reason<'_>) -> Result<Signature> {
        let rationale = self.text("the rationale", reason.rationale).map_err(|error| match error.hint {
            None => error.hint("say why with -m"),
            Some(_) => error,
        })?;
        let identity = reading.repository.identity()?;
        let reviewer = match reason.reviewer {
            Some(name) => one_line(&self.text("the reviewer's name", name)?),
            None if self.origin == Origin::Human => identity.name,
            None => format!("an agent of {}", identity.name),
        };
        Ok(Signature { reviewer, rationale, time: identity.time })
    }

    /// A commit message, with the user's reason if they gave one.
    pub(super) fn message(self, subject: &str, why: Option<&str>) -> Result<String> {
        let why = why.map(|why| self.text("the reason", why)).transpose()?;
        Ok(format!("{subject}\n\n{}", why.unwrap_or_default()))
    }
}

impl Signature {
    /// It has seen the events that the pinned bundle has, so one that arrives meanwhile is not overridden.
    pub fn review(&self, knowledge: &Knowledge<'_>, claim: &Claim, decision: Decision) -> Review {
        Review {
            id: String::new(),
            claim: claim.id.clone(),
            decision,
            reviewer: self.reviewer.clone(),
            rationale: self.rationale.clone(),
            time: self.time.clone(),
            seen: knowledge.catalog.reviews(&claim.id).events.into_iter().map(|event| event.id).collect(),
        }
        .sealed()
    }

    pub fn note(&self) -> String {
        format!("{}\n\nReviewer: {}", self.rationale, self.reviewer)
    }
}

/// The first line of a commit message.
pub(super) fn subject(verb: &str, claims: &[&Claim]) -> String {
    match claims {
        [only] => {
            format!("{verb} claim {}: {}", only.id.short(), shorten(&one_line(&only.text), MAX_SUMMARY_BYTES))
        }
        _ => format!("{verb} {}", count(claims.len(), "claim")),
    }
}

pub(super) fn unchanged(is_new: bool, why: &str) -> Option<Warning> {
    (!is_new).then(|| Code::Unchanged.says(format!("{why}, so nothing was written.")))
}
