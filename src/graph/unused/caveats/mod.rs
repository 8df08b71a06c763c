//! Finds the reasons why a symbol may have undetected uses, and the resulting confidence that it is unused.

mod conventions;

use std::collections::BTreeSet;
use std::rc::Rc;

use conventions::{is_accessor, is_duck_typed};
use serde::Serialize;

use super::mentions::{self, Mention, Template};
use super::types::TypeHierarchy;
use super::{Unused, holders};
use crate::extract::facts::{BindingKind, Kind};
use crate::extract::lines::Lines;
use crate::extract::modules::PACKAGE_CLAUSE;
use crate::extract::text::is_marked_generated;
use crate::git::{Reader, path};
use crate::graph::cache::Cache;
use crate::graph::{Edge, Graph, Node, Predicate, Resolution, Symbol};
use crate::index::FileId;
use crate::message::error::Result;
use crate::message::quote::{code, count};

/// Annotations that hand their symbol to nobody.
#[rustfmt::skip]
const INERT: [&str; 22] = [
    "staticmethod", "classmethod", "property", "cached_property", "dataclass", "cache", "lru_cache", "contextmanager",
    "derive", "inline", "must_use", "cfg", "doc", "repr", "Deprecated", "Obsolete", "SuppressWarnings", "SafeVarargs",
    "Nullable", "NonNull", "UtilityClass", "Slf4j",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// Nothing suggests a use.
    High,
    /// Nothing here does, but other repositories may have one.
    Medium,
    Low,
}

#[derive(Clone, Serialize)]
pub struct Caveat {
    pub kind: CaveatKind,
    /// One line of Markdown.
    pub detail: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CaveatKind {
    Annotated,
    OutsideBase,
    Convention,
    UnresolvedCalls,
    Mentioned,
    ComputedName,
    Overloaded,
    Imported,
    Exported,
}

pub struct CaveatFinder<'e, 'v> {
    graph: &'e Graph<'v>,
    reader: &'e Reader,
    templates: Vec<Template>,
    is_imported: Cache<FileId, bool>,
    families: Cache<Symbol, Rc<TypeHierarchy>>,
}

impl<'e, 'v> CaveatFinder<'e, 'v> {
    pub fn new(graph: &'e Graph<'v>, reader: &'e Reader) -> Result<Self> {
        Ok(Self {
            graph,
            reader,
            templates: mentions::templates(graph, reader)?,
            is_imported: Cache::default(),
            families: Cache::default(),
        })
    }

    /// `symbols` all have the `name`, and `edges` are all references by that name.
    pub fn examine(&self, name: &str, symbols: &BTreeSet<Symbol>, edges: &[Edge<'_>]) -> Result<Vec<Unused>> {
        if symbols.is_empty() {
            return Ok(Vec::new());
        }
        let (mentions, mut found) = (mentions::of_name(self.graph, self.reader, name, edges)?, Vec::new());
        for &symbol in symbols {
            let text = Lines::new(self.graph.view.text(self.reader, symbol.file)?.unwrap_or_default());
            let is_mixed_in = |&owner: &Symbol| self.family(owner).overrides(self.graph, name);
            if is_marked_generated(text.as_str())
                || self.annotation(&text, symbol).is_some_and(|word| word.eq_ignore_ascii_case("override"))
                || self.graph.resolver.owners(symbol).iter().any(is_mixed_in)
            {
                continue;
            }
            let caveats = self.caveats(symbol, &text, edges, &mentions);
            let weight = |caveat: &Caveat| match caveat.kind {
                CaveatKind::Exported | CaveatKind::Imported => Confidence::Medium,
                _ => Confidence::Low,
            };
            found.push(Unused {
                symbol,
                confidence: caveats.iter().map(weight).max().unwrap_or(Confidence::High),
                caveats,
            });
        }
        Ok(found)
    }

    fn caveats(&self, symbol: Symbol, text: &Lines, edges: &[Edge<'_>], mentions: &[Mention]) -> Vec<Caveat> {
        let graph = self.graph;
        let place = |file, line: u32| code(&format!("{}:{line}", graph.view.path(file)));
        let (is_public, owner) = (self.is_public(symbol), graph.resolver.owners(symbol).first().copied());
        let open_owner = owner.filter(|_| is_public || !graph.signature(symbol).contains("private "));

        let annotated =
            self.annotation(text, symbol).map(|word| format!("it is annotated with {}", code(word)));
        let annotated = annotated.or_else(|| {
            let word = self.annotation(
                text,
                open_owner.filter(|owner| owner.file == symbol.file && !graph.is_attached(symbol))?,
            )?;
            Some(format!("its type is annotated with {}", code(word))).filter(|_| is_accessor(graph, symbol))
        });
        let outside_base = match open_owner {
            Some(owner) if self.family(owner).reaches_outside => {
                Some("it may override a member of an external base type")
            }
            _ if graph.kind(symbol) == Kind::Class && self.family(symbol).has_supertype => {
                Some("a framework may find it by its base type")
            }
            _ => None,
        };
        let is_open = |edge: &&Edge<'_>| {
            edge.resolution == Resolution::Unresolved
                && edge.is_use()
                && graph.same_language_family(edge.file, symbol.file)
        };
        let open_calls = edges.iter().filter(is_open).count();
        let mention = mentions.iter().find(|mention| mention.within != Some(symbol) && open_calls == 0);
        let template = self.templates.iter().find(|template| {
            template.fits(graph.name(symbol))
                && (template.at.file == symbol.file
                    || (owner.is_some() && graph.same_language_family(template.at.file, symbol.file)))
        });
        let lookup = owner
            .filter(|owner| owner.file == symbol.file)
            .and_then(|owner| mentions::own_lookup(graph, text, owner));
        let built_at = template
            .map(|template| (template.at.file, template.at.line))
            .or(lookup.map(|line| (symbol.file, line)));
        let has_twin = edges.iter().filter(|edge| edge.is_use()).any(|edge| {
            edge.target().and_then(Node::symbol).is_some_and(|target| may_stand_for(graph, target, symbol))
        });
        let import = edges
            .iter()
            .find(|edge| edge.predicate == Predicate::Imports && edge.target() == Some(Node::Symbol(symbol)));
        let is_exported = is_public
            && holders(graph, symbol)
                .all(|holder| self.is_public(holder) && !graph.kind(holder).is_function());

        let details = [
            (CaveatKind::Annotated, annotated),
            (CaveatKind::OutsideBase, outside_base.map(str::to_owned)),
            (CaveatKind::Convention, self.convention(symbol, text, owner, is_public).map(str::to_owned)),
            (
                CaveatKind::UnresolvedCalls,
                (open_calls > 0)
                    .then(|| format!("{} with its name could not be resolved", count(open_calls, "call"))),
            ),
            (
                CaveatKind::Mentioned,
                mention.map(|at| format!("its name appears at {}", place(at.file, at.line))),
            ),
            (
                CaveatKind::ComputedName,
                built_at.map(|(file, line)| format!("its name may be built at {}", place(file, line))),
            ),
            (
                CaveatKind::Overloaded,
                has_twin
                    .then(|| "a call to another symbol with the same name may be meant for it".to_owned()),
            ),
            (
                CaveatKind::Imported,
                import.map(|edge| format!("it is imported at {}", place(edge.file, edge.line))),
            ),
            (
                CaveatKind::Exported,
                (is_exported && self.can_be_imported(symbol.file))
                    .then(|| "it is exported, so other code may use it".to_owned()),
            ),
        ];
        details.into_iter().filter_map(|(kind, detail)| Some(Caveat { kind, detail: detail? })).collect()
    }

    /// The first of its decorators or attributes that may register it somewhere.
    fn annotation<'t>(&self, text: &'t Lines, symbol: Symbol) -> Option<&'t str> {
        let own = text.get(&self.graph.lines(symbol));
        let first_word = self.graph.signature(symbol).split([' ', '(']).next().unwrap_or_default();
        let is_heading =
            |line: &&str| !line.strip_prefix(first_word).is_some_and(|rest| rest.starts_with([' ', '(']));
        let naming =
            own.lines().position(|line| line.contains(self.graph.signature(symbol))).unwrap_or(usize::MAX);
        let heading = own.lines().take(naming.saturating_add(1)).map(str::trim_start).take_while(is_heading);
        let marked =
            heading.filter_map(|line| ["@", "#[", "["].iter().find_map(|mark| line.strip_prefix(mark)));
        let names =
            marked.flat_map(|rest| rest.split(" @")).filter_map(|rest| rest.split(['(', ']', ' ']).next());
        names
            .filter(|name| !INERT.contains(&name.rsplit(['.', ':']).next().unwrap_or(name)))
            .min_by_key(|name| !name.eq_ignore_ascii_case("override"))
    }

