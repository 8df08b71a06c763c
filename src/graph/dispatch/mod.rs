//! The methods that a call may reach beside its static target: overrides, overloads, and methods of the same name.

mod fields;
mod overloads;
mod overrides;

use super::cache::Cache;
use super::edge::Basis;
use super::resolver::{Ancestor, Resolver, Shape, Value, Values, Want};
use super::symbols::{Node, Symbol, Symbols};
use crate::index::View;
use std::rc::Rc;

use crate::extract::Role;
use crate::extract::facts::{Arity, BindingKind, ExpressionId, GLOB, Kind, Traits};
use crate::extract::modules::PACKAGE_CLAUSE;
use crate::extract::semantics::{Implied, Overloads};
use crate::index::{FileId, Key};

/// A call that could go to more methods than this is left unresolved.
const MAX_CANDIDATES: usize = 8;
/// With more methods of one name, none is looked at.
const MAX_NAMESAKES: usize = 200;

pub struct Dispatch<'v> {
    view: &'v View,
    symbols: Rc<Symbols<'v>>,
    resolver: Rc<Resolver<'v>>,
    methods: Cache<&'v str, Rc<[Symbol]>>,
    fields: Cache<String, Rc<[Symbol]>>,
    overriders: Cache<(Symbol, &'v str), Rc<[Symbol]>>,
    /// By method name, language, and whether tests count. Empty if there are too many.
    candidates: Cache<(&'v str, &'static str, bool), Rc<[Symbol]>>,
}

/// One use of a member.
#[derive(Clone, Copy)]
pub struct Site<'v> {
    pub subject: Node,
    pub name: &'v str,
    pub want: Want,
    pub arguments: u8,
}

impl<'v> Dispatch<'v> {
    pub(super) fn new(symbols: Rc<Symbols<'v>>, resolver: Rc<Resolver<'v>>) -> Self {
        Self {
            view: symbols.view,
            symbols,
            resolver,
            methods: Cache::default(),
            fields: Cache::default(),
            overriders: Cache::default(),
            candidates: Cache::default(),
        }
    }

    /// The methods that `receiver.name` may reach at run time, besides the one that its type declares.
    pub fn other_methods(&self, site: Site<'v>, receiver: Value) -> Vec<(Symbol, Basis)> {
        let Site { subject, name, want, .. } = site;
        let of = match receiver {
            Value::Unknown => return self.by_name(site),
            Value::Outside if self.symbols.namespaces(subject.file()).is_none() => return Vec::new(),
            _ if receiver.is_outside() && want == Want::Callable => {
                return self.on_outside_value(site, receiver);
            }
            Value::Instance(of, _) | Value::Super(of) => of,
            Value::Node(Node::Symbol(of)) if self.symbols.kind(of).is_interface() => of,
            // `Shape::area` is called on an instance later.
            Value::Node(Node::Symbol(of))
                if want == Want::Any && self.symbols.overloads(of) == Overloads::ByType =>
            {
                of
            }
            _ => return Vec::new(),
        };
        let declared = self.resolver.member(receiver, name, want);
        if want != Want::Callable && declared.symbols().next().is_none() {
            return Vec::new();
        }
        let overriders = if receiver == Value::Super(of) { Rc::default() } else { self.overriders(of, name) };
        let is_found =
            || self.resolver.member_in(subject.file(), receiver, name, want).symbols().next().is_some();
        if !declared.is_empty() || !overriders.is_empty() || is_found() {
            // An override need not repeat the defaults of its parameters.
            let most = |method| self.symbols.definition(method).arity.most;
            let fits = |method| {
                self.takes(method, site.arguments)
                    || declared
                        .symbols()
                        .any(|base| most(base) == most(method) && self.takes(base, site.arguments))
            };
            let fitting = overriders.iter().filter(|&&method| fits(method));
            return fitting.map(|&method| (method, Basis::Possible)).collect();
        }
        // The method comes from a mixin, a proxy or an extension. It cannot be another type's implementation of a
        // trait, such as `clone`: this type would have its own.
        let is_opaque = self.resolver.ancestors(of).contains(&Ancestor::Opaque);
        let mut candidates = self.by_name(site);
        candidates.retain(|&(method, _)| match is_opaque {
            true => self.is_extension(method),
            false => {
                self.symbols.definition(method).contract == ExpressionId::UNKNOWN
                    && Node::Symbol(method) != subject
            }
        });
        candidates
    }

