//! Renders a result as the text of an MCP response, within its budget. Some clients silently truncate longer responses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::truncate::Truncate;
use crate::api::context::{BYTES_PER_TOKEN, DEFAULT_BUDGET};
use crate::api::{Answer, Pins};
use crate::message::Audience;
use crate::message::error::{Error, Result};
use crate::message::quote::shorten;
use crate::message::warning::{self, Code, Warning};
use crate::render::{self, Markdown};

const MAX_BUDGET: usize = 50_000;
/// An error may quote an argument, which may be a whole pasted file.
const MAX_ERROR_BYTES: usize = 3000;

pub struct Reply {
    pub bytes: usize,
    pub format: Format,
    pub audience: Audience,
    /// About the call itself.
    warning: Option<Warning>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Json,
    Markdown,
}

#[derive(Serialize)]
struct Framed<'a, T> {
    warnings: &'a [Warning],
    pins: &'a Pins,
    #[serde(flatten)]
    body: &'a T,
}

impl Reply {
    pub fn new(budget: Option<usize>, format: Format, audience: Audience, warning: Option<Warning>) -> Self {
        Self {
            bytes: budget.unwrap_or(DEFAULT_BUDGET).min(MAX_BUDGET) * BYTES_PER_TOKEN,
            format,
            audience,
            warning,
        }
    }

    pub fn tokens(&self) -> usize {
        self.bytes / BYTES_PER_TOKEN
    }

    pub fn size(&self, pins: &Pins, warnings: &[Warning], body: &(impl Serialize + Markdown)) -> usize {
        self.text(pins, warnings, body).len()
    }

    /// For a result that was already built to fit the budget.
    pub fn whole<T: Serialize + Markdown>(&self, answer: &Answer<T>) -> Result<String> {
        let text = self.text(&answer.pins, &answer.warnings, &answer.body);
        if text.len() <= self.bytes { Ok(text) } else { Err(self.too_small(text.len())) }
    }

    /// Repeats the request with a lower limit until the result fits. Its own warning then says how to get the rest.
    pub fn fitted<T: Truncate>(
        &self,
        mut limit: usize,
        mut ask: impl FnMut(usize) -> Result<Answer<T>>,
    ) -> Result<String> {
        let mut is_lowered = false;
        loop {
            let mut answer = ask(limit)?;
            if is_lowered {
                let lowered = Code::Truncated.with_message("Raise `budget` to get more.");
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
        let warnings = &Vec::from_iter(
            warnings.iter().chain(&self.warning).map(|warning| warning.worded_for(self.audience)),
        );
        match self.format {
            Format::Markdown => render::framed(pins, warnings, body, self.audience),
            Format::Json => {
                let text = std::cell::LazyCell::new(|| render::compact_json(body));
                let pins = &pins.briefly(|source| text.contains(&format!("source\":\"{source}\"")));
                render::compact_json(&Framed { warnings, pins, body })
            }
        }
    }

    fn too_small(&self, needed: usize) -> Error {
        let other = if self.format == Format::Markdown { "" } else { ", or the format markdown" };
        let advice = match needed.div_ceil(BYTES_PER_TOKEN) + 20 {
            enough @ ..=MAX_BUDGET => format!("give a `budget` of {enough} or more"),
            _ => format!("the maximum budget is {MAX_BUDGET}, so try a narrower query"),
        };
        Error::usage(format!("a budget of {} tokens is too small for any result", self.tokens()))
            .hint(advice + other)
    }
}

pub fn error_text(error: Error, audience: Audience) -> String {
    let error = error.worded_for(audience);
    let message = shorten(&error.message, MAX_ERROR_BYTES / 2);
    let rest =
        error.candidates.iter().chain(&error.causes).map(|line| format!("\n- {line}")).collect::<String>();
    let hint = error.hint.as_ref().map(|hint| format!("\nNext: {hint}")).unwrap_or_default();
    crate::message::quote::lines(&format!("{message}{}{hint}", shorten(&rest, MAX_ERROR_BYTES))).into_owned()
}
