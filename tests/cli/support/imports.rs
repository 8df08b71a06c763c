//! Which modules of the library each one uses, read from the source. Tests inside the library do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Attribute, Item, ItemUse, UseTree};

/// From the crate's root, as in `["graph", "resolver"]`.
pub type Module = Vec<String>;

/// What one file says.
#[derive(Default)]
struct Source {
    children: Vec<String>,
    /// Each name that a `use` brings in, with its path.
    names: BTreeMap<String, Vec<String>>,
    paths: BTreeSet<Vec<String>>,
}

pub struct Imports(BTreeMap<Module, Source>);

impl Imports {
    pub fn of(root: &Path) -> Self {
        let (mut sources, mut pending) = (BTreeMap::new(), vec![Module::new()]);
        while let Some(module) = pending.pop() {
            let place = root.join(if module.is_empty() { "lib".to_owned() } else { module.join("/") });
            let text = fs::read_to_string(place.with_extension("rs"))
                .or_else(|_| fs::read_to_string(place.join("mod.rs")));
            let mut source = Source::default();
            source.visit_file(&syn::parse_file(&text.unwrap()).unwrap());
            pending.extend(
                source.children.iter().map(|child| [&module[..], std::slice::from_ref(child)].concat()),
            );
            sources.insert(module, source);
        }
        Self(sources)
    }

    /// Each module with one that defines something that it uses. Re-exports are seen through.
    pub fn uses(&self) -> BTreeSet<(&Module, Module)> {
        let used = |(module, source): (_, &Source)| {
            Vec::from_iter(source.paths.iter().filter_map(|path| Some((module, self.home(module, path)?))))
        };
        self.0.iter().flat_map(used).collect()
    }

    pub fn users_of(&self, library: &str) -> impl Iterator<Item = &Module> {
        let names =
            move |source: &Source| source.paths.iter().any(|path| path.len() > 1 && path[0] == library);
        self.0.iter().filter(move |(_, source)| names(source)).map(|(module, _)| module)
    }

    /// `None` for what another crate defines.
    fn home(&self, from: &Module, path: &[String]) -> Option<Module> {
        let mut here = from.clone();
        for (place, step) in path.iter().enumerate() {
            let source = &self.0[&here];
            match step.as_str() {
                "crate" => here.clear(),
                "super" => drop(here.pop()),
                "self" => {}
                _ if source.children.contains(step) => here.push(step.clone()),
                _ => {
                    return match source.names.get(step).filter(|meant| meant[0] != *step) {
                        Some(meant) => self.home(&here, &[meant, &path[place + 1..]].concat()),
                        None => (place > 0).then_some(here),
                    };
                }
            }
        }
        Some(here)
    }
}

impl Source {
    fn add(&mut self, start: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| {
            start.iter().cloned().chain((name != "self").then(|| name.to_string())).collect::<Vec<_>>()
        };
        let (path, name) = match tree {
            UseTree::Path(path) => return self.add(&with(&path.ident), &path.tree),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add(start, tree)),
            UseTree::Name(name) => (with(&name.ident), with(&name.ident).pop()),
            UseTree::Rename(rename) => (with(&rename.ident), Some(rename.rename.to_string())),
            UseTree::Glob(_) => (start.to_vec(), None),
        };
        self.names.extend(name.map(|name| (name, path.clone())));
        self.paths.insert(path);
    }
}

impl<'a> Visit<'a> for Source {
    fn visit_item(&mut self, item: &'a Item) {
        let is_for_tests = |attribute: &Attribute| {
            attribute
                .meta
                .require_list()
                .is_ok_and(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
        };
        match item {
            Item::Mod(module) if module.attrs.iter().any(is_for_tests) => {}
            Item::Mod(module) if module.content.is_none() => self.children.push(module.ident.to_string()),
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_item_use(&mut self, item: &'a ItemUse) {
        self.add(&[], &item.tree);
    }

    fn visit_visibility(&mut self, _: &'a syn::Visibility) {}

    fn visit_path(&mut self, path: &'a syn::Path) {
        if path.segments.len() > 1 {
            self.paths.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}
