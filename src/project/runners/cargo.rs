//! Builds `cargo test` commands, each for the one target that a test is compiled into.

use toml::{Table, Value};

use super::choice::Choice;
use super::tree::{Test, Tree};
use crate::codec::size_limits;
use crate::git::path;

/// Each kind of target except the library, with the directory that Cargo searches for it, and the key that disables
/// that search.
const KINDS: [(&str, &str, &str); 4] = [
    ("bin", "src/bin", "autobins"),
    ("test", "tests", "autotests"),
    ("example", "examples", "autoexamples"),
    ("bench", "benches", "autobenches"),
];
/// These generate several tests from one function, whose names start with the function's name.
const GENERATORS: [&str; 2] = ["rstest", "test_case"];

struct Target {
    /// The path of its first file.
    root: String,
    options: Vec<String>,
}

pub fn choose(tree: &Tree<'_, '_>, test: &Test) -> Option<Choice> {
    let (file, case) = (tree.path(test), test.case?);
    let package = tree.folder_with(file, &["Cargo.toml"])?;
    let targets = targets(tree, package);
    let own = targets.iter().find(|target| target.root == file).map(|target| (target, Vec::new()));
    let declaring = targets.iter().filter_map(|target| Some((target, modules(tree, &target.root, file)?)));
    let found = own.or_else(|| declaring.min_by_key(|(_, modules)| modules.len()));
    let is_exact = found.is_some() && !tree.is_written_with(case, &GENERATORS);
    let (options, modules) =
        found.map(|(target, modules)| (target.options.as_slice(), modules)).unwrap_or_default();
    let program = ["cargo", "test"].into_iter().chain(options.iter().map(String::as_str)).chain(["--"]);
    let name = [modules, tree.names(test)].concat().join("::");
    Some(Choice::new(package, program.chain(is_exact.then_some("--exact"))).operand([name]))
}

/// The modules from `root` down to `file`. `None` if `root` does not declare the first of them.
fn modules<'p>(tree: &Tree<'_, '_>, root: &str, file: &'p str) -> Option<Vec<&'p str>> {
    let folder = Some(path::parent(root)).filter(|folder| path::is_within(file, folder))?;
    let names: Vec<&str> =
        path::relative(file, folder).trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
    let is_identifier =
        |name: &&str| name.chars().all(|character| character.is_alphanumeric() || character == '_');
    let is_declared =
        [";", " {"].iter().any(|end| tree.file_contains("", root, &format!("mod {}{end}", names[0])));
    (is_declared && names.iter().all(is_identifier)).then_some(names)
}

/// Those that the manifest lists come before those that Cargo finds by itself.
fn targets(tree: &Tree<'_, '_>, package: &str) -> Vec<Target> {
    let text = tree.text(&path::join(package, "Cargo.toml"));
    let manifest: Table = size_limits::check_toml(text.as_str())
        .ok()
        .and_then(|()| text.as_str().parse().ok())
        .unwrap_or_default();
    let setting = |table: &str, key: &str| manifest.get(table)?.get(key);
    let target =
        |root: &str, options: Vec<String>| Some(Target { root: path::follow(package, root)?, options });
    let library = setting("lib", "path").and_then(Value::as_str).unwrap_or("src/lib.rs");
    let mut found = Vec::from_iter(target(library, vec!["--lib".to_owned()]));
    for (kind, folder, switch) in KINDS {
        let listed = manifest.get(kind).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let options = |name: &str| options(kind, name, listed);
        found.extend(
            listed.iter().filter_map(|entry| {
                target(entry.get("path")?.as_str()?, options(entry.get("name")?.as_str()?))
            }),
        );
        let is_listed =
            |name: &str| entry_named(listed, name).is_some_and(|entry| entry.get("path").is_none());
        let folder = path::join(package, folder);
        for file in tree.graph.view.files_below(&folder).map(|file| tree.graph.view.path(file)) {
            let inside = path::relative(file, &folder);
            let name = inside
                .strip_suffix("/main.rs")
                .or(inside.strip_suffix(".rs"))
                .filter(|name| !name.contains('/'));
            let name = name
                .filter(|name| setting("package", switch) != Some(&Value::Boolean(false)) || is_listed(name));
            found.extend(name.map(|name| Target { root: file.to_owned(), options: options(name) }));
        }
    }
    let name = setting("package", "name").and_then(Value::as_str);
    found.extend(name.and_then(|name| target("src/main.rs", options("bin", name, &[]))));
    found
}

fn options(kind: &str, name: &str, listed: &[Value]) -> Vec<String> {
    let features = entry_named(listed, name).and_then(|entry| entry.get("required-features")?.as_array());
    let features =
        features.into_iter().flatten().filter_map(Value::as_str).map(|feature| ("features", feature));
    let spelled = |(option, value): (&str, &str)| match value.starts_with('-') {
        true => vec![format!("--{option}={value}")],
        false => vec![format!("--{option}"), value.to_owned()],
    };
    [(kind, name)].into_iter().chain(features).flat_map(spelled).collect()
}

fn entry_named<'m>(listed: &'m [Value], name: &str) -> Option<&'m Value> {
    listed.iter().find(|entry| entry.get("name").and_then(Value::as_str) == Some(name))
}
