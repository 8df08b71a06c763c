//! Builds the command-line arguments for the MCP server's entry in a client's settings, in any file format.

use crate::agent::clients::Server;

pub const SERVER_NAME: &str = "git-ctx";
pub const PROGRAM: &str = "git-ctx";
const FOLLOW: &str = "--follow";
const TOOLS: &str = "--tools";

/// What to install for a client.
#[derive(Clone, Copy)]
pub struct Setup {
    pub follows: bool,
    pub with_skill: bool,
    /// With hooks, the server has the core tools.
    pub with_hooks: bool,
}

impl Setup {
    pub const WHOLE: Self = Self { follows: true, with_skill: true, with_hooks: true };

    /// Keeps any flags that the user has added to the entry.
    pub(super) fn arguments(self, server: &Server, old: Vec<String>) -> Vec<String> {
        let usual = server
            .folder
            .into_iter()
            .flat_map(|folder| ["-C", folder])
            .chain(["mcp", "serve"])
            .map(str::to_owned);
        let mut new: Vec<String> = if old.iter().any(|word| word == "serve") { old } else { usual.collect() };
        // `mcp install` must not stop a server that `agent install` set up from seeing the agent's edits.
        let follows = self.follows || without_toolset(&new).is_some();
        if new.iter().any(|word| word == FOLLOW) != follows {
            new.retain(|word| word != FOLLOW);
            new.extend(follows.then(|| FOLLOW.to_owned()));
        }
        if self.with_hooks && without_toolset(&new).is_none() {
            new.extend([TOOLS, "core"].map(str::to_owned));
        }
        new
    }
}

/// `None` if the arguments name no toolset, like those that `mcp install` writes.
pub fn without_toolset(arguments: &[String]) -> Option<Vec<String>> {
    let at = arguments.iter().position(|word| word.split('=').next() == Some(TOOLS))?;
    let rest = arguments.iter().skip(at + if arguments[at] == TOOLS { 2 } else { 1 });
    Some(arguments[..at].iter().chain(rest).cloned().collect())
}
