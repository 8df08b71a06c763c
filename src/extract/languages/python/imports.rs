//! Python's import statements, and the files they name.

use super::manifest::PYPROJECT;
use super::requirements;
use crate::extract::facts::Usage;
use crate::extract::languages::{first_file, nearest};
use crate::extract::modules::{Import, Location, Modules, Naming, Project, Registry, Tool};
use crate::extract::syntax::{Draft, Node, RawExpr, field, named_children};
use crate::git::path;

pub static MODULES: Modules = Modules {
    locate,
    submodule,
    folder_stems: &["__init__"],
    manifests: &[PYPROJECT, requirements::LIST, requirements::SETUP_SCRIPT, requirements::SETUP_CONFIG],
    registry: Some(&Registry {
        tool: Tool::Python,
        naming: Naming::Specifier,
        wanted: |_, import| Some(import.specifier.to_owned()).filter(|dotted| !dotted.starts_with('.')),
        locate: published,
        admits: requirements::admits,
        versions_are_tags: false,
    }),
    ..Modules::NONE
};

pub fn read<'s>(draft: &mut Draft<'s>, statement: Node<'s>) {
    let import = |draft: &mut Draft<'s>, specifier, node: Node<'s>| {
        draft.add(RawExpr::Import { specifier, at: node.start_byte() })
    };
    let from = field(statement, "module_name");
    let source = from.map(|from| import(draft, draft.text(from), from));
    for item in named_children(statement).into_iter().filter(|item| Some(*item) != from) {
        let (name, alias) = (field(item, "name").unwrap_or(item), field(item, "alias"));
        let (written, at) = (draft.text(name), item.start_byte());
        if let (Some(source), "wildcard_import") = (source, item.kind()) {
            draft.glob(at, source);
            draft.refer(Usage::Import, source, "");
            continue;
        }
        let target = match source {
            Some(source) => draft.member(source, Some(name)),
            None => import(draft, written, name),
        };
        draft.refer(Usage::Import, target, written);
        match (alias, written.split_once('.')) {
            (Some(alias), _) => draft.alias(draft.text(alias), at, target),
            (None, None) => draft.alias(written, at, target),
            // `import a.b` binds only `a`.
            (None, Some((top, _))) => {
                let package = import(draft, top, name);
                draft.alias(top, at, package);
            }
        }
    }
    draft.mark_handled(statement);
}

fn locate(project: &dyn Project, import: &Import<'_>) -> Option<Location> {
    let dotted = import.specifier.trim_start_matches('.');
    let relative = dotted.replace('.', "/");
    if let Some(levels_up) = (import.specifier.len() - dotted.len()).checked_sub(1) {
        let module = path::join(path::ancestors(import.from).nth(levels_up)?, &relative);
        return module_file(project, &module).or_else(|| namespace(project, module));
    }
    let roots = roots(project, import.from);
    let mut candidates = roots.iter().map(|root| path::join(root, &relative));
    let is_other_file = |found: &Location| !matches!(found, Location::File(file) if file == import.from && !is_package_file(file));
    candidates
        .clone()
        .find_map(|module| module_file(project, &module).filter(is_other_file))
        .or_else(|| {
            let root = installed_root(project, import.from, dotted.split('.').next()?)?;
            let module = path::join(root, &relative);
            module_file(project, &module).or_else(|| namespace(project, module))
        })
        .or_else(|| candidates.find_map(|module| namespace(project, module)))
}

fn submodule(project: &dyn Project, module: &str, name: &str) -> Option<Location> {
    let folder = if is_package_file(module) { path::parent(module) } else { module };
    let module = path::join(folder, name);
    module_file(project, &module).or_else(|| namespace(project, module))
}

/// The folders that may be on `sys.path` when `from` runs, nearest first: those above it that are no package, and
/// their `src` folders.
fn roots(project: &dyn Project, from: &str) -> Vec<String> {
    let mut folders: Vec<&str> = path::ancestors(from).collect();
    let is_package =
        |folder: &&str| !folder.is_empty() && project.has_file(&path::join(folder, "__init__.py"));
    // A folder without `__init__.py` inside a package is a namespace package, unless tests treat it as a root.
    if let Some(outermost) = folders.iter().rposition(is_package).filter(|_| !project.is_test(from)) {
        folders.drain(..outermost);
    }
    folders.retain(|folder| !is_package(folder));
    folders.into_iter().flat_map(|folder| [folder.to_owned(), path::join(folder, "src")]).collect()
}

/// The folder that holds the top-level package `name` of another project in the same repository.
fn installed_root<'p>(project: &'p dyn Project, from: &str, name: &str) -> Option<&'p str> {
    let is_installable = |init: &&str| {
        let root = path::parent(path::parent(init));
        let home = if ["src", "lib"].contains(&path::file_name(root)) { path::parent(root) } else { root };
        let has = |folder, file| project.has_file(&path::join(folder, file));
        let is_reachable = if project.is_test(init) {
            project.is_test(from)
        } else {
            let manifests = ["pyproject.toml", "setup.py", "setup.cfg"];
            !project.is_vendored(init) && manifests.into_iter().any(|manifest| has(home, manifest))
        };
        is_reachable && !has(root, "__init__.py")
    };
    let packages = project.files_named(name, "__init__.py").into_iter().filter(is_installable).collect();
    nearest(from, packages).map(|init| path::parent(path::parent(init)))
}

/// A module that one of the repository's packages installs. Beside a manifest lie scripts and plain folders too, so a
/// lone file or a folder without `__init__.py` counts only if the package is named after it.
fn published(project: &dyn Project, dotted: &str) -> Option<Location> {
    let top = dotted.split('.').next()?;
    project.packages().into_iter().find_map(|(manifest, package)| {
        let is_namesake = format!("-{package}-").contains(&format!("-{}-", requirements::normalized(top)));
        ["", "src", "lib"].into_iter().find_map(|below| {
            let root = path::join(path::parent(manifest), below);
            let (init, module) = (
                path::join(&root, &format!("{top}/__init__.py")),
                path::join(&root, &dotted.replace('.', "/")),
            );
            let is_installed = is_namesake || (project.has_file(&init) && !project.is_test(&init));
            is_installed.then(|| module_file(project, &module).or_else(|| namespace(project, module)))?
        })
    })
}

fn module_file(project: &dyn Project, module: &str) -> Option<Location> {
    let init = |extension| path::join(module, &format!("__init__.{extension}"));
    first_file(project, [init("py"), format!("{module}.py"), init("pyi"), format!("{module}.pyi")])
}

fn namespace(project: &dyn Project, module: String) -> Option<Location> {
    project.has_folder(&module).then_some(Location::Folder(module))
}

fn is_package_file(file: &str) -> bool {
    path::stem_and_extension(file).0 == "__init__"
}
