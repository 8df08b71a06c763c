//! Analyses the contents of macro calls, which the grammar leaves as bare tokens.

use super::{imports, is_capitalized};
use crate::extract::facts::Usage;
use crate::extract::syntax::conditionals;
use crate::extract::syntax::{Draft, Node, RawExpr, RawExprId, named_children};

/// How far the end of a `let` is looked for.
const MAX_STATEMENT_TOKENS: usize = 200;

const ITEM_STARTS: [&str; 14] = [
    "pub ",
    "pub(",
    "fn ",
    "async fn ",
    "unsafe ",
    "impl",
    "use ",
    "mod ",
    "struct ",
    "enum ",
    "trait ",
    "type ",
    "const ",
    "macro_rules!",
];

/// Blanks the first and last line of blocks like `cfg_net! { … }` that only wrap items, so that the items are
/// parsed where they stand. It uses indentation; the caller falls back to the real text if that misleads it.
pub fn preprocess_items(source: &str) -> Option<String> {
    if !source.contains("! {\n") {
        return None;
    }
    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    let mut blanked = Vec::new();
    let range = |line: &str| {
        let start = line.as_ptr() as usize - source.as_ptr() as usize;
        start..start + line.len()
    };
    let mut open: Vec<(usize, &str)> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let (indent, code) = line.trim_end().split_at(line.trim_end().len() - line.trim().len());
        if code == "}"
            && let Some((start, _)) = open.pop_if(|(_, opened)| *opened == indent)
        {
            blanked.extend([range(lines[start]), range(line)]);
        } else if code.strip_suffix("! {").is_some_and(is_wrapper) && starts_with_item(&lines[index + 1..]) {
            open.push((index, indent));
        }
    }
    conditionals::blanked(source, blanked)
}

/// Quoting macros hold code for another crate, not items of this one.
fn is_wrapper(name: &str) -> bool {
    !name.contains("quote")
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b':')
}

fn starts_with_item(lines: &[&str]) -> bool {
    let is_preamble = |line: &&str| line.is_empty() || line.starts_with(['#', '/']);
    let first = lines.iter().take(1000).map(|line| line.trim()).find(|line| !is_preamble(line));
    // A multi-line attribute or another wrapper may come first.
    first.is_some_and(|line| {
        ITEM_STARTS.iter().any(|start| line.starts_with(start))
            || line.ends_with("! {")
            || line.starts_with("feature = ")
    })
}

/// Reads paths, fields and calls from one level of a macro's arguments, as in `assert_eq!(cart.total(), 3)`.
pub fn read_arguments<'s>(draft: &mut Draft<'s>, tree: Node<'s>) {
    let tokens: Vec<Node<'s>> = tree.children().collect();
    hide_bound_names(draft, &tokens, tree.end_byte());
    let kind_at = |index: usize| tokens.get(index).map_or("", |token| token.kind());
    // The value of the expression that ends at the previous token, and where its text starts.
    let mut chain: Option<(RawExprId, usize)> = None;
    for (index, &token) in tokens.iter().enumerate().skip(1) {
        let (before, after) = (kind_at(index - 1), kind_at(index + 1));
        let is_arguments =
            |index: usize| kind_at(index) == "token_tree" && draft.text(tokens[index]).starts_with('(');
        let (is_called, is_call) = (is_arguments(index + 1), is_arguments(index));
        chain = match token.kind() {
            "." | "::" | "await" => chain,
            "token_tree" if is_call => chain.map(|(callee, start)| (draft.add(RawExpr::Call(callee)), start)),
            "identifier" | "self" | "super" | "crate" | "default" => {
                let (outer, start) = chain.filter(|_| matches!(before, "." | "::")).unzip();
                let start = start.unwrap_or(token.start_byte());
                let term = match (before, after) {
                    ("." | "::", _) => imports::step(draft, Some(outer.unwrap_or(RawExprId::UNKNOWN)), token),
                    (_, "::") => imports::step(draft, None, token),
                    _ => draft.name(token),
                };
                let written = draft.slice(start..token.end_byte());
                let is_binder =
                    matches!(before, "fn" | "let" | "mut" | "|" | "struct") || matches!(after, "=" | ":");
                if is_binder && before != "." {
                    draft.mark_handled(token);
                } else if after == "!" && kind_at(index + 2) == "token_tree" {
                    draft.refer(Usage::MacroCall, term, written);
                } else {
                    let is_call = is_called && !is_capitalized(draft.text(token));
                    draft.refer(if is_call { Usage::Call } else { Usage::Mention }, term, written);
                }
                Some((term, start))
            }
            _ => None,
        };
    }
}

/// Makes the names that closures, `let`, `for` and match arms bind among `tokens` unknown from there to `end`.
fn hide_bound_names<'s>(draft: &mut Draft<'s>, tokens: &[Node<'s>], end: usize) {
    let mut start = 1;
    for (index, token) in tokens.iter().enumerate().skip(1) {
        let opener = draft.text(tokens[start - 1]);
        let visible_from = match draft.text(*token) {
            "|" if opener == "|" => Some(*token),
            "=>" | "if" | "in" if opener != "if" => Some(*token),
            // In `let x = f(x);` and in `x = f(x) => …`, the value still sees the older name.
            "=" => tokens[index..]
                .iter()
                .take(MAX_STATEMENT_TOKENS)
                .find(|later| {
                    matches!(draft.text(**later), ";" | "=>") || draft.text(**later).starts_with('{')
                })
                .copied(),
            "," if opener == "|" => continue,
            "," | ";" | "|" | "let" | "for" => None,
            text if text.starts_with('{') && matches!(opener, "=>") => None,
            _ => continue,
        };
        let mut pending = visible_from.map(|_| tokens[start..index].to_vec()).unwrap_or_default();
        while let (Some(node), Some(from)) = (pending.pop(), visible_from) {
            let is_called = draft.slice(node.end_byte()..end).starts_with(['(', '.', '!'])
                || draft.slice(node.end_byte()..end).starts_with("::");
            if node.kind() == "identifier" && !is_capitalized(draft.text(node)) && !is_called {
                draft.narrow(draft.text(node), from.start_byte()..end, RawExprId::UNKNOWN);
            }
            pending.extend(named_children(node));
        }
        start = index + 1;
    }
}
