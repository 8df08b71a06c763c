//! Rewrites what the grammar cannot read, keeping every offset.

use std::sync::LazyLock;

use regex::Regex;

/// The grammar ends a class at a line break before its primary constructor.
pub fn joined_constructors(source: &str) -> Option<String> {
    static BROKEN_HEAD: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r"class \w+(?:<[^>\n]*>)?((?:[ \t\r]*(?://[^\n]*)?\n)+)[ \t]*(?:[@\w]+[ \n]+)*constructor\(";
        Regex::new(pattern).expect("it is valid")
    });
    let mut revealed = None;
    for gap in BROKEN_HEAD.captures_iter(source).filter_map(|head| head.get(1)) {
        revealed.get_or_insert_with(|| source.to_owned()).replace_range(gap.range(), &" ".repeat(gap.len()));
    }
    revealed
}
