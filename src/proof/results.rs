//! Matches each test case of a report to a test in the code. Every runner names its cases differently.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::MatchedReport;
use super::junit::{Case, Outcome};
use crate::extract::text::{names_in, one_line, unescaped};
use crate::git::path;
use crate::graph::{Graph, Node, Symbol};
use crate::index::FileId;
use crate::project;

static ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\\(["'`\\])"#).expect("the pattern is valid"));

struct GoPackage<'v> {
    folder: &'v str,
    /// Both are `None` without a `go.mod`.
    module: Option<String>,
    import_path: Option<String>,
}

pub fn of_cases(graph: &Graph<'_>, cases: &[Case]) -> MatchedReport {
    let mut by_name: FxHashMap<String, Vec<Symbol>> = FxHashMap::default();
    let files = graph.view.files().filter(|&file| graph.view.file(file).definitions.get() > 0);
    let (mut templates, mut test_files) = (Vec::new(), Vec::new());
    for test in files.flat_map(|file| graph.symbols_in(file)).filter(|&symbol| graph.is_test(symbol)) {
        let mut names = vec![graph.name(test).to_owned()];
        // Jest and Mocha put the titles of the suites in front, and Vitest sets them off with `>`.
        if graph.is_titled(test) {
            let mut titles: Vec<&str> = graph
                .enclosing(test)
                .filter(|&outer| graph.is_titled(outer))
                .map(|outer| graph.name(outer))
                .collect();
            titles.reverse();
            names.extend([titles.join(" "), titles.join(" > ")]);
        }
        // A title keeps the backslashes of its string.
        names.extend(
            names
                .clone()
                .iter()
                .filter(|name| name.contains('\\'))
                .map(|name| ESCAPE.replace_all(name, "$1").into_owned()),
        );
        names.dedup();
        templates.extend(
            names.get(1).or(names.first()).and_then(|name| fixed_parts(name)).map(|parts| (parts, test)),
        );
        test_files.extend(Some(test.file).filter(|file| test_files.last() != Some(file)));
        names.into_iter().for_each(|name| by_name.entry(one_line(&name)).or_default().push(test));
    }

    let packages = test_files.iter().filter_map(|&file| Some((file, GoPackage::of(graph, file)?))).collect();
    let (mut outcomes, mut unmatched) = (BTreeMap::<Node, Outcome>::new(), VecDeque::new());
    for case in cases {
        let name = one_line(&case.name);
        // Node 20 escapes a title's quotes twice.
        let (quoted, plain) = (name.replace("&quot;", "\""), unescaped(&name));
        let found = [&name, &quoted, &plain]
            .into_iter()
            .flat_map(|name| readings(name))
            .find_map(|repo| likeliest(graph, &packages, by_name.get(repo)?, case));
        let filled = || {
            let (title, mut fitting) = (plain.replace(" > ", " "), Vec::new());
            fitting.extend(templates.iter().filter(|(parts, _)| fills(parts, &title)).map(|(_, test)| *test));
            likeliest(graph, &packages, &fitting, case)
        };
        let (found, has_failed) = (found.or_else(filled).map(Node::Symbol), case.outcome == Outcome::Failed);
        // A failure must not vanish, so one that fits no test counts against its file.
        if let Some(node) = found.or_else(|| has_failed.then(|| file_of(graph, &test_files, case))?) {
            outcomes
                .entry(node)
                .and_modify(|known| *known = case.outcome.max(*known))
                .or_insert(case.outcome);
        }
        match found {
            None if has_failed => unmatched.push_front(format!("{name} (failed)")),
            None => unmatched.push_back(name),
            Some(_) => {}
        }
    }
    let word = |outcome| match outcome {
        Outcome::Skipped => "skipped",
        Outcome::Passed => "passed",
        Outcome::Failed => "failed",
    };
    MatchedReport {
        format: "junit",
        results: outcomes
            .into_iter()
            .map(|(test, outcome)| (graph.id(test), word(outcome).to_owned()))
            .collect(),
        entries: cases.len(),
        failed: cases.iter().filter(|case| case.outcome == Outcome::Failed).count(),
        unmatched: unmatched.into(),
    }
}

/// What the test may be called in its source: without parameters, subtests, modules and suites.
fn readings(name: &str) -> impl Iterator<Item = &str> {
    let bare = name.split(['[', '(', '/']).next().unwrap_or(name).trim_end();
    [name, bare].into_iter().chain(bare.rsplit("::").take(2)).chain(name.rsplit(" > ").take(1))
}

/// `None` in a tie, or if the case names another location. A result on the wrong test would be misleading.
fn likeliest(
    graph: &Graph<'_>,
    packages: &FxHashMap<FileId, GoPackage<'_>>,
    namesakes: &[Symbol],
    case: &Case,
) -> Option<Symbol> {
    let said = format!("{} {}", case.place, case.name).replace('-', "_");
    let said: BTreeSet<&str> = names_in(&said).collect();
    let names_file = case
        .place
        .split_whitespace()
        .any(|word| word.contains('/') && crate::extract::Format::of(word).is_program());
    let fit = |&test: &Symbol| {
        let file = graph.view.path(test.file).replace('-', "_");
        let language = graph.view.file(test.file).format.language()?;
        let stem = path::stem_and_extension(&file).0;
        let stands_for_folder = language.semantics.folder_is_package
            || language.modules.folder_stems.contains(&stem)
            || stem == "main";
        let is_file_named = names_in(stem).all(|name| said.contains(name));
        let needs_file = if graph.is_titled(test) { names_file } else { !stands_for_folder };
        let mut containers =
            graph.enclosing(test).skip(1).filter(|&outer| !graph.is_titled(outer) && !graph.is_titled(test));
        if (needs_file && !is_file_named) || !containers.all(|outer| said.contains(graph.name(outer))) {
            return None;
        }
        let in_package = packages.get(&test.file).map_or(Some(0), |package| package.fit(case))?;
        let place = format!("{file} {}", graph.qualified_name(test));
        let own: BTreeSet<&str> = names_in(&place).collect();
        // Rust's names have the modules that hold the test.
        let mut modules =
            case.name.split(['[', '(']).next()?.rsplit("::").skip(1).filter(|_| !graph.is_titled(test));
        modules
            .all(|module| names_in(module).all(|name| own.contains(name)))
            .then(|| ((in_package, own.intersection(&said).count()), test))
    };
    only_best(namesakes.iter().filter_map(fit).collect())
}

impl<'v> GoPackage<'v> {
    /// `None` unless the file holds Go's tests.
    fn of(graph: &Graph<'v>, file: FileId) -> Option<Self> {
        let folder = path::parent(graph.view.path(file).strip_suffix("_test.go")?);
        let module = project::packages_of(graph.view, &[file]).pop();
        let import_path = module.as_ref().map(|module| {
            let inside = folder[path::parent(&module.manifest).len()..].trim_start_matches('/');
            path::join(&module.name, inside).trim_end_matches('/').to_owned()
        });
        Some(Self { folder, module: module.map(|module| module.name), import_path })
    }

    /// Go's reports name a package by its import path, or by a suffix of it. Returns the length of the matching path,
    /// or `None` if the case belongs to another package.
    fn fit(&self, case: &Case) -> Option<usize> {
        let Self { folder, module, import_path } = self;
        let ends_with = |whole: &str, end: &str| {
            whole.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
        };
        let names_package =
            |word: &&str| !word.ends_with(".go") && (word.contains('/') || module.as_deref() == Some(word));
        let Some(said) = case.place.split_whitespace().filter(names_package).max_by_key(|word| word.len())
        else {
            return Some(0);
        };
        match import_path {
            Some(own) => ends_with(own, said).then_some(if own == said { usize::MAX } else { said.len() }),
            None => (folder.is_empty() || ends_with(said, folder) || ends_with(folder, said))
                .then_some(folder.len()),
        }
    }
}

/// The literal text around the `%s`, `$name` and `${name}` placeholders of a title. `None` if it has none.
fn fixed_parts(title: &str) -> Option<Vec<String>> {
    static HOLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"%[a-z#$]|\$\{[^}]*\}|\$[\w.]+").expect("the pattern is valid"));
    Some(HOLE.split(&one_line(title)).map(str::to_owned).collect::<Vec<_>>()).filter(|parts| parts.len() > 1)
}

