//! Imports CodeDecay's `memory.json`. Each entry, and each learning event that still applies, becomes a claim.

use std::collections::BTreeSet;

use jsonc_parser::parse_to_serde_value;
use serde::Deserialize;
use serde_json::Value;

use crate::codec::size_limits::ValueCounter;
use crate::codec::user_document;
use crate::extract::text::tidy;
use crate::git::{PathFilter, path};
use crate::knowledge::format::{Claim, ClaimId, FormatError, MAX_CLAIM_BYTES, Origin, REVIEWED_TIER};
use crate::message::quote::size;

const MAX_VALUES: usize = 1_000_000;
const EVENTS: &str = "learningEvents";
/// Each array, with the kind of its claims.
const ARRAYS: [(&str, &str); 6] = [
    ("flows", "workflow"),
    ("commands", "command"),
    ("invariants", "invariant"),
    ("architecture", "architecture"),
    ("regressions", "regression"),
    (EVENTS, "note"),
];

#[derive(Default)]
pub struct Memory {
    pub entries: Vec<ImportedEntry>,
    /// The learning events that were rejected, superseded or revoked, or have expired.
    pub withdrawn: Vec<ImportedEntry>,
}

pub struct ImportedEntry {
    pub claim: Claim,
    /// Whether it is a learning event that nobody has approved.
    pub is_proposed: bool,
    /// The claim's text without its severity, which is how the first release imported it.
    earlier_text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with a name and a description")]
struct Entry {
    name: Option<String>,
    title: Option<String>,
    description: Option<String>,
    note: Option<String>,
    command: Option<String>,
    check: Option<String>,
    checks: Option<Vec<String>>,
    severity: Option<String>,
    files: Option<Vec<String>>,
    areas: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with a title and a summary")]
struct Event {
    id: Option<String>,
    supersedes: Option<Vec<String>>,
    kind: Option<String>,
    title: Option<String>,
    summary: Option<String>,
    invariant: Option<String>,
    proof_recipe: Option<String>,
    scope: Option<Scope>,
    review_status: Option<String>,
    expires_at: Option<String>,
}

#[derive(Default, Deserialize)]
struct Scope {
    files: Option<Vec<String>>,
    areas: Option<Vec<String>>,
    symbols: Option<Vec<String>>,
}

impl Memory {
    /// Events expire by `now`, in RFC 3339 form.
    pub fn parse(text: &str, origin: Origin, now: &str) -> Result<Self, FormatError> {
        let (text, options) = (user_document::as_typed(text), Default::default());
        let top: Value = parse_to_serde_value::<ValueCounter<MAX_VALUES>>(&text, &options)
            .and_then(|_| parse_to_serde_value(&text, &options))
            .map_err(|error| error.to_string())?;
        if ARRAYS.iter().all(|(array, _)| top.get(array).is_none()) {
            return Err(format!(
                "it has none of CodeDecay's arrays: {}",
                ARRAYS.map(|(array, _)| array).join(", ")
            ));
        }
        let mut memory = Self::default();
        for (array, kind) in ARRAYS {
            let values = match &top[array] {
                Value::Null => continue,
                Value::Array(values) => values,
                _ => return Err(format!("`{array}` is not an array")),
            };
            let blank = Claim { kind: kind.to_owned(), origin, ..Claim::default() };
            let flawed = |number: usize, flaw: String| format!("entry {number} of `{array}`: {flaw}");
            let mut events = Vec::new();
            for (value, number) in values.iter().zip(1..) {
                let unreadable = |error: serde_json::Error| flawed(number, error.to_string());
                if array == EVENTS {
                    events.push(Event::deserialize(value).map_err(unreadable)?);
                } else {
                    let entry = Entry::deserialize(value).map_err(unreadable)?;
                    memory
                        .entries
                        .push(entry.remembered(blank.clone()).map_err(|flaw| flawed(number, flaw))?);
                }
            }
            let approved = events.iter().filter(|event| event.is_approved());
            let superseded: BTreeSet<String> =
                approved.flat_map(|event| event.supersedes.clone()).flatten().collect();
            for (event, number) in events.into_iter().zip(1..) {
                let list =
                    if event.stands(&superseded, now) { &mut memory.entries } else { &mut memory.withdrawn };
                list.push(event.remembered(blank.clone()).map_err(|flaw| flawed(number, flaw))?);
            }
        }
        Ok(memory)
    }
}

impl ImportedEntry {
    pub(super) fn new(text: String, files: Option<Vec<String>>, blank: Claim) -> Result<Self, FormatError> {
        let files = files.unwrap_or_default();
        let plain = files.iter().map(|file| path::from_argument(&tidy(file).replace('\\', "/")));
        let paths =
            plain.collect::<Result<Vec<_>, _>>().and_then(|paths| PathFilter::new(&paths).map(|_| paths));
        let claim =
            Claim { text: text.clone(), paths: paths.map_err(|error| error.message)?, ..blank }.sealed();
        Ok(Self { claim, is_proposed: false, earlier_text: text })
    }

