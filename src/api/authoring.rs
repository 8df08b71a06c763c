//! Adds a claim, and edits one by making its successor.

use serde::Serialize;

use super::writing::{Writer, subject, unchanged};
use super::{Answer, Reading};
use crate::error::{Error, Result};
use crate::git::{PathFilter, path};
use crate::knowledge::format::{Claim, OWN_SOURCE};
use crate::knowledge::{Change, ClaimRecord, Knowledge, Verdict};
use crate::quote::{self, count};
use crate::warning::{Code, Warning};

/// The parts of a claim. In an edit, each that is left out stays as it is.
pub struct Parts<'a> {
    pub text: Option<&'a str>,
    pub anchors: &'a [String],
    pub paths: &'a [String],
    pub kind: Option<&'a str>,
    pub quote: Option<&'a str>,
}

#[derive(Serialize)]
pub struct Authored {
    pub claim: ClaimRecord,
}

pub fn add(reading: &Reading<'_>, writer: Writer, parts: &Parts<'_>) -> Result<Answer<Authored>> {
    let draft = |knowledge: &Knowledge<'_>| {
        let blank = Claim { kind: "note".to_owned(), origin: writer.origin, ..Claim::default() };
        let claim = knowledge.finish(parts.laid_over(blank, reading, knowledge, writer)?);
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
        [unchanged(is_new, "This claim is there already"), unmatched(reading, parts.paths)?],
    ))
}

pub fn edit(
    reading: &Reading<'_>,
    writer: Writer,
    id: &str,
    parts: &Parts<'_>,
    why: Option<&str>,
) -> Result<Answer<Authored>> {
    if parts.text.or(parts.kind).or(parts.quote).is_none()
        && parts.anchors.is_empty()
        && parts.paths.is_empty()
    {
        return Err(Error::usage("no change was given").hint("add --text, --on, --paths, --kind or --quote"));
    }
    let (old, successor) = reading.with_knowledge(|knowledge| {
        let standing = knowledge.standing_of(id)?;
        let edited = parts.laid_over(standing.claim.clone(), reading, knowledge, writer)?;
        Ok((standing.claim.id.clone(), knowledge.edited(&standing, writer.author(reading), edited)?))
    })?;
    let message =
        writer.message(&format!("{} (was {})", subject("Edit to", &[&successor]), old.short()), why)?;
    let (after, is_new) = reading.write(|bundle| {
        let mut change = Change::new(&message);
        change.add_claim(bundle, &successor).map(|()| change)
    })?;
    Ok(authored(
        &after,
        stored_record(&after, &successor)?,
        [unchanged(is_new, "The claim reads so already"), unmatched(reading, parts.paths)?],
    ))
}

impl Parts<'_> {
    fn laid_over(
        &self,
        mut claim: Claim,
        reading: &Reading<'_>,
        knowledge: &Knowledge<'_>,
        writer: Writer,
    ) -> Result<Claim> {
        if let Some(text) = self.text {
            claim.text = writer.text("the claim's text", text)?;
        }
        if let Some(quote) = self.quote {
            claim.quote = Some(writer.text("the quote", quote)?);
        }
        if let Some(kind) = self.kind {
            claim.kind = kind.to_owned();
        }
        if !self.anchors.is_empty() {
            claim.anchors = writer.anchors(reading, knowledge, self.anchors)?;
        }
        if !self.paths.is_empty() {
            PathFilter::new(self.paths)?;
            claim.paths = self
                .paths
                .iter()
                .map(|glob| path::from_argument(&writer.text("a path", glob)?))
                .collect::<Result<_>>()?;
        }
        if !self.paths.is_empty() || claim.anchors.is_empty() && claim.id == Default::default() {
            claim.source = Some(knowledge.code.source.clone()).filter(|source| source != OWN_SOURCE);
        }
        Ok(claim)
    }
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
