//! Builds the warnings of a packet. Each asks the reader to act, so simply using up the budget is not a warning.

use super::allocator::{BudgetAllocator, DetailLevel};
use crate::context::attached_knowledge::{KnowledgeCounts, broken_warning};
use crate::context::criteria::missing_proof_warning;
use crate::context::expand::Expansion;
use crate::context::item::{Item, Prerequisite, Priority};
use crate::context::packet::Packet;
use crate::context::search::Search;
use crate::extract::{Role, Skip};
use crate::git::path;
use crate::index::FileId;
use crate::message::warning::{Code, LOCAL_MESSAGE_BYTES, Warning};

/// Those that do not depend on what is packed.
pub fn of_search(search: &Search<'_, '_>) -> Vec<Warning> {
    let input = search.input;
    let has_no_match = search.retrieved.files.is_empty() && input.has_words() && search.code.exists();
    let no_match = has_no_match.then(|| {
        Code::NoMatch.with_audience_message(|audience| {
            let filters =
                audience.pick(" within `--language` and `--path`", " within `language` and `paths`");
            format!("No file{} matches any task word.", if input.filter.is_empty() { "" } else { filters })
        })
    });
    let own = [
        no_match,
        skipped_files(search),
        broken_warning(search.knowledge),
        missing_proof_warning(&search.requirements),
    ];
    input
        .warnings
        .iter()
        .cloned()
        .chain(own.into_iter().flatten())
        .chain(search.graph.view.warnings())
        .collect()
}

/// Placeholders that reserve space for the warnings that must not affect what is packed: those about the state of this
/// clone, and about withheld claims.
pub fn reserved() -> [Warning; 3] {
    [
        Code::WorktreeDiffers.with_message(" ".repeat(LOCAL_MESSAGE_BYTES)),
        Warning::knowledge_behind(),
        KnowledgeCounts::longest_withheld_warning(),
    ]
}

/// Warnings about doubtful knowledge, and about requested or essential items that did not fit.
pub fn of_packet(
    search: &Search<'_, '_>,
    allocator: &BudgetAllocator<'_, '_>,
    packet: &Packet,
) -> Vec<Warning> {
    let (mut tally, mut refused) = (KnowledgeCounts::default(), 0);
    packet.notes.claims_to_recheck.iter().for_each(|claim| _ = tally.is_new(claim));
    for offer in allocator.refused().filter(|offer| offer.worth == Priority::Essential) {
        let is_about_place = matches!(offer.need, Prerequisite::Listed(node) if allocator.present[&node] == DetailLevel::Place);
        match &offer.item {
            Item::Claim(claim) if !is_about_place => refused += usize::from(tally.is_new(claim)),
            Item::Section(_) if !is_about_place => refused += 1,
            _ => {}
        }
    }
    let has_no_code = !search.ranking.matches.is_empty()
        && packet.docs.is_empty()
        && packet.matches().all(|code| code.place.is_some());
    let counts = [
        (refused, "Claims and sections omitted"),
        (packet.requirements.len() - packet.room.criteria, "Criteria only in JSON"),
    ];
    let counts =
        counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what}: {count}. "));
    let left_out: String =
        has_no_code.then(|| "No excerpt fits. ".to_owned()).into_iter().chain(counts).collect();
    let truncated = (!left_out.is_empty()).then(|| {
        Code::Truncated.with_audience_message(|audience| {
            format!(
                "{left_out}Raise {}.",
                audience.pick("`--budget` and `--max-nodes`", "`budget` and `maxNodes`")
            )
        })
    });
    tally.warnings(&packet.notes).into_iter().chain(truncated).chain(packet.notes.source_warning()).collect()
}

/// A location without an excerpt is only a guess, so withheld claims about it cause no warning.
pub fn of_withheld(expansion: &Expansion<'_>, allocator: &BudgetAllocator<'_, '_>) -> Option<Warning> {
    let mut tally = KnowledgeCounts::default();
    let close =
        expansion.withheld.iter().filter(|(node, _)| allocator.present.get(node) > Some(&DetailLevel::Place));
    close.for_each(|(_, related)| tally.note_withheld(related));
    tally.withheld_warning()
}

/// Warns about files that are not indexed, if they contain code or the task mentions their name.
fn skipped_files(search: &Search<'_, '_>) -> Option<Warning> {
    let (view, mentions) = (search.graph.view, &search.query.paths);
    let matters = |file: FileId, skip: Skip| {
        let (path, entry) = (view.path(file), view.file(file));
        let name = path::file_name(path);
        let is_spelled = mentions.iter().any(|mention| {
            path::file_name(mention.text) == name
                && (path.ends_with(mention.text) || mention.text.ends_with(path))
        });
        let is_in_title = || {
            matches!(entry.role, Role::Source | Role::Config)
                && search.terms().name_coverage(name.split('.').next().unwrap_or(name)).title == 1.0
        };
        let is_missing_code = skip == Skip::Missing && entry.format.is_program();
        !matches!(skip, Skip::Excluded | Skip::Submodule)
            && search.input.filter.accepts(path)
            && (is_missing_code || is_spelled || is_in_title())
    };
    let skipped = view.files().filter_map(|file| Some((file, view.file(file).status.skip()?)));
    let skipped = skipped.filter(|&(file, skip)| matters(file, skip));
    Warning::skipped_files(&Vec::from_iter(skipped.map(|(file, skip)| (view.path(file), skip.reason()))))
}
