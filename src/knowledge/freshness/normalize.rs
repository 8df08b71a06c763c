//! Normalizes code, to decide whether two texts differ only in formatting.
//!
//! It uses no grammar, because an anchor may be any range of lines. When unsure, it reports a difference: a false
//! positive costs one `reconfirm`, but a missed change misleads an agent.

use crate::knowledge::lexer::{Dialect, Kind, Token, tokenize};

/// After these, parentheses around a whole expression only let it span lines.
const WRAPS_AFTER: [&str; 16] = [
    "=", "=>", "return", "yield", "await", "throw", "if", "elif", "while", "assert", "in", "with", "import",
    ":", ",", "(",
];

/// What is left of a text without its formatting.
#[derive(PartialEq, Eq)]
pub struct NormalizedCode {
    code: Vec<Token>,
    /// Stored separately from the code, since a formatter moves comments within a statement.
    comment_words: Vec<String>,
}

impl NormalizedCode {
    pub fn of(text: &str, dialect: &Dialect) -> Self {
        let (tokens, comment_words) = tokenize(text, dialect);
        Self {
            code: if dialect.has_brackets { without_options(tokens, dialect) } else { tokens },
            comment_words,
        }
    }
}

/// Takes two texts of the file at `path`.
pub fn is_same_code(path: &str, one: &str, other: &str) -> bool {
    one == other || NormalizedCode::of(one, Dialect::of(path)) == NormalizedCode::of(other, Dialect::of(path))
}

pub fn comment_words(path: &str, text: &str) -> Vec<String> {
    tokenize(text, Dialect::of(path)).1
}

/// A pair of brackets, and the tokens directly between them.
#[derive(Default)]
struct Group {
    open: usize,
    close: usize,
    commas: usize,
    semicolons: usize,
    is_nested: bool,
    is_comprehension: bool,
}

/// Drops the punctuation that formatters add and remove.
fn without_options(mut tokens: Vec<Token>, dialect: &Dialect) -> Vec<Token> {
    let mut dropped = vec![false; tokens.len()];
    for group in groups(&tokens) {
        let text = |at: Option<usize>| at.and_then(|at| tokens.get(at)).map_or("", Token::syntax);
        let (opener, before, after) =
            (text(Some(group.open)), text(group.open.checked_sub(1)), text(Some(group.close + 1)));
        let follows_value = group.open.checked_sub(1).is_some_and(|at| tokens[at].ends_value())
            && !WRAPS_AFTER.contains(&before);
        let has_trailing_comma = text(Some(group.close - 1)) == ",";
        // In `(a,)` and `x[a,]` the comma makes a tuple.
        let is_tuple = dialect.has_tuples
            && group.commas == 1
            && before != "import"
            && opener == if follows_value { "[" } else { "(" };
        dropped[group.close - 1] |= has_trailing_comma && !is_tuple;

        let ends_expression = tokens.get(group.close + 1).is_none_or(|next| {
            matches!(next.kind, Kind::Line(_))
                || [";", ":", ",", ")", "]", "}", "{", "\n"].contains(&after)
                || (next.starts_line && next.kind == Kind::Word && dialect.optional_semicolons)
        });
        let wraps = opener == "("
            && ends_expression
            && WRAPS_AFTER.contains(&before)
            && group.close > group.open + 1
            && (group.commas == 0 || before == "import");
        let is_lone_parameter =
            opener == "(" && after == "=>" && group.close == group.open + 2 && dialect.optional_semicolons;
        let is_arm = opener == "{" && before == "=>" && dialect.has_arms;
        let is_bare_body =
            (is_arm || (opener == "{" && before == "|" && dialect.has_arms)) && group.semicolons == 0;
        if is_arm && after == "," {
            dropped[group.close + 1] = true;
        }
        // In Python, a tuple that is a whole side of a statement needs no parentheses.
        let is_whole_side = dialect.has_layout
            && opener == "("
            && group.commas > 0
            && !(group.is_nested || group.is_comprehension)
            && ["", "=", "return", "yield", "for"].contains(&before)
            && ["", "=", if before == "for" { "in" } else { "" }].contains(&after);
        if wraps || is_whole_side || is_lone_parameter || is_bare_body {
            dropped[group.open] = true;
            dropped[group.close] =
                !is_arm || after == "}" || (after == "," && text(Some(group.close + 2)) == "}");
            ",".clone_into(&mut tokens[group.close].text);
        }
    }
    for (at, token) in tokens.iter().enumerate().filter(|_| dialect.optional_semicolons) {
        // A line that starts with a bracket or an operator would continue the one before it.
        let is_needless =
            tokens.get(at + 1).is_none_or(|next| next.syntax() == "}" || next.kind == Kind::Word);
        dropped[at] |= token.syntax() == ";" && is_needless && !ends_empty_body(&tokens[..at]);
    }
    for (at, token) in tokens.iter().enumerate().skip(1) {
        let (before, after) = (tokens[at - 1].syntax(), tokens.get(at + 1).map_or("", Token::syntax));
        let starts_union =
            dialect.optional_semicolons && token.syntax() == "|" && ["=", ":"].contains(&before);
        let statement =
            tokens[..at].iter().rev().map(Token::syntax).take_while(|text| ![";", "{", "}"].contains(text));
        let ends_jump =
            || statement.last().is_some_and(|first| ["break", "continue", "return"].contains(&first));
        dropped[at] |=
            starts_union || (dialect.has_arms && token.syntax() == ";" && after == "}" && ends_jump());
    }
    tokens.into_iter().zip(dropped).filter(|(_, is_dropped)| !is_dropped).map(|(token, _)| token).collect()
}

