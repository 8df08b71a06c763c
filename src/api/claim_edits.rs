//! `claim add` and `claim edit`. Claims are immutable, so an edit creates a successor.

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use super::assertion_args::AssertionArgs;
use super::pinned_repo::OpenIndexes;
use super::proposals::propose;
use super::request::{Operation, OperationKind};
use super::withheld_warnings::withheld_warnings;
use super::writing::{MessageArgs, OriginArgs, Writer, subject, unchanged};
use super::{Answer, PinnedRepo};
use crate::code::Code as SourceCode;
use crate::codec::is_default;
use crate::extract::lines::Lines;
use crate::git::{PathFilter, path};
use crate::knowledge::format::{Anchor, Claim, KINDS, OWN_SOURCE, Origin};
use crate::knowledge::related_claims::RelatedClaim;
use crate::knowledge::verdict::{Cause, ClaimTerms, lines_rested_on};
use crate::knowledge::{ClaimRecord, Knowledge, KnowledgeEdit, cited_text};
use crate::message::error::{Error, Result};
use crate::message::quote;
use crate::message::warning::{Code, Warning};

const MAX_LINE_BYTES: usize = 200;

// In an edit, a field that is not given keeps its value.
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
pub struct ClaimArgs {
    /// Anchor the claim to this symbol, file or line range (PATH:A-B); may be repeated
    #[arg(long = "on", value_name = "ANCHOR")]
    #[serde(default)]
    pub anchors: Vec<String>,
    /// Apply the claim to this file, directory or glob, regardless of edits to the contents; may be repeated
    #[arg(long, value_name = "GLOB")]
    #[serde(default)]
    pub paths: Vec<String>,
    /// The claim's category; note by default for a new claim. Claims of kind architecture, workflow, safety or
    /// invariant need approval before agents get them
    #[arg(long, value_parser = kind_parser())]
    pub kind: Option<String>,
    /// Text from the anchored code that supports the claim. If it is not found there, the claim needs approval
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub quote: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub origin_args: OriginArgs,
}

/// Record a claim, anchored to the code that it describes
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[command(
    after_help = "Example:\n  git ctx claim add \"Never retried twice a day\" --on Payout.retry --kind invariant\n  git ctx claim add \"Views never touch the database\" --paths shop/views --never-use shop/db"
)]
pub struct Add {
    /// The statement to record about the code
    pub text: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub parts: ClaimArgs,
    #[command(flatten)]
    #[serde(flatten)]
    pub assertion: AssertionArgs,
    /// Write the claim to a file in .ctx/proposals, to commit with a pull request, instead of to the knowledge base
    #[arg(long)]
    #[serde(default, skip_serializing_if = "is_default")]
    pub propose: bool,
}

/// Create a new version of a claim, with different text, anchors or assertions
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = "Example:\n  git ctx claim edit 3f9a --text \"Retried at most three times\"")]
pub struct Edit {
    /// A claim's id, or a prefix of it
    pub id: String,
    /// The new text
    #[arg(long, allow_hyphen_values = true)]
    pub text: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub parts: ClaimArgs,
    #[command(flatten)]
    #[serde(flatten)]
    pub why: MessageArgs,
    #[command(flatten)]
    #[serde(flatten)]
    pub assertion: AssertionArgs,
    /// Remove the claim's assertion. Any assertion flags that you also give start a new one
    #[arg(long)]
    #[serde(default)]
    pub no_assertion: bool,
}

