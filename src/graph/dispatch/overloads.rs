//! Chooses between overloads by a call's arguments: their number, their labels and their types.

use std::rc::Rc;

use super::Dispatch;
use super::types::{Slot, TypeMatch};
use crate::extract::facts::{DefinitionFlags, Kind};
use crate::extract::semantics::{OPTIONAL_LABEL, Overloads, TRAILING_BLOCK};
use crate::graph::resolver::{Ancestor, LookupKind, Value, Values};
use crate::graph::symbols::Symbol;

/// The arguments of a call.
#[derive(Clone, Copy)]
pub struct CallArguments<'g, 'v> {
    pub count: u8,
    /// Empty where nothing is known of them.
    pub slots: &'g [Slot<'v>],
    /// Whether an extension gets its first argument from before the dot.
    pub is_on_object: bool,
}

/// A function, with the parameter that it has for each argument and how well that fits.
struct Candidate<'v> {
    function: Symbol,
    taken: Vec<(Slot<'v>, TypeMatch)>,
}

impl<'v> Dispatch<'v> {
    /// Of overloads, those that no other fits better.
    pub fn chosen(&self, found: Values, given: CallArguments<'_, 'v>) -> Values {
        let is_function = |symbol: &Symbol| self.symbols.kind(*symbol).is_function();
        let first = found.symbols().find(is_function);
        let Some(first) = first.filter(|&first| self.symbols.overloads(first) != Overloads::None) else {
            return self.fitting(found, given.count);
        };
        let inherited = self.inherited_overloads(first).iter().map(|&base| Value::of(base)).collect();
        let all = self.fitting([found, inherited].into_iter().collect(), given.count);
        let best = self.best_of(all.symbols().filter(is_function), given);
        let kept = all
            .clone()
            .filter(|value| value.symbol().filter(is_function).is_none_or(|one| best.contains(&one)));
        let is_narrowed_by_guess = kept != all && given.slots.iter().any(|argument| argument.is_guess);
        let kept =
            kept.guessed_if(is_narrowed_by_guess || best.iter().any(|&one| self.may_be_built_in(one, given)));
        // Labels cannot be wrong, and a guess is not worth doubting a type for.
        let is_ruled_out = all.guessed || self.symbols.overloads(first) == Overloads::ByLabel;
        kept.or_else(|| if is_ruled_out { Value::Unknown.into() } else { all.guessed_if(true) })
    }

    /// Whether it overloads a function of the standard library, and no argument shows that it is the one meant.
    fn may_be_built_in(&self, function: Symbol, given: CallArguments<'_, 'v>) -> bool {
        self.symbols.kind(function) == Kind::Function
            && self.symbols.overloads(function) == Overloads::ByLabel
            && self
                .symbols
                .semantics(function.file)
                .is_some_and(|rules| rules.common_methods.contains(&self.symbols.name(function)))
            && self
                .candidate(function, given)
                .is_some_and(|one| one.taken.iter().all(|(_, fit)| *fit == TypeMatch::Open))
    }

