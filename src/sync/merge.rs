//! Merges two knowledge trees. No merge rule depends on which side is ours, so every clone gets the same result.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::structure;
use crate::extract::text;
use crate::git::{Change, Entry, KnowledgeCommit, MANIFEST, ObjectId, Trees, path};
use crate::knowledge::format::check_file;
use crate::knowledge::format::layout::{self, CONFLICTS, MAX_FILE_BYTES, Role, STRUCTURE};
use crate::knowledge::format::structure::Structure;
use crate::message::error::Result;

/// The maximum depth to which merge bases are merged recursively. Deeper merges use no base, which only causes more
/// conflicts.
const MAX_BASE_DEPTH: usize = 16;
/// A diff of longer pages can take minutes.
const MAX_MERGED_LINES: usize = 20_000;

pub struct Merged {
    pub tree: ObjectId,
    /// The files that had a conflict, and whose losing side was saved.
    pub conflicts: Vec<String>,
}

/// A file as the base and the two sides have it.
struct Versions {
    base: Option<Entry>,
    sides: [Option<Entry>; 2],
}

struct Merge<'t> {
    trees: &'t Trees,
    base: ObjectId,
    sides: [ObjectId; 2],
    /// What turns the first side into the result.
    change: Change,
    conflicts: BTreeSet<String>,
}

/// Our side is a tree, and the commits that it was made of.
pub fn commits(
    trees: &Trees,
    ours: (&[KnowledgeCommit], ObjectId),
    theirs: KnowledgeCommit,
) -> Result<Merged> {
    commits_within(trees, ours, theirs, MAX_BASE_DEPTH)
}

fn commits_within(
    trees: &Trees,
    (ours, our_tree): (&[KnowledgeCommit], ObjectId),
    theirs: KnowledgeCommit,
    depth: usize,
) -> Result<Merged> {
    let their_tree = trees.root(Some(theirs))?;
    if ours.is_empty() || our_tree == their_tree {
        return Ok(Merged { tree: their_tree, conflicts: Vec::new() });
    }
    let (bases, mut base) =
        (if depth == 0 { Vec::new() } else { trees.merge_bases(theirs, ours)? }, trees.root(None)?);
    for (position, &next) in bases.iter().enumerate() {
        base = commits_within(trees, (&bases[..position], base), next, depth - 1)?.tree;
    }
    Merge { trees, base, sides: [our_tree, their_tree], change: Change::new(), conflicts: BTreeSet::new() }
        .run()
}

