//! Resolves a user's name for a symbol to a node. The name is an id, a path, or a bare or dotted name.

use super::Graph;
use super::resolver::{LookupKind, Value, Values};
use super::symbols::{Node, Symbol};
use std::collections::BTreeSet;

use crate::extract::Role;
use crate::extract::facts::Kind;
use crate::extract::modules::PACKAGE_CLAUSE;
use crate::git::path;
use crate::index::{FileId, Key, SourceId};
use crate::message::error::{Error, Result};
use crate::message::quote::shorten;

const MAX_LISTED: usize = 20;
const MAX_NEAR_MATCHES: usize = 8;

impl Graph<'_> {
    /// What [`Self::lookup`] chooses from.
    pub fn meanings(&self, argument: &str) -> Vec<Node> {
        let mut nodes = self.matches(argument);
        // Reading more sources must not make a name ambiguous that the root has.
        let is_at_root = |node: &Node| self.view.source_of(node.file()) == SourceId::ROOT;
        if nodes.iter().any(is_at_root) {
            nodes.retain(is_at_root);
        }
        nodes
    }

    pub fn lookup(&self, argument: &str) -> Result<Node> {
        let mut nodes = self.meanings(argument);
        if let [only] = nodes[..] {
            return Ok(only);
        }
        if nodes.is_empty() {
            return Err(self.unknown(argument));
        }
        nodes.sort_by_cached_key(|&node| {
            (self.role(node) != Role::Source, self.id(node).as_str().matches('.').count())
        });
        let shown =
            if nodes.len() > MAX_LISTED { format!("; the first {MAX_LISTED} are") } else { String::new() };
        Err(Error::failure(format!("`{argument}` is ambiguous: it matches {} symbols{shown}", nodes.len()))
            .candidates(nodes.iter().take(MAX_LISTED).map(|&node| self.candidate(node)).collect())
            .hint("give one of these ids, or a longer dotted name"))
    }

    /// Everything that `argument` can mean, by the first reading that gives anything.
    pub fn matches(&self, argument: &str) -> Vec<Node> {
        let (source, own) = self.view.split(argument);
        let sources = self.view.sources().filter(|&other| source == SourceId::ROOT || other == source);
        let by_path = Vec::from_iter(sources.filter_map(|source| self.matches_by_path(source, own)));
        if !by_path.is_empty() {
            return by_path.concat();
        }
        let mut nodes = self.matches_by_name(own);
        nodes.retain(|node| source == SourceId::ROOT || self.view.source_of(node.file()) == source);
        nodes
    }

    /// `None` unless `argument` starts with the path of a file of that source.
    fn matches_by_path(&self, source: SourceId, argument: &str) -> Option<Vec<Node>> {
        let find = |path: &str| Some(self.view.joined_id(source, self.view.tree(source).find(path)?));
        if let Some(file) = path::follow("", argument).and_then(|path| find(&path)) {
            return Some(vec![Node::File(file)]);
        }
        // A path may hold `#` too.
        let in_file = |(at, _): (usize, &str)| {
            Some((find(argument[..at].trim_start_matches("./"))?, &argument[at + 1..]))
        };
        let (file, local) = argument.match_indices('#').find_map(in_file)?;
        Some(self.matches_in(file, local).into_iter().map(Node::Symbol).collect())
    }

    fn matches_by_name(&self, argument: &str) -> Vec<Node> {
        let spelled = argument.trim_end_matches("()").replace("::", ".");
        // A `!` is part of a method's name in Ruby, and marks the use of a macro in Rust.
        let (dotted, mut by_name) = (spelled.trim_end_matches('!'), self.by_qualified_name(&spelled));
        if by_name.is_empty() && dotted != spelled {
            by_name = self.by_qualified_name(dotted);
            by_name.retain(|&symbol| self.kind(symbol) == Kind::Macro);
        }
        if !by_name.is_empty() {
            return by_name.into_iter().map(Node::Symbol).collect();
        }
        Some(self.by_module_path(&spelled))
            .filter(|nodes| !nodes.is_empty())
            .unwrap_or_else(|| self.fields_called(&spelled))
    }

    /// Fields come last, so that one never makes the name of another symbol ambiguous.
    fn fields_called(&self, marked: &str) -> Vec<Node> {
        let dotted = marked.split('~').next().unwrap_or(marked);
        let (owner, name) = dotted.rsplit_once('.').unwrap_or(("", dotted));
        let mut fields = Vec::from_iter(self.each_field_named(name));
        fields.retain(|&field| ends_with_names(&self.qualified_name(field), dotted));
        if fields.is_empty() && !owner.is_empty() {
            let inherited = |class| self.resolver.fields_of(class, name).first().copied();
            fields.extend(self.by_qualified_name(owner).into_iter().filter_map(inherited));
        }
        fields.into_iter().map(Node::Symbol).collect()
    }

    /// An id with a mark says nothing about which overload it is.
    fn candidate(&self, node: Node) -> String {
        let record = self.symbol_record(node);
        match node.symbol().filter(|&symbol| !record.id.as_str().ends_with(self.name(symbol))) {
            Some(_) => {
                format!("{} (line {}: {})", record.id, record.start_line, shorten(&record.signature, 100))
            }
            None => record.id.to_string(),
        }
    }

    fn matches_in(&self, file: FileId, local: &str) -> Vec<Symbol> {
        let all = self.symbols_and_fields_in(file);
        let select = |is_meant: &dyn Fn(Symbol) -> bool| {
            let (fields, others): (Vec<_>, Vec<_>) = all
                .iter()
                .filter(|&&symbol| is_meant(symbol))
                .partition(|&&symbol| self.kind(symbol) == Kind::Field);
            if others.is_empty() { fields } else { others }
        };
        let readings: [&dyn Fn(Symbol) -> bool; 3] = [
            &|symbol| self.local_id(symbol) == local,
            &|symbol| self.qualified_name(symbol) == local,
            &|symbol| ends_with_names(&self.qualified_name(symbol), local),
        ];
        readings.into_iter().map(select).find(|symbols| !symbols.is_empty()).unwrap_or_default()
    }

    fn by_qualified_name(&self, dotted: &str) -> Vec<Symbol> {
        let (dotted, marked) = (dotted.split('~').next().unwrap_or(dotted), dotted);
        let name = dotted.rsplit('.').next().unwrap_or(dotted);
        let named = |name| {
            self.view
                .files_with(Key::Defined, name)
                .into_iter()
                .flat_map(move |file| self.symbols_named(file, name))
        };
        // A name may itself hold dots, as that of a module in Elixir does.
        let mut symbols: Vec<Symbol> = named(name).chain(named(dotted).filter(|_| name != dotted)).collect();
        symbols.retain(|&symbol| {
            ends_with_names(&self.qualified_name(symbol), dotted)
                && (marked == dotted || self.id(Node::Symbol(symbol)).as_str().ends_with(marked))
        });
        // Where a constructor has the name of its type, that name means the type. Its parts are one, too.
        let types: Vec<Symbol> =
            symbols.iter().copied().filter(|&symbol| self.kind(symbol).is_type()).collect();
        symbols.retain(|&symbol| {
            self.resolver.first_part(symbol) == symbol && (types.is_empty() || !self.is_constructor(symbol))
        });
        // `describe("pay", …)` is named after a symbol, and nobody means the suite by that name.
        if symbols.iter().any(|&symbol| !self.is_titled(symbol)) {
            symbols.retain(|&symbol| !self.is_titled(symbol));
        }
        symbols
    }

    /// Reads `django.urls.reverse` as a module and what it exports, trying the longest module path first.
    fn by_module_path(&self, dotted: &str) -> Vec<Node> {
        let names: Vec<&str> = dotted.split('.').take(32).collect();
        let follow = |module: Node, members: &[&str]| {
            let step = |values: Values, name: &&str| {
                values.flat_map(|value| self.resolver.member(value, name, LookupKind::Any))
            };
            members.iter().fold(Values::from(Value::Node(module)), step)
        };
        let reading = |split: usize| {
            let (start, members) = names.split_at(split);
            let modules = self.view.files().filter_map(|file| self.module_named(file, start));
            // A type is here for the members that it inherits.
            let types = self
                .by_qualified_name(&start.join("."))
                .into_iter()
                .filter(|&symbol| self.kind(symbol).is_type())
                .map(Node::Symbol);
            let found =
                modules.chain(types).flat_map(|start| follow(start, members).iter().collect::<Vec<_>>());
            let nodes: BTreeSet<Node> = found
                .filter_map(|value| if let Value::Node(node) = value { Some(node) } else { None })
                .collect();
            Vec::from_iter(nodes)
        };
        let readings = (1..=names.len())
            .rev()
            .filter(|_| names.len() > 1)
            .map(reading)
            .filter(|nodes| !nodes.is_empty());
        // `time::sleep` is the function, even if its module has that name too.
        readings.min_by_key(|nodes| nodes.iter().all(|node| node.symbol().is_none())).unwrap_or_default()
    }

    /// The module that `file` is or belongs to, if its path ends in `names`.
    fn module_named(&self, file: FileId, names: &[&str]) -> Option<Node> {
        let (language, file_path) = (self.language(file)?, self.view.path(file));
        let (stem, folder) = (path::stem_and_extension(file_path).0, path::parent(file_path));
        let is_package = language.semantics.folder_is_package;
        let own = match is_package {
            true => self.facts(file).setting(PACKAGE_CLAUSE),
            false => Some(stem).filter(|stem| !language.modules.folder_stems.contains(stem)),
        };
        let folders = folder.rsplit('/').skip(usize::from(is_package)).filter(|name| *name != "src");
        let mut actual = own.into_iter().chain(folders);
        let is_named = names
            .iter()
            .rev()
            .all(|name| actual.next().is_some_and(|actual| actual.replace('-', "_") == *name));
        let first_in_folder =
            || self.view.files_below(folder).find(|&other| self.same_language_family(other, file));
        is_named.then(|| {
            if is_package {
                Node::Folder(first_in_folder().unwrap_or(file), folder.len() as u32)
            } else {
                Node::File(file)
            }
        })
    }

    fn unknown(&self, argument: &str) -> Error {
        if self.view.files_below(argument.trim_end_matches('/')).next().is_some() && !argument.is_empty() {
            return Error::failure(format!("`{argument}` is a directory, not a symbol or a file"))
                .hint("list its files with `git ctx ls PATH`")
                .tool_hints("list its files with `list`", "see its contents with `map`");
        }
        let name = argument.rsplit(['#', '.', ':']).next().unwrap_or(argument);
        let mut near: Vec<String> = self
            .near_symbols(name)
            .into_iter()
            .map(|symbol| self.id(Node::Symbol(symbol)).to_string())
            .collect();
        let namesakes = self
            .view
            .files()
            .map(|file| self.view.path(file))
            .filter(|file| path::file_name(file) == path::file_name(argument));
        near.splice(0..0, namesakes.map(str::to_owned));
        near.truncate(MAX_NEAR_MATCHES);
        let message = format!(
            "no symbol or file is named `{argument}`{}",
            if near.is_empty() { "" } else { "; near matches are" }
        );
        Error::failure(message)
            .candidates(near)
            .hint_or_uncommitted("find its id with `git ctx symbols search QUERY`")
            .tool_hints("find its id with `code_symbols_search`", "find its id with `symbol` or `context`")
    }
}

fn ends_with_names(qualified: &str, ending: &str) -> bool {
    qualified.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
