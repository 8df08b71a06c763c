//! Which sources of a view depend on which, according to their manifests.
//!
//! Each source is a separate program. A source that it does not depend on must not change how its names resolve, so
//! lookups by a bare name go through here.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Symbols;
use crate::extract::Role;
use crate::extract::facts::{
    NAME_SETTING, PACKAGE_SETTING, PUBLISHED_SETTING, VERSION_SETTING, WANTED_SETTING,
};
use crate::extract::modules::{Registry, Tool, wanted_key};
use crate::git::path;
use crate::index::{FileId, Key, SourceId};

/// Each list is by source.
pub(super) struct Dependencies {
    /// The manifests that name a package, less those of tests and vendored code.
    packages: Vec<Vec<FileId>>,
    /// Itself, and what it depends on at any depth.
    needed: Vec<BTreeSet<SourceId>>,
    /// Itself, and what depends on it at any depth.
    users: Vec<BTreeSet<SourceId>>,
}

/// A line of one source's manifest that asks for a package of another.
pub struct Requirement<'v> {
    pub manifest: FileId,
    /// Empty if it takes any version.
    pub versions: &'v str,
    pub package: &'v str,
    /// The one that the package's own manifest gives.
    pub version: Option<&'v str>,
    pub registry: &'static Registry,
}

impl<'v> Symbols<'v> {
    pub fn share_source(&self, one: FileId, other: FileId) -> bool {
        self.view.source_of(one) == self.view.source_of(other)
    }

    /// Whether the source of `user` is that of `provider`, or depends on it at any depth.
    pub fn may_use(&self, user: FileId, provider: FileId) -> bool {
        self.share_source(user, provider)
            || self.dependencies().needed[self.view.source_of(user).index()]
                .contains(&self.view.source_of(provider))
    }

    /// The source of `file`, and those that depend on it. In order.
    pub fn sources_using(&self, file: FileId) -> Vec<SourceId> {
        match self.view.is_joined() {
            true => self.dependencies().users[self.view.source_of(file).index()].iter().copied().collect(),
            false => vec![SourceId::ROOT],
        }
    }

    /// Like `View::files_with`, in the sources that `file` [may use](Self::may_use).
    pub fn files_seen_from(&self, file: FileId, key: Key, name: &str) -> Vec<FileId> {
        if !self.view.is_joined() {
            return self.view.files_with(key, name);
        }
        let needed = &self.dependencies().needed[self.view.source_of(file).index()];
        self.view.files_among(needed.iter().copied(), key, name)
    }

    /// The same, and in those that may use `file`, where its types may have subtypes and further members.
    pub fn files_linked_to(&self, file: FileId, key: Key, name: &str) -> Vec<FileId> {
        if !self.view.is_joined() {
            return self.view.files_with(key, name);
        }
        let (Dependencies { needed, users, .. }, own) =
            (self.dependencies(), self.view.source_of(file).index());
        self.view.files_among(needed[own].union(&users[own]).copied(), key, name)
    }

    /// Whether [`Self::files_linked_to`] finds any.
    pub fn has_linked_file(&self, file: FileId, key: Key, name: &str) -> bool {
        let find = || !self.files_linked_to(file, key, name).is_empty();
        self.has_key.get((self.view.source_of(file), key), name, find)
    }

    /// Whether a manifest above `user` asks for the package that holds `provider`.
    pub fn declares(&self, user: FileId, provider: FileId) -> bool {
        !self.requirements(self.view.source_of(user), Some(user), provider).is_empty()
    }

