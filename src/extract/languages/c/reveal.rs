//! Rewrites the macros that stand where the grammar expects none.

use crate::extract::syntax::Respellings;

static RESPELLINGS: Respellings = Respellings::new(&[
    // A directive is matched whole, so that nothing in it is taken for such a macro.
    (r"^[ \t]*#[^\n]*", None),
    (
        r"\b([A-Z_]*(?:GUARDED_BY|LOCKS_EXCLUDED|LOCKS_REQUIRED|LOCK_FUNCTION|LOCK_RETURNED|_ATTR|_ATTRIBUTE|ACQUIRED_AFTER)\([^()\n]*\))",
        Some(""),
    ),
    (
        r"\b([A-Z][A-Z0-9_]*_(?:API|EXPORT|FUNC|INLINE|NOINLINE|LOCKABLE|UNUSED|NOEXCEPT|NOTHROW|NORETURN|NODISCARD|CONSTEXPR))\s",
        Some(""),
    ),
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
    (
        r#"^[ \t]*(SECTION|DYNAMIC_SECTION|SUBCASE|GIVEN|WHEN|THEN|AND_GIVEN|AND_WHEN|AND_THEN) ?\("#,
        Some("if"),
    ),
    (r#"^[ \t]*(TEST_SUITE\("[^"\n]*"\))\s*\{"#, Some("namespace")),
    (r"^[ \t]*(BOOST_(?:AUTO|FIXTURE)_TEST_SUITE\w*\([^()]*\)|END_TEST)", Some("")),
]);

pub fn respelt(source: &str) -> Option<String> {
    RESPELLINGS.apply(source)
}
