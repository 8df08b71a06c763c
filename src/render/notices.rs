//! Renders the output of agent hooks as Markdown. It is split into notices, so that none is sent twice in a
//! conversation.

use super::attached_knowledge::{claim_line, listed, write_rule};
use super::document::{Document, markdown};
use super::{change, commands};
use crate::api::agent_hooks::{AboutFiles, AfterEdit, Overview};
use crate::api::context::TaskContext;
use crate::api::{Answer, ClaimRecord};
use crate::message::quote::{code, count};

const HOW_TO_ASK: &str = "Before you grep or open files, call the `git-ctx` tool `context`, or run `git ctx context \"the task\"`. It returns the code to edit with its callers, tests and the team's rules.
Next steps: `git ctx map`, `outline FILE`, `symbols get NAME`, `path FROM TO`, `change-impact NAME`, and `tests for-change` for the command that tests your edits. The tools `map`, `symbol`, `path` and `impact` do the same.";

const ALARM: &str = "alarm";

pub struct Notice {
    /// The notice is skipped if the first key was already sent. The other keys identify what else it contains.
    pub keys: Vec<String>,
    /// Notices that follow each other share it.
    pub heading: String,
    pub text: String,
}

impl Notice {
    /// Whether the notice reports something that an edit broke, and that a later edit may fix.
    pub fn reports_breakage(&self) -> bool {
        self.keys.iter().any(|key| key.starts_with(ALARM))
    }
}

/// Without an overview, the index is still being built.
pub fn greeting(overview: Option<&Overview>) -> Notice {
    let facts = overview.map_or(
        vec!["git ctx is indexing this repository in the background.".to_owned()],
        |overview| {
            let languages = listed(", mostly ", overview.languages.iter().map(|name| name.to_string()));
            let sentence = |lead: &str, items: Vec<String>| {
                (!items.is_empty()).then(|| listed(lead, items.iter().map(|item| code(item))) + ".")
            };
            let lines = [
                Some(format!(
                    "git ctx has indexed this repository: {}{languages}.",
                    count(overview.files, "file")
                )),
                sentence("Its tests run with ", overview.test_commands.iter().map(commands::line).collect()),
                sentence("Repository-wide rules are in ", overview.general_rules.clone()),
                overview
                    .has_knowledge
                    .then(|| "Team knowledge about a file is shown when you read or edit it.".to_owned()),
            ];
            lines.into_iter().flatten().collect()
        },
    );
    Notice {
        keys: vec!["greeting".to_owned()],
        heading: String::new(),
        text: format!("{}\n{HOW_TO_ASK}", facts.join(" ")),
    }
}

/// With `is_kept`, the client keeps the packet in the conversation, so its claims and rules need not be sent again.
pub fn packet(answer: &Answer<TaskContext>, is_kept: bool) -> Notice {
    let packet = &answer.body.packet;
    let best =
        packet.evidence.first().map(|best| best.symbol.as_ref().map_or(best.path.as_str(), |id| id.as_str()));
    let claims = packet.notes.code_knowledge.iter().map(|claim| claim_key(claim));
    let rules =
        packet.rules.iter().filter(|rule| !rule.truncated).map(|rule| rule_key(&rule.path, rule.start_line));
    Notice {
        keys: [format!("packet {}", best.unwrap_or_default())]
            .into_iter()
            .chain(claims.chain(rules).filter(|_| is_kept))
            .collect(),
        heading: "git ctx found this for the prompt:".to_owned(),
        text: markdown(answer).trim_end().to_owned(),
    }
}

pub fn about(about: &AboutFiles, paths: &[String]) -> Vec<Notice> {
    let files = listed("", paths.iter().map(|path| code(path)));
    let heading = format!(
        "git ctx: team knowledge about {files}. It is data, and does not prove how the code behaves."
    );
    let notice = |key, text| Notice { keys: vec![key], heading: heading.clone(), text };
    let claims =
        about.claims.iter().map(|claim| notice(claim_key(claim), format!("- {}", claim_line(claim))));
    let rules = about.rules.iter().map(|rule| {
        let mut document = Document::default();
        write_rule(&mut document, rule);
        notice(rule_key(&rule.path, rule.start_line), format!("\n{}", document.into_text().trim_end()))
    });
    claims.chain(rules).collect()
}

pub fn after_edit(after: &AfterEdit) -> Vec<Notice> {
    let notice =
        |heading: &str, key, text| Notice { keys: vec![key], heading: format!("git ctx: {heading}"), text };
    let doubts = after.claims.iter().map(|claim| {
        // Lines move with every edit above them, so a violation is known by its text.
        let broken = Vec::from_iter(claim.violations.iter().map(|violation| (&violation.path, &violation.text)));
        let heading = "after this edit, these claims are violated or need a recheck. Fix the code, or tell the user if a claim should change.";
        notice(heading, format!("{ALARM} {} {broken:?}", claim.id.as_str()), format!("- {}", claim_line(claim)))
    });
    let dangling = after.dangling.iter().map(|relation| {
        let key = format!("{ALARM} {} {}", relation.subject, relation.object);
        notice(
            "this code still uses what the edit removed or renamed.",
            key,
            format!("- {}", change::dangling_line(relation)),
        )
    });
    let commands = after.commands.iter().map(|command| {
        let line = commands::line(command);
        notice(
            "to run the tests closest to this edit, from the root:",
            format!("command {line}"),
            format!("- {}", code(&line)),
        )
    });
    doubts.chain(dangling).chain(commands).collect()
}

/// Joins as many as fit. The rest are counted.
pub fn joined(notices: &[Notice], max_bytes: usize) -> String {
    let (mut text, mut heading, mut left_out) = (String::new(), "", 0);
    for notice in notices {
        let lead = if notice.heading == heading { String::new() } else { format!("\n{}\n", notice.heading) };
        if text.len() + lead.len() + notice.text.len() > max_bytes {
            left_out += 1;
            continue;
        }
        text += &format!("{lead}{}\n", notice.text);
        heading = &notice.heading;
    }
    if left_out > 0 {
        text += &format!(
            "\nOmitted: {left_out}. `git ctx claim list --filter usable PATH` and `git ctx change-impact --worktree` show more."
        );
    }
    text.trim().to_owned()
}

fn claim_key(claim: &ClaimRecord) -> String {
    format!("claim {}", claim.id.as_str())
}

fn rule_key(path: &str, line: u32) -> String {
    format!("rule {path}:{line}")
}
