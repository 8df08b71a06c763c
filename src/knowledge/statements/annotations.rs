//! Removes the parts of a statement that do not affect its behaviour: types, docstrings, pragmas and optional
//! punctuation.

use std::ops::Range;

use super::{Atom, Class, Statement};
use crate::knowledge::lexer::Dialect;

/// Attributes and decorators that are meant for compilers, linters and type checkers.
#[rustfmt::skip]
const PRAGMAS: [&str; 24] = [
    "allow", "expect", "warn", "deny", "inline", "cold", "must_use", "track_caller", "doc", "cfg_attr", "rustfmt",
    "override", "overload", "final", "Override", "Suppress", "SuppressWarnings", "Nullable", "NonNull", "Throws",
    "discardableResult", "JvmStatic", "classmethod", "staticmethod",
];
const VISIBILITY: [&str; 7] = ["pub", "export", "public", "private", "protected", "internal", "override"];

pub fn strip(statement: &mut Statement, dialect: &Dialect, is_kept: &dyn Fn(&[Atom]) -> bool) {
    if !dialect.has_brackets {
        return;
    }
    let mut spans = Vec::new();
    let atoms = &statement.atoms;
    let is_docstring = dialect.has_layout && atoms.len() == 1 && atoms[0].class == Class::String;
    if is_docstring || is_pragma(atoms) {
        spans.push(0..atoms.len());
    } else if dialect.has_annotations {
        spans.extend(types(statement, dialect));
    } else if statement.is_function() {
        spans.extend(php_types(atoms));
    }
    let modifiers = atoms.iter().take_while(|atom| atom.is_any(&VISIBILITY)).count();
    let scope =
        if modifiers > 0 && dialect.has_arms { group(atoms, modifiers).map(|group| group.end) } else { None };
    spans.push(0..scope.unwrap_or(modifiers).min(atoms.len() - 1));
    spans.retain(|span| !is_kept(&atoms[span.clone()]));
    remove(&mut statement.atoms, &spans);

    let spans = optional_punctuation(&statement.atoms);
    remove(&mut statement.atoms, &spans);
}

fn remove(atoms: &mut Vec<Atom>, spans: &[Range<usize>]) {
    let mut is_removed = vec![false; atoms.len()];
    spans.iter().for_each(|span| is_removed[span.clone()].fill(true));
    let mut is_removed = is_removed.into_iter();
    atoms.retain(|_| is_removed.next() == Some(false));
}

fn is_pragma(atoms: &[Atom]) -> bool {
    let mut names =
        atoms.iter().skip_while(|atom| atom.class == Class::Mark).take_while(|atom| atom.code() != "(");
    let is_alone = !atoms.iter().any(|atom| atom.is_keyword(&["fn", "fun", "func"]))
        && !atoms[1..].iter().any(|atom| atom.starts_line);
    atoms[0].is_any(&["@", "#"]) && is_alone && names.any(|name| name.is_any(&PRAGMAS))
}

/// The types of parameters, results and variables, and casts that only a type checker sees.
fn types(statement: &Statement, dialect: &Dialect) -> Vec<Range<usize>> {
    let (atoms, mut spans, mut depth) = (&statement.atoms, Vec::new(), 0);
    let declares = atoms.iter().take(2).any(|atom| atom.is_keyword(&["let", "const", "var", "val"]))
        || (dialect.has_layout
            && atoms[0].class == Class::Name
            && atoms.iter().any(|atom| atom.code() == "="));
    let (is_function, mut is_in_value) = (statement.is_function(), false);
    for (at, atom) in atoms.iter().enumerate() {
        depth += atom.nesting();
        let before = at.checked_sub(1).map_or("", |before| atoms[before].code());
        let is_parameter = is_function
            && depth == 1
            && at >= 2
            && (atoms[at - 2].is_any(&["(", ",", "*", "**", "...", "mut", "val", "var", "_"])
                || before == "?");
        let is_type = match atom.code() {
            ":" => {
                is_parameter || (depth == 0 && ((declares && !is_in_value) || (is_function && before == ")")))
            }
            "?:" => is_parameter,
            "->" => is_function && depth == 0,
            "as" => !dialect.has_layout && atom.class == Class::Keyword,
            _ => false,
        };
        is_in_value |= atom.code() == "=";
        if is_type {
            spans.push(at..end_of_type(atoms, at + 1, atom.code() == "as"));
        }
        if let Some(call) = group(atoms, at + 1).filter(|_| dialect.has_layout && atom.code() == "cast") {
            let start = if before == "." { at.saturating_sub(2) } else { at };
            spans.push(start..(end_of_type(atoms, call.start + 1, false) + 1).min(call.end));
            spans.push(call.end - 1..call.end);
        }
    }
    spans
}

