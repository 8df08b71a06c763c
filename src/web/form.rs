//! The fields of a submitted form. If the write fails, they are shown again.

use serde::Deserialize;

use crate::message::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Approve,
    Reconfirm,
    Reject,
    Retire,
    Defer,
    Comment,
    Edit,
    Add,
    /// Reconfirms a section of a page.
    Cite,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Form {
    pub action: Option<Action>,
    /// The commit that `HEAD` was when the form was shown.
    pub head: String,
    /// The claim, the version of a page, or the page that was shown.
    pub id: String,
    /// Those that were ticked. A decision is about these, if there are any.
    pub ids: Vec<String>,
    /// What follows it in the queue.
    pub next: String,
    pub reason: String,
    pub text: String,
    pub kind: String,
    pub quote: String,
    pub anchor: String,
    pub section: String,
    pub allow_existing: bool,
    pub first_line: String,
    pub last_line: String,
}

impl Form {
    pub fn parse(body: &[u8]) -> Result<Self> {
        let form: Self = serde_html_form::from_bytes(body)
            .map_err(|cause| Error::usage("this form is not valid").cause(&cause))?;
        Ok(Self { text: form.text.replace("\r\n", "\n"), quote: form.quote.replace("\r\n", "\n"), ..form })
    }

    /// Returns this form if it is for one of these actions.
    pub fn of(&self, actions: &[Action]) -> Option<&Self> {
        self.action.is_some_and(|action| actions.contains(&action)).then_some(self)
    }
}