    /// A bare name that is a method of the own type is called on the own object, which may be of a subclass.
    pub fn without_receiver(
        &self,
        site: Site<'v>,
        found: &Values,
        mut around: impl Iterator<Item = Symbol>,
    ) -> Vec<(Symbol, Basis)> {
        let file = site.subject.file();
        let implied = self.symbols.namespaces(file).map_or(Implied::Nobody, |rules| rules.implied);
        let is_mixin = |of: Symbol| self.symbols.kind(of) == Kind::Mixin;
        if found.is_outside() && matches!(implied, Implied::Mixins | Implied::AnyObject) {
            let is_imported = self
                .symbols
                .facts(file)
                .bindings_named(site.name)
                .iter()
                .any(|binding| binding.kind == BindingKind::Alias);
            // A mixin may in turn call any method of the class that it is added to.
            let may_be_any = implied == Implied::AnyObject || around.next().is_some_and(is_mixin);
            let mut candidates = if is_imported { Vec::new() } else { self.by_name(site) };
            candidates.retain(|&(method, basis)| {
                basis < Basis::CommonName
                    && (may_be_any || self.resolver.owners(method).into_iter().any(is_mixin))
            });
            return candidates;
        }
        let is_method = implied != Implied::Nobody
            && found.symbols().any(|symbol| self.symbols.kind(symbol) == Kind::Method);
        let own = around
            .find(|&of| is_method && !self.resolver.type_member(of, false, site.name, site.want).is_empty());
        own.map(|of| self.other_methods(site, Value::instance(of))).unwrap_or_default()
    }

    /// Of overloads, those that take so many arguments. A base may have the one that does.
    pub fn fitting(&self, found: Values, arguments: u8) -> Values {
        let fits = |value: Value| value.symbol().is_none_or(|callee| self.takes(callee, arguments));
        let Some(unfit) = found.symbols().next().filter(|_| !found.iter().any(fits)) else {
            return found.filter(fits);
        };
        let name = self.symbols.name(unfit);
        let ancestors =
            self.resolver.owners(unfit).into_iter().flat_map(|owner| self.resolver.ancestors(owner).to_vec());
        for ancestor in ancestors.filter(|_| !self.symbols.is_constructor(unfit)) {
            let Ancestor::Known(base) = ancestor else { return Value::Unknown.into() };
            let inherited = self.resolver.own_member(base, name, Want::Callable).filter(fits);
            if !inherited.is_empty() {
                return inherited.guessed_if(found.guessed);
            }
        }
        found.guessed_if(true)
    }

    pub fn takes(&self, callee: Symbol, arguments: u8) -> bool {
        let definition = self.symbols.definition(callee);
        let is_on_receiver = || {
            definition.traits.has(Traits::EXTENSION) && definition.arity.admits(arguments.saturating_add(1))
        };
        arguments == Arity::UNKNOWN
            || !definition.kind.is_function()
            || definition.arity.admits(arguments)
            || is_on_receiver()
    }

    /// Definitions that take the place of `symbol` in a build with other options.
    pub fn dormant_twins(&self, symbol: Symbol) -> Vec<Symbol> {
        let (name, files) =
            (self.symbols.name(symbol), self.view.files_with(Key::Dormant, self.symbols.name(symbol)));
        let folder = |file| crate::git::path::parent(self.view.path(file));
        let has_folders = self.symbols.namespaces(symbol.file).is_none();
        let twins = files.into_iter().filter(|&file| !has_folders || folder(file) == folder(symbol.file));
        let is_twin = |&twin: &Symbol| {
            twin != symbol
                && self.resolver.is_dormant(Value::of(twin))
                && self.symbols.full_name(twin) == self.symbols.full_name(symbol)
                && self.symbols.qualified_name(twin) == self.symbols.qualified_name(symbol)
        };
        twins.flat_map(|file| self.symbols.symbols_named(file, name)).filter(is_twin).collect()
    }

