//! Finds entry points: where programs start, and where HTTP requests come in.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::extract::Role;
use crate::extract::facts::{MAIN_SETTING, PROGRAM_SETTING, SCRIPT_SETTING};
use crate::extract::modules::Tool;
use crate::git::path;
use crate::graph::{Graph, Node, SymbolId};
use crate::index::{FileId, Key};
use crate::project::packages::{is_own, is_package};
use crate::system::interleave::interleave;

/// Files that a runtime or a framework starts at, by their names.
const STARTING_FILES: [&str; 6] =
    ["__main__.py", "manage.py", "Program.cs", "main.swift", "config.ru", "artisan"];
/// A server loads the variable of this name from these.
const APPLICATION: (&str, [&str; 2]) = ("application", ["wsgi.py", "asgi.py"]);
/// The programs in these directories are tools for the project's developers.
const TOOL_FOLDERS: [&str; 6] = ["scripts", "script", "tools", "hack", "fuzz", "xtask"];
/// Where a package of JavaScript usually starts, if its manifest names only what is built.
const USUAL_STARTS: [&str; 4] = ["src/index", "src/main", "server/index", "index"];

#[derive(Clone, Serialize)]
pub struct EntryPoint {
    /// `program`, `module` for what importing a package loads, or `routes`.
    pub kind: &'static str,
    /// A symbol's, or the path.
    pub id: SymbolId,
    pub path: String,
    /// How many HTTP routes the file declares.
    pub routes: usize,
}

/// Interleaves programs (shallowest first) with route files (largest first). Developer tools come last.
pub fn of(graph: &Graph<'_>, top: &str) -> Vec<EntryPoint> {
    let view = graph.view;
    let entry = |kind, node: Node, routes| EntryPoint {
        kind,
        id: graph.id(node),
        path: graph.path(node).to_owned(),
        routes,
    };
    let manifests = view.files_below(top).filter(|&file| is_package(view, file) && is_own(view, file));
    let mut starts: Vec<(&str, Node)> = manifests.flat_map(|manifest| declared(graph, manifest)).collect();
    for name in ["main", "Main"] {
        let named =
            view.files_with(Key::Defined, name).into_iter().flat_map(|file| graph.symbols_named(file, name));
        starts.extend(
            named
                .filter(|&symbol| graph.kind(symbol).is_function())
                .map(|main| ("program", Node::Symbol(main))),
        );
    }
    let by_name =
        view.files_below(top).filter(|&file| STARTING_FILES.contains(&path::file_name(view.path(file))));
    starts.extend(by_name.map(|file| ("program", Node::File(file))));
    let served = view.files_with(Key::Defined, APPLICATION.0).into_iter();
    starts.extend(
        served
            .filter(|&file| APPLICATION.1.contains(&path::file_name(view.path(file))))
            .map(|file| ("program", Node::File(file))),
    );
    let mut seen = BTreeSet::new();
    starts.retain(|&(_, node)| {
        path::is_within(graph.path(node), top)
            && matches!(graph.role(node), Role::Source | Role::Other)
            && path::file_name(graph.path(node)) != "build.rs"
            && seen.insert(node.file())
    });
    starts.sort_by_key(|&(kind, node)| (kind != "program", graph.path(node).matches('/').count()));

    let is_tool = |(_, node): &mut (&str, Node)| {
        graph.path(*node)[top.len()..].split('/').any(|folder| TOOL_FOLDERS.contains(&folder))
    };
    let tools: Vec<_> = starts.extract_if(.., is_tool).map(|(kind, node)| entry(kind, node, 0)).collect();

    let mut counts: BTreeMap<FileId, usize> = BTreeMap::new();
    graph.routes.all().iter().for_each(|route| *counts.entry(route.file).or_default() += 1);
    let mut routed =
        Vec::from_iter(counts.into_iter().filter(|&(file, _)| {
            path::is_within(view.path(file), top) && view.file(file).role == Role::Source
        }));
    routed.sort_by_key(|(_, routes)| Reverse(*routes));
    let mut entries = interleave(vec![
        starts.into_iter().map(|(kind, node)| entry(kind, node, 0)).collect(),
        routed.into_iter().map(|(file, routes)| entry("routes", Node::File(file), routes)).collect(),
    ]);
    entries.extend(tools);
    entries
}

/// Those that a manifest names, as far as they are in the tree.
fn declared(graph: &Graph<'_>, manifest: FileId) -> Vec<(&'static str, Node)> {
    let (view, facts) = (graph.view, graph.facts(manifest));
    let file_at = |relative: &str| {
        view.find(&path::follow(path::parent(view.path(manifest)), relative)?).map(Node::File)
    };
    let values = |key| facts.settings_starting(key).map(|(_, value)| value);
    let (programs, module) = match view.file(manifest).format.tool() {
        Some(Tool::Npm) => {
            let usual = USUAL_STARTS
                .iter()
                .flat_map(|start| ["ts", "tsx", "js"].map(|ending| format!("{start}.{ending}")));
            let module = values(MAIN_SETTING).map(str::to_owned).chain(usual).find_map(|file| file_at(&file));
            (values(PROGRAM_SETTING).filter_map(file_at).collect(), module)
        }
        Some(Tool::Python) => {
            let functions =
                values(SCRIPT_SETTING).filter(|script| script.contains(':') && !script.contains(' '));
            (functions.flat_map(|script| graph.matches(&script.replace(':', "."))).collect(), None)
        }
        Some(Tool::Cargo) => (Vec::new(), file_at(facts.setting("lib").unwrap_or("src/lib.rs"))),
        _ => (Vec::new(), None),
    };
    programs.into_iter().map(|node| ("program", node)).chain(module.map(|node| ("module", node))).collect()
}
