//! What all writes share: their origin, and the validation of user input.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PinnedRepo;
use super::request::one_of;
use crate::code::Code as SourceCode;
use crate::extract::text::{one_line, tidy};
use crate::knowledge::SecretScanner;
use crate::knowledge::anchor_builder::AnchorBuilder;
use crate::knowledge::format::{Anchor, Claim, MAX_CLAIM_BYTES, Origin};
use crate::message::error::{Error, Result};
use crate::message::quote::{count, shorten, size};
use crate::message::warning::{Code, Warning};

const MAX_ANCHORS: usize = 100;
const MAX_SUMMARY_BYTES: usize = 100;

#[derive(Clone, Copy, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SecretsArgs {
    /// Store text even if it looks like an access token or a private key
    #[arg(long)]
    pub allow_secrets: bool,
}

#[derive(Clone, Copy, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct OriginArgs {
    /// Who the author is [default: human in a terminal, otherwise agent]
    #[arg(long, value_parser = one_of(&[Origin::Human, Origin::Agent], Origin::name))]
    pub origin: Option<Origin>,
    #[command(flatten)]
    #[serde(flatten)]
    pub secrets: SecretsArgs,
}

// For a write whose reason is optional.
#[derive(Clone, Default, Args, Serialize, Deserialize, JsonSchema)]
pub struct MessageArgs {
    /// The reason for the change, shown by `git ctx log`
    #[arg(short, long, value_name = "WHY", allow_hyphen_values = true)]
    pub message: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Writer {
    pub origin: Origin,
    allows_secrets: bool,
}

impl SecretsArgs {
    pub(super) fn writer(self, repo: &PinnedRepo<'_>) -> Writer {
        Writer { origin: repo.caller, allows_secrets: self.allow_secrets }
    }
}

impl OriginArgs {
    /// Only code can be the origin of a mined claim.
    pub(super) fn writer(self, repo: &PinnedRepo<'_>) -> Writer {
        let origin = self.origin.filter(|&origin| origin != Origin::Mined).unwrap_or(repo.caller);
        Writer { origin, ..self.secrets.writer(repo) }
    }
}

impl Writer {
    pub(super) fn with_origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    pub(super) fn screen(self) -> SecretScanner {
        SecretScanner { allows_secrets: self.allows_secrets }
    }

    pub(super) fn anchoring(self, repo: &PinnedRepo<'_>) -> AnchorBuilder {
        AnchorBuilder { refuses_edited_files: repo.stands_for_checkout, screen: self.screen() }
    }

    /// Validates and tidies user input for storage. `what` names it in errors.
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
        repo: &PinnedRepo<'_>,
        code: &SourceCode<'_>,
        arguments: &[String],
    ) -> Result<Vec<Anchor>> {
        repo.refuse_pages()?;
        if arguments.len() > MAX_ANCHORS {
            return Err(
                Error::usage(format!("there are over {MAX_ANCHORS} anchors, the limit")).hint("use --paths")
            );
        }
        let anchoring = self.anchoring(repo);
        arguments.iter().map(|argument| anchoring.of_argument(code, argument)).collect()
    }

    /// A commit message, with the user's reason if they gave one.
    pub(super) fn message(self, subject: &str, why: Option<&str>) -> Result<String> {
        let why = why.map(|why| self.text("the reason", why)).transpose()?;
        Ok(format!("{subject}\n\n{}", why.unwrap_or_default()))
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
    (!is_new).then(|| Code::Unchanged.with_message(format!("{why}, so nothing was written.")))
}
