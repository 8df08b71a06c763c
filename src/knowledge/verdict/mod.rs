//! Decides whether an edit to cited code affects the claim or section that cites it.
//!
//! [`supporting`] finds the statements that the claim depends on. [`follow`] finds the current code, and [`alignment`] aligns
//! its statements with the old ones. [`edits`] then checks each pair, [`effects`] the code around them, and [`named`]
//! the constants and callees that they use. All of this is computed from the stored text when a claim is read.

mod alignment;
mod claim_terms;
mod doubt;
mod edits;
mod effects;
mod follow;
mod named;
mod supporting;

pub use claim_terms::ClaimTerms;
pub use doubt::{Cause, Doubt};
use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};
pub use supporting::lines_rested_on;

use super::format::Anchor;
use super::freshness::{AnchorMatch, CodeLocation, Freshness};
use crate::code::Code;
use crate::message::error::Result;

/// What a reader should do about a claim or a section, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Holds,
    Likely,
    Recheck,
    Violated,
}

/// What has happened to the lines of one anchor that a claim depends on.
#[derive(Clone, Default)]
pub struct AnchorCheck {
    pub doubt: Option<Doubt>,
    /// The symbol or file that has them now, if that differs from the anchor's current location.
    pub followed_to: Option<CodeLocation>,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether the verdict is doubtful: `recheck` or `violated`.
    pub fn is_doubtful(self) -> bool {
        self >= Self::Recheck
    }
}

/// `code` is `None` if the anchor's source is not available.
pub fn trace(
    code: Option<&Code<'_>>,
    anchor: &Anchor,
    placement: &AnchorMatch,
    wording: &ClaimTerms<'_>,
) -> Result<AnchorCheck> {
    let Some(code) = code.filter(|_| placement.freshness != Freshness::Unknown) else {
        return Ok(Doubt::about(Cause::Unknown, &anchor.path, "its code is not in this clone").into());
    };
    let mut trace = follow::trace(code, anchor, placement, wording)?;
    if trace.doubt.is_none() {
        let places = placement.current.iter().chain(&trace.followed_to);
        trace.doubt = named::edited(code, anchor, &Vec::from_iter(places), wording)?;
    }
    Ok(trace)
}

impl From<Doubt> for AnchorCheck {
    fn from(doubt: Doubt) -> Self {
        Self { doubt: Some(doubt), followed_to: None }
    }
}
