//! Notices an edit to a constant or a callee that a claim names.
//!
//! An anchor stores only its own text, so this needs the commit that it was cited at.

use std::collections::BTreeSet;

use super::alignment::{NameContext, StatementAlignment, is_member};
use super::effects::first_doubt;
use super::supporting::SupportingStatements;
use super::{Cause, ClaimTerms, Doubt};
use crate::code::Code;
use crate::extract::file_kind::language_name;
use crate::extract::lines::{LineRange, Lines};
use crate::extract::text::names_in;
use crate::graph::{Predicate, Resolution as Certainty, Symbol};
use crate::index::Key;
use crate::knowledge::cited_code::{cited_text, is_file_as_cited};
use crate::knowledge::format::Anchor;
use crate::knowledge::format::documents::{is_constant_name, own_name};
use crate::knowledge::freshness::CodeLocation;
use crate::knowledge::statements::{Statement, StatementToken, Tree};
use crate::message::error::Result;
use crate::message::quote;

const MAX_PREDICATE_LINES: usize = 12;

/// Something that the current code uses, and where that is defined.
#[derive(PartialEq)]
struct Used<'u> {
    name: &'u str,
    path: &'u str,
    /// `None` for a field or a member of an enum, which is not a symbol.
    lines: Option<LineRange>,
    is_function: bool,
}

/// `places` are where the anchor's code is now.
pub fn edited(
    code: &Code<'_>,
    anchor: &Anchor,
    places: &[&CodeLocation],
    wording: &ClaimTerms<'_>,
) -> Result<Option<Doubt>> {
    let is_at_its_commit =
        !code.reader.snapshot.has_overlay() && code.reader.commit().to_string() == anchor.commit;
    if is_at_its_commit || anchor.dirty {
        return Ok(None);
    }
    let Some(text) = cited_text(code, anchor) else { return Ok(None) };
    let own = anchor.target().symbol().map_or("", own_name);
    let is_candidate = |name: &&str| {
        *name != own && (is_constant_name(name) || wording.has_word(name) || wording.quotes(name))
    };
    let names: BTreeSet<&str> = names_in(&text).filter(is_candidate).collect();

    let mut edited = Vec::new();
    for place in places {
        for used in used_at(code, place, &names)? {
            if !edited.contains(&used) && may_be_edited(code, anchor, &used)? {
                edited.push(used);
            }
        }
    }
    if edited.is_empty() {
        return Ok(None);
    }
    let old = wording.tree(&anchor.path, *anchor.lines().start(), &text);
    let supporting = SupportingStatements::of(&old, anchor, wording);
    let rested_on = supporting.with_guards(&old);
    let is_in = |name: &str, is_wanted: &dyn Fn(usize) -> bool| {
        rested_on.iter().any(|&at| is_wanted(at) && old[at].has_name(name))
    };
    for used in edited {
        // A short predicate in a quoted condition is part of that condition.
        let is_predicate = used.lines.clone().is_some_and(|lines| lines.count() <= MAX_PREDICATE_LINES)
            && wording.quotes(used.name)
            && is_in(used.name, &|at| old.is_guard(at));
        // Plain English has `lock`, `read` and `response` too, so a member needs more than the word.
        let is_own_call = |at: usize| {
            let tokens = &old[at].tokens;
            let is_foreign = |name: usize| {
                name >= 2 && is_member(tokens, name) && !tokens[name - 2].is_any(&["self", "this"])
            };
            (0..tokens.len()).any(|name| {
                tokens[name].code() == used.name && (wording.speaks_of_calls() || !is_foreign(name))
            })
        };
        // In `errors.create(…)`, `errors` only says where the function is.
        let is_value = |at: usize| {
            !old[at].tokens.windows(2).any(|pair| pair[0].code() == used.name && pair[1].is_dot())
        };
        let is_rested_on = match used.is_function {
            true => wording.has_word(used.name) && is_in(used.name, &is_own_call),
            false => is_in(used.name, &|at| is_constant_name(used.name) || is_value(at)),
        };
        let is_named = wording.has_identifier(used.name) || is_rested_on || is_predicate;
        if is_named && let Some(doubt) = compare(code, anchor, &used, wording)? {
            let reason = format!("{}, which it depends on, changed", quote::code(used.name));
            return Ok(Some(Doubt { cause: Cause::NamedEdit, reason, ..doubt }));
        }
    }
    Ok(None)
}

