//! Parses the rule files that teams write for their agents: which files each applies to, and the blocks of its text.
//!
//! Their front matter is read line by line. It is often not valid YAML, as with `globs: *.ts`, and agent clients accept
//! it.

use super::config::Globs;
use super::lines::{LineRange, Lines};
use super::prose::{Prose, front_matter_end};
use crate::git::path;

/// Files that apply to their own folder, and all below it.
const OF_A_FOLDER: [&str; 6] = [
    ".claude/CLAUDE.md",
    ".github/copilot-instructions.md",
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    ".cursorrules",
];
/// Folders of files that say in their front matter what they apply to.
const CLAUDE_RULES: &str = ".claude/rules";
const COLLECTIONS: [&str; 3] = [".cursor/rules", ".github/instructions", CLAUDE_RULES];
/// A section that is longer is split between its paragraphs or the items of its lists.
const BLOCK_BYTES: usize = 600;

pub struct Rules {
    pub scope: Scope,
    /// What its front matter says that it is about.
    pub description: String,
    /// In order.
    pub blocks: Vec<Block>,
}

pub enum Scope {
    /// All of its folder.
    Folder,
    /// They start at its folder.
    Globs(Globs),
    /// Only its description says when it is wanted.
    Described,
}

/// A section, or a part of a long one.
pub struct Block {
    pub lines: LineRange,
    /// The heading and the lead-in of a list that it goes on from. Without them, "never do this" could read as "do this".
    pub lead: Vec<u32>,
}

/// For a rule file, the folder that its scope starts at.
pub fn folder_of(file: &str) -> Option<&str> {
    if !file.ends_with(".md") && !file.ends_with(".mdc") && !file.ends_with(".cursorrules") {
        return None;
    }
    let in_collection =
        || path::ancestors(file).find_map(|folder| COLLECTIONS.iter().find_map(|name| holder(folder, name)));
    in_collection().or_else(|| OF_A_FOLDER.iter().find_map(|name| holder(file, name)))
}

impl Rules {
    pub fn parse(file: &str, text: &Lines) -> Self {
        let end = front_matter_end(text);
        let values = |key: &str| values(text.get(&(2..=end.saturating_sub(1))), key);
        let globs: Vec<String> = ["globs", "applyTo", "paths"]
            .into_iter()
            .flat_map(values)
            .flat_map(|list| split(&list))
            .collect();
        let is_in = |name: &&str| path::ancestors(file).any(|folder| holder(folder, name).is_some());
        let needs_scope =
            file.ends_with(".mdc") || COLLECTIONS.iter().filter(|name| **name != CLAUDE_RULES).any(is_in);
        let is_always =
            values("alwaysApply").iter().any(|value| unquoted(value).eq_ignore_ascii_case("true"))
                || (globs.iter().any(|glob| ["*", "**", "**/*"].contains(&glob.as_str()))
                    && globs.iter().all(|glob| !glob.starts_with('!')));
        let scope = match () {
            () if is_always || (globs.is_empty() && !needs_scope) => Scope::Folder,
            () if globs.is_empty() => Scope::Described,
            () => Scope::Globs(Globs::lenient(globs)),
        };
        let sections = Prose::of("rules.md", text).sections;
        let blocks = sections.iter().flat_map(|section| blocks(text, &section.lines));
        Self {
            scope,
            description: unquoted(&values("description").join(" ")).to_owned(),
            blocks: blocks.collect(),
        }
    }
}

/// The folder in which `whole` is `name`.
fn holder<'p>(whole: &'p str, name: &str) -> Option<&'p str> {
    let start = whole.strip_suffix(name)?;
    if start.is_empty() { Some(start) } else { start.strip_suffix('/') }
}

/// What follows a key on its own line, and on the lines of a list or a folded text below it.
fn values(front_matter: &str, key: &str) -> Vec<String> {
    let has_key = |line: &&str| {
        line.split_once(':').is_some_and(|(written, _)| written.trim().eq_ignore_ascii_case(key))
    };
    let mut lines = front_matter.lines().skip_while(|line| !has_key(line));
    let first = lines.next().and_then(|line| Some(line.split_once(':')?.1));
    let below = lines.take_while(|line| line.is_empty() || line.starts_with([' ', '\t', '-', ']', '#']));
    let all = first.into_iter().chain(below).filter(|line| !line.starts_with('#'));
    let plain = all.map(|line| line.split(" #").next().unwrap_or(line).trim().trim_start_matches("- "));
    plain.filter(|value| !["", ">", ">-", "|", "null", "~"].contains(value)).map(str::to_owned).collect()
}

/// At the commas outside braces, with or without the brackets and quotes of YAML.
fn split(list: &str) -> Vec<String> {
    let is_bracketed = list.starts_with('[')
        || ["]", "\"]", "']"].iter().any(|end| list == *end || (end.len() > 1 && list.ends_with(end)));
    let inside = if is_bracketed { list.trim_start_matches('[').trim_end_matches(']') } else { list };
    let mut depth = 0;
    let parts = inside.split(|character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ',' && depth <= 0
    });
    parts.map(|glob| unquoted(glob).replace('\\', "/")).filter(|glob| !glob.is_empty()).collect()
}

fn unquoted(value: &str) -> &str {
    value.trim_matches(|character: char| character.is_whitespace() || "\"'“”‘’".contains(character))
}

/// A heading alone says nothing, and neither does a line that only brings in another file.
fn blocks(text: &Lines, section: &LineRange) -> Vec<Block> {
    let is_blank = |line: u32| text.line(line).trim().is_empty();
    let heading = Some(*section.start()).filter(|&line| text.line(line).starts_with('#'));
    let says_something = |line: u32| {
        let is_import = text.line(line).starts_with('@') && !text.line(line).trim().contains(' ');
        !is_blank(line) && Some(line) != heading && !is_import
    };
    let (mut blocks, mut lead_in, mut is_fenced) = (Vec::<Block>::new(), None, false);
    for line in section.clone().filter(|&line| !is_blank(line)) {
        let written = text.line(line);
        let is_fence = ["```", "~~~"].iter().any(|fence| written.trim_start().starts_with(fence));
        let is_item = ["- ", "* ", ". "]
            .iter()
            .any(|mark| written.trim_start_matches(char::is_numeric).starts_with(mark));
        let may_start =
            !is_fenced && !is_fence && (is_item || (is_blank(line - 1) && !written.starts_with([' ', '\t'])));
        let is_full = |block: &Block| {
            let own = text.get(&block.lines);
            own.len() > BLOCK_BYTES / 2
                && !own.trim_end().ends_with(':')
                && text.get(section).len() > BLOCK_BYTES
        };
        lead_in = lead_in.filter(|_| is_item || !may_start);
        match blocks.last_mut() {
            Some(last) if !may_start || !is_full(last) => last.lines = *last.lines.start()..=line,
            _ => blocks.push(Block {
                lines: line..=line,
                lead: heading.into_iter().chain(lead_in).filter(|&own| own < line).collect(),
            }),
        }
        lead_in = Some(line)
            .filter(|_| !is_fenced && !is_item && written.trim_end().trim_end_matches('*').ends_with(':'))
            .or(lead_in);
        is_fenced ^= is_fence;
    }
    blocks.retain(|block| block.lines.clone().any(says_something));
    blocks
}
