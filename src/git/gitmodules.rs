//! Finds the submodules of a commit, and the repository on this machine that has each one's commit.

use std::path::Path;

use gix::ObjectId;

use super::objects::{Blob, EntryKind, Objects};
use super::submodules::{MissingSubmodule, Submodule, Submodules};
use super::{Repository, Scope, SourceStore, address, path};
use crate::message::error::{Error, Result};

pub const GITMODULES: &str = ".gitmodules";
const MAX_GITMODULES_BYTES: u64 = 1 << 20;
/// A submodule that lies within more than this many others is not read.
const MAX_NESTING: usize = 8;
/// The limit for one commit, including nested submodules. A few that contain each other could otherwise describe
/// millions.
const MAX_SUBMODULES: usize = 2000;

/// One section of `.gitmodules`.
struct Declared {
    name: String,
    path: String,
    address: String,
    is_updated: bool,
}

struct Finder<'a> {
    top: &'a Repository,
    scope: &'a Scope,
    found: Submodules,
}

pub(super) fn find(repository: &Repository, tree: ObjectId, scope: &Scope) -> Result<Submodules> {
    let mut finder = Finder { top: repository, scope, found: Submodules::default() };
    finder.add_all(repository, tree, "", 0)?;
    Ok(finder.found)
}

impl Finder<'_> {
    /// Adds the submodules of `tree`, which is at `folder`.
    fn add_all(&mut self, parent: &Repository, tree: ObjectId, folder: &str, nesting: usize) -> Result<()> {
        let objects = Objects::new(parent, Scope { subpath: String::new(), is_knowledge: true });
        for declared in declared(&objects, tree)? {
            let place = path::join(folder, &declared.path);
            let is_known = self.found.is_at(&place);
            let entry = objects.find(tree, &declared.path)?;
            let Some(gitlink) = entry.filter(|entry| entry.kind == EntryKind::Submodule) else { continue };
            if is_known || !self.scope.reaches(&place) {
                continue;
            }
            if self.found.present.len() + self.found.missing.len() == MAX_SUBMODULES {
                return Err(Error::failure(format!(
                    "this commit has over {MAX_SUBMODULES} submodules, the limit"
                )));
            }
            let store = self.store_of(parent, &declared);
            match self.open(parent, &declared, place.clone(), gitlink.id, store.as_ref()) {
                Some(submodule) => {
                    let (holder, tree) = (submodule.holder.clone(), submodule.tree);
                    self.found.present.push(submodule);
                    if nesting < MAX_NESTING {
                        self.add_all(&holder, tree, &place, nesting + 1)?;
                    }
                }
                None => self.found.missing.push(MissingSubmodule {
                    path: place,
                    commit: gitlink.id,
                    written_address: declared.address,
                    store: store.filter(|_| declared.is_updated),
                }),
            }
        }
        Ok(())
    }

    /// Tries its checkout, git's module store, and then what was fetched for it.
    fn open(
        &self,
        parent: &Repository,
        declared: &Declared,
        place: String,
        commit: ObjectId,
        store: Option<&SourceStore>,
    ) -> Option<Submodule> {
        let checkout =
            self.top.work_dir().map(|root| root.join(&place)).filter(|folder| folder.join(".git").exists());
        let in_modules =
            [parent.git_dir(), parent.common_dir()].map(|git| git.join("modules").join(&declared.name));
        // The name becomes a directory in the module store, and must not escape it.
        let is_plain = gix::validate::submodule::name(declared.name.as_str().into()).is_ok()
            && !Path::new(&declared.name).has_root();
        let open = |directory: &Path| Repository::open(Some(directory).filter(|found| found.exists())?).ok();
        let with_tree = |holder: Repository, is_checked_out: bool| {
            let objects = Objects::new(&holder, Scope::default());
            let tree = objects.root_tree(commit).ok().filter(|tree| objects.local.has_object(tree))?;
            Some(Submodule { path: place.clone(), holder, tree, is_checked_out })
        };
        checkout
            .and_then(|folder| with_tree(open(&folder)?, true))
            .or_else(|| {
                in_modules
                    .iter()
                    .filter(|_| is_plain)
                    .find_map(|directory| with_tree(open(directory)?, false))
            })
            .or_else(|| with_tree(store?.find(&commit.to_string())?.0, false))
    }

    /// As in git, the clone's config overrides `.gitmodules`, and a relative URL is resolved against the parent's URL.
    fn store_of(&self, parent: &Repository, declared: &Declared) -> Option<SourceStore> {
        let written = parent.config(&format!("submodule.{}.url", declared.name));
        let written = written.or(Some(declared.address.clone())).filter(|written| !written.is_empty())?;
        let address = match written.starts_with("./") || written.starts_with("../") {
            true => address::follow(&parent.own_address(), &written)?,
            false => written,
        };
        let host = self.top.upstream.as_ref().map_or(self.top, |upstream| &upstream.host);
        Some(SourceStore::of_registered(host, &address))
    }
}

/// Git does not treat an undeclared gitlink as a submodule either, and nothing could fetch its commit.
fn declared(objects: &Objects, tree: ObjectId) -> Result<Vec<Declared>> {
    let Some(entry) = objects.find(tree, GITMODULES)?.filter(|entry| entry.kind == EntryKind::File) else {
        return Ok(Vec::new());
    };
    let parse = |bytes: &[u8]| {
        gix::config::File::from_bytes_no_includes(
            bytes,
            gix::config::file::Metadata::api(),
            Default::default(),
        )
        .ok()
    };
    let file = if let Blob::Bytes(bytes) = objects.blob(entry.id, MAX_GITMODULES_BYTES)? {
        parse(&bytes)
    } else {
        None
    };
    let Some(file) = file else { return every_gitlink(objects, tree) };
    let sections = file.sections_by_name("submodule").into_iter().flatten();
    let all = sections.filter_map(|section| {
        let value = |key| section.value(key).map(|value| path::from_bytes(&value).into_owned());
        let name = section.header().subsection_name()?;
        Some(Declared {
            name: name.to_string(),
            path: path::follow("", &value("path")?).filter(|place| !place.is_empty())?,
            address: value("url").unwrap_or_default(),
            is_updated: value("update").as_deref() != Some("none"),
        })
    });
    Ok(all.collect())
}

/// For a `.gitmodules` that is broken or missing. Each submodule gets its default name, which is its path.
fn every_gitlink(objects: &Objects, tree: ObjectId) -> Result<Vec<Declared>> {
    let gitlinks = objects
        .diff("", None, tree)?
        .into_values()
        .flatten()
        .filter(|entry| entry.kind == EntryKind::Submodule);
    let guessed =
        |path: String| Declared { name: path.clone(), path, address: String::new(), is_updated: false };
    Ok(gitlinks.map(|entry| guessed(entry.path)).collect())
}
