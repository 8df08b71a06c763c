//! Reads whether a doc still applies: its status, and which decision record replaces it or is replaced by it.

use super::Section;
use crate::extract::lines::Lines;
use crate::extract::text::one_line;
use crate::message::quote::shorten;

/// A doc speaks of itself near its start. Further down, "deprecated" is about the code.
const HEAD_LINES: u32 = 30;
const MAX_REFERENCE_BYTES: usize = 200;
const STALE: [&str; 7] =
    ["superseded", "deprecated", "obsolete", "rejected", "withdrawn", "replaced", "outdated"];
const STATE: [&str; 11] = [
    "accepted",
    "approved",
    "active",
    "final",
    "implemented",
    "adopted",
    "proposed",
    "draft",
    "deferred",
    "postponed",
    "amended",
];

#[derive(Default)]
pub struct Status {
    /// `None` if the doc states none.
    pub word: Option<&'static str>,
    /// As written, which may be a link, a number or a title.
    pub successor: Option<String>,
    pub predecessors: Vec<String>,
}

impl Status {
    pub(super) fn of(text: &Lines, sections: &[Section], is_decision: bool) -> Self {
        let own = sections.iter().find(|section| {
            is_decision && section.title.trim_end_matches(':').eq_ignore_ascii_case("status")
        });
        let in_section =
            own.into_iter().flat_map(|section| section.lines.clone().skip(1).take(HEAD_LINES as usize));
        // A guide's second section is about the code already.
        let second =
            sections.iter().filter(|section| !section.title.is_empty()).nth(1).filter(|_| !is_decision);
        let head = 1..=second.map_or(HEAD_LINES, |section| (section.lines.start() - 1).min(HEAD_LINES));
        let (mut status, mut is_fenced) = (Self::default(), false);
        for number in head {
            is_fenced ^= text.line(number).trim_start().starts_with("```");
            if !is_fenced {
                status.read(text.line(number), false, is_decision);
            }
        }
        in_section.for_each(|number| status.read(text.line(number), true, true));
        status
    }

    pub fn is_stale(&self) -> bool {
        self.word.is_some_and(|word| STALE.contains(&word))
    }

