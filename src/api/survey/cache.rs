//! Caches the inventories that the web server computed most recently.

use std::sync::{Arc, Mutex, PoisonError};

use super::Survey;
use crate::api::Reading;
use crate::git::KnowledgeCommit;
use crate::index::Progress;
use crate::message::error::Result;

/// Inventories of the same code share most of their entries.
const MAX_SURVEYS: usize = 4;

/// Most recently used last.
#[derive(Default)]
pub struct SurveyCache(Mutex<Vec<Held>>);

struct Held {
    code: String,
    knowledge: KnowledgeCommit,
    survey: Arc<Survey>,
}

impl SurveyCache {
    /// Computes one inventory at a time, so that a second request waits for it instead of repeating the work.
    pub fn get(&self, reading: &Reading<'_>, progress: Progress<'_>) -> Result<Arc<Survey>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (code, knowledge) = (reading.code_key(), reading.knowledge_commit);
        let same = all.iter().position(|held| held.code == code && Some(held.knowledge) == knowledge);
        let same = same.map(|position| all.remove(position));
        let survey = match &same {
            Some(held) if held.survey.entries.iter().all(|entry| !entry.facts.lacks_code) => {
                held.survey.clone()
            }
            _ => {
                let earlier = same.as_ref().or(all.iter().rfind(|held| held.code == code));
                Arc::new(Survey::take(
                    reading,
                    earlier.map(|held| (held.knowledge, &*held.survey)),
                    progress,
                )?)
            }
        };
        all.extend(knowledge.map(|knowledge| Held { code, knowledge, survey: survey.clone() }));
        let excess = all.len().saturating_sub(MAX_SURVEYS);
        all.drain(..excess);
        Ok(survey)
    }
}
