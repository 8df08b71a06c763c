//! Finds the owners of the files that a claim or a page is about, using the CODEOWNERS of the policy's commit.

use super::{OwnerGroups, Policy};
use crate::code::{Code, Codebases, OWN_SOURCE, find_owners};
use crate::extract::config::CONFIG_FILE;
use crate::extract::owners::Owners;
use crate::git::path;
use crate::knowledge::format::{Anchor, Claim};
use crate::knowledge::self_aliases::SelfAliases;
use crate::message::error::{Error, Result};

pub struct Ownership<'i> {
    code: &'i Code<'i>,
    owners: Owners,
    names: &'i SelfAliases,
}

/// Something that can have code owners.
#[derive(Clone, Copy)]
pub enum Owned<'a> {
    Claim(&'a Claim),
    /// A page is owned by the owners of the code that it cites.
    Page(&'a [Anchor]),
}

impl<'a> From<&'a Claim> for Owned<'a> {
    fn from(claim: &'a Claim) -> Self {
        Self::Claim(claim)
    }
}

impl<'i> Ownership<'i> {
    /// `None` unless the policy asks for owners.
    pub fn of(policy: &Policy, codebases: &'i Codebases<'i>, names: &'i SelfAliases) -> Result<Option<Self>> {
        if !policy.settings.code_owners {
            return Ok(None);
        }
        let code = codebases.open(OWN_SOURCE, &policy.code);
        let (_, owners) = find_owners(&code.reader, code.graph()?.view)?.ok_or_else(|| {
            Error::failure(format!(
                "{CONFIG_FILE} has `code_owners: true`, and there is no CODEOWNERS file to read"
            ))
            .hint("commit a CODEOWNERS file, or remove that line; until then all knowledge is withheld")
        })?;
        Ok(Some(Self { code, owners, names }))
    }

    /// An anchor counts by the path that was cited, so that moving a file does not invalidate its approvals.
    pub fn groups(&self, owned: Owned<'_>) -> Result<OwnerGroups> {
        let (anchors, globs) = match owned {
            Owned::Claim(claim) if self.names.has(claim.recorded_source()) => {
                (&claim.anchors[..], &claim.paths[..])
            }
            Owned::Claim(claim) => (&claim.anchors[..], &[][..]),
            Owned::Page(anchors) => (anchors, &[][..]),
        };
        let own = anchors.iter().filter(|anchor| self.names.has(&anchor.source));
        let mut groups = self.of_files(own.map(|anchor| anchor.path.as_str()));
        for glob in globs {
            groups.extend(self.of_glob(glob)?);
        }
        Ok(groups)
    }

    /// A glob may cover thousands of files, so the result is kept in the cache.
    fn of_glob(&self, glob: &str) -> Result<OwnerGroups> {
        self.code.memoized(format!("owners {glob}"), || {
            let view = self.code.graph()?.view;
            let files = Vec::from_iter(view.files_matching(glob).map(|file| view.path(file)));
            let future_file = path::join(path::start_of_glob(glob), "_");
            Ok(self.of_files(if files.is_empty() { vec![future_file.as_str()] } else { files }))
        })
    }

    fn of_files<'p>(&self, files: impl IntoIterator<Item = &'p str>) -> OwnerGroups {
        let owners =
            |file| Vec::from_iter(self.owners.of(file).into_iter().flat_map(|rule| rule.owners.clone()));
        files.into_iter().map(owners).filter(|owners| !owners.is_empty()).collect()
    }
}