    /// By its own declaration, whatever holds it.
    fn is_public(&self, symbol: Symbol) -> bool {
        let (graph, name) = (self.graph, self.graph.name(symbol));
        let Some(rules) = graph.semantics(symbol.file) else { return true };
        let holder = holders(graph, symbol).next();
        if rules.explicit_exports && holder.is_none_or(|holder| graph.kind(holder) == Kind::Module) {
            let facts = graph.facts(symbol.file);
            let exports = || facts.bindings.iter().filter(|binding| binding.kind == BindingKind::Export);
            // What a script defines is global.
            let is_script = facts
                .bindings
                .iter()
                .all(|binding| !matches!(binding.kind, BindingKind::Alias | BindingKind::Export));
            return is_script
                || graph.signature(symbol).starts_with("export ")
                || exports().any(|export| {
                    facts.key_name(export.value) == Some(name) || facts.text(export.name) == name
                });
        }
        (rules.is_public)(name, graph.signature(symbol))
            || holder.is_some_and(|holder| graph.kind(holder).is_interface())
    }

    fn can_be_imported(&self, file: FileId) -> bool {
        let package = self.graph.facts(file).setting(PACKAGE_CLAUSE).zip(self.graph.semantics(file));
        package.is_none_or(|(name, rules)| {
            (rules.is_importable)(name)
                && !self.graph.view.path(file).split('/').any(|folder| folder == "internal")
        })
    }

    fn family(&self, class: Symbol) -> Rc<TypeHierarchy> {
        self.families.get(class, || Rc::new(TypeHierarchy::of(self.graph, class)))
    }
}

/// An overload, the same definition for another platform, or a member named like one of an interface or a mixin.
fn may_stand_for(graph: &Graph<'_>, target: Symbol, symbol: Symbol) -> bool {
    let folder = |symbol: Symbol| path::parent(graph.view.path(symbol.file));
    let is_beside = target.file == symbol.file
        || (folder(target) == folder(symbol)
            && graph.semantics(symbol.file).is_some_and(|rules| rules.folder_is_package));
    let is_declared = holders(graph, symbol).next().is_some_and(|holder| graph.kind(holder).is_interface());
    let may_be_mixed_in = is_duck_typed(graph, symbol)
        && holders(graph, target).next().is_some_and(|holder| graph.kind(holder) == Kind::Mixin);
    target != symbol
        && (is_declared
            || may_be_mixed_in
            || (is_beside && graph.qualified_name(target) == graph.qualified_name(symbol)))
}
