//! The exact names under which a file can be found. They narrow a search to the files worth resolving.

use crate::extract::facts::{
    BindingKind, DefinitionFlags, Expression, Facts, PACKAGE_SETTING, PATH_HOLE, TAG_SETTING, Text, Usage,
    WANTED_SETTING, bare_stem, qualified,
};
use crate::extract::{Format, rules};
use crate::git::path;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Key {
    /// The file defines this name.
    Defined,
    /// The file defines `Container.name`.
    Member,
    /// The file attaches members to a type of this name, as a Rust `impl` does.
    Owner,
    /// A module of the file imports or exports this name.
    Bound,
    /// A class of the file has a field of this name.
    Field,
    /// The file has a reference that ends in this name.
    Referenced,
    /// The file gives this name another name.
    Aliased,
    /// The file inherits from or implements a type of this name.
    Supertype,
    /// The file gives a supertype to a type of this name that it may not define.
    Extended,
    /// The file is the manifest of a package of this name. Without a name: of any that has one.
    Package,
    /// The file is the manifest of a package that depends on this one.
    Dependency,
    /// The file asks for some version of a package of this name. Without a name: of any.
    Wanted,
    /// The file is the manifest of a package, and lies directly in this folder.
    Manifest,
    /// Without a name: the file does something with a router, or lies where a file may be a route.
    Routing,
    RoutedByPlace,
    /// Without a name: the file holds rules for agents.
    Rules,
    /// The file's folder and name, as `folder/name`.
    Located,
    /// The file is code or a template, and has this [`bare_stem`].
    Stem,
    /// The file sends a request to a URL with this part. Without a name: to one that a constant may add parts to.
    Requested,
    /// The file defines this name, which starts with its namespace.
    Qualified,
    /// The file defines something in or below this namespace.
    Namespace,
    /// The file defines this name for a build with other options only.
    CompiledOut,
    /// A name that the file's extractor chose, as the setting [`TAG_SETTING`].
    Tag,
}

impl Key {
    pub(super) fn bytes(self, name: &str) -> Vec<u8> {
        [&[self as u8], name.as_bytes()].concat()
    }
}

/// Calls `found` with each of a file's keys, some of them more than once.
pub(super) fn each_key(file_path: &str, format: Format, facts: Facts<'_>, mut found: impl FnMut(Key, &str)) {
    found(
        Key::Located,
        &format!("{}/{}", path::file_name(path::parent(file_path)), path::file_name(file_path)),
    );
    if rules::folder_of(file_path).is_some() {
        found(Key::Rules, "");
    }
    if format.language().is_some() || file_path.contains("templates/") {
        found(Key::Stem, bare_stem(file_path));
    }
    if let Some(tool) = format.tool() {
        found(Key::Manifest, path::parent(file_path));
        tool.names_by_path(file_path).iter().for_each(|name| found(Key::Package, name));
    }
    let (language, mut last_space) = (format.language(), Text::EMPTY);
    let namespaces = language.and_then(|language| language.semantics.namespaces);
    for (_, definition) in facts.definitions() {
        let name = facts.text(definition.name);
        found(Key::Defined, name);
        if definition.traits.has(DefinitionFlags::COMPILED_OUT) {
            found(Key::CompiledOut, name);
        }
        if namespaces.is_some() && facts.is_in_namespace(definition) {
            let space = facts.text(definition.space);
            found(Key::Qualified, &qualified(space, name));
            if std::mem::replace(&mut last_space, definition.space) != definition.space {
                let ends = space.match_indices('.').map(|(at, _)| at).chain([space.len()]);
                ends.for_each(|end| found(Key::Namespace, &space[..end]));
            }
        }
        if definition.owner_name != Text::EMPTY {
            found(Key::Owner, facts.text(definition.owner_name));
        }
        if let Some(container) = facts.container_name(definition) {
            found(Key::Member, &format!("{container}.{name}"));
        }
    }
    for binding in facts.bindings {
        let is_field = matches!(binding.kind, BindingKind::Field | BindingKind::TypedField);
        found(if is_field { Key::Field } else { Key::Bound }, facts.text(binding.name));
    }
    for (_, field) in facts.fields() {
        found(Key::Field, facts.text(field.name));
    }
    for reference in facts.references.iter().filter(|reference| reference.usage == Usage::Request) {
        let Expression::Url(url) = facts.expression(reference.target) else { continue };
        let url = facts.text(url);
        url.split(PATH_HOLE)
            .step_by(2)
            .flat_map(|text| text.split(['/', '?']))
            .filter(|part| !part.is_empty())
            .for_each(|part| found(Key::Requested, part));
        if url.contains(PATH_HOLE) {
            found(Key::Requested, "");
        }
    }
    facts.aliases().for_each(|(original, ..)| found(Key::Aliased, original));
    let targets = facts.references.iter().filter_map(|reference| facts.key_name(reference.target));
    targets.for_each(|name| found(Key::Referenced, name));
    for inheritance in facts.inheritance {
        facts.key_name(inheritance.supertype).into_iter().for_each(|name| found(Key::Supertype, name));
        if !matches!(facts.expression(inheritance.subtype), Expression::Definition(_)) {
            facts.key_name(inheritance.subtype).into_iter().for_each(|name| found(Key::Extended, name));
        }
    }
    facts.settings().filter(|(key, _)| *key == TAG_SETTING).for_each(|(_, tag)| found(Key::Tag, tag));
    facts.dependencies().for_each(|name| found(Key::Dependency, name));
    if !facts.routings.is_empty() {
        found(Key::Routing, "");
    }
    let by_place = language.and_then(|language| language.web.file_routes);
    if by_place.is_some_and(|route_of| route_of(None, file_path).is_some()) {
        found(Key::RoutedByPlace, "");
    }
    facts
        .setting(PACKAGE_SETTING)
        .into_iter()
        .flat_map(|name| [name, ""])
        .for_each(|name| found(Key::Package, name));
    let wanted =
        facts.settings_starting(WANTED_SETTING).flat_map(|(key, _)| [&key[WANTED_SETTING.len()..], ""]);
    wanted.for_each(|name| found(Key::Wanted, name));
}
