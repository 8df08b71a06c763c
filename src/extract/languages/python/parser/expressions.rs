//! Expressions and type annotations.

use super::lexer::Class;
use super::{Parser, Step};
use crate::extract::syntax::Start;

/// How tightly operators bind, from the loosest.
const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const UNARY: u8 = 11;
const POWER: u8 = 12;

impl<'t, 's> Parser<'t, 's> {
    pub(super) fn starts_expression(&self) -> bool {
        match self.token().class {
            Class::Fixed => matches!(
                self.token().text,
                "(" | "[" | "{" | "-" | "+" | "~" | "*" | "not" | "lambda" | "await"
            ),
            Class::Leaf(kind) => kind != "type_conversion",
            class => matches!(class, Class::Name | Class::StringStart),
        }
    }

    pub(super) fn optional_expressions(&mut self) -> Option<()> {
        if self.starts_expression() { self.expressions() } else { Some(()) }
    }

    pub(super) fn expressions_or_yield(&mut self) -> Option<()> {
        if self.fixed() == "yield" { self.yield_expression() } else { self.expressions() }
    }

    pub(super) fn expressions(&mut self) -> Option<()> {
        let start = self.start();
        let has_comma = self.list(Self::starts_expression, Self::starred_expression)?;
        if has_comma { self.close(start, "expression_list") } else { Some(()) }
    }

    pub(super) fn yield_expression(&mut self) -> Option<()> {
        self.node("yield", |parser| {
            parser.take_any();
            if parser.take("from") { parser.expression() } else { parser.optional_expressions() }
        })
    }

    pub(super) fn starred_expression(&mut self) -> Option<()> {
        if self.fixed() == "*" { self.prefixed("list_splat", Self::expression) } else { self.expression() }
    }

    pub(super) fn aliased_expression(&mut self) -> Option<()> {
        let start = self.start();
        self.starred_expression()?;
        if self.take("as") {
            self.field("alias", |parser| parser.node("as_pattern_target", Self::expression))?;
            self.close(start, "as_pattern")?;
        }
        Some(())
    }

    pub(super) fn expression(&mut self) -> Option<()> {
        let start = self.start();
        self.unconditional()?;
        if self.take("if") {
            self.unconditional()?;
            self.expect("else")?;
            self.nested(Self::expression)?;
            self.close(start, "conditional_expression")?;
        }
        Some(())
    }

    fn unconditional(&mut self) -> Option<()> {
        self.nested(|parser| {
            if parser.fixed() == "lambda" {
                parser.prefixed("lambda", Self::rest_of_lambda)
            } else if parser.token().class == Class::Name && parser.is_followed_by(&[":="]) {
                parser.node("named_expression", |parser| {
                    parser.field("name", Self::identifier)?;
                    parser.take_any();
                    parser.field("value", Self::unconditional)
                })
            } else {
                parser.operation(OR)
            }
        })
    }

    fn rest_of_lambda(&mut self) -> Option<()> {
        if self.fixed() != ":" {
            let goes_on = |parser: &Self| parser.fixed() != ":";
            self.node("lambda_parameters", |parser| {
                parser.list(goes_on, |parser| parser.parameter(false)).map(drop)
            })?;
            self.tree.put_in_field("parameters");
        }
        self.expect(":")?;
        self.field("body", Self::expression)
    }

    /// An expression whose operators bind at least as tightly as `loosest`.
    fn operation(&mut self, loosest: u8) -> Option<()> {
        let start = self.start();
        match self.fixed() {
            "not" if loosest <= NOT => {
                self.prefixed("not_operator", |parser| parser.operand("argument", NOT))?
            }
            "await" => self.prefixed("await", |parser| parser.nested(|parser| parser.operation(UNARY)))?,
            "-" | "+" | "~" => self.prefixed("unary_operator", |parser| {
                parser.tree.put_in_field("operator");
                parser.operand("argument", UNARY)
            })?,
            _ => self.primary()?,
        }
        while let Some(binding) = binding_of(self.fixed()).filter(|&binding| binding >= loosest) {
            if binding == COMPARISON {
                self.comparisons(start)?;
                continue;
            }
            self.tree.put_in_field("left");
            self.take_any();
            self.tree.put_in_field("operator");
            self.operand("right", if binding == POWER { POWER } else { binding + 1 })?;
            self.close(start, if binding <= AND { "boolean_operator" } else { "binary_operator" })?;
        }
        Some(())
    }

    fn operand(&mut self, field: &str, loosest: u8) -> Option<()> {
        self.field(field, |parser| parser.nested(|parser| parser.operation(loosest)))
    }

