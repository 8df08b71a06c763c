//! Writes and removes pages, and sets the anchors of their sections.

use clap::{ArgGroup, Args};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::page_reviews::after_writing;
use super::pages::{PageSummary, diagnostics, malformed_warning, summary};
use super::request::{Operation, OperationKind};
use super::writing::{MessageArgs, OriginArgs, Writer, unchanged};
use super::{Answer, OWN_SOURCE, PinnedRepo, Reviewer};
pub use crate::knowledge::format::layout::MAX_PAGE_BYTES;
use crate::knowledge::format::layout::{self, STRUCTURE};
use crate::knowledge::format::structure::Structure;
use crate::knowledge::format::{Anchor, Decision, Origin, Review};
use crate::knowledge::pages::Page;
use crate::knowledge::{AnchorRecord, Knowledge, KnowledgeEdit, KnowledgeStore};
use crate::message::error::{Error, Result};

#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
pub struct Target {
    /// The page's path, with or without the prefix knowledge/
    pub page: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub why: MessageArgs,
    #[command(flatten)]
    #[serde(flatten)]
    pub origin_args: OriginArgs,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Put {
    #[serde(flatten)]
    pub target: Target,
    pub text: String,
    /// Whether to fail if the page has changed since the pinned knowledge commit.
    #[serde(default)]
    pub is_edit: bool,
}

/// Set the code that a section of a page cites
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[command(
    after_help = "Example:\n  git ctx page cite payouts/retries.md limits --on Payout.retry --on config.toml:4-9"
)]
#[command(group(ArgGroup::new("what").required(true).args(["anchors", "reconfirm", "clear"])))]
pub struct Cite {
    #[command(flatten)]
    #[serde(flatten)]
    pub target: Target,
    /// The id in the section's marker
    pub section: String,
    /// A symbol, file or line range (PATH:A-B) to cite. Replaces the section's anchors in the same source
    #[arg(long = "on", value_name = "ANCHOR", num_args = 1..)]
    #[serde(default)]
    pub anchors: Vec<String>,
    /// Keep the section's existing anchors, and add the new ones
    #[arg(long, conflicts_with_all = ["reconfirm", "clear"])]
    #[serde(default)]
    pub add: bool,
    /// State that the section is still true, and move its stale or doubtful anchors to the current code
    #[arg(long)]
    #[serde(default)]
    pub reconfirm: bool,
    /// Remove all of the section's anchors
    #[arg(long)]
    #[serde(default)]
    pub clear: bool,
}

/// Remove a page and its anchors
#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = "Example:\n  git ctx page rm payouts/retries.md")]
pub struct Remove {
    #[command(flatten)]
    #[serde(flatten)]
    pub target: Target,
    #[command(flatten)]
    #[serde(flatten)]
    pub reviewer: Reviewer,
}

#[derive(Serialize)]
pub struct Stored {
    pub page: PageSummary,
}

#[derive(Serialize)]
pub struct Cited {
    pub page: String,
    pub section: String,
    pub references: Vec<AnchorRecord>,
}

#[derive(Serialize)]
pub struct Removed {
    pub removed: String,
}

/// A page's path, and its text if it has any yet.
pub fn draft(repo: &PinnedRepo<'_>, page: &str) -> Result<(String, Option<String>)> {
    let file = layout::page(page)?;
    let text = repo.store()?.text(&file)?;
    Ok((file, text))
}

impl super::Request for Put {
    fn access(&self) -> OperationKind {
        OperationKind::Write
    }
}

impl Operation for Put {
    type Response = Stored;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Stored>> {
        let writer = self.target.origin_args.writer(repo);
        let why = self.target.why.message.as_deref();
        let page = &self.target.page;
        let (file, old) = draft(repo, page).or_else(|_| Ok::<_, Error>((layout::page(page)?, None)))?;
        if self.text.trim().is_empty() {
            return Err(Error::failure(format!("the text for `{file}` is empty, and nothing was written"))
                .hint("`git ctx page rm` removes a page"));
        }
        writer.screen().check("the page", &self.text)?;
        if file == STRUCTURE {
            let malformed = |flaw| {
                Error::failure(format!("the text for `{file}` is malformed, and nothing was written"))
                    .because(flaw)
            };
            Structure::parse_whole(&self.text).map_err(malformed)?;
        }
        let verb = if old.is_some() { "Update" } else { "Add" };
        let message = writer.message(&format!("{verb} page {}", layout::page_name(&file)), why)?;
        // An unreadable policy must fail the command before the write, not after it.
        repo.policy()?;
        let (after, is_new) = repo.write(|store| {
            if !store.has(&file)? {
                let refusal = store.refuse_redacted(&file, &format!("`{file}`"));
                refusal.map_err(|error| error.hint("give the page another name"))?;
            }
            if self.is_edit && store.text(&file)? != old {
                return Err(Error::failure(format!(
                    "`{file}` was changed while you edited it, and nothing was written"
                )));
            }
            let mut change = KnowledgeEdit::new(&message);
            change.put(&file, self.text.as_str());
            if file == STRUCTURE {
                change.decide(layout::page_name(&file), None);
            }
            Ok(change)
        })?;
        let (after, waiting) = after_writing(after, writer, std::slice::from_ref(&file))?;
        let page = Page::new(&file, self.text.to_owned());
        let flaws = after.with_knowledge(|knowledge| Ok(diagnostics(knowledge, &page)))?;
        Ok(after.answer(
            Stored { page: summary(&page) },
            [unchanged(is_new, "The page already has this text"), malformed_warning(&flaws), waiting],
        ))
    }
}

impl super::Request for Cite {
    fn access(&self) -> OperationKind {
        OperationKind::Write
    }

