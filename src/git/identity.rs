//! The user's name, email address and current time, as git would record them in a commit.

use super::{Repository, binary};
use crate::message::error::{Error, Result};

pub struct Identity {
    /// As in `Name <address>`.
    pub name: String,
    /// The present moment, in RFC 3339 form.
    pub time: String,
}

impl Repository {
    pub fn identity(&self) -> Result<Identity> {
        let line = self.git(&["var", "GIT_AUTHOR_IDENT"]).reply()?.map_err(|said| no_identity(&said))?;
        let line = String::from_utf8_lossy(&line);
        let (name, time) = line.trim().split_at(line.rfind('>').map_or(0, |end| end + 1));
        Ok(Identity { name: name.to_owned(), time: rfc_3339(time.trim()) })
    }
}

pub(super) fn no_identity(said: &str) -> Error {
    binary::refusal("git does not know who you are", said.lines().last().unwrap_or_default())
        .hint("set user.name and user.email with `git config`")
}

/// Takes git's own form: seconds and an offset.
pub(super) fn rfc_3339(raw: &str) -> String {
    let time = gix::date::parse_header(raw).unwrap_or_default();
    time.format_or_unix(gix::date::time::format::ISO8601_STRICT)
}
