//! Suggests a new location in the current code for a stale anchor.

use std::collections::BTreeMap;

use super::anchor_text::{AnchorText, holders_of_longest_terms};
use super::copies::{is_placed_as_copy, without_copies};
use super::similarity::BagOfWords;
use super::{AnchorMatch, CodeLocation};
use crate::code::Code;
use crate::extract::text::names_in;
use crate::index::FileId;
use crate::knowledge::format::documents::own_name;
use crate::knowledge::format::{Anchor, Target};
use crate::message::error::Result;

/// The minimum similarity for a symbol to count as the renamed one: in the same file, and in another.
const RENAMED_SIMILARITY: [f32; 2] = [0.6, 0.75];
/// The margin by which the best candidate must beat the second best.
const CLEAR_LEAD: f32 = 0.1;
/// The minimum similarity for lines to count as the edited ones.
const EDITED_SIMILARITY: f32 = 0.4;
const SEARCHED_FILES: usize = 12;

/// `None` if no candidate is clearly the new location of the cited code.
pub fn suggest_location(
    code: &Code<'_>,
    anchor: &Anchor,
    placement: &AnchorMatch,
) -> Result<Option<CodeLocation>> {
    let cited = AnchorText::new(code, anchor);
    match (anchor.target(), &placement.current) {
        (_, current) if !placement.freshness.is_stale() => Ok(current.clone()),
        (Target::Lines { .. }, Some(region)) => edited_lines(code, &cited, region, EDITED_SIMILARITY),
        (Target::Lines { .. }, None) => {
            let mut found = Vec::new();
            for (path, least) in near_files(code, &cited)? {
                found.extend(edited_lines(
                    code,
                    &cited,
                    &CodeLocation::new(&path, 1..=u32::MAX),
                    least.max(0.75),
                )?);
            }
            Ok(found.pop().filter(|_| found.is_empty()))
        }
        (_, Some(current)) => Ok(Some(current.clone())),
        (target, None) => renamed(code, &cited, target.symbol()),
    }
}

fn edited_lines(
    code: &Code<'_>,
    cited: &AnchorText<'_>,
    region: &CodeLocation,
    least: f32,
) -> Result<Option<CodeLocation>> {
    let Some((old, file)) = cited.text().zip(code.text(&region.path)?) else { return Ok(None) };
    let best = BagOfWords::of(old).best_window(&file, &region.lines(), &cited.anchor.lines());
    Ok(best
        .filter(|(_, similarity)| *similarity >= least)
        .map(|(lines, _)| CodeLocation::new(&region.path, lines)))
}

/// The symbols or files that may be the cited one after a rename or a move, most similar first.
pub fn lookalikes(code: &Code<'_>, anchor: &Anchor, least: f32) -> Result<Vec<(f32, CodeLocation)>> {
    let scored = scored(code, &AnchorText::new(code, anchor), anchor.target().symbol(), |_| least)?;
    Ok(scored.into_iter().rev().map(|(similarity, _, place)| (similarity, place)).collect())
}

/// The symbol, or without `local` the file, that is the cited one under another name.
fn renamed(code: &Code<'_>, cited: &AnchorText<'_>, local: Option<&str>) -> Result<Option<CodeLocation>> {
    let mut scored = scored(code, cited, local, |least| least - CLEAR_LEAD)?;
    let best = scored.pop().filter(|(similarity, least, _)| {
        // When many similar siblings were renamed together, only one has exactly the same words.
        let lead = if *similarity == 1.0 { f32::EPSILON } else { CLEAR_LEAD };
        similarity >= least && scored.last().is_none_or(|(next, ..)| similarity - next >= lead)
    });
    Ok(best.map(|(.., place)| place))
}

/// Each candidate with its similarity and the threshold for a clear match, least similar first. `floor` gives the
/// threshold for being listed.
fn scored(
    code: &Code<'_>,
    cited: &AnchorText<'_>,
    local: Option<&str>,
    floor: impl Fn(f32) -> f32,
) -> Result<Vec<(f32, f32, CodeLocation)>> {
    let (graph, anchor) = (code.graph()?, cited.anchor);
    let old = BagOfWords::of(cited.text().unwrap_or_default()).without(local.map_or("", own_name));
    let mut scored = Vec::new();
    for (path, least) in near_files(code, cited)? {
        let Some((file, text)) = graph.view.find(&path).zip(code.text(&path)?) else { continue };
        let before = code.text_as_of(&anchor.commit, &path);
        if local.is_none() && before.is_none() {
            let place = CodeLocation { symbol: Some(path.clone()), ..CodeLocation::new(&path, text.all()) };
            scored.push((old.similarity(&BagOfWords::of(text.as_str())), least, place));
        }
        for symbol in graph.symbols_in(file).filter(|_| local.is_some()) {
            let (name, lines) = (graph.name(symbol), graph.lines(symbol));
            let similarity = old.similarity(&BagOfWords::of(text.get(&lines)).without(name));
            // A symbol that already had its current name is a neighbour and not the renamed symbol, however similar.
            let is_new =
                || before.as_ref().is_none_or(|before| names_in(before.as_str()).all(|word| word != name));
            if similarity >= floor(least) && (Some(name) == local.map(own_name) || is_new()) {
                scored.push((similarity, least, CodeLocation::of_symbol(graph, symbol, lines)));
            }
        }
    }
    scored.sort_by(|one, other| one.0.total_cmp(&other.0));
    Ok(scored)
}

/// The anchor's own file and the files with most of its rare terms, each with the similarity required there.
fn near_files(code: &Code<'_>, cited: &AnchorText<'_>) -> Result<Vec<(String, f32)>> {
    let view = code.graph()?.view;
    let mut votes: BTreeMap<FileId, f32> = BTreeMap::new();
    for holders in holders_of_longest_terms(view, cited.text().unwrap_or_default()) {
        holders.iter().for_each(|&file| *votes.entry(file).or_default() += 1.0 / holders.len() as f32);
    }
    let is_other =
        |file| view.path(file) != cited.anchor.path && !is_placed_as_copy(view, cited.anchor, file);
    let mut others: Vec<_> = votes.into_iter().filter(|(file, _)| is_other(*file)).collect();
    others.sort_by(|one, other| other.1.total_cmp(&one.1));
    let others = others.into_iter().take(SEARCHED_FILES).map(|(file, _)| file).collect();
    let others = without_copies(code, cited.anchor, others)?.into_iter();
    let others = others.map(|file| (view.path(file).to_owned(), RENAMED_SIMILARITY[1]));
    Ok([(cited.anchor.path.clone(), RENAMED_SIMILARITY[0])].into_iter().chain(others).collect())
}
