//! Finds the fields that a use may resolve to besides its static target: fields of subclasses, and fields with the same
//! name.

use std::rc::Rc;

use super::{Dispatch, MAX_CANDIDATES, MAX_NAMESAKES};
use crate::extract::facts::{DefinitionFlags, Kind};
use crate::extract::{Role, words};
use crate::graph::edge::Resolution;
use crate::graph::resolver::Ancestor;
use crate::graph::symbols::{Node, Symbol};
use crate::index::{FileId, Key};

/// A use on a value of unknown type that fits more fields than this is left unresolved.
const MAX_GUESSES: usize = 3;

impl<'v> Dispatch<'v> {
    /// The fields by which subclasses of `class` give it another value for `name`.
    pub fn redeclared(&self, class: Symbol, name: &'v str) -> Vec<Symbol> {
        let are_virtual = self.symbols.semantics(class.file).is_some_and(|rules| rules.fields.are_virtual);
        if !are_virtual || !self.symbols.has_linked_file(class.file, Key::Supertype, self.symbols.name(class))
        {
            return Vec::new();
        }
        let is_below = |field: &Symbol| {
            !self.symbols.definition(*field).traits.has(DefinitionFlags::ASSIGNED)
                && self
                    .resolver
                    .owners(*field)
                    .iter()
                    .any(|&owner| self.resolver.ancestors(owner).contains(&Ancestor::Known(class)))
        };
        self.all_fields(class.file, name).iter().copied().filter(is_below).collect()
    }

    /// Any object can have a field of any name. So a guess takes a name that is its own evidence, or a file that names
    /// the field's type.
    pub fn fields_by_name(&self, user: Node, name: &str) -> Vec<(Symbol, Resolution)> {
        let (file, sees_all) = (user.file(), self.symbols.role(user) != Role::Source);
        let is_reachable = |field: &Symbol| {
            self.symbols.same_language_family(field.file, file)
                && self.symbols.may_use(file, field.file)
                && (sees_all || self.view.file(field.file).role == Role::Source)
        };
        let mut fields = Vec::from_iter(self.all_fields(file, name).iter().copied().filter(is_reachable));
        let mut parts = 0;
        words::each_part(name, |_| parts += 1);
        let is_telling = parts > 1 && fields.len() <= MAX_GUESSES;
        let is_few = fields.len() <= MAX_CANDIDATES;
        fields.retain(|&field| {
            let owner = self.symbols.facts(field.file).container_name(self.symbols.definition(field));
            let is_constant =
                || self.resolver.owners(field).iter().any(|&owner| self.symbols.kind(owner) == Kind::Enum);
            is_telling
                || (is_few && is_constant())
                || owner.is_some_and(|owner| self.symbols.facts(file).find_text(owner).is_some())
        });
        let resolution = if fields.len() == 1 { Resolution::Name } else { Resolution::SharedName };
        if fields.len() > MAX_GUESSES {
            Vec::new()
        } else {
            fields.into_iter().map(|field| (field, resolution)).collect()
        }
    }

    /// Empty if there are too many.
    fn all_fields(&self, file: FileId, name: &str) -> Rc<[Symbol]> {
        self.fields.get(self.view.source_of(file), name, || {
            match self.symbols.files_linked_to(file, Key::Field, name).len() {
                0..=MAX_NAMESAKES => self.symbols.linked_fields_named(file, name).collect(),
                _ => Rc::default(),
            }
        })
    }
}
