//! Classifies the tokens of a text for syntax highlighting.
//!
//! It relies on how grammars usually name their nodes, which works for all of them.

use std::ops::Range;

use crate::extract::Format;
use crate::extract::languages::LANGUAGES;
use crate::extract::loaded;
use crate::extract::syntax::Node;
use crate::extract::syntax::parse::parse;
use crate::extract::text::MAX_INDEXED_BYTES;

const PHP_TAG: &str = "<?php ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Comment,
    String,
    Constant,
    Keyword,
    Type,
    /// The name of a function or a type, where it is defined.
    Definition,
    Name,
}

pub struct Token {
    /// In bytes.
    pub range: Range<usize>,
    pub class: Class,
}

/// In order, and none within another. A text without a grammar has none, and nor has one that is too large to index.
pub fn tokens(path: &str, text: &str) -> Vec<Token> {
    let language =
        Format::of(path).of_script(text).language().filter(|_| text.len() as u64 <= MAX_INDEXED_BYTES);
    let Some((language, grammar)) = language.and_then(|language| Some((language, &loaded(language)?.0)))
    else {
        return Vec::new();
    };
    // To PHP's grammar, a fragment without the opening tag is HTML.
    if language.name == "php" && !text.contains("<?") {
        let shifted = |token: Token| {
            Some(Token {
                range: token.range.start.checked_sub(PHP_TAG.len())?..token.range.end - PHP_TAG.len(),
                ..token
            })
        };
        return tokens(path, &format!("{PHP_TAG}{text}")).into_iter().filter_map(shifted).collect();
    }
    let script = language.script.map(|script| script(text));
    if script.as_ref().is_some_and(|script| script.lines.is_some()) {
        return Vec::new();
    }
    let code = script.as_ref().map_or(text, |script| &script.code);
    let mut tokens: Vec<Token> = Vec::new();
    for tree in parse(grammar, language.syntax, code).0 {
        let mut pending = vec![(tree.root_node(), false)];
        while let Some((node, is_defined)) = pending.pop() {
            let range = node.byte_range();
            let Some(own) = text.get(range.clone()).filter(|own| !own.is_empty()) else { continue };
            match class_of(node, own, is_defined) {
                Some(class) if tokens.last().is_none_or(|last| last.range.end <= range.start) => {
                    tokens.push(Token { range, class });
                }
                Some(_) => {}
                None => {
                    let (name, start) = (defined_name(node), pending.len());
                    pending.extend(node.children().map(|child| (child, Some(child) == name)));
                    pending[start..].reverse();
                }
            }
        }
    }
    tokens
}

/// The name of a file in the language that a fence of Markdown names.
pub fn sample_path(language: &str) -> String {
    let known = LANGUAGES.iter().find(|known| known.name.eq_ignore_ascii_case(language));
    format!("sample.{}", known.and_then(|known| known.extensions.first()).unwrap_or(&language))
}

/// `None` for punctuation, and for a node whose children decide.
fn class_of(node: Node<'_>, text: &str, is_defined: bool) -> Option<Class> {
    let kind = node.kind();
    let has = |words: &[&str]| kind.split('_').any(|word| words.contains(&word));
    if !node.is_named() {
        let word = text.trim_start_matches(['#', '@']).trim_end_matches(['?', '!']);
        let is_word = word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
        return is_word.then_some(Class::Keyword);
    }
    if has(&["comment"]) {
        Some(Class::Comment)
    } else if has(&["string", "heredoc", "nowdoc", "char", "character", "rune", "regex", "sigil"]) {
        Some(Class::String)
    } else if has(&[
        "integer", "int", "float", "floating", "number", "real", "true", "false", "boolean", "null", "nil",
        "none", "atom",
    ]) && !has(&["type"])
        && node.child(1).is_none()
    {
        Some(Class::Constant)
    } else if !node.is_leaf() {
        None
    } else if is_defined {
        Some(Class::Definition)
    } else if has(&["type"]) {
        Some(Class::Type)
    } else if has(&["identifier", "name", "constant", "variable", "alias", "word"]) {
        Some(Class::Name)
    } else {
        has(&["this", "self", "super", "crate", "modifier", "specifier"]).then_some(Class::Keyword)
    }
}

fn defined_name(node: Node<'_>) -> Option<Node<'_>> {
    let has = |words: &[&str]| node.kind().split('_').any(|word| words.contains(&word));
    let defines =
        has(&["function", "method", "class", "struct", "enum", "interface", "trait", "module", "protocol"])
            && !has(&["call", "invocation", "reference", "parameter"]);
    node.child_by_field_name("name").or(node.child_by_field_name("declarator")).filter(|_| defines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_its_keywords_comments_strings_and_numbers() {
        let samples = [
            ("a.py", "def f():\n    return g(\"s\", 1) # c\n"),
            ("a.ts", "function f() { return g(\"s\", 1); } // c\n"),
            ("a.js", "function f() { return g(\"s\", 1); } // c\n"),
            ("a.rs", "fn f() { return g(\"s\", 1); } /* c */\n"),
            ("a.go", "package a\nfunc f() { return g(\"s\", 1) } // c\n"),
            ("A.java", "class A { int f() { return g(\"s\", 1); } } // c\n"),
            ("a.kt", "fun f(): Int {\n return g(\"s\", 1)\n} // c\n"),
            ("A.cs", "class A { int f() { return g(\"s\", 1); } } // c\n"),
            ("a.c", "int f() { return g(\"s\", 1); } // c\n"),
            ("a.cpp", "int f() { return g(\"s\", 1); } // c\n"),
            ("a.rb", "def f\n  return g(\"s\", 1) # c\nend\n"),
            ("a.php", "function f() { return g('s', 1); } // c\n"),
            ("a.swift", "func f() -> Int { return g(\"s\", 1) } // c\n"),
        ];
        for (path, text) in samples {
            let found =
                Vec::from_iter(tokens(path, text).into_iter().map(|token| (&text[token.range], token.class)));
            for wanted in [
                ("return", Class::Keyword),
                ("f", Class::Definition),
                ("g", Class::Name),
                ("1", Class::Constant),
            ] {
                assert!(found.contains(&wanted), "{path} lacks {wanted:?}: {found:?}");
            }
            for class in [Class::String, Class::Comment] {
                assert_eq!(found.iter().filter(|token| token.1 == class).count(), 1, "{path}: {found:?}");
            }
        }
    }
}
