//! Finds the claims and sections that a change affects. The cost grows with the change, not with the knowledge base.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::findings::{Anchored, CitingSection, Findings, Records};
use super::format::documents::{Tag, is_constant_name, line_key, own_name};
use super::format::{Anchor, AssertionTarget, Claim};
use super::freshness::AnchorMatch;
use super::lookup::{AnchorParent, CodeTarget};
use super::pages::SectionKey;
use super::{ClaimState, Knowledge, assertion};
use crate::code::Code;
use crate::extract::text::names_in;
use crate::git::replacements;
use crate::graph::Graph;
use crate::index::Key;
use crate::message::error::Result;

/// What a change has edited.
struct Edits<'e> {
    paths: BTreeSet<&'e str>,
    /// The names of the symbols that it edits, adds or removes, and of the constants on the lines that it changes.
    names: BTreeSet<String>,
    /// The keys of those symbols' lines.
    lines: BTreeSet<String>,
    removes_files: bool,
}

impl<'i> Knowledge<'i> {
    /// Everything that an edit to `paths` since `base` may have made stale, made doubtful, or added.
    pub fn touched_by(&self, base: &Self, paths: &[&str]) -> Result<Records> {
        if self.catalog.0.is_none() {
            return Ok(Records::default());
        }
        let edits = Edits::between(base.code, self.code, paths)?;
        let mut owners: BTreeSet<AnchorParent> =
            paths.iter().flat_map(|path| self.tagged_at(path)).map(|tagged| tagged.owner).collect();
        for side in [base, self] {
            let graph = side.code.graph()?;
            let files = paths.iter().filter_map(|path| graph.view.find(path));
            owners.extend(files.flat_map(|file| side.candidates(graph, CodeTarget::Contents(file))));
        }
        owners.extend(edits.names.iter().flat_map(|name| self.owners_of(Tag::Uses, name)));
        owners.extend(edits.lines.iter().flat_map(|key| self.owners_of(Tag::Line, key)));
        let graphs = [base.code.graph()?, self.code.graph()?];
        for (_, file) in self.tagged_here(Tag::Asserts, &[]) {
            let claims = self.claims_of(&[AnchorParent::Claim(file)].into());
            let is_reached = claims.iter().any(|claim| edits.reach_from_afar(claim, &graphs));
            owners.extend(is_reached.then_some(AnchorParent::Claim(file)));
        }

        let mut claims = Vec::new();
        for state in self.states(self.claims_of(&owners))? {
            claims.extend(self.may_differ(&state, &edits)?.then_some(state));
        }
        let sections = owners.into_iter().filter_map(|owner| {
            let AnchorParent::Section(SectionKey { page, id }) = owner else { return None };
            Some(self.section(&page, &id))
        });
        Ok(Records { claims, sections: sections.collect::<Result<_>>()? })
    }

    /// What an edit to `paths` makes stale or doubtful. A stale anchor counts if it was fresh at `base`, or else if it
    /// `came_since`.
    pub fn findings_of_change(
        &self,
        base: &Self,
        paths: &[&str],
        came_since: impl Fn(&Anchor) -> bool,
    ) -> Result<(Findings<ClaimState>, Findings<CitingSection>)> {
        let Records { mut claims, sections } = self.touched_by(base, paths)?;
        claims.sort_by_key(|state| Reverse(state.claim.tier));
        let last_forms = claims.iter().filter(|state| state.is_latest_stale_version());
        Ok((
            self.with_claim_alarms(went_stale(last_forms, base, &came_since)?, &claims, Some(base))?,
            self.with_alarms(went_stale(sections.iter(), base, &came_since)?, sections.iter(), Some(base))?,
        ))
    }

    /// An assertion may cover thousands of files, so it is first checked on only the edited ones.
    fn may_differ(&self, state: &ClaimState, edits: &Edits<'_>) -> Result<bool> {
        let claim = &state.claim;
        let is_edited = |placement: &AnchorMatch| {
            placement.current.as_ref().is_none_or(|place| edits.paths.contains(place.path.as_str()))
        };
        let Some(assertion) = claim.assertion.as_ref().filter(|_| !state.placements.iter().any(is_edited))
        else {
            return Ok(true);
        };
        let Ok((code, places)) = self.subjects(state)? else { return Ok(true) };
        Ok(!assertion.rules.must_call.is_empty()
            || assertion::bears_on(code, claim, assertion, &places, &edits.paths)?)
    }
}

