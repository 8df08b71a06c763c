//! Answers what a language's import rules ask about the tree.

use super::Symbols;
use crate::extract::Role;
use crate::extract::facts::{Facts, bare_stem};
use crate::extract::modules::Project;
use crate::git::path;
use crate::index::Key;

impl Project for Symbols<'_> {
    fn has_file(&self, path: &str) -> bool {
        self.view.find(path).is_some()
    }

    fn has_folder(&self, path: &str) -> bool {
        self.view.files_below(path).next().is_some()
    }

    fn is_test(&self, path: &str) -> bool {
        Role::of(path) == Role::Test
    }

    fn is_vendored(&self, path: &str) -> bool {
        Role::of(path) == Role::Vendored
    }

    fn find_in(&self, folder: &str, is_wanted: &dyn Fn(&str) -> bool) -> Option<&str> {
        self.view
            .files_below(folder)
            .map(|file| self.view.path(file))
            .find(|file| path::parent(file) == folder && is_wanted(file))
    }

    fn facts(&self, path: &str) -> Option<Facts<'_>> {
        self.view.find(path).map(|file| Symbols::facts(self, file))
    }

    fn files_named(&self, folder: &str, name: &str) -> Vec<&str> {
        self.view
            .files_with(Key::Located, &format!("{folder}/{name}"))
            .into_iter()
            .map(|file| self.view.path(file))
            .collect()
    }

    fn files_with_stem(&self, path: &str) -> Vec<&str> {
        self.view
            .files_with(Key::Stem, bare_stem(path))
            .into_iter()
            .map(|file| self.view.path(file))
            .collect()
    }

    fn manifests_of(&self, name: &str, file_name: &str) -> Vec<&str> {
        let paths = self.view.files_with(Key::Package, name).into_iter().map(|file| self.view.path(file));
        paths.filter(|manifest| path::file_name(manifest) == file_name).collect()
    }
}
