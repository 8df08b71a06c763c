//! Mines claims from code: what it raises and reads, and where it is dangerous.
//!
//! The text is searched for each language's keywords and calls, which is far cheaper than more query patterns. The
//! syntax tree is consulted only for each hit, to distinguish code from comments and strings.

use std::collections::BTreeMap;

use memchr::memmem;
use zerocopy::little_endian::U32;

use super::tree::{Node, Tree};
use crate::extract::facts::{DefinitionId, FactsBuilder, MinedClaim, MiningRule, Scope};
use crate::extract::syntax::Mining;
use crate::extract::text::one_line;
use crate::message::quote::shorten;

const MAX_TEXT_BYTES: usize = 400;
const MAX_NAME_BYTES: usize = 80;
/// A claim that lists more names than this says "and more".
const MAX_NAMES: usize = 6;
/// How far past a spelling its argument or its comment is looked for.
const REACH_BYTES: usize = 2000;
/// Each hit costs a descent of the tree. Only generated code has more of one spelling.
const MAX_HITS: usize = 2000;
const MARKED_COMMENTS: [(&str, MiningRule); 5] = [
    ("SAFETY", MiningRule::SafetyComment),
    ("Safety:", MiningRule::SafetyComment),
    ("SECURITY", MiningRule::SafetyComment),
    ("INVARIANT", MiningRule::InvariantComment),
    ("Invariant:", MiningRule::InvariantComment),
];
const DECLARING_WORDS: [&str; 5] = ["function ", "fn ", "func ", "fun ", "def "];
const SQL_VERBS: [&str; 10] =
    ["select", "insert", "update", "delete", "create", "alter", "drop", "truncate", "with", "replace"];

pub fn mine(mining: &Mining, trees: &[Tree], source: &str, facts: &mut FactsBuilder) {
    let newlines = memchr::memchr_iter(b'\n', source.as_bytes()).collect();
    let mut miner = Miner { trees, source, newlines, facts, found: BTreeMap::new() };
    for &(spelling, verb) in mining.raises {
        miner.in_code(spelling, MiningRule::Raises, verb, error_name);
    }
    for spelling in mining.environment {
        miner.in_code(spelling, MiningRule::Environment, "Reads from the environment:", |rest| {
            variable_name(rest, spelling.ends_with('.'))
        });
    }
    let calls = [
        (mining.auth_guards, MiningRule::AuthGuard, "Is guarded by"),
        (mining.shell, MiningRule::Shell, "Runs a command with"),
    ];
    for (spellings, rule, verb) in calls {
        spellings.iter().for_each(|spelling| miner.in_code(spelling, rule, verb, |_| Some(bare(spelling))));
    }
    for spelling in mining.sql {
        miner.in_code(spelling, MiningRule::RawSql, "Runs raw SQL with", |rest| {
            is_sql(rest, mining.sql_leads).then(|| bare(spelling))
        });
    }
    mining.deprecation.iter().for_each(|spelling| miner.deprecations(spelling));
    MARKED_COMMENTS.into_iter().for_each(|(mark, rule)| miner.marked_comments(mark, rule));

    let findings = miner.found.into_iter().map(|((definition, rule, lead), mut found)| {
        found.sort();
        let (start_line, end_line) = (found[0].0, found.iter().map(|(_, end, _)| *end).max().unwrap_or(0));
        let text = facts.text(&shorten(&sentence(&lead, found), MAX_TEXT_BYTES));
        let scope = definition.map_or(Scope::FILE, Scope::from);
        MinedClaim { rule, scope, text, start_line: U32::new(start_line), end_line: U32::new(end_line) }
    });
    facts.findings = findings.collect();
}

/// The first and last line that say something, and the name that it adds to its claim, if any.
type Mention = (u32, u32, String);

struct Miner<'a> {
    trees: &'a [Tree],
    source: &'a str,
    newlines: Vec<usize>,
    facts: &'a FactsBuilder,
    /// By definition, rule, and the words that the claim starts with.
    found: BTreeMap<(Option<DefinitionId>, MiningRule, String), Vec<Mention>>,
}

#[derive(PartialEq)]
enum Place {
    Code,
    Comment,
    String,
}

