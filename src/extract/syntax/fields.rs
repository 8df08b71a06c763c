//! Makes symbols of a type's fields, and distinguishes their reads from their writes.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::bind::Binder;
use super::draft::{Declaration, Declares, Draft, DraftDefinition, DraftReference};
use super::outline::{Item, describe};
use super::raw_expr::{RawExpr, RawExprId};
use super::tree::Node;
use crate::extract::facts::{Arity, DefinitionFlags, Kind, Scope, Usage};
use crate::extract::semantics::is_capitalized;

/// How far the other targets of an assignment, and the modifiers of a field, are looked for.
const REACH_BYTES: usize = 200;

impl<'s> Draft<'s> {
    /// Gives the enclosing enum a constant, which is one of its values.
    pub fn enum_constant(&mut self, name: Node<'s>, whole: Node<'s>) {
        // A constant with a body is a class too, and this position lies outside that.
        let at = whole.start_byte().saturating_sub(1);
        let own = self.add(RawExpr::Name { name: self.syntax.self_value, at });
        self.field_at(self.unquoted(name), whole.byte_range(), own);
        self.declarations.last_mut().into_iter().for_each(|constant| constant.at = at);
        self.mark_handled(name);
    }

    /// Declares a field that has no node, in the type around `range`.
    pub fn field_at(&mut self, name: &'s str, range: Range<usize>, value: RawExprId) {
        let (at, typed) = (range.start, value != RawExprId::UNKNOWN);
        let declares = Declares::Field;
        self.declarations.push(Declaration { declares, name, at, range, visible_from: 0, value, typed });
    }

    /// Records a use of a field of `object` by a name that may be a variable too, as in `Point { x }`.
    pub fn use_field(&mut self, usage: Usage, object: RawExprId, name: Node<'s>) {
        self.use_field_at(usage, object, self.unquoted(name), name.start_byte());
    }

    pub fn use_field_at(&mut self, usage: Usage, object: RawExprId, name: &'s str, at: usize) {
        let (target, labels) = (self.add(RawExpr::Member { object, name, at }), RawExprId::UNKNOWN);
        self.references.push(DraftReference {
            usage,
            arguments: Arity::UNKNOWN,
            labels,
            target,
            written: name,
            at,
        });
    }

    /// Notes that `value` is put into a field, if it may name a function.
    pub fn store(&mut self, field: Node<'s>, value: Option<Node<'s>>) {
        if let Some(function) = value.filter(|value| value.kind() == "identifier") {
            let value = self.value(function);
            self.bind(Declares::Stored, self.text(field), field.start_byte(), value);
        }
    }

    /// Takes `names` for the fields that a call sets, if `callee` looks like a type.
    pub fn initialise(&mut self, callee: RawExprId, names: impl IntoIterator<Item = Node<'s>>) {
        let object = match self.term(callee) {
            RawExpr::Member { object, name: "copy" | "copyWith", .. } => object,
            _ if self.last_name(callee).is_some_and(|(name, _)| is_capitalized(name)) => {
                self.add(RawExpr::Instance(callee))
            }
            _ => return,
        };
        names.into_iter().for_each(|name| self.use_field(Usage::Initial, object, name));
    }
}

/// One item for each field, with its type. Of its `declarations`, it is the one in the type's body, or else the first.
pub(super) fn outline<'d, 's: 'd>(
    binder: &Binder<'_, 's>,
    items: &[Item<'s>],
    declarations: impl Iterator<Item = (&'d Declaration<'s>, Scope)>,
) -> Vec<(Item<'s>, Scope)> {
    let (draft, scopes) = (binder.draft, binder.scopes);
    let mut chosen: Vec<(usize, &'s str, bool, &Declaration<'s>, Scope)> = Vec::new();
    for (declaration, scope) in declarations.filter(|(declaration, _)| !declaration.range.is_empty()) {
        let holder = scopes.innermost(declaration.at, |region| region.is_type() || region.is_variable());
        let inner =
            &scopes[scopes.innermost(declaration.at, |region| region.is_type() || region.is_function())];
        // A constructor's parameter may declare a field, and lies before its body.
        let is_assigned = !inner.is_type() && declaration.at >= inner.body;
        let name = declaration.name.trim_start_matches('@');
        if scopes[holder].is_type() && name != "_" {
            chosen.push((holder, name, is_assigned, declaration, scope));
        }
    }
    chosen.sort_by_key(|&(holder, name, is_assigned, declaration, _)| {
        (holder, name, is_assigned, declaration.at)
    });
    chosen.dedup_by_key(|&mut (holder, name, ..)| (holder, name));

    let mut members: FxHashMap<&str, Vec<&DraftDefinition<'s>>> = FxHashMap::default();
    for item in items.iter().filter(|_| !chosen.is_empty()) {
        members.entry(item.definition.name).or_default().push(&item.definition);
    }
    let is_taken = |holder: usize, name: &str| {
        members.get(name).into_iter().flatten().any(|member| {
            let is_apart = draft.semantics.fields.apart_from_methods
                && member.kind == Kind::Method
                && !member.traits.has(DefinitionFlags::ACCESSOR);
            !is_apart && scopes.outside(&member.range, |_| true) == holder
        })
    };
    let item =
        |(_, name, is_assigned, declaration, scope): (usize, &'s str, bool, &Declaration<'s>, Scope)| {
            let range = with_modifiers(
                draft.source,
                declaration.range.clone(),
                scopes[scopes.innermost(declaration.at, |_| true)].range.start,
            );
            let mut definition = DraftDefinition::new(name, Kind::Field, range);
            definition.traits.add(if is_assigned {
                DefinitionFlags::ASSIGNED
            } else {
                DefinitionFlags::NONE
            });
            (describe(draft, definition), scope)
        };
    chosen.into_iter().filter(|&(holder, name, ..)| !is_taken(holder, name)).map(item).collect()
}

