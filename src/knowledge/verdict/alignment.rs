//! Aligns each old statement with its new version, and finds the local variables that were only renamed.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ClaimTerms;
use crate::git::replacements;
use crate::knowledge::statements::{Class, Statement, StatementToken, Tree};

/// The minimum similarity for two statements to count as one statement, edited.
const MIN_SIMILARITY: f32 = 0.5;
/// Helpers bring in many statements, and some look alike by chance.
const MIN_SIMILARITY_IN_HELPER: f32 = 0.65;
/// The bonus for similar parents and for each similar neighbour, which decides between several similar statements.
const PARENT_WEIGHT: f32 = 0.4;
const NEIGHBOUR_WEIGHT: f32 = 0.15;
/// The limit on old statements times new statements, between the first and the last that differ.
const MAX_PAIRS: usize = 1_000_000;

pub struct StatementAlignment<'p> {
    pub old: &'p Tree,
    pub new: &'p Tree,
    pub wording: &'p ClaimTerms<'p>,
    /// For each old statement its new one, and the other way round.
    pub forward: Vec<Option<usize>>,
    pub backward: Vec<Option<usize>>,
    pub old_names: FxHashSet<&'p str>,
    pub new_names: FxHashSet<&'p str>,
    renames: FxHashMap<&'p str, &'p str>,
    pub surroundings: &'p NameContext,
}

/// What the current code says about the names in the statements.
#[derive(Default)]
pub struct NameContext {
    /// The definitions of the constants that the new code uses.
    pub constants: Vec<Tree>,
    /// The names of the old code that nothing defines or uses any more.
    pub retired_names: FxHashSet<String>,
}

/// A statement's tokens as numbers, in order, each with its weight.
struct Bag(Vec<(usize, f32)>);

impl<'p> StatementAlignment<'p> {
    /// `None` if so much differs that comparing would take long.
    pub fn new(
        old: &'p Tree,
        new: &'p Tree,
        surroundings: &'p NameContext,
        wording: &'p ClaimTerms<'p>,
    ) -> Option<Self> {
        let [old_names, new_names] = [old, new].map(|tree| tree.iter().flat_map(Statement::names).collect());
        let (forward, backward) = (vec![None; old.len()], vec![None; new.len()]);
        let mut pairing = Self {
            old,
            new,
            wording,
            forward,
            backward,
            old_names,
            new_names,
            renames: FxHashMap::default(),
            surroundings,
        };
        let (old_rest, new_rest) = pairing.pair_ends();
        (old_rest.len() * new_rest.len() <= MAX_PAIRS).then(|| {
            pairing.pair_alike(old_rest, new_rest);
            pairing.find_renames();
            pairing
        })
    }

    /// The runs of tokens that differ between an old statement and a new one, ignoring renamed locals.
    pub fn differences(&self, old: usize, new: usize) -> Vec<(Range<usize>, Range<usize>)> {
        let (old, new) = (&self.old[old].tokens, &self.new[new].tokens);
        if old == new {
            return Vec::new();
        }
        let renamed = (0..old.len()).map(|at| (old[at].class, self.renamed(old, at)));
        replacements(renamed, new.iter().map(|token| (token.class, token.text.as_str())))
    }

    /// The current name of the old token at `at`.
    fn renamed(&self, tokens: &'p [StatementToken], at: usize) -> &'p str {
        let text = tokens[at].text.as_str();
        self.renames.get(text).filter(|_| is_variable(tokens, at)).copied().unwrap_or(text)
    }

    /// The new statements, including those that define the constants they use.
    pub fn new_statements(&self) -> impl Iterator<Item = &'p Statement> {
        self.new.iter().chain(self.surroundings.constants.iter().flat_map(|definition| definition.iter()))
    }

