//! Finds extension methods, which a file adds to another file's type by naming that type, an alias of it, or a type
//! parameter bounded by it.

use std::rc::Rc;

use super::Resolver;
use super::values::{Ancestor, Arguments, LookupKind, Value, Values};
use crate::extract::facts::{DefinitionFlags, ExpressionId, GLOB};
use crate::extract::modules::PACKAGE_CLAUSE;
use crate::extract::semantics::ImplicitReceiver;
use crate::graph::symbols::Symbol;
use crate::index::{FileId, Key};

/// With more extensions of one name, none is looked at.
const MAX_NAMESAKES: usize = 200;

impl Resolver<'_> {
    /// `members`, with the extensions of that name which fit `receiver` and which `file` sees.
    pub(super) fn with_extensions(
        &self,
        file: FileId,
        receiver: Value,
        name: &str,
        lookup: LookupKind,
        members: Values,
    ) -> Values {
        if lookup == LookupKind::Type
            || !self.symbols.namespaces(file).is_some_and(|rules| rules.has_extensions)
        {
            return members;
        }
        let members =
            members.filter(|member| member.symbol().is_none_or(|member| self.is_in_reach(member, file)));
        let namesakes = self.extensions_named(file, name);
        let fitting = namesakes.iter().filter(|&&method| {
            self.symbols.same_language_family(method.file, file)
                && self.is_in_reach(method, file)
                && self.extends(method, receiver)
        });
        match fitting.map(|&method| Value::of(method)).collect::<Values>() {
            extensions if extensions.is_empty() => members,
            // An outside type may have a method of that name itself.
            extensions if receiver.is_external() => extensions.guessed_if(true),
            extensions if members.is_empty() => {
                extensions.guessed_if(receiver.type_symbol().is_some_and(|of| self.has_unknown_base(of)))
            }
            extensions if lookup == LookupKind::Callable => [members, extensions].into_iter().collect(),
            _ => members,
        }
    }

    /// A value of the type that an extension is for.
    pub fn extended_by(&self, method: Symbol) -> Values {
        let definition = self.symbols.definition(method);
        self.bounded(match definition.owner {
            ExpressionId::UNKNOWN => {
                self.listed(method.file, definition.parameters).into_iter().next().unwrap_or_default()
            }
            owner => self.instances(method.file, owner, Arguments::NONE),
        })
    }

    /// Where a block may be run on any object, an extension has to be imported, unless it is of the caller's own package.
    pub fn is_in_reach(&self, method: Symbol, file: FileId) -> bool {
        let (facts, own) = (self.symbols.facts(file), self.symbols.definition(method));
        let needs_import = own.owner != ExpressionId::UNKNOWN
            && own.parent.get().is_none()
            && self
                .symbols
                .namespaces(method.file)
                .is_some_and(|rules| rules.implied == ImplicitReceiver::AnyObject);
        !needs_import
            || facts.setting(PACKAGE_CLAUSE).unwrap_or_default()
                == self.symbols.facts(method.file).text(own.space)
            || [self.symbols.name(method), GLOB].iter().any(|name| !facts.bindings_named(name).is_empty())
    }

    fn extends(&self, method: Symbol, receiver: Value) -> bool {
        let is_static = self.symbols.definition(method).traits.has(DefinitionFlags::STATIC)
            && !self.symbols.definition(method).traits.has(DefinitionFlags::EXTENSION);
        self.extended_by(method).iter().any(|extended| match (receiver, extended) {
            (Value::Instance(of, _), Value::Instance(base, _)) if !is_static => {
                of == base || self.ancestors(of).contains(&Ancestor::Known(base))
            }
            (Value::Named(_), _) => receiver == extended,
            _ => false,
        })
    }

    fn extensions_named(&self, seen_from: FileId, name: &str) -> Rc<[Symbol]> {
        self.extensions.get(self.view.source_of(seen_from), name, || {
            let is_extension = |&method: &Symbol| {
                let definition = self.symbols.definition(method);
                definition.kind.is_function()
                    && (definition.owner != ExpressionId::UNKNOWN
                        || definition.traits.has(DefinitionFlags::EXTENSION))
            };
            let files = self.symbols.files_seen_from(seen_from, Key::Defined, name).into_iter();
            let found = files.flat_map(|file| self.symbols.symbols_named(file, name)).filter(is_extension);
            Some(found.take(MAX_NAMESAKES + 1).collect::<Rc<[_]>>())
                .filter(|all| all.len() <= MAX_NAMESAKES)
                .unwrap_or_default()
        })
    }
}
