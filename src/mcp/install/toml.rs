//! Edits settings in TOML, keeping their comments and layout.

use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::{Client, PROGRAM, SERVER_NAME};
use crate::codec::bulk;

/// `arguments` makes the server's new ones of its old ones.
pub fn edited(
    client: &Client,
    text: &str,
    arguments: impl Fn(Vec<String>) -> Vec<String>,
) -> Result<String, String> {
    bulk::check_toml(text)?;
    let mut document: DocumentMut =
        text.parse().map_err(|error: toml_edit::TomlError| error.to_string().trim_end().to_owned())?;
    let new_table = || {
        let mut table = Table::new();
        table.set_implicit(true);
        Item::Table(table)
    };
    let no_table = |what: &str| format!("{what} is not a table");
    let servers = document.entry(client.key).or_insert_with(new_table);
    let empty = if servers.is_inline_table() { value(toml_edit::InlineTable::new()) } else { new_table() };
    let servers = servers.as_table_like_mut().ok_or_else(|| no_table(client.key))?;
    let server = servers
        .entry(SERVER_NAME)
        .or_insert(empty)
        .as_table_like_mut()
        .ok_or_else(|| no_table(SERVER_NAME))?;
    if server.contains_key("url") {
        return Err(format!("it already has a remote server named {SERVER_NAME}"));
    }
    server.entry("command").or_insert(value(PROGRAM));
    let words = server.get("args").and_then(Item::as_array).into_iter().flatten();
    let old: Vec<String> = words.filter_map(|word| word.as_str().map(str::to_owned)).collect();
    let new = arguments(old.clone());
    if new != old {
        server.insert("args", value(Array::from_iter(new)));
    }
    let written = document.to_string();
    Ok(if text.contains("\r\n") { written.replace("\r\n", "\n").replace('\n', "\r\n") } else { written })
}
