//! Preprocesses C before parsing: rewrites the macros of well-known libraries, and blanks any other macro in a position
//! where the grammar expects none.

use super::{macros, tokens};
use crate::extract::syntax::SourceRewrites;

static REWRITES: SourceRewrites = SourceRewrites::new(&[
    // A directive is matched whole, so that nothing in it is taken for such a macro.
    (r"^[ \t]*#[^\n]*", None),
    // A header is read as C++, whose keywords C may use as names.
    (r"\* ?([tnc])(?:emplate|ew|lass) *[,);]", Some("_")),
    // An exported function whose name stands in brackets.
    (r"^(\w+_API) [\w ]+\* ?\(\*?\w+\) ?\(", Some("")),
    // Qt.
    (
        r"\b(Q_OBJECT|Q_GADGET|Q_INVOKABLE|Q_EMIT|Q_SLOT|Q_SIGNAL|QML_ELEMENT|Q_(?:PROPERTY|ENUMS?|FLAGS?|DISABLE_COPY|INTERFACES|DECLARE_\w+)\([^()]*\))\s",
        Some(""),
    ),
    (r"^[ \t]*(signals|Q_SIGNALS) *:", Some("public")),
    (r"\b(?:public|protected|private) (slots|Q_SLOTS) *:", Some("")),
    (r"\b(emit) [\w*(]", Some("")),
    // Catch2 and doctest.
    (r#"^[ \t]*(?:\w*TEST_CASE\w*|SCENARIO)\(((?:\w+, *)?"(?:[^"\n]|\\")*"[^{};]*)\)\s*\{"#, Some("")),
    (r#"^[ \t]*(TEST_SUITE\("[^"\n]*"\))\s*\{"#, Some("namespace")),
]);

pub fn respelled(source: &str) -> Option<String> {
    let known = REWRITES.apply(source);
    let source = known.as_deref().unwrap_or(source);
    let edits = macros::edits(source, &tokens::of(source));
    if edits.is_empty() {
        return known;
    }
    let mut bytes = source.as_bytes().to_vec();
    for (range, new) in edits {
        // A line break within a comment within a directive must not end that.
        let is_comment = source[range.clone()].starts_with('/');
        bytes[range.clone()]
            .iter_mut()
            .filter(|byte| **byte != b'\n' || is_comment)
            .for_each(|byte| *byte = b' ');
        bytes[range.start..][..new.len()].copy_from_slice(new.as_bytes());
    }
    String::from_utf8(bytes).ok()
}
