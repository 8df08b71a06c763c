//! Finds what a redaction is to name, and what else has the same text.

use std::collections::{BTreeMap, BTreeSet};

use super::format::layout::{self, Role};
use super::format::{Anchor, Claim, ClaimId, Decision, MIN_ID_DIGITS, RedactedKind, Redaction, Review};
use super::policy::Owned;
use super::redacted::Redacted;
use super::{Knowledge, Standing};
use crate::codec::hex;
use crate::message::error::{Error, Result};

/// Shorter text is found in records that have nothing to do with it.
const MIN_SOUGHT_BYTES: usize = 12;

pub struct Target {
    pub kind: RedactedKind,
    /// An id, or a page's path.
    pub name: String,
    pub words: Option<String>,
    pub subject: Subject,
    /// For a review: the rejection, retirement or deferral that would go with it.
    pub decision: Option<Decision>,
    text: String,
    /// The forms of a claim that have other words.
    relatives: Vec<ClaimId>,
}

/// The claim or page whose owners may redact a target.
#[derive(Default)]
pub struct Subject {
    pub id: ClaimId,
    pub was_approved: bool,
    anchors: Vec<Anchor>,
    globs: Vec<String>,
}

impl Subject {
    pub fn owned(&self) -> Owned<'_> {
        Owned { anchors: &self.anchors, globs: &self.globs }
    }

    fn new(id: &ClaimId, was_approved: bool, Owned { anchors, globs }: Owned<'_>) -> Self {
        Self { id: id.clone(), was_approved, anchors: anchors.to_vec(), globs: globs.to_vec() }
    }
}

impl Target {
    /// For what cannot be read: it is broken, or gone already.
    fn bare(kind: RedactedKind, name: &str) -> Self {
        let (subject, relatives) = (Subject::default(), Vec::new());
        Self {
            kind,
            name: name.to_owned(),
            words: None,
            subject,
            decision: None,
            text: String::new(),
            relatives,
        }
    }
}

impl Knowledge<'_> {
    /// A claim comes with its other forms that have the same text.
    pub fn targets(&self, argument: &str) -> Result<Vec<Target>> {
        if let Some(file) = self.page_named(argument)? {
            return Ok(vec![self.page_target(&file)?]);
        }
        let (start, catalog) = (argument.trim().to_ascii_lowercase(), self.catalog);
        let is_meant =
            |&file: &_| start.len() >= MIN_ID_DIGITS && layout::id_in(catalog.path(file)).starts_with(&start);
        let records = catalog
            .files_of(layout::CLAIMS, Role::Claim)
            .chain(catalog.files_of(layout::REVIEWS, Role::Review));
        let found = BTreeMap::from_iter(
            records.filter(is_meant).map(|file| (layout::id_in(catalog.path(file)), file)),
        );
        let (id, file) = match (Vec::from_iter(found).as_slice(), catalog.redaction_starting(&start)) {
            (&[only], _) => only,
            ([], Some(Redaction { kind, target, words, .. })) => {
                return Ok(vec![Target { words, ..Target::bare(kind, &target) }]);
            }
            ([], None) => {
                return Err(Error::failure(format!("no claim, review or page is named `{argument}`"))
                    .hint(format!("give at least {MIN_ID_DIGITS} digits of an id from `git ctx claim list` or `git ctx claim show`, or a page's name with .md")));
            }
            (several, _) => {
                return Err(Error::failure(format!("`{argument}` is ambiguous"))
                    .candidates(several.iter().map(|(id, _)| (*id).to_owned()).collect())
                    .hint("give more digits"));
            }
        };
        Ok(match Role::of(catalog.path(file)) {
            Role::Claim => match catalog.claim(file) {
                Ok(claim) => self.claim_targets(&self.standing(claim)?)?,
                Err(_) => vec![Target::bare(RedactedKind::Claim, id)],
            },
            _ => match catalog.review(file) {
                Ok(review) => vec![self.review_target(review)?],
                Err(_) => vec![Target::bare(RedactedKind::Review, id)],
            },
        })
    }

    /// Names the files that stay and have the longest line of a target, and a claim's forms that have other words.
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
            let (text, name) = match Role::of(path) {
                Role::Claim => {
                    (catalog.claim(file).ok().map(|claim| claim.text), hex::short(layout::id_in(path)))
                }
                Role::Review => (
                    catalog.review(file).ok().map(|review| review.rationale),
                    hex::short(layout::id_in(path)),
                ),
                Role::Page => {
                    (self.page(path).map(|page| page.text.as_str().to_owned()), layout::page_name(path))
                }
                _ => continue,
            };
            others.extend(
                text.filter(|text| lines.iter().any(|line| text.contains(line))).map(|_| name.to_owned()),
            );
        }
        Ok(others)
    }

    fn claim_targets(&self, standing: &Standing) -> Result<Vec<Target>> {
        let (alike, other): (Vec<_>, Vec<_>) =
            self.forms(standing).into_iter().partition(|form| form.text == standing.claim.text);
        let target = |claim: Claim| {
            let was_approved = self.standing(claim.clone())?.reviews.was_approved();
            Ok(Target {
                words: Some(Redaction::words_of(&claim)),
                subject: Subject::new(&claim.id, was_approved, (&claim).into()),
                relatives: other.iter().map(|form| form.id.clone()).collect(),
                text: claim.text.clone(),
                ..Target::bare(RedactedKind::Claim, claim.id.as_str())
            })
        };
        alike.into_iter().map(target).collect()
    }

    fn review_target(&self, review: Review) -> Result<Target> {
        let claim = self.catalog.claim_with_id(&review.claim).unwrap_or_default();
        let reviews = self.reviews(&review.claim, (&claim).into())?;
        let decides = reviews.deciding().is_some_and(|event| event.review.id == review.id);
        Ok(Target {
            subject: Subject::new(
                &review.claim,
                reviews.was_approved() && review.decision != Decision::Comment,
                (&claim).into(),
            ),
            decision: Some(review.decision).filter(|&decision| decides && decision > Decision::Approve),
            text: review.rationale,
            ..Target::bare(RedactedKind::Review, &review.id)
        })
    }

    fn page_target(&self, file: &str) -> Result<Target> {
        self.require_page_in_history(file)?;
        let standing = self.page_standing(file)?;
        Ok(Target {
            subject: standing
                .map(|page| Subject::new(&page.id, page.reviews.was_approved(), page.owned()))
                .unwrap_or_default(),
            text: self.page(file).map(|page| page.text.as_str().to_owned()).unwrap_or_default(),
            ..Target::bare(RedactedKind::Page, file)
        })
    }
}
