//! Finds the files that differ between two commits, and detects renames.

use serde::Serialize;

use super::Kind;
use crate::code::Code;
use crate::git::{ObjectId, path};
use crate::knowledge::freshness::BagOfWords;
use crate::message::error::Result;

/// The maximum number of deleted files, and of added files, that are compared to detect renames with edits.
const MAX_COMPARED: usize = 200;
/// The fraction of their words that two files must share to count as a rename.
const RENAMED: f32 = 0.7;

#[derive(Clone, Serialize)]
pub struct ChangedFile {
    pub path: String,
    pub change: Kind,
    /// Only for a renamed file.
    pub old_path: Option<String>,
}

/// In the order of their paths.
pub fn changed(before: &Code<'_>, now: &Code<'_>) -> Result<Vec<ChangedFile>> {
    let old_view = before.graph()?.view;
    let (mut files, mut added, mut deleted) = (Vec::new(), Vec::new(), Vec::new());
    for (path, entry) in now.reader.change_since(before.reader.snapshot.tree)? {
        match (old_view.find(&path).map(|file| old_view.file(file).blob()), entry.map(|entry| entry.id)) {
            (None, Some(id)) => added.push((path, id)),
            (Some(id), None) => deleted.push((path, id)),
            (old, new) if old != new => {
                files.push(ChangedFile { path, change: Kind::Modified, old_path: None })
            }
            _ => {}
        }
    }
    // If either commit of a submodule is missing, we only know that the submodule has moved.
    for missing in
        [&before.reader.snapshot, &now.reader.snapshot].into_iter().flat_map(|code| &code.submodules.missing)
    {
        let is_inside = |(file, _): &(String, ObjectId)| path::is_within(file, &missing.path);
        if added.iter().any(is_inside) && deleted.iter().any(is_inside) {
            [&mut added, &mut deleted].into_iter().for_each(|list| list.retain(|file| !is_inside(file)));
            files.push(ChangedFile { path: missing.path.clone(), change: Kind::Modified, old_path: None });
        }
    }
    let pairs = renames(before, now, &deleted, &added)?;
    let (mut old_paths, mut is_kept) = (vec![None; added.len()], vec![false; deleted.len()]);
    for (old, new) in pairs {
        if old_paths[new].is_none() && !is_kept[old] {
            (old_paths[new], is_kept[old]) = (Some(deleted[old].0.clone()), true);
        }
    }
    files.extend(added.into_iter().zip(old_paths).map(|((path, _), old_path)| ChangedFile {
        path,
        change: if old_path.is_some() { Kind::Renamed } else { Kind::Added },
        old_path,
    }));
    let gone = deleted.into_iter().zip(is_kept).filter(|(_, is_kept)| !is_kept);
    files.extend(gone.map(|((path, _), _)| ChangedFile { path, change: Kind::Deleted, old_path: None }));
    files.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(files)
}

/// Pairs of indices into `deleted` and `added` that may be renames, most likely first.
fn renames(
    before: &Code<'_>,
    now: &Code<'_>,
    deleted: &[(String, ObjectId)],
    added: &[(String, ObjectId)],
) -> Result<Vec<(usize, usize)>> {
    let mut by_blob = std::collections::BTreeMap::<ObjectId, Vec<usize>>::new();
    (0..).zip(deleted).for_each(|(old, (_, id))| by_blob.entry(*id).or_default().push(old));
    let has_name =
        |old: usize, new: usize| path::file_name(&deleted[old].0) == path::file_name(&added[new].0);
    let (mut pairs, mut unpaired) = (Vec::new(), Vec::new());
    for (new, (_, id)) in added.iter().enumerate() {
        // Empty files are all alike.
        let twins = by_blob.get_mut(id).filter(|twins| !twins.is_empty() && !id.is_empty_blob());
        match twins {
            Some(twins) => {
                pairs.push((twins.remove(twins.iter().position(|&old| has_name(old, new)).unwrap_or(0)), new))
            }
            None => unpaired.push(new),
        }
    }
    let mut left: Vec<usize> = by_blob.into_values().flatten().collect();
    left.sort_unstable();
    if left.is_empty() {
        return Ok(pairs);
    }
    let texts = |code: &Code<'_>, files: &[(String, ObjectId)], positions: Vec<usize>| {
        let read = positions
            .into_iter()
            .take(MAX_COMPARED)
            .map(|at| Ok(code.text(&files[at].0)?.map(|text| (at, text))));
        read.filter_map(Result::transpose).collect::<Result<Vec<_>>>()
    };
    let (old_texts, new_texts) = (texts(before, deleted, left)?, texts(now, added, unpaired)?);
    let new_bags: Vec<_> =
        new_texts.iter().map(|(new, text)| (*new, BagOfWords::of(text.as_str()))).collect();
    let mut alike = Vec::new();
    for (old, text) in &old_texts {
        let (bag, extension) = (BagOfWords::of(text.as_str()), path::stem_and_extension(&deleted[*old].0).1);
        let of_kind =
            new_bags.iter().filter(|(new, _)| path::stem_and_extension(&added[*new].0).1 == extension);
        alike.extend(
            of_kind
                .map(|(new, other)| (bag.similarity(other), *old, *new))
                .filter(|(similarity, ..)| *similarity >= RENAMED),
        );
    }
    alike.sort_by(|one, other| other.0.total_cmp(&one.0));
    pairs.extend(alike.into_iter().map(|(_, old, new)| (old, new)));
    Ok(pairs)
}
