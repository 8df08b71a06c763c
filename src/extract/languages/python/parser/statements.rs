//! Statements, and the targets that they assign to.

use super::lexer::Class;
use super::{Parser, Step};

const AUGMENTED: [&str; 13] =
    ["+=", "-=", "*=", "/=", "@=", "//=", "%=", "**=", ">>=", "<<=", "&=", "^=", "|="];

impl<'t, 's> Parser<'t, 's> {
    /// Those that are indented so far.
    pub(super) fn statements(&mut self, indent: u32) -> Option<()> {
        while self.token().class != Class::End && self.token().indent >= indent {
            (self.token().indent == indent).then(|| self.statement(indent))??;
        }
        Some(())
    }

    fn statement(&mut self, indent: u32) -> Option<()> {
        let second = || self.outer_tokens().nth(1).map_or("", |token| token.text);
        match if self.fixed() == "async" { second() } else { self.fixed() } {
            "def" | "class" => self.definition(indent),
            "@" => self.node("decorated_definition", |parser| parser.decorated(indent)),
            "if" => self.node("if_statement", |parser| parser.if_statement(indent)),
            "for" => self.node("for_statement", |parser| parser.for_statement(indent)),
            "while" => self.node("while_statement", |parser| {
                parser.condition_and_block("body", indent)?;
                parser.alternative(indent)
            }),
            "try" => self.node("try_statement", |parser| parser.try_statement(indent)),
            "with" => self.node("with_statement", |parser| parser.with_statement(indent)),
            _ => self.simple_statements(),
        }
    }

    /// The colon, and the block after it. `outer` is the indentation of the line that it belongs to.
    fn block(&mut self, outer: u32) -> Option<()> {
        self.expect(":")?;
        if self.token().class != Class::Newline {
            return self.node("block", Self::simple_statements);
        }
        self.newline()?;
        let indent = Some(self.token().indent).filter(|&indent| indent > outer)?;
        self.node("block", |parser| {
            parser.nested(|parser| parser.statements(indent))?;
            parser.place_extras_while(|comment| comment.indent >= indent);
            Some(())
        })
    }

    fn body(&mut self, indent: u32) -> Option<()> {
        self.field("body", |parser| parser.block(indent))
    }

    fn newline(&mut self) -> Option<()> {
        self.place_extras();
        (self.token().class == Class::Newline).then(|| self.advance())
    }

    fn has_clause(&self, keyword: &str, indent: u32) -> bool {
        self.fixed() == keyword && self.token().indent == indent
    }

    fn decorated(&mut self, indent: u32) -> Option<()> {
        while self.has_clause("@", indent) {
            self.node("decorator", |parser| {
                parser.take_any();
                parser.expression()?;
                parser.newline()
            })?;
        }
        (self.token().indent == indent)
            .then(|| self.field("definition", |parser| parser.definition(indent)))?
    }

    fn definition(&mut self, indent: u32) -> Option<()> {
        let start = self.start();
        if self.take("class") {
            self.field("name", Self::identifier)?;
            if self.fixed() == "(" {
                self.field("superclasses", Self::argument_list)?;
            }
            self.body(indent)?;
            return self.close(start, "class_definition");
        }
        self.take("async");
        self.expect("def")?;
        self.field("name", Self::identifier)?;
        self.node("parameters", |parser| parser.bracketed(["(", ")"], |parser| parser.parameter(true)))?;
        self.tree.put_in_field("parameters");
        if self.take("->") {
            self.field("return_type", Self::annotation)?;
        }
        self.body(indent)?;
        self.close(start, "function_definition")
    }

    pub(super) fn parameter(&mut self, may_have_type: bool) -> Option<()> {
        let start = self.start();
        let is_plain = self.token().class == Class::Name;
        if self.take("/") {
            return self.close(start, "positional_separator");
        } else if self.take("*") {
            if self.identifier().is_none() {
                return self.close(start, "keyword_separator");
            }
            self.close(start, "list_splat_pattern")?;
        } else if self.take("**") {
            self.identifier()?;
            self.close(start, "dictionary_splat_pattern")?;
        } else {
            self.identifier()?;
        }
        let name = self.tree.last();
        let has_type = may_have_type && self.take(":");
        if has_type {
            self.field("type", Self::annotation)?;
        }
        if is_plain && self.take("=") {
            self.tree.set_field(name, "name");
            self.field("value", Self::expression)?;
            return self.close(start, if has_type { "typed_default_parameter" } else { "default_parameter" });
        }
        if has_type { self.close(start, "typed_parameter") } else { Some(()) }
    }

