//! Reads and edits `structure.yaml`, which stores the anchors of each section of each page.
//!
//! It is held as plain YAML values, so that an edit keeps whatever this version does not know.

use serde::{Deserialize, Serialize};

use super::canonical::{Canonical, digest};
use super::{Anchor, ClaimId, FormatError};
use crate::codec::is_default;
use crate::codec::yaml::{self, Mapping, Value};
use crate::extract::text::unescaped;

/// The top, `pages`, a page and `sections`. Below them lies one section, which is merged or replaced whole.
pub const LEVELS: usize = 4;

#[derive(Clone, Default, PartialEq)]
pub struct Structure(Mapping);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SectionAnchors {
    #[serde(default, skip_serializing_if = "is_default")]
    pub anchors: Vec<Anchor>,
    /// Imported references to things that are not code, as they were written.
    #[serde(default, skip_serializing_if = "is_default")]
    pub other_references: Vec<Value>,
}

#[derive(Clone)]
pub struct Entry {
    pub page: String,
    pub section: String,
    pub citations: SectionAnchors,
}

/// The id that a page's reviews refer to. It covers the path, the digest of the text, and the anchors of all sections.
pub fn page_version(file: &str, sha256: &str, entries: &[Entry]) -> ClaimId {
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_key(|entry| &entry.section);
    let add = |encoding: Canonical, Entry { section, citations, .. }: &Entry| {
        let others =
            citations.other_references.iter().map(|other| serde_json::to_string(other).unwrap_or_default());
        let encoding = encoding.field("section", section);
        citations
            .anchors
            .iter()
            .fold(encoding, |encoding, anchor| anchor.encode(encoding))
            .each("other", others)
    };
    let encoding = Canonical::new("page").field("path", file).field("sha256", sha256);
    ClaimId::new(&entries.into_iter().fold(encoding, add).id()).expect("a digest is a whole id")
}

