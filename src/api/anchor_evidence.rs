//! The code that an anchor cites, and how it has changed, so that a person can judge the claim.

use serde::Serialize;

use crate::git::hunks;
use crate::knowledge::format::{Anchor, Target};
use crate::knowledge::freshness::{AnchorMatch, suggest_location};
use crate::knowledge::{Knowledge, cited_text};
use crate::message::error::Result;

#[derive(Serialize)]
pub struct AnchorEvidence {
    /// The text as it was cited. `None` if this clone lacks it.
    pub text: Option<String>,
    /// For a stale anchor: where its code seems to be now, as `--on` takes it.
    pub suggestion: Option<String>,
    /// From the cited text to the suggested one, or else to the symbol that held it.
    pub diff: Option<String>,
}

/// One for each anchor.
pub(super) fn of_all(
    knowledge: &Knowledge<'_>,
    anchors: &[Anchor],
    placements: &[AnchorMatch],
) -> Result<Vec<AnchorEvidence>> {
    anchors.iter().zip(placements).map(|(anchor, placement)| of(knowledge, anchor, placement)).collect()
}

pub(super) fn of(
    knowledge: &Knowledge<'_>,
    anchor: &Anchor,
    placement: &AnchorMatch,
) -> Result<AnchorEvidence> {
    let Some(code) = knowledge.code_at(anchor) else {
        return Ok(AnchorEvidence { text: anchor.text.clone(), suggestion: None, diff: None });
    };
    let text_at = |place: Option<&crate::knowledge::freshness::CodeLocation>| -> Result<Option<String>> {
        let Some(place) = place else { return Ok(None) };
        Ok(code.text(&place.path)?.map(|file| file.get(&place.lines()).to_owned()))
    };
    if !placement.freshness.is_stale() {
        // A mined claim has no hash, and its file may be uncommitted.
        let declared =
            placement.current.as_ref().and_then(|place| code.as_declared(&place.path, &place.lines()));
        let as_cited = declared.or_else(|| anchor.sha256.as_ref().and_then(|_| cited_text(code, anchor)));
        let text = as_cited.map_or_else(|| text_at(placement.current.as_ref()), |text| Ok(Some(text)))?;
        return Ok(AnchorEvidence { text, suggestion: None, diff: None });
    }
    let (text, place) = (cited_text(code, anchor), suggest_location(code, anchor, placement)?);
    let new = text_at(place.as_ref().or(placement.current.as_ref()))?;
    let suggestion = place.map(|place| match (anchor.target(), place.symbol) {
        (Target::File | Target::Symbol(_), Some(id)) => id,
        _ => format!("{}:{}-{}", place.path, place.start_line, place.end_line),
    });
    let diff = text.as_ref().zip(new.as_ref()).map(|(old, new)| hunks(old, new));
    Ok(AnchorEvidence { text, suggestion, diff })
}
