//! Builds pytest commands, or commands for Django's test runner if a project does not seem to use pytest.

use super::choice::Choice;
use super::tree::{Test, Tree, argument};
use crate::git::path;
use crate::graph::Symbol;

/// Each file that can configure pytest, with what shows that it does.
const CONFIGS: [(&str, &str); 4] = [
    ("pytest.ini", ""),
    ("pyproject.toml", "[tool.pytest"),
    ("tox.ini", "[pytest]"),
    ("setup.cfg", "[tool:pytest]"),
];

pub fn choose(tree: &Tree<'_, '_>, test: &Test) -> Option<Choice> {
    by_django(tree, test).or_else(|| Some(by_pytest(tree, test)))
}

/// As a `TestCase`, or by pytest's rule for names. A class that nothing inherits from can only be meant to run.
pub fn is_collected(tree: &Tree<'_, '_>, class: Symbol) -> bool {
    let graph = tree.graph;
    graph.resolver.has_unknown_base(class)
        || (graph.name(class).starts_with("Test") && by_django(tree, &Test::of(graph, class)).is_none())
        || graph.relations.subtypes(class).is_empty()
}

fn by_pytest(tree: &Tree<'_, '_>, test: &Test) -> Choice {
    let file = tree.path(test);
    let folder = pytest_root(tree, file)
        .or(tree.folder_with(file, &["pyproject.toml", "setup.py", "manage.py"]))
        .unwrap_or_default();
    let id = tree.names(test).iter().fold(argument(file, folder), |id, name| format!("{id}::{name}"));
    Choice::new(folder, ["python", "-m", "pytest"]).operand([id])
}

fn pytest_root<'p>(tree: &Tree<'_, '_>, file: &'p str) -> Option<&'p str> {
    path::ancestors(file).find(|folder| {
        CONFIGS.iter().any(|(name, mark)| tree.has(folder, name) && tree.file_contains(folder, name, mark))
    })
}

/// `None` if the project has no Django runner, or the test seems to need pytest.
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
    let is_bare_function = test.holders.is_empty() && test.case.is_some();
    let needs_pytest = is_bare_function
        || pytest_root(tree, file).is_some()
        || tree.folder_with(file, &["conftest.py"]).is_some()
        || tree.file_contains("", file, "import pytest");
    if needs_pytest {
        return None;
    }
    let module =
        path::relative(file, &runner.directory).trim_end_matches(".py").trim_end_matches("/__init__");
    let label = Vec::from_iter(module.split('/').chain(tree.names(test))).join(".");
    (!module.starts_with('-') && !module.contains('.')).then(|| runner.operand([label]))
}
