//! A large knowledge base about the repository's own symbols, written as an export by the rules of docs/format.md.

use std::fs;
use std::io;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::scratch::OURS;

/// Makes the benchmark write the export, and do nothing else.
pub const FLAG: &str = "--write-export";
/// So many of the claims are left out, and are added with an assertion.
pub const ASSERTIONS: usize = 200;
pub const PAGES: usize = 1_000;
const SECTIONS_PER_PAGE: usize = 3;
const SENTENCES_PER_SECTION: usize = 10;
/// One claim in so many awaits review, and one in so many is stale.
const WITHHELD_EVERY: usize = 10;
const STALE_EVERY: usize = 19;
const MAX_STORED_BYTES: usize = 64 << 10;

/// Is about the checkout in the current directory. Prints the ids of some symbols, one on each line.
pub fn write_export(folder: &Path, claims: usize) -> io::Result<()> {
    let search =
        Command::new(OURS).args(["symbols", "search", "e", "--limit=1000000", "--format=json"]).output()?;
    let symbols: Value = serde_json::from_slice(&search.stdout)?;
    let commit = symbols["pins"]["source_commit"].as_str().unwrap_or_default();
    let all = symbols["symbols"].as_array().into_iter().flatten();
    let mut symbols: Vec<&Value> = all.filter(|symbol| !field(symbol, "path").contains("test")).collect();
    symbols.sort_by_key(|symbol| digest(field(symbol, "id")));
    if symbols.is_empty() {
        return Err(io::Error::other("the repository has no symbols outside its tests"));
    }
    let symbol = |number: usize| symbols[number % symbols.len()];
    let functions = symbols.iter().filter(|symbol| ["function", "method"].contains(&field(symbol, "kind")));
    functions.take(2 * ASSERTIONS).for_each(|function| println!("{}", field(function, "id")));
    let write = |file: String, text: String| {
        let file = folder.join(file);
        fs::create_dir_all(file.parent().unwrap_or(folder)).and_then(|()| fs::write(file, text))
    };
    write("manifest.yaml".to_owned(), "git-ctx-bundle: 1\n".to_owned())?;

    for number in 0..claims.saturating_sub(ASSERTIONS) {
        let anchor = anchor(commit, symbol(number), number % STALE_EVERY == 0)?;
        let (kind, tier) = if number % WITHHELD_EVERY == 0 { ("invariant", 4) } else { ("note", 3) };
        let text = format!("Note {number}: {}", sentence(symbol(number)));
        let own = [("text", &*text), ("kind", kind), ("tier", &tier.to_string()), ("origin", "agent")];
        let own = own.map(|(name, value)| encoded(name, value)).concat();
        let of_anchor = ["source", "path", "symbol", "sha256"]
            .map(|name| encoded(&format!("anchor.{name}"), field(&anchor, name)));
        let id = digest(&format!("git-ctx claim 1\n{own}{}", of_anchor.concat()));
        let claim = json!({"id": id, "text": text, "kind": kind, "tier": tier, "origin": "agent", "anchors": [anchor]});
        write(format!("claims/{}/{id}.yaml", &id[..2]), claim.to_string())?;
    }

    let mut structure = json!({});
    for page in 0..PAGES {
        let (name, mut text) = (format!("area-{}/page-{page}.md", page % 20), format!("# Page {page}\n"));
        for section in page * SECTIONS_PER_PAGE..(page + 1) * SECTIONS_PER_PAGE {
            let sentences: Vec<String> =
                (section..section + SENTENCES_PER_SECTION).map(|number| sentence(symbol(number))).collect();
            text += &format!(
                "\n<!-- context:section id=\"s{section}\" -->\n{}\n<!-- /context:section -->\n",
                sentences.join("\n")
            );
            structure["pages"][&name]["sections"][format!("s{section}")]["anchors"] =
                json!([anchor(commit, symbol(section), false)?]);
        }
        write(format!("knowledge/{name}"), text)?;
    }
    write("knowledge/structure.yaml".to_owned(), structure.to_string())
}

fn anchor(commit: &str, symbol: &Value, is_stale: bool) -> io::Result<Value> {
    let [start, end] = ["start_line", "end_line"].map(|key| symbol[key].as_u64().unwrap_or(1) as usize);
    let file = fs::read(field(symbol, "path"))?;
    let mut text: String = String::from_utf8_lossy(&file)
        .lines()
        .take(end)
        .skip(start - 1)
        .flat_map(|line| [line, "\n"])
        .collect();
    text += if is_stale { "since_removed()\n" } else { "" };
    Ok(json!({
        "source": "self", "commit": commit, "path": symbol["path"], "start_line": start, "end_line": end,
        "symbol": symbol["id"], "sha256": digest(&text), "text": Some(text).filter(|text| text.len() <= MAX_STORED_BYTES),
    }))
}

/// In the code's own words, so that tasks match claims and pages as often as they match code.
fn sentence(symbol: &Value) -> String {
    format!("{} {}", field(symbol, "signature"), field(symbol, "doc"))
        .replace(['`', '<'], " ")
        .trim()
        .to_owned()
}

fn encoded(name: &str, value: &str) -> String {
    format!("{name} {}\n{value}\n", value.len())
}

fn field<'v>(object: &'v Value, key: &str) -> &'v str {
    object[key].as_str().unwrap_or_default()
}

fn digest(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}
