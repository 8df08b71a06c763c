//! Caches the inventories that the web server computed most recently.

use std::sync::{Arc, Mutex, PoisonError};

use super::Inventory;
use crate::api::PinnedRepo;
use crate::git::KnowledgeCommit;
use crate::index::Progress;
use crate::message::error::Result;

/// Inventories of the same code share most of their entries.
const MAX_INVENTORIES: usize = 4;

/// Most recently used last.
#[derive(Default)]
pub struct InventoryCache(Mutex<Vec<Held>>);

struct Held {
    code: String,
    knowledge: KnowledgeCommit,
    inventory: Arc<Inventory>,
}

impl InventoryCache {
    /// Computes one inventory at a time, so that a second request waits for it instead of repeating the work.
    pub fn get(&self, repo: &PinnedRepo<'_>, progress: Progress<'_>) -> Result<Arc<Inventory>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (code, knowledge) = (repo.code_key(), repo.knowledge_commit);
        let same = all.iter().position(|held| held.code == code && Some(held.knowledge) == knowledge);
        let same = same.map(|position| all.remove(position));
        let inventory = match &same {
            Some(held) if held.inventory.entries.iter().all(|entry| !entry.facts.is_code_missing) => {
                held.inventory.clone()
            }
            _ => {
                let earlier = same.as_ref().or(all.iter().rfind(|held| held.code == code));
                Arc::new(Inventory::take(
                    repo,
                    earlier.map(|held| (held.knowledge, &*held.inventory)),
                    progress,
                )?)
            }
        };
        all.extend(knowledge.map(|knowledge| Held { code, knowledge, inventory: inventory.clone() }));
        let excess = all.len().saturating_sub(MAX_INVENTORIES);
        all.drain(..excess);
        Ok(inventory)
    }
}
