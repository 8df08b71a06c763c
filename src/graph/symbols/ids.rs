//! Symbol ids: `path#Qualified.name`, with `~` and a mark where a file defines one name several times.

use super::{Node, Symbol, Symbols};
use std::fmt;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::extract::facts::{DefinitionFlags, Kind, Text};
use crate::index::{FileId, SourcePrefixed};

/// Names a symbol or, as a bare path, a file or folder. It stays the same when lines move.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct SymbolId(String);

impl SymbolId {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl SourcePrefixed for SymbolId {
    fn drop_source(&mut self, source: &str) {
        self.0.drop_source(source);
    }
}

impl fmt::Display for SymbolId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Symbols<'_> {
    pub fn id(&self, node: Node) -> SymbolId {
        SymbolId(match (node, self.path(node)) {
            (Node::Symbol(symbol), path) => {
                format!("{path}#{}", self.local_id(symbol))
            }
            (_, "") => ".".to_owned(),
            (_, path) => path.to_owned(),
        })
    }

    /// The names from the top of the file down to the symbol, joined by dots.
    pub fn qualified_name(&self, symbol: Symbol) -> String {
        let facts = self.facts(symbol.file);
        let steps = self
            .enclosing(symbol)
            // What is defined in a handler is named as if that were a plain function without a name.
            .filter(|&step| {
                step == symbol || !self.definition(step).traits.has(DefinitionFlags::INLINE_HANDLER)
            })
            .map(|step| self.definition(step))
            .flat_map(|step| [step.name, step.owner_name]);
        let mut names: Vec<&str> =
            steps.filter(|name| *name != Text::EMPTY).map(|name| facts.text(name)).collect();
        names.reverse();
        names.join(".")
    }

    /// The part after `#`. A field gives way to any other symbol of its name, whose id is as it would be without it.
    pub fn local_id(&self, symbol: Symbol) -> String {
        if self.kind(symbol) != Kind::Field {
            return self.local_ids(symbol.file)[symbol.definition.index()].clone();
        }
        let own = self.qualified_name(symbol);
        let namesakes = self.symbols_and_fields_named(symbol.file, self.name(symbol));
        let before =
            namesakes.take_while(|&other| other != symbol).filter(|&other| self.qualified_name(other) == own);
        let (fields, others): (Vec<_>, Vec<_>) = before.partition(|&other| self.kind(other) == Kind::Field);
        match (fields.len(), others.len()) {
            (0, 0) => own,
            (0, _) => own + "~field",
            (earlier, _) => format!("{own}~field{}", earlier + 1),
        }
    }

    fn local_ids(&self, file: FileId) -> Rc<[String]> {
        self.ids.get(file, || {
            let mut ids: Vec<String> =
                self.symbols_in(file).map(|symbol| self.qualified_name(symbol)).collect();
            let mut namesakes: FxHashMap<&str, Vec<Symbol>> = FxHashMap::default();
            self.symbols_in(file)
                .zip(&ids)
                .for_each(|(symbol, id)| namesakes.entry(id).or_default().push(symbol));
            let groups: Vec<Vec<Symbol>> = namesakes.into_values().filter(|group| group.len() > 1).collect();
            for group in groups {
                let (mut yielding, mut group): (Vec<_>, Vec<_>) =
                    group.into_iter().partition(|&symbol| self.gives_way(symbol));
                if group.is_empty() {
                    std::mem::swap(&mut yielding, &mut group);
                }
                for (symbol, ordinal) in yielding.iter().zip(1..) {
                    ids[symbol.definition.index()] += &format!("~else{ordinal}");
                }
                if group.len() == 1 {
                    continue;
                }
                for (symbol, mark) in group.iter().zip(self.marks(&group)) {
                    ids[symbol.definition.index()] += &format!("~{mark}");
                }
            }
            ids.into()
        })
    }

    /// Whether it has no effect on the ids of symbols with the same name. Released ids did not count such symbols.
    fn gives_way(&self, symbol: Symbol) -> bool {
        let traits = self.definition(symbol).traits;
        let is_in_later_branch = traits.has(DefinitionFlags::COMPILED_OUT)
            && self.semantics(symbol.file).is_some_and(|rules| rules.compiled_out_gives_way);
        is_in_later_branch || traits.has(DefinitionFlags::RETURNED)
    }

    /// For each symbol with the same name, the first that is unique of: its trait, its signature's hash, its ordinal.
    fn marks(&self, group: &[Symbol]) -> Vec<String> {
        let facts = self.facts(group[0].file);
        let options = |&symbol: &Symbol| {
            let definition = self.definition(symbol);
            let hash = Sha256::digest(facts.text(definition.signature));
            let contract = facts.last_name(definition.contract).map(|name| facts.text(name).to_owned());
            contract.into_iter().chain([crate::codec::hex::encode(&hash[..3])]).collect::<Vec<_>>()
        };
        let options: Vec<Vec<String>> = group.iter().map(options).collect();
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        options.iter().flatten().for_each(|option| *uses.entry(option).or_default() += 1);
        let choose = |(own, ordinal): (&Vec<String>, usize)| {
            own.iter()
                .find(|option| uses[option.as_str()] == 1)
                .cloned()
                .unwrap_or_else(|| ordinal.to_string())
        };
        options.iter().zip(1..).map(choose).collect()
    }
}
