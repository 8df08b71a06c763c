//! Removes the parts of a statement that do not affect its behavior: types, docstrings, pragmas and optional
//! punctuation.

use std::ops::Range;

use super::{Class, Statement, StatementToken};
use crate::knowledge::lexer::Dialect;

/// Attributes and decorators that are meant for compilers, linters and type checkers.
#[rustfmt::skip]
const PRAGMAS: [&str; 24] = [
    "allow", "expect", "warn", "deny", "inline", "cold", "must_use", "track_caller", "doc", "cfg_attr", "rustfmt",
    "override", "overload", "final", "Override", "Suppress", "SuppressWarnings", "Nullable", "NonNull", "Throws",
    "discardableResult", "JvmStatic", "classmethod", "staticmethod",
];
const VISIBILITY: [&str; 7] = ["pub", "export", "public", "private", "protected", "internal", "override"];

pub fn strip(statement: &mut Statement, dialect: &Dialect, is_kept: &dyn Fn(&[StatementToken]) -> bool) {
    if !dialect.has_brackets {
        return;
    }
    let mut spans = Vec::new();
    let tokens = &statement.tokens;
    let is_docstring = dialect.has_layout && tokens.len() == 1 && tokens[0].class == Class::String;
    if is_docstring || is_pragma(tokens) {
        spans.push(0..tokens.len());
    } else if dialect.has_annotations {
        spans.extend(types(statement, dialect));
    } else if statement.is_function() {
        spans.extend(php_types(tokens));
    }
    let modifiers = tokens.iter().take_while(|token| token.is_any(&VISIBILITY)).count();
    let scope = if modifiers > 0 && dialect.has_arms {
        group(tokens, modifiers).map(|group| group.end)
    } else {
        None
    };
    spans.push(0..scope.unwrap_or(modifiers).min(tokens.len() - 1));
    spans.retain(|span| !is_kept(&tokens[span.clone()]));
    remove(&mut statement.tokens, &spans);

    let spans = optional_punctuation(&statement.tokens);
    remove(&mut statement.tokens, &spans);
}

fn remove(tokens: &mut Vec<StatementToken>, spans: &[Range<usize>]) {
    let mut is_removed = vec![false; tokens.len()];
    spans.iter().for_each(|span| is_removed[span.clone()].fill(true));
    let mut is_removed = is_removed.into_iter();
    tokens.retain(|_| is_removed.next() == Some(false));
}

fn is_pragma(tokens: &[StatementToken]) -> bool {
    let mut names =
        tokens.iter().skip_while(|token| token.class == Class::Mark).take_while(|token| token.code() != "(");
    let is_alone = !tokens.iter().any(|token| token.is_keyword(&["fn", "fun", "func"]))
        && !tokens[1..].iter().any(|token| token.starts_line);
    tokens[0].is_any(&["@", "#"]) && is_alone && names.any(|name| name.is_any(&PRAGMAS))
}

/// The types of parameters, results and variables, and casts that only a type checker sees.
fn types(statement: &Statement, dialect: &Dialect) -> Vec<Range<usize>> {
    let (tokens, mut spans, mut depth) = (&statement.tokens, Vec::new(), 0);
    let declares = tokens.iter().take(2).any(|token| token.is_keyword(&["let", "const", "var", "val"]))
        || (dialect.has_layout
            && tokens[0].class == Class::Name
            && tokens.iter().any(|token| token.code() == "="));
    let (is_function, mut is_in_value) = (statement.is_function(), false);
    for (at, token) in tokens.iter().enumerate() {
        depth += token.nesting();
        let before = at.checked_sub(1).map_or("", |before| tokens[before].code());
        let is_parameter = is_function
            && depth == 1
            && at >= 2
            && (tokens[at - 2].is_any(&["(", ",", "*", "**", "...", "mut", "val", "var", "_"])
                || before == "?");
        let is_type = match token.code() {
            ":" => {
                is_parameter || (depth == 0 && ((declares && !is_in_value) || (is_function && before == ")")))
            }
            "?:" => is_parameter,
            "->" => is_function && depth == 0,
            "as" => !dialect.has_layout && token.class == Class::Keyword,
            _ => false,
        };
        is_in_value |= token.code() == "=";
        if is_type {
            spans.push(at..end_of_type(tokens, at + 1, token.code() == "as"));
        }
        if let Some(call) = group(tokens, at + 1).filter(|_| dialect.has_layout && token.code() == "cast") {
            let start = if before == "." { at.saturating_sub(2) } else { at };
            spans.push(start..(end_of_type(tokens, call.start + 1, false) + 1).min(call.end));
            spans.push(call.end - 1..call.end);
        }
    }
    spans
}

