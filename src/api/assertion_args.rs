//! The flags that add an assertion to a claim, and the check that the assertion passes when it is written.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pinned_repo::OpenIndexes;
use super::writing::Writer;
use crate::git::{PathFilter, path};
use crate::knowledge::assertion::{Violation, compile, resolved_callee, resolved_target};
use crate::knowledge::format::{Assertion, AssertionTarget, Claim, MAX_CLAIM_BYTES, Rules};
use crate::knowledge::verdict::Cause;
use crate::message::error::{Error, Result};
use crate::message::quote::{code, count, size};
use crate::message::warning::{Code, Warning};

const MAX_RULES: usize = 100;
const MAX_EXCEPTIONS: usize = 5000;
const MAX_SHOWN: usize = 20;

// In an edit, a list that is not given keeps its value.
#[derive(Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[command(
    next_help_heading = "Assertions (checked on the claim's anchors, or else on its --paths; may be repeated)"
)]
pub struct AssertionArgs {
    /// Every anchor or file must contain a match of REGEX
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pub must_match: Vec<String>,
    /// No anchor or file may contain a match of REGEX
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pub never_match: Vec<String>,
    /// Every function in the anchors or files must reach SYMBOL within three calls
    #[arg(long, value_name = "SYMBOL")]
    pub must_call: Vec<String>,
    /// No anchor or file may import, call or mention TARGET: a symbol, a path glob, or an external package
    #[arg(long, value_name = "TARGET")]
    pub never_use: Vec<String>,
    /// The anchored symbol may be used only in files that match GLOB, and in tests
    #[arg(long, value_name = "GLOB")]
    pub only_used_from: Vec<String>,
    /// Record the lines that currently violate the assertion as known exceptions
    #[arg(long)]
    pub allow_existing: bool,
}

impl AssertionArgs {
    pub(super) fn is_given(&self) -> bool {
        self.allow_existing || self.lists().iter().any(|list| !list.is_empty())
    }

    pub(super) fn targets_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.must_call.iter_mut().chain(&mut self.never_use)
    }

    /// Adds the assertion to the claim, and fails if the code violates it.
    pub(super) fn applied_to(
        &self,
        mut claim: Claim,
        opened: &OpenIndexes<'_>,
        writer: Writer,
    ) -> Result<Claim> {
        if claim.assertion.is_none() && !self.is_given() {
            return Ok(claim);
        }
        let old = claim.assertion.take().unwrap_or_default();
        let rules = self.rules_over(old.rules, opened, writer)?;
        check_subjects(&claim, &rules, opened)?;
        let exceptions = if self.allow_existing { Vec::new() } else { old.exceptions };
        let assertion = Assertion { rules, exceptions };
        let draft = Claim { assertion: Some(assertion.clone()), ..claim.clone() }.sealed();
        let outcome = opened.knowledge.outcome(&*opened.knowledge.claim_state(draft)?, &assertion)?;

        if let Some(doubt) = outcome.doubts.iter().find(|doubt| doubt.cause != Cause::Inferred) {
            return Err(Error::failure("the assertion cannot be run, and nothing was written")
                .because(doubt.reason.clone()));
        }
        if !self.allow_existing && !outcome.violations.is_empty() {
            return Err(failure(&outcome.violations));
        }
        let existing = outcome.violations.iter().chain(&outcome.suspects).filter(|_| self.allow_existing);
        let exceptions: Vec<_> = existing.map(Violation::exception).chain(assertion.exceptions).collect();
        if exceptions.len() > MAX_EXCEPTIONS {
            return Err(Error::failure(format!(
                "there would be over {MAX_EXCEPTIONS} known exceptions, the limit"
            ))
            .hint("narrow the assertion or its --paths"));
        }
        Ok(Claim { assertion: Some(Assertion { exceptions, ..assertion }), ..claim })
    }

    /// Warns about a target that was treated as an external package, since it may be a mistyped symbol.
    pub(super) fn package_warning(&self, claim: &Claim) -> Option<Warning> {
        let targets = claim.assertion.iter().flat_map(|assertion| assertion.rules.targets());
        let mut guessed = targets.filter_map(|target| match target {
            AssertionTarget::Package(name) => self.never_use.iter().find(|given| *given == name),
            _ => None,
        });
        let name = guessed.next()?;
        Some(Code::NoMatch.with_message(format!(
            "{} is not a known symbol or path, so it is treated as an external package. Write {} to make that explicit.",
            code(name),
            code(&format!("package:{name}"))
        )))
    }

    fn lists(&self) -> [&Vec<String>; 5] {
        [&self.must_match, &self.never_match, &self.must_call, &self.never_use, &self.only_used_from]
    }

    fn rules_over(&self, old: Rules, opened: &OpenIndexes<'_>, writer: Writer) -> Result<Rules> {
        if self.lists().iter().map(|list| list.len()).sum::<usize>() > MAX_RULES {
            return Err(Error::usage(format!("there are over {MAX_RULES} assertion checks, the limit"))
                .hint("split the claim"));
        }
        let over = |old: Vec<String>, given: &[String], store: &dyn Fn(&str) -> Result<String>| match given {
            [] => Ok(old),
            _ => given.iter().map(|argument| store(argument)).collect(),
        };
        let pattern = |pattern: &str| checked_pattern(pattern, writer);
        let glob = |glob: &str| {
            let glob = path::from_argument(&writer.text("a path", glob)?)?;
            PathFilter::new(std::slice::from_ref(&glob)).map(|_| glob)
        };
        Ok(Rules {
            must_match: over(old.must_match, &self.must_match, &pattern)?,
            never_match: over(old.never_match, &self.never_match, &pattern)?,
            must_call: over(old.must_call, &self.must_call, &|name| {
                resolved_callee(opened.code.graph()?, &writer.text("the symbol", name)?)
            })?,
            never_use: over(old.never_use, &self.never_use, &|name| {
                resolved_target(opened.code.graph()?, &writer.text("the target", name)?)
            })?,
            only_used_from: over(old.only_used_from, &self.only_used_from, &glob)?,
        })
    }
}

