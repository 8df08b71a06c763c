//! The request and response with which the command line forwards a query to a service. It is a separate JSON-RPC method
//! and not an MCP tool, so that its description costs a model no tokens.

use serde::{Deserialize, Serialize};

use crate::api::served::{self, RequestedPins, ServedRepo};
use crate::api::{OperationKind, PinnedRepo, Safety, SourceSet};
use crate::api::{pages, read};
use crate::index::Progress;
use crate::knowledge::format::PAGES_SOURCE;
use crate::message::error::{Error, ErrorKind, Result};
use crate::message::warning::Warning;
use crate::query::{Format, Printed, Query};

pub const METHOD: &str = "git-ctx/query";
const MAX_FILES: usize = 100;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub query: Query,
    pub format: Format,
    pub source: Option<String>,
    /// Used instead of `source`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub several: Option<SourceSet>,
    pub revision: Option<String>,
    /// The client's knowledge commit. If the response includes knowledge, the service must be at the same commit.
    pub knowledge: Option<String>,
    /// The subpath that the client has registered, if it has a knowledge base of its own. A response that contains only
    /// code then reports the client's knowledge commit.
    pub subpath: Option<String>,
    /// Warnings about the client's clone.
    pub warnings: Vec<Warning>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// The service cannot read what was requested. The client may still be able to fetch it.
    Declined(Failure),
    Answered {
        text: String,
        failure: Option<Failure>,
        packet: Option<String>,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Failure {
    is_usage: bool,
    message: String,
    causes: Vec<String>,
    candidates: Vec<String>,
    hint: Option<String>,
}

impl Request {
    pub fn answer(mut self, served: &ServedRepo, progress: Progress<'_>) -> Reply {
        let repo = match self.repo(served, progress) {
            Ok(repo) => repo,
            Err(error) => return Reply::Declined(error.into()),
        };
        let answer = self.query.answer(&repo, self.format);
        if let (Err(lack), false) =
            (repo.fail_if_code_missing(), self.query.access() == OperationKind::ReadKnowledge)
        {
            return Reply::Declined(lack.into());
        }
        match answer {
            Ok(Printed { text, failure, packet, .. }) => {
                Reply::Answered { text, failure: failure.map(Into::into), packet }
            }
            Err(error) => Reply::Answered { text: String::new(), failure: Some(error.into()), packet: None },
        }
    }

    fn repo<'s>(&mut self, served: &'s ServedRepo, progress: Progress<'s>) -> Result<PinnedRepo<'s>> {
        if let Query::Read(read::Request { files, .. }) | Query::ReadPages(pages::Read { pages: files }) =
            &self.query
            && files.ranges.len() > MAX_FILES
        {
            return Err(Error::usage(format!("a service reads at most {MAX_FILES} files at a time")));
        }
        let access = self.query.access();
        let keeps_own_pin = access == OperationKind::ReadCode
            && self.subpath.is_some()
            && self.several.is_none()
            && self.source.as_deref() != Some(PAGES_SOURCE);
        let requested = RequestedPins {
            source: self.source.as_deref(),
            several: self.several.as_ref().filter(|_| self.query.request().spans_sources()),
            revision: self.revision.as_deref(),
            knowledge: self.knowledge.as_deref().filter(|_| !keeps_own_pin),
            is_for_knowledge: access == OperationKind::ReadKnowledge,
        };
        let mut repo = served.repo(&requested, progress)?;
        if self.subpath.as_ref().is_some_and(|subpath| !repo.reads_pages() && subpath != repo.subpath()) {
            return Err(Error::failure("the service has this source registered with a different subpath")
                .hint("run `git ctx sync`, so that both have the same knowledge"));
        }
        if let Some(base) = self.query.request_mut().base_mut() {
            *base = served::allowed(&repo, base)?.to_string();
        }
        if keeps_own_pin {
            repo.pins.knowledge_commit = self.knowledge.clone();
        }
        let safety = Safety { network_used: true, hosted_service_used: true, ..Safety::default() };
        Ok(repo.after(safety, &self.warnings))
    }
}

impl From<Error> for Failure {
    fn from(Error { kind, message, causes, candidates, hint, .. }: Error) -> Self {
        Self { is_usage: kind == ErrorKind::Usage, message, causes, candidates, hint }
    }
}

impl From<Failure> for Error {
    fn from(Failure { is_usage, message, causes, candidates, hint }: Failure) -> Self {
        let kind = if is_usage { ErrorKind::Usage } else { ErrorKind::Failure };
        Self { kind, causes, candidates, hint, ..Self::failure(message) }
    }
}
