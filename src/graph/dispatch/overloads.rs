//! Tells overloads apart by what a call shows of its arguments: their labels, or the names of their types.

use super::Dispatch;
use crate::extract::facts::{Expression, ExpressionId, Traits};
use crate::extract::semantics::{OPTIONAL_LABEL, Overloads, TRAILING_BLOCK};
use crate::graph::resolver::{Value, Values};
use crate::graph::symbols::Symbol;
use crate::index::FileId;

/// One for each argument or parameter. `None` where it is not known.
pub type Labels<'v> = Vec<Option<&'v str>>;

impl<'v> Dispatch<'v> {
    pub fn labels(&self, file: FileId, mut list: ExpressionId) -> Labels<'v> {
        let (facts, mut all) = (self.symbols.facts(file), Vec::new());
        while let Expression::List(first, rest) = facts.expression(list) {
            all.push(if let Expression::Labelled(label, _) = facts.expression(first) {
                Some(facts.text(label))
            } else {
                None
            });
            list = rest;
        }
        all
    }

    pub(super) fn labels_of(&self, function: Symbol) -> Labels<'v> {
        self.labels(function.file, self.symbols.definition(function).parameters)
    }

    /// The overloads that suit the arguments best. It is a guess if they differ in an argument of unknown type too.
    pub fn chosen(&self, found: Values, given: &[Option<&str>]) -> Values {
        let Some(first) = found.symbols().next().filter(|_| given.iter().any(Option::is_some)) else {
            return found;
        };
        let suits = |value: Value| value.symbol().is_none_or(|function| self.suits(function, given));
        let best = found.clone().prefer(suits);
        let Some(winner) = best
            .symbols()
            .next()
            .filter(|_| best != found && self.symbols.overloads(first) == Overloads::ByType)
        else {
            return best;
        };
        // A rival is ruled out by a label that differs only if that is all that tells the two apart.
        let own = self.labels_of(winner);
        let general = self.symbols.namespaces(winner.file).map_or(&[][..], |rules| rules.general_types);
        // One letter is a type parameter.
        let is_general =
            |label: Option<&str>| label.is_none_or(|name| name.len() <= 1 || general.contains(&name));
        let is_rival = |other: Symbol| {
            let theirs = self.labels_of(other);
            let differs = |(position, label): (usize, &Option<&str>)| {
                label.is_none() && own.get(position) != theirs.get(position)
            };
            let is_open = |(label, given): (&Option<&str>, &Option<&str>)| {
                given.is_none() || label == given || is_general(*label)
            };
            given.iter().enumerate().any(differs) && theirs.iter().zip(given).all(is_open)
        };
        found.clone().filter(|value| suits(value) || value.symbol().is_some_and(is_rival))
    }

    /// Whether a method that may run in place of one of `targets`, or is called by name alone, fits the call.
    pub fn may_stand_for(&self, method: Symbol, targets: &Values, given: &[Option<&str>]) -> bool {
        match self.symbols.overloads(method) {
            Overloads::None => true,
            Overloads::ByLabel => given.is_empty() || self.suits(method, given),
            Overloads::ByType => {
                let is_overloaded = || {
                    self.resolver
                        .owners(method)
                        .iter()
                        .any(|&owner| self.resolver.own_members(owner, self.symbols.name(method)).len() > 1)
                };
                targets.symbols().next().is_none()
                    || targets.symbols().any(|target| self.labels_of(target) == self.labels_of(method))
                    || !is_overloaded()
            }
        }
    }

    fn suits(&self, function: Symbol, given: &[Option<&str>]) -> bool {
        let (definition, own) = (self.symbols.definition(function), self.labels_of(function));
        let is_listed = own.len() >= usize::from(definition.arity.most);
        match self.symbols.overloads(function) {
            _ if !definition.kind.is_function() || definition.traits.has(Traits::EXTENSION) => true,
            Overloads::None => true,
            Overloads::ByType => own.iter().zip(given).all(|(own, given)| given.is_none() || own == given),
            Overloads::ByLabel => !is_listed || takes_labels(&own, given),
        }
    }
}

/// Arguments come in the order of the parameters, of which optional ones may be left out.
fn takes_labels(own: &[Option<&str>], given: &[Option<&str>]) -> bool {
    let (Some((&parameter, later)), argument) = (own.split_first(), given.first()) else {
        return given.is_empty();
    };
    let written = parameter.unwrap_or_default();
    let label = written.trim_end_matches(OPTIONAL_LABEL);
    let matches = argument.is_some_and(|&argument| [Some(label), Some(TRAILING_BLOCK)].contains(&argument));
    (matches && takes_labels(later, &given[1..])) || (label != written && takes_labels(later, given))
}
