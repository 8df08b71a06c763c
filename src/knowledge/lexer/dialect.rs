//! The few lexical rules of each language that the lexer needs: quotes, comments, keywords and line breaks.

use crate::extract::file_kind::language_name;

pub struct Dialect {
    pub(super) line_comments: &'static [&'static str],
    pub(super) block_comments: bool,
    pub(super) quotes: &'static [&'static str],
    /// Whether `'a'` and `"a"` mean the same.
    pub(super) free_quotes: bool,
    /// Whether they mean the same only if they contain nothing to interpolate or escape.
    pub(super) interpolates: bool,
    /// What starts a heredoc.
    pub(super) heredoc: Option<&'static str>,
    pub(super) has_patterns: bool,
    /// Its keywords that are usual names in other languages.
    pub keywords: &'static [&'static str],
    /// Whether line breaks and indentation mean something, outside brackets.
    pub has_layout: bool,
    /// Whether a line break after a value means something, and indentation does not.
    pub lines_end_statements: bool,
    /// If false, everything between white space is one token.
    pub has_brackets: bool,
    pub has_tuples: bool,
    /// Whether the body of a match arm or a closure may or may not have braces.
    pub has_arms: bool,
    pub optional_semicolons: bool,
    /// Whether the type of a name follows it after a colon.
    pub has_annotations: bool,
    /// Whether a method is defined without a keyword such as `fn`.
    pub has_bare_methods: bool,
    /// Whether `#` before a name makes a member private.
    pub has_private_names: bool,
}

const PROSE: Dialect = Dialect {
    line_comments: &[],
    block_comments: false,
    quotes: &[],
    free_quotes: false,
    interpolates: false,
    heredoc: None,
    has_patterns: false,
    keywords: &[],
    has_layout: false,
    lines_end_statements: false,
    has_brackets: false,
    has_tuples: false,
    has_arms: false,
    optional_semicolons: false,
    has_annotations: false,
    has_bare_methods: false,
    has_private_names: false,
};
/// For a language of which nothing is known.
const LINES: Dialect = Dialect { quotes: &["\"", "'"], has_layout: true, ..PROSE };
const BRACES: Dialect = Dialect {
    line_comments: &["//"],
    block_comments: true,
    quotes: &["\"\"\"", "\"", "'"],
    has_brackets: true,
    ..PROSE
};
const C: Dialect = Dialect { keywords: &["final"], has_bare_methods: true, ..BRACES };
const TOML: Dialect =
    Dialect { line_comments: &["#"], quotes: &["\"\"\"", "'''", "\"", "'"], has_brackets: true, ..PROSE };
const PYTHON: Dialect = Dialect {
    keywords: &["def", "del", "lambda", "match", "with"],
    free_quotes: true,
    has_layout: true,
    has_tuples: true,
    has_annotations: true,
    ..TOML
};
const GO: Dialect = Dialect {
    keywords: &["defer", "func", "go", "range"],
    quotes: &["\"", "'", "`"],
    optional_semicolons: true,
    ..BRACES
};
const JAVASCRIPT: Dialect = Dialect {
    keywords: &["function"],
    free_quotes: true,
    has_patterns: true,
    has_annotations: true,
    has_bare_methods: true,
    has_private_names: true,
    ..GO
};
const RUST: Dialect = Dialect {
    keywords: &["fn", "loop", "match"],
    quotes: &["\"", "'"],
    has_tuples: true,
    has_arms: true,
    has_annotations: true,
    ..BRACES
};
const KOTLIN_AND_SWIFT: Dialect = Dialect {
    keywords: &["defer", "final", "fun", "func", "guard", "val", "when"],
    optional_semicolons: true,
    has_annotations: true,
    ..BRACES
};
const PHP: Dialect = Dialect {
    keywords: &["final", "fn", "function", "match"],
    line_comments: &["//", "#"],
    quotes: &["\"", "'", "`"],
    interpolates: true,
    heredoc: Some("<<<"),
    ..BRACES
};
const RUBY: Dialect = Dialect {
    keywords: &["begin", "def", "ensure", "lambda", "loop", "next", "rescue", "until", "when"],
    line_comments: &["#"],
    block_comments: false,
    heredoc: Some("<<"),
    has_patterns: true,
    lines_end_statements: true,
    ..PHP
};

impl Dialect {
    pub fn of(path: &str) -> &'static Self {
        match language_name(path) {
            "python" => &PYTHON,
            "javascript" | "typescript" => &JAVASCRIPT,
            "go" => &GO,
            "rust" => &RUST,
            "kotlin" | "swift" => &KOTLIN_AND_SWIFT,
            "php" => &PHP,
            "ruby" => &RUBY,
            "c" | "cpp" | "csharp" | "dart" | "java" | "json" | "protobuf" | "zig" => &C,
            "toml" => &TOML,
            "markdown" | "rst" | "asciidoc" => &PROSE,
            _ => &LINES,
        }
    }
}