    fn comparisons(&mut self, start: Start) -> Option<()> {
        while binding_of(self.fixed()) == Some(COMPARISON) {
            let operator = self.start();
            let first = self.fixed();
            self.take_any();
            if first == "not" {
                self.expect("in")?;
                self.tree.close_token(operator, "not in");
            } else if first == "is" && self.take("not") {
                self.tree.close_token(operator, "is not");
            }
            self.tree.put_in_field("operators");
            self.operation(COMPARISON + 1)?;
        }
        self.close(start, "comparison_operator")
    }

    /// A node of the next token and `rest`.
    fn prefixed(&mut self, kind: &str, rest: Step<'t, 's>) -> Option<()> {
        self.node(kind, |parser| {
            parser.take_any();
            rest(parser)
        })
    }

    /// An atom, with the attributes, calls and subscripts after it.
    pub(super) fn primary(&mut self) -> Option<()> {
        let start = self.start();
        self.atom()?;
        loop {
            let kind = match self.fixed() {
                "." => {
                    self.tree.put_in_field("object");
                    self.take_any();
                    self.field("attribute", Self::identifier)?;
                    "attribute"
                }
                "(" => {
                    self.tree.put_in_field("function");
                    self.field(
                        "arguments",
                        if self.is_comprehension() { Self::atom } else { Self::argument_list },
                    )?;
                    "call"
                }
                "[" if !self.is_empty_bracket() => {
                    self.tree.put_in_field("value");
                    self.bracketed(["[", "]"], |parser| parser.field("subscript", Self::subscript))?;
                    "subscript"
                }
                _ => return Some(()),
            };
            self.close(start, kind)?;
        }
    }

    pub(super) fn argument_list(&mut self) -> Option<()> {
        self.node("argument_list", |parser| parser.bracketed(["(", ")"], Self::argument))
    }

    fn argument(&mut self) -> Option<()> {
        if self.fixed() == "**" {
            self.prefixed("dictionary_splat", Self::expression)
        } else if self.token().class == Class::Name && self.is_followed_by(&["="]) {
            self.node("keyword_argument", |parser| {
                parser.field("name", Self::identifier)?;
                parser.take_any();
                parser.field("value", Self::expression)
            })
        } else {
            self.starred_expression()
        }
    }

    fn subscript(&mut self) -> Option<()> {
        let start = self.start();
        if self.fixed() != ":" {
            self.starred_expression()?;
        }
        let is_slice = self.fixed() == ":";
        for _ in 0..2 {
            if self.take(":") && self.starts_expression() {
                self.expression()?;
            }
        }
        if is_slice { self.close(start, "slice") } else { Some(()) }
    }

    fn atom(&mut self) -> Option<()> {
        match (self.token().class, self.token().text) {
            (Class::Name, _) => self.identifier(),
            (Class::Leaf(kind), _) if self.starts_expression() => {
                self.leaf(kind);
                Some(())
            }
            (Class::StringStart, _) => self.strings(),
            (Class::Fixed, "(") if self.is_comprehension() => {
                self.comprehension("generator_expression", Self::expression, ")")
            }
            (Class::Fixed, "(") => self.parenthesized(),
            (Class::Fixed, "[") if self.is_comprehension() => {
                self.comprehension("list_comprehension", Self::expression, "]")
            }
            (Class::Fixed, "[") => {
                self.node("list", |parser| parser.bracketed(["[", "]"], Self::starred_expression))
            }
            (Class::Fixed, "{") => self.braced(),
            _ => None,
        }
    }

    fn parenthesized(&mut self) -> Option<()> {
        let start = self.start();
        self.take_any();
        let is_tuple = match self.fixed() {
            ")" => true,
            "yield" => self.yield_expression().map(|()| false)?,
            _ => self.list(Self::is_inside_brackets, Self::aliased_expression)?,
        };
        self.expect(")")?;
        self.close(start, if is_tuple { "tuple" } else { "parenthesized_expression" })
    }

    fn braced(&mut self) -> Option<()> {
        let is_empty_or_splat = self
            .outer_tokens_from(self.next + 1)
            .next()
            .is_some_and(|first| matches!(first.text, "}" | "**"));
        let is_dictionary = is_empty_or_splat || self.first_inside(&[":", ",", "for", "lambda"]) == Some(":");
        match (is_dictionary, self.is_comprehension()) {
            (true, true) => self.comprehension("dictionary_comprehension", Self::pair, "}"),
            (true, false) => self.node("dictionary", |parser| parser.bracketed(["{", "}"], Self::entry)),
            (false, true) => self.comprehension("set_comprehension", Self::expression, "}"),
            (false, false) => {
                self.node("set", |parser| parser.bracketed(["{", "}"], Self::starred_expression))
            }
        }
    }