impl<'a> Miner<'a> {
    /// `name` gets the text after the spelling.
    fn in_code(
        &mut self,
        spelling: &str,
        rule: MiningRule,
        verb: &str,
        name: impl Fn(&str) -> Option<String>,
    ) {
        for (at, node) in self.hits(spelling) {
            // `Err(e) => …` and `os.environ["X"] = …` match and assign: they raise and read nothing.
            let is_target = ancestors(node).any(|outer| {
                outer.kind().ends_with("pattern")
                    || (outer.kind().starts_with("assignment")
                        && outer.child_by_field_name("left").is_some_and(|left| at < left.end_byte()))
            });
            let before = &self.source[..at];
            let is_declared = DECLARING_WORDS.iter().any(|word| before.ends_with(word));
            // `logger.error(…)` is not the `error(…)` that raises.
            let is_method = rule == MiningRule::Raises && before.ends_with('.');
            let is_use = place(node) == Place::Code && !is_target && !is_declared && !is_method;
            if let Some(name) = name(self.after(at + spelling.len())).filter(|_| is_use) {
                self.add(at, 1, rule, verb, shorten(&name, MAX_NAME_BYTES).into_owned());
            }
        }
    }

    fn deprecations(&mut self, spelling: &str) {
        for (at, node) in self.hits(spelling) {
            let rest = self.after(at + spelling.len());
            let (reason, lines) = match place(node) {
                // A bare name counts only as the category of a warning that is being given.
                Place::Code if spelling.starts_with(char::is_alphabetic) => {
                    let call = ancestors(node).find(|outer| outer.kind().starts_with("call"));
                    let call = call.map_or("", |call| self.after(call.start_byte()));
                    match call.split_once('(') {
                        Some((callee, arguments)) if callee.ends_with("warn") => {
                            let reason = quoted(arguments).map(|reason| format!(": {}", one_line(reason)));
                            let text = format!("Warns of a deprecation{}", reason.unwrap_or_default());
                            self.add(at, 1, MiningRule::Deprecated, &text, String::new());
                        }
                        _ => {}
                    }
                    continue;
                }
                Place::Code => {
                    let arguments = rest.split_once("note").filter(|(before, _)| !before.contains(']'));
                    let arguments =
                        arguments.map_or(rest, |(_, note)| note).trim_start_matches([' ', '=', '(']);
                    (quoted(arguments).map(one_line).unwrap_or_default(), 1)
                }
                Place::Comment if self.opens_line(at) => paragraph(rest),
                Place::String if self.opens_line(at) && spelling.starts_with("..") => paragraph(rest),
                _ => continue,
            };
            let colon = if reason.is_empty() { "" } else { ": " };
            self.add(at, lines, MiningRule::Deprecated, &format!("Deprecated{colon}{reason}"), String::new());
        }
    }

    fn marked_comments(&mut self, mark: &str, rule: MiningRule) {
        for (at, node) in self.hits(mark) {
            let rest = self.after(at + mark.len());
            let is_label = mark.ends_with(':') || rest.starts_with([':', '(']) || rest.starts_with(" -");
            if place(node) == Place::Comment && is_label && self.opens_comment(at) {
                let (text, lines) = paragraph(self.after(at));
                self.add(at, lines, rule, &text, String::new());
            }
        }
    }

    /// Where the spelling stands and does not continue a longer name, each with the smallest node there.
    fn hits(&self, spelling: &str) -> Vec<(usize, Node<'a>)> {
        let starts_name =
            |at: &usize| !spelling.starts_with(is_name) || !self.source[..*at].ends_with(is_name);
        let with_node = |at: usize| {
            let tree = self.trees[..self.trees.partition_point(|tree| tree.root_node().start_byte() <= at)]
                .last()?;
            Some((at, tree.root_node().descendant_at(at)))
        };
        memmem::find_iter(self.source.as_bytes(), spelling)
            .filter(starts_name)
            .take(MAX_HITS)
            .filter_map(with_node)
            .collect()
    }

    fn add(&mut self, at: usize, lines: u32, rule: MiningRule, lead: &str, name: String) {
        let line = self.newlines.partition_point(|&newline| newline < at) as u32 + 1;
        // Definitions come outer before inner, so the last that holds the line is the innermost.
        let holder =
            self.facts.definitions.iter().rposition(|definition| {
                (definition.doc_line.get()..=definition.end_line.get()).contains(&line)
            });
        let mentions = self.found.entry((holder.map(DefinitionId::new), rule, lead.to_owned())).or_default();
        mentions.push((line, line + lines - 1, name));
    }

    fn after(&self, at: usize) -> &'a str {
        &self.source[at..self.source.floor_char_boundary(at + REACH_BYTES)]
    }

    /// Whether only a comment's markers come before `at` on its line.
    fn opens_line(&self, at: usize) -> bool {
        let before = self.source[..at].trim_end_matches([' ', '\t', '/', '*', '#', '!']);
        before.is_empty() || before.ends_with('\n')
    }

    /// Like [`Self::opens_line`], but the comment may follow code.
    fn opens_comment(&self, at: usize) -> bool {
        self.opens_line(at) || self.source[..at].trim_end_matches(' ').ends_with(['/', '*', '#'])
    }
}

