//! Finds the commands that build, test and check a directory.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::extract::Role;
use crate::extract::config::{Config, EntryKind};
use crate::extract::facts::SCRIPT_SETTING;
use crate::extract::modules::Tool;
use crate::git::{Reader, path};
use crate::graph::Graph;
use crate::index::{FileId, Key, View};
use crate::project::packages::{is_own, is_package};
use crate::project::runners::{Command, launcher, suite_command};

/// The scripts and targets that a newcomer needs, the most needed first.
const USUAL_NAMES: [&str; 9] =
    ["test", "build", "lint", "check", "typecheck", "format", "fmt", "dev", "start"];
const TASK_FILES: [(&str, &str); 3] = [("Makefile", "make"), ("justfile", "just"), ("Justfile", "just")];
const LOCK_FILES: [(&str, &str); 4] =
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];

#[derive(Clone, Serialize)]
pub struct NamedCommand {
    pub name: String,
    #[serde(flatten)]
    pub command: Command,
}

/// The commands from `.ctx.yaml` come first, and then the others, nearest to the root first.
pub fn commands(graph: &Graph<'_>, reader: &Reader, config: &Config, top: &str) -> Vec<NamedCommand> {
    let view = graph.view;
    let mut found = of_task_files(view, reader, top);
    found.extend(outermost_manifests(view, top).into_iter().flat_map(|manifest| of_package(view, manifest)));
    found.extend(without_manifest(graph, reader, top));
    let rank = |name: &str| USUAL_NAMES.iter().position(|usual| *usual == name);
    found.sort_by_key(|found| (found.command.directory != ".", rank(&found.name)));

    let declared = config.entries.iter().filter(|entry| {
        let applies = |file| entry.paths.covers(view.path(file));
        entry.kind == EntryKind::Command
            && (entry.paths.written.is_empty() || view.files_below(top).any(applies))
    });
    let declared = declared.map(|entry| NamedCommand {
        name: entry.name.clone(),
        command: Command { run: entry.text.clone(), directory: ".".to_owned() },
    });
    let mut seen = BTreeSet::new();
    declared
        .chain(found)
        .filter(|found| seen.insert((found.command.directory.clone(), found.command.run.clone())))
        .collect()
}

fn named(name: &str, folder: &str, words: &[&str]) -> NamedCommand {
    NamedCommand { name: name.to_owned(), command: Command::new(folder, words.iter().copied()) }
}

fn of_task_files(view: &View, reader: &Reader, top: &str) -> Vec<NamedCommand> {
    let of_file = |(name, program): (&str, &str)| {
        let text = view
            .find(&path::join(top, name))
            .and_then(|file| view.text(reader, file).ok()?)
            .unwrap_or_default();
        let is_target = |name: &&str| {
            text.lines()
                .filter_map(|line| line.strip_prefix(*name))
                .any(|rest| rest.starts_with(':') && !rest.starts_with(":="))
        };
        Vec::from_iter(
            USUAL_NAMES.into_iter().filter(is_target).map(|name| named(name, top, &[program, name])),
        )
    };
    TASK_FILES.into_iter().flat_map(of_file).collect()
}

/// The manifests below `top` that are not inside another package of the same tool there, or else the nearest ones
/// above.
fn outermost_manifests(view: &View, top: &str) -> Vec<FileId> {
    let tool = |file| view.file(file).format.tool();
    let below: Vec<FileId> =
        view.files_below(top).filter(|&file| tool(file).is_some() && is_own(view, file)).collect();
    let is_inner = |manifest: FileId| {
        let above =
            path::ancestors(view.path(manifest)).skip(1).take_while(|folder| path::is_within(folder, top));
        above
            .flat_map(|folder| view.files_with(Key::Manifest, folder))
            .any(|outer| tool(outer) == tool(manifest))
    };
    if below.is_empty() {
        let in_folder =
            |folder| Some(view.files_with(Key::Manifest, folder)).filter(|found| !found.is_empty());
        return path::ancestors(top).find_map(in_folder).unwrap_or_default();
    }
    below.into_iter().filter(|&manifest| !is_inner(manifest)).collect()
}

fn of_package(view: &View, manifest: FileId) -> Vec<NamedCommand> {
    let (file, folder) = (view.path(manifest), path::parent(view.path(manifest)));
    let has = |folder: &str, name: &str| view.find(&path::join(folder, name)).is_some();
    let nearest =
        |is_top: &dyn Fn(&str) -> bool| path::ancestors(file).find(|folder| is_top(folder)).unwrap_or(folder);
    let both = |folder, program, [build, rest]: [&str; 2]| {
        let words = |verb| Vec::from_iter([program, verb, rest].into_iter().filter(|word| !word.is_empty()));
        vec![named("test", folder, &words("test")), named("build", folder, &words(build))]
    };
    match view.file(manifest).format.tool() {
        Some(Tool::Cargo) => {
            both(folder, "cargo", ["build", if is_package(view, manifest) { "" } else { "--workspace" }])
        }
        Some(Tool::Go) => both(folder, "go", ["build", "./..."]),
        Some(Tool::Maven) => both(folder, launcher(Tool::Maven, |name| has(folder, name)), ["package", ""]),
        Some(Tool::Gradle) => {
            let build =
                nearest(&|folder| has(folder, "settings.gradle") || has(folder, "settings.gradle.kts"));
            both(build, launcher(Tool::Gradle, |name| has(build, name)), ["build", ""])
        }
        Some(Tool::Dotnet) => {
            let is_solution = |folder: &str, file| {
                path::parent(view.path(file)) == folder
                    && matches!(path::stem_and_extension(view.path(file)).1, "sln" | "slnx")
            };
            both(
                nearest(&|folder| view.files_below(folder).any(|file| is_solution(folder, file))),
                "dotnet",
                ["build", ""],
            )
        }
        Some(Tool::Npm) => {
            let locked = path::ancestors(file)
                .find_map(|folder| LOCK_FILES.iter().find(|(name, _)| has(folder, name)));
            let is_script =
                |name: &&str| view.facts(manifest).setting(&format!("{SCRIPT_SETTING}{name}")).is_some();
            let scripts = USUAL_NAMES.into_iter().filter(is_script);
            scripts
                .map(|name| named(name, folder, &[locked.map_or("npm", |(_, program)| program), "run", name]))
                .collect()
        }
        Some(Tool::Python) | None => Vec::new(),
    }
}

/// The test commands of Python, Ruby and PHP, which no manifest gives. One test file represents each directory of
/// `top`.
fn without_manifest(graph: &Graph<'_>, reader: &Reader, top: &str) -> Vec<NamedCommand> {
    let (view, mut seen, mut found) = (graph.view, BTreeSet::new(), Vec::new());
    for file in view.files_below(top).filter(|&file| view.file(file).role == Role::Test) {
        let family = graph.semantics(file).map_or("", |semantics| semantics.family);
        let part = (family, path::ancestors(view.path(file)).take_while(|folder| *folder != top).last());
        if ["python", "ruby", "php"].contains(&family)
            && !seen.contains(&part)
            && graph.symbols_in(file).any(|symbol| graph.is_test(symbol))
        {
            seen.insert(part);
            found.extend(suite_command(graph, reader, file));
        }
    }
    found.into_iter().map(|command| NamedCommand { name: "test".to_owned(), command }).collect()
}