fn fills(parts: &[String], title: &str) -> bool {
    let [first, middle @ .., last] = parts else { return false };
    let inside = title.strip_prefix(first.as_str()).and_then(|rest| rest.strip_suffix(last.as_str()));
    inside.is_some_and(|inside| {
        middle.iter().try_fold(inside, |rest, part| Some(rest.split_once(part.as_str())?.1)).is_some()
    })
}

/// The one test file that the case names best.
fn file_of(graph: &Graph<'_>, test_files: &[FileId], case: &Case) -> Option<Node> {
    let said = format!("{} {}", case.place, case.name);
    let said: BTreeSet<&str> = names_in(&said).collect();
    let is_named = |file: &&FileId| {
        names_in(path::stem_and_extension(graph.view.path(**file)).0).all(|name| said.contains(name))
    };
    let shared = |file: &FileId| names_in(graph.view.path(*file)).filter(|name| said.contains(name)).count();
    only_best(test_files.iter().filter(is_named).map(|file| (shared(file), Node::File(*file))).collect())
}

fn only_best<S: Copy + Ord, T: Copy>(mut scored: Vec<(S, T)>) -> Option<T> {
    scored.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    match scored[..] {
        [(best, _), (next, _), ..] if best == next => None,
        _ => scored.first().map(|(_, best)| *best),
    }
}
