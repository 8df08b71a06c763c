//! Imports knowledge from files: an export, Markdown, or another tool's format. Importing twice changes nothing.

mod export;
mod folder;
mod memory;
mod rules;
mod workspace;

use std::collections::BTreeMap;
use std::path::Path;

use folder::Folder;
pub use memory::{ImportedEntry, Memory};
use rules::claim_of_block;
pub use rules::{imported_as, words_of};

use super::format::layout::{self, Role};
use super::format::structure::Structure;
use super::format::{Origin, Registration};
use super::pages::Page;
use super::proposals::{Proposals, file_of};
use super::redacted_files::{Redacted, in_force};
use super::{BrokenFile, KnowledgeEdit, KnowledgeStore, SecretScanner};
use crate::extract::lines::Lines;
use crate::extract::prose::front_matter_end;
use crate::extract::rules::{Rules, Scope, folder_of};
use crate::git::{MANIFEST, Repository, has_knowledge_mark};
use crate::message::error::{Error, Result};

/// The contents of one input, validated and ready to be stored.
#[derive(Default)]
pub struct Import {
    /// What kind of input it was.
    pub kind: &'static str,
    /// Pages, and the records of an export, by their path in the knowledge base.
    files: BTreeMap<String, Vec<u8>>,
    pub memory: Memory,
    /// The blocks of rule files.
    pub rules: Vec<ImportedEntry>,
    sources: BTreeMap<String, Registration>,
    structure: Option<Structure>,
    /// What is wrong, but does not stop the import.
    pub flaws: Vec<String>,
}

impl Import {
    pub fn read(
        repository: &Repository,
        input: &Path,
        origin: Origin,
        screen: SecretScanner,
    ) -> Result<Self> {
        let folder = Folder::new(input)?;
        let marks = |file| folder.read(file).is_ok_and(|bytes| has_knowledge_mark(&bytes));
        let import = if let Some(file) = memory_file(&folder) {
            Self::remembering(repository, &folder.text(&file)?, &folder.name(&file), origin)?
        } else if marks(MANIFEST) {
            export::read(&folder)?
        } else if workspace::is_one(&folder) {
            workspace::read(&folder, repository)?
        } else {
            let mut import = Self { kind: "markdown", ..Self::default() };
            import.add_pages(&folder, "")?;
            import.add_rules(repository, &folder, origin)?;
            if import.files.is_empty() && import.rules.is_empty() {
                return Err(Error::failure(format!("{} contains nothing to import", input.display())).hint(
                    "give an export, Markdown, .mdc rules, a Context workspace, or CodeDecay's memory.json",
                ));
            }
            import
        };
        import.screen(screen).map(|()| import)
    }

    /// The text of a `memory.json`, from wherever it came.
    pub fn of_memory(
        repository: &Repository,
        text: &str,
        origin: Origin,
        screen: SecretScanner,
    ) -> Result<Self> {
        let import = Self::remembering(repository, text, "stdin", origin)?;
        import.screen(screen).map(|()| import)
    }

    pub fn of_proposals(proposals: &Proposals, screen: SecretScanner) -> Result<Self> {
        if let Some(BrokenFile { path, reason }) = proposals.broken.first() {
            return Err(malformed(path, reason)
                .hint("delete that file, and write it again with `git ctx claim add --propose`"));
        }
        proposals
            .claims
            .iter()
            .try_for_each(|claim| screen.check(&format!("`{}`", file_of(claim)), &claim.write()))?;
        Ok(Self { kind: "proposals", files: proposals.files().collect(), ..Self::default() })
    }

    /// Drops the files that `store` has a tombstone for, and returns their number. An old export must not restore
    /// them.
    pub fn drop_redacted(&mut self, store: &KnowledgeStore) -> Result<usize> {
        let mut redacted = Redacted::of(&in_force(&store.reader.snapshot.repository, store.commit)?);
        let claims =
            self.files.iter().filter(|(file, _)| Role::of(file) == Role::Claim && !redacted.is_empty());
        let claims = Vec::from_iter(claims.map(|(file, bytes)| (file.as_str(), bytes.as_slice())));
        redacted.follow(claims);
        let mut dropped = self.files.extract_if(.., |file, _| redacted.covers(file)).count();
        for list in [&mut self.memory.entries, &mut self.rules] {
            dropped += list
                .extract_if(.., |entry| entry.ids().any(|id| redacted.covers(&layout::claim(&id))))
                .count();
        }
        Ok(dropped)
    }

