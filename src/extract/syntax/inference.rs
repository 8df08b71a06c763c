//! Infers what the source code leaves implicit: the positions of type parameters, and which of a variable's assignments
//! reaches a use.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::draft::{BlockKind, Declares, Draft};
use super::raw_expr::{RawExpr, RawExprId};
use super::scopes::{Owner, Scopes};

/// An assignment further above a use than this is not told from the others.
const MAX_REACH_BYTES: usize = 4000;

/// Only those of a type get a position, since only a type's arguments are followed.
pub fn number_type_parameters(draft: &mut Draft<'_>, scopes: &Scopes<'_>) {
    let mut declared: FxHashMap<usize, Vec<&str>> = FxHashMap::default();
    for index in 0..draft.declarations.len() {
        let declaration = &draft.declarations[index];
        let (name, term) = (declaration.name, declaration.value);
        let (Declares::TypeParameter, RawExpr::Generic(bound, _)) = (declaration.declares, draft.term(term))
        else {
            continue;
        };
        let region = scopes.innermost(declaration.at, |_| true);
        let position = match scopes[region].owner {
            Owner::Block(BlockKind::Extension { instance, .. }) => position_among(draft, instance, name),
            Owner::Definition(_, kind) if kind.is_type() => {
                let names = declared.entry(region).or_default();
                names.push(name);
                names.iter().position(|known| *known == name)
            }
            _ => None,
        };
        draft.terms[term.0 as usize] =
            RawExpr::Generic(bound, position.map_or(u32::MAX, |position| position as u32));
    }
}

/// Which of a variable's `statements` is the only one that can reach a use. It uses indentation: the last one above
/// the use, if the use is in its block, and no later one lies deeper, where a loop could bring it back.
pub fn only_reaching(source: &str, statements: &[Range<usize>], at: usize) -> Option<usize> {
    let line_start = |at: usize| source[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let indent = |line: &str| line.len() - line.trim_start().len();
    let above = statements.iter().enumerate().filter(|(_, statement)| statement.end <= at);
    let (index, last) = above.max_by_key(|(_, statement)| statement.end)?;
    let start = line_start(source.floor_char_boundary(last.start));
    let text = source.get(start..at).filter(|text| text.len() <= MAX_REACH_BYTES)?;
    let (depth, before) = (indent(text), source.get(start..last.start)?.trim());
    let is_below = |line: &str| line.trim().is_empty() && line.ends_with('\n') || indent(line) >= depth;
    let may_return =
        |later: &Range<usize>| later.end > at && indent(&source[line_start(later.start)..]) > depth;
    let is_plain = ["", "let", "var", "const"].contains(&before);
    (is_plain && text.split_inclusive('\n').all(is_below) && !statements.iter().any(may_return))
        .then_some(index)
}

fn position_among(draft: &Draft<'_>, instance: RawExprId, name: &str) -> Option<usize> {
    let RawExpr::Applied(_, list) = draft.term(instance) else { return None };
    let step =
        |list| if let RawExpr::List(first, rest) = draft.term(list) { Some((first, rest)) } else { None };
    let is_named = |argument| matches!(draft.term(argument), RawExpr::Instance(of) if draft.last_name(of).is_some_and(|(own, _)| own == name));
    std::iter::successors(step(list), |&(_, rest)| step(rest)).position(|(argument, _)| is_named(argument))
}