    /// What the manifests of `source` ask of the package that holds `provider`, innermost first. With a `user`, only
    /// those above that file count.
    pub fn requirements(
        &self,
        source: SourceId,
        user: Option<FileId>,
        provider: FileId,
    ) -> Vec<Requirement<'v>> {
        let mut found = Vec::new();
        for package in self.packages_holding(provider) {
            let (facts, registry) = (self.facts(package), self.view.file(package).format.registry());
            for name in self.names_of_package(package) {
                let is_its = |&manifest: &FileId| {
                    self.registry_of(manifest) == self.registry_of(package)
                        && user.map_or(self.is_shipped(manifest), |user| self.governs(manifest, user))
                };
                let manifests =
                    self.view.files_among([source], Key::Wanted, &name).into_iter().filter(is_its);
                found.extend(manifests.zip(registry.into_iter().cycle()).map(|(manifest, registry)| {
                    Requirement {
                        manifest,
                        versions: self.facts(manifest).setting(&wanted_key(&name)).unwrap_or_default(),
                        package: facts
                            .setting(NAME_SETTING)
                            .or(facts.setting(PACKAGE_SETTING))
                            .unwrap_or_default(),
                        version: facts.setting(VERSION_SETTING),
                        registry,
                    }
                }));
            }
        }
        found.sort_by_key(|requirement| {
            std::cmp::Reverse(path::parent(self.view.path(requirement.manifest)).len())
        });
        found
    }

    /// The manifests of the innermost package that holds `file`. One package may have several.
    pub fn packages_holding(&self, file: FileId) -> Vec<FileId> {
        let all = self.dependencies().packages[self.view.source_of(file).index()].iter().copied();
        let is_above = |&manifest: &FileId| {
            self.registry_of(manifest) == self.registry_of(file) && self.governs(manifest, file)
        };
        let depth = |manifest: &FileId| path::parent(self.view.own_path(*manifest)).len();
        let mut above = Vec::from_iter(all.filter(is_above));
        let innermost = above.iter().map(depth).max();
        above.retain(|manifest| Some(depth(manifest)) == innermost);
        above
    }

    /// The manifests of a source's packages.
    pub fn packages_of(&self, source: SourceId) -> &[FileId] {
        &self.dependencies().packages[source.index()]
    }

    pub fn registry_of(&self, file: FileId) -> Option<Tool> {
        self.view.file(file).format.registry().map(|registry| registry.tool)
    }

    fn governs(&self, manifest: FileId, file: FileId) -> bool {
        path::is_within(self.view.own_path(file), path::parent(self.view.own_path(manifest)))
    }

    fn is_shipped(&self, manifest: FileId) -> bool {
        !matches!(self.view.file(manifest).role, Role::Test | Role::Vendored)
    }

    /// A crate is asked for by the name of its package, and imported by that of its library.
    fn names_of_package(&self, manifest: FileId) -> BTreeSet<String> {
        let facts = self.facts(manifest);
        let written = facts.setting(NAME_SETTING).filter(|_| self.registry_of(manifest) == Some(Tool::Cargo));
        facts
            .setting(PUBLISHED_SETTING)
            .or(facts.setting(PACKAGE_SETTING))
            .map(str::to_owned)
            .into_iter()
            .chain(written.map(|name| name.replace('-', "_")))
            .collect()
    }

    fn dependencies(&self) -> &Dependencies {
        self.dependencies.get_or_init(|| {
            let shipped = |source, key| {
                let manifests = self.view.files_among([source], key, "").into_iter();
                Vec::from_iter(manifests.filter(|&manifest| self.is_shipped(manifest)))
            };
            let packages = Vec::from_iter(self.view.sources().map(|source| shipped(source, Key::Package)));
            let mut providers: FxHashMap<(Option<Tool>, String), Vec<SourceId>> = FxHashMap::default();
            for &manifest in packages.iter().flatten() {
                for name in self.names_of_package(manifest) {
                    providers
                        .entry((self.registry_of(manifest), name))
                        .or_default()
                        .push(self.view.source_of(manifest));
                }
            }
            let direct = |source: SourceId| {
                let manifests = self.view.files_among([source], Key::Wanted, "").into_iter();
                let wanted = manifests.flat_map(|manifest| {
                    let names = self.facts(manifest).settings_starting(WANTED_SETTING);
                    names.map(move |(key, _)| {
                        (self.registry_of(manifest), key[WANTED_SETTING.len()..].to_owned())
                    })
                });
                // What a source has itself, it takes from no other.
                let others =
                    wanted.filter_map(|name| providers.get(&name)).filter(|all| !all.contains(&source));
                BTreeSet::from_iter(others.flatten().copied())
            };
            let direct = Vec::from_iter(self.view.sources().map(direct));
            let needed = Vec::from_iter(self.view.sources().map(|source| reached_from(source, &direct)));
            let users = |source: SourceId| {
                self.view.sources().filter(|user| needed[user.index()].contains(&source)).collect()
            };
            let users = self.view.sources().map(users).collect();
            Dependencies { packages, needed, users }
        })
    }
}

fn reached_from(start: SourceId, direct: &[BTreeSet<SourceId>]) -> BTreeSet<SourceId> {
    let (mut reached, mut pending) = (BTreeSet::from([start]), vec![start]);
    while let Some(source) = pending.pop() {
        pending.extend(direct[source.index()].iter().filter(|&&next| reached.insert(next)));
    }
    reached
}
