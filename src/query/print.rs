//! Runs a query and formats its result as the text to print.

use serde::{Deserialize, Serialize};

use crate::api::texts::Texts;
use crate::api::{Answer, Operation, PinnedRepo, context, map, relations};
use crate::message::error::{Error, Result};
use crate::message::warning::Warning;
use crate::render::{self, Document, Markdown, ToGraph};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Markdown,
    Json,
    Mermaid,
}

pub struct Printed {
    pub text: String,
    /// The error that the command fails with, after the text is printed.
    pub failure: Option<Error>,
    /// The JSON of a packet, whatever the format.
    pub packet: Option<String>,
    pub warnings: Vec<Warning>,
}

/// An empty body, so that only the pinned commits and the warnings are printed.
#[derive(Serialize)]
struct Nothing {}

impl Format {
    pub(super) fn print(
        self,
        request: &impl Operation<Response: Markdown>,
        repo: &PinnedRepo<'_>,
    ) -> Result<Printed> {
        Ok(self.spell(&request.run(repo)?))
    }

    pub(super) fn draw(
        self,
        request: &impl Operation<Response: Markdown + ToGraph>,
        repo: &PinnedRepo<'_>,
    ) -> Result<Printed> {
        let answer = request.run(repo)?;
        Ok(if self == Self::Mermaid {
            printed(&answer, render::mermaid(&answer))
        } else {
            self.spell(&answer)
        })
    }

    pub(super) fn relations(self, request: &relations::Search, repo: &PinnedRepo<'_>) -> Result<Printed> {
        self.draw(&relations::Search { may_stop_counting: self != Self::Json, ..request.clone() }, repo)
    }

    /// Prints all that could be read, and fails if anything could not.
    pub(super) fn texts(
        self,
        request: &impl Operation<Response = Texts>,
        repo: &PinnedRepo<'_>,
    ) -> Result<Printed> {
        let answer = request.run(repo)?;
        let printed = self.spell(&answer);
        let mut errors: Vec<Error> = answer.body.files.into_iter().filter_map(|file| file.error).collect();
        if errors.len() > 1 {
            let summary = Error::failure(format!("{} files could not be read", errors.len()));
            errors = vec![summary.candidates(errors.iter().map(Error::to_string).collect())];
        }
        Ok(Printed { failure: errors.pop(), ..printed })
    }

    pub(super) fn packet(self, request: &context::Request, repo: &PinnedRepo<'_>) -> Result<Printed> {
        let mut answer = request.run(repo, &render::InMarkdown(&repo.pins))?;
        let packet = render::json(&answer);
        let text = match self {
            Self::Json if request.is_paged() => {
                request.page_change(&mut answer);
                render::json(&answer)
            }
            Self::Json => packet.clone(),
            _ => render::markdown(&answer),
        };
        Ok(Printed { packet: Some(packet), ..printed(&answer, text) })
    }

    pub(super) fn map(self, request: &map::Request, repo: &PinnedRepo<'_>) -> Result<Printed> {
        Ok(self.spell(&request.run(repo, &|answer| render::markdown(answer).len())?))
    }

    pub(super) fn unanswered(self, repo: &PinnedRepo<'_>) -> Printed {
        Printed { failure: repo.fail_if_code_missing().err(), ..self.spell(&repo.answer(Nothing {}, [])) }
    }

    fn spell<T: Serialize + Markdown>(self, answer: &Answer<T>) -> Printed {
        printed(answer, if self == Self::Json { render::json(answer) } else { render::markdown(answer) })
    }
}

impl Markdown for Nothing {
    fn title(&self) -> String {
        "No result".to_owned()
    }

    fn write(&self, _: &mut Document) {}
}

fn printed<T>(answer: &Answer<T>, text: String) -> Printed {
    Printed { text, failure: None, packet: None, warnings: answer.warnings.clone() }
}