impl Structure {
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        let structure = match yaml::parse(text)? {
            Value::Mapping(top) => Self(top),
            Value::Null => Self::default(),
            _ => return Err("it is not a mapping".to_owned()),
        };
        if structure.0.contains_key("articles") {
            return Err("it belongs to a Context workspace, which `git ctx import` converts".to_owned());
        }
        match structure.0.get("pages") {
            None | Some(Value::Null | Value::Mapping(_)) => Ok(structure),
            Some(_) => Err("`pages` is not a mapping".to_owned()),
        }
    }

    /// For a write, which must not store even one malformed section.
    pub fn parse_whole(text: &str) -> Result<Self, FormatError> {
        let structure = Self::parse(text)?;
        structure.entries().into_iter().try_for_each(|entry| entry.map(drop)).map(|()| structure)
    }

    /// The [`page_version`] of a page with this text.
    pub fn version_of(&self, file: &str, text: &str) -> ClaimId {
        let own = self.0.get("pages").and_then(|pages| pages.get(super::layout::page_name(file)));
        let mut alone = Self::default();
        alone.0.insert(
            "pages".into(),
            Value::Mapping(own.map(|own| ("".into(), own.clone())).into_iter().collect()),
        );
        page_version(file, &digest(text), &Vec::from_iter(alone.entries().into_iter().flatten()))
    }

    /// Parses each section separately, so that one mistake affects only that section.
    pub fn entries(&self) -> Vec<Result<Entry, FormatError>> {
        let mut entries = Vec::new();
        for (page, value) in named(self.0.get("pages")) {
            if !value.get("sections").is_some_and(|sections| sections.is_mapping() || sections.is_null()) {
                entries.push(Err(format!("the page `{page}` has no mapping `sections`")));
            }
            for (section, value) in named(value.get("sections")) {
                let citations = if value.is_null() {
                    Ok(SectionAnchors::default())
                } else {
                    yaml::from_value(value.clone())
                };
                let checked = citations.and_then(|found: SectionAnchors| {
                    found.anchors.iter().try_for_each(Anchor::check).map(|()| found)
                });
                entries.push(match checked {
                    Ok(citations) => {
                        Ok(Entry { page: page.clone(), section: unescaped(&section), citations })
                    }
                    Err(flaw) => Err(format!("the section `{section}` of `{page}`: {flaw}")),
                });
            }
        }
        entries
    }

    /// Gives a section `anchors`, in place of those that `is_replaced`. One that is already there stays as it is.
    pub fn cite(
        &mut self,
        page: &str,
        section: &str,
        anchors: &[Anchor],
        is_replaced: impl Fn(&Anchor) -> bool,
    ) {
        let fields = self.section(page, section);
        let mut kept = fields.get("anchors").and_then(Value::as_sequence).cloned().unwrap_or_default();
        let read = |value: &Value| yaml::from_value::<Anchor>(value.clone()).ok();
        let is_same = |value: &Value, anchor: &Anchor| {
            read(value)
                .is_some_and(|known| known.identity() == anchor.identity() && known.lines() == anchor.lines())
        };
        kept.retain(|value| {
            read(value).is_none_or(|known| !is_replaced(&known))
                || anchors.iter().any(|anchor| is_same(value, anchor))
        });
        for anchor in anchors {
            if !kept.iter().any(|value| is_same(value, anchor)) {
                kept.push(yaml::to_value(anchor));
            }
        }
        fields.insert("anchors".into(), Value::Sequence(kept));
    }

    pub fn set(&mut self, page: &str, section: &str, citations: &SectionAnchors) {
        if let Value::Mapping(fields) = yaml::to_value(citations) {
            self.section(page, section).extend(fields);
        }
    }

    /// Merges `other` into this structure, replacing whole sections.
    pub fn absorb(&mut self, other: Self) {
        fn absorb(own: &mut Mapping, other: Mapping, levels: usize) {
            for (key, value) in other {
                match (own.get_mut(&key), value) {
                    (Some(Value::Mapping(inner)), Value::Mapping(value)) if levels > 1 => {
                        absorb(inner, value, levels - 1)
                    }
                    (_, value) => drop(own.insert(key, value)),
                }
            }
        }
        absorb(&mut self.0, other.0, LEVELS);
    }

    /// Removes one section, or a whole page. Returns whether it existed.
    pub fn remove(&mut self, page: &str, section: Option<&str>) -> bool {
        let section = section.map(|section| self.key_of(page, section));
        let (pages, section) = (self.0.get_mut("pages"), section.as_deref());
        let holder = if section.is_some() {
            pages.and_then(|pages| pages.get_mut(page)?.get_mut("sections"))
        } else {
            pages
        };
        holder
            .and_then(Value::as_mapping_mut)
            .and_then(|holder| holder.shift_remove(section.unwrap_or(page)))
            .is_some()
    }

    pub fn into_value(self) -> Value {
        Value::Mapping(self.0)
    }

    /// Empty for anything but a mapping.
    pub fn of_value(value: Value) -> Self {
        if let Value::Mapping(top) = value { Self(top) } else { Self::default() }
    }

    pub fn write(&self) -> String {
        yaml::write(&self.0)
    }

    /// The first release stored a section's id as written in its marker, with entities still escaped.
    fn key_of(&self, page: &str, section: &str) -> String {
        let stored = named(self.0.get("pages").and_then(|pages| pages.get(page)?.get("sections")));
        stored
            .into_iter()
            .map(|(key, _)| key)
            .find(|key| unescaped(key) == section)
            .unwrap_or_else(|| section.to_owned())
    }

    fn section(&mut self, page: &str, section: &str) -> &mut Mapping {
        let section = self.key_of(page, section);
        let section = section.as_str();
        ["pages", page, "sections", section].into_iter().fold(&mut self.0, |outer, name| {
            let key = outer.keys().find(|key| yaml::scalar_text(key).as_deref() == Some(name)).cloned();
            let inner = outer.entry(key.unwrap_or_else(|| name.into())).or_insert(Value::Null);
            if !inner.is_mapping() {
                *inner = Value::Mapping(Mapping::new());
            }
            inner.as_mapping_mut().expect("it was just made one")
        })
    }
}

fn named(mapping: Option<&Value>) -> impl Iterator<Item = (String, &Value)> {
    let entries = mapping.and_then(Value::as_mapping).into_iter().flatten();
    entries.filter_map(|(key, value)| Some((yaml::scalar_text(key)?, value)))
}