/// The pattern is stored exactly as typed, since its white space matters.
fn checked_pattern(pattern: &str, writer: Writer) -> Result<String> {
    if pattern.is_empty() || pattern.len() > MAX_CLAIM_BYTES {
        return Err(Error::usage(format!("a pattern is empty or over {}, the limit", size(MAX_CLAIM_BYTES))));
    }
    writer.screen().check("a pattern", pattern)?;
    let invalid = |cause| {
        Error::usage("a pattern is not a valid regular expression")
            .cause(&cause)
            .hint(r"write a literal `(` as `\(`")
    };
    compile(pattern).map(|_| pattern.to_owned()).map_err(invalid)
}

fn check_subjects(claim: &Claim, rules: &Rules, opened: &OpenIndexes<'_>) -> Result<()> {
    let (message, hint) = if *rules == Rules::default() {
        ("--allow-existing needs an assertion", "add one, such as --never-match REGEX")
    } else if claim.anchors.is_empty() && !rules.only_used_from.is_empty() {
        ("--only-used-from needs the symbol or file that is used", "name it with --on")
    } else if claim.anchors.is_empty() && claim.paths.is_empty() {
        ("an assertion needs code to check", "add --on or --paths")
    } else if opened.knowledge.sources_of(claim).iter().any(|source| *source != opened.code.source) {
        ("an assertion can only check code in the source being read", "name the claim's source with --source")
    } else {
        return Ok(());
    };
    Err(Error::usage(message).hint(hint))
}

fn failure(violations: &[Violation]) -> Error {
    let shown =
        if violations.len() > MAX_SHOWN { format!("; the first {MAX_SHOWN} are") } else { String::new() };
    let line =
        |found: &Violation| format!("{}:{}: {} ({})", found.path, found.line, found.text, found.reason);
    Error::failure(format!(
        "the assertion fails at {}, and nothing was written{shown}",
        count(violations.len(), "line")
    ))
    .candidates(violations.iter().take(MAX_SHOWN).map(line).collect())
    .hint("fix the code, or add --allow-existing to record these as known exceptions")
}
