//! Settings that a service and its clients share: the endpoint, and the token from the environment.

pub use crate::git::SERVICE_TOKEN_VARIABLE as TOKEN_VARIABLE;
use crate::message::error::{Error, Result};

pub const ENDPOINT: &str = "/mcp";

/// `None` if it is unset or blank. The value is trimmed, since one that was read from a file often ends in a newline.
pub(super) fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?.to_string_lossy().trim().to_owned();
    Some(value).filter(|value| !value.is_empty())
}

pub fn token() -> Result<Option<String>> {
    let token = variable(TOKEN_VARIABLE);
    if token.as_ref().is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic())) {
        return Err(Error::usage(format!(
            "{TOKEN_VARIABLE} has a character that is not allowed in an HTTP header"
        ))
        .hint("use only ASCII letters, digits and punctuation"));
    }
    Ok(token)
}
