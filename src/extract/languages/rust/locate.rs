//! Finds the file of a module, and the root of a crate.

use super::manifest::{PACKAGE_OF, PATH_OF, TARGET};
use crate::extract::facts::Facts;
use crate::extract::languages::{first_file, nearest};
use crate::extract::modules::{
    Import, Location, Manifest, Modules, Naming, PARENT_MODULE, Project, Registry, Tool,
};
use crate::git::path;

pub static MODULES: Modules = Modules {
    locate,
    global: library,
    folder_stems: &["mod", "lib", "main"],
    manifests: &[Manifest {
        matches: |name| name == "Cargo.toml",
        tool: Some(Tool::Cargo),
        read: super::manifest::read,
    }],
    registry: Some(&Registry {
        tool: Tool::Cargo,
        naming: Naming::Global,
        wanted: |project, import| Some(package_called(project, import.from, import.specifier).to_owned()),
        locate: published,
        admits: |wanted, version| {
            Some(semver::VersionReq::parse(wanted).ok()?.matches(&version.parse().ok()?))
        },
        versions_are_tags: false,
    }),
    ..Modules::NONE
};

/// Folders in which each file is the root of a crate of its own.
const TARGET_FOLDERS: [&str; 4] = ["tests", "examples", "benches", "bin"];

fn locate(project: &dyn Project, import: &Import<'_>) -> Option<Location> {
    let Import { from, inside, specifier } = *import;
    match specifier {
        "crate" => {
            let root =
                std::iter::successors(Some(from.to_owned()), |file| parent_module(project, file)).last()?;
            is_crate_root(project, &root).then_some(Location::File(root))
        }
        PARENT_MODULE => parent_module(project, from).map(Location::File),
        _ => {
            let stem = path::stem_and_extension(from).0;
            let beside = path::parent(from);
            let own = if stem == "mod" || is_crate_root(project, from) {
                beside.to_owned()
            } else {
                path::join(beside, stem)
            };
            let folder = path::join(&own, &inside.join("/"));
            match specifier.strip_prefix('"').and_then(|quoted| quoted.strip_suffix('"')) {
                Some(file) => {
                    first_file(project, path::follow(if inside.is_empty() { beside } else { &folder }, file))
                }
                None => {
                    let module = path::join(&folder, specifier.trim_start_matches("r#"));
                    first_file(project, [format!("{module}.rs"), format!("{module}/mod.rs")])
                }
            }
        }
    }
}

/// The file that declares the module in `file`, going by Cargo's layout.
fn parent_module(project: &dyn Project, file: &str) -> Option<String> {
    if is_crate_root(project, file) {
        return None;
    }
    let (stem, folder) = (path::stem_and_extension(file).0, path::parent(file));
    let (name, folder) =
        if stem == "mod" { (path::file_name(folder), path::parent(folder)) } else { (stem, folder) };
    let candidates = [
        path::join(folder, "mod.rs"),
        format!("{folder}.rs"),
        path::join(folder, "lib.rs"),
        path::join(folder, "main.rs"),
    ];
    let named = named_roots(project, file).into_iter().filter(|root| path::parent(root) == folder);
    let mut existing = candidates.into_iter().chain(named).filter(|candidate| project.has_file(candidate));
    // A folder may hold both a library and a program. The one that has a `mod` item for this file is its parent.
    let declares =
        |parent: &String| project.facts(parent).is_some_and(|facts| !facts.bindings_named(name).is_empty());
    existing.clone().find(declares).or_else(|| existing.next())
}

fn is_crate_root(project: &dyn Project, file: &str) -> bool {
    let (name, folder) = (path::file_name(file), path::parent(file));
    let is_package = |folder: &str| project.has_file(&path::join(folder, "Cargo.toml"));
    let in_targets = |folder: &str| {
        let above = path::parent(folder);
        TARGET_FOLDERS.contains(&path::file_name(folder))
            && !project.has_file(&path::join(folder, "mod.rs"))
            && !project.has_file(&path::join(folder, "main.rs"))
            && (is_package(above) || folder.ends_with("src/bin"))
    };
    matches!(name, "lib.rs" | "main.rs")
        || (name == "build.rs" && is_package(folder))
        || in_targets(folder)
        || named_roots(project, file).iter().any(|root| root == file)
}

/// The root of the library that this repository builds under `name`.
fn library(project: &dyn Project, from: &str, name: &str) -> Option<Location> {
    let folder = match said(project, from, &format!("{PATH_OF}{name}")) {
        Some((folder, place)) => path::follow(folder, place)?,
        None => {
            let package = package_called(project, from, name);
            path::parent(nearest(from, project.manifests_of(package, "Cargo.toml"))?).to_owned()
        }
    };
    library_in(project, &folder)
}

fn published(project: &dyn Project, package: &str) -> Option<Location> {
    library_in(project, path::parent(nearest("", project.manifests_of(package, "Cargo.toml"))?))
}

fn library_in(project: &dyn Project, folder: &str) -> Option<Location> {
    let root = project.facts(&path::join(folder, "Cargo.toml"))?.setting("lib").unwrap_or("src/lib.rs");
    first_file(project, path::follow(folder, root))
}

/// The real name of a dependency that may have been renamed.
fn package_called<'a>(project: &'a dyn Project, from: &str, name: &'a str) -> &'a str {
    said(project, from, &format!("{PACKAGE_OF}{name}")).map_or(name, |(_, package)| package)
}

/// A setting, with the folder of the manifest that has it. A member takes from its workspace what it does not say itself.
fn said<'p, 'f>(project: &'p dyn Project, from: &'f str, key: &str) -> Option<(&'f str, &'p str)> {
    manifests_above(project, from).find_map(|(folder, facts)| Some((folder, facts.setting(key)?)))
}

fn manifests_above<'p, 'f>(
    project: &'p dyn Project,
    file: &'f str,
) -> impl Iterator<Item = (&'f str, Facts<'p>)> {
    path::ancestors(file)
        .filter_map(|folder| Some((folder, project.facts(&path::join(folder, "Cargo.toml"))?)))
}

/// The roots of crates that the nearest manifest gives by their paths.
fn named_roots(project: &dyn Project, file: &str) -> Vec<String> {
    let Some((folder, facts)) = manifests_above(project, file).next() else { return Vec::new() };
    let roots = facts.setting("lib").into_iter().chain(facts.settings_starting(TARGET).map(|(_, root)| root));
    roots.filter_map(|root| path::follow(folder, root)).collect()
}
