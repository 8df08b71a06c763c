//! Makes an answer into the one text of a reply, within its budget. Some clients cut a longer one without a word.

use serde::Serialize;

use super::arguments::Arguments;
use super::fit::Fit;
use crate::api::context::{BYTES_PER_TOKEN, DEFAULT_BUDGET};
use crate::api::{Answer, Pins};
use crate::error::{Error, Result};
use crate::quote::shorten;
use crate::render::{self, Markdown};
use crate::warning::{self, Code, Warning};

const MAX_BUDGET: usize = 50_000;
/// An error may quote an argument, which may be a whole pasted file.
const MAX_ERROR_BYTES: usize = 3000;

pub struct Reply {
    pub bytes: usize,
    pub is_markdown: bool,
}

#[derive(Serialize)]
struct Framed<'a, T> {
    warnings: &'a [Warning],
    pins: &'a Pins,
    #[serde(flatten)]
    body: &'a T,
}

impl Reply {
    pub fn new(arguments: &Arguments, is_usually_markdown: bool) -> Self {
        Self {
            bytes: arguments.number("budget").unwrap_or(DEFAULT_BUDGET).min(MAX_BUDGET) * BYTES_PER_TOKEN,
            is_markdown: arguments.text("format").map_or(is_usually_markdown, |format| format == "markdown"),
        }
    }

    pub fn tokens(&self) -> usize {
        self.bytes / BYTES_PER_TOKEN
    }

    pub fn size(&self, pins: &Pins, warnings: &[Warning], body: &(impl Serialize + Markdown)) -> usize {
        self.text(pins, warnings, body).len()
    }

    /// For an answer that was made to fit.
    pub fn whole<T: Serialize + Markdown>(&self, answer: &Answer<T>) -> Result<String> {
        let text = self.text(&answer.pins, &answer.warnings, &answer.body);
        if text.len() <= self.bytes { Ok(text) } else { Err(self.too_small(text.len())) }
    }

    /// Asks again with a lower limit until the answer fits. Its own warning then says how to get the rest.
    pub fn fitted<T: Fit>(
        &self,
        mut limit: usize,
        ask: impl Fn(usize) -> Result<Answer<T>>,
    ) -> Result<String> {
        let mut is_lowered = false;
        loop {
            let mut answer = ask(limit)?;
            if is_lowered {
                let lowered = Code::Truncated.says("A larger `budget` holds more.");
                answer.warnings.extend(answer.body.trim(limit, self.bytes).into_iter().chain([lowered]));
                warning::tidy(&mut answer.warnings);
            }
            let text = self.text(&answer.pins, &answer.warnings, &answer.body);
            if text.len() <= self.bytes {
                return Ok(text);
            }
            let length = answer.body.length().min(limit);
            if is_lowered && length <= 1 {
                return Err(self.too_small(text.len()));
            }
            (limit, is_lowered) = ((length * self.bytes / text.len() * 15 / 16).max(1).min(limit), true);
        }
    }

    fn text(&self, pins: &Pins, warnings: &[Warning], body: &(impl Serialize + Markdown)) -> String {
        if self.is_markdown {
            render::framed(pins, warnings, body)
        } else {
            render::compact_json(&Framed { warnings, pins, body })
        }
    }

    fn too_small(&self, needed: usize) -> Error {
        let other = if self.is_markdown { "" } else { ", or the format markdown" };
        Error::usage(format!("a budget of {} tokens holds no answer", self.tokens()))
            .hint(format!("give a `budget` of {} or more{other}", needed.div_ceil(BYTES_PER_TOKEN) + 20))
    }
}

pub fn error_text(error: &Error) -> String {
    let message = shorten(&error.message, MAX_ERROR_BYTES / 2);
    let rest =
        error.candidates.iter().chain(&error.causes).map(|line| format!("\n- {line}")).collect::<String>();
    let hint = error.hint.as_ref().map(|hint| format!("\nNext: {hint}")).unwrap_or_default();
    crate::quote::lines(&format!("{message}{}{hint}", shorten(&rest, MAX_ERROR_BYTES))).into_owned()
}
