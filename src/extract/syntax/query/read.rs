//! Reads the text of a query.

use super::{CaptureId, Pattern, Predicate, Shape, Step, TextTest};
use crate::extract::syntax::grammar::{FieldId, Grammar, KindId};

type Result<T> = std::result::Result<T, String>;

/// The patterns, and the names of their captures.
pub(super) fn patterns(grammar: &Grammar, text: &str) -> Result<(Vec<Pattern>, Vec<String>)> {
    let mut reader = Reader { grammar, rest: text, capture_names: Vec::new(), predicates: Vec::new() };
    let mut patterns = Vec::new();
    while reader.peek().is_some() {
        patterns.push(reader.pattern().map_err(|problem| {
            format!("{problem} in line {}", text[..text.len() - reader.rest.len()].lines().count())
        })?);
    }
    Ok((patterns, reader.capture_names))
}

struct Reader<'a> {
    grammar: &'a Grammar,
    rest: &'a str,
    capture_names: Vec<String>,
    /// Those of the pattern that is being read.
    predicates: Vec<Predicate>,
}

impl<'a> Reader<'a> {
    fn pattern(&mut self) -> Result<Pattern> {
        let is_group = self.rest.starts_with("((") || self.rest.starts_with("([");
        let steps =
            if is_group && self.take("(") { self.steps(&mut Vec::new())? } else { vec![self.step()?] };
        Ok(Pattern { steps, predicates: std::mem::take(&mut self.predicates) })
    }

    /// All up to a closing parenthesis.
    fn steps(&mut self, absent_fields: &mut Vec<FieldId>) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        let mut is_anchored = false;
        while !self.take(")") {
            if self.take(".") {
                is_anchored = true;
            } else if self.take("!") {
                absent_fields.push(self.field()?);
            } else if self.take("(#") {
                self.predicate()?;
            } else {
                steps.push(Step { is_anchored: std::mem::take(&mut is_anchored), ..self.step()? });
            }
        }
        steps.last_mut().into_iter().for_each(|last| last.is_last = is_anchored);
        Ok(steps)
    }

    fn step(&mut self) -> Result<Step> {
        let mut step = Step::default();
        if self.peek().is_some_and(char::is_alphabetic) {
            step.field = Some(self.field()?);
            self.expect(":")?;
        }
        step.shape = self.shape()?;
        step.is_optional = self.take("?");
        while self.peek() == Some('@') {
            step.captures.push(self.capture()?);
        }
        let inner = match &step.shape {
            Shape::Any => &[][..],
            Shape::Node { children: inner, .. } | Shape::Either(inner) => inner,
        };
        step.has_captures = !step.captures.is_empty() || inner.iter().any(|inner| inner.has_captures);
        Ok(step)
    }

    fn shape(&mut self) -> Result<Shape> {
        let mut absent_fields = Vec::new();
        if self.take("_") {
            Ok(Shape::Any)
        } else if self.take("[") {
            let mut options = Vec::new();
            while !self.take("]") {
                options.push(self.step()?);
            }
            Ok(Shape::Either(options))
        } else if self.take("(") {
            let name = self.name();
            let kind = if name == "_" { None } else { Some(self.kind(name, true)?) };
            let children = self.steps(&mut absent_fields)?;
            Ok(Shape::Node { kind, absent_fields, children })
        } else {
            let token = self.string()?;
            Ok(Shape::Node { kind: Some(self.kind(&token, false)?), absent_fields, children: Vec::new() })
        }
    }

    fn predicate(&mut self) -> Result<()> {
        let name = self.name();
        self.expect("?")?;
        let capture = self.capture()?;
        let mut texts = Vec::new();
        while !self.take(")") {
            texts.push(self.string()?);
        }
        let test = match name.trim_start_matches("not-") {
            "eq" | "any-of" => TextTest::AnyOf(texts),
            "match" => TextTest::Regex(texts.concat(), Default::default()),
            _ => return Err(format!("the predicate #{name}? is unknown")),
        };
        self.predicates.push(Predicate { capture, test, is_negated: name.starts_with("not-") });
        Ok(())
    }

    fn capture(&mut self) -> Result<CaptureId> {
        self.expect("@")?;
        let name = self.name();
        Ok(self.capture_names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.capture_names.push(name.to_owned());
            self.capture_names.len() - 1
        }))
    }

    fn kind(&self, name: &str, is_named: bool) -> Result<KindId> {
        self.grammar.find_kind(name, is_named).ok_or_else(|| format!("no node has the kind `{name}`"))
    }

    fn field(&mut self) -> Result<FieldId> {
        let name = self.name();
        self.grammar.find_field(name).ok_or_else(|| format!("no node has the field `{name}`"))
    }

    fn name(&mut self) -> &'a str {
        let is_in_name = |character: char| character.is_alphanumeric() || "_-.".contains(character);
        let name = &self.rest[..self.rest.len() - self.rest.trim_start_matches(is_in_name).len()];
        self.rest = &self.rest[name.len()..];
        name
    }

    /// Its escapes are those of JSON.
    fn string(&mut self) -> Result<String> {
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
        let string = strings.next().and_then(std::result::Result::ok).ok_or("a string is missing")?;
        self.rest = &self.rest[strings.byte_offset()..];
        Ok(string)
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        self.take(token).then_some(()).ok_or_else(|| format!("`{token}` is missing"))
    }

    fn take(&mut self, token: &str) -> bool {
        self.peek();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    /// Skips spaces and comments.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(';') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        self.rest.chars().next()
    }
}