/// The functions and constants among `names` that are used at `place` and defined outside it.
fn used_at<'u>(
    code: &'u Code<'_>,
    place: &'u CodeLocation,
    names: &BTreeSet<&'u str>,
) -> Result<Vec<Used<'u>>> {
    let graph = code.graph()?;
    let Some(file) = graph.view.find(&place.path).filter(|_| !names.is_empty()) else {
        return Ok(Vec::new());
    };
    let edges = graph.relations.edges_within(file, &place.lines(), |name| names.contains(name)).into_iter();
    let sure =
        edges.filter(|edge| edge.predicate != Predicate::Imports && edge.resolution <= Certainty::Name);
    let targets: Vec<Symbol> = sure.filter_map(|edge| edge.target()?.symbol()).collect();
    // In JavaScript, a function with a capital is a class.
    let is_class_function = |symbol| {
        graph.name(symbol).starts_with(char::is_uppercase)
            && graph.kind(symbol).is_function()
            && language_name(graph.view.path(symbol.file)) == "javascript"
    };
    let is_wanted = |symbol: &&Symbol| {
        let is_inside = symbol.file == file && place.lines().contains(graph.lines(**symbol).start());
        !is_inside
            && targets.iter().all(|other| {
                other == *symbol || graph.name(*other) != graph.name(**symbol) || other.file == symbol.file
            })
            && !graph.kind(**symbol).is_type()
            && !is_class_function(**symbol)
            && names.contains(graph.name(**symbol))
    };
    let symbols = targets.iter().filter(is_wanted).map(|&symbol| Used {
        name: graph.name(symbol),
        path: graph.view.path(symbol.file),
        lines: Some(graph.lines(symbol)),
        is_function: !graph.kind(symbol).is_variable(),
    });
    let is_field =
        |name: &&&str| is_constant_name(name) && targets.iter().all(|&symbol| graph.name(symbol) != **name);
    let fields = names.iter().filter(is_field).map(|name| {
        let holder = if let [only] = graph.view.files_with(Key::Field, name)[..] { only } else { file };
        Used { name, path: graph.view.path(holder), lines: None, is_function: false }
    });
    Ok(symbols.chain(fields).collect())
}

/// For most claims, this avoids parsing any statement.
fn may_be_edited(code: &Code<'_>, anchor: &Anchor, used: &Used<'_>) -> Result<bool> {
    if is_file_as_cited(code, anchor, used.path)? != Some(false) {
        return Ok(false);
    }
    let Some((old, new)) = code.text_as_of(&anchor.commit, used.path).zip(code.text(used.path)?) else {
        return Ok(true);
    };
    Ok(match &used.lines {
        Some(lines) => !has_verbatim(&old, new.get(lines)),
        None => {
            let is_setting =
                |line: &&str| line.contains(used.name) && !line.contains(&format!("\"{}\"", used.name));
            // A value that goes on over several lines may have changed on any.
            let is_open = |line: &str| line.trim_end().ends_with(['(', '[', '{', '=']);
            let [before, after] =
                [&old, &new].map(|file| Vec::from_iter(file.as_str().lines().filter(is_setting)));
            before != after || after.into_iter().any(is_open)
        }
    })
}

fn compare(
    code: &Code<'_>,
    anchor: &Anchor,
    used: &Used<'_>,
    wording: &ClaimTerms<'_>,
) -> Result<Option<Doubt>> {
    let definitions = |path: &str, file: &Lines| {
        let tree = wording.tree(path, 1, file.as_str());
        Vec::from_iter(tree.positions().filter(|&at| defines(&tree, at, used)).map(|at| tree.definition(at)))
    };
    // It may have moved here from the cited file.
    let in_old = |path: &str| {
        Some(definitions(path, &*code.text_as_of(&anchor.commit, path)?)).filter(|found| !found.is_empty())
    };
    let Some((before, file)) =
        [used.path, &anchor.path].into_iter().find_map(in_old).zip(code.text(used.path)?)
    else {
        return Ok(None);
    };
    let after = match &used.lines {
        Some(lines) => vec![wording.tree(used.path, *lines.start(), file.get(lines))],
        None => definitions(used.path, &file),
    };
    // An object that is created at start-up is not a constant.
    let is_made = |definition: &Tree| {
        definition.iter().flat_map(|statement| &statement.tokens).any(|token| token.code() == "(")
    };
    if !used.is_function && !is_constant_name(used.name) && after.iter().all(is_made) {
        return Ok(None);
    }
    let doubt = |old: &Tree, new: &Tree| {
        let doubt = first_doubt(
            &StatementAlignment::new(old, new, &NameContext::default(), wording)?,
            &SupportingStatements::whole(old),
        )?;
        Some(doubt.or_at(used.path, new.first()?.first_line()))
    };
    // Of several old definitions of the name, one that is still the same is the one that was meant.
    let changed =
        |new: &Tree| before.iter().rev().map(|old| doubt(old, new)).collect::<Option<Vec<_>>>()?.pop();
    Ok(after.iter().find_map(changed))
}

fn defines(tree: &Tree, position: usize, used: &Used<'_>) -> bool {
    let statement: &Statement = &tree[position];
    let Some(at) = statement.tokens.iter().position(|token| token.code() == used.name) else { return false };
    let head = &statement.tokens[..at];
    let is_first_of_head = head.iter().map(StatementToken::nesting).sum::<i32>() == 0
        && head.iter().all(|token| token.code() != "=");
    match used.is_function {
        true => {
            is_first_of_head
                && statement.is_function()
                && (statement.is_definition() || head.last().is_none_or(|last| !last.is_dot()))
        }
        false => {
            let is_set = statement.value().is_some()
                || statement.is_entry()
                || head.last().is_some_and(|last| last.text == "define");
            is_first_of_head && is_set && tree.ancestors(position).all(|outer| !tree[outer].is_function())
        }
    }
}

/// Whether `file` has `definition`, and nothing more that belongs to it.
fn has_verbatim(file: &Lines, definition: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    file.as_str().match_indices(definition).any(|(at, _)| {
        let next = file.as_str()[at + definition.len()..].lines().find(|line| !line.trim().is_empty());
        next.is_none_or(|next| indent(next) <= indent(definition))
    })
}
