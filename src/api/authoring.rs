//! Adds a claim, and edits one by making its successor.

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reading::Opened;
use super::request::{Access, Operation};
use super::writing::{Authorship, Why, Writer, subject, unchanged};
use super::{Answer, Reading};
use crate::code::Code as SourceCode;
use crate::git::{PathFilter, path};
use crate::knowledge::format::{Claim, KINDS, OWN_SOURCE};
use crate::knowledge::{Change, ClaimRecord, Verdict};
use crate::message::error::{Error, Result};
use crate::message::quote::{self, count};
use crate::message::warning::{Code, Warning};

// In an edit, each that is left out stays as it is.
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
pub struct Parts {
    /// A symbol, or PATH[:A-B]; may be repeated
    #[arg(long = "on", value_name = "ANCHOR")]
    #[serde(default)]
    pub anchors: Vec<String>,
    /// A file, folder or glob that it applies to, whatever that holds; may be repeated
    #[arg(long, value_name = "GLOB")]
    #[serde(default)]
    pub paths: Vec<String>,
    /// The last four reach no agent until approved; a new claim's default is note
    #[arg(long, value_parser = kind_parser())]
    pub kind: Option<String>,
    /// Text of an anchor that bears it out; if it is not there, the claim needs approval
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub quote: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub authorship: Authorship,
}

/// Record a claim, pinned to the code that it describes
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[command(
    after_help = "Example:\n  git ctx claim add \"Never retried twice a day\" --on Payout.retry --kind invariant"
)]
pub struct Add {
    /// What is so
    pub text: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub parts: Parts,
}

/// Make a successor with other words or anchors
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = "Example:\n  git ctx claim edit 3f9a --text \"Retried at most three times\"")]
pub struct Edit {
    /// A claim's id, or its first digits
    pub id: String,
    /// The new words
    #[arg(long, allow_hyphen_values = true)]
    pub text: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub parts: Parts,
    #[command(flatten)]
    #[serde(flatten)]
    pub why: Why,
}

#[derive(Serialize)]
pub struct Authored {
    pub claim: ClaimRecord,
}

impl super::Request for Add {
    fn access(&self) -> Access {
        Access::Write
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        self.parts.anchors.iter_mut().collect()
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.parts.paths.iter_mut().collect()
    }
}

impl Operation for Add {
    type Response = Authored;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<Authored>> {
        let parts = &self.parts;
        let writer = parts.authorship.writer(reading);
        let draft = |Opened { code, knowledge, .. }: &Opened<'_>| {
            let blank = Claim { kind: "note".to_owned(), origin: writer.origin, ..Claim::default() };
            let claim = knowledge.finish(parts.laid_over(blank, Some(&self.text), reading, code, writer)?);
            Ok((knowledge.record(&knowledge.standing(claim.clone())?), claim))
        };
        let (record, claim) = reading.with_sources(draft)?;
        let mut has_reviews = false;
        let (after, is_new) = reading.write(|bundle| {
            has_reviews = bundle.has(&crate::knowledge::format::layout::reviews(&claim.id))?;
            let mut change = Change::new(subject("Add", &[&claim]));
            change.add_claim(bundle, &claim).map(|()| change)
        })?;
        // A new claim has no reviews or successors, so the bundle's index can wait for the next read.
        let record = if is_new && !has_reviews { record } else { stored_record(&after, &claim)? };
        Ok(authored(
            &after,
            record,
            [unchanged(is_new, "This claim is there already"), unmatched(reading, &parts.paths)?],
        ))
    }
}

impl super::Request for Edit {
    fn access(&self) -> Access {
        Access::Write
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        self.parts.anchors.iter_mut().collect()
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.parts.paths.iter_mut().collect()
    }
}

impl Operation for Edit {
    type Response = Authored;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<Authored>> {
        let parts = &self.parts;
        let writer = parts.authorship.writer(reading);
        if [&self.text, &parts.kind, &parts.quote].iter().all(|part| part.is_none())
            && parts.anchors.is_empty()
            && parts.paths.is_empty()
        {
            return Err(
                Error::usage("no change was given").hint("add --text, --on, --paths, --kind or --quote")
            );
        }
        let (old, successor) = reading.with_both(|Opened { code, knowledge, .. }| {
            let standing = knowledge.standing_of(&self.id)?;
            let edited =
                parts.laid_over(standing.claim.clone(), self.text.as_deref(), reading, code, writer)?;
            Ok((standing.claim.id.clone(), knowledge.edited(&standing, writer.author(reading), edited)?))
        })?;
        let message = writer.message(
            &format!("{} (was {})", subject("Edit to", &[&successor]), old.short()),
            self.why.message.as_deref(),
        )?;
        let (after, is_new) = reading.write(|bundle| {
            let mut change = Change::new(&message);
            change.add_claim(bundle, &successor).map(|()| change)
        })?;
        Ok(authored(
            &after,
            stored_record(&after, &successor)?,
            [unchanged(is_new, "The claim reads so already"), unmatched(reading, &parts.paths)?],
        ))
    }
}

