//! One tree's files and postings, read from a base layer and at most one delta.

use fst::{IntoStreamer, Streamer};

use super::keys::Key;
use super::layer::{File, Layer, Section, Totals, partition_point};
use super::write::PATH_COUNT_BITS;
use crate::codec::varint::Cursor;
use crate::extract::facts::Facts;
use crate::system::cancel;

/// A file's position among all of the tree's paths, in order. It does not depend on how the layers are stacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub(super) u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// How often a term occurs in each part of a file.
pub struct Posting {
    pub file: FileId,
    pub in_body: u32,
    pub in_names: u32,
    pub in_path: u32,
}

pub struct TreeView {
    /// The base, then the delta if there is one. Each comes with the id of each of its files, or `None` for a file
    /// that the delta hides.
    layers: Vec<(Layer, Vec<Option<FileId>>)>,
    /// By id: the layer, and the number within it.
    places: Vec<(u8, u32)>,
}

impl TreeView {
    pub(super) fn new(base: Layer, delta: Option<Layer>) -> Self {
        let mut places = Vec::with_capacity(base.file_count());
        let mut place = |layer: u8, number: usize| {
            places.push((layer, number as u32));
            Some(FileId(places.len() as u32 - 1))
        };
        let numbers = |section| delta.iter().flat_map(move |delta| delta.numbers(section));
        let (mut base_ids, mut delta_ids) = (Vec::with_capacity(base.file_count()), Vec::new());
        let (mut removed, mut positions) =
            (numbers(Section::Removed).peekable(), numbers(Section::Positions).peekable());
        for number in 0..=base.file_count() {
            while positions.next_if_eq(&number).is_some() {
                delta_ids.push(place(1, delta_ids.len()));
            }
            if number < base.file_count() {
                base_ids.push(if removed.next_if_eq(&number).is_some() { None } else { place(0, number) });
            }
        }
        drop((removed, positions));
        Self {
            layers: std::iter::once((base, base_ids)).chain(delta.map(|delta| (delta, delta_ids))).collect(),
            places,
        }
    }

    pub fn totals(&self) -> Totals {
        self.layers[self.layers.len() - 1].0.totals
    }

    /// Every entry of the tree but its folders, skipped ones too, in path order.
    pub fn files(&self) -> impl ExactSizeIterator<Item = FileId> + Clone + use<> {
        (0..self.places.len() as u32).map(FileId)
    }

    #[inline]
    pub fn file(&self, id: FileId) -> &File {
        self.locate(id).1
    }

    pub fn path(&self, id: FileId) -> &str {
        let (layer, file) = self.locate(id);
        layer.path(file)
    }