    fn by_name(&self, site: Site<'v>) -> Vec<(Symbol, Basis)> {
        let (file, name) = (site.subject.file(), site.name);
        let Some(rules) = self.symbols.semantics(file).filter(|rules| rules.call_method != Some(name)) else {
            return Vec::new();
        };
        // Product code does not call into tests, examples or vendored code by name alone.
        let sees_all = self.symbols.role(site.subject) != Role::Source;
        let namesakes = self.candidates.get((name, rules.family, sees_all), || {
            let is_reachable = |&method: &Symbol| {
                let traits = self.symbols.definition(method).traits;
                let needs_class = traits.has(Traits::STATIC) && !traits.has(Traits::EXTENSION);
                self.symbols.are_kin(method.file, file)
                    && !self.symbols.is_test(method)
                    && (!needs_class
                        || self.symbols.namespaces(method.file).is_none_or(|rules| rules.classes_are_values))
                    && (sees_all || self.symbols.role(Node::Symbol(method)) == Role::Source)
            };
            let found: Rc<[Symbol]> =
                self.each_method_named(name).filter(is_reachable).take(MAX_NAMESAKES + 1).collect();
            if found.len() <= MAX_NAMESAKES { found } else { Rc::default() }
        });
        // Any object can have a field of any name, so a read counts only if the name is a property and nothing else.
        if site.want != Want::Callable && namesakes.len() > 1 {
            return Vec::new();
        }
        let mut candidates: Vec<Symbol> = namesakes
            .iter()
            .copied()
            .filter(|&method| self.takes(method, site.arguments) && self.is_in_reach(method, file))
            .collect();
        let basis = match candidates.len() {
            _ if rules.common_methods.contains(&name) => Basis::CommonName,
            1 => Basis::Name,
            _ => Basis::SharedName,
        };
        if candidates.len() > MAX_CANDIDATES {
            return self
                .likeliest(file, candidates)
                .into_iter()
                .map(|method| (method, Basis::CommonName))
                .collect();
        }
        candidates.sort_unstable();
        candidates.into_iter().map(|method| (method, basis)).collect()
    }

    pub fn macros_named(&self, file: FileId, name: &str) -> Vec<(Node, Basis)> {
        let files = self.view.files_with(Key::Defined, name).into_iter();
        let is_reachable = |&symbol: &Symbol| {
            self.symbols.kind(symbol) == Kind::Macro
                && [Role::Source, self.view.file(file).role].contains(&self.view.file(symbol.file).role)
        };
        let symbols = files.flat_map(|file| self.symbols.symbols_named(file, name)).filter(is_reachable);
        let macros: Vec<_> = symbols.map(|symbol| (Node::Symbol(symbol), Basis::Name)).collect();
        if macros.len() <= MAX_CANDIDATES { macros } else { Vec::new() }
    }

    /// An extension function has to be imported, unless it is of the caller's own package.
    fn is_in_reach(&self, method: Symbol, file: FileId) -> bool {
        let (facts, own) = (self.symbols.facts(file), self.symbols.definition(method));
        let is_extension = own.owner != ExpressionId::UNKNOWN
            && self.symbols.namespaces(method.file).is_some_and(|rules| rules.implied == Implied::AnyObject);
        !is_extension
            || facts.setting(PACKAGE_CLAUSE).unwrap_or_default()
                == self.symbols.facts(method.file).text(own.space)
            || [self.symbols.name(method), GLOB].iter().any(|name| !facts.bindings_named(name).is_empty())
    }

    /// Of too many, those whose type the calling file names. Failing that, the declarations that the others implement.
    fn likeliest(&self, file: FileId, mut candidates: Vec<Symbol>) -> Vec<Symbol> {
        let is_named = |method: &Symbol| {
            let owner = self.symbols.facts(method.file).container_name(self.symbols.definition(*method));
            owner.is_some_and(|owner| self.symbols.facts(file).find_text(owner).is_some())
        };
        let is_declaration = |method: &Symbol| {
            self.resolver.owners(*method).iter().any(|&owner| self.symbols.kind(owner).is_interface())
        };
        candidates.retain(|method| is_named(method) || is_declaration(method));
        if candidates.len() > MAX_CANDIDATES {
            candidates.retain(is_named);
        }
        if candidates.len() > MAX_CANDIDATES { Vec::new() } else { candidates }
    }

    fn on_outside_value(&self, site: Site<'v>, receiver: Value) -> Vec<(Symbol, Basis)> {
        let rules = self.symbols.semantics(site.subject.file());
        let may_point = rules.is_some_and(|rules| {
            rules.pointer_target.is_some() && !rules.common_methods.contains(&site.name)
        });
        // A guard or a pointer of another crate has the methods of what it holds.
        if may_point && matches!(receiver, Value::Holder(Shape::Sequence, _)) {
            let held = self.resolver.bounded(self.resolver.element(receiver));
            let methods = held.flat_map(|value| self.resolver.member(value, site.name, Want::Callable));
            if methods.symbols().next().is_some() {
                return methods.symbols().map(|method| (method, Basis::Possible)).collect();
            }
        }
        self.by_name(site).into_iter().filter(|&(method, _)| self.is_extension(method)).collect()
    }

    /// Whether it can be a method of a type that the repository does not define.
    fn is_extension(&self, method: Symbol) -> bool {
        let definition = self.symbols.definition(method);
        let is_attached = match self.symbols.namespaces(method.file) {
            Some(_) => definition.owner != ExpressionId::UNKNOWN,
            None => self.resolver.contracts(method).next().is_some(),
        };
        definition.traits.has(Traits::EXTENSION) || (is_attached && self.resolver.owners(method).is_empty())
    }
}
