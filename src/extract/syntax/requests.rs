//! Finds the calls that send an HTTP request, with their methods and URLs.
//!
//! There are too many HTTP clients to list, so any call counts that has a typical name and takes something like a URL.
//! It produces no relation unless a route matches.

use std::sync::LazyLock;

use regex::Regex;
use zerocopy::little_endian::U32;

use super::METHODS;
use super::bind::Binder;
use super::brackets::closing_bracket;
use super::draft::Draft;
use super::raw_expr::RawExpr;
use super::route_paths::spelled;
use super::routing::{DraftRequest, Piece};
use crate::extract::facts::{Arity, Expression, ExpressionId, Reference, Usage};

/// What may follow a method in the name of a function that sends it.
#[rustfmt::skip]
const ENDINGS: [&str; 14] = [
    "", "!", "async", "json", "form", "exchange", "forobject", "forentity", "forlocation", "stringasync", "jsonasync",
    "fromjsonasync", "asjsonasync", "_response",
];
/// Functions whose method is an argument or a part of their statement.
#[rustfmt::skip]
const SENDERS: [&str; 20] = [
    "fetch", "$fetch", "useFetch", "useSWR", "axios", "ajax", "ky", "got", "request", "Request", "open", "urlopen", "exchange",
    "NewRequest", "NewRequestWithContext", "HttpRequestMessage", "uri", "url", "newBuilder", "RequestLine",
];
const MAX_ARGUMENTS: usize = 3;
/// A variable that is set further above a request is left to the graph, which knows those of modules and types.
const LOCAL_REACH_BYTES: usize = 1000;
/// How much of a statement is searched for the method.
const STATEMENT_BYTES: usize = 300;

static METHOD: LazyLock<Regex> = LazyLock::new(|| {
    let words = METHODS.join("|");
    let pattern = format!(r#"(?i-u)(?:method|type)["'\s:=.]{{0,5}}({words})\b|["'.]({words})["'( ]"#);
    Regex::new(&pattern).expect("the pattern is valid")
});

impl Draft<'_> {
    pub fn request(&mut self, method: &str, url: Vec<Piece>, at: usize) {
        self.requests.push(DraftRequest { method: method.to_ascii_uppercase(), url, at });
    }

    pub fn request_to(&mut self, method: &str, url: &str, at: usize) {
        self.request(method, vec![Piece::Text(url.to_owned())], at);
    }

    pub(super) fn add_requests(&mut self) {
        for (name, start) in self.calls_of(|name| method_of(name).is_some() || SENDERS.contains(&name)) {
            let (before, own) = (self.source[..start].trim_end(), method_of(name));
            let Some((url, end)) =
                self.url_among_arguments(start, if own.is_some() { 1 } else { MAX_ARGUMENTS })
            else {
                continue;
            };
            let line = before.rsplit('\n').next().unwrap_or(before).trim_start();
            // A decorator such as `@app.get` and a call that is given a function declare a route.
            let next = self.source[end..].trim_start_matches([',', ' ']);
            let takes_function =
                ["(", "async", "func", "lambda", "do", "to:", "|"].iter().any(|word| next.starts_with(word));
            if !(line.starts_with('@') && line.contains('.') || own.is_some() && takes_function) {
                let method = own.or_else(|| self.method_around(name, before.len() - 1)).unwrap_or("get");
                self.request(method, url, start);
            }
        }
    }

    /// Also gives where it ends.
    fn url_among_arguments(&mut self, mut at: usize, most: usize) -> Option<(Vec<Piece>, usize)> {
        if self.source[at..].starts_with('{') {
            let options = self.slice(at..closing_bracket(self.source, at));
            at += options.find("url:")? + "url:".len();
        }
        for _ in 0..most {
            at += if self.source[at..].starts_with("url=") { "url=".len() } else { 0 };
            let (pieces, end) = self.string_at(at)?;
            let pieces: Vec<Piece> =
                pieces.into_iter().flat_map(|piece| self.with_local(piece, at)).collect();
            let is_url = match &pieces[..] {
                [Piece::Value(constant)] => {
                    self.last_name(*constant).is_some_and(|(name, _)| is_url_name(name))
                }
                [Piece::Value(_), Piece::Text(next), ..] => next.contains('/'),
                [Piece::Text(first), ..] => first.contains('/') && !first.contains(' '),
                _ => false,
            };
            if is_url {
                return Some((pieces, end));
            }
            at = self.source.len() - self.source[end..].strip_prefix(',')?.trim_start().len();
        }
        None
    }

    /// A variable that was set just above stands for its value.
    fn with_local(&mut self, piece: Piece, at: usize) -> Vec<Piece> {
        let Piece::Value(term) = piece else { return vec![piece] };
        let RawExpr::Name { name, .. } = self.term(term) else { return vec![piece] };
        let start = self.source.ceil_char_boundary(at.saturating_sub(LOCAL_REACH_BYTES));
        let assigned = self.slice(start..at).rmatch_indices(name).find_map(|(offset, _)| {
            let (before, after) =
                (self.slice(start..start + offset), self.slice(start + offset + name.len()..at));
            let value = after.strip_prefix(" = ").or(after.strip_prefix(" := "))?;
            before.ends_with(char::is_whitespace).then_some(at - value.len())
        });
        assigned.and_then(|value| self.string_at(value)).map_or(vec![piece], |(pieces, _)| pieces)
    }

    /// `open` is where the bracket of the call is.
    fn method_around(&self, callee: &str, open: usize) -> Option<&'static str> {
        let source = self.source;
        let searched = match callee {
            // A builder has the method in another link of its chain.
            "uri" | "url" | "newBuilder" => {
                let before = &source[source.ceil_char_boundary(open.saturating_sub(STATEMENT_BYTES))..open];
                let after = &source[open..source.floor_char_boundary(open + STATEMENT_BYTES)];
                let start = open - before.rsplit([';', '{', '=']).next()?.len();
                &source[start..open + after.find([';', '}']).unwrap_or(after.len())]
            }
            _ => source.get(open..closing_bracket(source, open))?,
        };
        let word = METHOD.captures(searched)?.iter().skip(1).flatten().next()?.as_str();
        METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(word))
    }
}

pub(super) fn store(binder: &mut Binder<'_, '_>, line: &impl Fn(usize) -> U32) {
    let draft = binder.draft;
    for request in &draft.requests {
        let url = Expression::Url(spelled(binder, &request.url));
        let reference = Reference {
            usage: Usage::Request,
            arguments: Arity::UNKNOWN,
            names_type: false,
            labels: ExpressionId::UNKNOWN,
            target: binder.facts.add_expression(url),
            written: binder.facts.text(&request.method),
            scope: binder.scopes.definition_at(request.at),
            line: line(request.at),
        };
        binder.facts.references.push(reference);
    }
    if !draft.requests.is_empty() {
        binder.facts.references.sort_by_key(|reference| reference.line);
    }
}

fn method_of(callee: &str) -> Option<&'static str> {
    METHODS.into_iter().find(|method| {
        let Some((start, rest)) = callee.split_at_checked(method.len()) else { return false };
        start.eq_ignore_ascii_case(method) && ENDINGS.iter().any(|ending| rest.eq_ignore_ascii_case(ending))
    })
}

fn is_url_name(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    !name.contains(char::is_lowercase) || ["url", "uri", "endpoint"].iter().any(|word| lower.ends_with(word))
}
