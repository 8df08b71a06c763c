//! The pre-push hook's report: the knowledge that a push makes doubtful or stale, and the knowledge not yet shared.

use std::collections::BTreeSet;

use serde::Serialize;

use super::findings::SectionFinding;
use super::pinned_repo::OpenIndexes;
use super::sharing::{self, Counts, Synced};
use super::{Answer, ClaimRecord, Indexing, PinnedRepo, ReadOptions, Repository};
use crate::knowledge::ClaimState;
use crate::knowledge::format::OWN_SOURCE;
use crate::message::error::{Error, Result};
use crate::sync;
pub use crate::sync::hook_file::{HookFile, Options, Outcome, install, leaves_out_lfs, uninstall};
use crate::sync::pre_push::{self, Push};

pub struct Request<'a> {
    /// The name or URL of the remote that is pushed to.
    pub remote: &'a str,
    /// Git's lines, one for each ref.
    pub input: &'a str,
    pub options: Options,
}

#[derive(Default, Serialize)]
pub struct Report {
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
    /// Violated ones first. Only these block a push.
    pub claims_to_recheck: Vec<ClaimRecord>,
    pub sections_to_recheck: Vec<SectionFinding>,
    pub stale_claims: Vec<ClaimRecord>,
    pub stale_sections: Vec<SectionFinding>,
}

pub fn pre_push(repository: &Repository, request: &Request<'_>, indexing: Indexing<'_>) -> Result<Report> {
    let (mut report, updates) = (Report::default(), pre_push::updates(request.input));
    if repository.knowledge_tip()?.is_none() {
        return Ok(report);
    }
    let head = PinnedRepo::open(repository, &ReadOptions::default(), indexing)?;
    let mut reported = [BTreeSet::new(), BTreeSet::new()];
    for push in pre_push::pushes(repository, request.remote, &updates)? {
        if push.base.is_some() && push.paths.is_empty() {
            continue;
        }
        let mut found = head
            .over(OWN_SOURCE, push.code.clone())?
            .with_code_and_knowledge(|opened| findings(opened, &push))?;
        found.is_head = push.code.commit == head.snapshot.commit;
        let lists = [
            (&mut found.claims_to_recheck, &mut found.sections_to_recheck),
            (&mut found.stale_claims, &mut found.stale_sections),
        ];
        let mut is_empty = true;
        for ((claims, sections), reported) in lists.into_iter().zip(&mut reported) {
            claims.retain(|claim| reported.insert((claim.id.as_str().to_owned(), String::new())));
            sections.retain(|section| reported.insert((section.page.clone(), section.section.clone())));
            is_empty &= claims.is_empty() && sections.is_empty();
        }
        report.refs.extend((!is_empty).then_some(found));
    }
    report.blocked = request.options.is_strict && report.refs.iter().any(|found| found.alarms() > 0);

    let remote = match repository.knowledge_remote(None) {
        Ok(Some(remote)) => remote,
        unusable => return Ok(Report { sync_error: unusable.err(), ..report }),
    };
    if updates.iter().any(|update| remote.refs.iter().any(|name| name == update.remote_ref)) {
        return Ok(report);
    }
    report.unsent = sync::unsent(repository, &remote)?;
    if request.options.syncs
        && !report.blocked
        && !report.unsent.is_empty()
        && remote.is(repository, request.remote)
    {
        match sharing::Sync::default().run(repository) {
            Ok(synced) => (report.synced, report.unsent) = (Some(synced), Counts::default()),
            Err(error) => report.sync_error = Some(error),
        }
    }
    Ok(report)
}

impl StaleRef {
    pub fn alarms(&self) -> usize {
        self.claims_to_recheck.len() + self.sections_to_recheck.len()
    }
}

fn findings(opened: &OpenIndexes<'_>, push: &Push) -> Result<StaleRef> {
    let (knowledge, at_base) = (&opened.knowledge, push.base.as_ref().map(|base| opened.knowledge_at(base)));
    let (claims, sections) = match &at_base {
        Some(base) => {
            let paths: Vec<&str> = push.paths.iter().map(String::as_str).collect();
            knowledge.findings_of_change(base, &paths, |anchor| push.commits.contains(&anchor.commit))?
        }
        None => {
            let all = knowledge.all_records()?;
            (knowledge.claim_findings(&all.claims, None)?, knowledge.section_findings(&all.sections, None)?)
        }
    };
    let records = |states: &[ClaimState]| {
        let record = |state| Ok(knowledge.record_since(state, at_base.as_ref())?.without_withheld_text());
        states.iter().map(record).collect::<Result<Vec<_>>>()
    };
    Ok(StaleRef {
        name: push.remote_ref.clone(),
        commit: push.code.commit.to_string(),
        base: push.base.as_ref().map(|base| base.commit.to_string()),
        is_head: false,
        claims_to_recheck: records(&claims.alarms)?,
        sections_to_recheck: SectionFinding::of_all(knowledge, sections.alarms)?,
        stale_claims: records(&claims.stale)?,
        stale_sections: SectionFinding::of_all(knowledge, sections.stale)?,
    })
}
