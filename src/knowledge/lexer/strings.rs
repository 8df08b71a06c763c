//! Reads strings, heredocs and regular expressions, inside which white space counts.

use super::{Dialect, Kind, Token};
use crate::extract::text::one_line;

/// After these, a slash starts a regular expression and is not a division.
const BEFORE_PATTERN: [&str; 16] =
    ["(", ",", "=", ":", "[", "!", "&&", "|", "?", "=>", "~", "\n", "return", "when", "if", "unless"];

/// The length and the contents of the literal that `rest` starts with. `last` is the token before it.
pub fn at_start(rest: &str, dialect: &Dialect, last: Option<&Token>) -> Option<(usize, String)> {
    let verbatim = match dialect {
        Dialect { has_arms: true, .. } => raw_string(rest),
        Dialect { lines_end_statements: true, .. } => percent_string(rest),
        _ => None,
    };
    verbatim
        .map(|length| (length, rest[..length].to_owned()))
        .or_else(|| heredoc(rest, dialect.heredoc?))
        .or_else(|| quoted(rest, dialect, last))
}

fn quoted(rest: &str, dialect: &Dialect, last: Option<&Token>) -> Option<(usize, String)> {
    let starts_pattern = dialect.has_patterns
        && rest.starts_with('/')
        && last.is_none_or(|last| BEFORE_PATTERN.contains(&last.syntax()));
    let quote =
        if starts_pattern { "/" } else { dialect.quotes.iter().find(|quote| rest.starts_with(**quote))? };
    let body = &rest[quote.len()..];
    let is_raw = quote == "`" && !dialect.has_patterns;
    let spans_lines = quote.len() == 3
        || quote == "`"
        || (quote != "/" && dialect.interpolates)
        || (quote == "\"" && (dialect.has_arms || !dialect.has_brackets));
    let (mut characters, mut end) = (body.char_indices(), None);
    while let Some((at, character)) =
        characters.next().filter(|(_, character)| spans_lines || *character != '\n')
    {
        if body[at..].starts_with(quote) {
            end = Some(at);
            break;
        }
        if character == '\\' && !is_raw {
            characters.next();
        }
    }
    // A string that is cut off by the end of the text is still a string. An apostrophe or a lifetime does not start
    // one.
    let contents = &body[..end.or(spans_lines.then_some(body.len()))?];
    if quote == "'" && dialect.has_arms && !contents.starts_with('\\') && contents.chars().count() != 1 {
        return None;
    }
    let is_docstring = dialect.free_quotes
        && quote.len() == 3
        && last.is_some_and(|last| matches!(last.kind, Kind::Line(_)));
    let is_free = dialect.free_quotes || (dialect.interpolates && !contents.contains(['\\', '#', '$']));
    let text = match quote {
        _ if is_docstring => one_line(contents),
        _ if is_free && !["`", "/"].contains(&quote) => contents.replace("\\'", "'").replace("\\\"", "\""),
        _ => format!("{quote}{contents}"),
    };
    Some(((contents.len() + 2 * quote.len()).min(rest.len()), text))
}

/// The length of the Rust raw string that `rest` starts with.
fn raw_string(rest: &str) -> Option<usize> {
    let hashes = rest.strip_prefix("br").or_else(|| rest.strip_prefix('r'))?;
    let body = hashes.trim_start_matches('#').strip_prefix('"')?;
    let closing = format!("\"{}", "#".repeat(hashes.len() - body.len() - 1));
    Some(body.find(&closing).map_or(rest.len(), |end| rest.len() - body.len() + end + closing.len()))
}

/// The length of the Ruby string such as `%q(a b)` that `rest` starts with.
fn percent_string(rest: &str) -> Option<usize> {
    let body = rest.strip_prefix('%')?.trim_start_matches(['q', 'Q', 'r']);
    let pairs = [['(', ')'], ['{', '}'], ['[', ']']];
    let [opener, closer] = pairs.into_iter().find(|[opener, _]| body.starts_with(*opener))?;
    let mut depth = 0;
    let end = body.find(|character| {
        depth += i32::from(character == opener) - i32::from(character == closer);
        depth == 0
    })?;
    Some(rest.len() - body.len() + end + 1)
}

/// Includes the rest of the heredoc's first line. Indentation that the language strips is omitted.
fn heredoc(rest: &str, mark: &str) -> Option<(usize, String)> {
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let opening = rest.strip_prefix(mark)?;
    let name = opening.trim_start_matches(['~', '-', '\'', '"']).split(|next| !is_in_name(next)).next()?;
    if !name.starts_with(|first: char| first.is_ascii_uppercase()) {
        return None;
    }
    let is_end =
        |line: &str| line.trim_start().strip_prefix(name).is_some_and(|end| !end.starts_with(is_in_name));
    let mut lines = rest.split_inclusive('\n');
    let first = lines.next()?;
    let body: Vec<&str> = lines.take_while(|line| !is_end(line)).collect();
    let end = first.len() + body.iter().map(|line| line.len()).sum::<usize>();

    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = match mark {
        "<<<" => indent(&rest[end..]),
        _ if opening.starts_with('~') => {
            body.iter().filter(|line| !line.trim().is_empty()).map(|line| indent(line)).min().unwrap_or(0)
        }
        _ => 0,
    };
    let contents = body.iter().map(|line| &line[margin.min(indent(line))..]);
    let length = (end + indent(&rest[end..]) + name.len()).min(rest.len());
    Some((length, std::iter::once(first).chain(contents).collect()))
}
