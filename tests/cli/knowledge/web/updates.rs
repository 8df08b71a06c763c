//! A server that has followed some writes must show what one that has just started does.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Site;
use crate::knowledge::{REF, RETRY, section};
use crate::support::{Repo, column};

const STEPS: usize = 14;
/// Few, so that claims often have the same words.
const TEXTS: [&str; 3] = ["Tried three times", "tried three times!", "Sent each night"];
const ANCHORS: [&str; 3] = [RETRY, "nightly", "Payout.send"];
const SCREENS: [&str; 3] = ["/review?all=true&", "/knowledge?", "/knowledge?status=superseded&"];

/// Some of these are refused, which changes nothing.
fn write(repo: &Repo, old: &str, [kind, first, second]: [usize; 3]) {
    let ids = column(&repo.json(&["claim", "list"])["claims"], "id");
    let (id, text) = (&*ids[first % ids.len()], TEXTS[second % 3]);
    let by_person = ["--reviewer=Reviewer", "--message=Because"];
    let arguments = match kind % 9 {
        0 => vec!["claim", "add", text, "--on", ANCHORS[first % 3], "--origin=human", "--at", old],
        1 => vec!["claim", "add", text, "--on", ANCHORS[first % 3], "--kind=invariant"],
        2 => vec!["claim", "edit", id, "--text", text],
        3 => vec!["claim", "reconfirm", id],
        4 => [&["claim", "retire", id], &by_person[..]].concat(),
        5 | 6 => [&["review", ["approve", "reject", "defer"][second % 3], id], &by_person[..]].concat(),
        7 => [&["review", ["approve", "reject"][second % 2], "bank.md"], &by_person[..]].concat(),
        _ => vec!["page", "cite", "bank.md", "wire", "--on", ANCHORS[first % 3], "--at", old],
    };
    repo.run(&arguments);
}

proptest! {
    #![proptest_config(Config { cases: 3, rng_seed: RngSeed::Fixed(22), max_shrink_iters: 0, failure_persistence: None, ..Config::default() })]

    #[test]
    fn forwards_and_backwards(steps in prop::collection::vec(any::<[u8; 3]>(), STEPS)) {
        let repo = Repo::shop();
        let old = repo.commit_files("//- .ctx.yaml\nreview:\n  agent_claims: review\n");
        repo.decide("approve", &repo.claim(TEXTS[0], &["--on", RETRY]));
        repo.page("bank.md", &section("wire", "Tried while `attempts < MAX_ATTEMPTS`."));
        repo.rewrite("shop/admin.py", "    pending.retry()", "    print()\n    pending.retry()");
        repo.replace("shop/payouts.py", "attempts < MAX", "attempts <= MAX");

        let (site, mut states) = (Site::start(&repo, &[]), Vec::new());
        let screens = |site: &Site, state: &str| SCREENS.map(|screen| site.get(&format!("{screen}knowledge={state}")).body);
        for step in steps {
            write(&repo, &old, step.map(usize::from));
            let (state, queue) = (repo.git(&["rev-parse", REF]), repo.json(&["review", "--all"]));
            let ids = queue["queue"].as_array().unwrap().iter().map(|item| item["claim"]["id"].as_str().unwrap().to_owned());
            prop_assert_eq!(site.get("/review?all=true").queue(), Vec::from_iter(ids.chain(column(&queue["pages"], "path"))));
            prop_assert_eq!(screens(&site, &state), screens(&Site::start(&repo, &[]), &state));
            states.push(state);
        }
        for state in states.iter().rev().step_by(3) {
            prop_assert_eq!(screens(&site, state), screens(&Site::start(&repo, &[&format!("--knowledge={state}")]), state));
        }
    }
}

#[test]
fn a_claims_history_is_that_of_log_also_after_a_merge() {
    let mine = Repo::shop();
    let id = mine.claim("Tried three times", &["--on", RETRY]);
    let theirs = mine.cloned("theirs", &[]);
    theirs.ctx(&["init"]);
    let site = Site::start(&theirs, &[]);
    let history = |id: &str| site.get(&format!("/claim?id={id}")).all(r"<li><div>(\w+)");
    assert_eq!(history(&id), ["Add"]);
    mine.decide("approve", &id);
    mine.claim("Something else", &[]);
    let edited = theirs.edit(&id, &["--text=Tried thrice"]);
    assert_eq!(history(&edited), ["Edit", "Add"]);
    theirs.ctx(&["sync"]);
    let logged = column(&theirs.json(&["log", &edited])["entries"], "subject");
    assert_eq!(
        history(&edited),
        Vec::from_iter(logged.iter().map(|subject| subject.split(' ').next().unwrap()))
    );
    assert_eq!(logged.len(), 3);
}