/// The node and the few around it. Finding a parent descends from the root, so this must stay short.
fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), Node::parent).take(5)
}

fn place(node: Node<'_>) -> Place {
    match node.kind() {
        kind if kind.contains("comment") => Place::Comment,
        kind if kind.contains("string") || kind.contains("regex") || kind == "jsx_text" => Place::String,
        _ => Place::Code,
    }
}

fn sentence(lead: &str, mentions: Vec<Mention>) -> String {
    let mut names: Vec<String> =
        mentions.into_iter().map(|(.., name)| name).filter(|name| !name.is_empty()).collect();
    // Sorted, so that moving a statement does not change the claim's id.
    names.sort();
    names.dedup();
    match names.len() {
        0 => lead.to_owned(),
        1..=MAX_NAMES => format!("{lead} {}.", names.join(", ")),
        _ => format!("{lead} {} and more.", names[..MAX_NAMES].join(", ")),
    }
}

/// A type or constant, or a message in quotes. A variable says nothing.
fn error_name(rest: &str) -> Option<String> {
    let rest = rest.trim_start();
    if let Some(message) = quoted(rest) {
        return Some(format!("\"{}\"", one_line(message))).filter(|_| message.contains(char::is_alphabetic));
    }
    let end = rest.find(|character| !is_name(character) && !".:".contains(character)).unwrap_or(rest.len());
    let names: Vec<&str> = rest[..end].split_inclusive(['.', ':']).collect();
    let last = names.iter().rposition(|name| name.starts_with(char::is_uppercase))?;
    Some(names[..=last].concat().trim_end_matches(['.', ':']).to_owned())
}

fn variable_name(rest: &str, is_bare: bool) -> Option<String> {
    let name = if is_bare { rest.split(|character| !is_name(character)).next() } else { quoted(rest) }?;
    (!name.is_empty() && name.chars().all(is_name)).then(|| name.to_owned())
}

/// Whether a call's arguments start with SQL, or with a variable named for it, perhaps after some of `leads`.
fn is_sql(arguments: &str, leads: &[&str]) -> bool {
    let first =
        leads.iter().fold(arguments.trim_start(), |rest, lead| rest.trim_start_matches(lead).trim_start());
    let word =
        |text: &str| text.trim_start().split(|character| !is_name(character)).next().map(str::to_lowercase);
    match quoted(first) {
        Some(text) => text.trim().contains(' ') && word(text).is_some_and(|verb| SQL_VERBS.contains(&&*verb)),
        None => word(first.trim_start_matches('&')).is_some_and(|name| name.contains("sql")),
    }
}

/// The contents of the string that `text` starts with.
fn quoted(text: &str) -> Option<&str> {
    let text = text.trim_start().trim_start_matches(['f', 'r', 'b', '#']);
    let quote = ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| text.starts_with(quote))?;
    let contents = &text[quote.len()..];
    let end = contents.match_indices(quote).find(|(at, _)| !contents[..*at].ends_with('\\'));
    Some(end.map_or(contents, |(at, _)| &contents[..at]))
}

/// The rest of a comment's paragraph, on one line and without markers, and how many lines it has.
fn paragraph(text: &str) -> (String, u32) {
    let text = ["*/", "\"\"\"", "'''"].iter().fold(text, |text, end| text.split(end).next().unwrap_or(text));
    let mut lines = text.lines();
    let first = lines.next().unwrap_or_default();
    // `#[…]` and `*x = …` are code, so a marker must have a space after it.
    let continued = lines.map_while(|line| {
        let (marker, rest) = line.trim().split_once(' ')?;
        let is_new = rest.starts_with('@') || MARKED_COMMENTS.iter().any(|(mark, _)| rest.starts_with(mark));
        (["//", "///", "//!", "#", "*"].contains(&marker) && !is_new).then_some(rest)
    });
    let all: Vec<&str> = std::iter::once(first).chain(continued).collect();
    (one_line(&all.join(" ")), all.len() as u32)
}

fn bare(spelling: &str) -> String {
    let name =
        spelling.trim_start_matches(['.', '#', '[']).trim_start_matches("raise ").trim_start_matches("new ");
    let name = name.trim_end_matches('(');
    if name.contains('(') { format!("{name}…)") } else { name.to_owned() }
}

fn is_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