/// PHP writes a parameter's type before its `$`, and the result's after a colon.
fn php_types(atoms: &[Atom]) -> Vec<Range<usize>> {
    let is_php = atoms.iter().any(|atom| atom.is_keyword(&["function", "fn"]));
    let type_before = |at: usize| {
        let length = atoms[..at]
            .iter()
            .rev()
            .take_while(|atom| atom.class == Class::Name || atom.is_any(&["?", "|", "\\", "null"]));
        at - length.count()..at
    };
    let span = |at: usize| match atoms[at].code() {
        "$" => {
            Some(type_before(at)).filter(|span| span.start > 0 && atoms[span.start - 1].is_any(&["(", ","]))
        }
        ":" if atoms[at - 1].code() == ")" => Some(at..end_of_type(atoms, at + 1, false)),
        _ => None,
    };
    (1..atoms.len()).filter(|_| is_php).filter_map(span).collect()
}

/// After `as`, an operator ends it too.
fn end_of_type(atoms: &[Atom], start: usize, is_cast: bool) -> usize {
    let mut depth = 0;
    let is_past = |at: &usize| {
        let atom = &atoms[*at];
        let is_generic = !is_cast
            || atoms.get(at + 1).is_some_and(|next| next.code() != "<") && atoms[at - 1].code() != "<";
        let ends = depth == 0
            && (atom.is_any(&[",", "=", "=>", ":", ")", "]"])
                || (is_cast
                    && atom.class == Class::Mark
                    && !atom.is_dot()
                    && !(atom.code() == "<"
                        && is_generic
                        && atoms[at - 1].offset + atoms[at - 1].text.len() == atom.offset)));
        depth += atom.nesting() + i32::from(atom.code() == "<") - i32::from(atom.code() == ">" && depth > 0);
        ends
    };
    (start..atoms.len()).find(is_past).unwrap_or(atoms.len())
}

/// Trailing commas, the colon of a head, and parentheses around a whole expression.
fn optional_punctuation(atoms: &[Atom]) -> Vec<Range<usize>> {
    let (mut spans, mut open) = (Vec::new(), Vec::<(usize, bool)>::new());
    for (at, atom) in atoms.iter().enumerate() {
        let next = atoms.get(at + 1).map_or("", Atom::code);
        match atom.code() {
            "," if [")", "]", ""].contains(&next) => spans.push(at..at + 1),
            "," => open.last_mut().into_iter().for_each(|(_, is_list)| *is_list = true),
            ":" if next.is_empty() && at > 0 => spans.push(at..at + 1),
            "(" | "[" => open.push((at, false)),
            ")" | "]" => {
                let Some((start, is_list)) = open.pop().filter(|_| atom.code() == ")") else { continue };
                let starts_whole = start.checked_sub(1).map(|before| &atoms[before]).is_none_or(|before| {
                    before.is_any(&["=", ":", ",", "(", "=>"])
                        || before.is_keyword(&[
                            "if", "elif", "elseif", "while", "for", "return", "switch", "when", "in",
                        ])
                });
                let is_lone_parameter = next == "=>" && at == start + 2;
                if starts_whole
                    && !is_list
                    && at > start + 1
                    && (["", ":", ",", ")"].contains(&next) || is_lone_parameter)
                {
                    spans.extend([start..start + 1, at..at + 1]);
                }
            }
            _ => {}
        }
    }
    spans
}

/// The parentheses that open at `start`, with all between them.
fn group(atoms: &[Atom], start: usize) -> Option<Range<usize>> {
    let mut depth = 0;
    atoms.get(start).filter(|atom| atom.code() == "(")?;
    let length = atoms[start..].iter().position(|atom| {
        depth += atom.nesting();
        depth == 0
    })?;
    Some(start..start + length + 1)
}