    /// The new statements that give a variable or a constant its value.
    pub fn setters(&self, name: &str) -> Vec<&'p Statement> {
        let is_it = |target: &&[StatementToken]| {
            target[0].text == name && target.get(1).is_none_or(|next| next.class == Class::Name)
        };
        self.new_statements().filter(|statement| statement.assigned().iter().any(is_it)).collect()
    }

    /// The variable's value, if it is set only once.
    pub fn value_of(&self, name: &str) -> Option<&'p [StatementToken]> {
        if let [only] = self.setters(name)[..] { only.value() } else { None }
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.forward[old], self.backward[new]) = (Some(new), Some(old));
    }

    /// Pairs the identical statements at the start and at the end. Returns the ranges in between.
    fn pair_ends(&mut self) -> (Range<usize>, Range<usize>) {
        let (old, new) = (self.old, self.new);
        let is_same = |&(one, other): &(usize, usize)| {
            let texts =
                |tree: &'p Tree, at| std::iter::once(at).chain(tree.ancestors(at)).map(|at| &tree[at].tokens);
            texts(old, one).eq(texts(new, other))
        };
        let start = old.positions().zip(new.positions()).take_while(is_same).count();
        let end = (start..old.len()).rev().zip((start..new.len()).rev()).take_while(is_same).count();
        // A new `if` that looks like its neighbour must be compared with it, so the adjacent statements stay unpaired.
        let outermost = |tree: &Tree, at: usize| {
            tree.ancestors(at).take_while(|&outer| tree[outer].parent.is_some()).last()
        };
        let open = [old, new]
            .into_iter()
            .filter(|tree| start < tree.len())
            .filter_map(|tree| outermost(tree, start));
        let start = open.min().unwrap_or(start);
        (0..start).for_each(|at| self.pair(at, at));
        (1..=end).for_each(|back| self.pair(old.len() - back, new.len() - back));
        (start..old.len() - end, start..new.len() - end)
    }

    /// The most similar are paired first.
    fn pair_alike(&mut self, old_rest: Range<usize>, new_rest: Range<usize>) {
        let mut numbers = FxHashMap::default();
        let [old_bags, new_bags] =
            [(self.old, &self.new_names), (self.new, &self.old_names)].map(|(tree, known)| {
                Vec::from_iter(tree.iter().map(|statement| Bag::of(statement, known, &mut numbers)))
            });
        let similarity = |one: Option<usize>, other: Option<usize>| match (
            one.and_then(|at| old_bags.get(at)),
            other.and_then(|at| new_bags.get(at)),
        ) {
            (Some(one), Some(other)) => one.similarity(other),
            (one, other) => f32::from(u8::from(one.is_none() && other.is_none())),
        };
        let mut candidates = Vec::new();
        for (one, other) in old_rest.flat_map(|one| new_rest.clone().map(move |other| (one, other))) {
            let own = similarity(Some(one), Some(other));
            if own >= if self.new.is_grafted(other) { MIN_SIMILARITY_IN_HELPER } else { MIN_SIMILARITY } {
                let neighbours = similarity(one.checked_sub(1), other.checked_sub(1))
                    + similarity(Some(one + 1), Some(other + 1));
                let parents = similarity(self.old[one].parent, self.new[other].parent);
                candidates.push((
                    own * own + PARENT_WEIGHT * parents + NEIGHBOUR_WEIGHT * neighbours,
                    one,
                    other,
                ));
            }
        }
        candidates.sort_by(|one, other| other.0.total_cmp(&one.0));
        for (_, one, other) in candidates {
            if self.forward[one].is_none() && self.backward[other].is_none() {
                self.pair(one, other);
            }
        }
    }

    /// A local is renamed if one new name has taken its place wherever the statements can be compared.
    fn find_renames(&mut self) {
        let (old, new) = (self.old, self.new);
        let [old_locals, new_locals] = [(old, new), (new, old)].map(|(tree, other)| {
            let taken: FxHashSet<&str> = other.iter().flat_map(unqualified_names).collect();
            locals(tree).filter(|name| !taken.contains(name)).collect::<FxHashSet<_>>()
        });
        let mut seen: FxHashSet<(&str, &str)> = FxHashSet::default();
        for (one, other) in
            old.positions().filter_map(|at| Some((&old[at].tokens, &new[self.forward[at]?].tokens)))
        {
            for (removed, added) in
                replacements(one.iter().map(StatementToken::code), other.iter().map(StatementToken::code))
            {
                let same_length = removed.len() == added.len();
                let names =
                    removed.zip(added).map(|(was, is)| (one[was].text.as_str(), other[is].text.as_str()));
                seen.extend(
                    names.filter(|(was, is)| {
                        same_length && old_locals.contains(was) && new_locals.contains(is)
                    }),
                );
            }
        }
        let is_only = |&&(was, is): &&(&str, &str)| {
            seen.iter().filter(|(one, other)| *one == was || *other == is).count() == 1
        };
        let renames = seen.iter().filter(is_only).filter(|(was, _)| !self.wording.has_identifier(was));
        self.renames = renames.copied().collect();
    }
}

