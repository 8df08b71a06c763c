//! Reads the files of one knowledge commit, and provides the one way to write the next commit.

use std::cell::OnceCell;

use super::format::layout::{self, MAX_FILE_BYTES, Role};
use super::format::structure::{self, Structure};
use super::format::{Claim, Registration, Review, Tombstone, check_name};
use super::redacted_files::in_force;
use super::self_aliases::SelfAliases;
use crate::codec::hex;
use crate::codec::yaml;
use crate::extract::text;
use crate::git::{
    Blob, Draft, Entry, EntryKind, KnowledgeCommit, MANIFEST, Reader, Repository, Snapshot, path,
};
use crate::message::error::{Error, Result};
use crate::message::quote::size;

/// Without a commit, it is empty.
pub struct KnowledgeStore {
    pub commit: Option<KnowledgeCommit>,
    pub reader: Reader,
    /// The format version, or 0 without a commit.
    version: u64,
    own_names: OnceCell<SelfAliases>,
}

/// What one write changes.
pub struct KnowledgeEdit {
    draft: Draft,
    /// The pages or sections whose anchors this write decides. `None` means all of `structure.yaml`.
    decided: Vec<Option<(String, Option<String>)>>,
}

pub struct Written {
    pub commit: Option<KnowledgeCommit>,
    /// If false, the knowledge base already contained the whole change.
    pub is_new: bool,
    /// The losing sides of the conflicts that it resolved.
    pub settled: Vec<Entry>,
}

impl KnowledgeStore {
    pub fn open(repository: &Repository, commit: Option<KnowledgeCommit>) -> Result<Self> {
        let Some(id) = commit else {
            return Ok(Self {
                commit,
                reader: Snapshot::empty(repository).reader(),
                version: 0,
                own_names: OnceCell::new(),
            });
        };
        let store = Self {
            commit,
            reader: Snapshot::of_knowledge(repository, id, "")?.reader(),
            version: 0,
            own_names: OnceCell::new(),
        };
        let holder = format!("commit {}", hex::short(&id.id().to_string()));
        Ok(Self { version: layout::check_manifest(store.text(MANIFEST)?.as_deref(), &holder)?, ..store })
    }

    /// Applies `change` to the newest knowledge commit, and commits. `change` is called again if another writer wins
    /// the race.
    pub fn write(
        repository: &Repository,
        mut change: impl FnMut(&Self) -> Result<KnowledgeEdit>,
    ) -> Result<Written> {
        let mut settled = Vec::new();
        let (commit, is_new) = repository.advance_knowledge(|tip| {
            let store = Self::open(repository, tip)?;
            let draft;
            (draft, settled) = store.draft(change(&store)?)?;
            Ok(draft)
        })?;
        Ok(Written { commit, is_new, settled })
    }

    /// The commit that `change` makes on top of this one, and the conflicts that it resolves.
    pub fn draft(&self, KnowledgeEdit { mut draft, decided }: KnowledgeEdit) -> Result<(Draft, Vec<Entry>)> {
        self.check_fit(&draft)?;
        let settled = self.settle_conflicts(&mut draft, &decided)?;
        let needed = draft.files.keys().map(|file| layout::version_needed(file)).max();
        if let Some(version) = needed.filter(|&needed| needed > self.version) {
            draft.files.insert(MANIFEST.to_owned(), Some(layout::manifest(version).into()));
        }
        Ok((draft, settled))
    }

    /// Creates the knowledge ref with an empty knowledge base, unless it exists. Returns whether it did.
    pub fn begin(repository: &Repository) -> Result<bool> {
        let empty = |store: &Self| {
            let mut change = KnowledgeEdit::new("Begin the knowledge");
            if store.commit.is_none() {
                change.put(MANIFEST, layout::manifest(layout::FIRST_VERSION));
            }
            Ok(change)
        };
        Ok(Self::write(repository, empty)?.is_new)
    }

    pub fn has(&self, file: &str) -> Result<bool> {
        Ok(self.reader.entry(file)?.is_some())
    }

    /// Fails if a record's id or a page's path has a tombstone, since the next sync would remove it again.
    pub fn refuse_redacted(&self, target: &str, what: &str) -> Result<()> {
        if self.is_redacted(target)? {
            return Err(Error::failure(format!("{what} was redacted, and nothing was written")));
        }
        Ok(())
    }

    pub fn is_redacted(&self, target: &str) -> Result<bool> {
        Ok(self.has(&layout::redactions(target))?
            && in_force(&self.reader.snapshot.repository, self.commit)?
                .iter()
                .any(|tombstone| tombstone.target == target))
    }

    pub fn text(&self, file: &str) -> Result<Option<String>> {
        let entry = self.reader.entry(file)?.filter(|entry| entry.kind == EntryKind::File);
        entry.map(|entry| self.text_of(&entry)).transpose()
    }

