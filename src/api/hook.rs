//! What the pre-push hook has to say: which knowledge a push makes stale, and which has not been shared.

use serde::Serialize;

use super::check::{SectionFinding, finding};
use super::reading::Opened;
use super::sharing::{self, Counts, Synced};
use super::{Answer, ClaimRecord, Indexing, Reading, Repository, Revision};
use crate::knowledge::format::OWN_SOURCE;
use crate::message::error::{Error, Result};
use crate::sync;
pub use crate::sync::hook_file::{HookFile, Options, Outcome, install, leaves_out_lfs, uninstall};
use crate::sync::pushes::{self, Push};

pub struct Request<'a> {
    /// The name of the remote that is pushed to, or its address.
    pub remote: &'a str,
    /// Git's lines, one for each ref.
    pub input: &'a str,
    pub options: Options,
}

#[derive(Default, Serialize)]
pub struct Verdict {
    pub refs: Vec<StaleRef>,
    pub blocked: bool,
    /// Knowledge that the remote still lacks.
    pub unsent: Counts,
    pub synced: Option<Answer<Synced>>,
    pub sync_error: Option<Error>,
}

#[derive(Serialize)]
pub struct StaleRef {
    #[serde(rename = "ref")]
    pub name: String,
    pub commit: String,
    pub base: Option<String>,
    /// Whether it is the commit that is checked out, and so needs no `--at`.
    #[serde(skip)]
    pub is_head: bool,
    pub stale_claims: Vec<ClaimRecord>,
    pub stale_sections: Vec<SectionFinding>,
}

pub fn pre_push(repository: &Repository, request: &Request<'_>, indexing: Indexing<'_>) -> Result<Verdict> {
    let (mut verdict, updates) = (Verdict::default(), pushes::updates(request.input));
    if repository.knowledge_tip()?.is_none() {
        return Ok(verdict);
    }
    let head = Reading::open(repository, &Revision::default(), indexing)?;
    let mut reported = std::collections::BTreeSet::new();
    for push in pushes::pushes(repository, request.remote, &updates)? {
        if push.base.is_some() && push.paths.is_empty() {
            continue;
        }
        let (mut stale_claims, mut stale_sections) =
            head.over(OWN_SOURCE, push.code.clone())?.with_both(|opened| made_stale(opened, &push))?;
        stale_claims.retain(|claim| reported.insert((claim.id.as_str().to_owned(), String::new())));
        stale_sections.retain(|section| reported.insert((section.page.clone(), section.section.clone())));
        verdict.refs.extend((stale_claims.len() + stale_sections.len() > 0).then(|| StaleRef {
            name: push.remote_ref,
            commit: push.code.commit.to_string(),
            base: push.base.map(|base| base.commit.to_string()),
            is_head: push.code.commit == head.snapshot.commit,
            stale_claims,
            stale_sections,
        }));
    }
    verdict.blocked = request.options.is_strict && !verdict.refs.is_empty();

    let remote = match repository.knowledge_remote(None) {
        Ok(Some(remote)) => remote,
        unusable => return Ok(Verdict { sync_error: unusable.err(), ..verdict }),
    };
    if updates.iter().any(|update| remote.refs.iter().any(|name| name == update.remote_ref)) {
        return Ok(verdict);
    }
    verdict.unsent = sync::unsent(repository, &remote)?;
    if request.options.syncs
        && !verdict.blocked
        && !verdict.unsent.is_empty()
        && remote.is(repository, request.remote)
    {
        match sharing::Sync::default().run(repository) {
            Ok(synced) => (verdict.synced, verdict.unsent) = (Some(synced), Counts::default()),
            Err(error) => verdict.sync_error = Some(error),
        }
    }
    Ok(verdict)
}

fn made_stale(opened: &Opened<'_>, push: &Push) -> Result<(Vec<ClaimRecord>, Vec<SectionFinding>)> {
    let knowledge = &opened.knowledge;
    let (claims, sections) = match &push.base {
        Some(base) => {
            let paths: Vec<&str> = push.paths.iter().map(String::as_str).collect();
            knowledge.made_stale(&opened.knowledge_at(base), &paths, |anchor| {
                push.commits.contains(&anchor.commit)
            })?
        }
        None => (
            knowledge.stale_claims(&knowledge.all_standings()?, None)?.stale,
            knowledge.stale_sections(knowledge.all_sections()?, None)?.stale,
        ),
    };
    Ok((
        claims.iter().map(|standing| knowledge.record_for_anyone(standing)).collect(),
        sections.into_iter().map(|section| finding(knowledge, section)).collect(),
    ))
}
