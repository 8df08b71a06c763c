//! Looks for an anchor's code at its own path and symbol first, and elsewhere only if those are absent.
//!
//! Elsewhere, only a unique match counts. So an untouched copy never hides a change to the original.

use super::anchor_text::AnchorText;
use super::copies::{may_be_in_missing_file, without_copies};
use super::similarity::BagOfWords;
use super::{AnchorMatch, CodeLocation, Freshness};
use crate::code::{Code, Contents};
use crate::extract::Parse;
use crate::extract::lines::{LineRange, Lines};
use crate::git::path;
use crate::graph::{Graph, Symbol};
use crate::index::FileId;
use crate::knowledge::cited_code::symbols_called;
use crate::knowledge::format::documents::{own_name, qualified_name};
use crate::knowledge::format::{Anchor, Target};
use crate::message::error::Result;

/// The minimum similarity for code with the same name in another file to count as the cited code, edited.
const EDITED_SIMILARITY: f32 = 0.5;
/// Text that may be in more files than this is too common for a unique match.
const MAX_SEARCHED_FILES: usize = 200;

pub fn place(code: &Code<'_>, anchor: &Anchor) -> Result<AnchorMatch> {
    let cited = AnchorText::new(code, anchor);
    let file = match code.file(&anchor.path)? {
        Contents::Text(lines) => Some(lines),
        Contents::Absent => None,
        Contents::Unavailable => return Ok(AnchorMatch::UNKNOWN),
    };
    if anchor.sha256.is_none() && cited.text().is_none() {
        return Ok(AnchorMatch::UNKNOWN);
    }
    let search = Search { code, cited, anchor };
    let placement = match anchor.target() {
        Target::File => search.file(file.as_deref()),
        Target::Symbol(local) => search.symbol(file.as_deref(), local),
        Target::Lines { within } => search.lines(file.as_deref(), within),
    }?;
    let is_unsearched = placement.freshness == Freshness::Gone && may_be_in_missing_file(code, anchor)?;
    Ok(if is_unsearched { AnchorMatch::UNKNOWN } else { placement })
}

struct Search<'a, 'i> {
    code: &'a Code<'i>,
    cited: AnchorText<'a>,
    anchor: &'a Anchor,
}

impl Search<'_, '_> {
    fn file(&self, file: Option<&Lines>) -> Result<AnchorMatch> {
        let whole = |path: &str, text: &Lines| CodeLocation {
            symbol: Some(path.to_owned()),
            ..CodeLocation::new(path, text.all())
        };
        if let Some(text) = file {
            let place = whole(&self.anchor.path, text);
            return Ok(if self.cited.is(text.as_str()) {
                self.same(place)
            } else {
                AnchorMatch::changed(place)
            });
        }
        let view = self.code.graph()?.view;
        let wholes = |files: Vec<FileId>| -> Result<Vec<CodeLocation>> {
            let read = |file| Ok(self.code.text(view.path(file))?.map(|text| whole(view.path(file), &text)));
            self.searchable(files)?.into_iter().filter_map(|file| read(file).transpose()).collect()
        };
        let name = path::file_name(&self.anchor.path);
        let namesakes = view.files().filter(|&file| path::file_name(view.path(file)) == name);
        let namesakes = wholes(namesakes.collect())?;
        let likely = if self.cited.text().is_some() {
            wholes(self.cited.likely_files(view))?
        } else {
            namesakes.clone()
        };
        self.elsewhere(likely, namesakes)
    }