    fn paths_mut(&mut self) -> Vec<&mut String> {
        self.anchors.iter_mut().collect()
    }
}

impl Operation for Cite {
    type Response = Cited;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Cited>> {
        let writer = self.target.origin_args.writer(repo);
        let why = self.target.why.message.as_deref();
        let page = &self.target.page;
        let section = &crate::extract::text::unescaped(&self.section);
        let file = layout::page(page)?;
        let name = layout::page_name(&file);
        let (anchors, outdated) = if self.clear {
            Default::default()
        } else if self.reconfirm {
            repo.with_knowledge(|knowledge| reconfirmed(repo, knowledge, writer, name, section))?
        } else {
            (repo.with_sources(|opened| writer.anchors(repo, opened.code, &self.anchors))?, Vec::new())
        };
        // Setting anchors does not mean that the person has read the page, so it must not approve a withheld page.
        let was_admitted =
            repo.policy()?.is_none() || repo.with_knowledge(|knowledge| knowledge.allows_page(&file))?;
        let citer = writer.with_origin(if was_admitted { writer.origin } else { Origin::Agent });
        let replaces = !(self.add || self.reconfirm || self.clear);
        let message = writer.message(&format!("Set the anchors of section {section} of page {name}"), why)?;
        let (after, is_new) = repo.write(|store| {
            let (mut structure, mut change) = (store.structure()?, KnowledgeEdit::new(&message));
            change.decide(name, Some(section));
            let old = structure.clone();
            if self.clear && structure.remove(name, Some(section)) {
                change.put_structure(&structure);
                return Ok(change);
            }
            require_section(store, &file, section)?;
            // Remove the outdated anchors first, since one may be replaced by the same text at a later commit.
            structure.cite(name, section, &[], |known| outdated.contains(known));
            let is_read = |source: &str| {
                source == repo.pins.source
                    || (repo.pins.source == OWN_SOURCE && store.own_names().has(source))
            };
            structure.cite(name, section, &anchors, |known| replaces && is_read(&known.source));
            if structure != old && !anchors.is_empty() {
                change.put_structure(&structure);
            }
            Ok(change)
        })?;
        let (after, waiting) = after_writing(after, citer, std::slice::from_ref(&file))?;
        let references = after.with_knowledge(|knowledge| {
            knowledge.references(&knowledge.catalog.citations_of(name, section).anchors)
        })?;
        let cited = Cited { page: file.clone(), section: section.to_owned(), references };
        Ok(after.answer(cited, [unchanged(is_new, "The section already has these anchors"), waiting]))
    }
}

impl super::Request for Remove {
    fn access(&self) -> OperationKind {
        OperationKind::Write
    }
}

impl Operation for Remove {
    type Response = Removed;

