//! The tests of Kotest and Spek, which are blocks with titles.

use crate::extract::facts::Kind;
use crate::extract::syntax::{Draft, Node, last_child};

const CASES: [&str; 7] = ["test", "it", "should", "then", "expect", "scenario", "xit"];
const GROUPS: [&str; 6] = ["describe", "context", "given", "when", "and", "feature"];

/// `"title" { … }` or `test("title") { … }`. `None` if the call is neither.
pub fn case<'s>(
    draft: &mut Draft<'s>,
    whole: Node<'s>,
    callee: Node<'s>,
    arguments: &[Node<'s>],
    block: Node<'s>,
) -> Option<()> {
    let word = draft.text(callee).trim_matches('`').to_ascii_lowercase();
    let (kind, title) = match callee.kind() {
        "string_literal" => (Kind::Test, callee),
        // `"title".config(…) { … }`.
        "navigation_expression" if word.ends_with("\".config") => (Kind::Test, callee.named_child(0)?),
        _ if CASES.contains(&word.as_str()) => (Kind::Test, last_child(*arguments.first()?)?),
        _ if GROUPS.contains(&word.as_str()) => (Kind::Suite, last_child(*arguments.first()?)?),
        _ => return None,
    };
    define(draft, kind, title, whole, block)?;
    draft.mark_handled(callee);
    Some(())
}

/// `"title" should { … }`.
pub fn group<'s>(draft: &mut Draft<'s>, infix: Node<'s>) -> Option<()> {
    let block = last_child(infix).filter(|block| block.kind() == "lambda_literal")?;
    define(draft, Kind::Suite, infix.named_child(0)?, infix, block)
}

fn define<'s>(
    draft: &mut Draft<'s>,
    kind: Kind,
    title: Node<'s>,
    whole: Node<'s>,
    block: Node<'s>,
) -> Option<()> {
    let has_specs = draft.has_after("io.", "kotest")
        || draft.has_after("io.", "kotlintest")
        || draft.has_after("org.", "spekframework");
    draft
        .define(kind, Some(title).filter(|title| has_specs && title.kind() == "string_literal")?, whole)?
        .body = Some(block.start_byte());
    Some(())
}
