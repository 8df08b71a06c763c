//! Reads CodeDecay's memory and commands from its own files, and treats them like entries of `.ctx.yaml`.

use crate::code::Code;
use crate::codec::user_document::{Field, UnknownKeys, UserDocument};
use crate::extract::config::{Entry, EntryKind, Globs};
use crate::knowledge::Knowledge;
use crate::knowledge::format::Origin;
use crate::knowledge::import::{ImportedEntry, Memory};
use crate::message::error::{Error, Result};
use crate::message::quote::{code, shorten};
use crate::message::warning::{self, Warning};

const MEMORY: &str = ".codedecay/memory.json";
/// In the order in which CodeDecay looks.
const CONFIGS: [&str; 6] = [
    ".codedecay/config.yml",
    ".codedecay/config.yaml",
    ".codedecay/config.json",
    "codedecay.config.yml",
    "codedecay.config.yaml",
    "codedecay.config.json",
];

/// Another tool's file must not make a request fail, so a broken one only causes a warning.
pub fn codedecay_entries(
    source: &Code<'_>,
    knowledge: &Knowledge<'_>,
) -> Result<(Vec<Entry>, Option<Warning>)> {
    let view = source.graph()?.view;
    let config = CONFIGS.into_iter().find(|file| view.find(file).is_some());
    let (mut entries, mut unread) = (Vec::new(), None);
    for file in view.find(MEMORY).map(|_| MEMORY).into_iter().chain(config) {
        let Some(text) = source.text(file)?.filter(|text| !text.as_str().trim().is_empty()) else { continue };
        match if file == MEMORY {
            remembered(text.as_str(), knowledge, &source.reader.snapshot.time())
        } else {
            commands(file, text.as_str())
        } {
            Ok(read) => entries.extend(read),
            Err(error) => {
                let cause = Error { hint: None, ..error }.one_line_summary();
                unread = Some(
                    warning::Code::UnreadFile
                        .with_message(format!("Skipped: {}.", code(&shorten(&cause, 200)))),
                );
            }
        }
    }
    Ok((entries, unread))
}

/// Skips imported entries: they are claims, so the review gate decides whether agents get them. `now` is the commit's
/// time, so that results do not depend on the clock.
fn remembered(text: &str, knowledge: &Knowledge<'_>, now: &str) -> Result<Vec<Entry>> {
    let memory = Memory::parse(text, Origin::Agent, now)
        .map_err(|flaw| Error::failure(format!("{MEMORY} is broken")).because(flaw))?;
    let has_claims = knowledge.catalog.claims().next().is_some();
    let is_imported = |entry: &ImportedEntry| {
        has_claims
            && entry
                .ids()
                .filter_map(|id| knowledge.catalog.claim_with_id(&id))
                .any(|claim| knowledge.replaces_imported_text(claim))
    };
    let entry = |ImportedEntry { claim, .. }: ImportedEntry| {
        let first = claim.text.lines().next().unwrap_or_default();
        let name = first.split_once(": ").map_or(first, |(name, _)| name);
        let text = claim.text[name.len()..].trim_start_matches(':').trim().replace('\n', "; ");
        Entry {
            kind: EntryKind::Memory,
            name: name.to_owned(),
            text,
            paths: Globs::of_pathspecs(claim.paths),
            file: MEMORY,
        }
    };
    Ok(memory
        .entries
        .into_iter()
        .filter(|entry| !entry.is_proposed && !is_imported(entry))
        .map(entry)
        .collect())
}

fn commands(file: &'static str, text: &str) -> Result<Vec<Entry>> {
    let form = UserDocument::parse(file, text)?;
    let [commands, probes] = form.root().fields(["commands", "probes"], UnknownKeys::Allowed)?;
    let entry = |kind, name, text| Entry { kind, name, text, paths: Globs::default(), file };
    let mut entries = Vec::new();
    for (name, lines) in commands.iter().flat_map(Field::entries) {
        let lines: Vec<String> = lines.items().iter().filter_map(|line| line.text().ok()).collect();
        entries.extend((!lines.is_empty()).then(|| entry(EntryKind::Command, name, lines.join(" && "))));
    }
    for probe in probes.iter().flat_map(Field::items) {
        let [name, command] = probe.fields(["name", "command"], UnknownKeys::Allowed)?;
        entries.push(entry(
            EntryKind::Probe,
            probe.needs("name", name)?.text()?,
            probe.needs("command", command)?.text()?,
        ));
    }
    Ok(entries)
}
