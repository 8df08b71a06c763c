//! Finds mentions of a name that the graph misses: in strings, templates and settings, and in strings that build a
//! name.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::extract::Role;
use crate::extract::lines::Lines;
use crate::git::Reader;
use crate::graph::{Edge, Graph, Symbol};
use crate::index::{FileId, Key};
use crate::message::error::Result;

/// What looks a member up by a string, in any language.
const REFLECTION: [&str; 9] = [
    "getattr",
    "hasattr",
    "send",
    "public_send",
    "respond_to?",
    "method_exists",
    "getMethod",
    "GetMethod",
    "MethodByName",
];
/// A shorter start and end say nothing about a name.
const MIN_FIXED_BYTES: usize = 3;

/// `"visit_%s"`, `f"get_{name}_display"`, `"on_" + name` or `name + "_view"`.
static BUILT_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?-u)["'](\w*)(?:%s|%\(\w+\)s|[#$]?\{[ -z]*\})(\w*)["']|["'](\w+)["'] *[+.] |\+ *["'](\w+)["']"#,
    )
    .expect("the pattern is valid")
});

/// A member of the own object, by a name that is not written out: `this[kind]`, `getattr(self, kind)` or `send(kind)`.
static OWN_LOOKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\bthis\[|\bgetattr\((self|cls), *\w+[,)]|\b(public_)?send\(\w+[,)]|\$this->[${]")
        .expect("the pattern is valid")
});

#[derive(Clone, Copy)]
pub struct Mention {
    pub file: FileId,
    pub line: u32,
    /// The definition of that name which it lies in.
    pub within: Option<Symbol>,
}

/// A string with a hole, near code that looks members up by name.
pub struct Template {
    pub at: Mention,
    start: String,
    end: String,
}

impl Template {
    pub fn fits(&self, name: &str) -> bool {
        name.len() > self.start.len() + self.end.len()
            && name.starts_with(&self.start)
            && name.ends_with(&self.end)
    }
}

/// Enough lines that have `name` for each of its definitions to have one outside itself, if there is any. Lines that
/// define it, or whose reference `edges` explain, do not count.
pub fn of_name(graph: &Graph<'_>, reader: &Reader, name: &str, edges: &[Edge<'_>]) -> Result<Vec<Mention>> {
    let view = graph.view;
    let mut files = Vec::from_iter(graph.files_with_name(name));
    files.retain(|&file| view.file(file).role != Role::Locale);
    files.sort_by_key(|&file| view.file(file).role != Role::Source);
    let explained: BTreeSet<_> =
        edges.iter().filter(|edge| edge.target().is_some()).map(|edge| (edge.file, edge.line)).collect();

    let mut found: Vec<Mention> = Vec::new();
    for file in files {
        let Some(text) = view.text(reader, file)?.map(Lines::new) else { continue };
        let lines = text.with_word(name);
        let namesakes: Vec<Symbol> = graph.symbols_named(file, name).collect();
        let is_heading = |line: u32| {
            namesakes.iter().any(|&symbol| {
                let naming = lines.iter().find(|&own| own >= graph.lines(symbol).start());
                naming
                    .is_some_and(|&naming| (graph.definition(symbol).doc_line.get()..=naming).contains(&line))
            })
        };
        for &line in lines.iter().filter(|&&line| !explained.contains(&(file, line)) && !is_heading(line)) {
            let within = namesakes.iter().copied().find(|&symbol| graph.lines(symbol).contains(&line));
            found.extend(found.iter().all(|known| known.within != within).then_some(Mention {
                file,
                line,
                within,
            }));
            if within.is_none() || found.len() > 1 {
                return Ok(found);
            }
        }
    }
    Ok(found)
}

pub fn templates(graph: &Graph<'_>, reader: &Reader) -> Result<Vec<Template>> {
    let files: BTreeSet<FileId> =
        REFLECTION.iter().flat_map(|name| graph.view.files_with(Key::Referenced, name)).collect();
    let mut found = Vec::new();
    for file in files.into_iter().filter(|&file| graph.view.file(file).role == Role::Source) {
        let Some(text) = graph.view.text(reader, file)?.map(Lines::new) else { continue };
        for parts in BUILT_NAME.captures_iter(text.as_str()) {
            let part =
                |one, other| parts.get(one).or(parts.get(other)).map_or("", |part| part.as_str()).to_owned();
            let at = Mention { file, line: text.number_at(parts.get_match().start()), within: None };
            found.push(Template { at, start: part(1, 3), end: part(2, 4) });
        }
    }
    found.retain(|template| template.start.len() + template.end.len() >= MIN_FIXED_BYTES);
    Ok(found)
}

/// The line at which a type looks up its own members by a computed name.
pub fn own_lookup(graph: &Graph<'_>, text: &Lines, owner: Symbol) -> Option<u32> {
    let by_name = format!("{}[", graph.name(owner));
    let is_script = graph.semantics(owner.file)?.explicit_exports;
    graph.lines(owner).find(|&line| {
        OWN_LOOKUP.is_match(text.line(line)) || (is_script && text.line(line).contains(&by_name))
    })
}
