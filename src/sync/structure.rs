//! Merges `structure.yaml` section by section.

use std::collections::BTreeMap;

use crate::codec::yaml::{self, Mapping, Value};
use crate::knowledge::format::structure::{LEVELS, Structure};

pub struct ThreeWay {
    base: Value,
    sides: [Value; 2],
}

impl ThreeWay {
    pub fn new(base: Structure, sides: [Structure; 2]) -> Self {
        Self { base: base.into_value(), sides: sides.map(Structure::into_value) }
    }

    /// Undoes one side's removal of a page's anchors, if the other side edited the page or its anchors. Returns whether
    /// it did.
    pub fn restore(&mut self, page: &str, remover: usize, is_edited: bool) -> bool {
        let of_page = |top: &Value| top.get("pages")?.get(page).cloned();
        let before = of_page(&self.base);
        let is_restored =
            is_edited || of_page(&self.sides[1 - remover]).is_some_and(|now| Some(now) != before);
        if let Some(before) = before.filter(|_| is_restored) {
            self.sides[remover]["pages"][page] = before;
        }
        is_restored
    }

    /// Where both changed one section, the side `winner` wins. Each losing section is returned as a separate structure.
    pub fn merged(self, winner: usize) -> (Structure, Vec<Structure>) {
        let (sides, mut losers) = ([Some(&self.sides[winner]), Some(&self.sides[1 - winner])], Vec::new());
        let merged = merge(Some(&self.base), sides, &mut Vec::new(), &mut losers).unwrap_or_default();
        (Structure::of_value(merged), losers.into_iter().map(Structure::of_value).collect())
    }
}

/// The first side wins. `way` is the path of keys from the root.
fn merge(
    base: Option<&Value>,
    sides: [Option<&Value>; 2],
    way: &mut Vec<Value>,
    losers: &mut Vec<Value>,
) -> Option<Value> {
    match sides {
        [one, other] if one == other => one.cloned(),
        [same, changed] | [changed, same] if same == base => changed.cloned(),
        [None, edited] | [edited, None] => edited.cloned(),
        [Some(Value::Mapping(one)), Some(Value::Mapping(other))] if way.len() < LEVELS => {
            let keys: BTreeMap<String, &Value> =
                one.keys().chain(other.keys()).map(|key| (yaml::write(key), key)).collect();
            let entry = |key: &Value| {
                way.push(key.clone());
                let value = merge(
                    base.and_then(|base| base.as_mapping()?.get(key)),
                    [one.get(key), other.get(key)],
                    way,
                    losers,
                );
                Some((way.pop()?, value?))
            };
            Some(Value::Mapping(keys.into_values().filter_map(entry).collect()))
        }
        [Some(winner), Some(loser)] => {
            losers.push(way.iter().rev().fold(loser.clone(), |inner, key| {
                Value::Mapping(Mapping::from_iter([(key.clone(), inner)]))
            }));
            Some(winner.clone())
        }
    }
}
