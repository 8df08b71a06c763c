//! Which methods override or implement which.

use super::Dispatch;
use crate::extract::facts::{ExpressionId, Kind};
use crate::graph::resolver::{Ancestor, LookupKind, Value};
use crate::graph::symbols::Symbol;
use crate::index::{FileId, Key};
use std::rc::Rc;

impl<'v> Dispatch<'v> {
    /// The methods that can run instead when `name` is called on a value of type `of`.
    pub(super) fn overriders(&self, of: Symbol, name: &'v str) -> Rc<[Symbol]> {
        self.overriders.get((of, name), || {
            let Some(semantics) = self.symbols.language(of.file).map(|language| language.semantics) else {
                return Rc::default();
            };
            let is_interface = self.symbols.kind(of).is_interface();
            let is_structural = is_interface && semantics.structural_interfaces;
            let is_named_as = |key| self.symbols.has_linked_file(of.file, key, self.symbols.name(of));
            let can_have_subtypes = is_structural || is_named_as(Key::Supertype) || is_named_as(Key::Aliased);
            if !(is_interface || semantics.virtual_methods) || !can_have_subtypes {
                return Rc::default();
            }
            let is_subtype = |&other: &Symbol| {
                other != of
                    && (self.resolver.ancestors(other).contains(&Ancestor::Known(of))
                        || (is_structural && self.satisfies(other, of)))
            };
            let overrides = |&method: &Symbol| {
                let contract = self.symbols.definition(method).contract;
                self.symbols.same_language_family(method.file, of.file)
                    && match contract {
                        ExpressionId::UNKNOWN => {
                            self.resolver.owners(method).iter().any(is_subtype)
                                && (semantics.virtual_methods || is_structural)
                        }
                        _ => self.resolver.implemented_traits(method).any(|contract| {
                            contract == of || self.resolver.ancestors(of).contains(&Ancestor::Known(contract))
                        }),
                    }
            };
            self.methods_named(of.file, name).iter().copied().filter(overrides).collect()
        })
    }

    /// The nearest declarations that a method overrides or implements, each with whether the source says so.
    pub fn overridden(&self, method: Symbol) -> Vec<(Symbol, bool)> {
        let Some(semantics) = self.symbols.language(method.file).map(|language| language.semantics) else {
            return Vec::new();
        };
        if !matches!(self.symbols.kind(method), Kind::Method | Kind::Property) {
            return Vec::new();
        }
        let name = self.symbols.name(method);
        let mut found: Vec<(Symbol, bool)> = self
            .resolver
            .implemented_traits(method)
            .flat_map(|contract| self.resolver.own_members(contract, name))
            .map(|base| (base, true))
            .collect();
        for owner in self.resolver.owners(method) {
            if semantics.virtual_methods {
                let above = self.resolver.type_member(owner, true, name, LookupKind::Callable);
                let above = self.fitting(above, self.symbols.definition(method).arity.exactly());
                let above = above
                    .prefer(|base| base.symbol().is_some_and(|base| self.has_parameters_of(method, base)));
                let bases = above.iter().filter_map(Value::symbol).filter(|&base| {
                    self.symbols.name(base) == name
                        && self.symbols.takes(base, self.symbols.definition(method).arity.exactly())
                });
                found.extend(bases.map(|base| (base, above.is_certain())));
            }
            if semantics.structural_interfaces && !self.symbols.kind(owner).is_interface() {
                let is_met = |interface: &Symbol| {
                    self.symbols.kind(*interface).is_interface() && self.satisfies(owner, *interface)
                };
                let declared = self
                    .methods_named(method.file, name)
                    .to_vec()
                    .into_iter()
                    .filter(|&other| self.symbols.same_language_family(other.file, method.file));
                found.extend(
                    declared
                        .filter(|&other| self.resolver.owners(other).iter().any(is_met))
                        .map(|base| (base, false)),
                );
            }
        }
        found
    }

    /// The types that implement an interface merely by having its methods, where the language allows that.
    pub fn implicit_implementers(&self, interface: Symbol) -> Vec<Symbol> {
        let is_structural = self.symbols.kind(interface).is_interface()
            && self.symbols.semantics(interface.file).is_some_and(|rules| rules.structural_interfaces);
        if !is_structural {
            return Vec::new();
        }
        let embedded = self.resolver.ancestors(interface);
        let known = embedded.iter().filter_map(|ancestor| ancestor.known());
        let first = [interface].into_iter().chain(known).find_map(|part| self.symbols.members(part).next());
        let methods = first
            .map(|method| self.methods_named(interface.file, self.symbols.name(method)))
            .unwrap_or_default();
        let owners = methods.iter().flat_map(|&method| self.resolver.owners(method));
        owners
            .filter(|&owner| {
                self.symbols.same_language_family(owner.file, interface.file)
                    && self.satisfies(owner, interface)
            })
            .collect()
    }

    /// Every method and property with this name, in the sources that are linked to that of `file`.
    fn methods_named(&self, file: FileId, name: &'v str) -> Rc<[Symbol]> {
        let find =
            || self.methods_among(self.symbols.files_linked_to(file, Key::Defined, name), name).collect();
        self.methods.get((self.view.source_of(file), name), find)
    }

    pub(super) fn methods_among(&self, files: Vec<FileId>, name: &'v str) -> impl Iterator<Item = Symbol> {
        let symbols = files.into_iter().flat_map(move |file| self.symbols.symbols_named(file, name));
        symbols.filter(|&symbol| matches!(self.symbols.kind(symbol), Kind::Method | Kind::Property))
    }

    /// Whether `candidate` has a method of each name that `interface` asks for.
    fn satisfies(&self, candidate: Symbol, interface: Symbol) -> bool {
        let embedded = self.resolver.ancestors(interface);
        let known = embedded.iter().filter_map(|ancestor| ancestor.known());
        let mut required = [interface].into_iter().chain(known).flat_map(|part| self.symbols.members(part));
        !self.symbols.kind(candidate).is_interface()
            && required.all(|method| {
                !self
                    .resolver
                    .type_member(candidate, false, self.symbols.name(method), LookupKind::Callable)
                    .is_empty()
            })
    }
}