    /// The ids that an earlier import may have given it. The same text must not count as new because of who ran that
    /// import, or whether the entry was approved then.
    pub fn ids(&self) -> impl Iterator<Item = ClaimId> {
        let forms = [(&self.claim.text, 0), (&self.claim.text, REVIEWED_TIER), (&self.earlier_text, 0)];
        [Origin::Human, Origin::Agent].into_iter().flat_map(move |origin| {
            forms.map(|(text, tier)| {
                Claim { origin, tier, text: text.clone(), ..self.claim.clone() }.sealed().id
            })
        })
    }
}

impl Entry {
    fn remembered(self, blank: Claim) -> Result<ImportedEntry, FormatError> {
        let body = joined(self.description.into_iter().chain(self.note), "\n");
        let statement = checked([
            joined(self.name.into_iter().chain(self.title).chain([body]), ": "),
            labelled("Command", self.command, ""),
            labelled("Checks", self.checks.into_iter().flatten().chain(self.check), "; "),
        ])?;
        let earlier_text =
            joined([statement, labelled("Areas", self.areas.into_iter().flatten(), ", ")], "\n");
        let text = joined([earlier_text.clone(), labelled("Severity", self.severity, "")], "\n");
        Ok(ImportedEntry { earlier_text, ..ImportedEntry::new(text, self.files, blank)? })
    }
}

impl Event {
    fn is_approved(&self) -> bool {
        self.review_status.as_deref() == Some("approved")
    }

    fn stands(&self, superseded: &BTreeSet<String>, now: &str) -> bool {
        let day = |time: &str| time.split('T').next().map(str::to_owned);
        !matches!(self.review_status.as_deref(), Some("rejected" | "superseded" | "expired" | "revoked"))
            && self.id.as_ref().is_none_or(|id| !superseded.contains(id))
            && self.expires_at.as_ref().is_none_or(|end| day(end) >= day(now))
    }

    fn remembered(self, blank: Claim) -> Result<ImportedEntry, FormatError> {
        let is_proposed = !self.is_approved();
        let kind = match self.kind.as_deref() {
            _ if self.invariant.is_some() => "invariant",
            Some("confirmed-regression" | "verified-repair" | "incident") => "regression",
            Some("architecture-decision") => "architecture",
            Some("proof-recipe") => "command",
            _ => &blank.kind,
        };
        let scope = self.scope.unwrap_or_default();
        let statement = checked([
            joined(self.title.into_iter().chain(self.summary), ": "),
            labelled("Invariant", self.invariant, ""),
            labelled("Proof", self.proof_recipe, ""),
        ])?;
        let about = [
            labelled("Event", self.kind, ""),
            labelled("Symbols", scope.symbols.into_iter().flatten(), ", "),
            labelled("Areas", scope.areas.into_iter().flatten(), ", "),
            labelled("Expires", self.expires_at, ""),
        ];
        let blank =
            Claim { kind: kind.to_owned(), tier: if is_proposed { REVIEWED_TIER } else { 0 }, ..blank };
        let remembered =
            ImportedEntry::new(joined([statement].into_iter().chain(about), "\n"), scope.files, blank)?;
        Ok(ImportedEntry { is_proposed, ..remembered })
    }
}

fn checked(lines: [String; 3]) -> Result<String, FormatError> {
    let text = Some(joined(lines, "\n")).filter(|text| (1..=MAX_CLAIM_BYTES).contains(&text.len()));
    text.ok_or_else(|| format!("its text is empty, or over the limit of {}", size(MAX_CLAIM_BYTES)))
}

fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    let parts: Vec<String> =
        parts.into_iter().map(|part| tidy(&part)).filter(|part| !part.is_empty()).collect();
    parts.join(separator)
}

/// Empty without any part.
fn labelled(label: &str, parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    let text = joined(parts, separator);
    if text.is_empty() { text } else { format!("{label}: {text}") }
}
