//! Finds the edges that end at a node: the references that use one of its names and resolve to it.

use super::Relations;
use crate::graph::edge::{Edge, Object, Predicate, Resolution, tidy};
use crate::graph::resolver::{LookupKind, MAIN_EXPORT, Value};
use crate::graph::symbols::{Node, Symbol};
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::extract::Language;
use crate::extract::facts::{COMPONENT, Kind, PACKAGE_SETTING, bare_stem};
use crate::git::path;
use crate::index::{FileId, Key};

#[derive(Default)]
pub struct Incoming<'v> {
    pub edges: Vec<Edge<'v>>,
    /// Calls of the same name that lead to no definition, and for a field any such use. Those not known to leave the repository may be callers.
    pub unresolved: Vec<Edge<'v>>,
    /// How many files that use one of its names were not looked at.
    pub files_left_out: usize,
}

/// Where to look for the uses of a node.
struct Search<'v> {
    node: Node,
    names: BTreeSet<Cow<'v, str>>,
    files: Vec<FileId>,
    /// The files that may send an HTTP request to it.
    requesting: BTreeSet<FileId>,
    files_left_out: usize,
}

impl Incoming<'_> {
    /// How many calls of the same name might be callers, for all that is known.
    pub fn unresolved_call_count(&self) -> usize {
        self.unresolved.iter().filter(|edge| edge.resolution == Resolution::Unresolved).count()
    }
}

