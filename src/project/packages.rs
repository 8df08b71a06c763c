//! The packages of a tree, from their manifests, and which of them depend on which.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::extract::Role;
use crate::extract::facts::{NAME_SETTING, PACKAGE_SETTING, PLACE_SETTING, SCRIPT_SETTING};
use crate::extract::modules::Tool;
use crate::git::path;
use crate::index::{FileId, Key, View};

#[derive(Clone, Serialize)]
pub struct PackageRecord {
    pub name: String,
    pub manifest: String,
    /// The names of packages of this repository only.
    pub dependencies: Vec<String>,
    pub dependents: Vec<String>,
    pub scripts: Vec<Script>,
}

#[derive(Clone, Serialize)]
pub struct Script {
    pub name: String,
    pub run: String,
}

impl PackageRecord {
    pub fn holds(&self, file: &str) -> bool {
        path::is_within(file, path::parent(&self.manifest))
    }
}

/// In the order of their manifests' paths. Those of tests and of vendored code are left out.
pub fn all_packages(view: &View) -> Vec<PackageRecord> {
    view.files()
        .filter(|&file| is_package(view, file) && is_own(view, file))
        .map(|file| record(view, file))
        .collect()
}

/// The nearest package of each file, without repeats.
pub fn packages_of(view: &View, files: &[FileId]) -> Vec<PackageRecord> {
    let mut seen = BTreeSet::new();
    let manifests = files.iter().filter_map(|&file| nearest_manifest(view, file));
    manifests.filter(|&manifest| seen.insert(manifest)).map(|manifest| record(view, manifest)).collect()
}

/// Only a manifest of the file's own language counts: a `package.json` at the root does not hold the Python below it.
pub(super) fn nearest_manifest(view: &View, file: FileId) -> Option<FileId> {
    if is_package(view, file) {
        return Some(file);
    }
    let kinds = view.file(file).format.language()?.modules.manifests;
    let in_folder = |folder| {
        let manifests = view.manifests_in(folder);
        let of_tool = |tool| {
            let is_wanted = |&manifest: &FileId| {
                view.file(manifest).format.tool() == Some(tool) && is_package(view, manifest)
            };
            manifests.iter().copied().find(is_wanted)
        };
        kinds.iter().filter_map(|kind| kind.tool).find_map(of_tool)
    };
    view.ancestors(file).find_map(in_folder)
}

/// An empty manifest only configures some tool, unless the package is named by its location.
pub(super) fn is_package(view: &View, file: FileId) -> bool {
    let is_indexed = view.file(file).status.skip().is_none();
    view.file(file).format.tool().is_some_and(|tool| {
        view.facts(file).settings().any(|(key, _)| !key.starts_with(PLACE_SETTING))
            || (is_indexed && !tool.names_by_path(view.own_path(file)).is_empty())
    })
}

pub(super) fn is_own(view: &View, file: FileId) -> bool {
    !matches!(view.file(file).role, Role::Test | Role::Vendored)
}

fn name_of(view: &View, manifest: FileId) -> String {
    let file = view.own_path(manifest);
    let by_path = match view.file(manifest).format.tool() {
        Some(Tool::Dotnet) => path::stem_and_extension(file).0,
        _ => path::parent(file),
    };
    view.facts(manifest)
        .setting(NAME_SETTING)
        .unwrap_or(if by_path.is_empty() { "." } else { by_path })
        .to_owned()
}

/// The manifests that a dependency of `from` resolves to. If a path matches several, the nearest wins.
fn named(view: &View, from: FileId, name: &str) -> Vec<FileId> {
    let mut found = view.files_in_same_source(from, Key::Package, name);
    found.retain(|&other| view.file(other).format.tool() == view.file(from).format.tool());
    if !names_by_path(view, from).is_empty() {
        let distance = |&other: &FileId| {
            let (own, file) = (view.path(from), view.path(other));
            let above = path::ancestors(own).position(|folder| path::is_within(file, folder));
            (file.matches('/').count(), above)
        };
        found = Vec::from_iter(found.into_iter().min_by_key(distance));
    }
    found
}

fn names_by_path(view: &View, manifest: FileId) -> Vec<String> {
    view.file(manifest)
        .format
        .tool()
        .map(|tool| tool.names_by_path(view.own_path(manifest)))
        .unwrap_or_default()
}

fn record(view: &View, manifest: FileId) -> PackageRecord {
    let facts = view.facts(manifest);
    let names = |files: Vec<FileId>| {
        let peers = files.into_iter().filter(|&other| other != manifest && is_own(view, other));
        Vec::from_iter(peers.map(|other| name_of(view, other)).collect::<BTreeSet<_>>())
    };
    let mut own_names = names_by_path(view, manifest);
    own_names.extend(facts.setting(PACKAGE_SETTING).map(str::to_owned));
    let dependents = own_names.iter().flat_map(|name| {
        let users = view.files_in_same_source(manifest, Key::Dependency, name).into_iter();
        users.filter(|&user| named(view, user, name).contains(&manifest))
    });
    let script = |(key, run): (&str, &str)| Script {
        name: key[SCRIPT_SETTING.len()..].to_owned(),
        run: run.to_owned(),
    };
    PackageRecord {
        name: name_of(view, manifest),
        manifest: view.path(manifest).to_owned(),
        dependencies: names(facts.dependencies().flat_map(|name| named(view, manifest, name)).collect()),
        dependents: names(dependents.collect()),
        scripts: facts.settings_starting(SCRIPT_SETTING).map(script).collect(),
    }
}
