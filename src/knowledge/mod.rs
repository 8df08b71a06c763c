//! The knowledge base: claims, reviews, pages and sources, and the state of each at one commit of the code.
//!
//! [`format`] defines what is stored, and [`KnowledgeStore`] reads and writes it. A [`Knowledge`] evaluates one knowledge
//! commit against the code that it is given. Freshness, verdicts and status are always computed, never stored.

mod about_code;
mod affected_claims;
pub mod anchor_builder;
mod applicability;
pub mod assertion;
mod cited_code;
mod claim_state;
mod compute_verdict;
pub mod findings;
pub mod format;
pub mod freshness;
mod gate;
mod impact;
pub mod import;
mod lexer;
mod links;
mod lookup;
pub mod mined;
mod page_state;
pub mod pages;
pub mod policy;
pub mod proposals;
mod record_index;
mod records;
pub mod redacted_files;
pub mod redaction_targets;
mod rejections;
pub mod related_claims;
mod reviews;
mod secrets;
mod self_aliases;
pub mod sources;
mod statements;
mod store;
mod successors;
pub mod verdict;
mod verdict_details;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use about_code::KnowledgeAboutCode;
pub use cited_code::cited_text;
pub use claim_state::{ClaimState, GateResult, Status};
use format::{Anchor, Claim, ClaimId, OWN_SOURCE, Tombstone, documents, layout};
use freshness::AnchorMatch;
pub use gate::AllowedClaim;
use links::Host;
pub use lookup::CodeTarget;
pub use page_state::PageState;
use policy::{Ownership, Policy};
use proposals::Proposals;
pub use record_index::{BrokenFile, RecordIndex};
pub use records::{AnchorRecord, ClaimRecord, TrustClass, ViolationRecord};
pub use reviews::CheckedReview;
use rustc_hash::FxHashMap;
pub use secrets::SecretScanner;
pub use store::{KnowledgeEdit, KnowledgeStore};
pub use verdict::Verdict;
pub use verdict_details::VerdictDetails;

use crate::code::{Code, Codebases};
use crate::git::Repository;
use crate::index::SourceId;
use crate::message::error::Result;

/// One knowledge commit, evaluated against one commit of one source. Other sources are read at their registered
/// commits.
pub struct Knowledge<'i> {
    pub store: &'i KnowledgeStore,
    /// The stored records, and the proposals in the code.
    pub catalog: RecordIndex<'i>,
    pub proposals: Rc<Proposals>,
    policy: Option<&'i Policy>,
    ownership: Option<Rc<Ownership<'i>>>,
    /// A single source: the root, in a multi-source request.
    code: &'i Code<'i>,
    joined: &'i Code<'i>,
    /// The same knowledge, evaluated against each other source of a multi-source request.
    of_others: Vec<OnceCell<Box<Self>>>,
    codebases: &'i Codebases<'i>,
    /// `None` for a source that is not available locally.
    other_code: RefCell<FxHashMap<String, Option<&'i Code<'i>>>>,
    /// `None` for a source that cannot be linked to.
    hosts: RefCell<FxHashMap<String, Option<Host>>>,
    version: RefCell<FxHashMap<ClaimId, Rc<claim_state::ClaimVersion>>>,
    /// By the key of their text.
    rejections: RefCell<FxHashMap<String, Rc<Rejections>>>,
    orphans: OnceCell<Vec<lookup::Tagged>>,
    namesakes: RefCell<FxHashMap<String, Rc<lookup::AnchorsByName>>>,
}

type Rejections = Vec<(Claim, CheckedReview)>;

impl<'i> Knowledge<'i> {
    /// Builds or updates the index of the knowledge base first, if needed.
    pub fn open(
        codebases: &'i Codebases<'i>,
        store: &'i KnowledgeStore,
        code: &'i Code<'i>,
        policy: Option<&'i Policy>,
    ) -> Result<Self> {
        let (view, stored) =
            (|files| codebases.indexer.view(files, &documents::EXTRACTOR), &store.reader.snapshot);
        let mut catalog = RecordIndex(store.commit.map(|_| view(stored)).transpose()?);
        let counts = |tombstone: Tombstone| policy.is_none_or(|policy| policy.refuses(&tombstone).is_none());
        let is_known = |id: &ClaimId| {
            catalog.find(&layout::claim(id)).is_some() || catalog.redactions(id.as_str()).any(counts)
        };
        let proposals = codebases.own.as_ref().map(|own| Proposals::read(&own.reader(), is_known));
        let proposals = proposals.transpose()?.unwrap_or_default();
        if !proposals.claims.is_empty() {
            catalog = RecordIndex(Some(view(&stored.store_with(proposals.files())?)?));
        }
        let ownership =
            policy.map(|policy| Ownership::of(policy, codebases, store.own_names())).transpose()?.flatten();
        Ok(Self {
            catalog,
            proposals: Rc::new(proposals),
            policy,
            ownership: ownership.map(Rc::new),
            ..Self::without_records(codebases, store, code)
        })
    }