impl<'e> Edits<'e> {
    fn between<'i>(base: &Code<'i>, code: &Code<'i>, paths: &[&'e str]) -> Result<Self> {
        let mut edits = Self {
            paths: paths.iter().copied().collect(),
            names: BTreeSet::new(),
            lines: BTreeSet::new(),
            removes_files: false,
        };
        let graphs = [base.graph()?, code.graph()?];
        for path in paths {
            edits.removes_files |= graphs[1].view.find(path).is_none();
            if graphs
                .iter()
                .all(|graph| graph.view.find(path).is_none_or(|file| graph.language(file).is_none()))
            {
                continue;
            }
            let texts = [base.text(path)?, code.text(path)?];
            let [old, new] =
                texts.each_ref().map(|text| text.as_ref().map_or("", |text| text.as_str()).lines());
            let (removed, added): (Vec<_>, Vec<_>) = replacements(old, new).into_iter().unzip();
            for ((graph, text), runs) in graphs.iter().zip(&texts).zip([removed, added]) {
                let Some((file, text)) = graph.view.find(path).zip(text.as_ref()) else { continue };
                let changed: Vec<u32> = runs.into_iter().flatten().map(|index| index as u32 + 1).collect();
                let constants = changed
                    .iter()
                    .flat_map(|&line| names_in(text.line(line)))
                    .filter(|name| is_constant_name(name));
                edits.names.extend(constants.map(str::to_owned));
                for symbol in graph.symbols_in(file).filter(|&symbol| !graph.kind(symbol).is_type()) {
                    let lines = graph.lines(symbol);
                    if changed
                        .get(changed.partition_point(|line| line < lines.start()))
                        .is_some_and(|line| lines.contains(line))
                    {
                        edits.names.insert(graph.name(symbol).to_owned());
                        edits.lines.extend(text.get(&lines).lines().filter_map(line_key));
                    }
                }
            }
        }
        Ok(edits)
    }

    /// Whether the edits may change what an assertion finds although they leave its subjects alone.
    fn reach_from_afar(&self, claim: &Claim, graphs: &[&Graph<'_>]) -> bool {
        let Some(rules) = claim.assertion.as_ref().map(|assertion| &assertion.rules) else { return false };
        let has_file = |key: Key, name: &str, is_wanted: &dyn Fn(&str) -> bool| {
            graphs.iter().any(|graph| {
                graph.view.files_with(key, name).into_iter().any(|file| is_wanted(graph.view.path(file)))
            })
        };
        let is_edited = |path: &str| self.paths.contains(path);
        let is_used_in_edits = |name: &str| {
            [Key::Referenced, Key::Supertype, Key::Defined]
                .into_iter()
                .any(|key| has_file(key, name, &is_edited))
                || has_file(Key::Aliased, name, &|_| true)
        };
        let is_target_edited = rules.targets().any(|target| match target {
            AssertionTarget::Symbol(id) => {
                let name = own_name(id.rsplit('#').next().unwrap_or(id));
                [Key::Defined, Key::Field].into_iter().any(|key| has_file(key, name, &is_edited))
            }
            AssertionTarget::Paths(_) => self.removes_files,
            AssertionTarget::Package(_) => false,
        });
        let is_on_the_way = rules.must_call.iter().any(|target| {
            let is_subject = |path: &str| {
                claim.anchors.is_empty() || claim.anchors.iter().any(|anchor| anchor.path == path)
            };
            is_used_in_edits(target.rsplit(['#', '.', ':', '/']).next().unwrap_or(target))
                || self.names.iter().any(|name| has_file(Key::Referenced, name, &is_subject))
        });
        let has_new_user = !rules.only_used_from.is_empty()
            && (self.removes_files
                || claim.anchors.iter().any(|anchor| {
                    let is_plain_function = |name: &str| !name.starts_with(char::is_uppercase);
                    anchor
                        .target()
                        .symbol()
                        .map(own_name)
                        .filter(|name| is_plain_function(name))
                        .is_none_or(is_used_in_edits)
                }));
        is_target_edited || is_on_the_way || has_new_user
    }
}

fn went_stale<'t, T: Anchored + 't>(
    items: impl Iterator<Item = &'t T>,
    base: &Knowledge<'_>,
    came_since: &impl Fn(&Anchor) -> bool,
) -> Result<Findings<T>> {
    let mut stale = Vec::new();
    for item in items {
        let is_new = item.stale_anchors().try_fold(false, |found, anchor| -> Result<bool> {
            Ok(found || came_since(anchor) || !base.place(anchor)?.freshness.is_stale())
        })?;
        stale.extend(is_new.then(|| item.clone()));
    }
    Ok(Findings::of_stale(stale))
}
