//! Plans a redaction: finds its targets, the decisions that must survive it, and other records with the same text.

use std::collections::{BTreeMap, BTreeSet};

use super::format::layout::{self, Role};
use super::format::{Claim, ClaimId, Decision, MIN_ID_DIGITS, Origin, RedactedKind, Review, Tombstone};
use super::policy::OwnerGroups;
use super::redacted_files::Redacted;
use super::{ClaimState, Knowledge};
use crate::codec::hex;
use crate::index::FileId;
use crate::message::error::{Error, Result};

/// Shorter text would match unrelated records.
const MIN_SOUGHT_BYTES: usize = 12;

pub struct Target {
    pub kind: RedactedKind,
    /// An id, or a page's path.
    pub name: String,
    pub words: Option<String>,
    pub subject: Subject,
    /// The decisions to record again, so that removing the target does not give a withheld claim back to agents.
    pub decisions: Vec<(Subject, Decision)>,
    text: String,
    /// The versions of a claim that have different text.
    relatives: Vec<ClaimId>,
}

/// A claim or a version of a page, with what is needed to record a decision on it.
#[derive(Clone, Default)]
pub struct Subject {
    pub id: ClaimId,
    /// Whether a person's decision is at stake.
    pub takes_person: bool,
    pub owners: OwnerGroups,
}

impl Target {
    fn new(kind: RedactedKind, name: &str) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            words: None,
            subject: Subject { takes_person: true, ..Subject::default() },
            decisions: Vec::new(),
            text: String::new(),
            relatives: Vec::new(),
        }
    }
}