    fn run(&self, repo: &PinnedRepo<'_>) -> Result<Answer<Removed>> {
        let writer = self.target.origin_args.writer(repo);
        let why = self.target.why.message.as_deref();
        let page = &self.target.page;
        let file = layout::page(page)?;
        let message = writer.message(&format!("Remove page {}", layout::page_name(&file)), why)?;
        let retirement = self.retirement(repo, writer, &file)?;
        let (after, _) = repo.write(|store| {
            if !store.has(&file)? {
                Page::open(store, &file)?;
            }
            let mut change = KnowledgeEdit::new(&message);
            retirement.iter().try_for_each(|review| change.add_review(review))?;
            change.remove(&file);
            change.decide(layout::page_name(&file), None);
            if file != STRUCTURE {
                let mut structure = store.structure()?;
                if structure.remove(layout::page_name(&file), None) {
                    change.put_structure(&structure);
                }
            }
            Ok(change)
        })?;
        Ok(after.answer(Removed { removed: file }, []))
    }
}

impl Remove {
    /// Removing an approved page retires it, and needs the same authority. Empty for any other page.
    fn retirement(&self, repo: &PinnedRepo<'_>, writer: Writer, file: &str) -> Result<Vec<Review>> {
        if repo.policy()?.is_none() {
            return Ok(Vec::new());
        }
        let why = self.target.why.message.as_deref().unwrap_or("The page was removed");
        let decider = self.reviewer.decider(repo, writer, why)?;
        let draft = repo.with_knowledge(|knowledge| {
            let approved = knowledge.page_state(file)?.filter(|page| page.reviews.is_approved());
            // An edit would otherwise be a way to remove an approved page in two steps.
            decider.may_withdraw(!knowledge.reviews_of_page(file)?.is_empty())?;
            approved
                .map(|page| decider.draft(knowledge, &page.id, page.owned(), Decision::Retire))
                .transpose()
        })?;
        decider.finish(repo, Vec::from_iter(draft))
    }
}

/// The section's new anchors, and the ones that they replace.
fn reconfirmed(
    repo: &PinnedRepo<'_>,
    knowledge: &Knowledge<'_>,
    writer: Writer,
    page: &str,
    section: &str,
) -> Result<(Vec<Anchor>, Vec<Anchor>)> {
    let cited = knowledge.section(page, section)?;
    let (old, assessment) = (&cited.entry.citations.anchors, knowledge.assess_section(&cited)?);
    let new = knowledge.reanchored(old, &cited.placements, &assessment, writer.anchoring(repo))?.map_err(
        |lost| {
            Error::failure(format!(
                "cannot determine where `{}` is now, and nothing was written",
                lost.label()
            ))
            .hint("give all of the section's anchors with --on")
        },
    )?;
    let without = |own: &[Anchor], other: &[Anchor]| {
        own.iter().filter(|anchor| !other.contains(anchor)).cloned().collect()
    };
    Ok((without(&new, old), without(old, &new)))
}

fn require_section(store: &KnowledgeStore, file: &str, section: &str) -> Result<()> {
    let page = Page::open(store, file)?;
    if page.has_section(section) {
        return Ok(());
    }
    let ids: Vec<String> = page.outline.sections.iter().map(|section| section.id.clone()).collect();
    let lead = if ids.is_empty() { "" } else { "; its sections are" };
    let error = Error::failure(format!("`{file}` has no section `{section}`{lead}")).candidates(ids);
    Err(Error { causes: page.outline.flaws, ..error }.hint(format!(
        "put its text between <!-- context:section id=\"{section}\" --> and <!-- /context:section -->"
    )))
}
