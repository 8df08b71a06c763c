//! Computes an inventory, either in full or as an update of one with the same code and another knowledge commit.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::entry::EntryBuilder;
use super::{Entry, Inventory};
use crate::api::PinnedRepo;
use crate::api::queue::queued;
use crate::context::broken_warning;
use crate::git::{KnowledgeCommit, Snapshot, path};
use crate::index::Progress;
use crate::knowledge::Knowledge;
use crate::knowledge::findings::CodeOrder;
use crate::knowledge::format::layout::{self, Role};
use crate::knowledge::format::{Claim, ClaimId, Origin};
use crate::message::error::Result;

/// The claims and pages to evaluate, and the entries that are reused unchanged.
struct Work {
    kept: Vec<Arc<Entry>>,
    claims: Vec<Claim>,
    pages: Vec<String>,
}

impl Inventory {
    /// `earlier` must be of the same code. `progress` counts claims and pages.
    pub(super) fn take(
        repo: &PinnedRepo<'_>,
        earlier: Option<(KnowledgeCommit, &Self)>,
        progress: Progress<'_>,
    ) -> Result<Self> {
        repo.refuse_pages()?;
        let earlier_tree = earlier.and_then(|(commit, inventory)| {
            Some((Snapshot::of_knowledge(repo.repository, commit, "").ok()?.tree, inventory))
        });
        repo.with_knowledge(|knowledge| {
            let update =
                earlier_tree.filter(|_| knowledge.store.commit.is_some()).and_then(|(tree, inventory)| {
                    Work::after(knowledge, inventory, knowledge.store.reader.change_since(tree).ok()?.keys())
                });
            let Work { kept: mut entries, claims, pages } = update.unwrap_or_else(|| Work::all(knowledge));
            let total = claims.len() + pages.len();
            progress(0, total);

            let describer = EntryBuilder::new(knowledge, &repo.pins.source)?;
            let mut states = knowledge.states(claims)?;
            let mut fresh = Vec::new();
            for state in &states {
                fresh.push(describer.claim(state)?);
                progress(fresh.len(), total);
            }
            states.retain(|state| knowledge.is_responsible_for(&state.claim));
            for item in queued(knowledge, &states, None, |_| true)? {
                let order = CodeOrder::of(&item.state.claim);
                if let Ok(position) = fresh.binary_search_by(|entry| entry.facts.order.cmp(&order)) {
                    fresh[position].queued = Some((item.reason, item.order));
                }
            }
            for page in pages.iter().filter_map(|file| knowledge.page(file)) {
                fresh.push(describer.page(&page)?);
                progress(fresh.len(), total);
            }
            entries.extend(fresh.into_iter().map(Arc::new));
            entries.sort_by(|one, other| {
                (one.is_page, &one.facts.order, &one.id).cmp(&(other.is_page, &other.facts.order, &other.id))
            });
            Ok(Self { entries, warnings: broken_warning(knowledge).into_iter().collect() })
        })
    }
}

impl Work {
    fn all(knowledge: &Knowledge<'_>) -> Self {
        Self { kept: Vec::new(), claims: knowledge.written_claims().collect(), pages: all_pages(knowledge) }
    }

    /// The work after the knowledge files `changed`. `None` if those may affect any entry.
    fn after<'c>(
        knowledge: &Knowledge<'_>,
        earlier: &Inventory,
        changed: impl Iterator<Item = &'c String>,
    ) -> Option<Self> {
        let (mut ids, mut pages) = (BTreeSet::new(), BTreeSet::new());
        for file in changed {
            match Role::of(file) {
                Role::Claim => ids.extend(ClaimId::new(layout::id_in(file))),
                Role::Review => ids.extend(ClaimId::new(path::file_name(path::parent(file)))),
                Role::Page => drop(pages.insert(file.clone())),
                Role::Structure => pages.extend(all_pages(knowledge)),
                Role::Source | Role::Redaction => return None,
                Role::Other => {}
            }
        }
        let is_touched = |entry: &&Arc<Entry>| {
            entry.facts.is_code_missing || entry.facts.subject.as_ref().is_some_and(|id| ids.contains(id))
        };
        for entry in Vec::from_iter(earlier.entries.iter().filter(is_touched)) {
            if entry.is_page {
                pages.insert(entry.id.clone());
            } else {
                // In older knowledge the claim may be missing, so its other versions cannot be found through it.
                ids.extend(entry.facts.subject.iter().chain(&entry.facts.supersedes).cloned());
                ids.extend(knowledge.saying(&entry.text));
            }
        }
        let mut claims = knowledge.kin(ids.iter().cloned());
        ids.extend(claims.iter().map(|claim| claim.id.clone()));
        claims.retain(|claim| claim.origin != Origin::Mined);
        let stands = |entry: &&Arc<Entry>| match &entry.facts.subject {
            Some(id) if !entry.is_page => !ids.contains(id),
            _ => !pages.contains(&entry.id),
        };
        let kept = earlier.entries.iter().filter(stands).cloned().collect();
        Some(Self { kept, claims, pages: pages.into_iter().collect() })
    }
}

fn all_pages(knowledge: &Knowledge<'_>) -> Vec<String> {
    knowledge.catalog.page_paths().map(str::to_owned).collect()
}