    fn symbol(&self, file: Option<&Lines>, local: &str) -> Result<AnchorMatch> {
        let graph = self.code.graph()?;
        let whole = |symbol: Symbol| CodeLocation::of_whole(graph, symbol);
        let own = self.symbols_at_path(graph, local);
        if let (Some(text), Some(&first)) = (file, own.first()) {
            let same = own.into_iter().find(|&symbol| self.cited.covers(text, &graph.lines(symbol)));
            return Ok(
                same.map_or_else(|| AnchorMatch::changed(whole(first)), |symbol| self.same(whole(symbol)))
            );
        }
        if let Some(text) = file.filter(|text| self.may_hide_symbols(graph) || self.is_untouched(text))
            && let [lines] = &self.cited.find(text, &text.all())[..]
        {
            let symbol = self.anchor.symbol.clone();
            return Ok(
                self.same(CodeLocation { symbol, ..CodeLocation::new(&self.anchor.path, lines.clone()) })
            );
        }

        let (name, definers) = (own_name(local), graph.files_defining(own_name(local)));
        let mut likely = self.cited.text().map_or(definers.clone(), |_| self.cited.likely_files(graph.view));
        // A test's title may contain dots, so its own name cannot be derived from its id.
        likely.retain(|file| local.contains(' ') || definers.binary_search(file).is_ok());
        let called = |file| match local.contains(' ') {
            true => symbols_called(graph, file, local),
            false => graph.symbols_and_fields_named(file, name).collect(),
        };
        let namesakes_in = |file| {
            graph
                .symbols_and_fields_named(file, name)
                .filter(|&symbol| graph.qualified_name(symbol) == qualified_name(local))
        };
        let with_namesake = definers.iter().copied().filter(|&file| namesakes_in(file).next().is_some());
        self.elsewhere(
            self.searchable(likely)?.into_iter().flat_map(called).map(whole).collect(),
            self.searchable(with_namesake.collect())?.into_iter().flat_map(namesakes_in).map(whole).collect(),
        )
    }

    fn lines(&self, file: Option<&Lines>, within: Option<&str>) -> Result<AnchorMatch> {
        let graph = self.code.graph()?;
        let regions: Vec<CodeLocation> = match (file, within) {
            (None, _) => Vec::new(),
            (Some(text), None) => vec![CodeLocation::new(&self.anchor.path, text.all())],
            (Some(_), Some(local)) => {
                let own = self.symbols_at_path(graph, local).into_iter();
                let mut own: Vec<_> = own.map(|symbol| CodeLocation::of_whole(graph, symbol)).collect();
                // Other symbols with the same name count only if no symbol has its id any more.
                own.truncate(if own.first().is_some_and(|first| first.symbol == self.anchor.within) {
                    1
                } else {
                    usize::MAX
                });
                own
            }
        };
        if let (Some(text), Some(first)) = (file, regions.first()) {
            let found = regions.iter().find_map(|region| self.pick(self.find(text, &region.lines())));
            let same = found.map(|lines| self.same(enclosed(graph, &self.anchor.path, lines)));
            return Ok(same.unwrap_or_else(|| AnchorMatch::changed(first.clone())));
        }

        if let Some(text) = file.filter(|_| self.may_hide_symbols(graph))
            && let [lines] = &self.cited.find(text, &text.all())[..]
            && self.anchor.twins == 0
        {
            return Ok(self.same(enclosed(graph, &self.anchor.path, lines.clone())));
        }

        let mut found = Vec::new();
        for path in self
            .searchable(self.cited.likely_files(graph.view))?
            .into_iter()
            .map(|file| graph.view.path(file))
        {
            let runs =
                self.code.text(path)?.map(|text| self.cited.find(&text, &text.all())).unwrap_or_default();
            found.extend(runs.into_iter().map(|lines| enclosed(graph, path, lines)));
        }
        // Lines that are common stay unique within their symbol, if that has only moved.
        let is_home = |place: &CodeLocation| {
            let local =
                place.symbol.as_deref().and_then(|id| id.strip_prefix(&place.path)?.strip_prefix('#'));
            within.is_some() && local.map(qualified_name) == within.map(qualified_name)
        };
        if found.iter().any(is_home) {
            found.retain(is_home);
        }
        found.retain(|place| (is_home(place) && place.path == self.anchor.path) || !self.was_a_copy(place));
        let is_one_place =
            found.windows(2).all(|pair| (&pair[0].path, &pair[0].symbol) == (&pair[1].path, &pair[1].symbol));
        let unique = Some(found).filter(|found| is_one_place && found.len() == self.anchor.twins + 1);
        let nearest = unique
            .into_iter()
            .flatten()
            .min_by_key(|place| place.start_line.abs_diff(self.anchor.start_line));
        Ok(nearest.map_or(AnchorMatch::GONE, |place| self.same(place)))
    }

    fn searchable(&self, files: Vec<FileId>) -> Result<Vec<FileId>> {
        if files.len() > MAX_SEARCHED_FILES {
            Ok(Vec::new())
        } else {
            without_copies(self.code, self.anchor, files)
        }
    }