    /// Loads the registered sources, but no claims or pages. Its cost does not grow with the knowledge base.
    pub fn without_records(
        codebases: &'i Codebases<'i>,
        store: &'i KnowledgeStore,
        code: &'i Code<'i>,
    ) -> Self {
        Self {
            store,
            catalog: RecordIndex(None),
            proposals: Rc::default(),
            policy: None,
            ownership: None,
            code: code.part(SourceId::ROOT),
            joined: code,
            of_others: code.reader.snapshot.others.iter().map(|_| OnceCell::new()).collect(),
            codebases,
            other_code: RefCell::default(),
            hosts: RefCell::default(),
            version: RefCell::default(),
            rejections: RefCell::default(),
            orphans: OnceCell::new(),
            namesakes: RefCell::default(),
        }
    }

    /// The same knowledge, evaluated against another commit of the same source.
    pub fn against(&self, code: &'i Code<'i>) -> Self {
        Self {
            catalog: self.catalog,
            proposals: self.proposals.clone(),
            policy: self.policy,
            ownership: self.ownership.clone(),
            ..Self::without_records(self.codebases, self.store, code)
        }
    }

    /// The same knowledge, evaluated against one source of a multi-source request.
    fn of_part(&self, source: SourceId) -> &Self {
        let against = || Box::new(self.against(self.joined.part(source)));
        source.index().checked_sub(1).map_or(self, |other| self.of_others[other].get_or_init(against))
    }

    pub fn policy(&self) -> Option<&'i Policy> {
        self.policy
    }

    /// `None` if its source is not available locally.
    pub fn code_at(&self, anchor: &Anchor) -> Option<&'i Code<'i>> {
        self.code_of(self.source_of(anchor))
    }

    /// Takes a source as this clone calls it.
    pub fn code_of(&self, source: &str) -> Option<&'i Code<'i>> {
        if source == self.code.source {
            return self.code.exists().then_some(self.code);
        }
        let open = || {
            if source == OWN_SOURCE {
                return self.codebases.open_own();
            }
            let snapshot =
                sources::local(self.repository(), source, &self.store.registration(source).ok()?).ok()??;
            Some(self.codebases.open(source, &snapshot))
        };
        *self.other_code.borrow_mut().entry(source.to_owned()).or_insert_with(open)
    }

    /// The anchors of every written claim and of every section.
    pub fn anchors(&self) -> impl Iterator<Item = Anchor> {
        let of_sections = self.catalog.citations(None).into_iter().flat_map(|entry| entry.citations.anchors);
        self.written_claims().flat_map(|claim| claim.anchors).chain(of_sections)
    }

    pub fn place(&self, anchor: &Anchor) -> Result<AnchorMatch> {
        self.code_at(anchor).map_or(Ok(AnchorMatch::UNKNOWN), |code| freshness::place(code, anchor))
    }

    /// The repository that stores the knowledge base.
    fn repository(&self) -> &'i Repository {
        &self.store.reader.snapshot.repository
    }

    /// A host has no page for a file of a submodule at its parent's commit.
    fn url_of(&self, anchor: &Anchor) -> Option<String> {
        let submodules = self.code_at(anchor).map(|code| &code.reader.snapshot.submodules);
        if submodules
            .is_some_and(|all| all.holding(&anchor.path).is_some() || all.missing_at(&anchor.path).is_some())
        {
            return None;
        }
        let repository = self.repository();
        let source = self.source_of(anchor);
        let find = || match source {
            OWN_SOURCE => {
                Host::of(repository, &repository.remote_url("origin")?, repository.config("ctx.forge"))
            }
            source => {
                let registration = self.store.registration(source).ok()?;
                Host::of(repository, &registration.remote, registration.forge)
            }
        };
        self.hosts.borrow_mut().entry(source.to_owned()).or_insert_with(find).as_ref()?.link(anchor)
    }
}
