//! The one error type. Causes and next steps are data, so that each front end can print them its own way.

use std::fmt;

use super::Audience;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The category of an error, which determines the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The request was well formed but could not be answered.
    Failure,
    /// The request itself is wrong, whatever the repository holds.
    Usage,
    /// Something that the request needs is not available locally, but may be available elsewhere or later.
    Unavailable,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// Lower-level reasons, outermost first.
    pub causes: Vec<String>,
    /// Values that the user may have meant.
    pub candidates: Vec<String>,
    /// What to do next.
    pub hint: Option<String>,
    /// The hint for clients of the full toolset and of the core toolset, if it differs.
    pub tool_hint: Option<Box<[String; 2]>>,
    /// Whether the missing item may just be uncommitted. The request knows whether it could see uncommitted files.
    pub may_be_uncommitted: bool,
}

impl Error {
    pub fn failure(message: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::Failure,
            message: message.into(),
            causes: Vec::new(),
            candidates: Vec::new(),
            hint: None,
            tool_hint: None,
            may_be_uncommitted: false,
        }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Usage, ..Self::failure(message) }
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Unavailable, ..Self::failure(message) }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self.tool_hint = None;
        self
    }

    /// Sets the MCP version of a hint that names a flag or a command.
    pub fn tool_hint(self, hint: &str) -> Self {
        self.tool_hints(hint, hint)
    }

    /// The same, where the two sets of tools differ.
    pub fn tool_hints(self, for_all_tools: &str, for_core_tools: &str) -> Self {
        Self { tool_hint: Some(Box::new([for_all_tools, for_core_tools].map(str::to_owned))), ..self }
    }

    pub fn worded_for(self, audience: Audience) -> Self {
        let [all, core] = self.tool_hint.map_or([None, None], |hints| hints.map(Some));
        Self { hint: audience.pick_each(None, all, core).or(self.hint), tool_hint: None, ..self }
    }

    /// Keeps an existing hint, which is closer to the cause.
    pub fn or_hint(self, hint: impl Into<String>) -> Self {
        if self.hint.is_some() { self } else { self.hint(hint) }
    }

    /// For something that may be missing only because it is not committed.
    pub fn hint_or_uncommitted(self, hint: &str) -> Self {
        Self { may_be_uncommitted: true, ..self.hint(hint) }
    }

    /// Appends to the existing hint.
    pub fn further_hint(self, advice: &str) -> Self {
        let hint = self.hint.iter().map(String::as_str).chain([advice]).collect::<Vec<_>>().join("; ");
        let tool_hint = self
            .tool_hint
            .as_ref()
            .map(|hints| Box::new(hints.each_ref().map(|hint| format!("{hint}; {advice}"))));
        Self { tool_hint, ..self.hint(hint) }
    }

    pub fn because(mut self, cause: impl Into<String>) -> Self {
        self.causes.push(cause.into());
        self
    }

    pub fn candidates(mut self, candidates: Vec<String>) -> Self {
        self.candidates = candidates;
        self
    }

    /// A one-line summary that fits in a code span. Git's errors have several lines, of which the first says what is
    /// wrong.
    pub fn one_line_summary(&self) -> String {
        Self { causes: self.causes.iter().take(1).cloned().collect(), ..self.clone() }
            .to_string()
            .replace('`', "'")
    }

    /// Records `cause` and everything behind it.
    pub fn cause(mut self, cause: &dyn std::error::Error) -> Self {
        let chain = std::iter::successors(Some(cause), |error| error.source());
        self.causes.extend(chain.map(ToString::to_string));
        self.causes.dedup();
        self
    }
}

/// All of it on one line.
impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.causes.iter().try_for_each(|cause| write!(formatter, ": {cause}"))?;
        if !self.candidates.is_empty() {
            write!(formatter, ": {}", self.candidates.join(", "))?;
        }
        self.hint.iter().try_for_each(|hint| write!(formatter, "; {hint}"))
    }
}

impl serde::Serialize for Error {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl std::error::Error for Error {}

/// Turns a library's error into ours, keeping it as the cause.
pub trait OrFail<T> {
    fn or_fail(self, message: impl FnOnce() -> String) -> Result<T>;
}

impl<T, E: std::error::Error> OrFail<T> for Result<T, E> {
    fn or_fail(self, message: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| Error::failure(message()).cause(&cause))
    }
}
