//! What one blob defines and refers to, in a form that is read in place from a memory-mapped layer.

mod builder;
mod expression;
mod records;

pub use builder::FactsBuilder;
pub use expression::*;
pub use records::*;
use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, KnownLayout, TryFromBytes};

/// The setting under which a manifest gives the name that others import it by.
pub const PACKAGE_SETTING: &str = "package";
/// A manifest's other settings: its name as written, each package that it depends on by the name that others import,
/// and what starts the key of each script.
pub const NAME_SETTING: &str = "name";
pub const DEPENDENCY_SETTING: &str = "depends on";
pub const SCRIPT_SETTING: &str = "script ";
/// The file of a program that a package installs, and the one that importing the package loads.
pub const PROGRAM_SETTING: &str = "program";
pub const MAIN_SETTING: &str = "main";
/// Starts the key under which a file gives the prefix of all routes, and ends in their framework. It is a tag too.
pub const BASE_PATH_SETTING: &str = "base path";
/// Starts the key under which a description of an API gives an operation's name, and ends in its method and path. It is a
/// tag too.
pub const OPERATION_SETTING: &str = "operation";
/// The registered name of the modules whose fixtures serve all tests.
pub const FIXTURE_PLUGINS: &str = "fixture plugins";
/// Starts the keys that only help to find an import, and do not make their manifest that of a package.
pub const PLACE_SETTING: &str = "place ";
/// Starts the key under which a manifest says which versions of a package it wants, or from where. The name follows.
pub const WANTED_SETTING: &str = "place wanted of ";
/// The name by which other repositories ask for a manifest's package, if that is not the one that its own uses.
pub const PUBLISHED_SETTING: &str = "place in the registry";
/// That of the manifest's own package.
pub const VERSION_SETTING: &str = "place in versions";
/// A setting whose value the index finds the file by. It may be repeated.
pub const TAG_SETTING: &str = "index tag";

#[derive(Clone, Copy, Default)]
pub struct Facts<'a> {
    /// In source order.
    definitions: &'a [Definition],
    definitions_by_name: &'a [DefinitionId],
    /// Ordered by name. Their ids follow those of the definitions. They hold no other definition and have no words of
    /// their own, so only what asks for fields sees them.
    fields: &'a [Definition],
    expressions: &'a [PackedExpression],
    /// In source order.
    pub references: &'a [Reference],
    pub inheritance: &'a [Inheritance],
    /// Ordered by name.
    pub bindings: &'a [Binding],
    /// Ordered by scope. Doc summaries are not among them, since definitions hold those.
    pub findings: &'a [MinedClaim],
    pub routings: &'a [Routing],
    pub constants: &'a [Constant],
    settings: &'a [Setting],
    text_ends: &'a [U32],
    texts_in_order: &'a [Text],
    text_bytes: &'a [u8],
}

impl<'a> Facts<'a> {
    /// Each table is a count and its records, in the order of the fields. No bytes at all means no facts.
    pub fn decode(mut bytes: &'a [u8]) -> Option<Self> {
        if bytes.is_empty() {
            return Some(Self::default());
        }
        let bytes = &mut bytes;
        Some(Self {
            definitions: table(bytes)?,
            definitions_by_name: table(bytes)?,
            fields: table(bytes)?,
            expressions: table(bytes)?,
            references: table(bytes)?,
            inheritance: table(bytes)?,
            bindings: table(bytes)?,
            findings: table(bytes)?,
            routings: table(bytes)?,
            constants: table(bytes)?,
            settings: table(bytes)?,
            text_ends: table(bytes)?,
            texts_in_order: table(bytes)?,
            text_bytes: table(bytes)?,
        })
    }

