//! Finds the claims whose state a new claim or review can change.

use std::collections::{BTreeMap, BTreeSet};

use super::Knowledge;
use super::format::documents::{Tag, words_key};
use super::format::{Claim, ClaimId, layout};

impl Knowledge<'_> {
    /// The stored claims with these ids, all their versions, and all claims with the same text as any of those. No
    /// other claim affects their state, and they affect no other claim. An id need not have a claim.
    pub fn kin(&self, ids: impl IntoIterator<Item = ClaimId>) -> Vec<Claim> {
        let mut pending = Vec::from_iter(ids);
        let mut found = BTreeMap::new();
        let mut wordings = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if found.contains_key(&id) {
                continue;
            }
            let claim = self.catalog.claim_with_id(&id);
            pending.extend(self.catalog.successors(&id).map(|successor| successor.id));
            if let Some(claim) = &claim {
                pending.extend(claim.supersedes.clone());
                let words = words_key(&claim.text);
                if wordings.insert(words.clone()) {
                    pending.extend(self.ids_with_words(&words));
                }
            }
            found.insert(id, claim);
        }
        found.into_values().flatten().collect()
    }

    /// The claims whose text is `text`, ignoring letter case and punctuation.
    pub fn saying(&self, text: &str) -> impl Iterator<Item = ClaimId> {
        self.ids_with_words(&words_key(text))
    }

    fn ids_with_words(&self, key: &str) -> impl Iterator<Item = ClaimId> + use<> {
        let files = self.catalog.tagged(Tag::Words, &[key]).into_iter();
        Vec::from_iter(files.filter_map(|(_, file)| ClaimId::new(layout::id_in(self.catalog.path(file)))))
            .into_iter()
    }
}
