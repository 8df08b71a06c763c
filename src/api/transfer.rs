//! Imports knowledge from files, and exports a bundle as files.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pages::malformed_warning;
use super::request::{Access, Operation};
use super::writing::{Authorship, Why, unchanged};
use super::{Answer, Reading};
use crate::git::EntryKind;
use crate::knowledge::Change;
use crate::knowledge::format::REVIEWED_TIER;
use crate::knowledge::format::layout::{self, Role};
use crate::knowledge::import::{self, Remembered};
use crate::message::error::{Error, OrFail, Result};
use crate::message::quote::count;
use crate::message::warning::{Code, Warning};
use crate::sync::Counts;

pub const MAX_INPUT_BYTES: usize = layout::MAX_FILE_BYTES;

/// Bring in an export, a folder of Markdown, Cursor's .mdc rules, a Context workspace, or CodeDecay's memory.json
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = "Example:\n  git ctx import ../wiki")]
pub struct Import {
    /// A folder or a file; - is a memory.json on stdin
    pub path: PathBuf,
    /// That of a `memory.json`, in place of the path.
    #[arg(skip)]
    pub text: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub why: Why,
    #[command(flatten)]
    #[serde(flatten)]
    pub authorship: Authorship,
}

/// Write all knowledge as plain files, withheld claims too
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[command(after_help = "Example:\n  git ctx export ../knowledge-backup")]
pub struct Export {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
}

/// How `import` and `export` spell [`Counts`] in JSON.
#[derive(Serialize)]
#[serde(remote = "Counts")]
struct Written {
    claims: usize,
    reviews: usize,
    pages: usize,
    sources: usize,
    #[serde(rename = "others")]
    other_files: usize,
}

#[derive(Serialize)]
pub struct Imported {
    /// `export`, `markdown`, `rules`, `context-workspace` or `codedecay`.
    pub input: &'static str,
    #[serde(with = "Written")]
    pub written: Counts,
    /// The pages and registrations that were there in another form, which the ref's history keeps.
    pub replaced: Vec<String>,
}

#[derive(Serialize)]
pub struct Exported {
    pub directory: String,
    #[serde(with = "Written")]
    pub written: Counts,
}

impl super::Request for Import {
    fn access(&self) -> Access {
        Access::Write
    }
}

impl Operation for Import {
    type Response = Imported;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<Imported>> {
        let writer = self.authorship.writer(reading);
        let mut import = match &self.text {
            None => import::Import::read(reading.repository, &self.path, writer.origin, writer.screen())?,
            Some(text) => {
                import::Import::of_memory(reading.repository, text, writer.origin, writer.screen())?
            }
        };
        if !import.rules.is_empty() {
            let known = reading.with_both_at_hand(|opened| {
                let known = import
                    .rules
                    .iter()
                    .filter(|rule| import::is_imported(opened.knowledge.catalog, &rule.claim.text));
                Ok(BTreeSet::from_iter(known.map(|rule| rule.claim.id.clone())))
            })?;
            import.rules.retain(|rule| !known.contains(&rule.claim.id));
        }
        let message =
            writer.message(&format!("Import knowledge ({})", import.kind), self.why.message.as_deref())?;
        let mut imported = Imported { input: import.kind, written: Counts::default(), replaced: Vec::new() };
        let (after, is_new) = reading.write(|bundle| {
            let mut change = Change::new(&message);
            import.apply(bundle, &mut change)?;
            let is_replaced = |path: &&str| {
                matches!(Role::of(path), Role::Page | Role::Source) && bundle.has(path).unwrap_or(false)
            };
            imported.replaced = change.paths().filter(is_replaced).map(str::to_owned).collect();
            imported.written = Counts::of(change.paths());
            Ok(change)
        })?;
        let withheld =
            import.memory.entries.iter().filter(|entry| is_new && entry.claim.tier >= REVIEWED_TIER).count();
        let withheld = (withheld > 0).then(|| {
            Code::ReviewRequired.says(format!(
                "Until a person approves with `git ctx review`, agents do not get {}.",
                count(withheld, "Tier 4 claim")
            ))
        });
        let withdrawn = withdrawn_warning(&after, &import.memory.withdrawn)?;
        Ok(after.answer(
            imported,
            [
                unchanged(is_new, "All of it is there already"),
                withheld,
                malformed_warning(&import.flaws),
                withdrawn,
            ],
        ))
    }
}

/// Only a person can retire the claim that an earlier import has made of such an event.
fn withdrawn_warning(reading: &Reading<'_>, events: &[Remembered]) -> Result<Option<Warning>> {
    if events.is_empty() {
        return Ok(None);
    }
    let live = reading.with_both_at_hand(|opened| {
        let ids: BTreeSet<_> = events.iter().flat_map(Remembered::ids).collect();
        let all = opened.knowledge.all_standings()?;
        let live = all.iter().filter(|standing| standing.is_live() && ids.contains(&standing.claim.id));
        Ok(Vec::from_iter(live.map(|standing| standing.claim.id.short().to_owned())).join(" "))
    })?;
    let advice = if live.is_empty() {
        live
    } else {
        format!(" An earlier import has some: run `git ctx claim retire {live} -m WHY`.")
    };
    let events = count(events.len(), "learning event");
    Ok(Some(
        Code::Withdrawn
            .says(format!("Left out {events} as rejected, superseded, expired or revoked.{advice}")),
    ))
}

impl super::Request for Export {
    fn access(&self) -> Access {
        Access::ReadKnowledge
    }
}

impl Operation for Export {
    type Response = Exported;

    fn run(&self, reading: &Reading<'_>) -> Result<Answer<Exported>> {
        let directory = self.folder.as_path();
        let bundle = reading.bundle()?;
        if bundle.commit.is_none() {
            return Err(Error::failure("there is no knowledge to export")
                .hint("`git ctx claim add` and `git ctx page put` make some"));
        }
        if fs::read_dir(directory).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(Error::failure(format!(
                "{} is not empty, and nothing was written",
                directory.display()
            ))
            .hint("name a new folder, or empty this one"));
        }
        let mut files = bundle.reader.files("")?;
        files.retain(|entry| entry.kind == EntryKind::File);
        files.iter().try_for_each(|entry| layout::check_path(&entry.path))?;
        // Without its manifest, an export that is cut short would be read as source.
        files.sort_by_key(|entry| entry.path != crate::git::MANIFEST);
        for entry in &files {
            let (file, bytes) = (directory.join(&entry.path), bundle.bytes_of(entry)?);
            let written =
                fs::create_dir_all(file.parent().unwrap_or(directory)).and_then(|()| fs::write(&file, bytes));
            written.or_fail(|| format!("cannot write {}", file.display()))?;
        }
        let written = Counts::of(files.iter().map(|entry| entry.path.as_str()));
        Ok(reading.answer(Exported { directory: directory.display().to_string(), written }, []))
    }
}
