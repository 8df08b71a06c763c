//! The tokens of a file as it is before the preprocessor has run, each with the brackets around it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let (comment, string) = (r"/\*(?s:.)*?\*/", r#""(?:\\(?s:.)|[^"\\\n])*""#);
    let directive = format!(r"^[ \t]*#(?:\\\r?\n|{comment}|{string}|[^\n])*");
    let literal = format!(r#"R"\w*\((?s:.)*?\)\w*"|(?:L|u8?|U)?{string}|'(?:\\.|[^'\\\n])*'|\d[\w.']*"#);
    Regex::new(&format!(r"(?m-u)//[^\n]*|{comment}|{directive}|{literal}|[\w$\x80-\xff]+|->|::|\S"))
        .expect("the pattern is valid")
});

/// What the innermost bracket around a token holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Within {
    Declarations,
    Statements,
    /// The constants of an enum, or the values of an initialiser.
    List,
    Arguments,
}

pub struct Token<'s> {
    pub text: &'s str,
    pub range: Range<usize>,
    pub within: Within,
    /// Whether it lies in a function's body, however deep.
    pub is_in_function: bool,
    /// For a bracket, the number of the one that it pairs with.
    pub partner: Option<usize>,
}

impl Token<'_> {
    pub fn is_name(&self) -> bool {
        self.text.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && !self.text.ends_with('"')
    }

    pub fn is_directive(&self) -> bool {
        self.text.starts_with('#')
    }
}

/// Without comments.
pub fn of(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut open) = (Vec::<Token<'_>>::new(), Vec::<(usize, Within, bool)>::new());
    for found in TOKEN.find_iter(source.as_bytes()) {
        let text = source.get(found.range()).unwrap_or_default().trim_start();
        if text.starts_with("//") || text.starts_with("/*") {
            continue;
        }
        let partner =
            matches!(text, ")" | "}" | "]").then(|| open.pop()).flatten().map(|(opener, ..)| opener);
        let (number, (_, within, is_in_function)) =
            (tokens.len(), *open.last().unwrap_or(&(0, Within::Declarations, false)));
        partner.into_iter().for_each(|opener| tokens[opener].partner = Some(number));
        match text {
            "(" | "[" => open.push((number, Within::Arguments, is_in_function)),
            "{" => {
                let inner = of_brace(&tokens, within, is_in_function);
                open.push((number, inner, is_in_function || inner == Within::Statements));
            }
            _ => {}
        }
        tokens.push(Token {
            text,
            range: found.end() - text.len()..found.end(),
            within,
            is_in_function,
            partner,
        });
    }
    tokens
}

/// What a brace opens, by the tokens before it.
fn of_brace(before: &[Token<'_>], around: Within, is_in_function: bool) -> Within {
    let mut head =
        before.iter().rev().filter(|token| !token.is_directive()).map(|token| token.text).take(16).peekable();
    let last = head.peek().copied().unwrap_or_default();
    let words = Vec::from_iter(head.take_while(|word| ![";", "{", "}"].contains(word)));
    match last {
        _ if words.contains(&"enum") && !words.contains(&")") => Within::List,
        ")" | "const" | "override" | "noexcept" | "mutable" | "else" | "do" | "try" => Within::Statements,
        "=" | "," | "(" | "return" => Within::List,
        _ if around == Within::List => Within::List,
        _ if ["class", "struct", "union", "namespace", "extern"].iter().any(|word| words.contains(word)) => {
            Within::Declarations
        }
        ";" | "{" | "}" | ":" if is_in_function => Within::Statements,
        _ if words.contains(&")") || last == "}" => Within::Statements,
        _ if is_in_function => Within::List,
        _ => Within::Declarations,
    }
}