/// PHP writes a parameter's type before its `$`, and the result's after a colon.
fn php_types(tokens: &[StatementToken]) -> Vec<Range<usize>> {
    let is_php = tokens.iter().any(|token| token.is_keyword(&["function", "fn"]));
    let type_before = |at: usize| {
        let length = tokens[..at]
            .iter()
            .rev()
            .take_while(|token| token.class == Class::Name || token.is_any(&["?", "|", "\\", "null"]));
        at - length.count()..at
    };
    let span = |at: usize| match tokens[at].code() {
        "$" => {
            Some(type_before(at)).filter(|span| span.start > 0 && tokens[span.start - 1].is_any(&["(", ","]))
        }
        ":" if tokens[at - 1].code() == ")" => Some(at..end_of_type(tokens, at + 1, false)),
        _ => None,
    };
    (1..tokens.len()).filter(|_| is_php).filter_map(span).collect()
}

/// After `as`, an operator ends it too.
fn end_of_type(tokens: &[StatementToken], start: usize, is_cast: bool) -> usize {
    let mut depth = 0;
    let is_past = |at: &usize| {
        let token = &tokens[*at];
        let is_generic = !is_cast
            || tokens.get(at + 1).is_some_and(|next| next.code() != "<") && tokens[at - 1].code() != "<";
        let ends = depth == 0
            && (token.is_any(&[",", "=", "=>", ":", ")", "]"])
                || (is_cast
                    && token.class == Class::Mark
                    && !token.is_dot()
                    && !(token.code() == "<"
                        && is_generic
                        && tokens[at - 1].offset + tokens[at - 1].text.len() == token.offset)));
        depth +=
            token.nesting() + i32::from(token.code() == "<") - i32::from(token.code() == ">" && depth > 0);
        ends
    };
    (start..tokens.len()).find(is_past).unwrap_or(tokens.len())
}

/// Trailing commas, the colon of a head, and parentheses around a whole expression.
fn optional_punctuation(tokens: &[StatementToken]) -> Vec<Range<usize>> {
    let (mut spans, mut open) = (Vec::new(), Vec::<(usize, bool)>::new());
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).map_or("", StatementToken::code);
        match token.code() {
            "," if [")", "]", ""].contains(&next) => spans.push(at..at + 1),
            "," => open.last_mut().into_iter().for_each(|(_, is_list)| *is_list = true),
            ":" if next.is_empty() && at > 0 => spans.push(at..at + 1),
            "(" | "[" => open.push((at, false)),
            ")" | "]" => {
                let Some((start, is_list)) = open.pop().filter(|_| token.code() == ")") else { continue };
                let starts_whole = start.checked_sub(1).map(|before| &tokens[before]).is_none_or(|before| {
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
fn group(tokens: &[StatementToken], start: usize) -> Option<Range<usize>> {
    let mut depth = 0;
    tokens.get(start).filter(|token| token.code() == "(")?;
    let length = tokens[start..].iter().position(|token| {
        depth += token.nesting();
        depth == 0
    })?;
    Some(start..start + length + 1)
}