impl Knowledge<'_> {
    /// A claim includes its other versions that have the same text, and a page includes its reviews.
    pub fn targets(&self, argument: &str) -> Result<Vec<Target>> {
        if let Some(file) = self.page_named(argument)? {
            return self.page_targets(&file);
        }
        let catalog = self.catalog;
        let Some(file) = self.record_starting(argument)? else {
            let Tombstone { kind, target, words, .. } = catalog.redaction_starting(argument).ok_or_else(|| {
                Error::failure(format!("no claim, review or page is named `{argument}`")).hint(format!(
                    "give at least {MIN_ID_DIGITS} digits of an id from `git ctx claim list` or `git ctx claim show`, or a page's name with .md"
                ))
            })?;
            return Ok(vec![Target { words, subject: Subject::default(), ..Target::new(kind, &target) }]);
        };
        let id = layout::id_in(catalog.path(file));
        Ok(match Role::of(catalog.path(file)) {
            Role::Claim => match catalog.claim(file) {
                Ok(claim) => self.claim_targets(&self.claim_state(claim)?)?,
                Err(_) => vec![Target::new(RedactedKind::Claim, id)],
            },
            _ => match catalog.review(file) {
                Ok(review) => vec![self.review_target(review)?],
                Err(_) => vec![Target::new(RedactedKind::Review, id)],
            },
        })
    }

    /// Lists the remaining files that contain the longest line of a target, and a claim's versions that have different
    /// text.
    pub fn others_with_text(&self, targets: &BTreeMap<String, Target>) -> Result<BTreeSet<String>> {
        let redacted = Redacted::of_names(targets.values().map(|target| (target.kind, target.name.clone())));
        let lines = targets
            .values()
            .filter_map(|target| target.text.lines().map(str::trim).max_by_key(|line| line.len()));
        let lines = BTreeSet::from_iter(lines.filter(|line| line.len() >= MIN_SOUGHT_BYTES));
        let relatives = targets.values().flat_map(|target| &target.relatives);
        let mut others = BTreeSet::from_iter(
            relatives.filter(|id| !targets.contains_key(id.as_str())).map(|id| id.short().to_owned()),
        );
        let catalog = self.catalog;
        for file in catalog.files_below("").into_iter().filter(|&file| !redacted.covers(catalog.path(file))) {
            let path = catalog.path(file);
            let text = match Role::of(path) {
                Role::Claim => catalog.claim(file).ok().map(|claim| claim.text),
                Role::Review => catalog.review(file).ok().map(|review| review.rationale),
                _ => self.page(path).map(|page| page.text.as_str().to_owned()),
            };
            let name = if Role::of(path).is_record() {
                hex::short(layout::id_in(path))
            } else {
                layout::page_name(path)
            };
            others.extend(
                text.filter(|text| lines.iter().any(|line| text.contains(line))).map(|_| name.to_owned()),
            );
        }
        Ok(others)
    }

    /// The file of the claim or the review whose id has this prefix.
    fn record_starting(&self, argument: &str) -> Result<Option<FileId>> {
        let (start, catalog) = (argument.trim().to_ascii_lowercase(), self.catalog);
        let records = catalog
            .files_of(layout::CLAIMS, Role::Claim)
            .chain(catalog.files_of(layout::REVIEWS, Role::Review));
        let by_id = records.map(|file| (layout::id_in(catalog.path(file)), file));
        let found = BTreeMap::from_iter(
            by_id.filter(|(id, _)| start.len() >= MIN_ID_DIGITS && id.starts_with(&start)),
        );
        if found.len() > 1 {
            let ids = found.keys().map(|id| (*id).to_owned()).collect();
            return Err(Error::failure(format!("`{argument}` is ambiguous"))
                .candidates(ids)
                .hint("give more digits"));
        }
        Ok(found.into_values().next())
    }

    fn claim_targets(&self, state: &ClaimState) -> Result<Vec<Target>> {
        let named = &state.claim;
        if named.origin == Origin::Mined && self.still_mined(named)?.is_some() {
            return Err(Error::failure(format!(
                "claim {} is mined from the code, which still has its text",
                named.id.short()
            ))
            .hint("remove the text from the code first, or redact one of its reviews"));
        }
        let (alike, other): (Vec<_>, Vec<_>) =
            self.claim_versions(state).into_iter().partition(|form| form.text == named.text);
        let target = |claim: &Claim| {
            Ok(Target {
                words: Some(Tombstone::words_of(claim)),
                subject: self.subject(claim)?,
                decisions: self.cut_off(claim, &alike)?,
                relatives: other.iter().map(|form| form.id.clone()).collect(),
                text: claim.text.clone(),
                ..Target::new(RedactedKind::Claim, claim.id.as_str())
            })
        };
        alike.iter().map(target).collect()
    }

    /// A retirement for each earlier version of `claim` that a later version replaces, since only `claim` links the
    /// two.
    fn cut_off(&self, claim: &Claim, going: &[Claim]) -> Result<Vec<(Subject, Decision)>> {
        let stays = |id: &ClaimId| going.iter().all(|gone| gone.id != *id);
        let (later, mut retired) = (self.claim_state(claim.clone())?.descendants, Vec::new());
        for ancestor in self.ancestors(claim).filter(|ancestor| stays(&ancestor.id)) {
            let earlier = self.claim_state(ancestor)?;
            if !earlier.is_rejected_or_retired()
                && later.iter().any(|successor| stays(&successor.claim.id) && successor.can_replace(&earlier))
            {
                retired.push((self.subject(&earlier.claim)?, Decision::Retire));
            }
        }
        Ok(retired)
    }

    fn subject(&self, claim: &Claim) -> Result<Subject> {
        let takes_person = self.claim_state(claim.clone())?.reviews.was_decided();
        Ok(Subject { id: claim.id.clone(), takes_person, owners: self.owners(claim.into())? })
    }

    fn review_target(&self, review: Review) -> Result<Target> {
        let claim = self.catalog.claim_with_id(&review.claim).unwrap_or_default();
        let pages = if claim.id == review.claim { Vec::new() } else { self.page_states()? };
        let owned =
            pages.iter().find(|page| page.id == review.claim).map_or((&claim).into(), |page| page.owned());
        let reviews = self.reviews(&review.claim, owned)?;
        let decides = reviews.deciding().is_some_and(|event| event.review.id == review.id);
        let takes_person = reviews.was_decided() && review.decision != Decision::Comment;
        let subject = Subject { id: review.claim, takes_person, owners: self.owners(owned)? };
        Ok(Target {
            decisions: Vec::from_iter(
                (decides && review.decision > Decision::Approve).then(|| (subject.clone(), review.decision)),
            ),
            subject,
            text: review.rationale,
            ..Target::new(RedactedKind::Review, &review.id)
        })
    }

    /// Any version of a page may have been approved, so this always needs a person.
    fn page_targets(&self, file: &str) -> Result<Vec<Target>> {
        self.require_page_in_history(file)?;
        let mut page = Target::new(RedactedKind::Page, file);
        page.text = self.page(file).map(|page| page.text.as_str().to_owned()).unwrap_or_default();
        if let Some(state) = self.page_state(file)? {
            page.subject.owners = self.owners(state.owned())?;
        }
        let reviews = self
            .reviews_of_page(file)?
            .into_iter()
            .map(|review| Target::new(RedactedKind::Review, layout::id_in(review)));
        Ok(reviews.chain([page]).collect())
    }
}
