//! Go's imports and package clauses, and the directories they name.

use crate::extract::facts::{
    BindingKind, DEPENDENCY_SETTING, Expression, NAME_SETTING, PACKAGE_SETTING, Usage,
};
use crate::extract::languages::nearest;
use crate::extract::modules::{
    Import, Location, Manifest, Modules, Naming, PACKAGE_CLAUSE, Project, Registry, Settings, Tool,
    wanted_key,
};
use crate::extract::syntax::{Draft, Node, RawExpr, field};
use crate::extract::versions::version_in;
use crate::git::path;

pub static MODULES: Modules = Modules {
    locate,
    global: oddly_named_package,
    folder_stems: &[],
    manifests: &[
        Manifest { matches: |name| name == "go.mod", tool: Some(Tool::Go), read: read_manifest },
        Manifest { matches: |name| name == "go.work", tool: None, read: |text| Some(local_places(text)) },
    ],
    registry: Some(&Registry {
        tool: Tool::Go,
        naming: Naming::Specifier,
        wanted: |_, import| Some(import.specifier.to_owned()),
        locate: |project, specifier| locate(project, &Import { from: "", inside: &[], specifier }),
        admits: |wanted, version| Some(version_in(wanted)?.trim_end_matches("+incompatible") == version),
        versions_are_tags: true,
    }),
    ..Modules::NONE
};

const REPLACED: &str = "replace ";
const USED: &str = "use";

pub fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    if node.kind() == "comment" {
        if needs_tag(draft.text(node).trim_start_matches("//go:build ")) {
            draft.mark_compiled_out(0..usize::MAX);
        }
        return;
    }
    let Some(source) = field(node, "path") else {
        let name = node.named_child(0).map_or("", |name| draft.text(name));
        return draft.setting(PACKAGE_CLAUSE, name);
    };
    let (specifier, at) = (draft.unquoted(source), source.start_byte());
    let package = draft.add(RawExpr::Import { specifier, at });
    draft.refer(Usage::Import, package, specifier);
    match field(node, "name").map_or(usual_name(specifier), |name| draft.text(name)) {
        "." => draft.glob(at, package),
        "_" => {}
        name => draft.alias(name, at, package),
    }
}

/// Whether a build constraint holds on no platform, unless a tag of the project's own is given.
fn needs_tag(constraint: &str) -> bool {
    const KNOWN: &str = "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris unix wasip1 \
        windows zos 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm cgo gc";
    let is_own_tag = |term: &str| {
        term.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
            && !KNOWN.split(' ').any(|known| known == term)
    };
    let needs = |all: &str| all.split("&&").map(str::trim).any(is_own_tag);
    // Only what stands before the first bracket is sure to be no alternative.
    match constraint.split_once('(') {
        Some((before, _)) => {
            !before.contains("||") && before.trim_end().strip_suffix("&&").is_some_and(needs)
        }
        None => constraint.split("||").all(needs),
    }
}

/// The name that a package has by convention: `go-yaml/v3` and `yaml.v3` are both `yaml`.
fn usual_name(specifier: &str) -> &str {
    let is_version = |part: &&str| {
        part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok_and(|major| major > 1))
    };
    let last = specifier.rsplit('/').find(|part| !is_version(part)).unwrap_or(specifier);
    last.trim_start_matches("go-").trim_end_matches("-go").split('.').next().unwrap_or(last)
}

fn locate(project: &dyn Project, import: &Import<'_>) -> Option<Location> {
    let specifier = import.specifier;
    let mut modules = std::iter::once(specifier).chain(path::ancestors(specifier));
    let folder = modules.find_map(|module| {
        path::follow(&home_of(project, import.from, module)?, &specifier[module.len()..])
    })?;
    project.has_folder(&folder).then_some(Location::Folder(folder))
}

