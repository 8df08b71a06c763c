//! The interactive review: steps through the claims and pages in the review queue, and prompts for a decision on each.

use std::collections::BTreeMap;
use std::io::BufRead;

use super::output::{print, report};
use crate::api::queue::Queue;
use crate::api::reconfirm;
use crate::api::review::Decide;
use crate::api::{Decision, MessageArgs, Operation, OriginArgs, PinnedRepo, Reviewer, SecretsArgs};
use crate::knowledge::format::ClaimId;
use crate::message::error::{Error, OrFail, Result};
use crate::message::quote;
use crate::render;

/// Each key, with its action for a claim that holds and its action for a stale claim.
const KEYS: [(&str, Option<&str>, Option<&str>); 9] = [
    ("a", Some("approve"), Some("reconfirm on the current code, and approve")),
    ("c", None, Some("reconfirm on the current code")),
    ("o", None, Some("choose another anchor for a or c")),
    ("r", Some("reject: it is wrong"), Some("reject: it was wrong")),
    ("x", Some("retire: it no longer applies"), Some("retire: it no longer applies")),
    ("d", Some("defer"), Some("defer")),
    ("m", Some("comment"), Some("comment")),
    ("s", Some("skip"), Some("skip")),
    ("q", Some("quit"), Some("quit")),
];

pub struct InteractiveReview<'a> {
    /// Stays at the knowledge commit that the queue was built from, so a decision overrides only reviews that were
    /// shown.
    pub repo: &'a PinnedRepo<'a>,
    pub secrets: SecretsArgs,
    pub reviewer: Reviewer,
    /// The last reason that was given for each kind of decision.
    pub last_rationales: BTreeMap<Decision, String>,
}

/// A claim or a page to decide on.
struct Item<'q> {
    id: &'q ClaimId,
    noun: &'static str,
    can_be_reconfirmed: bool,
    shown: String,
}

enum Step {
    Decided,
    Skipped,
    /// Prompt for the same claim again.
    Again,
    Quit,
}

