//! Finds the methods that a call may reach besides its static target: overrides, overloads, and methods with the same
//! name.

mod fields;
mod guesses;
mod overloads;
mod overrides;
mod types;

pub use overloads::CallArguments;

use super::cache::{Cache, NameCache};
use super::edge::Resolution;
use super::resolver::{Ancestor, LookupKind, Resolver, Shape, Value, Values};
use super::symbols::{Node, Symbol, Symbols};
use crate::index::{SourceId, View};
use std::rc::Rc;

use crate::extract::Role;
use crate::extract::facts::{BindingKind, DefinitionFlags, ExpressionId, Kind};
use crate::extract::semantics::{ImplicitReceiver, Overloads};
use crate::index::{FileId, Key};

/// A call that could go to more methods than this is left unresolved.
const MAX_CANDIDATES: usize = 8;
/// With more methods of one name, none is looked at.
const MAX_NAMESAKES: usize = 200;

pub struct Dispatch<'v> {
    view: &'v View,
    symbols: Rc<Symbols<'v>>,
    resolver: Rc<Resolver<'v>>,
    methods: Cache<(SourceId, &'v str), Rc<[Symbol]>>,
    fields: NameCache<SourceId, Rc<[Symbol]>>,
    parameters: Cache<Symbol, Rc<[types::Slot<'v>]>>,
    inherited: Cache<Symbol, Rc<[Symbol]>>,
    families: Cache<Symbol, Rc<[&'v str]>>,
    overriders: Cache<(Symbol, &'v str), Rc<[Symbol]>>,
    /// By method name, language, and whether tests count. Empty if there are too many.
    candidates: Cache<(SourceId, &'v str, &'static str, bool), Rc<[guesses::Candidate<'v>]>>,
    /// Those of them that can take the arguments of a call.
    fitting: Cache<guesses::Call<'v>, Rc<[Symbol]>>,
    /// The words of the name of a method's type, in lower case.
    owner_words: Cache<Symbol, Rc<[String]>>,
    /// Whether a file names a type that has a method.
    names_owner: Cache<(FileId, Symbol), bool>,
}

/// One use of a member.
#[derive(Clone, Copy)]
pub struct Site<'g, 'v> {
    pub subject: Node,
    pub name: &'v str,
    /// As the source spells the call, and what stands before its dot.
    pub written: &'v str,
    pub object: ExpressionId,
    pub lookup: LookupKind,
    /// What `given` was read from.
    pub labels: ExpressionId,
    pub given: CallArguments<'g, 'v>,
}

impl<'v> Dispatch<'v> {
    pub(super) fn new(symbols: Rc<Symbols<'v>>, resolver: Rc<Resolver<'v>>) -> Self {
        Self {
            view: symbols.view,
            symbols,
            resolver,
            methods: Cache::default(),
            fields: NameCache::default(),
            parameters: Cache::default(),
            inherited: Cache::default(),
            families: Cache::default(),
            overriders: Cache::default(),
            candidates: Cache::default(),
            fitting: Cache::default(),
            owner_words: Cache::default(),
            names_owner: Cache::default(),
        }
    }

    /// The methods that `receiver.name` may reach at run time, besides the one that its type declares.
    pub fn other_methods(&self, site: Site<'_, 'v>, receiver: Value) -> Vec<(Symbol, Resolution)> {
        let Site { subject, name, lookup, .. } = site;
        let of = match receiver {
            Value::Unknown => return self.by_name(site),
            Value::Outside if self.symbols.namespaces(subject.file()).is_none() => return Vec::new(),
            _ if receiver.is_external() && lookup == LookupKind::Callable => {
                return self.on_outside_value(site, receiver);
            }
            Value::Instance(of, _) | Value::Super(of) => of,
            Value::Node(Node::Symbol(of)) if self.symbols.kind(of).is_interface() => of,
            // `Shape::area` is called on an instance later.
            Value::Node(Node::Symbol(of))
                if lookup == LookupKind::Any && self.symbols.overloads(of) == Overloads::ByType =>
            {
                of
            }
            _ => return Vec::new(),
        };
        let declared = self.resolver.member(receiver, name, lookup);
        if lookup != LookupKind::Callable && declared.symbols().next().is_none() {
            return Vec::new();
        }
        let overriders = if receiver == Value::Super(of) { Rc::default() } else { self.overriders(of, name) };
        let is_found =
            || self.resolver.member_in(subject.file(), receiver, name, lookup).symbols().next().is_some();
        if !declared.is_empty() || !overriders.is_empty() || is_found() {
            // An override need not repeat the defaults of its parameters.
            let most = |method| self.symbols.definition(method).arity.most;
            let fits = |method| {
                self.symbols.takes(method, site.given.count)
                    || declared
                        .symbols()
                        .any(|base| most(base) == most(method) && self.symbols.takes(base, site.given.count))
            };
            let fitting = overriders.iter().filter(|&&method| fits(method));
            return fitting.map(|&method| (method, Resolution::Possible)).collect();
        }
        // The method comes from a mixin, a proxy or an extension. It cannot be another type's implementation of a
        // trait, such as `clone`: this type would have its own.
        let is_opaque = self.resolver.ancestors(of).contains(&Ancestor::Opaque);
        let mut candidates = if is_opaque { self.namesakes(site) } else { self.by_name(site) };
        candidates.retain(|&(method, _)| match is_opaque {
            true => self.is_extension(method),
            false => self.symbols.definition(method).contract == ExpressionId::UNKNOWN,
        });
        self.likeliest(candidates)
    }

    /// A bare name that is a method of the own type is called on the own object, which may be of a subclass.
    pub fn without_receiver(
        &self,
        site: Site<'_, 'v>,
        found: &Values,
        mut around: impl Iterator<Item = Symbol>,
    ) -> Vec<(Symbol, Resolution)> {
        let file = site.subject.file();
        let implied = self.symbols.namespaces(file).map_or(ImplicitReceiver::Nobody, |rules| rules.implied);
        let is_mixin = |of: Symbol| self.symbols.kind(of) == Kind::Mixin;
        let has_extensions = self.symbols.namespaces(file).is_some_and(|rules| rules.has_extensions);
        if found.is_external() && (implied == ImplicitReceiver::Mixins || has_extensions) {
            let is_imported = self
                .symbols
                .facts(file)
                .bindings_named(site.name)
                .iter()
                .any(|binding| binding.kind == BindingKind::Alias);
            // A mixin may in turn call any method of the class that it is added to.
            let own = around.next();
            let may_be_any = implied == ImplicitReceiver::AnyObject || own.is_some_and(is_mixin);
            let is_of_outside = has_extensions && own.is_none_or(|own| self.resolver.has_unknown_base(own));
            let mut candidates = self.namesakes(site);
            candidates.retain(|&(method, resolution)| {
                match self.symbols.is_attached(method) && has_extensions {
                    true => may_be_any || (is_of_outside && self.is_extension(method)),
                    false => {
                        !is_imported
                            && resolution < Resolution::CommonName
                            && (may_be_any || self.resolver.owners(method).into_iter().any(is_mixin))
                    }
                }
            });
            return self.likeliest(candidates);
        }
        let is_method = implied != ImplicitReceiver::Nobody
            && found.symbols().any(|symbol| self.symbols.kind(symbol) == Kind::Method);
        let own = around.find(|&of| {
            is_method && !self.resolver.type_member(of, false, site.name, site.lookup).is_empty()
        });
        own.map(|of| self.other_methods(site, Value::instance(of))).unwrap_or_default()
    }

    /// Definitions that take the place of `symbol` in a build with other options.
    pub fn compiled_out_variants(&self, symbol: Symbol) -> Vec<Symbol> {
        let (name, files) = (
            self.symbols.name(symbol),
            self.view.files_in_same_source(symbol.file, Key::CompiledOut, self.symbols.name(symbol)),
        );
        let folder = |file| crate::git::path::parent(self.view.path(file));
        let has_folders = self.symbols.namespaces(symbol.file).is_none();
        let twins = files.into_iter().filter(|&file| !has_folders || folder(file) == folder(symbol.file));
        let is_twin = |&twin: &Symbol| {
            twin != symbol
                && self.resolver.is_compiled_out(Value::of(twin))
                && self.symbols.full_name(twin) == self.symbols.full_name(symbol)
                && self.symbols.qualified_name(twin) == self.symbols.qualified_name(symbol)
        };
        twins.flat_map(|file| self.symbols.symbols_named(file, name)).filter(is_twin).collect()
    }

    pub fn macros_named(&self, file: FileId, name: &str) -> Vec<(Node, Resolution)> {
        let files = self.symbols.files_seen_from(file, Key::Defined, name).into_iter();
        let is_reachable = |&symbol: &Symbol| {
            self.symbols.kind(symbol) == Kind::Macro
                && [Role::Source, self.view.file(file).role].contains(&self.view.file(symbol.file).role)
        };
        let symbols = files.flat_map(|file| self.symbols.symbols_named(file, name)).filter(is_reachable);
        let macros: Vec<_> = symbols.map(|symbol| (Node::Symbol(symbol), Resolution::Name)).collect();
        if macros.len() <= MAX_CANDIDATES { macros } else { Vec::new() }
    }

    fn on_outside_value(&self, site: Site<'_, 'v>, receiver: Value) -> Vec<(Symbol, Resolution)> {
        let rules = self.symbols.semantics(site.subject.file());
        let may_point = rules.is_some_and(|rules| {
            rules.pointer_target.is_some() && !rules.common_methods.contains(&site.name)
        });
        // A guard or a pointer of another crate has the methods of what it holds.
        if may_point && matches!(receiver, Value::Holder(Shape::Sequence, _)) {
            let held = self.resolver.bounded(self.resolver.element(receiver));
            let methods = held.flat_map(|value| self.resolver.member(value, site.name, LookupKind::Callable));
            if methods.symbols().next().is_some() {
                return methods.symbols().map(|method| (method, Resolution::Possible)).collect();
            }
        }
        if self
            .resolver
            .member_in(site.subject.file(), receiver, site.name, site.lookup)
            .symbols()
            .next()
            .is_some()
        {
            return Vec::new();
        }
        self.likeliest(
            self.namesakes(site).into_iter().filter(|&(method, _)| self.is_extension(method)).collect(),
        )
    }

    /// Whether it can be a method of a type that the repository does not define.
    fn is_extension(&self, method: Symbol) -> bool {
        let definition = self.symbols.definition(method);
        let is_attached = match self.symbols.namespaces(method.file) {
            Some(_) => definition.owner != ExpressionId::UNKNOWN,
            None => self.resolver.implemented_traits(method).next().is_some(),
        };
        match definition.traits.has(DefinitionFlags::EXTENSION) {
            true => self.resolver.extended_by(method).iter().all(|extended| extended.type_symbol().is_none()),
            false => is_attached && self.resolver.owners(method).is_empty(),
        }
    }
}