impl Parts {
    fn laid_over(
        &self,
        mut claim: Claim,
        text: Option<&str>,
        reading: &Reading<'_>,
        code: &SourceCode<'_>,
        writer: Writer,
    ) -> Result<Claim> {
        if let Some(text) = text {
            claim.text = writer.text("the claim's text", text)?;
        }
        if let Some(quote) = &self.quote {
            claim.quote = Some(writer.text("the quote", quote)?);
        }
        if let Some(kind) = &self.kind {
            claim.kind = kind.to_owned();
        }
        if !self.anchors.is_empty() {
            claim.anchors = writer.anchors(reading, code, &self.anchors)?;
        }
        if !self.paths.is_empty() {
            PathFilter::new(&self.paths)?;
            claim.paths = self
                .paths
                .iter()
                .map(|glob| path::from_argument(&writer.text("a path", glob)?))
                .collect::<Result<_>>()?;
        }
        if !self.paths.is_empty() || claim.anchors.is_empty() && claim.id == Default::default() {
            claim.source = Some(code.source.clone()).filter(|source| source != OWN_SOURCE);
        }
        Ok(claim)
    }
}

pub(super) fn kind_parser() -> impl TypedValueParser<Value = String> {
    let values =
        KINDS.map(|(kind, _)| PossibleValue::new(kind).aliases((kind == "behaviour").then_some("behavior")));
    PossibleValuesParser::new(values).map(|kind| kind.replace("behavior", "behaviour"))
}

/// A glob may be meant for files to come, so this is no error.
pub(super) fn unmatched(reading: &Reading<'_>, globs: &[String]) -> Result<Option<Warning>> {
    let files = if globs.is_empty() { Vec::new() } else { reading.snapshot.reader().files("")? };
    let is_idle = |glob: &&String| {
        PathFilter::new(&[(*glob).clone()])
            .is_ok_and(|filter| files.iter().all(|file| !filter.accepts(&file.path)))
    };
    Ok(globs
        .iter()
        .find(is_idle)
        .map(|glob| Code::NoMatch.says(format!("No file of this commit is in {}.", quote::code(glob)))))
}

fn stored_record(reading: &Reading<'_>, claim: &Claim) -> Result<ClaimRecord> {
    reading.with_knowledge(|knowledge| Ok(knowledge.record(&knowledge.standing_of(claim.id.as_str())?)))
}

fn authored(
    reading: &Reading<'_>,
    claim: ClaimRecord,
    [unchanged, unmatched]: [Option<Warning>; 2],
) -> Answer<Authored> {
    let stale = claim.freshness.is_stale().then(|| {
        let command = quote::code(&format!("git ctx claim reconfirm {}", claim.id.short()));
        Code::StaleClaim.says(format!("Its code has changed. If it holds for today's code, run {command}."))
    });
    let warnings =
        [unchanged, unmatched, stale].into_iter().chain(clearance_warnings(std::slice::from_ref(&claim)));
    let warnings: Vec<_> = warnings.collect();
    reading.answer(Authored { claim }, warnings)
}

/// Says which of some claims that were just written reach no agent yet, and why.
pub(super) fn clearance_warnings(claims: &[ClaimRecord]) -> [Option<Warning>; 2] {
    let waiting: Vec<&ClaimRecord> =
        claims.iter().filter(|claim| claim.verdict == Verdict::AwaitsReview).collect();
    let review = match waiting[..] {
        [] => None,
        [only] => Some(format!(
            "No agent gets it until a person runs `git ctx review approve {} -m WHY`.",
            only.id.short()
        )),
        _ => Some(format!(
            "No agent gets {} of them until a person approves, with `git ctx review`.",
            waiting.len()
        )),
    };
    let misquoted = claims.iter().filter(|claim| claim.quote_found == Some(false)).count();
    let misquoted = (misquoted > 0).then(|| {
        Code::QuoteNotFound.says(format!(
            "The quote of {} is in none of its anchors, which makes it Tier 4.",
            count(misquoted, "claim")
        ))
    });
    [review.map(|message| Code::ReviewRequired.says(message)), misquoted]
}