impl InteractiveReview<'_> {
    pub fn run(&mut self, Queue { queue, pages, .. }: &Queue) -> Result<()> {
        let (total, mut decided) = (queue.len() + pages.len(), 0);
        let claims = queue.iter().zip(1..).map(|(details, number)| Item {
            id: &details.claim.id,
            noun: "claim",
            can_be_reconfirmed: details.claim.can_be_reconfirmed,
            shown: render::queue_item(details, number, total),
        });
        let of_pages = pages.iter().zip(queue.len() + 1..).map(|(details, number)| Item {
            id: &details.page.id,
            noun: "page",
            can_be_reconfirmed: false,
            shown: render::queue_page(details, number, total),
        });
        'items: for item in claims.chain(of_pages) {
            print(&format!("{}\n", item.shown))?;
            let mut anchors = Vec::new();
            loop {
                let keys: Vec<&str> = keys(&item).map(|(key, _)| key).collect();
                let Some(line) = ask(&format!("Action for this {} [{},?]? ", item.noun, keys.join(",")))?
                else {
                    break 'items;
                };
                match self.step(&item, &line, &mut anchors) {
                    Ok(Step::Decided) => decided += 1,
                    Ok(Step::Skipped) => {}
                    Ok(Step::Again) => continue,
                    Ok(Step::Quit) => break 'items,
                    Err(error) => {
                        report(&error);
                        continue;
                    }
                }
                print("\n")?;
                break;
            }
        }
        print(&format!("Decided {decided} of {}.\n", render::claims_and_pages(queue.len(), pages.len())))
    }

    /// `line` is a key, optionally followed by the reason or the anchor.
    fn step(&mut self, item: &Item<'_>, line: &str, anchors: &mut Vec<String>) -> Result<Step> {
        let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let meant = keys(item).find(|(key, action)| {
            word.eq_ignore_ascii_case(key) || action.split([' ', ':']).next().is_some_and(|verb| word == verb)
        });
        let decision = match meant.map_or("?", |(key, _)| key) {
            "a" => Decision::Approve,
            "r" => Decision::Reject,
            "x" => Decision::Retire,
            "d" => Decision::Defer,
            "m" => Decision::Comment,
            "c" => return self.reconfirm(item, anchors, false, Some(rest).filter(|why| !why.is_empty())),
            "o" => {
                let anchor = if rest.is_empty() { ask("Anchor: ")? } else { Some(rest.to_owned()) };
                *anchors = anchor.into_iter().filter(|anchor| !anchor.is_empty()).collect();
                return Ok(Step::Again);
            }
            "s" => return Ok(Step::Skipped),
            "q" => return Ok(Step::Quit),
            _ => {
                let help: String = keys(item).map(|(key, action)| format!("{key} - {action}\n")).collect();
                return print(&format!("{help}A reason may follow the key, as in: a still true\n"))
                    .map(|()| Step::Again);
            }
        };
        let Some(rationale) = self.rationale(decision, rest)? else { return Ok(Step::Quit) };
        if decision == Decision::Approve && item.can_be_reconfirmed {
            return self.reconfirm(item, anchors, true, Some(&rationale));
        }
        let (ids, reviewer) = (vec![item.id.as_str().to_owned()], self.reviewer.clone());
        Decide { decision, ids, message: rationale, reviewer, secrets: self.secrets }.run(self.repo)?;
        print(&format!("{} {}.\n", render::past_tense(decision), item.id.short()))?;
        Ok(if decision == Decision::Comment { Step::Again } else { Step::Decided })
    }

    fn reconfirm(
        &self,
        item: &Item<'_>,
        anchors: &[String],
        approve: bool,
        why: Option<&str>,
    ) -> Result<Step> {
        let request = reconfirm::Request {
            ids: vec![item.id.as_str().to_owned()],
            anchors: anchors.to_vec(),
            approve,
            why: MessageArgs { message: why.map(str::to_owned) },
            reviewer: self.reviewer.clone(),
            origin_args: OriginArgs { origin: None, secrets: self.secrets },
            ..Default::default()
        };
        let answer = request
            .run(self.repo)
            .map_err(|error| error.hint("choose its anchor with o, or retire it with x"))?;
        let successors =
            answer.body.claims.iter().map(|claim| format!("Reconfirmed as {}\n", render::claim_lines(claim)));
        print(&successors.collect::<String>()).map(|()| Step::Decided)
    }

    /// `None` at the end of the input.
    fn rationale(&mut self, decision: Decision, given: &str) -> Result<Option<String>> {
        let last = self.last_rationales.entry(decision).or_default();
        let default =
            Some(&*last).filter(|last| !last.is_empty()).map(|last| format!(" [{}]", quote::line(last)));
        let answer = if given.is_empty() {
            ask(&format!("Why{}? ", default.unwrap_or_default()))?
        } else {
            Some(given.to_owned())
        };
        let Some(answer) = answer else { return Ok(None) };
        if answer.is_empty() && last.is_empty() {
            return Err(Error::usage("a decision needs a reason, and nothing was written")
                .hint("give it after the key, as in: a still true"));
        }
        if !answer.is_empty() {
            *last = answer;
        }
        Ok(Some(last.clone()))
    }
}

fn keys(item: &Item<'_>) -> impl Iterator<Item = (&'static str, &'static str)> {
    let is_stale = item.can_be_reconfirmed;
    KEYS.into_iter()
        .filter_map(move |(key, holding, stale)| Some((key, if is_stale { stale } else { holding }?)))
}

/// `None` at the end of the input.
fn ask(question: &str) -> Result<Option<String>> {
    print(question)?;
    let mut line = Vec::new();
    let length =
        std::io::stdin().lock().read_until(b'\n', &mut line).or_fail(|| "cannot read stdin".to_owned())?;
    if length == 0 || !super::input::is_person() {
        print("\n")?;
    }
    Ok((length > 0).then(|| String::from_utf8_lossy(&line).trim().to_owned()))
}
