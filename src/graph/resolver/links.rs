//! Follows the links that frameworks make by strings: to files, and to what was registered under a name.

use super::Resolver;
use super::values::{LookupKind, Value, Values};
use crate::extract::facts::{BindingKind, COMPONENT, Expression, Kind, bare_stem};
use crate::extract::{Language, Role};
use crate::git::path;
use crate::graph::symbols::Node;
use crate::index::{FileId, Key};

/// The folders from which frameworks count the path of a template.
const TEMPLATE_ROOTS: [&str; 5] = ["templates", "views", "Views", "jinja2", "Pages"];

impl Resolver<'_> {
    /// The files that a string in `from` may name by the end of their path.
    pub(super) fn files_named(&self, from: FileId, written: &str) -> Values {
        let folder = path::parent(self.view.own_path(from));
        let is_relative = written.starts_with("./") || written.starts_with("../");
        let whole = path::follow(folder, written).filter(|_| is_relative);
        let wanted = whole.as_deref().unwrap_or(written);
        let (wanted_folder, wanted_name) = (path::parent(wanted), path::file_name(wanted));
        let root_of = |file: FileId| {
            let root = path::parent(self.view.own_path(file)).strip_suffix(wanted_folder)?;
            let is_whole =
                root.is_empty() || (!is_relative && (root.ends_with('/') || wanted_folder.is_empty()));
            is_whole.then(|| root.trim_end_matches('/'))
        };
        let has_name = |file: FileId| {
            let (name, language) = (path::file_name(self.view.own_path(file)), self.symbols.language(file));
            let rest =
                name.strip_prefix(wanted_name).or(name.trim_start_matches('_').strip_prefix(wanted_name));
            rest.is_some_and(|rest| {
                rest.is_empty() || (rest.starts_with('.') && language.is_some_and(Language::is_markup))
            })
        };
        let mut files = self.view.files_in_same_source(from, Key::Stem, bare_stem(wanted));
        files.retain(|&file| file != from && has_name(file) && root_of(file).is_some());
        // A bare name such as `index.html` is that of many files that no code renders.
        let is_rooted = |file: FileId| {
            root_of(file).is_some_and(|root| {
                root.is_empty() || root == folder || TEMPLATE_ROOTS.contains(&path::file_name(root))
            })
        };
        let is_sure = files.iter().any(|&file| is_rooted(file));
        files.retain(|&file| !is_sure || is_rooted(file));
        self.nearest(
            from,
            files.into_iter().map(|file| (file, Value::Node(Node::File(file)).into())).collect(),
        )
        .guessed_if(!is_sure)
    }

    /// A component that nothing registers is the file of its name, as Nuxt and Blazor have it.
    pub(super) fn registered(&self, from: FileId, name: &str, lookup: LookupKind) -> Values {
        let given = |file: FileId| {
            let bindings = self.symbols.facts(file).bindings_named(name).iter();
            let registered = bindings.filter(|binding| binding.kind == BindingKind::Registered);
            (file, registered.map(|binding| self.evaluate(file, binding.value, lookup)).collect())
        };
        self.nearest(
            from,
            self.view.files_in_same_source(from, Key::Bound, name).into_iter().map(given).collect(),
        )
        .or_else(|| {
            let files = name
                .strip_prefix(COMPONENT)
                .map(|stem| self.view.files_in_same_source(from, Key::Stem, stem))
                .unwrap_or_default();
            let is_alike = |&file: &FileId| self.view.file(file).format == self.view.file(from).format;
            self.nearest(
                from,
                files
                    .into_iter()
                    .filter(is_alike)
                    .map(|file| (file, Value::Node(Node::File(file)).into()))
                    .collect(),
            )
        })
    }

    /// Instances of the classes that name this template, or that lie in a file named after it.
    pub(super) fn hosts(&self, template: FileId) -> Values {
        let own = self.view.path(template);
        let is_host =
            |&file: &FileId| self.symbols.semantics(file).is_some_and(|rules| rules.hosts_templates);
        let naming = self
            .view
            .files_in_same_source(template, Key::Referenced, bare_stem(own))
            .into_iter()
            .filter(is_host)
            .flat_map(|file| {
                let facts = self.symbols.facts(file);
                let names_it = move |target| {
                    matches!(facts.expression(target), Expression::File(_))
                        && self.evaluate(file, target, LookupKind::Any)
                            == Value::Node(Node::File(template)).into()
                };
                let uses = facts.references.iter().filter(move |reference| names_it(reference.target));
                uses.filter_map(move |reference| Node::of_scope(file, reference.scope).symbol())
            });
        let is_behind =
            |&file: &FileId| self.view.path(file).rsplit_once('.').is_some_and(|(rest, _)| rest == own);
        let behind =
            self.view.files_in_same_source(template, Key::Stem, bare_stem(own)).into_iter().filter(is_behind);
        let behind = behind.flat_map(|file| self.symbols.symbols_in(file).take(1));
        naming
            .chain(behind)
            .filter(|&class| self.symbols.kind(class) == Kind::Class)
            .map(|class| Value::instance(self.first_part(class)))
            .collect()
    }

    /// Of what several files give, that of those which share the most folders with `from`. Product code never means
    /// what a test gives. It is a guess if there was a choice.
    fn nearest(&self, from: FileId, mut given: Vec<(FileId, Values)>) -> Values {
        let is_test = |file| self.view.file(file).role == Role::Test;
        given.retain(|(file, values)| !values.is_empty() && (is_test(from) || !is_test(*file)));
        let shared = |file: FileId| path::shared_folders(self.view.path(file), self.view.path(from));
        let (most, had_choice) = (given.iter().map(|(file, _)| shared(*file)).max(), given.len() > 1);
        let best = given.into_iter().filter(|(file, _)| Some(shared(*file)) == most);
        best.map(|(_, values)| values).collect::<Values>().guessed_if(had_choice)
    }
}
