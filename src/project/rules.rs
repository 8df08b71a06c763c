//! Finds and reads the rule files, such as `AGENTS.md`, that apply to some code.
//!
//! An imported block is a claim, and the review gate decides whether agents get it. So it is never returned from here.

use serde::Serialize;

use crate::code::Code;
use crate::extract::Role;
use crate::extract::lines::{LineRange, Lines};
use crate::extract::rules::{Block, Rules, Scope, folder_of};
use crate::git::path;
use crate::index::{Key, SourceId};
use crate::knowledge::import::{imported_as, words_of};
use crate::knowledge::{Knowledge, TrustClass};
use crate::message::error::Result;
use crate::message::quote::shorten;

/// The maximum number of rule files that are read for one request, nearest first.
const MAX_FILES: usize = 200;
/// The maximum number of blocks of one file that are ranked.
const MAX_BLOCKS: usize = 500;

pub struct RuleFile {
    pub path: String,
    folder: String,
    /// Where the files of its source lie, and those of the others.
    root: String,
    other_roots: Vec<String>,
    text: Lines,
    rules: Rules,
}

/// Some lines of a rule file.
#[derive(Clone, Serialize)]
pub struct RuleRecord {
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    pub text: String,
    /// The heading and the introduction that precede these lines, if they start within a section.
    pub lead: Option<String>,
    /// Whether the file has more text than is shown.
    pub truncated: bool,
    /// Its globs as written, or its directory. Empty if only its description says when it applies.
    pub scope: Vec<String>,
    /// The files of the result that the scope covers.
    pub applies_to: Vec<String>,
    pub trust_class: TrustClass,
}

impl RuleFile {
    /// The rule files of the root and of every directory that contains one of `files`, nearest first and without
    /// copies.
    pub fn above(code: &Code<'_>, files: &[&str]) -> Result<Vec<Self>> {
        let view = code.graph()?.view;
        let all = view
            .files_with(Key::Rules, "")
            .into_iter()
            .filter(|&file| view.file(file).role != Role::Vendored);
        let mut near: Vec<_> = all.filter_map(|file| Some((file, folder_of(view.path(file))?))).collect();
        near.retain(|(_, folder)| {
            folder.is_empty() || files.iter().any(|file| path::is_within(file, folder))
        });
        near.sort_by_key(|(_, folder)| std::cmp::Reverse(folder.len()));
        let mut found: Vec<Self> = Vec::new();
        for (file, folder) in near.into_iter().take(MAX_FILES) {
            let Some(text) = view.text(&code.reader, file)?.map(Lines::new) else { continue };
            if found
                .iter()
                .all(|known| (known.folder.as_str(), known.text.as_str()) != (folder, text.as_str()))
            {
                let rules = Rules::parse(view.path(file), &text);
                let (path, folder, source) =
                    (view.path(file).to_owned(), folder.to_owned(), view.source_of(file));
                let others = view.sources().filter(|&other| source == SourceId::ROOT && other != source);
                let other_roots = others.map(|other| view.folder_of(other).to_owned()).collect();
                found.push(Self {
                    path,
                    folder,
                    root: view.folder_of(source).to_owned(),
                    other_roots,
                    text,
                    rules,
                });
            }
        }
        found.retain(|file| !file.rules.blocks.is_empty());
        Ok(found)
    }

    /// Whether it is for every file of the repository.
    pub fn is_general(&self) -> bool {
        self.folder == self.root && matches!(self.rules.scope, Scope::Folder)
    }

    pub fn is_of_another_source(&self) -> bool {
        !self.root.is_empty()
    }

    pub fn covers(&self, file: &str) -> bool {
        let inside = || path::relative(file, &self.folder);
        path::is_within(file, &self.folder)
            && !self.other_roots.iter().any(|root| path::is_within(file, root))
            && match &self.rules.scope {
                Scope::Folder => true,
                // In a nested directory, some teams write globs relative to it and some relative to the root.
                Scope::Globs(globs) => {
                    globs.covers(inside()) || globs.covers(path::relative(file, &self.root))
                }
                Scope::Described => false,
            }
    }

    /// The description of when it applies, if it has no scope.
    pub fn description(&self) -> Option<&str> {
        matches!(self.rules.scope, Scope::Described).then_some(&self.rules.description)
    }

    pub fn blocks(&self) -> impl Iterator<Item = &str> {
        self.rules.blocks.iter().take(MAX_BLOCKS).map(|block| self.text.get(&block.lines))
    }

    /// The blocks with the highest `worth` that fit, in order, with adjacent blocks merged. `files` are the files that
    /// the result is about.
    pub fn passages(
        &self,
        knowledge: &Knowledge<'_>,
        files: &[&str],
        max_bytes: usize,
        worth: impl Fn(&str) -> f32,
    ) -> Vec<RuleRecord> {
        let blocks = &self.rules.blocks;
        let mut ranked: Vec<(usize, f32)> = self.blocks().map(worth).enumerate().collect();
        ranked.retain(|&(position, _)| !self.is_imported(knowledge, &blocks[position]));
        ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
        let (mut chosen, mut left) = (Vec::new(), max_bytes);
        for &(position, _) in &ranked {
            let bytes = self.text.get(&blocks[position].lines).len();
            if bytes <= left || chosen.is_empty() {
                chosen.push(position);
                left = left.saturating_sub(bytes);
            }
        }
        chosen.sort_unstable();
        let record = |run: &[usize]| {
            let (first, last) = (&blocks[run[0]], &blocks[run[run.len() - 1]]);
            let limit = if run.len() == 1 { max_bytes } else { usize::MAX };
            let lines = self.head(*first.lines.start()..=*last.lines.end(), limit);
            let (text, lead) = (
                self.text.get(&lines).trim_end(),
                first.lead.iter().map(|&line| self.text.line(line).trim()),
            );
            RuleRecord {
                path: self.path.clone(),
                start_line: *lines.start(),
                end_line: *lines.end(),
                text: shorten(text, limit).into_owned(),
                lead: Some(Vec::from_iter(lead).join(" ")).filter(|lead| !lead.is_empty()),
                truncated: chosen.len() < ranked.len()
                    || lines.end() < last.lines.end()
                    || text.len() > limit,
                scope: self.scope(),
                applies_to: files
                    .iter()
                    .filter(|file| self.covers(file))
                    .map(|file| file.to_string())
                    .collect(),
                trust_class: TrustClass::Memory,
            }
        };
        chosen.chunk_by(|one, next| one + 1 == *next).map(record).collect()
    }

    pub fn has_imported_block(&self, knowledge: &Knowledge<'_>) -> bool {
        self.rules.blocks.iter().any(|block| self.is_imported(knowledge, block))
    }

    /// As many of the lines as fit, and at least one.
    fn head(&self, lines: LineRange, max_bytes: usize) -> LineRange {
        let start = *lines.start();
        start
            ..=lines
                .take_while(|&last| self.text.get(&(start..=last)).len() <= max_bytes)
                .last()
                .unwrap_or(start)
    }

    fn scope(&self) -> Vec<String> {
        match &self.rules.scope {
            Scope::Folder => vec![path::join(&self.folder, "**")],
            Scope::Globs(globs) => globs.written.clone(),
            Scope::Described => Vec::new(),
        }
    }

    fn is_imported(&self, knowledge: &Knowledge<'_>, block: &Block) -> bool {
        self.path.ends_with(".mdc")
            && imported_as(knowledge.catalog, &words_of(block, &self.text))
                .any(|claim| knowledge.replaces_imported_text(claim))
    }
}
