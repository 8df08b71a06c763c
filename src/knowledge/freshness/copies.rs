//! Distinguishes the files that cited code may have moved to from those that only contain a copy, such as build output.

use crate::code::Code;
use crate::extract::Role;
use crate::extract::file_kind::Format;
use crate::extract::text::is_marked_generated;
use crate::git::path;
use crate::index::{FileId, View};
use crate::knowledge::format::Anchor;
use crate::message::error::Result;

/// Where builds usually put their output.
const BUILT_FOLDERS: [&str; 14] = [
    "dist",
    "build",
    "_build",
    "out",
    "target",
    "obj",
    ".next",
    ".nuxt",
    ".output",
    "esm",
    "cjs",
    "umd",
    "generated",
    "__generated__",
];
const BUILT_ENDINGS: [&str; 4] = [".bundle", "-bundle", ".umd", "-min"];

/// Leaves out built, generated and vendored files, unless the anchor itself cites such a file.
pub fn without_copies(code: &Code<'_>, anchor: &Anchor, files: Vec<FileId>) -> Result<Vec<FileId>> {
    let (view, mut kept) = (code.graph()?.view, Vec::new());
    for file in files.into_iter().filter(|&file| !is_placed_as_copy(view, anchor, file)) {
        let is_generated = view.path(file) != anchor.path
            && code.text(view.path(file))?.is_some_and(|text| is_marked_generated(text.as_str()));
        kept.extend((!is_generated).then_some(file));
    }
    Ok(kept)
}

pub fn is_placed_as_copy(view: &View, anchor: &Anchor, file: FileId) -> bool {
    let is_in = |file: &str, folder: &&str| path::parent(file).split('/').any(|name| name == *folder);
    let (other, own) = (view.path(file), anchor.path.as_str());
    let stem = path::stem_and_extension(other).0;
    other != own
        && ((view.file(file).role == Role::Vendored && Role::of(own) != Role::Vendored)
            || BUILT_FOLDERS.iter().any(|folder| is_in(other, folder) && !is_in(own, folder))
            || BUILT_ENDINGS.iter().any(|ending| stem.ends_with(ending)))
}

/// Whether the code may have moved to a file that this clone lacks: one of its kind that has changed since it was cited.
pub fn may_be_in_missing_file(code: &Code<'_>, anchor: &Anchor) -> Result<bool> {
    let view = code.graph()?.view;
    let is_of_its_kind =
        |other: &str| match (Format::of(other).language(), Format::of(&anchor.path).language()) {
            (Some(one), Some(own)) => one.semantics.family == own.semantics.family,
            _ => path::stem_and_extension(other).1 == path::stem_and_extension(&anchor.path).1,
        };
    let mut missing = view.root().missing_files().filter(|&file| is_of_its_kind(view.path(file)));
    Ok(missing.any(|file| {
        !is_placed_as_copy(view, anchor, file)
            && code.blob_as_of(&anchor.commit, view.path(file)) != Some(Some(view.file(file).blob()))
    }))
}
