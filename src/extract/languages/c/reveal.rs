//! Blanks the macros that stand where the grammar expects none, keeping every offset.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::extract::languages::conditionals::{blanked, splitting};

/// A directive is matched whole, so that nothing in it is taken for such a macro.
const PATTERN: &str = r#"(?mx-u)
    ^[\ \t]*\#[^\n]*
  | \b[A-Z_]*(?:GUARDED_BY|LOCKS_EXCLUDED|LOCKS_REQUIRED|LOCK_FUNCTION|LOCK_RETURNED|_ATTR|_ATTRIBUTE|ACQUIRED_AFTER)\([^()\n]*\)
  | \b[A-Z][A-Z0-9_]*_(?:API|EXPORT|FUNC|INLINE|NOINLINE|LOCKABLE|UNUSED|NOEXCEPT|NOTHROW|NORETURN|NODISCARD|CONSTEXPR)\s
"#;

pub fn without_annotations(source: &str) -> Option<String> {
    static MACROS: LazyLock<Regex> = LazyLock::new(|| Regex::new(PATTERN).expect("it is valid"));
    let macros = MACROS.find_iter(source.as_bytes()).filter(|found| !found.as_bytes().contains(&b'#'));
    blanked(source, macros.map(|found| found.range()).chain(splitting(source)).collect())
}