    pub fn text_of(&self, entry: &Entry) -> Result<String> {
        let bytes = self.bytes_of(entry)?;
        let text = text::decode_document(&bytes)
            .map_err(|_| Error::failure(format!("`{}` is not text", entry.path)))?;
        Ok(text.into_owned())
    }

    pub fn bytes_of(&self, entry: &Entry) -> Result<Vec<u8>> {
        match self.reader.blob(entry.id, MAX_FILE_BYTES as u64)? {
            Blob::Bytes(bytes) => Ok(bytes),
            Blob::Missing => Err(Error::failure(format!("`{}` is missing from this clone", entry.path))),
            Blob::TooLarge => Err(too_large(&entry.path)),
        }
    }

    /// Reads `structure.yaml` for an edit. A malformed file is an error, since overwriting it would lose its contents.
    pub fn structure(&self) -> Result<Structure> {
        Structure::parse(&self.text(layout::STRUCTURE)?.unwrap_or_default()).map_err(|flaw| {
            Error::failure(format!("`{}` is malformed, and nothing was written", layout::STRUCTURE))
                .because(flaw)
                .hint("fix it with `git ctx page edit structure.yaml`")
        })
    }

    pub fn source_names(&self) -> Result<Vec<String>> {
        Ok(self.source_files()?.map(|(name, _)| name).collect())
    }

    /// Each source's name, with its registration unless that is broken.
    pub fn registrations(&self) -> Result<Vec<(String, Result<Registration>)>> {
        let read = |(name, entry): (String, Entry)| {
            let text = match self.reader.blob(entry.id, MAX_FILE_BYTES as u64) {
                Ok(Blob::Bytes(bytes)) => String::from_utf8(bytes).ok(),
                _ => None,
            };
            let quickly =
                text.and_then(|text| Registration::parse(&text).ok()).filter(|_| check_name(&name).is_ok());
            let registration = quickly.map_or_else(|| self.registration(&name), Ok);
            (name, registration)
        };
        Ok(self.source_files()?.map(read).collect())
    }

    pub fn own_names(&self) -> &SelfAliases {
        self.own_names.get_or_init(|| {
            SelfAliases::of(&self.reader.snapshot.repository, self.registrations().unwrap_or_default())
        })
    }

    fn source_files(&self) -> Result<impl Iterator<Item = (String, Entry)>> {
        let files = self.reader.children(layout::SOURCES)?.into_iter();
        let files = files.filter(|entry| Role::of(&entry.path) == Role::Source);
        Ok(files.map(|entry| (path::stem_and_extension(&entry.path).0.to_owned(), entry)))
    }

    pub fn registration(&self, name: &str) -> Result<Registration> {
        let file = layout::source(name);
        let Some(text) = check_name(name).ok().map(|()| self.text(&file)).transpose()?.flatten() else {
            let names = self.source_names()?;
            let lead = if names.is_empty() { "" } else { "; the sources are" };
            return Err(Error::failure(format!("no source is named `{name}`{lead}"))
                .candidates(names)
                .hint("register one with `git ctx source add NAME PATH`")
                .tool_hints(
                    "`code_repo_describe` lists the sources",
                    "`git ctx source list` lists the sources",
                ));
        };
        Registration::parse(&text).map_err(|flaw| {
            Error::failure(format!("`{file}` is broken"))
                .because(flaw)
                .hint(format!("run `git ctx source remove {name}`, and add it again"))
        })
    }

    /// The sections in the losing side of a conflict in `structure.yaml`. Empty if it cannot be read.
    pub(super) fn losing_sections(&self, kept_at: &str) -> Vec<Result<structure::Entry, String>> {
        let text = self.text(kept_at).ok().flatten();
        text.and_then(|text| Structure::parse(&text).ok()).unwrap_or_default().entries()
    }

    /// Rewriting a file, or setting a section's anchors, resolves its conflict.
    fn settle_conflicts(
        &self,
        draft: &mut Draft,
        decided: &[Option<(String, Option<String>)>],
    ) -> Result<Vec<Entry>> {
        let mut settled = Vec::new();
        let is_decided = |entry: &Result<structure::Entry, _>| {
            let covers = |(page, section): &(String, Option<String>)| {
                entry.as_ref().is_ok_and(|entry| {
                    entry.page == *page && section.as_ref().is_none_or(|section| entry.section == *section)
                })
            };
            decided.iter().flatten().any(covers)
        };
        for loser in self.reader.files(layout::CONFLICTS)? {
            let is_settled = match layout::conflicted_path(&loser.path) {
                layout::STRUCTURE if !decided.contains(&None) => {
                    let entries = self.losing_sections(&loser.path);
                    !entries.is_empty() && entries.iter().all(is_decided)
                }
                contested => draft.files.contains_key(contested),
            };
            if is_settled && !draft.files.contains_key(&loser.path) {
                draft.files.insert(loser.path.clone(), None);
                settled.push(loser);
            }
        }
        Ok(settled)
    }

