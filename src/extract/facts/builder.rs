//! Collects a blob's facts, sharing equal strings and expressions, and encodes them.

use rustc_hash::FxHashMap;
use zerocopy::little_endian::U32;
use zerocopy::{Immutable, IntoBytes};

use super::expression::{Expression, PackedExpression};
use super::records::*;

pub struct FactsBuilder {
    pub definitions: Vec<Definition>,
    pub fields: Vec<Definition>,
    pub references: Vec<Reference>,
    pub inheritance: Vec<Inheritance>,
    pub bindings: Vec<Binding>,
    pub findings: Vec<MinedClaim>,
    pub routings: Vec<Routing>,
    pub constants: Vec<Constant>,
    settings: Vec<Setting>,
    expressions: Vec<PackedExpression>,
    expression_ids: FxHashMap<Expression, ExpressionId>,
    text_ends: Vec<U32>,
    text_bytes: Vec<u8>,
    text_ids: FxHashMap<Box<str>, Text>,
}

impl Default for FactsBuilder {
    fn default() -> Self {
        Self {
            definitions: Vec::new(),
            fields: Vec::new(),
            references: Vec::new(),
            inheritance: Vec::new(),
            bindings: Vec::new(),
            findings: Vec::new(),
            routings: Vec::new(),
            constants: Vec::new(),
            settings: Vec::new(),
            expressions: vec![PackedExpression::pack(Expression::Unknown)],
            expression_ids: [(Expression::Unknown, ExpressionId::UNKNOWN)].into_iter().collect(),
            text_ends: vec![U32::ZERO],
            text_bytes: Vec::new(),
            text_ids: [("".into(), Text::EMPTY)].into_iter().collect(),
        }
    }
}

impl FactsBuilder {
    pub fn text(&mut self, text: &str) -> Text {
        if let Some(&id) = self.text_ids.get(text) {
            return id;
        }
        let id = Text::new(self.text_ends.len());
        self.text_bytes.extend_from_slice(text.as_bytes());
        self.text_ends.push(U32::new(self.text_bytes.len() as u32));
        self.text_ids.insert(text.into(), id);
        id
    }

    /// Adds a span of lines that is no code, such as a section of a document.
    pub fn add_passage(&mut self, name: &str, lines: std::ops::RangeInclusive<u32>) {
        let (start_line, end_line) = (U32::new(*lines.start()), U32::new(*lines.end()));
        let definition = Definition {
            name: self.text(name),
            kind: Kind::Module,
            testing: Testing::No,
            traits: DefinitionFlags::NONE,
            arity: Arity::ANY,
            parameters: ExpressionId::UNKNOWN,
            space: Text::EMPTY,
            parent: Scope::FILE,
            owner: ExpressionId::UNKNOWN,
            owner_name: Text::EMPTY,
            contract: ExpressionId::UNKNOWN,
            value: ExpressionId::UNKNOWN,
            signature: Text::EMPTY,
            doc: Text::EMPTY,
            doc_line: start_line,
            start_line,
            end_line,
        };
        self.definitions.push(definition);
    }

    pub fn add_expression(&mut self, expression: Expression) -> ExpressionId {
        *self.expression_ids.entry(expression).or_insert_with(|| {
            self.expressions.push(PackedExpression::pack(expression));
            ExpressionId::new(self.expressions.len() - 1)
        })
    }

    pub fn expression(&self, id: ExpressionId) -> Expression {
        self.expressions[id.index()].unpack()
    }

    pub fn add_setting(&mut self, key: &str, value: &str) {
        let setting = Setting { key: self.text(key), value: self.text(value) };
        self.settings.push(setting);
    }

    /// Gives each line number the one that `lines` has in its place.
    pub fn move_lines(&mut self, lines: &[u32]) {
        let definitions = self.definitions.iter_mut().chain(&mut self.fields);
        let numbers = definitions
            .flat_map(|one| [&mut one.doc_line, &mut one.start_line, &mut one.end_line])
            .chain(self.references.iter_mut().map(|one| &mut one.line))
            .chain(self.inheritance.iter_mut().map(|one| &mut one.line))
            .chain(self.bindings.iter_mut().map(|one| &mut one.line))
            .chain(self.findings.iter_mut().flat_map(|one| [&mut one.start_line, &mut one.end_line]))
            .chain(self.routings.iter_mut().flat_map(|one| [&mut one.start_line, &mut one.end_line]));
        for number in numbers {
            number.set(*lines.get(number.get() as usize - 1).or(lines.last()).unwrap_or(&1));
        }
    }

    pub fn encode(mut self) -> Vec<u8> {
        if self.text_bytes.is_empty() && self.definitions.is_empty() {
            return Vec::new();
        }
        let mut definitions_by_name: Vec<_> = (0..self.definitions.len()).map(DefinitionId::new).collect();
        definitions_by_name.sort_by_key(|id| self.definitions[id.index()].name);
        self.fields.sort_by_key(|field| field.name);
        self.bindings.sort_by_key(|binding| binding.name);
        self.bindings.dedup_by(|later, kept| {
            later.kind != BindingKind::Stored && Binding { line: kept.line, ..*later } == *kept
        });
        let mut texts: Vec<_> = self.text_ids.into_iter().collect();
        texts.sort_unstable();
        let texts_in_order: Vec<Text> = texts.into_iter().map(|(_, id)| id).collect();

        let mut out = Vec::new();
        table(&mut out, &self.definitions);
        table(&mut out, &definitions_by_name);
        table(&mut out, &self.fields);
        table(&mut out, &self.expressions);
        table(&mut out, &self.references);
        table(&mut out, &self.inheritance);
        table(&mut out, &self.bindings);
        table(&mut out, &self.findings);
        table(&mut out, &self.routings);
        table(&mut out, &self.constants);
        table(&mut out, &self.settings);
        table(&mut out, &self.text_ends);
        table(&mut out, &texts_in_order);
        table(&mut out, &self.text_bytes);
        out
    }
}

fn table<T: IntoBytes + Immutable>(out: &mut Vec<u8>, records: &[T]) {
    out.extend_from_slice(U32::new(records.len() as u32).as_bytes());
    out.extend_from_slice(records.as_bytes());
}
