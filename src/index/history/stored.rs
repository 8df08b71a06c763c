//! The layout of a stored history: its parts, and then where each ends.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use gix::ObjectId;

use super::Commit;
use crate::codec::varint::Cursor;
use crate::index::layer::partition_point;
use crate::index::pages::{PageWriter, Pages};
use crate::index::postings::Postings;

/// All but the first and the last three are arrays of numbers.
#[derive(Clone, Copy)]
enum Part {
    Ids,
    Lengths,
    /// Where each commit's run in `Changed` ends.
    ChangedEnds,
    Changed,
    /// Where each path ends in `Paths`. They are in order.
    PathEnds,
    Paths,
    Words,
    WordLists,
}

const PARTS: usize = Part::WordLists as usize + 1;
pub(super) type Number = [u8; 4];

pub(super) struct Stored {
    pub pages: Pages,
    ends: [usize; PARTS],
}

pub(super) fn encode(commits: &[Commit]) -> [Vec<u8>; PARTS] {
    let paths: BTreeSet<&str> = commits.iter().flat_map(|commit| &commit.paths).map(String::as_str).collect();
    let number_of: BTreeMap<&str, usize> = paths.iter().copied().zip(0..).collect();
    let mut postings = Postings::default();
    for (number, commit) in commits.iter().enumerate() {
        commit
            .terms
            .chunk_by(|a, b| a == b)
            .for_each(|run| postings.add(run[0].as_bytes(), number, &[run.len() as u32]));
    }
    let (words, lists) = postings.finish();
    [
        commits.iter().flat_map(|commit| commit.id.as_bytes()).copied().collect(),
        numbers(commits.iter().map(|commit| commit.terms.len())),
        ends(commits.iter().map(|commit| commit.paths.len())),
        numbers(commits.iter().flat_map(|commit| &commit.paths).map(|path| number_of[path.as_str()])),
        ends(paths.iter().map(|path| path.len())),
        paths.iter().flat_map(|path| path.bytes()).collect(),
        words,
        lists,
    ]
}

pub(super) fn write(parts: &[Vec<u8>; PARTS], out: &mut dyn Write) -> io::Result<()> {
    let mut writer = PageWriter::new(out);
    parts.iter().try_for_each(|part| writer.put(part))?;
    writer.put(&ends(parts.iter().map(Vec::len)))?;
    writer.finish()
}

impl Stored {
    pub fn new(pages: Pages) -> Option<Self> {
        let footer =
            pages.get(pages.length().checked_sub(PARTS * size_of::<Number>())?..pages.length()).as_chunks().0;
        Some(Self { ends: std::array::from_fn(|part| value(footer[part])), pages })
    }

    pub fn commit_count(&self) -> usize {
        self.range(Part::Lengths).len() / size_of::<Number>()
    }

    pub fn path_count(&self) -> usize {
        self.range(Part::PathEnds).len() / size_of::<Number>()
    }

    pub fn id(&self, commit: usize) -> ObjectId {
        let size = self.range(Part::Ids).len() / self.commit_count();
        ObjectId::from_bytes_or_panic(self.bytes(Part::Ids, commit * size..(commit + 1) * size))
    }

    pub fn length(&self, commit: usize) -> u32 {
        self.number(Part::Lengths, commit) as u32
    }

    pub fn paths(&self, commit: usize) -> &[Number] {
        let run = self.run(Part::ChangedEnds, commit);
        self.bytes(Part::Changed, run.start * size_of::<Number>()..run.end * size_of::<Number>())
            .as_chunks()
            .0
    }

    /// A commit without paths may have lacked its parent, which a deeper clone has.
    pub fn is_settled(&self, commit: usize) -> bool {
        !self.paths(commit).is_empty()
    }

    pub fn path_texts(&self, commit: usize) -> Vec<String> {
        self.paths(commit).iter().map(|&path| self.path(value(path)).to_owned()).collect()
    }

    pub fn path(&self, number: usize) -> &str {
        std::str::from_utf8(self.bytes(Part::Paths, self.run(Part::PathEnds, number)))
            .unwrap_or_else(|_| self.pages.damaged())
    }

    pub fn find_path(&self, path: &str) -> Option<usize> {
        let number = partition_point(self.path_count(), |number| self.path(number) < path);
        (number < self.path_count() && self.path(number) == path).then_some(number)
    }

    pub fn commits_with(&self, term: &str) -> impl Iterator<Item = (usize, u32)> + use<'_> {
        let words =
            fst::Map::new(self.pages.get(self.range(Part::Words))).unwrap_or_else(|_| self.pages.damaged());
        let list = words.get(term).and_then(|offset| {
            Cursor(self.pages.get(self.range(Part::WordLists)).get(offset as usize..)?).bytes()
        });
        let (mut list, mut next) = (Cursor(list.unwrap_or_default()), 0);
        std::iter::from_fn(move || {
            next += list.number()? as usize + 1;
            Some((next - 1, list.number()?))
        })
    }

    fn range(&self, part: Part) -> std::ops::Range<usize> {
        (part as usize).checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[part as usize]
    }

    fn bytes(&self, part: Part, within: std::ops::Range<usize>) -> &[u8] {
        let start = self.range(part).start;
        self.pages.get(start + within.start..start + within.end)
    }

    fn number(&self, part: Part, index: usize) -> usize {
        value(
            self.bytes(part, index * size_of::<Number>()..(index + 1) * size_of::<Number>()).as_chunks().0[0],
        )
    }

    fn run(&self, ends: Part, index: usize) -> std::ops::Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.number(ends, before))..self.number(ends, index)
    }
}

pub(super) fn value(number: Number) -> usize {
    u32::from_le_bytes(number) as usize
}

fn numbers(all: impl Iterator<Item = usize>) -> Vec<u8> {
    all.flat_map(|number| (number as u32).to_le_bytes()).collect()
}

fn ends(lengths: impl Iterator<Item = usize>) -> Vec<u8> {
    numbers(lengths.scan(0, |end, length| {
        *end += length;
        Some(*end)
    }))
}
