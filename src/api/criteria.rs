//! Acceptance criteria in a request. They stay as text until parsed, so that an error can name the line.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::codec::user_document::MAX_FORM_BYTES;
use crate::context::Requirements;
use crate::message::error::{Error, Result};
use crate::message::quote::size;

// The input's name for messages, and its YAML or JSON.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Given")]
#[schemars(!from, with = "Shape")]
pub struct CriteriaText(pub String, pub String);

#[derive(Deserialize)]
#[serde(untagged)]
enum Given {
    Named(String, String),
    Text(String),
    Value(Value),
}

// The schema that a model is shown. The parser accepts more.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
#[expect(dead_code, reason = "only its schema is used")]
struct Shape {
    acceptance_criteria: Option<Vec<Criterion>>,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
#[expect(dead_code, reason = "only its schema is used")]
struct Criterion {
    id: Option<String>,
    text: String,
    required_proof: Option<Vec<String>>,
}

impl CriteriaText {
    pub(super) fn parse(&self) -> Result<Requirements> {
        let Self(name, text) = self;
        if text.len() > MAX_FORM_BYTES {
            return Err(Error::usage(format!("{name} must be at most {}", size(MAX_FORM_BYTES))));
        }
        Requirements::parse(name, text)
    }
}

impl From<Given> for CriteriaText {
    fn from(given: Given) -> Self {
        let unnamed = |text| Self("`requirements`".to_owned(), text);
        match given {
            Given::Named(name, text) => Self(name, text),
            Given::Text(text) => unnamed(text),
            Given::Value(value) => unnamed(format!("{value:#}")),
        }
    }
}