#[derive(Serialize)]
pub struct WrittenClaim {
    pub claim: ClaimRecord,
    /// For a claim with no matching quote and no assertion: the lines that it is assumed to depend on.
    pub rests_on: Vec<SupportingLines>,
    pub related: Vec<RelatedClaim>,
    /// The file that a proposal was written to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

/// The lines of one anchor.
#[derive(Serialize)]
pub struct SupportingLines {
    pub anchor: String,
    /// Whether the claim depends on the whole anchor. If so, `lines` is empty.
    pub whole: bool,
    pub lines: Vec<Line>,
}

#[derive(Serialize)]
pub struct Line {
    pub path: String,
    pub line: u32,
    pub text: String,
}

impl super::Request for Add {
    fn access(&self) -> OperationKind {
        OperationKind::Write
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        self.parts.anchors.iter_mut().chain(self.assertion.targets_mut()).collect()
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.parts.paths.iter_mut().chain(&mut self.assertion.only_used_from).collect()
    }
}

impl Operation for Add {
    type Response = WrittenClaim;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<WrittenClaim>> {
        let parts = &self.parts;
        let writer = parts.origin_args.writer(repo);
        let (claim, draft) =
            repo.with_code_and_knowledge(|opened @ OpenIndexes { code, knowledge, .. }| {
                let blank = Claim { kind: "note".to_owned(), origin: writer.origin, ..Claim::default() };
                let claim = parts.applied_to(blank, Some(&self.text), repo, code, writer)?;
                let claim = knowledge.finish(self.assertion.applied_to(claim, opened, writer)?);
                Ok((claim.clone(), WrittenClaim::of(knowledge, claim, repo.caller)?))
            })?;
        let warnings =
            |is_new| [unchanged(is_new, "This claim already exists"), self.assertion.package_warning(&claim)];
        if self.propose {
            let file = propose(repo, &claim)?;
            let warnings = warnings(file.is_some());
            let claim = ClaimRecord { proposal: file.is_some(), ..draft.claim };
            return Ok(WrittenClaim { claim, file, ..draft }.answer(repo, warnings));
        }
        let (after, is_new) = repo.write(|store| {
            let mut change = KnowledgeEdit::new(subject("Add", &[&claim]));
            change.add_claim(store, &claim).map(|()| change)
        })?;
        // The draft has everything to report about a new claim, so the knowledge index need not be updated yet.
        let authored =
            if is_new && !draft.claim.proposal { draft } else { WrittenClaim::of_stored(&after, &claim)? };
        Ok(authored.answer(&after, warnings(is_new)))
    }
}

impl super::Request for Edit {
    fn access(&self) -> OperationKind {
        OperationKind::Write
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        self.parts.anchors.iter_mut().chain(self.assertion.targets_mut()).collect()
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.parts.paths.iter_mut().chain(&mut self.assertion.only_used_from).collect()
    }
}

impl Operation for Edit {
    type Response = WrittenClaim;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<WrittenClaim>> {
        let parts = &self.parts;
        let writer = parts.origin_args.writer(repo);
        let has_subjects = !parts.anchors.is_empty() || !parts.paths.is_empty();
        let says_more = [&self.text, &parts.kind, &parts.quote].iter().any(|part| part.is_some())
            || self.assertion.is_given()
            || self.no_assertion;
        if !has_subjects && !says_more {
            return Err(Error::usage("no change was given")
                .hint("add --text, --on, --paths, --kind, --quote or an assertion"));
        }
        let (old, successor) =
            repo.with_code_and_knowledge(|opened @ OpenIndexes { code, knowledge, .. }| {
                let state = knowledge.claim_state_by_id(&self.id)?;
                let mut edited =
                    parts.applied_to(state.claim.clone(), self.text.as_deref(), repo, code, writer)?;
                edited.assertion.take_if(|_| self.no_assertion);
                if has_subjects || self.assertion.is_given() {
                    edited = self.assertion.applied_to(edited, opened, writer)?;
                }
                // Changing only a claim's anchors or paths keeps its origin.
                let origin = if says_more || parts.origin_args.origin.is_some() {
                    writer.origin
                } else {
                    edited.origin
                };
                Ok((state.claim.id.clone(), knowledge.edited(&state, origin, edited)?))
            })?;
        let message = writer.message(
            &format!("{} (was {})", subject("Edit to", &[&successor]), old.short()),
            self.why.message.as_deref(),
        )?;
        let (after, is_new) = repo.write(|store| {
            let mut change = KnowledgeEdit::new(&message);
            change.add_claim(store, &successor).map(|()| change)
        })?;
        let warnings =
            [unchanged(is_new, "The edit changes nothing"), self.assertion.package_warning(&successor)];
        Ok(WrittenClaim::of_stored(&after, &successor)?.answer(&after, warnings))
    }
}

impl WrittenClaim {
    /// An agent gets the ids of similar withheld claims, but not their text.
    fn of(knowledge: &Knowledge<'_>, claim: Claim, caller: Origin) -> Result<Self> {
        let mut related = knowledge.similar_to(&claim)?;
        if caller != Origin::Human {
            related
                .iter_mut()
                .for_each(|similar| similar.claim = similar.claim.clone().without_withheld_text());
        }
        let needs_showing = claim.quote_found != Some(true) && claim.assertion.is_none();
        let rests_on = claim
            .anchors
            .iter()
            .filter(|_| needs_showing)
            .filter_map(|anchor| SupportingLines::of(knowledge, &claim, anchor))
            .collect();
        Ok(Self { claim: knowledge.record(&knowledge.claim_state(claim)?)?, rests_on, related, file: None })
    }

