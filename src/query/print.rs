//! The answer to a query, as the text that is printed.

use serde::{Deserialize, Serialize};

use crate::api::read::Texts;
use crate::api::{Answer, Reading};
use crate::error::Error;
use crate::render::{self, Document, Graphed, Markdown};
use crate::warning::Warning;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Markdown,
    Json,
    Mermaid,
}

pub struct Printed {
    pub text: String,
    /// What the command ends with, once the text is out.
    pub failure: Option<Error>,
    /// The JSON of a packet, whatever the format.
    pub packet: Option<String>,
    pub warnings: Vec<Warning>,
}

/// Only pins and warnings.
#[derive(Serialize)]
struct Nothing {}

impl Format {
    pub(super) fn print<T: Serialize + Markdown>(self, answer: &Answer<T>) -> Printed {
        printed(answer, if self == Self::Json { render::json(answer) } else { render::markdown(answer) })
    }

    pub(super) fn draw<T: Serialize + Markdown + Graphed>(self, answer: &Answer<T>) -> Printed {
        if self == Self::Mermaid { printed(answer, render::mermaid(answer)) } else { self.print(answer) }
    }

    /// Prints all that could be read, and fails if anything could not.
    pub(super) fn texts(self, answer: Answer<Texts>) -> Printed {
        let printed = self.print(&answer);
        let mut errors: Vec<Error> = answer.body.files.into_iter().filter_map(|file| file.error).collect();
        if errors.len() > 1 {
            let summary = Error::failure(format!("{} files could not be read", errors.len()));
            errors = vec![summary.candidates(errors.iter().map(Error::to_string).collect())];
        }
        Printed { failure: errors.pop(), ..printed }
    }

    pub(super) fn unanswered(self, reading: &Reading<'_>) -> Printed {
        Printed { failure: reading.refuse_lack().err(), ..self.print(&reading.answer(Nothing {}, [])) }
    }
}

impl Markdown for Nothing {
    fn title(&self) -> String {
        "No answer".to_owned()
    }

    fn write(&self, _: &mut Document) {}
}

fn printed<T>(answer: &Answer<T>, text: String) -> Printed {
    Printed { text, failure: None, packet: None, warnings: answer.warnings.clone() }
}