    fn condition_and_block(&mut self, field: &str, indent: u32) -> Option<()> {
        self.take_any();
        self.field("condition", Self::expression)?;
        self.field(field, |parser| parser.block(indent))
    }

    fn if_statement(&mut self, indent: u32) -> Option<()> {
        self.condition_and_block("consequence", indent)?;
        while self.has_clause("elif", indent) {
            self.node("elif_clause", |parser| parser.condition_and_block("consequence", indent))?;
            self.tree.put_in_field("alternative");
        }
        self.alternative(indent)
    }

    /// An `else`, if there is one.
    fn alternative(&mut self, indent: u32) -> Option<()> {
        if self.has_clause("else", indent) {
            self.field("alternative", |parser| parser.else_clause(indent))
        } else {
            Some(())
        }
    }

    fn else_clause(&mut self, indent: u32) -> Option<()> {
        self.node("else_clause", |parser| {
            parser.take_any();
            parser.body(indent)
        })
    }

    fn for_statement(&mut self, indent: u32) -> Option<()> {
        self.loop_head(Self::expressions)?;
        self.body(indent)?;
        self.alternative(indent)
    }

    pub(super) fn loop_head(&mut self, items: Step<'t, 's>) -> Option<()> {
        self.take("async");
        self.expect("for")?;
        self.field("left", Self::targets)?;
        self.expect("in")?;
        self.field("right", items)
    }

    fn try_statement(&mut self, indent: u32) -> Option<()> {
        self.take_any();
        self.body(indent)?;
        while self.has_clause("except", indent) {
            self.node("except_clause", |parser| {
                parser.take_any();
                parser.take("*");
                if parser.fixed() != ":" {
                    parser.field("value", Self::aliased_expression)?;
                }
                parser.block(indent)
            })?;
        }
        if self.has_clause("else", indent) {
            self.else_clause(indent)?;
        }
        if self.has_clause("finally", indent) {
            self.node("finally_clause", |parser| {
                parser.take_any();
                parser.block(indent)
            })?;
        }
        Some(())
    }

    fn with_statement(&mut self, indent: u32) -> Option<()> {
        self.take("async");
        self.take_any();
        let item = |parser: &mut Self| {
            parser.node("with_item", |parser| parser.field("value", Self::aliased_expression))
        };
        let mut inside = self.outer_tokens_from(self.next + 1).take_while(|token| token.text != ")");
        if self.fixed() == "(" && self.is_followed_by(&[":"]) && inside.any(|token| token.text == ",") {
            self.node("with_clause", |parser| parser.bracketed(["(", ")"], item))?;
        } else {
            self.node("with_clause", |parser| parser.list(|_| true, item).map(drop))?;
        }
        self.body(indent)
    }

    /// Those of one line.
    fn simple_statements(&mut self) -> Option<()> {
        self.simple_statement()?;
        while self.take(";") && self.token().class != Class::Newline {
            self.simple_statement()?;
        }
        self.newline()
    }

    fn simple_statement(&mut self) -> Option<()> {
        let (kind, rest): (_, Step<'t, 's>) = match self.fixed() {
            "pass" => ("pass_statement", |_| Some(())),
            "break" => ("break_statement", |_| Some(())),
            "continue" => ("continue_statement", |_| Some(())),
            "return" => ("return_statement", Self::optional_expressions),
            "del" => ("delete_statement", Self::expressions),
            "assert" => ("assert_statement", |parser| parser.list(|_| true, Self::expression).map(drop)),
            "global" => ("global_statement", |parser| parser.list(|_| true, Self::identifier).map(drop)),
            "nonlocal" => ("nonlocal_statement", |parser| parser.list(|_| true, Self::identifier).map(drop)),
            "import" => ("import_statement", |parser| parser.list(|_| true, Self::imported_name).map(drop)),
            "raise" => ("raise_statement", |parser| {
                parser.optional_expressions()?;
                if parser.take("from") { parser.field("cause", Self::expression) } else { Some(()) }
            }),
            "from" => return self.import_from(),
            _ => return self.node("expression_statement", Self::expression_statement),
        };
        self.node(kind, |parser| {
            parser.take_any();
            rest(parser)
        })
    }