/// What a reference does. The text after a name says so in nearly the same way in every language.
pub(super) fn usages<'r>(draft: &Draft<'_>, reference: &'r DraftReference<'_>) -> &'r [Usage] {
    let unchanged = std::slice::from_ref(&reference.usage);
    let Some((name, at)) = draft.last_name(reference.target).filter(|_| reference.usage == Usage::Mention)
    else {
        return unchanged;
    };
    let (Some(before), Some(after)) = (draft.source.get(..at), draft.source.get(at + name.len()..)) else {
        return unchanged;
    };
    let after = after.trim_start_matches(' ');
    let operator = after.trim_start_matches(['+', '-', '*', '/', '%', '|', '&', '^', '?', '<', '>', '.']);
    let sign = &after[..after.len() - operator.len()];
    let is_assignment = operator.strip_prefix('=').is_some_and(|rest| !rest.starts_with(['=', '>', '~']));
    let lead = || before.trim_end_matches(|last: char| is_in_path(last) || last == '>').trim_end_matches(' ');
    match sign {
        // In `let x: Size = …`, it is a type that comes before the sign.
        _ if is_assignment && lead().ends_with(':') && is_capitalized(name) => unchanged,
        "" if is_assignment => &[Usage::Write],
        "<" | ">" | "?" | ".." => unchanged,
        "++" | "--" => &[Usage::Mention, Usage::Write],
        _ if is_assignment && after.len() > operator.len() => &[Usage::Mention, Usage::Write],
        _ if after.starts_with(['.', '[', '(', '-']) => unchanged,
        _ if after.starts_with([',', ':']) && is_one_of_targets(before, after) => &[Usage::Write],
        _ if lead().ends_with("++") || lead().ends_with("--") => &[Usage::Mention, Usage::Write],
        _ if lead().ends_with(" del") || lead().ends_with(" delete") => &[Usage::Write],
        _ => unchanged,
    }
}

/// As `a.x` is in `a.x, a.y = …` and in `a.x: int = …`.
fn is_one_of_targets(before: &str, after: &str) -> bool {
    let start = before.trim_end_matches(|last: char| is_in_path(last) || last == ',' || last == ' ');
    let rest = after[..after.floor_char_boundary(REACH_BYTES)].lines().next().unwrap_or_default();
    let is_plain = |text: &str| text.chars().all(|next| is_in_path(next) || " ,:[]|".contains(next));
    let line = before[start.len()..].trim_start();
    start.ends_with(['\n', '\t'])
        && line.ends_with('.')
        && !line.starts_with("case ")
        && !line.starts_with("if ")
        && rest.split_once(" = ").is_some_and(|(others, _)| is_plain(others))
}

fn is_in_path(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | '$' | '@')
}

/// From the start of its line, if only its type and modifiers stand there.
fn with_modifiers(source: &str, range: Range<usize>, holder_start: usize) -> Range<usize> {
    let earliest = source.ceil_char_boundary(range.start.saturating_sub(REACH_BYTES).max(holder_start));
    let before = source.get(earliest..range.start).unwrap_or_default();
    match before.rsplit_once('\n').filter(|(_, line)| !line.contains(['{', ';', '(', '='])) {
        Some((_, line)) => range.start - line.trim_start().len()..range.end,
        None => range,
    }
}