    fn read(&mut self, line: &str, is_status: bool, is_decision: bool) {
        let is_mark = |character: char| !character.is_alphanumeric();
        // A status that is struck out no longer holds.
        let line: String = line.split("~~").step_by(2).collect();
        // A template lists the choices in a comment, or as boxes to tick.
        if line.trim_start().starts_with("<!--") || line.contains("[ ]") {
            return;
        }
        let line = line.replace("[x]", "").replace("[X]", "");
        let lower = line
            .to_ascii_lowercase()
            .replace("superceded", "superseded")
            .replace("d-by", "d by")
            .replace("d_by", "d by");
        let start = lower.trim_start_matches(is_mark);
        let value_of = |key: &str| {
            let rest = start.strip_prefix(key)?.trim_start_matches(['*', '_', ' ']);
            Some(rest.strip_prefix([':', '|', '='])?.trim_start_matches(is_mark))
        };
        let reference = |mark: &str| {
            let rest = line[lower.find(mark)? + mark.len()..]
                .trim_matches([':', '*', ' ', '\n', '"', '\'', '|', '.']);
            let is_blank = matches!(
                rest.to_ascii_lowercase().as_str(),
                "" | "none" | "null" | "n/a" | "-" | "~" | "[]" | "—"
            );
            (!is_blank).then(|| shorten(&one_line(rest), MAX_REFERENCE_BYTES).into_owned())
        };
        let first_word = |text: &str| {
            let word = text.split(is_mark).next()?;
            STALE.iter().chain(&STATE).copied().find(|known| *known == word)
        };
        let of_itself = ["this document", "this page", "this guide", "this adr", "this rfc", "this decision"]
            .iter()
            .find_map(|subject| Some(&lower[lower.find(subject)? + subject.len()..]))
            .and_then(|rest| {
                [" is now ", " is ", " has been ", " was "].iter().find_map(|verb| rest.strip_prefix(verb))
            });
        // "**Deprecated** option `force`" is about the option.
        let after_word = start.trim_start_matches(char::is_alphabetic).trim_start_matches(['*', '_', ' ']);
        let is_banner = line.starts_with('>')
            && (!after_word.starts_with(|next: char| next.is_alphabetic() || next == '`')
                || after_word.starts_with("by "));
        let stated = value_of("status").or(value_of("state")).or(is_status.then_some(start));
        let successor = ["superseded by", "replaced by"].into_iter().find_map(|mark| {
            reference(mark)
                .filter(|_| {
                    !lower.contains("partial") && !lower.contains("partly") && !lower.contains("in part")
                })
                .filter(|_| stated.or(of_itself).is_some() || (start.starts_with(mark) && is_decision))
        });
        let flagged =
            (value_of("deprecated").is_some_and(|value| value.starts_with("true"))).then_some("deprecated");
        let announced = of_itself.or(is_banner.then_some(start)).map(|rest| rest.trim_start_matches(is_mark));
        let word = successor
            .as_ref()
            .map(|_| "superseded")
            .or(flagged)
            .or(stated.filter(|text| !text.starts_with("superseded by")).and_then(first_word))
            .or(announced.and_then(first_word).filter(|word| STALE.contains(word)));
        if !self.is_stale() && (self.word.is_none() || word.is_some_and(|word| STALE.contains(&word))) {
            self.word = word;
        }
        self.successor = self.successor.take().or(successor);
        if is_decision
            && (stated.is_some() || start.starts_with("supersedes") || start.starts_with("replaces"))
        {
            self.predecessors.extend(reference("supersedes").or_else(|| reference("replaces")));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Prose;
    use crate::extract::lines::Lines;

    #[test]
    fn a_status_is_read_however_a_template_spells_it() {
        let expected = [
            ("adr/1.md", "# A\n\n## Status\n\nAccepted\n\nSupersedes [2](2.md)", Some("accepted"), None),
            (
                "adr/1.md",
                "# A\n\n## Status\n\nSuperceded by [B](2.md)",
                Some("superseded"),
                Some("[B](2.md)"),
            ),
            (
                "adr/1.md",
                "---\nstatus: \"superseded by ADR-0005\"\n---\n# A",
                Some("superseded"),
                Some("ADR-0005"),
            ),
            ("adr/1.md", "# A\n\n- **Status:** ~~Accepted~~ Deprecated", Some("deprecated"), None),
            ("adr/1.md", "# A\n\n| Status | Proposed |\n| Superseded by | - |", Some("proposed"), None),
            ("rfcs/1.rst", "A\n=\n\n:Status: Final\n:Superseded-By: 8", Some("superseded"), Some("8")),
            (
                "adr/1.md",
                "# A\n\n## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Deprecated",
                Some("accepted"),
                None,
            ),
            (
                "adr/1.md",
                "# A\n\n## Status\n\n<!-- proposed | rejected -->\nAccepted",
                Some("accepted"),
                None,
            ),
            ("adr/1.md", "# A\n\nStatus: Accepted, partially superseded by ADR-7", Some("accepted"), None),
            ("docs/a.md", "# A\n\n> **Deprecated** option `force` is gone.", None, None),
            ("docs/a.md", "# A\n\n> **Deprecated:** see the new guide.", Some("deprecated"), None),
            ("docs/a.txt", "Title\n=====\n\nThis page is obsolete.", Some("obsolete"), None),
            ("docs/a.md", "# A\n\n```yaml\nstatus: rejected\n```\n`old` is deprecated.", None, None),
            ("docs/a.md", "# A\n\nText.\n\n## `old`\n\n> **Deprecated**", None, None),
        ];
        for (path, text, word, successor) in expected {
            let status = Prose::of(path, &Lines::new(text.to_owned())).status;
            assert_eq!((status.word, status.successor.as_deref()), (word, successor), "{text}");
        }
    }
}
