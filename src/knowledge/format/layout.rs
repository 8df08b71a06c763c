//! The directory layout of the knowledge base: the path of each kind of file, and the format version that it needs.

use serde::Deserialize;

use super::{ClaimId, Review, Signable, Tombstone, digest};
use crate::codec::yaml;
use crate::git::{KNOWLEDGE_MARK, MANIFEST, path};
use crate::message::error::{Error, Result};

/// A knowledge base keeps this format until it gets a file that needs the next, so that a team need not upgrade all at
/// once.
pub const FIRST_VERSION: u64 = 1;
pub const LATEST_VERSION: u64 = 2;
pub const CLAIMS: &str = "claims";
pub const REVIEWS: &str = "reviews";
pub const REDACTIONS: &str = "redactions";
pub const SOURCES: &str = "sources";
pub const PAGES: &str = "knowledge";
pub const STRUCTURE: &str = "knowledge/structure.yaml";
pub const CONFLICTS: &str = "conflicts";
/// The size limit for one file. Only `structure.yaml` ever comes near it.
pub const MAX_FILE_BYTES: usize = 64 << 20;
/// Parsing Markdown can take a hundred times its size in memory.
pub const MAX_PAGE_BYTES: usize = 4 << 20;
const MAX_NAME_BYTES: usize = 255;
const MAX_DEPTH: usize = 32;

/// What a file is, by its path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Claim,
    Review,
    Redaction,
    Source,
    Page,
    Structure,
    /// The manifest, a conflict, or a file of a later version.
    Other,
}

impl Role {
    pub const ALL: [Self; 7] =
        [Self::Claim, Self::Review, Self::Redaction, Self::Source, Self::Page, Self::Structure, Self::Other];

    pub fn of(file: &str) -> Self {
        match (file.split('/').next().unwrap_or_default(), path::stem_and_extension(file).1) {
            _ if file == STRUCTURE => Self::Structure,
            (CLAIMS, "yaml") => Self::Claim,
            (REVIEWS, "yaml") => Self::Review,
            (REDACTIONS, "yaml") => Self::Redaction,
            (SOURCES, "yaml") if path::parent(file) == SOURCES => Self::Source,
            (PAGES, "md") => Self::Page,
            _ => Self::Other,
        }
    }

    /// Whether such a file is named after its contents, and so never changes.
    pub fn is_record(self) -> bool {
        matches!(self, Self::Claim | Self::Review | Self::Redaction)
    }
}

pub fn manifest(version: u64) -> String {
    format!("{KNOWLEDGE_MARK}: {version}\n")
}

/// The first format that has such a file. A version that reads only an earlier one would take a signed review for a
/// broken one, and would push back what was redacted.
pub fn version_needed(file: &str) -> u64 {
    match Role::of(file) {
        Role::Redaction => LATEST_VERSION,
        Role::Review if path::file_name(file).contains('-') => LATEST_VERSION,
        _ => FIRST_VERSION,
    }
}

/// Returns the format version. `holder` says where the manifest is from, for error messages.
pub fn check_manifest(text: Option<&str>, holder: &str) -> Result<u64> {
    #[derive(Deserialize)]
    struct Manifest {
        #[serde(rename = "git-ctx-bundle")]
        version: u64,
    }
    let parsed = text.ok_or_else(|| "the file is missing".to_owned()).and_then(yaml::parse::<Manifest>);
    match parsed.map(|manifest| manifest.version) {
        Ok(version @ FIRST_VERSION..=LATEST_VERSION) => Ok(version),
        Ok(version) => Err(Error::failure(format!(
            "{holder} holds knowledge in format {version}, and this version of git ctx reads formats {FIRST_VERSION} and {LATEST_VERSION}"
        ))
        .hint("upgrade git ctx")),
        Err(flaw) => Err(Error::failure(format!("{holder} is not a knowledge base"))
            .because(format!("{MANIFEST}: {flaw}"))
            .hint("`git log refs/ctx/knowledge` lists the knowledge commits")),
    }
}

/// `id` may be a prefix of at least two digits. The result is then a prefix of the file's path.
pub fn claim_stem(id: &str) -> String {
    format!("{CLAIMS}/{}/{id}", id.get(..2).unwrap_or_default())
}

pub fn claim(id: &ClaimId) -> String {
    claim_stem(id.as_str()) + ".yaml"
}

pub fn reviews(claim: &ClaimId) -> String {
    format!("{REVIEWS}/{}/{}", claim.as_str().get(..2).unwrap_or_default(), claim.as_str())
}

pub fn review(review: &Review) -> String {
    format!("{}/{}", reviews(&review.claim), review.file_name())
}

/// The id in the name of a record's file.
pub fn id_in(file: &str) -> &str {
    path::file_name(file).split(['-', '.']).next().unwrap_or_default()
}

/// The directory with the tombstones for a record's id, or for a page's path.
pub fn redactions(target: &str) -> String {
    format!(
        "{REDACTIONS}/{}",
        if Role::of(target) == Role::Page { digest(target) } else { target.to_owned() }
    )
}

pub fn redaction(redaction: &Tombstone) -> String {
    format!("{}/{}", redactions(&redaction.target), redaction.file_name())
}

/// The file whose losing side is stored at `conflicts/FILE/BLOB`.
pub fn conflicted_path(kept_at: &str) -> &str {
    kept_at.get(CONFLICTS.len() + 1..).map_or("", path::parent)
}

pub fn source(name: &str) -> String {
    format!("{SOURCES}/{name}.yaml")
}

/// The path of the page that a user named, with or without its directory and its extension.
pub fn page(argument: &str) -> Result<String> {
    let name = argument.trim_start_matches("./");
    let name = name.strip_prefix("knowledge/").unwrap_or(name);
    let extension = if path::file_name(name).contains('.') { "" } else { ".md" };
    check_path(name)?;
    let file = format!("{PAGES}/{name}{extension}");
    match Role::of(&file) {
        Role::Page | Role::Structure => Ok(file),
        _ => Err(Error::failure(format!("`{argument}` is not a valid page name"))
            .hint("pages are Markdown, and end in .md")),
    }
}

/// A page's name in `structure.yaml`.
pub fn page_name(file: &str) -> &str {
    file.strip_prefix("knowledge/").unwrap_or(file)
}

/// The reverse of [`page_name`].
pub fn page_path(name: &str) -> String {
    format!("{PAGES}/{name}")
}

/// Rejects a path that could escape its directory, or that git or some file system cannot check out.
pub fn check_path(file: &str) -> Result<()> {
    let is_unsafe = |name: &str| {
        let bare = name.trim_end_matches(['.', ' ']).to_ascii_lowercase();
        ["", ".git", "git~1"].contains(&bare.as_str())
            || name.len() > MAX_NAME_BYTES
            || name.contains(|character: char| {
                crate::message::quote::is_active(character) || "\\:".contains(character)
            })
    };
    if file.split('/').any(is_unsafe) || file.split('/').count() > MAX_DEPTH {
        return Err(Error::failure(format!("`{file}` is not a plain path below `{PAGES}/`"))
            .hint("leave out a leading `/`, `..`, `.git`, `\\`, `:` and control characters"));
    }
    Ok(())
}
