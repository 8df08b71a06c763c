//! Rust's `use` and `mod` items, and the files and crates they name.

use tree_sitter::Node;

use super::path as read_path;
use crate::extract::facts::{DEPENDENCY_SETTING, NAME_SETTING, PACKAGE_SETTING, Usage};
use crate::extract::languages::{
    Import, Location, Manifest, Modules, PARENT_MODULE, Project, Settings, first_file, nearest, no_module,
};
use crate::extract::syntax::{Draft, Term, TermId, field, named_children};
use crate::git::path;

pub static MODULES: Modules = Modules {
    locate,
    submodule: no_module,
    global: library,
    folder_stems: &["mod", "lib", "main"],
    manifests: &[Manifest {
        matches: |name| name == "Cargo.toml",
        package_file: Some("Cargo.toml"),
        read: read_manifest,
    }],
};

/// Folders in which each file is the root of a crate of its own.
const TARGET_FOLDERS: [&str; 4] = ["tests", "examples", "benches", "bin"];

pub fn read<'s>(draft: &mut Draft<'s>, item: Node<'s>) {
    let at = item.start_byte();
    match (item.kind(), field(item, "name")) {
        ("mod_item", Some(name)) => {
            // The specifier is the module's name, or the quoted string of its `#[path]`.
            let specifier = draft.text(path_attribute(draft, item).unwrap_or(name));
            let module = draft.add(Term::Import { specifier, at });
            draft.alias(draft.text(name), at, module);
        }
        ("extern_crate_declaration", Some(name)) => {
            let library = draft.name(name);
            field(item, "alias").into_iter().for_each(|alias| draft.alias(draft.text(alias), at, library));
        }
        _ => field(item, "argument").into_iter().for_each(|tree| use_tree(draft, None, tree)),
    }
    draft.claim_all(item);
}

/// One more name of a path, after the part `outer`.
pub fn step<'s>(draft: &mut Draft<'s>, outer: Option<TermId>, name: Node<'s>) -> TermId {
    let at = name.start_byte();
    match (name.kind(), outer) {
        ("crate", _) => draft.add(Term::Import { specifier: "crate", at }),
        ("self", _) => outer.unwrap_or_else(|| draft.add(Term::Here { at })),
        ("super", _) => {
            let module = outer.unwrap_or_else(|| draft.add(Term::Here { at }));
            draft.add(Term::Super(module))
        }
        (_, Some(outer)) => draft.member(outer, Some(name)),
        _ if draft.text(name).starts_with(char::is_lowercase)
            && draft.slice(name.end_byte()..name.end_byte() + 2) == "::" =>
        {
            draft.add(Term::Item { name: draft.text(name), at })
        }
        (_, None) => draft.name(name),
    }
}

fn use_tree<'s>(draft: &mut Draft<'s>, outer: Option<TermId>, tree: Node<'s>) {
    let at = tree.start_byte();
    match tree.kind() {
        "use_list" => {
            draft.nested(|draft| {
                named_children(tree).into_iter().for_each(|item| use_tree(draft, outer, item))
            });
        }
        "scoped_use_list" => {
            let outer = field(tree, "path").map(|path| below(draft, outer, path)).or(outer);
            field(tree, "list").into_iter().for_each(|list| use_tree(draft, outer, list));
        }
        "use_wildcard" => {
            let Some(module) = tree.named_child(0).map(|path| below(draft, outer, path)).or(outer) else {
                return;
            };
            draft.refer(Usage::Import, module, "");
            draft.glob(at, module);
        }
        _ => {
            let path = field(tree, "path").filter(|_| tree.kind() == "use_as_clause").unwrap_or(tree);
            let target = below(draft, outer, path);
            draft.refer(Usage::Import, target, if path.kind() == "self" { "" } else { draft.text(path) });
            let alias = field(tree, "alias").map(|alias| draft.text(alias));
            if let Some(name) = alias.or(draft.last_name(target).map(|(name, _)| name)) {
                draft.alias(name, at, target);
            }
        }
    }
}

/// The path `node`, continued from the part `outer` that an enclosing list gave.
fn below<'s>(draft: &mut Draft<'s>, outer: Option<TermId>, node: Node<'s>) -> TermId {
    match (outer, field(node, "path"), field(node, "name")) {
        (None, ..) => read_path(draft, node),
        (_, Some(path), Some(name)) => {
            let outer = draft.nested(|draft| below(draft, outer, path)).unwrap_or(TermId::UNKNOWN);
            step(draft, Some(outer), name)
        }
        _ => step(draft, outer, node),
    }
}

fn path_attribute<'s>(draft: &Draft<'s>, item: Node<'s>) -> Option<Node<'s>> {
    std::iter::successors(item.prev_named_sibling(), Node::prev_named_sibling)
        .take_while(|sibling| sibling.kind() == "attribute_item")
        .filter_map(|sibling| sibling.named_child(0))
        .find(|attribute| attribute.named_child(0).is_some_and(|name| draft.text(name) == "path"))
        .and_then(|attribute| field(attribute, "value"))
}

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
    let mut existing = candidates.into_iter().filter(|candidate| project.has_file(candidate));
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
    matches!(name, "lib.rs" | "main.rs") || (name == "build.rs" && is_package(folder)) || in_targets(folder)
}

/// The root of the library that this repository builds under `name`.
fn library(project: &dyn Project, from: &str, name: &str) -> Option<Location> {
    let manifest = nearest(from, project.manifests_of(name, "Cargo.toml"))?;
    let root = project.facts(manifest)?.setting("lib").unwrap_or("src/lib.rs");
    first_file(project, path::follow(path::parent(manifest), root))
}

fn read_manifest(text: &str) -> Option<Settings> {
    let manifest: toml::Table = text.parse().ok()?;
    let string = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
    let name = string("lib", "name")
        .or(string("package", "name"))
        .map(|name| (PACKAGE_SETTING.to_owned(), name.replace('-', "_")));
    let root = string("lib", "path").map(|root| ("lib".to_owned(), root.to_owned()));
    let written = string("package", "name").map(|name| (NAME_SETTING.to_owned(), name.to_owned()));
    let targets = manifest
        .get("target")
        .and_then(toml::Value::as_table)
        .into_iter()
        .flat_map(|targets| targets.values());
    let holders = std::iter::once(&manifest).chain(targets.filter_map(toml::Value::as_table));
    let tables = holders.flat_map(|holder| {
        ["dependencies", "dev-dependencies", "build-dependencies"].map(|table| holder.get(table)?.as_table())
    });
    let needed = tables
        .flatten()
        .flatten()
        .map(|(name, detail)| detail.get("package").and_then(toml::Value::as_str).unwrap_or(name));
    let needed = needed.map(|name| (DEPENDENCY_SETTING.to_owned(), name.replace('-', "_")));
    Some(name.into_iter().chain(root).chain(written).chain(needed).collect())
}
