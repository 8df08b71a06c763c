//! A tree-sitter grammar, with the names of its kinds of node and of its fields in plain tables.

use std::num::NonZeroU16;

use rustc_hash::FxHashMap;

pub type KindId = u16;
pub type FieldId = NonZeroU16;

/// The kind of a node around text that could not be parsed.
pub const ERROR: KindId = KindId::MAX;

pub struct Grammar {
    pub language: tree_sitter::Language,
    /// Each name, and whether it is that of a rule and not the text of a token.
    kinds: Vec<(String, bool)>,
    fields: Vec<String>,
    /// Of tokens, and then of rules. Hidden rules are left out, since no node has them.
    kind_ids: [FxHashMap<String, KindId>; 2],
    field_ids: FxHashMap<String, FieldId>,
}

impl Grammar {
    pub fn new(language: tree_sitter::Language) -> Self {
        let kind =
            |id| (language.node_kind_for_id(id).unwrap_or_default().into(), language.node_kind_is_named(id));
        let field = |id| language.field_name_for_id(id).unwrap_or_default().into();
        let kinds: Vec<(String, bool)> = (0..language.node_kind_count() as KindId).map(kind).collect();
        let fields: Vec<String> = (0..=language.field_count() as u16).map(field).collect();
        let mut kind_ids = [FxHashMap::default(), FxHashMap::default()];
        for ((name, is_named), id) in
            kinds.iter().zip(0..).filter(|&(_, id)| language.node_kind_is_visible(id))
        {
            // Several rules may share one name, and nodes have the id that the grammar prefers.
            let preferred = || language.id_for_node_kind(name, *is_named);
            kind_ids[usize::from(*is_named)]
                .entry(name.clone())
                .and_modify(|known| *known = preferred())
                .or_insert(id);
        }
        let field_ids =
            fields.iter().zip(0..).filter_map(|(name, id)| Some((name.clone(), FieldId::new(id)?))).collect();
        Self { language, kinds, fields, kind_ids, field_ids }
    }

    pub fn kind_count(&self) -> usize {
        self.kinds.len()
    }

    pub fn kind_name(&self, kind: KindId) -> &str {
        self.kinds.get(usize::from(kind)).map_or("ERROR", |(name, _)| name)
    }

    pub fn is_named(&self, kind: KindId) -> bool {
        self.kinds.get(usize::from(kind)).is_none_or(|&(_, is_named)| is_named)
    }

    pub fn field_name(&self, field: FieldId) -> &str {
        &self.fields[usize::from(field.get())]
    }

    /// `None` also for a supertype or any other hidden rule.
    #[inline]
    pub fn find_kind(&self, name: &str, is_named: bool) -> Option<KindId> {
        self.kind_ids[usize::from(is_named)].get(name).copied()
    }

    #[inline]
    pub fn find_field(&self, name: &str) -> Option<FieldId> {
        self.field_ids.get(name).copied()
    }
}