    fn entry(&mut self) -> Option<()> {
        if self.fixed() == "**" { self.prefixed("dictionary_splat", Self::expression) } else { self.pair() }
    }

    fn pair(&mut self) -> Option<()> {
        self.node("pair", |parser| {
            parser.field("key", Self::expression)?;
            parser.expect(":")?;
            parser.field("value", Self::expression)
        })
    }

    /// Whether the next token is a bracket that holds one.
    fn is_comprehension(&self) -> bool {
        self.first_inside(&["for"]).is_some()
    }

    /// The first of `texts` that stands directly inside the bracket that comes next.
    fn first_inside(&self, texts: &[&str]) -> Option<&'s str> {
        let end = self.token().closer;
        let inside = self.outer_tokens_from(self.next + 1).take_while(|token| token.closer < end);
        inside
            .filter(|token| token.class == Class::Fixed)
            .map(|token| token.text)
            .find(|text| texts.contains(text))
    }

    fn comprehension(&mut self, kind: &str, body: Step<'t, 's>, closer: &str) -> Option<()> {
        let start = self.start();
        self.take_any();
        self.field("body", body)?;
        while !self.take(closer) {
            if self.fixed() == "if" {
                self.prefixed("if_clause", Self::unconditional)?;
            } else {
                self.node("for_in_clause", |parser| parser.loop_head(Self::unconditional))?;
            }
        }
        self.close(start, kind)
    }

    fn strings(&mut self) -> Option<()> {
        let start = self.start();
        let mut count = 0;
        while self.token().class == Class::StringStart {
            self.node("string", Self::string)?;
            count += 1;
        }
        if count > 1 { self.close(start, "concatenated_string") } else { Some(()) }
    }

    fn string(&mut self) -> Option<()> {
        self.leaf("string_start");
        while self.token().class != Class::Leaf("string_end") {
            if self.token().class == Class::StringContent {
                self.string_content()
            } else {
                self.interpolation("interpolation")?
            }
        }
        self.leaf("string_end");
        Some(())
    }

    fn string_content(&mut self) {
        let start = self.start();
        let range = self.token().range();
        self.advance();
        while self.token().start < range.end {
            if let Class::Leaf(escape) = self.token().class { self.leaf(escape) } else { self.take_any() }
        }
        self.tree.close_over(start, "string_content", range);
    }

    fn interpolation(&mut self, kind: &str) -> Option<()> {
        let start = self.start();
        self.expect("{")?;
        self.field("expression", Self::expressions_or_yield)?;
        self.take("=");
        if self.token().class == Class::Leaf("type_conversion") {
            self.leaf("type_conversion");
            self.tree.put_in_field("type_conversion");
        }
        if self.fixed() == ":" {
            self.field("format_specifier", Self::format_specifier)?;
        }
        self.expect("}")?;
        self.close(start, kind)
    }

    fn format_specifier(&mut self) -> Option<()> {
        let start = self.start();
        let first_byte = self.token().start;
        self.take_any();
        while self.fixed() != "}" {
            if self.token().class == Class::FormatText {
                self.advance()
            } else {
                self.interpolation("format_expression")?
            }
        }
        self.tree.close_over(start, "format_specifier", first_byte..self.token().start);
        Some(())
    }

    /// The grammar has nodes of its own for a type that starts with `name[`. Any other is an expression.
    pub(super) fn annotation(&mut self) -> Option<()> {
        let start = self.start();
        self.simple_annotation()?;
        while self.take("|") {
            self.simple_annotation()?;
            self.close(start, "union_type")?;
            self.close(start, "type")?;
        }
        Some(())
    }

    fn simple_annotation(&mut self) -> Option<()> {
        if self.token().class != Class::Name || !self.is_followed_by(&["["]) {
            return self.node("type", Self::expression);
        }
        let start = self.start();
        self.identifier()?;
        self.node("type_parameter", |parser| parser.bracketed(["[", "]"], Self::annotation))?;
        self.close(start, "generic_type")?;
        self.close(start, "type")
    }
}

fn binding_of(operator: &str) -> Option<u8> {
    Some(match operator {
        "or" => OR,
        "and" => AND,
        "<" | "<=" | "==" | "!=" | ">=" | ">" | "in" | "not" | "is" => COMPARISON,
        "|" => 5,
        "^" => 6,
        "&" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "@" | "/" | "%" | "//" => 10,
        "**" => POWER,
        _ => return None,
    })
}