impl Bag {
    /// Variables that the other side lacks may have been renamed, and all get one number.
    fn of<'t>(
        statement: &'t Statement,
        known: &FxHashSet<&str>,
        numbers: &mut FxHashMap<&'t str, usize>,
    ) -> Self {
        let tokens = &statement.tokens;
        let weigh = |at: usize| {
            let is_open = is_variable(tokens, at) && !known.contains(tokens[at].text.as_str());
            let next = numbers.len();
            let number = *numbers.entry(if is_open { "" } else { &tokens[at].text }).or_insert(next);
            (
                number,
                if tokens[at].class == Class::Mark {
                    0.3
                } else if is_open {
                    0.5
                } else {
                    1.0
                },
            )
        };
        let mut bag: Vec<_> = (0..tokens.len()).map(weigh).collect();
        bag.sort_by_key(|(number, _)| *number);
        Self(bag)
    }

    /// The share of their weight that both have, from 0 to 1.
    fn similarity(&self, other: &Self) -> f32 {
        let (mut others, mut shared) = (other.0.iter().peekable(), 0.0);
        for (number, weight) in &self.0 {
            while others.next_if(|(next, _)| next < number).is_some() {}
            shared += others.next_if(|(next, _)| next == number).map_or(0.0, |_| *weight);
        }
        2.0 * shared / self.0.iter().chain(&other.0).map(|(_, weight)| weight).sum::<f32>()
    }
}

/// Whether it follows a dot.
pub fn is_member(tokens: &[StatementToken], at: usize) -> bool {
    at > 0 && tokens[at - 1].is_dot()
}

/// A name that is not a member, a callee or a constant.
pub fn is_variable(tokens: &[StatementToken], at: usize) -> bool {
    tokens[at].class == Class::Name
        && !tokens[at].text.starts_with(char::is_uppercase)
        && !is_member(tokens, at)
        && (at == 0 || tokens[at - 1].code() != "@")
        && tokens.get(at + 1).is_none_or(|next| next.code() != "(")
}

/// Excludes the names of members, which no local can clash with.
fn unqualified_names(statement: &Statement) -> impl Iterator<Item = &str> {
    let tokens = &statement.tokens;
    (0..tokens.len()).filter(|&at| !is_member(tokens, at)).map(|at| tokens[at].code())
}

/// The parameters, and the variables that get their values in the tree.
fn locals(tree: &Tree) -> impl Iterator<Item = &str> {
    tree.iter().flat_map(|statement| {
        let binds = statement.is_function()
            || statement.is_loop()
            || statement.has_keyword(&["as", "let", "var", "do", "catch", "rescue"])
            || statement.tokens[0].code() == "|";
        let is_assigned = |at: usize| {
            statement.assigned().iter().any(|target| std::ptr::eq(*target, &statement.tokens[at..=at]))
        };
        let is_key = statement.tokens.get(1).is_some_and(|second| second.code() == ":");
        let bound = (0..statement.tokens.len())
            .filter(move |&at| is_variable(&statement.tokens, at) && (binds || !is_key && is_assigned(at)));
        bound.map(|at| statement.tokens[at].text.as_str())
    })
}
