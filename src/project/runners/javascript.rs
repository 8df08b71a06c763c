//! Builds Jest and Vitest commands. Both select tests by a pattern over the titles of a test and its enclosing suites.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::choice::{Choice, Filter};
use super::tree::{Test, Tree, argument};
use crate::extract::facts::SCRIPT_SETTING;
use crate::git::path;

const TITLES: Filter = Filter { option: "-t", open: "(^| )(", separator: "|", close: ")" };
const CONFIG_ENDINGS: [&str; 7] = ["js", "ts", "mjs", "mts", "cjs", "cts", "json"];
/// A test that imports one of these is for another runner, whatever its package has.
const OTHER_RUNNERS: [&str; 5] = ["@playwright/test", "node:test", "bun:test", "ava", "@std/assert"];

struct Runner {
    name: &'static str,
    /// What its tests may import.
    module: &'static str,
    options: &'static [&'static str],
    /// Between two titles, as a pattern.
    separator: &'static str,
}

const RUNNERS: [Runner; 2] = [
    Runner { name: "vitest", module: "vitest", options: &["run"], separator: " (> )?" },
    Runner { name: "jest", module: "@jest/globals", options: &["--runTestsByPath"], separator: " " },
];

/// In a title: an escape; what is filled in when the test runs; or a character that means something in a pattern.
static SPECIAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\(?<escaped>[^a-zA-Z0-9])|(?<hole>\$\{[^}]*\}|%[sdifjop#]|\$[a-zA-Z_#][a-zA-Z0-9_.]*|\\[a-z])|[.*+?^${}()|\[\]\\]")
        .expect("the pattern is valid")
});

pub fn choose(tree: &Tree<'_, '_>, test: &Test) -> Option<Choice> {
    let file = tree.path(test);
    let imports = |module: &str| {
        ['"', '\''].iter().any(|quote| tree.file_contains("", file, &format!("{quote}{module}{quote}")))
    };
    if OTHER_RUNNERS.into_iter().any(imports) || file.contains(".cy.") {
        return None;
    }
    let imported = RUNNERS.iter().find(|runner| imports(runner.module));
    let runners = imported.map_or(&RUNNERS[..], std::slice::from_ref);
    let set_up = |folder| {
        Some((
            folder,
            runners
                .iter()
                .filter(|runner| is_set_up(tree, folder, runner))
                .max_by_key(|runner| !test_script(tree, folder, runner).is_empty())?,
        ))
    };
    let (folder, runner) = path::ancestors(file)
        .find_map(set_up)
        .or_else(|| Some((tree.folder_with(file, &["package.json"]).unwrap_or_default(), imported?)))?;

    let choice = Choice::new(folder, program(runner, &test_script(tree, folder, runner)))
        .operand([argument(file, folder)]);
    let titled = test.holders.iter().chain(&test.case).filter(|&&symbol| tree.graph.is_titled(symbol));
    let titles: Vec<String> = titled.map(|&symbol| title_pattern(tree.graph.name(symbol))).collect();
    let end = if test.case.is_some() { "$" } else { " " };
    Some(if titles.is_empty() {
        choice
    } else {
        choice.pattern(&TITLES, titles.join(runner.separator) + end)
    })
}

fn is_set_up(tree: &Tree<'_, '_>, folder: &str, runner: &Runner) -> bool {
    CONFIG_ENDINGS.iter().any(|ending| tree.has(folder, &format!("{}.config.{ending}", runner.name)))
        || tree.file_contains(folder, "package.json", &format!("\"{}\"", runner.name))
        || !test_script(tree, folder, runner).is_empty()
}

/// The words of the package's `test` script, if that calls the runner.
fn test_script(tree: &Tree<'_, '_>, folder: &str, runner: &Runner) -> Vec<String> {
    let manifest = tree.graph.view.find(&path::join(folder, "package.json"));
    let script =
        manifest.and_then(|manifest| tree.graph.facts(manifest).setting(&format!("{SCRIPT_SETTING}test")));
    script
        .and_then(shlex::split)
        .filter(|words| words.iter().any(|word| word == runner.name))
        .unwrap_or_default()
}

/// With the configuration that the script names, without which the tests would not start.
fn program(runner: &Runner, script: &[String]) -> Vec<String> {
    let own = script.iter().skip_while(|word| *word != runner.name).take_while(|word| *word != "&&");
    let config =
        own.clone().zip(own.skip(1).map(Some).chain([None])).find_map(|(word, next)| match word.as_str() {
            "--config" | "-c" => Some(format!("--config={}", next?)),
            _ => word.starts_with("--config=").then(|| word.clone()),
        });
    ["npx", runner.name].iter().chain(runner.options).map(|word| word.to_string()).chain(config).collect()
}

fn title_pattern(title: &str) -> String {
    let as_pattern =
        |found: &Captures<'_>| match found.name("escaped").map_or(&found[0], |escaped| escaped.as_str()) {
            _ if found.name("hole").is_some() => ".*".to_owned(),
            plain if ".*+?^${}()|[]\\".contains(plain) => format!("\\{plain}"),
            plain => plain.to_owned(),
        };
    SPECIAL.replace_all(title, as_pattern).into_owned()
}