    pub fn facts(&self, id: FileId) -> Facts<'_> {
        cancel::checkpoint();
        let (layer, file) = self.locate(id);
        Facts::decode(layer.span(Section::Facts, file.facts)).unwrap_or_else(|| layer.pages.damaged())
    }

    /// Read with [`crate::extract::terms::decode`].
    pub fn terms(&self, id: FileId) -> &[u8] {
        cancel::checkpoint();
        let (layer, file) = self.locate(id);
        layer.span(Section::Terms, file.terms)
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.files_from(path).next().filter(|&id| self.path(id) == path)
    }

    /// The files anywhere below `folder`.
    pub fn files_below(&self, folder: &str) -> impl Iterator<Item = FileId> + use<'_> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.files_from(&prefix).take_while(move |&id| self.path(id).starts_with(&prefix))
    }

    /// In file order.
    pub fn postings(&self, term: &str) -> Vec<Posting> {
        let mut postings = Vec::new();
        self.each_posting([Section::Words, Section::WordLists], term.as_bytes(), |file, list| {
            let (in_body, packed) = (list.number().unwrap_or(0), list.number().unwrap_or(0));
            let (in_names, in_path) = (packed >> PATH_COUNT_BITS, packed & ((1 << PATH_COUNT_BITS) - 1));
            postings.extend(file.map(|file| Posting { file, in_body, in_names, in_path }));
        });
        if self.layers.len() > 1 {
            postings.sort_by_key(|posting| posting.file);
        }
        postings
    }

    /// In file order.
    pub fn files_with(&self, key: Key, name: &str) -> Vec<FileId> {
        let mut files = Vec::new();
        self.each_posting([Section::Keys, Section::KeyLists], &key.bytes(name), |file, _| files.extend(file));
        files.sort();
        files
    }

    /// Whether any file has some name under `key`, or once had.
    pub fn has_key(&self, key: Key) -> bool {
        self.layers.iter().any(|(layer, _)| {
            layer
                .dictionary(Section::Keys)
                .range()
                .ge([key as u8])
                .lt([key as u8 + 1])
                .into_stream()
                .next()
                .is_some()
        })
    }

    /// The names under `key` that are `wanted` and that some file of this tree has, in order.
    pub fn names(&self, key: Key, mut wanted: impl FnMut(&str) -> bool) -> Vec<String> {
        let mut names = Vec::new();
        for (layer, _) in &self.layers {
            let dictionary = layer.dictionary(Section::Keys);
            let mut stream = dictionary.range().ge([key as u8]).lt([key as u8 + 1]).into_stream();
            while let Some((bytes, _)) = stream.next() {
                cancel::checkpoint();
                names.extend(
                    std::str::from_utf8(&bytes[1..]).ok().filter(|name| wanted(name)).map(str::to_owned),
                );
            }
        }
        if self.layers.len() > 1 {
            names.sort();
            names.dedup();
            names.retain(|name| !self.files_with(key, name).is_empty());
        }
        names
    }

    /// Each tag that starts with `prefix`, less that prefix, with each file that has it. In order.
    pub fn tags(&self, prefix: &str) -> Vec<(String, FileId)> {
        let (start, mut tags) = (Key::Tag.bytes(prefix), Vec::new());
        for (layer, ids) in &self.layers {
            let dictionary = layer.dictionary(Section::Keys);
            let mut stream = dictionary.range().ge(&start).into_stream();
            while let Some((bytes, offset)) = stream.next() {
                let Some(rest) = bytes.strip_prefix(&start[..]) else { break };
                each_in_list(layer, ids, layer.list(Section::KeyLists, offset), |file, _| {
                    tags.extend(file.map(|file| (String::from_utf8_lossy(rest).into_owned(), file)));
                });
            }
        }
        tags.sort();
        tags
    }

    /// Like [`Self::tags`], without the files. It may have tags that only a removed file had.
    pub fn tag_names(&self, prefix: &str) -> Vec<String> {
        let (start, mut names) = (Key::Tag.bytes(prefix), Vec::new());
        for (layer, _) in &self.layers {
            let dictionary = layer.dictionary(Section::Keys);
            let mut stream = dictionary.range().ge(&start).into_stream();
            while let Some(rest) = stream.next().and_then(|(bytes, _)| bytes.strip_prefix(&start[..])) {
                names.push(String::from_utf8_lossy(rest).into_owned());
            }
        }
        names
    }

    /// The files whose blob this clone lacked when they were indexed.
    pub fn missing_files(&self) -> impl Iterator<Item = FileId> {
        self.layers
            .iter()
            .flat_map(|(layer, ids)| layer.numbers(Section::Missing).filter_map(|number| ids[number]))
    }

    /// Where each layer is kept, base first, and its size. `None` stands for memory.
    pub fn layer_files(&self) -> impl Iterator<Item = (Option<&std::path::Path>, usize)> {
        self.layers.iter().map(|(layer, _)| (layer.pages.file.as_deref(), layer.pages.stored_length()))
    }

    #[inline]
    fn locate(&self, id: FileId) -> (&Layer, &File) {
        let (layer, number) = self.places[id.index()];
        let layer = &self.layers[usize::from(layer)].0;
        (layer, layer.file(number as usize))
    }

    fn files_from(&self, path: &str) -> impl Iterator<Item = FileId> + use<> {
        let start = partition_point(self.places.len(), |index| {
            let (layer, file) = self.locate(FileId(index as u32));
            layer.span(Section::Paths, file.path) < path.as_bytes()
        });
        (start as u32..self.places.len() as u32).map(FileId)
    }

    /// `visit` must read the rest of each posting from the list, also for a hidden file.
    fn each_posting(
        &self,
        [dictionary, lists]: [Section; 2],
        key: &[u8],
        mut visit: impl FnMut(Option<FileId>, &mut Cursor<'_>),
    ) {
        cancel::checkpoint();
        for (layer, ids) in &self.layers {
            let Some(offset) = layer.dictionary(dictionary).get(key) else { continue };
            each_in_list(layer, ids, layer.list(lists, offset), &mut visit);
        }
    }
}

fn each_in_list(
    layer: &Layer,
    ids: &[Option<FileId>],
    mut list: Cursor<'_>,
    mut visit: impl FnMut(Option<FileId>, &mut Cursor<'_>),
) {
    let mut next = 0;
    while let Some(gap) = list.number() {
        next += gap as usize + 1;
        visit(*ids.get(next - 1).unwrap_or_else(|| layer.pages.damaged()), &mut list);
    }
}