    /// Git would silently replace a directory with a file of the same name, or the other way round.
    fn check_fit(&self, draft: &Draft) -> Result<()> {
        for (file, bytes) in draft.files.iter().filter_map(|(file, bytes)| Some((file, bytes.as_ref()?))) {
            if bytes.len() > MAX_FILE_BYTES {
                return Err(too_large(file));
            }
            if Role::of(file) == Role::Structure {
                let too_much = |flaw| {
                    Error::failure(format!("`{file}` could not be read again, and nothing was written"))
                        .because(flaw)
                };
                yaml::check_size(&String::from_utf8_lossy(bytes)).map_err(too_much)?;
            }
            // The names of records are hashes, and there may be thousands of them.
            if Role::of(file).is_record() {
                continue;
            }
            for step in std::iter::once(file.as_str()).chain(path::ancestors(file)) {
                let is_folder = self.reader.entry(step)?.map(|entry| entry.kind == EntryKind::Directory);
                if is_folder == Some(step == file) {
                    return Err(Error::failure(format!(
                        "`{file}` would make `{step}` both a file and a directory"
                    ))
                    .hint("choose another name"));
                }
            }
        }
        Ok(())
    }
}

impl KnowledgeEdit {
    pub fn new(message: impl Into<String>) -> Self {
        Self { draft: Draft { message: message.into(), ..Draft::default() }, decided: Vec::new() }
    }

    pub fn put(&mut self, file: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.draft.files.insert(file.into(), Some(bytes.into()));
    }

    /// Resolves the conflicts over a section's anchors, or over all of a page's, even if the anchors do not change.
    pub fn decide(&mut self, page: &str, section: Option<&str>) {
        match layout::page(page).is_ok_and(|file| file == layout::STRUCTURE) {
            true => self.decided.push(None),
            false => self.decided.push(Some((page.to_owned(), section.map(str::to_owned)))),
        }
    }

    pub fn remove(&mut self, file: impl Into<String>) {
        self.draft.files.insert(file.into(), None);
    }

    /// An intact record with this id is kept, even if its anchors name another commit. A broken record is replaced.
    pub fn add_claim(&mut self, store: &KnowledgeStore, claim: &Claim) -> Result<()> {
        let file = layout::claim(&claim.id);
        let is_whole = |text: String| Claim::parse(&text).is_ok_and(|stored| stored.id == claim.id);
        if store.text(&file).ok().flatten().is_some_and(is_whole) {
            return Ok(());
        }
        let refusal = store.refuse_redacted(claim.id.as_str(), &format!("claim {}", claim.id.short()));
        refusal.map_err(|error| error.hint("reword the claim"))?;
        self.put_checked(file, claim.write(), |text| Claim::parse(text).map(drop))
    }

    pub fn add_review(&mut self, review: &Review) -> Result<()> {
        self.put_checked(layout::review(review), yaml::write(review), |text| Review::parse(text).map(drop))
    }

    pub fn add_redaction(&mut self, redaction: &Tombstone) -> Result<()> {
        self.put_checked(layout::redaction(redaction), yaml::write(redaction), |text| {
            Tombstone::parse(text).map(drop)
        })
    }

    pub fn put_registration(
        &mut self,
        store: &KnowledgeStore,
        name: &str,
        registration: &Registration,
    ) -> Result<()> {
        let file = layout::source(name);
        let text = registration.written_over(store.text(&file).ok().flatten().as_deref());
        self.put_checked(file, text, |text| Registration::parse(text).map(drop))
    }

    /// The files that it writes or removes.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.draft.files.keys().map(String::as_str)
    }

    /// The files that it writes, with their bytes.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.draft.files.iter().filter_map(|(file, bytes)| Some((file.as_str(), bytes.as_deref()?)))
    }

    pub fn put_structure(&mut self, structure: &Structure) {
        self.put(layout::STRUCTURE, structure.write());
    }

    /// A record is immutable, so one that would not read back must never be written.
    fn put_checked(
        &mut self,
        file: String,
        text: String,
        parse: fn(&str) -> Result<(), String>,
    ) -> Result<()> {
        let read = text::decode_document(text.as_bytes())
            .map_err(|skip| skip.reason().to_owned())
            .and_then(|text| parse(&text));
        read.map_err(|flaw| {
            Error::failure("this text cannot be stored, and nothing was written").because(flaw)
        })?;
        self.put(file, text);
        Ok(())
    }
}

fn too_large(file: &str) -> Error {
    Error::failure(format!("`{file}` is over {}, the limit", size(MAX_FILE_BYTES)))
}
