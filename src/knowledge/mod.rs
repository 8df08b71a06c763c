//! What a team knows about its code: claims, reviews, pages and sources, and how each stands at one commit.
//!
//! [`format`] says what is stored, and [`Bundle`] reads and writes it. A [`Knowledge`] joins one bundle to one
//! commit's code. Nothing about freshness or status is ever stored.

pub mod anchoring;
pub mod audit;
mod bundle;
mod catalog;
mod code;
pub mod format;
pub mod freshness;
mod gate;
pub mod import;
mod links;
pub mod mined;
pub mod pages;
mod records;
mod related;
mod secrets;
pub mod sources;
mod standing;
mod succession;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use bundle::{Bundle, Change};
pub use catalog::{Broken, Catalog};
pub use code::Code;
use format::{Anchor, ClaimId, OWN_SOURCE, documents};
use freshness::Placement;
pub use gate::{Admitted, Verdict};
pub use records::{Citation, ClaimRecord, TrustClass};
pub use related::{Related, Topic};
use rustc_hash::FxHashMap;
pub use secrets::Screen;
pub use standing::{Standing, Status};
pub use succession::Author;

use crate::error::Result;
use crate::git::{Repository, Snapshot};
use crate::index::Indexer;

/// One bundle, as it stands against one commit of one source. Other sources are read at their recorded commits.
pub struct Knowledge<'i> {
    pub bundle: &'i Bundle,
    pub catalog: Catalog<'i>,
    pub code: Rc<Code<'i>>,
    indexer: &'i Indexer<'i>,
    /// `None` for a source that is not available here.
    other_code: RefCell<FxHashMap<String, Option<Rc<Code<'i>>>>>,
    /// Each source's remote, and the name of its forge.
    hosts: RefCell<FxHashMap<String, Option<links::Host>>>,
    judged: RefCell<FxHashMap<ClaimId, Rc<standing::Judged>>>,
    orphans: OnceCell<Vec<related::Tagged>>,
}

impl<'i> Knowledge<'i> {
    /// Builds or updates the bundle's index first, if it has to.
    pub fn open(indexer: &'i Indexer<'i>, bundle: &'i Bundle, code: Code<'i>) -> Result<Self> {
        let view = bundle.commit.map(|_| indexer.view(&bundle.reader.snapshot, &documents::EXTRACTOR));
        Ok(Self { catalog: Catalog(view.transpose()?), ..Self::without_records(indexer, bundle, code) })
    }

    /// Knows the bundle's sources, but no claim or page. Its cost does not grow with the bundle.
    pub fn without_records(indexer: &'i Indexer<'i>, bundle: &'i Bundle, code: Code<'i>) -> Self {
        Self {
            bundle,
            catalog: Catalog(None),
            code: Rc::new(code),
            indexer,
            other_code: RefCell::default(),
            hosts: RefCell::default(),
            judged: RefCell::default(),
            orphans: OnceCell::new(),
        }
    }

    /// The same bundle against another commit of the same source.
    pub fn against(&self, snapshot: &Snapshot) -> Self {
        let code = Code::new(self.indexer, &self.code.source, snapshot);
        Self { catalog: self.catalog, ..Self::without_records(self.indexer, self.bundle, code) }
    }

    /// `None` if the source is not available here.
    pub fn code_of(&self, source: &str) -> Option<Rc<Code<'i>>> {
        if source == self.code.source {
            return self.code.exists().then(|| self.code.clone());
        }
        let open = || {
            let snapshot = match source {
                OWN_SOURCE => {
                    Snapshot::of_code(self.repository(), self.repository().resolve("HEAD").ok()?, "").ok()
                }
                _ => {
                    sources::local(self.repository(), source, &self.bundle.registration(source).ok()?).ok()?
                }
            };
            Some(Rc::new(Code::new(self.indexer, source, &snapshot?)))
        };
        self.other_code.borrow_mut().entry(source.to_owned()).or_insert_with(open).clone()
    }

    /// Those of every written claim and of every section.
    pub fn anchors(&self) -> impl Iterator<Item = Anchor> {
        let of_sections = self.catalog.citations(None).into_iter().flat_map(|entry| entry.citations.anchors);
        self.written_claims().flat_map(|claim| claim.anchors).chain(of_sections)
    }

    pub fn place(&self, anchor: &Anchor) -> Result<Placement> {
        self.code_of(&anchor.source).map_or(Ok(Placement::UNKNOWN), |code| freshness::place(&code, anchor))
    }

    /// The repository that holds the bundle.
    fn repository(&self) -> &'i Repository {
        &self.bundle.reader.snapshot.repository
    }

    fn url_of(&self, anchor: &Anchor) -> Option<String> {
        let find = || match anchor.source.as_str() {
            OWN_SOURCE => {
                Some((self.repository().remote_url("origin")?, self.repository().config("ctx.forge")))
            }
            source => self.bundle.registration(source).ok().map(|known| (known.remote, known.forge)),
        };
        let mut hosts = self.hosts.borrow_mut();
        let (remote, forge) = hosts.entry(anchor.source.clone()).or_insert_with(find).as_ref()?;
        links::link(remote, forge.as_deref(), anchor)
    }
}
