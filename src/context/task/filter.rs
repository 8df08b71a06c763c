//! Narrows a request to some paths or one language.

use std::collections::BTreeSet;

use crate::extract::file_kind::{language_name, language_named, language_names};
use crate::git::PathFilter;
use crate::message::error::{Error, Result};

#[derive(Clone, Default)]
pub struct Filter {
    language: Option<&'static str>,
    paths: PathFilter,
    except: BTreeSet<String>,
}

impl Filter {
    pub fn new(language: Option<&str>, patterns: &[String]) -> Result<Self> {
        let unknown = |word: &str| {
            let names: Vec<_> = language_names().collect();
            Error::usage(format!("unknown language `{word}`"))
                .hint(format!("use one of {}", names.join(", ")))
        };
        let language = language.map(|word| language_named(word).ok_or_else(|| unknown(word))).transpose()?;
        Ok(Self { language, paths: PathFilter::new(patterns)?, except: BTreeSet::new() })
    }

    pub fn without(&self, files: impl IntoIterator<Item = String>) -> Self {
        Self { except: self.except.iter().cloned().chain(files).collect(), ..self.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.language.is_none() && self.paths.is_empty() && self.except.is_empty()
    }

    pub fn accepts(&self, path: &str) -> bool {
        self.language.is_none_or(|language| language_name(path) == language)
            && self.paths.accepts_in_any_source(path)
            && !self.except.contains(path)
    }
}