    fn import_from(&mut self) -> Option<()> {
        let start = self.start();
        self.take_any();
        let is_future = self.token().text == "__future__";
        if is_future {
            self.take_any();
        } else if self.token().class == Class::Name {
            self.field("module_name", Self::dotted_name)?;
        } else {
            self.field("module_name", |parser| parser.node("relative_import", Self::relative_module))?;
        }
        self.expect("import")?;
        match self.fixed() {
            "*" if !is_future => self.node("wildcard_import", |parser| parser.expect("*"))?,
            "(" if !self.is_empty_bracket() => self.bracketed(["(", ")"], Self::imported_name)?,
            _ => drop(self.list(|_| true, Self::imported_name)?),
        }
        self.close(start, if is_future { "future_import_statement" } else { "import_from_statement" })
    }

    fn relative_module(&mut self) -> Option<()> {
        let is_dots = |parser: &Self| matches!(parser.token().text, "." | "...");
        let start = is_dots(self).then(|| self.start())?;
        while is_dots(self) {
            self.place_extras();
            self.token().range().for_each(|dot| self.tree.token(".", dot..dot + 1));
            self.advance();
        }
        self.close(start, "import_prefix")?;
        if self.token().class == Class::Name { self.dotted_name() } else { Some(()) }
    }

    fn imported_name(&mut self) -> Option<()> {
        let start = self.start();
        self.field("name", Self::dotted_name)?;
        if self.take("as") {
            self.field("alias", Self::identifier)?;
            self.field("name", |parser| parser.close(start, "aliased_import"))?;
        }
        Some(())
    }

    fn dotted_name(&mut self) -> Option<()> {
        self.node("dotted_name", |parser| {
            parser.identifier()?;
            while parser.take(".") {
                parser.identifier()?;
            }
            Some(())
        })
    }

    fn expression_statement(&mut self) -> Option<()> {
        if self.token().text == "print" && self.is_followed_by(&[">>"]) {
            None
        } else if self.assigns() {
            self.assignment()
        } else if self.fixed() == "yield" {
            self.yield_expression()
        } else {
            self.list(Self::starts_expression, Self::starred_expression).map(drop)
        }
    }

    /// Whether the statement goes on with a target and an assignment's operator.
    fn assigns(&self) -> bool {
        let ahead = self.outer_tokens().take_while(|token| token.class != Class::Newline);
        let mut fixed = ahead.filter(|token| token.class == Class::Fixed).map(|token| token.text);
        let other = fixed.find(|text| !matches!(*text, "." | "," | "(" | "[" | "*" | "await"));
        other.is_some_and(|text| text == "=" || text == ":" || AUGMENTED.contains(&text))
    }

    fn assignment(&mut self) -> Option<()> {
        let start = self.start();
        self.field("left", Self::targets)?;
        let is_augmented = AUGMENTED.contains(&self.fixed());
        if is_augmented {
            self.take_any();
            self.tree.put_in_field("operator");
        } else if self.take(":") {
            self.field("type", Self::annotation)?;
        } else if self.fixed() != "=" {
            return None;
        }
        if is_augmented || self.take("=") {
            let value = if self.assigns() { Self::assignment } else { Self::expressions_or_yield };
            self.field("right", |parser| parser.nested(value))?;
        }
        self.close(start, if is_augmented { "augmented_assignment" } else { "assignment" })
    }

    fn targets(&mut self) -> Option<()> {
        let start = self.start();
        if self.list(Self::starts_expression, Self::target)? {
            self.close(start, "pattern_list")
        } else {
            Some(())
        }
    }

    fn target(&mut self) -> Option<()> {
        match self.fixed() {
            "(" | "[" if self.is_followed_by(&[".", "[", "("]) => self.single_target(),
            "(" => self.node("tuple_pattern", |parser| parser.bracketed(["(", ")"], Self::target)),
            "[" => self.node("list_pattern", |parser| parser.bracketed(["[", "]"], Self::target)),
            "*" => self.node("list_splat_pattern", |parser| {
                parser.take_any();
                parser.single_target()
            }),
            _ => self.single_target(),
        }
    }

    fn single_target(&mut self) -> Option<()> {
        self.primary()?;
        matches!(self.tree.last_kind(), "identifier" | "attribute" | "subscript").then_some(())
    }
}
