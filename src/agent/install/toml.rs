//! Edits a client's TOML settings, keeping comments and layout. Errors are strings that the caller uses as the cause.

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use super::entry::{PROGRAM, SERVER_NAME, Setup, without_toolset};
use crate::agent::clients::Server;
use crate::codec::size_limits;

/// Codex passes a server only the listed environment variables, plus a few such as `HOME` and `PATH`.
const VARIABLES_KEY: &str = "env_vars";
const VARIABLES: [&str; 3] = ["CONTEXT_QUERY_ACCESS_MODE", "SSH_AUTH_SOCK", "XDG_CACHE_HOME"];

pub fn with_server(server: &Server, text: &str, setup: Setup) -> Result<String, String> {
    edited(text, |document| {
        let new_table = || {
            let mut table = Table::new();
            table.set_implicit(true);
            Item::Table(table)
        };
        let no_table = |what: &str| format!("{what} is not a table");
        let servers = document.entry(server.key).or_insert_with(new_table);
        let empty =
            if servers.is_inline_table() { value(toml_edit::InlineTable::new()) } else { new_table() };
        let servers = servers.as_table_like_mut().ok_or_else(|| no_table(server.key))?;
        let entry = servers
            .entry(SERVER_NAME)
            .or_insert(empty)
            .as_table_like_mut()
            .ok_or_else(|| no_table(SERVER_NAME))?;
        if entry.contains_key("url") {
            return Err(format!("it already has a remote server named {SERVER_NAME}"));
        }
        entry.entry("command").or_insert(value(PROGRAM));
        let new = setup.arguments(server, arguments(entry));
        if new != arguments(entry) {
            entry.insert("args", value(Array::from_iter(new)));
        }
        if setup.with_hooks {
            entry.entry(VARIABLES_KEY).or_insert(value(Array::from_iter(VARIABLES)));
        }
        Ok(())
    })
}

/// An entry with the user's own settings is kept, and gets all tools.
pub fn without_server(server: &Server, text: &str) -> Result<String, String> {
    edited(text, |document| {
        let Some(servers) = document.get_mut(server.key).and_then(Item::as_table_like_mut) else {
            return Ok(());
        };
        let Some(item) = servers.get_mut(SERVER_NAME) else { return Ok(()) };
        // The comments above a table belong to it, and would go with it.
        let above = item
            .as_table()
            .and_then(|table| table.decor().prefix()?.as_str())
            .unwrap_or_default()
            .trim_end()
            .to_owned();
        let Some(entry) = item.as_table_like_mut() else { return Ok(()) };
        let Some(others) = without_toolset(&arguments(entry)) else { return Ok(()) };
        let has_own_keys = entry.iter().any(|(key, _)| !["command", "args", VARIABLES_KEY].contains(&key));
        if has_own_keys || entry.get("command").and_then(Item::as_str) != Some(PROGRAM) {
            entry.insert("args", value(Array::from_iter(others)));
            return Ok(());
        }
        servers.remove(SERVER_NAME);
        if !above.is_empty() {
            document.set_trailing(format!("{above}\n{}", document.trailing().as_str().unwrap_or_default()));
        }
        Ok(())
    })
}

fn edited(text: &str, edit: impl FnOnce(&mut DocumentMut) -> Result<(), String>) -> Result<String, String> {
    size_limits::check_toml(text)?;
    let mut document: DocumentMut =
        text.parse().map_err(|error: toml_edit::TomlError| error.to_string().trim_end().to_owned())?;
    let unedited = document.to_string();
    edit(&mut document)?;
    Ok(match document.to_string() {
        written if written == unedited => text.to_owned(),
        written if text.contains("\r\n") => written.replace("\r\n", "\n").replace('\n', "\r\n"),
        written => written,
    })
}

fn arguments(entry: &dyn TableLike) -> Vec<String> {
    let words = entry.get("args").and_then(Item::as_array).into_iter().flatten();
    words.filter_map(|word| word.as_str().map(str::to_owned)).collect()
}