    /// Of functions, those that can take the arguments, and that no other fits better.
    pub(super) fn best_of(
        &self,
        functions: impl Iterator<Item = Symbol>,
        given: CallArguments<'_, 'v>,
    ) -> Vec<Symbol> {
        let all = Vec::from_iter(functions.filter_map(|function| self.candidate(function, given)));
        let is_beaten = |one: &Candidate<'v>| {
            self.symbols.overloads(one.function) != Overloads::None
                && all.iter().any(|other| one.function != other.function && self.beats(other, one))
        };
        all.iter().filter(|one| !is_beaten(one)).map(|one| one.function).collect()
    }

    /// The overloads that take this many arguments. A base type may have the one that does.
    pub fn fitting(&self, found: Values, arguments: u8) -> Values {
        let fits = |value: Value| value.symbol().is_none_or(|callee| self.symbols.takes(callee, arguments));
        let Some(unfit) = found.symbols().next().filter(|_| !found.iter().any(fits)) else {
            return found.filter(fits);
        };
        for ancestor in self.ancestors_of_owner(unfit) {
            let Ancestor::Known(base) = ancestor else { return Value::Unknown.into() };
            let inherited =
                self.resolver.own_member(base, self.symbols.name(unfit), LookupKind::Callable).filter(fits);
            if !inherited.is_empty() {
                return inherited.guessed_if(found.guessed);
            }
        }
        found.guessed_if(true)
    }

    /// Whether a method that may run in place of one of `targets` has its parameters.
    pub fn may_stand_for(&self, method: Symbol, targets: &Values, given: CallArguments<'_, 'v>) -> bool {
        let is_overloaded = || {
            let mut owners = self.resolver.owners(method).into_iter();
            owners.any(|owner| self.resolver.own_members(owner, self.symbols.name(method)).len() > 1)
        };
        match self.symbols.overloads(method) {
            Overloads::None => true,
            _ if targets.symbols().any(|target| self.has_parameters_of(method, target)) => true,
            _ => {
                self.candidate(method, given).is_some()
                    && (targets.symbols().next().is_none() || !is_overloaded())
            }
        }
    }

    /// As it must to override `base`. A type parameter of that may have been filled in.
    pub(super) fn has_parameters_of(&self, method: Symbol, base: Symbol) -> bool {
        let (own, other) = (self.parameters(method), self.parameters(base));
        let label = |slot: &Slot<'v>| slot.label.map(|label| label.trim_end_matches(OPTIONAL_LABEL));
        let is_same = |(own, other): (&Slot<'v>, &Slot<'v>)| {
            (own.has_type_of(other) || matches!(other.value, Value::Variable(..)))
                && (self.symbols.overloads(base) != Overloads::ByLabel || label(own) == label(other))
        };
        self.symbols.definition(method).arity.most == self.symbols.definition(base).arity.most
            && own.iter().zip(other.iter()).all(is_same)
    }

    fn parameters(&self, function: Symbol) -> Rc<[Slot<'v>]> {
        self.parameters
            .get(function, || self.slots(function.file, self.symbols.definition(function).parameters).into())
    }

    fn ancestors_of_owner(&self, method: Symbol) -> Vec<Ancestor> {
        let owners =
            self.resolver.owners(method).into_iter().filter(|_| !self.symbols.is_constructor(method));
        owners.flat_map(|owner| self.resolver.ancestors(owner).to_vec()).collect()
    }

    /// The methods of its name that its type inherits and does not override.
    fn inherited_overloads(&self, method: Symbol) -> Rc<[Symbol]> {
        self.inherited.get(method, || {
            if self.symbols.namespaces(method.file).is_some_and(|rules| rules.converts_freely) {
                return Rc::default();
            }
            let members = |of| self.resolver.own_members(of, self.symbols.name(method));
            let mut all = Vec::from_iter(self.resolver.owners(method).into_iter().flat_map(members));
            let own = all.len();
            for base in self.ancestors_of_owner(method).into_iter().filter_map(Ancestor::known) {
                let mut more = members(base);
                more.retain(|&other| {
                    self.symbols.kind(other) == self.symbols.kind(method)
                        && !self.symbols.is_attached(other)
                        && !all.iter().any(|&known| self.has_parameters_of(known, other))
                });
                all.extend(more);
            }
            all[own..].into()
        })
    }

    /// `None` if it cannot take the arguments.
    fn candidate(&self, function: Symbol, given: CallArguments<'_, 'v>) -> Option<Candidate<'v>> {
        let (definition, all) = (self.symbols.definition(function), self.parameters(function));
        let has_receiver = given.is_on_object && definition.traits.has(DefinitionFlags::EXTENSION);
        if has_receiver && given.count != u8::MAX && !definition.arity.admits(given.count + 1) {
            return None;
        }
        let own = all.get(usize::from(has_receiver)..).unwrap_or_default();
        let is_listed = all.len() >= usize::from(definition.arity.most) || definition.arity.most == u8::MAX;
        let parameters = match self.symbols.overloads(function) {
            _ if given.slots.len() != usize::from(given.count) || own.is_empty() => Vec::new(),
            Overloads::ByLabel if is_listed && definition.arity.most != u8::MAX => {
                by_label(own, given.slots)?
            }
            Overloads::ByType if is_listed => by_position(own, given.slots)?,
            _ => Vec::new(),
        };
        let converts = self.symbols.namespaces(function.file).is_some_and(|rules| rules.converts_freely);
        let least = if converts { TypeMatch::Open } else { TypeMatch::Wrong };
        // The rest may also be given as one array.
        let is_rest = |parameter: &Slot<'v>, argument: &Slot<'v>| {
            definition.arity.most == u8::MAX
                && own.last() == Some(parameter)
                && matches!(argument.value, Value::Holder(..))
        };
        let taken = parameters.into_iter().zip(given.slots).map(|(parameter, argument)| {
            (
                parameter.clone(),
                self.fit(argument, parameter).max(if is_rest(parameter, argument) {
                    TypeMatch::Open
                } else {
                    least
                }),
            )
        });
        Some(Candidate { function, taken: taken.collect() })
            .filter(|one| one.taken.iter().all(|(_, fit)| *fit != TypeMatch::Wrong))
    }

    /// Whether `one` fits each argument at least as well, and is better in something.
    fn beats(&self, one: &Candidate<'v>, other: &Candidate<'v>) -> bool {
        let pairs = || one.taken.iter().zip(&other.taken);
        // In a tie, a type's own method wins against an extension, and then one that needs no defaults.
        let rank = |function: Symbol| {
            let definition = self.symbols.definition(function);
            let is_own = match self.symbols.overloads(function) {
                Overloads::ByLabel => {
                    !self.resolver.owners(function).iter().any(|&of| self.symbols.kind(of).is_interface())
                }
                _ => {
                    !self.symbols.is_attached(function) && !definition.traits.has(DefinitionFlags::EXTENSION)
                }
            };
            let has_extensions =
                self.symbols.namespaces(function.file).is_some_and(|rules| rules.has_extensions);
            (is_own || !has_extensions, usize::from(definition.arity.most) == one.taken.len())
        };
        one.taken.len() == other.taken.len()
            && pairs()
                .all(|((own, fit), (theirs, their_fit))| fit > their_fit || own.has_whole_type_of(theirs))
            && (rank(one.function).0 >= rank(other.function).0)
            && (pairs().any(|((_, fit), (_, their_fit))| fit > their_fit)
                || rank(one.function) > rank(other.function))
    }
}