    pub fn text(&self, text: Text) -> &'a str {
        std::str::from_utf8(self.bytes_of(text)).unwrap_or_default()
    }

    pub fn text_count(&self) -> usize {
        self.text_ends.len()
    }

    /// `None` if the file has no fact that mentions `wanted`.
    pub fn find_text(&self, wanted: &str) -> Option<Text> {
        let position =
            self.texts_in_order.binary_search_by(|&text| self.bytes_of(text).cmp(wanted.as_bytes()));
        position.ok().map(|position| self.texts_in_order[position])
    }

    pub fn definition(&self, id: DefinitionId) -> &'a Definition {
        self.definitions.get(id.index()).unwrap_or_else(|| &self.fields[id.index() - self.definitions.len()])
    }

    pub fn definition_count(&self) -> usize {
        self.definitions.len()
    }

    pub fn definitions(self) -> impl Iterator<Item = (DefinitionId, &'a Definition)> {
        self.definitions.iter().enumerate().map(|(index, definition)| (DefinitionId::new(index), definition))
    }

    /// In source order.
    pub fn definitions_named(
        self,
        name: &str,
    ) -> impl Iterator<Item = (DefinitionId, &'a Definition)> + use<'a> {
        let run = named(self.definitions_by_name, self.find_text(name), |&id| self.definition(id).name);
        run.iter().map(move |&id| (id, self.definition(id)))
    }

    /// In no useful order.
    pub fn fields(self) -> impl Iterator<Item = (DefinitionId, &'a Definition)> {
        (self.definitions.len()..).map(DefinitionId::new).zip(self.fields)
    }

    pub fn fields_named(self, name: &str) -> impl Iterator<Item = (DefinitionId, &'a Definition)> + use<'a> {
        let name = self.find_text(name);
        let start = self.fields.partition_point(|field| Some(field.name) < name);
        let ids = (self.definitions.len() + start..).map(DefinitionId::new);
        ids.zip(named(self.fields, name, |field| field.name))
    }

    pub fn bindings_named(&self, name: &str) -> &'a [Binding] {
        named(self.bindings, self.find_text(name), |binding| binding.name)
    }

    pub fn expression(&self, id: ExpressionId) -> Expression {
        self.expressions.get(id.index()).map_or(Expression::Unknown, PackedExpression::unpack)
    }

    /// The last name of a path such as `a.b.c`. Other expressions have none.
    pub fn last_name(&self, id: ExpressionId) -> Option<Text> {
        match self.expression(id) {
            Expression::Local(name)
            | Expression::Name(name, _)
            | Expression::Fixture(name, _)
            | Expression::Registered(name)
            | Expression::Member(_, name) => Some(name),
            Expression::Implied(member, _) => self.last_name(member),
            Expression::Definition(definition) => Some(self.definition(definition).name),
            _ => None,
        }
    }

    pub fn listed(self, mut list: ExpressionId) -> impl Iterator<Item = ExpressionId> {
        std::iter::from_fn(move || {
            let Expression::List(first, rest) = self.expression(list) else { return None };
            list = rest;
            Some(first)
        })
    }

    /// Of a parameter or an argument.
    pub fn label(&self, id: ExpressionId) -> Option<&'a str> {
        if let Expression::Labelled(label, _) = self.expression(id) { Some(self.text(label)) } else { None }
    }

    /// The first name of a path.
    pub fn first_name(&self, mut id: ExpressionId) -> Option<Text> {
        while let Expression::Member(object, _) = self.expression(id) {
            id = object;
        }
        self.last_name(id)
    }

    /// Whether it is found by its namespace, and not as the member of something.
    pub fn is_in_namespace(&self, definition: &Definition) -> bool {
        let is_nested_type =
            |parent| definition.kind.is_type() && self.definition(parent).space != definition.space;
        definition.owner_name == Text::EMPTY
            && !matches!(definition.kind, Kind::Test | Kind::Suite)
            && definition.parent.get().is_none_or(is_nested_type)
    }

    /// The name under which a use of this expression is indexed: its last name, or an imported module's.
    pub fn key_name(&self, id: ExpressionId) -> Option<&'a str> {
        let specifier = match self.expression(id) {
            Expression::Import(specifier, _) => specifier,
            Expression::File(written) => return Some(bare_stem(self.text(written))),
            _ => return self.last_name(id).map(|name| self.text(name)),
        };
        let specifier = self.text(specifier).trim_end_matches('/');
        match specifier.rsplit_once('/') {
            Some((_, file)) => file.split('.').next(),
            None => specifier.rsplit('.').next(),
        }
    }

    /// Each name that the file makes reachable under another: that name, its expression, and the other name.
    pub fn aliases(self) -> impl Iterator<Item = (&'a str, ExpressionId, &'a str)> {
        let bindings = self.bindings.iter().map(|binding| (binding.name, binding.value));
        let definitions = self
            .definitions
            .iter()
            .filter(|definition| definition.kind.is_variable() || definition.kind == Kind::Type);
        bindings.chain(definitions.map(|definition| (definition.name, definition.value))).flat_map(
            move |(name, value)| {
                let (alias, mut pending) = (self.text(name), vec![value]);
                let options = std::iter::from_fn(move || {
                    loop {
                        let option = pending.pop()?;
                        let Expression::Either(one, other) = self.expression(option) else {
                            return Some(option);
                        };
                        pending.extend([one, other]);
                    }
                });
                let originals =
                    options.filter_map(move |option| Some((self.key_name(option)?, option, alias)));
                originals.filter(|&(original, _, alias)| original != alias && alias != GLOB)
            },
        )
    }

    /// The name of the type or definition that a definition is a member of.
    pub fn container_name(&self, definition: &Definition) -> Option<&'a str> {
        let parent = || definition.parent.get().map(|parent| self.definition(parent).name);
        Some(definition.owner_name)
            .filter(|name| *name != Text::EMPTY)
            .or_else(parent)
            .map(|name| self.text(name))
    }

    /// A manifest's keys and values, in its own order.
    pub fn settings(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.settings.iter().map(move |setting| (self.text(setting.key), self.text(setting.value)))
    }

    /// Unlike a filter over [`Self::settings`], this never reads the values of the others.
    pub fn settings_starting(self, start: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let wanted = self
            .settings
            .iter()
            .filter(move |setting| self.bytes_of(setting.key).starts_with(start.as_bytes()));
        wanted.map(move |setting| (self.text(setting.key), self.text(setting.value)))
    }

    pub fn dependencies(self) -> impl Iterator<Item = &'a str> {
        self.settings_starting(DEPENDENCY_SETTING).map(|(_, name)| name)
    }

    pub fn setting(&self, wanted: &str) -> Option<&'a str> {
        let key = self.find_text(wanted)?;
        self.settings.iter().find(|setting| setting.key == key).map(|setting| self.text(setting.value))
    }

    fn bytes_of(&self, text: Text) -> &'a [u8] {
        let Some(previous) = text.index().checked_sub(1) else { return &[] };
        &self.text_bytes[self.text_ends[previous].get() as usize..self.text_ends[text.index()].get() as usize]
    }
}

