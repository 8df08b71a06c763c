//! The submodules of a commit: those whose commit is on this machine, and those that are missing.

use gix::ObjectId;

use super::{Repository, SourceStore, path};

/// Each submodule comes before those nested in it.
#[derive(Default)]
pub struct Submodules {
    pub present: Vec<Submodule>,
    pub missing: Vec<MissingSubmodule>,
}

pub struct Submodule {
    pub path: String,
    pub holder: Repository,
    /// The tree of the commit that the gitlink names.
    pub tree: ObjectId,
    /// Whether the working tree has its files.
    pub is_checked_out: bool,
}

pub struct MissingSubmodule {
    pub path: String,
    pub commit: ObjectId,
    /// As `.gitmodules` has it, so somebody else wrote it.
    pub written_address: String,
    /// `None` without a URL, and for a submodule that git itself would not update.
    pub store: Option<SourceStore>,
}

impl Submodules {
    /// The innermost submodule that contains `file`.
    pub fn holding(&self, file: &str) -> Option<&Submodule> {
        self.present.iter().rfind(|submodule| path::is_within(file, &submodule.path))
    }

    /// Whether one that is present has `folder` as its root.
    pub fn is_at(&self, folder: &str) -> bool {
        self.holding(folder).is_some_and(|submodule| submodule.path == folder)
    }

    pub fn missing_at(&self, file: &str) -> Option<&MissingSubmodule> {
        self.missing.iter().find(|submodule| path::is_within(file, &submodule.path))
    }

    /// Changes with the paths at which one is present. Empty without any.
    pub fn tag(&self) -> String {
        let paths: String = self.present.iter().map(|submodule| format!("{}\0", submodule.path)).collect();
        if paths.is_empty() { paths } else { format!("-m{:08x}", crc32fast::hash(paths.as_bytes())) }
    }
}