impl Merge<'_> {
    fn run(mut self) -> Result<Merged> {
        let differing = self.trees.diff(self.sides[0], self.sides[1])?;
        let mut structures =
            differing.contains_key(STRUCTURE).then(|| self.structures()).transpose()?.flatten();
        for (file, theirs) in &differing {
            let ours = self.trees.file(self.sides[0], file)?;
            let role = Role::of(file);
            // Nearly all of a large sync is records that one side has and the other never had.
            let is_new_record = role.is_record() && (ours.is_none() || theirs.is_none());
            let versions =
                Versions { base: self.trees.file(self.base, file)?, sides: [ours, theirs.clone()] };
            let result = match role {
                _ if is_new_record && versions.base.is_none() => versions.present().next().cloned(),
                _ if file == MANIFEST => self.manifest(&versions)?,
                _ if role.is_record() => self.record(file, &versions)?,
                Role::Structure if structures.is_some() => continue,
                Role::Page => self.page(file, &versions, structures.as_mut())?,
                _ => self.whole(file, &versions)?,
            };
            self.change.insert(file.clone(), result);
        }
        if let Some(structures) = structures {
            self.structure(structures)?;
        }
        self.part_files_from_folders();
        Ok(Merged {
            tree: self.trees.edited(self.sides[0], &self.change)?,
            conflicts: self.conflicts.into_iter().collect(),
        })
    }

    /// Records are append-only, so an intact record survives whatever the other side did to it.
    fn record(&self, file: &str, versions: &Versions) -> Result<Option<Entry>> {
        if let Some(whole) = self.valid(file, versions)?.first() {
            return Ok(Some(whole.clone()));
        }
        Ok(versions.plain_result().unwrap_or_else(|| versions.present().next().cloned()))
    }

    /// The later format wins, since the result has the files of both sides.
    fn manifest(&mut self, versions: &Versions) -> Result<Option<Entry>> {
        let version = |entry: &Option<Entry>| {
            let text = entry.as_ref().and_then(|entry| self.text(entry).ok()?);
            layout::check_manifest(text.as_deref(), "").unwrap_or_default()
        };
        match version(&versions.sides[0]).cmp(&version(&versions.sides[1])) {
            Ordering::Equal => self.whole(MANIFEST, versions),
            order => Ok(versions.sides[usize::from(order.is_lt())].clone()),
        }
    }

    /// A page and its anchors are one unit: if either was edited, a removal of both is undone.
    fn page(
        &mut self,
        file: &str,
        versions: &Versions,
        structures: Option<&mut structure::ThreeWay>,
    ) -> Result<Option<Entry>> {
        if let (Some(base), Some(remover)) = (&versions.base, versions.sides.iter().position(Option::is_none))
        {
            let kept = versions.sides[1 - remover].clone();
            let is_edited = kept.as_ref() != Some(base);
            let is_restored = structures.map_or(is_edited, |structures| {
                structures.restore(layout::page_name(file), remover, is_edited)
            });
            return Ok(kept.filter(|_| is_restored));
        }
        if let (None, Some(base), [one, other]) =
            (versions.plain_result(), &versions.base, &versions.present().collect::<Vec<_>>()[..])
            && let [Some(base), Some(one), Some(other)] =
                [self.text(base)?, self.text(one)?, self.text(other)?]
            && [&base, &one, &other].iter().all(|text| text.lines().count() <= MAX_MERGED_LINES)
            && let Ok(merged) = diffy::merge(&base, &one, &other)
        {
            return self.trees.write_file(file, merged.as_bytes()).map(Some);
        }
        self.whole(file, versions)
    }

    /// In a conflict a valid file beats an invalid one, and then the lower blob id wins.
    fn whole(&mut self, file: &str, versions: &Versions) -> Result<Option<Entry>> {
        if let Some(result) = versions.plain_result() {
            return Ok(result);
        }
        let winner = self.valid(file, versions)?.first().or(versions.present().next()).cloned();
        versions
            .present()
            .filter(|entry| Some(*entry) != winner.as_ref())
            .for_each(|loser| self.set_aside(loser));
        Ok(winner)
    }

    fn structure(&mut self, structures: structure::ThreeWay) -> Result<()> {
        let versions = self.structure_versions()?;
        let winner = usize::from(versions.present().next() != versions.sides[0].as_ref());
        let (merged, losers) = structures.merged(winner);
        // A side that already equals the result keeps its bytes, including its comments.
        let same = versions
            .present()
            .find(|entry| self.parsed(Some(entry)).is_ok_and(|own| own.as_ref() == Some(&merged)));
        let entry = match same {
            Some(entry) => entry.clone(),
            None => self.trees.write_file(STRUCTURE, merged.write().as_bytes())?,
        };
        self.change.insert(STRUCTURE.to_owned(), Some(entry));
        for loser in losers {
            let entry = self.trees.write_file(STRUCTURE, loser.write().as_bytes())?;
            self.set_aside(&entry);
        }
        Ok(())
    }

    /// `None` if any of them is malformed.
    fn structures(&self) -> Result<Option<structure::ThreeWay>> {
        let Versions { base, sides: [one, other] } = self.structure_versions()?;
        let sides = self.parsed(one.as_ref())?.zip(self.parsed(other.as_ref())?);
        Ok(self
            .parsed(base.as_ref())?
            .zip(sides)
            .map(|(base, sides)| structure::ThreeWay::new(base, sides.into())))
    }

    fn structure_versions(&self) -> Result<Versions> {
        let file = |root| self.trees.file(root, STRUCTURE);
        Ok(Versions { base: file(self.base)?, sides: [file(self.sides[0])?, file(self.sides[1])?] })
    }

    fn parsed(&self, entry: Option<&Entry>) -> Result<Option<Structure>> {
        let Some(entry) = entry else { return Ok(Some(Structure::default())) };
        Ok(self.text(entry)?.and_then(|text| Structure::parse(&text).ok()))
    }

    /// Git would silently replace one with the other. The directory stays, since it may contain many files.
    fn part_files_from_folders(&mut self) {
        let kept = self.change.iter().filter(|(_, entry)| entry.is_some());
        let folders: BTreeSet<String> =
            kept.flat_map(|(file, _)| path::ancestors(file)).map(str::to_owned).collect();
        for folder in folders {
            if let Some(file) = self.change.get_mut(&folder).and_then(Option::take) {
                self.set_aside(&file);
            }
        }
    }

    fn set_aside(&mut self, loser: &Entry) {
        self.change.insert(format!("{CONFLICTS}/{}/{}", loser.path, loser.id), Some(loser.clone()));
        self.conflicts.insert(loser.path.clone());
    }

    /// The sides that are valid for their path, the lower blob id first.
    fn valid(&self, file: &str, versions: &Versions) -> Result<Vec<Entry>> {
        let mut valid = Vec::new();
        for entry in versions.present() {
            let bytes = self.trees.bytes(entry, MAX_FILE_BYTES)?;
            valid.extend(bytes.filter(|bytes| check_file(file, bytes).is_ok()).map(|_| entry.clone()));
        }
        Ok(valid)
    }

    /// Ends the text with a line feed, so that appending lines does not count as an edit of the last line.
    fn text(&self, entry: &Entry) -> Result<Option<String>> {
        let text = self
            .trees
            .bytes(entry, MAX_FILE_BYTES)?
            .and_then(|bytes| text::decode_document(&bytes).ok().map(String::from));
        Ok(text.map(|text| if text.ends_with('\n') { text } else { text + "\n" }))
    }
}

impl Versions {
    /// The lower blob id first.
    fn present(&self) -> impl Iterator<Item = &Entry> {
        let mut present: Vec<&Entry> = self.sides.iter().flatten().collect();
        present.sort_by_key(|entry| entry.id);
        present.into_iter()
    }

    /// The result if only one side changed the file, or one edited what the other deleted.
    fn plain_result(&self) -> Option<Option<Entry>> {
        match &self.sides {
            [same, other] | [other, same] if *same == self.base => Some(other.clone()),
            [None, edited] | [edited, None] => Some(edited.clone()),
            _ => None,
        }
    }
}
