//! Finds the code that a task mentions explicitly: the files of its paths and stack frames, and the definitions of its
//! identifiers.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::context::task::{PathMention, Query, Question};
use crate::extract::facts::Kind;
use crate::git::path;
use crate::graph::{Graph, Node, Symbol};
use crate::index::{FileId, Key};

/// A name that is defined in more files than this boosts none of them.
const MAX_DEFINING_FILES: usize = 50;

/// Each value says how strongly the task points there.
#[derive(Default)]
pub struct Mentions {
    pub paths: BTreeMap<FileId, f32>,
    pub frames: BTreeMap<FileId, f32>,
    /// The lines that it gives by their number.
    pub lines: Vec<(FileId, u32, f32)>,
    pub definers: BTreeMap<FileId, f32>,
    pub symbols: BTreeMap<Symbol, f32>,
    /// The code that the task names, if the whole task is a path, an id or a name.
    pub whole: Vec<Node>,
}

impl Mentions {
    pub fn new(graph: &Graph<'_>, query: &Query<'_>) -> Self {
        let mut named = Self::default();
        named.add_paths(graph, &query.paths);
        named.add_names(graph, query);
        if !query.text.contains(char::is_whitespace) || graph.view.find(query.text).is_some() {
            named.whole = graph.matches(query.text.trim_matches('`'));
        } else if let Some(question) = Question::of(query.text) {
            named.whole = graph.matches(question.name());
        }
        // A word that several fields have as their name is just a word.
        let is_field = |node: &Node| node.symbol().is_some_and(|symbol| graph.kind(symbol) == Kind::Field);
        if named.whole.len() > 1 {
            named.whole.retain(|node| !is_field(node));
        }
        named.whole.truncate(MAX_DEFINING_FILES);
        named
    }

    fn add_paths(&mut self, graph: &Graph<'_>, mentions: &[PathMention<'_>]) {
        let mut frames = Vec::new();
        for (mention, files) in mentions.iter().zip(files_of(graph, mentions)) {
            let share = 1.0 / files.len() as f32;
            files.iter().for_each(|&file| raise(&mut self.paths, file, share));
            if let (Some(line), &[file]) = (mention.line, &files[..]) {
                frames.insert(if mention.is_outermost_first { 0 } else { frames.len() }, (file, line));
            }
        }
        for (depth, (file, line)) in frames.into_iter().enumerate() {
            let strength = 1.0 / (depth + 1) as f32;
            raise(&mut self.frames, file, strength);
            self.lines.push((file, line, strength));
            graph
                .symbol_around(file, &(line..=line))
                .into_iter()
                .for_each(|symbol| raise(&mut self.symbols, symbol, strength));
        }
    }

    fn add_names(&mut self, graph: &Graph<'_>, query: &Query<'_>) {
        for mention in &query.names {
            let member = mention.container.map(|container| format!("{container}.{}", mention.name));
            let as_member = member
                .as_ref()
                .map(|member| graph.view.files_with(Key::Member, member))
                .filter(|files| !files.is_empty());
            let member = member.filter(|_| as_member.is_some());
            let files = as_member.unwrap_or_else(|| graph.view.files_with(Key::Defined, mention.name));
            if files.len() > MAX_DEFINING_FILES {
                continue;
            }
            let strength = if mention.in_title { 1.0 } else { 0.5 } / files.len() as f32;
            for file in files {
                *self.definers.entry(file).or_default() += strength;
                let is_meant = |&symbol: &Symbol| {
                    member.as_ref().is_none_or(|member| graph.member_name(symbol) == *member)
                };
                graph
                    .symbols_named(file, mention.name)
                    .filter(is_meant)
                    .for_each(|symbol| raise(&mut self.symbols, symbol, strength));
            }
        }
    }
}

fn raise<K: Ord>(strengths: &mut BTreeMap<K, f32>, key: K, strength: f32) {
    let known = strengths.entry(key).or_default();
    *known = known.max(strength);
}

/// For each mention, the files whose path ends in the most of its names.
fn files_of(graph: &Graph<'_>, mentions: &[PathMention<'_>]) -> Vec<Vec<FileId>> {
    let mut by_last_name: FxHashMap<&str, Vec<(usize, Vec<&str>)>> = FxHashMap::default();
    for (index, mention) in mentions.iter().enumerate() {
        for reading in readings(mention.text) {
            by_last_name.entry(reading[reading.len() - 1]).or_default().push((index, reading));
        }
    }
    let mut best = vec![(0, Vec::new()); mentions.len()];
    for file in graph.view.files().take_while(|_| !mentions.is_empty()) {
        let path = graph.view.path(file);
        let module = graph.view.file(file).format.language().filter(|language| language.is_program()).map(
            |language| {
                let (stem, extension) = path::stem_and_extension(path);
                if language.modules.folder_stems.contains(&stem) {
                    path::parent(path)
                } else {
                    path[..path.len() - extension.len()].trim_end_matches('.')
                }
            },
        );
        for spelling in [path].into_iter().chain(module) {
            for (index, reading) in by_last_name.get(path::file_name(spelling)).into_iter().flatten() {
                let shared =
                    spelling.rsplit('/').zip(reading.iter().rev()).take_while(|(a, b)| a == *b).count();
                // One name of a longer path is a coincidence, unless it is the file's whole path.
                let is_meant = shared > 1
                    || (spelling == path && (reading.len() == 1 || !graph.view.own_path(file).contains('/')));
                let (most, files) = &mut best[*index];
                if is_meant && shared > *most {
                    (*most, *files) = (shared, vec![file]);
                } else if is_meant && shared == *most && files.last() != Some(&file) {
                    files.push(file);
                }
            }
        }
    }
    best.into_iter().map(|(_, files)| files).collect()
}

/// The lists of names that a mention may be. `shop.pay.Payout` may be a file, or start with a module.
fn readings(mention: &str) -> Vec<Vec<&str>> {
    let split = |separators: &[char]| {
        mention.split(separators).filter(|name| !name.is_empty()).take(64).collect::<Vec<_>>()
    };
    let mut readings = vec![split(&['/', '\\'])];
    if !mention.contains(['/', '\\']) {
        let dotted = split(&['.', ':']);
        readings.extend((2..=dotted.len()).map(|length| dotted[..length].to_vec()));
    }
    readings.retain(|reading| !reading.is_empty());
    readings
}