/// An argument with a name is for the parameter of that name, and a block for the last one, which may also take the rest.
fn by_position<'s, 'v>(own: &'s [Slot<'v>], given: &[Slot<'v>]) -> Option<Vec<&'s Slot<'v>>> {
    let parameter = |(position, argument): (usize, &Slot<'v>)| match argument.label {
        Some(TRAILING_BLOCK) => own.last(),
        Some(name) => own.iter().find(|parameter| parameter.label == Some(name)),
        None => own.get(position).or(own.last()),
    };
    given.iter().enumerate().map(parameter).collect()
}

/// Arguments come in the order of the parameters, of which optional ones may be left out.
fn by_label<'s, 'v>(own: &'s [Slot<'v>], given: &[Slot<'v>]) -> Option<Vec<&'s Slot<'v>>> {
    let Some((parameter, later)) = own.split_first() else { return given.is_empty().then(Vec::new) };
    let written = parameter.label.unwrap_or_default();
    let label = written.trim_end_matches(OPTIONAL_LABEL);
    let is_block = |argument: &Slot<'v>| {
        argument.label == Some(TRAILING_BLOCK)
            && (later.is_empty() || !matches!(parameter.value, Value::Named(_) | Value::Instance(..)))
    };
    let matches = given.first().is_some_and(|argument| argument.label == Some(label) || is_block(argument));
    let taken =
        matches.then(|| by_label(later, &given[1..])).flatten().map(|rest| [vec![parameter], rest].concat());
    taken.or_else(|| (label != written).then(|| by_label(later, given)).flatten())
}