impl<'v> Relations<'v> {
    /// A file stands for itself and all that it defines, as seen from other files.
    pub fn incoming(&self, node: Node) -> Incoming<'v> {
        let mut found = self.incoming_from(node, |_| {});
        if let Node::File(file) = node {
            let uses = self
                .symbols
                .fields_in(file)
                .into_iter()
                .flat_map(|field| self.incoming(Node::Symbol(field)).edges);
            found.edges.extend(uses.filter(|edge| edge.file != file));
            tidy(&mut found.edges);
        }
        found
    }

    /// Searches a limited number of files: its own, those that name its container, and those with similar paths.
    pub fn incoming_nearest(&self, node: Node, most: usize) -> Incoming<'v> {
        self.incoming_from(node, |files| {
            if files.len() <= most {
                return;
            }
            let holder = node.symbol().and_then(|symbol| self.symbols.enclosing(symbol).last());
            let naming =
                holder.map(|holder| self.view.files_with(Key::Referenced, self.symbols.name(holder)));
            let naming = BTreeSet::from_iter(naming.unwrap_or_default());
            let words = |file| self.view.path(file).split(|character: char| !character.is_alphanumeric());
            let own = BTreeSet::from_iter(words(node.file()));
            let shared = |file| words(file).filter(|word| own.contains(word)).count();
            files.sort_by_cached_key(|&file| {
                Reverse((
                    file == node.file(),
                    self.symbols.may_use(file, node.file()),
                    naming.contains(&file),
                    shared(file),
                ))
            });
            files.truncate(most);
        })
    }

    /// Like [`Self::incoming`], but `choose` may thin out the list of files to look at, to bound the work. The fields
    /// of a file are left out.
    pub fn incoming_from(&self, node: Node, choose: impl FnOnce(&mut Vec<FileId>)) -> Incoming<'v> {
        let search = self.plan_search(node, choose);
        self.resolve_for(std::slice::from_ref(&search));
        self.run_search(search)
    }

    /// The same for each of several nodes, which lets more of the work run side by side.
    pub fn incoming_of_each(
        &self,
        nodes: impl IntoIterator<Item = Node>,
        choose: impl Fn(&mut Vec<FileId>),
    ) -> impl Iterator<Item = Incoming<'v>> {
        let searches = Vec::from_iter(nodes.into_iter().map(|node| self.plan_search(node, &choose)));
        self.resolve_for(&searches);
        searches.into_iter().map(|search| self.run_search(search))
    }

    fn resolve_for(&self, searches: &[Search<'v>]) {
        let wanted =
            searches.iter().flat_map(|search| search.files.iter().map(|&file| (file, &search.names)));
        self.resolve_ahead(wanted.collect());
    }

    fn plan_search(&self, node: Node, choose: impl FnOnce(&mut Vec<FileId>)) -> Search<'v> {
        let symbols: Vec<Symbol> = match node {
            Node::Symbol(symbol) => vec![symbol],
            Node::File(file) => self
                .symbols
                .symbols_in(file)
                .filter(|&symbol| {
                    self.symbols
                        .enclosing(symbol)
                        .skip(1)
                        .all(|outer| !self.symbols.kind(outer).is_function())
                })
                .collect(),
            Node::Folder(..) => Vec::new(),
        };
        let mut names: BTreeSet<&str> = symbols.iter().flat_map(|&symbol| self.names_of(symbol)).collect();
        for &symbol in symbols.iter().filter(|&&symbol| self.symbols.is_constructor(symbol)) {
            names.extend(self.built_by(symbol).into_iter().flat_map(|class| self.names_of(class)));
        }
        let call_method = self.symbols.semantics(node.file()).and_then(|rules| rules.call_method);
        for &method in symbols.iter().filter(|&&symbol| Some(self.symbols.name(symbol)) == call_method) {
            names.extend(self.names_of_objects(method));
        }
        if node.symbol().is_none() {
            names.extend(self.module_names(node));
        }
        if node.symbol().is_none() && self.symbols.language(node.file()).is_some_and(Language::is_markup) {
            names.extend(self.aliases_of(node, MAIN_EXPORT));
        }
        let implied = self.implied_names(node, &symbols).into_iter().map(Cow::Owned);
        let names = BTreeSet::from_iter(names.into_iter().map(Cow::Borrowed).chain(implied));
        let keys = [Key::Referenced, Key::Supertype];
        let mut files: Vec<FileId> =
            names.iter().flat_map(|name| keys.map(|key| self.view.files_with(key, name))).flatten().collect();
        files.extend(
            symbols
                .iter()
                .filter(|&&symbol| self.can_be_overridden(symbol))
                .flat_map(|&symbol| self.view.files_with(Key::Defined, self.symbols.name(symbol))),
        );
        let is_text = self.symbols.language(node.file()).is_none();
        files.retain(|&file| is_text || self.symbols.same_language_family(file, node.file()));
        let requesting = BTreeSet::from_iter(self.files_requesting_node(node));
        files.extend(&requesting);
        files.sort_unstable();
        files.dedup();
        files.retain(|&file| {
            Node::File(file) != node && (requesting.contains(&file) || self.may_reach(file, node.file()))
        });
        let candidates = files.len();
        choose(&mut files);
        Search { node, names, files_left_out: candidates - files.len(), files, requesting }
    }

    fn run_search(&self, search: Search<'v>) -> Incoming<'v> {
        let Search { node, names, files, requesting, files_left_out } = search;
        let holds_data = node.symbol().is_some_and(|symbol| self.symbols.holds_data(symbol));
        let mut found = Incoming { files_left_out, ..Incoming::default() };
        let is_hit =
            |target: Node| target == node || (node == Node::File(target.file()) && target.symbol().is_some());
        let is_relevant = |edge: &Edge<'v>| match edge.object {
            Object::Node(target) => is_hit(target),
            Object::Name(_) => edge.predicate == Predicate::Calls && node.symbol().is_some(),
        };
        for (file, names) in files.into_iter().map(|file| (file, self.names_in(file, &names))) {
            let named = Vec::from_iter(names.iter().map(|name| self.edges_named(file, name)));
            let named = || named.iter().flat_map(|edges| edges.iter());
            let mut more = Vec::new();
            if requesting.contains(&file) {
                self.requests_in(file)
                    .filter(|request| self.may_be_for(file, request, node.file()))
                    .for_each(|request| self.add_request(file, request, &mut more));
            }
            if holds_data {
                let line_if_resolved = |edge: Edge<'v>| edge.target().map(|_| edge.line);
                let mut resolved_lines = FxHashSet::from_iter(
                    named().copied().chain(more.iter().copied()).filter_map(line_if_resolved),
                );
                for reference in self.references_named(file, &names) {
                    let known = more.len();
                    self.add_field_uses(file, reference, &mut more);
                    resolved_lines.extend(more[known..].iter().copied().filter_map(line_if_resolved));
                    if !resolved_lines.contains(&reference.line.get()) {
                        found.unresolved.extend(self.open_use(file, reference));
                    }
                }
            }
            for &edge in named().chain(&more).filter(|edge| is_relevant(edge)) {
                let list = if edge.target().is_some() { &mut found.edges } else { &mut found.unresolved };
                list.push(edge);
            }
        }
        found.unresolved.retain(|edge| self.symbols.may_use(edge.file, node.file()));
        tidy(&mut found.edges);
        tidy(&mut found.unresolved);
        found
    }

    /// Whether a reference in `file` can lead to the source of `target`, if only by a guess.
    fn may_reach(&self, file: FileId, target: FileId) -> bool {
        self.symbols.may_use(file, target)
            || self.symbols.may_use(target, file)
            || self
                .symbols
                .registry_of(file)
                .is_some_and(|registry| Some(registry) == self.symbols.registry_of(target))
    }

    /// The unresolved edges whose target is written as `written`, or ends in it.
    pub fn unresolved_named(&self, written: &str) -> Vec<Edge<'v>> {
        let last = written.rsplit(['.', ':', '/']).next().unwrap_or(written);
        let names = BTreeSet::from([last]);
        let files: BTreeSet<FileId> = [Key::Referenced, Key::Supertype]
            .into_iter()
            .flat_map(|key| self.view.files_with(key, last))
            .collect();
        let mut edges: Vec<_> = files.into_iter().flat_map(|file| self.edges_naming(file, &names)).collect();
        edges.retain(|edge| {
            edge.resolution >= Resolution::Unresolved
                && matches!(edge.object, Object::Name(name) if name.ends_with(written))
        });
        tidy(&mut edges);
        edges
    }

    /// The names by which a language or a framework reaches a node, and which no code gives it.
    fn implied_names(&self, node: Node, symbols: &[Symbol]) -> Vec<String> {
        let Some(language) = self.symbols.language(node.file()) else { return Vec::new() };
        let is_component = node.symbol().is_none() && language.is_markup();
        let as_component = is_component.then(|| format!("{COMPONENT}{}", bare_stem(self.symbols.path(node))));
        let data = symbols.iter().filter(|&&symbol| self.symbols.holds_data(symbol));
        data.flat_map(|&symbol| (language.semantics.fields.accessors)(self.symbols.name(symbol)))
            .chain(as_component)
            .collect()
    }

    /// The symbol's own name, and every name that imports, exports and assignments give it.
    pub(super) fn names_of(&self, symbol: Symbol) -> Vec<&'v str> {
        self.aliases_of(Node::Symbol(symbol), self.symbols.name(symbol))
    }

    fn aliases_of(&self, node: Node, own: &'v str) -> Vec<&'v str> {
        let mut names = vec![own];
        let mut next = 0;
        while let Some(&name) = names.get(next) {
            next += 1;
            let mut found =
                if name == MAIN_EXPORT { self.module_names(Node::File(node.file())) } else { Vec::new() };
            for file in self.view.files_with(Key::Aliased, name) {
                let leads_here = |value| {
                    let is_here = |value: Value| value == Value::Node(node);
                    self.resolver.evaluate(file, value, LookupKind::Any).iter().any(is_here)
                        || self
                            .resolver
                            .resolve_definitions(file, value, LookupKind::Callable)
                            .iter()
                            .any(is_here)
                };
                let aliases = self
                    .symbols
                    .facts(file)
                    .aliases()
                    .filter(|&(original, value, _)| original == name && leads_here(value));
                found.extend(aliases.map(|(.., alias)| alias));
            }
            for alias in found {
                if !names.contains(&alias) {
                    names.push(alias);
                }
            }
        }
        names
    }

    /// The last words of the specifiers that can name a module.
    fn module_names(&self, module: Node) -> Vec<&'v str> {
        let path = self.symbols.path(module);
        let stem = path::file_name(path).split('.').next().unwrap_or_default();
        let stands_for_folder = self
            .symbols
            .language(module.file())
            .is_some_and(|language| language.modules.folder_stems.contains(&stem));
        // The empty name is that of specifiers such as `..`.
        let own = if stands_for_folder {
            vec![stem, path::file_name(path::parent(path)), ""]
        } else {
            vec![stem, bare_stem(path)]
        };
        // Another source names the main module by its package.
        let packages =
            if self.view.is_joined() { self.symbols.packages_holding(module.file()) } else { Vec::new() };
        let packages =
            packages.into_iter().filter_map(|manifest| self.symbols.facts(manifest).setting(PACKAGE_SETTING));
        own.into_iter()
            .chain(packages.flat_map(|package| [path::file_name(package), bare_stem(package)]))
            .collect()
    }

    fn can_be_overridden(&self, symbol: Symbol) -> bool {
        let is_open = |owner: &Symbol| {
            self.symbols.kind(*owner).is_interface()
                || !self.view.files_with(Key::Supertype, self.symbols.name(*owner)).is_empty()
        };
        self.resolver.owners(symbol).iter().any(is_open)
    }

    /// The variables and fields that hold an object whose call runs `method`.
    fn names_of_objects(&self, method: Symbol) -> Vec<&'v str> {
        let classes = self.built_by(method);
        let files = BTreeSet::from_iter(
            classes.iter().flat_map(|&class| self.view.files_with(Key::Referenced, self.symbols.name(class))),
        );
        let in_file = |file: FileId| {
            let facts = self.symbols.facts(file);
            let variables = facts
                .definitions()
                .map(|(_, one)| one)
                .filter(|one| one.kind.is_variable() || one.kind == Kind::Property);
            let all = variables
                .map(|one| (one.name, one.value))
                .chain(facts.bindings.iter().map(|one| (one.name, one.value)));
            let is_object = |value: Value| matches!(value, Value::Instance(of, _) if classes.contains(&of));
            let holders = all.filter(|&(_, value)| {
                self.resolver.evaluate(file, value, LookupKind::Qualifier).iter().any(is_object)
            });
            Vec::from_iter(holders.map(|(name, _)| facts.text(name)))
        };
        files.into_iter().flat_map(in_file).collect()
    }

    /// The classes whose construction runs this constructor: its own, and the subclasses that have none.
    fn built_by(&self, constructor: Symbol) -> Vec<Symbol> {
        let name = self.symbols.name(constructor);
        let mut classes = self.resolver.owners(constructor);
        for class in classes.clone() {
            let subclasses =
                self.subtypes_while(class, |subclass| self.resolver.own_members(subclass, name).is_empty());
            classes.extend(subclasses.iter().filter_map(|subclass| subclass.edge.subject.symbol()));
        }
        classes
    }
}