/// `row` of `boats/_row.html.erb`: what every way of naming that file has in common.
pub fn bare_stem(path: &str) -> &str {
    let name = crate::git::path::file_name(path).trim_start_matches(['_', '.']);
    name.split('.').next().unwrap_or(name)
}

pub fn qualified(space: &str, name: &str) -> String {
    if space.is_empty() { name.to_owned() } else { format!("{space}.{name}") }
}

/// What a prototype registers to say that a function with `all` parameters can be `given` fewer arguments.
pub fn short_call_key(class: &str, function: &str, given: usize, all: usize) -> String {
    format!("{class}.{function} takes {given} of {all}")
}

fn named<T>(sorted: &[T], name: Option<Text>, name_of: impl Fn(&T) -> Text) -> &[T] {
    let Some(name) = name else { return &[] };
    let rest = &sorted[sorted.partition_point(|item| name_of(item) < name)..];
    &rest[..rest.partition_point(|item| name_of(item) == name)]
}

fn table<'a, T: TryFromBytes + KnownLayout + Immutable>(bytes: &mut &'a [u8]) -> Option<&'a [T]> {
    let (count, rest) = U32::read_from_prefix(bytes).ok()?;
    let (records, rest) = <[T]>::try_ref_from_prefix_with_elems(rest, count.get() as usize).ok()?;
    *bytes = rest;
    Some(records)
}