/// Whether a semicolon after `tokens` is the whole body of a statement, as in `if (a);`.
fn ends_empty_body(tokens: &[Token]) -> bool {
    let mut depth = 0;
    let mut backwards = tokens.iter().rev().map(Token::syntax).skip_while(|&text| {
        depth += i32::from(text == ")") - i32::from(text == "(");
        depth > 0
    });
    backwards.next() == Some("(")
        && backwards.next().is_some_and(|word| ["if", "for", "while"].contains(&word))
}

/// Inner pairs first. An unmatched bracket is ignored.
fn groups(tokens: &[Token]) -> Vec<Group> {
    let (mut open, mut closed) = (Vec::<Group>::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let is_nested = !open.is_empty();
        match (token.syntax(), open.last_mut()) {
            ("(" | "[" | "{", _) => open.push(Group { open: at, is_nested, ..Group::default() }),
            (")" | "]" | "}", _) => closed.extend(open.pop().map(|group| Group { close: at, ..group })),
            (",", Some(group)) => group.commas += 1,
            ("for", Some(group)) => group.is_comprehension = true,
            (";", Some(group)) => group.semicolons += 1,
            _ => {}
        }
    }
    closed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_formatters_do_is_no_change() {
        let pairs = [
            (
                "a.py",
                "def f(a,b):\n  return g(a,'x')",
                "    def f(\n        a,\n        b,\n    ):\n\n        return g(a, \"x\")\n",
            ),
            ("a.py", "x = a + \\\n  b", "x = (\n    a\n    + b\n)"),
            ("a.py", "from m import a, b", "from m import (\n    a,\n    b,\n)"),
            ("a.py", "def f():\n  '''Do\n  it.'''", "def f():\n\t\"\"\"\n\tDo it.\n\t\"\"\""),
            (
                "a.py",
                "a, b = f()\nc, = b\nreturn a, c",
                "(\n  a,\n  b,\n) = f()\n(c,) = b\nreturn (\n  a,\n  c,\n)",
            ),
            ("a.py", "f(BR'a', u'b')", "f(rb'a', 'b')"),
            ("a.py", "f(a) # why so", "f(\n  a,  #why\n  # so\n)"),
            ("a.ts", "const f = x => { g('it\\'s'); h() }", "const f = (x) => {\n  g(\"it's\");\n  h();\n};"),
            ("a.tsx", "return <a>b</a>", "return (\n  <a>b</a>\n);"),
            (
                "a.rs",
                "match a { B => c(), D => { e(); }, }",
                "match a {\n  B => {\n c()\n }\n  D => {\n e();\n }\n}",
            ),
            (
                "a.rs",
                "fn f<'a>(x: &'a str) { g(|y| y + 1) }",
                "fn f<'a>(\n x: &'a str,\n) {\n g(|y| {\n y + 1\n })\n}",
            ),
            ("a.rs", "if x { return 1 }", "if x {\n  return 1;\n}"),
            ("a.ts", "type A = B | C", "type A =\n  | B\n  | C;"),
            ("a.toml", "a=[1,2]", "a = [\n  1,\n  2,\n]"),
            ("a.go", "func f() { a(); b() }", "func f() {\n\ta()\n\tb()\n}"),
            (
                "a.kt",
                "fun f(a: Int) = g(a, 1).h()",
                "fun f(\n  a: Int,\n) =\n  g(\n    a,\n    1,\n  )\n    .h()",
            ),
            ("a.kt", "if (a && b) { c(); d() }", "if (a &&\n  b\n) {\n  c()\n  d()\n}"),
            (
                "a.swift",
                "guard let a = b, c else { return }",
                "guard\n  let a = b,\n  c\nelse {\n  return\n}",
            ),
            (
                "a.php",
                "function f($a) { g(['b', $a]); }",
                "function f(\n  $a,\n)\n{\n  g([\n \"b\",\n $a,\n ]);\n}",
            ),
            ("a.php", "f(<<<SQL\n  a\n  SQL);", "  f(<<<SQL\n    a\n    SQL);"),
            ("a.rb", "f(a, b: 'c').g\nh a, b", "f(\n  a,\n  b: \"c\",\n)\n  .g\nh a,\n  b"),
            ("a.rb", "a = b && c\nd.each { |e| f(e) }", "a =\n  b &&\n  c\nd.each { |e|\n  f(e)\n}"),
            ("a.rb", "a = <<~SQL\n  it's\nSQL\nf(b, c)", "  a = <<~SQL\n    it's\n  SQL\n  f(b,\n c)"),
            ("a.yaml", "a:\n  b: 1\n", "a:\n\n    b:   1"),
            ("a.md", "One two\nthree.", "One\ntwo three."),
        ];
        for (path, one, other) in pairs {
            assert!(is_same_code(path, one, other), "{one}\n--\n{other}");
        }
    }

    #[test]
    fn what_matters_is_a_change() {
        let pairs = [
            ("a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()"),
            ("a.py", "if a:\n if b:\n  c()\n d()", "if a:\n if b:\n  c()\nd()"),
            ("a.py", "  b()\n  c()", "  b()\nc()"),
            ("a.py", "f('a b')", "f('a  b')"),
            ("a.py", "x = '''a\n b'''", "x = '''a\n  b'''"),
            ("a.py", "x = (a,)", "x = (a)"),
            ("a.py", "f(x=(a, b))", "f(x=a, b)"),
            ("a.py", "x = (a, b), c", "x = a, b, c"),
            ("a.py", "f(b'a')", "f('a')"),
            ("a.py", "x[a,]", "x[a]"),
            ("a.py", "f((a, b))", "f(a, b)"),
            ("a.py", "x = (a + b) * c", "x = a + b * c"),
            ("a.py", "f() # never twice", "f() # always twice"),
            ("a.py", "a = b", "ab ="),
            ("a.js", "s.split(/a b/)", "s.split(/a  b/)"),
            ("a.js", "`a\n b`", "`a\n  b`"),
            ("a.js", "f('//', 1)", "f('//',  2)"),
            ("a.js", "return\n x", "return x"),
            ("a.js", "if (a); b()", "if (a) b()"),
            ("a.js", "a + +b", "a++ b"),
            ("a.rs", "fn f() { g(); }", "fn f() { g() }"),
            ("a.rs", "f(' ', r#\"a\" b\"#)", "f(' ', r#\"a\"  b\"#)"),
            ("a.yaml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"),
            ("a.kt", "return\n x", "return x"),
            ("a.swift", "f(\"a b\")", "f(\"a  b\")"),
            ("a.php", "f('$a')", "f(\"$a\")"),
            ("a.php", "#[A(1)]\nf();", "# [A(1)]\nf();"),
            ("a.php", "f(<<<T\na b\nT);", "f(<<<T\na\nb\nT);"),
            ("a.rb", "pay\nlater", "pay later"),
            ("a.rb", "pay?\nlater", "pay? later"),
            ("a.rb", "a\n-b", "a - b"),
            ("a.rb", "f('#{a}')", "f(\"#{a}\")"),
            ("a.rb", "f(%q(a b), /c d/)", "f(%q(a  b), /c d/)"),
            ("a.rb", "a = <<~T\n b\n c\nT", "a = <<~T\n b\n  c\nT"),
            ("a.sh", "a b\nc", "a\nb c"),
        ];
        for (path, one, other) in pairs {
            assert!(!is_same_code(path, one, other), "{one}\n--\n{other}");
        }
    }
}
