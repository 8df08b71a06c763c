//! Builds pytest commands, or commands for Django's test runner if a project does not seem to use pytest.

use super::choice::Choice;
use super::tree::{Test, Tree, argument};
use crate::git::path;
use crate::graph::{Graph, Symbol};

/// Each file that can configure pytest, with what shows that it does.
const CONFIGS: [(&str, &str); 4] = [
    ("pytest.ini", ""),
    ("pyproject.toml", "[tool.pytest"),
    ("tox.ini", "[pytest]"),
    ("setup.cfg", "[tool:pytest]"),
];

pub fn choose(tree: &Tree<'_, '_>, test: &Test) -> Option<Choice> {
    let file = tree.path(test);
    let configures = |folder: &&str| {
        CONFIGS.iter().any(|(name, mark)| tree.has(folder, name) && tree.file_contains(folder, name, mark))
    };
    let configured = path::ancestors(file).find(configures);
    let is_bare_function = test.holders.is_empty() && test.case.is_some();
    let needs_pytest = configured.is_some()
        || is_bare_function
        || tree.folder_with(file, &["conftest.py"]).is_some()
        || tree.file_contains("", file, "import pytest");
    if !needs_pytest && let Some(choice) = by_django(tree, test) {
        return Some(choice);
    }
    let folder = configured
        .or(tree.folder_with(file, &["pyproject.toml", "setup.py", "manage.py"]))
        .unwrap_or_default();
    let id = tree.names(test).iter().fold(argument(file, folder), |id, name| format!("{id}::{name}"));
    Some(Choice::new(folder, ["python", "-m", "pytest"]).operand([id]))
}

/// By pytest's rule for names, or as a `TestCase`. A class that nothing inherits from can only be meant to run.
pub fn is_collected(graph: &Graph<'_>, class: Symbol) -> bool {
    graph.name(class).starts_with("Test")
        || graph.resolver.has_unknown_base(class)
        || graph.relations.subtypes(class).is_empty()
}

fn by_django(tree: &Tree<'_, '_>, test: &Test) -> Option<Choice> {
    let file = tree.path(test);
    let runner_in = |folder| match () {
        () if tree.has(folder, "manage.py") => Some(Choice::new(folder, ["python", "manage.py", "test"])),
        () if tree.file_contains(folder, "runtests.py", "django") => {
            Some(Choice::new(folder, ["python", "runtests.py"]))
        }
        () => None,
    };
    let runner = path::ancestors(file).find_map(runner_in)?;
    let module =
        path::relative(file, &runner.directory).trim_end_matches(".py").trim_end_matches("/__init__");
    let label = Vec::from_iter(module.split('/').chain(tree.names(test))).join(".");
    (!module.starts_with('-') && !module.contains('.')).then(|| runner.operand([label]))
}