    /// Adds to `change` whatever `store` lacks, or has with different contents.
    pub fn apply(&self, store: &KnowledgeStore, change: &mut KnowledgeEdit) -> Result<()> {
        let stored: BTreeMap<_, _> =
            store.reader.files("")?.into_iter().map(|entry| (entry.path.clone(), entry)).collect();
        for (file, bytes) in &self.files {
            let old = stored.get(file).and_then(|entry| store.bytes_of(entry).ok());
            // One id may have two valid records, which differ in the commits of their anchors.
            let is_whole =
                |old: &Vec<u8>| Role::of(file).is_record() && super::format::check_file(file, old).is_ok();
            if !old.is_some_and(|old| old == *bytes || is_whole(&old)) {
                change.put(file, bytes.clone());
            }
        }
        for remembered in self.claims() {
            if !remembered.ids().any(|id| stored.contains_key(&layout::claim(&id))) {
                change.add_claim(store, &remembered.claim)?;
            }
        }
        for (name, registration) in &self.sources {
            let old = store.registration(name).ok();
            let registration = Registration {
                forge: old.as_ref().and_then(|old| old.forge.clone()),
                ..registration.clone()
            };
            if old.as_ref() != Some(&registration) {
                change.put_registration(store, name, &registration)?;
            }
        }
        if let Some(imported) = &self.structure {
            let old = store.structure()?;
            let mut new = old.clone();
            new.absorb(imported.clone());
            if new != old {
                change.put_structure(&new);
            }
        }
        Ok(())
    }

    fn remembering(repository: &Repository, text: &str, name: &str, origin: Origin) -> Result<Self> {
        let memory = Memory::parse(text, origin, &repository.identity()?.time)
            .map_err(|flaw| malformed(name, flaw))?;
        Ok(Self { kind: "codedecay", memory, ..Self::default() })
    }

    /// Takes the Markdown files below `top` as pages.
    fn add_pages(&mut self, folder: &Folder, top: &str) -> Result<()> {
        for file in folder.files(top, is_hidden)? {
            let Some((stem, extension)) = file.rsplit_once('.') else { continue };
            if !["md", "markdown", "mdx"].contains(&extension.to_ascii_lowercase().as_str()) {
                continue;
            }
            let page = Page::new(&layout::page(&format!("{stem}.md"))?, folder.text(&file)?);
            self.flaws.extend(page.outline.flaws.iter().map(|flaw| format!("{}: {flaw}", page.path)));
            if self.files.insert(page.path.clone(), page.text.as_str().into()).is_some() {
                return Err(Error::failure(format!("two files would both become `{}`", page.path))
                    .hint("rename one of them"));
            }
        }
        Ok(())
    }

    /// Takes Cursor's `.mdc` files as claims.
    fn add_rules(&mut self, repository: &Repository, folder: &Folder, origin: Origin) -> Result<()> {
        let root = repository.work_dir().and_then(|root| dunce::canonicalize(root).ok());
        for file in folder.files("", is_hidden)?.into_iter().filter(|file| file.ends_with(".mdc")) {
            let (name, text) = (folder.name(&file), Lines::new(folder.text(&file)?));
            let inside = root.as_ref().and_then(|root| Path::new(&name).strip_prefix(root).ok()?.to_str());
            let inside = inside.unwrap_or_default().replace(std::path::MAIN_SEPARATOR, "/");
            if text.line(1).trim_end() == "---" && front_matter_end(&text) == 0 {
                return Err(malformed(&name, "its front matter has no closing `---`".to_owned()));
            }
            let rules = Rules::parse(&file, &text);
            if matches!(&rules.scope, Scope::Globs(globs) if globs.written.iter().any(|glob| glob.starts_with('!')))
            {
                self.flaws
                    .push(format!("{file}: a claim cannot exclude files, so its globs with `!` are dropped"));
            }
            for block in &rules.blocks {
                let claim =
                    claim_of_block(&rules, block, &text, folder_of(&inside).unwrap_or_default(), origin);
                self.rules.push(claim.map_err(|flaw| malformed(&name, flaw))?);
            }
        }
        if self.files.is_empty() {
            self.kind = "rules";
        }
        Ok(())
    }

    fn claims(&self) -> impl Iterator<Item = &ImportedEntry> {
        self.memory.entries.iter().chain(&self.rules)
    }

    fn screen(&self, screen: SecretScanner) -> Result<()> {
        for (file, bytes) in &self.files {
            screen.check(
                &format!("`{file}`"),
                &crate::extract::text::decode_document(bytes).unwrap_or_default(),
            )?;
        }
        self.claims().try_for_each(|entry| screen.check("an entry", &entry.claim.text))?;
        self.structure.iter().try_for_each(|structure| screen.check("`structure.yaml`", &structure.write()))
    }
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules"
}

fn memory_file(folder: &Folder) -> Option<String> {
    let named = folder.only.iter().filter(|name| name.to_ascii_lowercase().ends_with(".json")).cloned();
    named.chain(["memory.json", ".codedecay/memory.json"].map(str::to_owned)).find(|file| folder.has(file))
}

fn malformed(name: &str, flaw: impl Into<String>) -> Error {
    Error::failure(format!("{name} is malformed, and nothing was imported")).because(flaw)
}