/// The folder of a module: the importer's own, the one that a `replace` or a workspace names, or else the nearest.
fn home_of(project: &dyn Project, from: &str, module: &str) -> Option<String> {
    let above = |name| {
        path::ancestors(from).find_map(|folder| Some((folder, project.facts(&path::join(folder, name))?)))
    };
    let is_home = |folder: &String| {
        project.facts(&path::join(folder, "go.mod")).and_then(|facts| facts.setting(PACKAGE_SETTING))
            == Some(module)
    };
    let (own, workspace) = (above("go.mod"), above("go.work"));
    let replaced = || {
        [workspace, own]
            .into_iter()
            .flatten()
            .find_map(|(folder, facts)| path::follow(folder, facts.setting(&format!("{REPLACED}{module}"))?))
    };
    let used = || {
        workspace.and_then(|(folder, facts)| {
            facts.settings_starting(USED).filter_map(|(_, place)| path::follow(folder, place)).find(is_home)
        })
    };
    let nearest = || {
        nearest(from, project.manifests_of(module, "go.mod"))
            .map(|manifest| path::parent(manifest).to_owned())
    };
    own.map(|(folder, _)| folder.to_owned()).filter(is_home).or_else(used).or_else(replaced).or_else(nearest)
}

/// An imported package whose name is not that of its folder.
fn oddly_named_package(project: &dyn Project, from: &str, name: &str) -> Option<Location> {
    let facts = project.facts(from)?;
    facts.bindings.iter().filter(|binding| binding.kind == BindingKind::Alias).find_map(|binding| {
        let Expression::Import(specifier, _) = facts.expression(binding.value) else { return None };
        let location = locate(project, &Import { from, inside: &[], specifier: facts.text(specifier) })?;
        let Location::Folder(folder) = &location else { return None };
        let file = project.find_in(folder, &|file| file.ends_with(".go") && !file.ends_with("_test.go"))?;
        (project.facts(file)?.setting(PACKAGE_CLAUSE) == Some(name)).then_some(location)
    })
}

fn read_manifest(text: &str) -> Option<Settings> {
    let module =
        text.lines().find_map(|line| line.trim_start().strip_prefix("module")?.split_whitespace().next());
    let names = module.into_iter().flat_map(|name| [(PACKAGE_SETTING, name), (NAME_SETTING, name)]);
    // A requirement is a module and a version, on a line of its own or after `require`.
    let needed = text.lines().filter_map(|line| {
        match line.trim().trim_start_matches("require ").split_whitespace().collect::<Vec<_>>()[..] {
            [name, version, ..] if version.starts_with('v') && !line.contains("=>") && name != "module" => {
                Some((name.trim_matches('"'), version))
            }
            _ => None,
        }
    });
    let names = names.chain(needed.clone().map(|(name, _)| (DEPENDENCY_SETTING, name)));
    let settings = names.map(|(key, name)| (key.to_owned(), name.trim_matches('"').to_owned()));
    let replacement = |name: &str| {
        let (_, new) = text
            .lines()
            .filter_map(|line| line.split_once("=>"))
            .find(|(old, _)| old.split_whitespace().any(|word| word == name))?;
        Some(Vec::from_iter(new.split("//").next()?.split_whitespace()))
    };
    // What is built is the replacement: a folder, another version, or a fork.
    let wanted = needed.map(|(name, version)| match replacement(name).as_deref() {
        None => (wanted_key(name), version.to_owned()),
        Some([module, version]) => (wanted_key(module), (*version).to_owned()),
        Some(_) => (wanted_key(name), String::new()),
    });
    Some(settings.chain(wanted).chain(local_places(text)).collect())
}

/// The folders that `replace` and `use` name.
fn local_places(text: &str) -> Settings {
    let place = |line: &str| {
        let line = line.trim().trim_start_matches("replace ").trim_start_matches("use ");
        let (key, place) = match line.split_once("=>") {
            Some((module, place)) => (format!("{REPLACED}{}", module.split_whitespace().next()?), place),
            None => (USED.to_owned(), line),
        };
        Some((key, place.split_whitespace().next().filter(|place| place.starts_with('.'))?.to_owned()))
    };
    text.lines().filter_map(place).collect()
}
