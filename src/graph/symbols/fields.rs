//! Looks up fields, which are symbols only for some queries. Ranking and call resolution never see them.

use super::{Symbol, Symbols};
use crate::extract::facts::{DefinitionFlags, Kind};
use crate::index::{FileId, Key};

impl<'v> Symbols<'v> {
    /// In source order.
    pub fn fields_in(&self, file: FileId) -> Vec<Symbol> {
        let mut fields =
            Vec::from_iter(self.facts(file).fields().map(|(definition, _)| Symbol { file, definition }));
        fields.sort_by_key(|&field| self.definition(field).start_line);
        fields
    }

    pub fn fields_named(&self, file: FileId, name: &str) -> impl Iterator<Item = Symbol> + use<'v> {
        self.facts(file).fields_named(name).map(move |(definition, _)| Symbol { file, definition })
    }

    /// The fields of this name in the whole tree.
    pub fn each_field_named(&self, name: &str) -> impl Iterator<Item = Symbol> {
        self.view.files_with(Key::Field, name).into_iter().flat_map(move |file| self.fields_named(file, name))
    }

    /// Those in the sources that `file` may use, or that may use it.
    pub fn linked_fields_named(&self, file: FileId, name: &str) -> impl Iterator<Item = Symbol> {
        self.files_linked_to(file, Key::Field, name)
            .into_iter()
            .flat_map(move |file| self.fields_named(file, name))
    }

    /// A file's definitions and fields, in source order. A field that a method sets follows that method.
    pub fn symbols_and_fields_in(&self, file: FileId) -> Vec<Symbol> {
        let mut all = Vec::from_iter(self.symbols_in(file).chain(self.fields_in(file)));
        all.sort_by_key(|&symbol| self.definition(symbol).start_line);
        all
    }

    pub fn symbols_and_fields_named(
        &self,
        file: FileId,
        name: &str,
    ) -> impl Iterator<Item = Symbol> + use<'v> {
        self.symbols_named(file, name).chain(self.fields_named(file, name))
    }

    /// The files that have a definition or a field of this name, in order.
    pub fn files_defining(&self, name: &str) -> Vec<FileId> {
        let mut files = [Key::Defined, Key::Field].map(|key| self.view.files_with(key, name)).concat();
        files.sort_unstable();
        files.dedup();
        files
    }

    /// Whether it is read and written: a field, or code that stands for one.
    pub fn holds_data(&self, symbol: Symbol) -> bool {
        matches!(self.kind(symbol), Kind::Field | Kind::Property)
            || self.definition(symbol).traits.has(DefinitionFlags::ACCESSOR)
    }
}
