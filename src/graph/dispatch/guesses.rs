//! Infers a call's target method from its name, when the type of the receiver is unknown.

use std::rc::Rc;

use super::{CallArguments, Dispatch, MAX_CANDIDATES, MAX_NAMESAKES, Site};
use crate::extract::facts::{DefinitionFlags, Expression, ExpressionId, Kind};
use crate::extract::{Role, words};
use crate::graph::edge::Resolution;
use crate::graph::resolver::LookupKind;
use crate::graph::symbols::{Node, Symbol};
use crate::index::{FileId, Key};

/// Without any evidence, a name that more methods share is left unresolved.
const MAX_BLIND_GUESSES: usize = 3;
/// How many links of a chain of calls are searched for an outside value.
const MAX_LINKS: usize = 8;
const MAX_SUBTYPES: usize = 16;

/// What speaks for a method, beside its name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct GuessSupport {
    /// The receiver is named like the method's type, as `cart` or `res` is like `ShoppingCart` or `Response`.
    is_alike: bool,
    /// The calling file names that type, a subtype or a supertype.
    is_named: bool,
}

/// A method that a call of its name may mean.
pub(super) struct Candidate<'v> {
    method: Symbol,
    owner_name: Option<&'v str>,
    is_local_to_test: bool,
}

/// All that decides which candidates can take a call's arguments.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Call<'v> {
    file: FileId,
    name: &'v str,
    sees_tests: bool,
    count: u8,
    labels: ExpressionId,
    is_on_object: bool,
}

impl<'v> Dispatch<'v> {
    /// The methods of the site's name that most speaks for.
    pub(super) fn by_name(&self, site: Site<'_, 'v>) -> Vec<(Symbol, Resolution)> {
        let mut candidates = self.namesakes(site);
        // A method that passes a call on to another object is not its own callee.
        candidates.retain(|&(method, _)| Node::Symbol(method) != site.subject);
        let receiver = self.receiver_words(site);
        let evidence =
            Vec::from_iter(candidates.iter().map(|&(method, _)| self.evidence(site, &receiver, method)));
        let Some(&best) = evidence.iter().max() else { return candidates };
        let mut is_best = evidence.iter().map(|&own| own == best);
        candidates.retain(|_| is_best.next() == Some(true));
        let is_common = candidates[0].1 == Resolution::CommonName;
        // A field with such a method is nearly always a built-in container, whatever types its file names.
        let is_field =
            matches!(self.symbols.facts(site.subject.file()).expression(site.object), Expression::Member(..));
        let is_enough = match (is_common, self.comes_from_outside(site.subject.file(), site.object)) {
            (true, true) => best.is_alike && best.is_named,
            (true, false) if is_field => best.is_alike,
            (false, false) => best.is_alike || best.is_named || candidates.len() <= MAX_BLIND_GUESSES,
            _ => best.is_alike || best.is_named,
        };
        if is_enough { self.likeliest(candidates) } else { Vec::new() }
    }

