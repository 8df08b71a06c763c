//! Reads CodeDecay's `memory.json`. Each entry becomes a claim.

use jsonc_parser::parse_to_serde_value;
use serde::Deserialize;
use serde_json::Value;

use super::folder::Folder;
use super::{Import, malformed};
use crate::bulk::AtMost;
use crate::error::Result;
use crate::extract::text::tidy;
use crate::form;
use crate::git::{PathFilter, path};
use crate::knowledge::format::{Claim, MAX_CLAIM_BYTES, Origin};
use crate::quote::size;

const MAX_VALUES: usize = 1_000_000;
/// Each array, with the kind of its claims.
const ARRAYS: [(&str, &str); 5] = [
    ("flows", "workflow"),
    ("commands", "command"),
    ("invariants", "invariant"),
    ("architecture", "architecture"),
    ("regressions", "regression"),
];

#[derive(Deserialize)]
#[serde(expecting = "an object with a name and a description")]
struct Entry {
    name: Option<String>,
    title: Option<String>,
    description: Option<String>,
    note: Option<String>,
    command: Option<String>,
    check: Option<String>,
    files: Option<Vec<String>>,
    areas: Option<Vec<String>>,
    checks: Option<Vec<String>>,
}

pub fn find(folder: &Folder) -> Option<String> {
    let named = folder.only.iter().filter(|name| name.to_ascii_lowercase().ends_with(".json")).cloned();
    named.chain(["memory.json", ".codedecay/memory.json"].map(str::to_owned)).find(|file| folder.has(file))
}

pub fn read(folder: &Folder, file: &str, origin: Origin) -> Result<Import> {
    parse(&folder.text(file)?, &folder.name(file), origin)
}

pub fn parse(text: &str, name: &str, origin: Origin) -> Result<Import> {
    let (text, options) = (form::as_typed(text), Default::default());
    let top: Value = parse_to_serde_value::<AtMost<MAX_VALUES>>(&text, &options)
        .and_then(|_| parse_to_serde_value(&text, &options))
        .map_err(|error| malformed(name, error.to_string()))?;
    if ARRAYS.iter().all(|(array, _)| top.get(array).is_none()) {
        let arrays = ARRAYS.map(|(array, _)| array).join(", ");
        return Err(malformed(name, format!("it has none of CodeDecay's arrays: {arrays}")));
    }
    let mut claims = Vec::new();
    for (array, kind) in ARRAYS {
        let entries = match &top[array] {
            Value::Null => continue,
            Value::Array(entries) => entries,
            _ => return Err(malformed(name, format!("`{array}` is not an array"))),
        };
        for (entry, number) in entries.iter().zip(1..) {
            let claim =
                Entry::deserialize(entry).map_err(|error| error.to_string()).and_then(Entry::into_claim);
            let claim =
                claim.map_err(|flaw| malformed(name, format!("entry {number} of `{array}`: {flaw}")))?;
            claims.push(Claim { kind: kind.to_owned(), origin, ..claim }.sealed());
        }
    }
    Ok(Import { kind: "codedecay", claims, ..Import::default() })
}

impl Entry {
    fn into_claim(self) -> Result<Claim, String> {
        let joined = |parts: Vec<String>, separator: &str| {
            let parts: Vec<String> =
                parts.iter().map(|part| tidy(part)).filter(|part| !part.is_empty()).collect();
            parts.join(separator)
        };
        let labelled =
            |label: &str, text: String| if text.is_empty() { text } else { format!("{label}: {text}") };
        let body = joined(self.description.into_iter().chain(self.note).collect(), "\n");
        let lines = vec![
            joined(self.name.into_iter().chain(self.title).chain([body]).collect(), ": "),
            labelled("Command", self.command.unwrap_or_default()),
            labelled("Checks", joined(self.checks.into_iter().flatten().chain(self.check).collect(), "; ")),
        ];
        let text = joined(lines, "\n");
        if text.is_empty() || text.len() > MAX_CLAIM_BYTES {
            return Err(format!("its text is empty, or over the limit of {}", size(MAX_CLAIM_BYTES)));
        }
        let text = joined(vec![text, labelled("Areas", joined(self.areas.unwrap_or_default(), ", "))], "\n");
        let files = self.files.unwrap_or_default();
        let plain = files.iter().map(|file| path::from_argument(&tidy(file).replace('\\', "/")));
        let paths =
            plain.collect::<Result<Vec<_>>>().and_then(|paths| PathFilter::new(&paths).map(|_| paths));
        Ok(Claim { text, paths: paths.map_err(|error| error.message)?, ..Claim::default() })
    }
}
