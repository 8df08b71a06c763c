//! CODEOWNERS, as GitHub and as GitLab read it.

use std::collections::BTreeMap;

use crate::git::Pattern;

/// Of one rule, and of one file. No answer has room for more.
pub const MAX_OWNERS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    GitHub,
    GitLab,
}

pub struct Owners(Vec<Rule>);

pub struct Rule {
    /// Empty for a rule that clears ownership.
    pub owners: Vec<String>,
    pub section: Option<String>,
    pub line: u32,
    pattern: Pattern,
    /// Whether naming a folder is enough to own what lies in it.
    reaches_below: bool,
    excludes: bool,
}

impl Dialect {
    /// In the order in which the host looks.
    pub fn places(self) -> [&'static str; 3] {
        match self {
            Self::GitHub => [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"],
            Self::GitLab => ["CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"],
        }
    }
}

impl Owners {
    pub fn parse(text: &str, dialect: Dialect) -> Self {
        let (mut rules, mut section, mut defaults) = (Vec::new(), None, Vec::new());
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            if let Some((name, rest)) = section_heading(line).filter(|_| dialect == Dialect::GitLab) {
                (section, defaults) = (Some(name.to_owned()), owners_in(rest, dialect));
                continue;
            }
            let is_unsupported = dialect == Dialect::GitHub && line.starts_with('!');
            if line.is_empty() || line.starts_with('#') || is_unsupported {
                continue;
            }
            let ends_pattern = |&(at, _): &(usize, &str)| !line[..at].ends_with('\\');
            let end =
                line.match_indices(char::is_whitespace).find(ends_pattern).map_or(line.len(), |(at, _)| at);
            let (written, owners) = (line[..end].trim_start_matches('!'), owners_in(&line[end..], dialect));
            let (pattern, reaches_below) = match dialect {
                // GitHub has no character classes, so `[id]` is a folder's name.
                Dialect::GitHub => {
                    (written.replace("\\[", "[").replace('[', "\\["), !written.ends_with("/*"))
                }
                Dialect::GitLab if written.starts_with('/') => (written.to_owned(), written.ends_with('/')),
                Dialect::GitLab => (format!("**/{written}"), written.ends_with('/')),
            };
            rules.push(Rule {
                owners: if owners.is_empty() { defaults.clone() } else { owners },
                section: section.clone(),
                line: number,
                pattern: Pattern::new(&pattern),
                reaches_below,
                excludes: line.starts_with('!'),
            });
        }
        Self(rules)
    }

    /// The rule that decides for each section, in the file's order.
    pub fn of(&self, file: &str) -> Vec<&Rule> {
        let applies = |rule: &&Rule| {
            if rule.reaches_below { rule.pattern.covers(file) } else { rule.pattern.matches(file) }
        };
        let mut by_section: BTreeMap<Option<String>, &Rule> = BTreeMap::new();
        for rule in self.0.iter().filter(applies) {
            let winner = by_section.entry(rule.section.as_deref().map(str::to_lowercase)).or_insert(rule);
            // No later line takes an exclusion back.
            if !winner.excludes {
                *winner = rule;
            }
        }
        let mut rules: Vec<&Rule> = by_section.into_values().filter(|rule| !rule.excludes).collect();
        rules.sort_by_key(|rule| rule.line);
        rules
    }
}

pub fn has_sections(text: &str) -> bool {
    text.lines().any(|line| section_heading(line.trim()).is_some())
}

/// The name in `[Name]`, `^[Name]` or `[Name][2]`, and what follows.
fn section_heading(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.strip_prefix('^').unwrap_or(line).strip_prefix('[')?.split_once(']')?;
    let rest = rest.strip_prefix('[').and_then(|count| count.split_once(']')).map_or(rest, |(_, rest)| rest);
    rest.chars().next().is_none_or(char::is_whitespace).then_some((name.trim(), rest))
}

/// Users, teams, roles and mail addresses all have an `@`. GitLab has no inline comments, and takes the owners in one.
fn owners_in(text: &str, dialect: Dialect) -> Vec<String> {
    let words = text.split(|character: char| character.is_whitespace() || character == ',');
    words
        .take_while(|word| dialect == Dialect::GitLab || !word.starts_with('#'))
        .map(|word| word.trim_matches(['#', '(', ')', '.', ';', ':']))
        .filter(|word| word.contains('@'))
        .take(MAX_OWNERS)
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_keeps_its_first_hundred_owners() {
        let all: Vec<String> = (0..5000).map(|number| format!("@u{number}")).collect();
        let owners = Owners::parse(&format!("* {}", all.join(" ")), Dialect::GitHub);
        assert_eq!(owners.of("a.py")[0].owners, all[..100]);
    }
}