    /// The methods of the site's name that can take its arguments.
    pub(super) fn namesakes(&self, site: Site<'_, 'v>) -> Vec<(Symbol, Resolution)> {
        let (file, name) = (site.subject.file(), site.name);
        let Some(rules) = self.symbols.semantics(file).filter(|rules| rules.call_method != Some(name)) else {
            return Vec::new();
        };
        // Product code does not call into tests, examples or vendored code by name alone.
        let sees_all = self.symbols.role(site.subject) != Role::Source;
        let all = self.candidates.get((self.view.source_of(file), name, rules.family, sees_all), || {
            let is_reachable = |&method: &Symbol| {
                let traits = self.symbols.definition(method).traits;
                let needs_class =
                    traits.has(DefinitionFlags::STATIC) && !traits.has(DefinitionFlags::EXTENSION);
                self.symbols.same_language_family(method.file, file)
                    && !self.symbols.is_test(method)
                    && (!needs_class
                        || self.symbols.namespaces(method.file).is_none_or(|rules| rules.classes_are_values))
                    && (sees_all || self.symbols.role(Node::Symbol(method)) == Role::Source)
            };
            let mut found: Vec<Candidate<'v>> = self
                .methods_among(self.symbols.files_seen_from(file, Key::Defined, name), name)
                .filter(is_reachable)
                .take(MAX_NAMESAKES + 1)
                .map(|method| Candidate {
                    method,
                    owner_name: self.owner_name(method),
                    is_local_to_test: self.is_local_to_test(method),
                })
                .collect();
            found.sort_by_key(|candidate| candidate.owner_name);
            if found.len() <= MAX_NAMESAKES { found.into() } else { Rc::default() }
        });
        // Any object can have a field of any name, so a read counts only if the name is a property and nothing else.
        if site.lookup != LookupKind::Callable && all.len() > 1 {
            return Vec::new();
        }
        let is_possible = |candidate: &&Candidate<'v>| {
            self.symbols.takes(candidate.method, site.given.count)
                && self.resolver.is_in_reach(candidate.method, file)
                && (candidate.method.file == file || !candidate.is_local_to_test)
        };
        let CallArguments { count, is_on_object, .. } = site.given;
        let call = Call { file, name, sees_tests: sees_all, count, labels: site.labels, is_on_object };
        let fitting = self.fitting.get(call, || {
            // Only the overloads of one type compete.
            let by_type = all.chunk_by(|one, other| one.owner_name == other.owner_name);
            let mut fitting = Vec::from_iter(by_type.flat_map(|overloads| {
                self.best_of(
                    overloads.iter().filter(is_possible).map(|candidate| candidate.method),
                    site.given,
                )
            }));
            fitting.sort_unstable();
            fitting.into()
        });
        let resolution = match fitting.len() {
            count if count > MAX_CANDIDATES || rules.common_methods.contains(&name) => Resolution::CommonName,
            1 => Resolution::Name,
            _ => Resolution::SharedName,
        };
        fitting.iter().map(|&method| (method, resolution)).collect()
    }

    /// Of too many, the declarations that the others implement.
    pub(super) fn likeliest(&self, mut candidates: Vec<(Symbol, Resolution)>) -> Vec<(Symbol, Resolution)> {
        if candidates.len() > MAX_CANDIDATES {
            candidates
                .retain(|&(method, _)| !self.overridden(method).iter().any(|&(_, is_certain)| is_certain));
        }
        if candidates.len() > MAX_CANDIDATES { Vec::new() } else { candidates }
    }

    fn evidence(&self, site: Site<'_, 'v>, receiver: &[String], method: Symbol) -> GuessSupport {
        let owner_words = self.owner_words.get(method, || {
            let mut parts = Vec::new();
            words::each_part(self.owner_name(method).unwrap_or_default(), |part| {
                parts.push(part.to_lowercase())
            });
            parts.into()
        });
        let is_like = |word: &String| {
            word.len() > 2
                && owner_words
                    .iter()
                    .any(|part| part.starts_with(word) || word.strip_suffix('s') == Some(part))
        };
        let file = site.subject.file();
        let is_named =
            || self.family_of(method).iter().any(|name| self.symbols.facts(file).find_text(name).is_some());
        GuessSupport {
            is_alike: receiver.iter().any(is_like),
            is_named: self.names_owner.get((file, method), is_named),
        }
    }

    /// The names of the types that have the method: its own type, that type's nearer subtypes, and its supertypes.
    fn family_of(&self, method: Symbol) -> Rc<[&'v str]> {
        self.families.get(method, || {
            let (mut names, mut next) = (Vec::from_iter(self.owner_name(method)), 0);
            while let Some(&base) = names.get(next).filter(|_| names.len() < MAX_SUBTYPES) {
                next += 1;
                for facts in self
                    .symbols
                    .files_linked_to(method.file, Key::Supertype, base)
                    .into_iter()
                    .take(MAX_SUBTYPES)
                    .map(|file| self.symbols.facts(file))
                {
                    let clauses = facts
                        .inheritance
                        .iter()
                        .filter(|clause| facts.key_name(clause.supertype) == Some(base));
                    let subclasses = Vec::from_iter(
                        clauses
                            .filter_map(|clause| facts.key_name(clause.subtype))
                            .filter(|subclass| !names.contains(subclass)),
                    );
                    names.extend(subclasses);
                }
            }
            let ancestors =
                self.resolver.owners(method).into_iter().flat_map(|of| self.resolver.ancestors(of).to_vec());
            names
                .into_iter()
                .chain(ancestors.filter_map(|ancestor| ancestor.known()).map(|base| self.symbols.name(base)))
                .collect()
        })
    }

    /// Those of the last name before the dot, in lower case.
    fn receiver_words(&self, site: Site<'_, 'v>) -> Vec<String> {
        let facts = self.symbols.facts(site.subject.file());
        let named =
            if let Expression::Call(callee) = facts.expression(site.object) { callee } else { site.object };
        let written = site.written.rsplit(['.', '>', ':']).filter(|name| !name.is_empty()).nth(1);
        let mut found = Vec::new();
        for name in written.into_iter().chain(facts.key_name(named)) {
            words::each_part(name, |part| found.push(part.to_lowercase()));
        }
        found
    }

    /// Whether it is a field or a result of an outside value, and so most likely one itself.
    fn comes_from_outside(&self, file: FileId, object: ExpressionId) -> bool {
        let before = |link: &ExpressionId| match self.symbols.facts(file).expression(*link) {
            Expression::Member(inner, _) | Expression::Call(inner) | Expression::Wrapped(inner) => {
                Some(inner)
            }
            _ => None,
        };
        let is_outside = |link| {
            self.resolver
                .resolve_aliases(
                    &self.resolver.evaluate(file, link, LookupKind::Qualifier),
                    LookupKind::Qualifier,
                )
                .is_external()
        };
        std::iter::successors(before(&object), before).take(MAX_LINKS).any(is_outside)
    }

    /// Whether its type is defined inside a function of test code, where no other file can get at it.
    fn is_local_to_test(&self, method: Symbol) -> bool {
        let is_code = |outer| {
            self.symbols.kind(outer).is_function()
                || matches!(self.symbols.kind(outer), Kind::Test | Kind::Suite)
        };
        self.symbols.role(Node::Symbol(method)) == Role::Test
            && self.symbols.enclosing(method).skip(1).any(is_code)
    }

    fn owner_name(&self, method: Symbol) -> Option<&'v str> {
        self.symbols.facts(method.file).container_name(self.symbols.definition(method))
    }
}