    /// A syntax error or an undeclared encoding may hide a symbol whose text is still there.
    fn may_hide_symbols(&self, graph: &Graph<'_>) -> bool {
        graph.view.find(&self.anchor.path).map(|file| graph.view.file(file).status.outcome())
            != Some(Ok(Parse::Complete))
    }

    /// Whether the file is as it was, down to the end of the cited lines. Then a symbol is missing only because the
    /// release that cited it read the file differently.
    fn is_untouched(&self, text: &Lines) -> bool {
        let start = 1..=self.anchor.end_line;
        let old = || self.code.text_as_of(&self.anchor.commit, &self.anchor.path);
        !self.anchor.dirty && old().is_some_and(|old| old.get(&start) == text.get(&start))
    }

    fn find(&self, text: &Lines, region: &LineRange) -> Vec<LineRange> {
        let recorded = self.anchor.lines();
        let is_inside = region.contains(recorded.start()) && region.contains(recorded.end());
        if self.anchor.twins == 0
            && is_inside
            && self.cited.is_exactly(text.get(&recorded))
            && self.cited.is_as_deep(text, &recorded)
        {
            return vec![recorded];
        }
        self.cited.find(text, region)
    }

    /// If a copy is missing, it may be the cited one.
    fn pick(&self, found: Vec<LineRange>) -> Option<LineRange> {
        let all = Some(found).filter(|found| found.len() > self.anchor.twins)?;
        all.into_iter().min_by_key(|lines| lines.start().abs_diff(self.anchor.start_line))
    }

    /// `likely` are the places that may have the same code, and `namesakes` those that have the same name.
    fn elsewhere(&self, likely: Vec<CodeLocation>, namesakes: Vec<CodeLocation>) -> Result<AnchorMatch> {
        let keep = |places: Vec<CodeLocation>,
                    is_wanted: &dyn Fn(&Lines, &LineRange) -> bool|
         -> Result<Vec<CodeLocation>> {
            let check = |place: CodeLocation| {
                let text = self.code.text(&place.path)?;
                Ok(text.is_some_and(|text| is_wanted(&text, &place.lines())).then_some(place))
            };
            places.into_iter().filter_map(|place| check(place).transpose()).collect()
        };
        let mut same = keep(likely, &|file, lines| self.cited.covers(file, lines))?;
        let old = BagOfWords::of(self.cited.text().unwrap_or_default());
        let mut edited = keep(namesakes, &|file, lines| {
            old.similarity(&BagOfWords::of(file.get(lines))) >= EDITED_SIMILARITY
        })?;
        edited.retain(|place| !same.contains(place));
        same.retain(|place| !self.was_a_copy(place));
        Ok(match (&same[..], &edited[..]) {
            ([only], _) => self.same(only.clone()),
            ([], [only]) => AnchorMatch::changed(only.clone()),
            _ => AnchorMatch::GONE,
        })
    }

    /// Whether that file had a copy of its own when the code was cited. Then the code has not moved there.
    fn was_a_copy(&self, place: &CodeLocation) -> bool {
        let old = self.code.text_as_of(&self.anchor.commit, &place.path);
        let own = if place.path == self.anchor.path { self.anchor.twins + 1 } else { 0 };
        old.is_some_and(|old| self.cited.find(&old, &old.all()).len() > own)
    }

    fn symbols_at_path(&self, graph: &Graph<'_>, local: &str) -> Vec<Symbol> {
        graph.view.find(&self.anchor.path).map(|file| symbols_called(graph, file, local)).unwrap_or_default()
    }

    fn same(&self, place: CodeLocation) -> AnchorMatch {
        let is_in_place = place.path == self.anchor.path
            && (self.anchor.target() == Target::File || place.start_line == self.anchor.start_line);
        AnchorMatch {
            freshness: if is_in_place { Freshness::Fresh } else { Freshness::Moved },
            current: Some(place),
        }
    }
}

fn enclosed(graph: &Graph<'_>, path: &str, lines: LineRange) -> CodeLocation {
    match graph.view.find(path).and_then(|file| graph.symbol_around(file, &lines)) {
        Some(symbol) => CodeLocation::of_symbol(graph, symbol, lines),
        None => CodeLocation::new(path, lines),
    }
}
