//! What a language provides for finding the file that an import names, and what its rules may ask about the tree.

use super::facts::{Facts, WANTED_SETTING};
use crate::git::path;

/// The rules for finding the file that an import names.
pub struct Modules {
    pub locate: fn(&dyn Project, &Import<'_>) -> Option<Location>,
    /// A module that is reached as a member of the module at the given path, without an import.
    pub submodule: fn(&dyn Project, &str, &str) -> Option<Location>,
    /// A module that the given file can name without importing it.
    pub global: fn(&dyn Project, &str, &str) -> Option<Location>,
    /// File stems that stand for their folder, such as `index`.
    pub folder_stems: &'static [&'static str],
    pub manifests: &'static [Manifest],
    /// Whether a folder is built on its own although it has none of those.
    pub is_unit: fn(&dyn Project, &str) -> bool,
    pub registry: Option<&'static Registry>,
}

impl Modules {
    /// For a language whose imports name no files.
    pub(super) const NONE: Self = Self {
        locate: |_, _| None,
        submodule: no_module,
        global: no_module,
        folder_stems: &[],
        manifests: &[],
        is_unit: |_, _| false,
        registry: None,
    };
}

/// What a language provides if its code can depend on other repositories.
pub struct Registry {
    /// Names the registry. Only packages of one depend on each other.
    pub tool: Tool,
    pub naming: Naming,
    /// What an import that leads nowhere in its own repository asks of the others. `None` if it is a relative one.
    pub wanted: fn(&dyn Project, &Import<'_>) -> Option<String>,
    /// Where that lies in a repository that may publish it.
    pub locate: fn(&dyn Project, &str) -> Option<Location>,
    /// Takes a requirement and a version. `None` if either cannot be read.
    pub admits: fn(&str, &str) -> Option<bool>,
    /// Whether a commit has a version only by a tag.
    pub versions_are_tags: bool,
}

/// How code names what another repository publishes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// In an import, as in Python.
    Specifier,
    /// By a bare name that needs no import, as a crate is in Rust.
    Global,
    /// By the full name of each type, as in Java.
    Namespace,
}

/// The specifier by which the graph asks for a module's parent.
pub const PARENT_MODULE: &str = "super";

/// The setting under which a source file names its package, where a folder is one.
pub const PACKAGE_CLAUSE: &str = "package clause";

pub struct Import<'a> {
    /// The path of the importing file.
    pub from: &'a str,
    /// The modules inside that file that hold the import, outermost first.
    pub inside: &'a [&'a str],
    pub specifier: &'a str,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Location {
    File(String),
    Folder(String),
}

/// A file that declares a package, or configures how imports are found.
pub struct Manifest {
    /// Takes a file name.
    pub matches: fn(&str) -> bool,
    /// Set if such a file makes its folder a package. Only packages of one tool depend on each other.
    pub tool: Option<Tool>,
    /// Gives `None` if the file is malformed.
    pub read: fn(&str) -> Option<Settings>,
}

/// What builds a package.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tool {
    Cargo,
    Dotnet,
    Go,
    Gradle,
    Maven,
    Npm,
    Python,
}

impl Tool {
    /// The names by which others may depend on the manifest at this path, if they name it by its place.
    pub fn names_by_path(self, manifest: &str) -> Vec<String> {
        match self {
            Self::Dotnet => vec![path::file_name(manifest).to_lowercase()],
            // A build may start in any folder above.
            Self::Gradle => {
                let folder = path::parent(manifest);
                let starts = [0].into_iter().chain(folder.match_indices('/').map(|(at, _)| at));
                starts.map(|start| gradle_name(&folder[start..])).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The one spelling of `:core:data-api`, `projects.core.dataApi` without its first word, and `core/data-api`.
pub(super) fn gradle_name(written: &str) -> String {
    written.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn wanted_key(package: &str) -> String {
    format!("{WANTED_SETTING}{package}")
}

/// Keys and values, in the manifest's order.
pub type Settings = Vec<(String, String)>;

/// What import rules may ask about the tree. The graph answers from the index, which this module must not know.
pub trait Project {
    fn has_file(&self, path: &str) -> bool;
    fn has_folder(&self, path: &str) -> bool;
    /// These two use only the path.
    fn is_test(&self, path: &str) -> bool;
    fn is_vendored(&self, path: &str) -> bool;
    /// The first file directly in `folder` that is wanted.
    fn find_in(&self, folder: &str, is_wanted: &dyn Fn(&str) -> bool) -> Option<&str>;
    /// `None` if there is no such file.
    fn facts(&self, path: &str) -> Option<Facts<'_>>;
    /// The files named `name` in any folder named `folder`.
    fn files_named(&self, folder: &str, name: &str) -> Vec<&str>;
    /// The files of code whose name starts as that of `path` does, up to its first dot.
    fn files_with_stem(&self, path: &str) -> Vec<&str>;
    /// The manifests named `file_name` that declare the package `name`.
    fn manifests_of(&self, name: &str, file_name: &str) -> Vec<&str>;
    /// Each manifest that names a package, with that name. Those of tests and vendored code are left out.
    fn packages(&self) -> Vec<(&str, &str)>;
}

fn no_module(_: &dyn Project, _: &str, _: &str) -> Option<Location> {
    None
}
