//! Undoes "extract variable", so that code compares equal with and without such a variable.

use rustc_hash::FxHashMap;

use super::{Class, Statement, StatementToken, Tree};
use crate::extract::text::names_in;

impl Tree {
    /// Inlines each variable that `is_wanted`, if only the next statement reads it, and only once.
    ///
    /// Also returns the new position of each statement.
    pub fn inlined(&self, is_wanted: impl Fn(&str) -> bool) -> (Self, Vec<usize>) {
        let mut mentions: FxHashMap<&str, usize> = FxHashMap::default();
        // A string may interpolate a variable.
        for name in
            self.iter().flat_map(|statement| &statement.tokens).flat_map(|token| names_in(&token.text))
        {
            *mentions.entry(name).or_default() += 1;
        }
        let (mut tree, mut homes) = (self.clone(), Vec::from_iter(self.positions()));
        for position in self.positions().rev().skip(1) {
            let next = homes[position + 1];
            let definition = self[position].definition_of_local();
            let definition = definition.filter(|(name, _)| mentions.get(&*name.text) == Some(&2));
            if let Some((name, value)) = definition.filter(|(name, _)| is_wanted(&name.text))
                && self[next].parent == self[position].parent
                && let Some(at) = tree[next].place_for(name, value)
            {
                tree.0[next].tokens.splice(at..=at, value.iter().cloned());
                homes[position] = next;
            }
        }
        let kept: Vec<usize> = self.positions().filter(|&position| homes[position] == position).collect();
        let places = homes.iter().map(|&home| kept.partition_point(|&other| other < home)).collect();
        (tree.filtered(|position| homes[position] == position), places)
    }
}

impl Statement {
    /// The name and the value, if all that it does is to set one variable.
    fn definition_of_local(&self) -> Option<(&StatementToken, &[StatementToken])> {
        let [[name]] = self.assigned()[..] else { return None };
        let value = self.value().filter(|value| !value.is_empty())?;
        let is_set = self.tokens[..self.tokens.len() - value.len() - 1].last() == Some(name);
        (is_set && name.class == Class::Name && !self.is_function()).then_some((name, value))
    }

    /// Where it reads `name`, if `value` could be substituted there without brackets and still be evaluated once.
    fn place_for(&self, name: &StatementToken, value: &[StatementToken]) -> Option<usize> {
        let at = self.tokens.iter().position(|token| token == name)?;
        let (before, after) = (self.tokens[..at].last(), self.tokens.get(at + 1));
        let stands_alone = before
            .is_none_or(|token| token.is_any(&["(", "[", ",", ":", "=", "if", "return"]))
            && after.is_none_or(|token| token.is_any(&[")", "]", ","]));
        let is_operand = value.iter().all(|token| {
            !matches!(token.class, Class::Mark | Class::Keyword) || token.is_dot() || token.nesting() != 0
        });
        let runs_once = !self.is_loop() && !self.is_function() && !self.has_keyword(&["defer", "go"]);
        (runs_once && (stands_alone || is_operand)).then_some(at)
    }
}