    fn of_stored(repo: &PinnedRepo<'_>, claim: &Claim) -> Result<Self> {
        repo.with_knowledge(|knowledge| {
            Self::of(knowledge, knowledge.claim_state_by_id(claim.id.as_str())?.claim.clone(), repo.caller)
        })
    }

    fn answer(self, repo: &PinnedRepo<'_>, warnings: [Option<Warning>; 2]) -> Answer<Self> {
        let (claim, id) = (&self.claim, self.claim.id.short());
        let stale = claim.can_be_reconfirmed.then(|| {
            let command = quote::code(&format!("git ctx claim reconfirm {id}"));
            Code::StaleClaim.with_message(format!(
                "Its code has changed. If it holds for the current code, run {command}."
            ))
        });
        let inferred = claim.doubts.iter().any(|doubt| doubt.cause == Cause::Inferred).then(|| {
            let command = quote::code(&format!("git ctx claim edit {id} --allow-existing"));
            Code::UnresolvedRelations.with_message(format!(
                "Its assertion depends on an inferred relation. To accept that, run {command}."
            ))
        });
        // A glob may be meant for future files, so this is not an error.
        let unmatched = claim.unmatched_paths.first().map(|glob| no_file_warning(glob));
        let warnings = warnings.into_iter().chain([stale, inferred, unmatched]);
        let warnings: Vec<_> = warnings.chain(withheld_warnings(std::slice::from_ref(claim))).collect();
        repo.answer(self, warnings)
    }
}

impl SupportingLines {
    /// `None` if this clone lacks the cited text.
    fn of(knowledge: &Knowledge<'_>, claim: &Claim, anchor: &Anchor) -> Option<Self> {
        let text = Lines::new(cited_text(knowledge.code_at(anchor)?, anchor)?);
        let numbers = lines_rested_on(anchor, text.as_str(), &ClaimTerms::new(&claim.text, None));
        let line = |&line: &u32| {
            let text = text.line(line + 1 - anchor.start_line).trim_end();
            Line { path: anchor.path.clone(), line, text: quote::shorten(text, MAX_LINE_BYTES).into_owned() }
        };
        Some(Self {
            anchor: anchor.label(),
            whole: numbers.is_none(),
            lines: numbers.iter().flatten().map(line).collect(),
        })
    }
}

impl ClaimArgs {
    fn applied_to(
        &self,
        mut claim: Claim,
        text: Option<&str>,
        repo: &PinnedRepo<'_>,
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
            if KINDS.iter().all(|(known, _)| known != kind) {
                return Err(Error::usage(format!(
                    "`{kind}` is not a kind of claim, and nothing was written"
                )));
            }
            claim.kind = kind.to_owned();
        }
        if !self.anchors.is_empty() {
            claim.anchors = writer.anchors(repo, code, &self.anchors)?;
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
            claim.source = Some(code.recorded_as.clone()).filter(|source| source != OWN_SOURCE);
            let needs_mark = claim.source.is_none() && repo.store()?.own_names().is_unregistered_sharer();
            claim.root_commit =
                needs_mark.then(|| repo.repository.root_commit(code.reader.commit())).flatten();
        }
        Ok(claim)
    }
}

pub(super) fn kind_parser() -> impl TypedValueParser<Value = String> {
    let values =
        KINDS.map(|(kind, _)| PossibleValue::new(kind).aliases((kind == "behaviour").then_some("behavior")));
    PossibleValuesParser::new(values).map(|kind| kind.replace("behavior", "behaviour"))
}

pub(super) fn no_file_warning(glob: &str) -> Warning {
    Code::NoMatch.with_message(format!("No file in this commit matches {}.", quote::code(glob)))
}
