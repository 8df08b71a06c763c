//! The knowledge ref: claims, reviews, sources and pages. These helpers act as a user would.

mod assertions;
mod bounds;
mod check;
mod claims;
mod codedecay;
mod freshness;
mod gate;
mod mending;
mod mined;
mod pages;
mod queue;
mod refactorings;
mod related;
mod remote;
mod retrieval;
mod sharing;
mod sources;
mod storage;
mod stored_format;
mod survey;
mod transfer;
mod trust;
mod verdicts;
#[cfg(feature = "web")]
mod web;
mod withholding;

use serde_json::Value;

use crate::support::{Repo, column};

const REF: &str = "refs/ctx/knowledge";
const RETRY: &str = "shop/payouts.py#Payout.retry";

/// Every answer that is meant for an agent, about `Payout.retry` of the shop.
const AGENT_READS: [&[&str]; 6] = [
    &["context", "allow admins to retry failed payouts"],
    &["symbols", "get", "Payout.retry"],
    &["symbols", "get", "shop/payouts.py"],
    &["change-impact", "Payout.retry"],
    &["change-impact", "Payout.send"],
    &["claim", "list", "--filter=usable"],
];

impl Repo {
    /// Adds a claim, and gives its id.
    #[track_caller]
    fn claim(&self, text: &str, options: &[&str]) -> String {
        id_of(&self.json(&[&["claim", "add", text], options].concat())["claim"])
    }

    /// Gives the successor's id.
    #[track_caller]
    fn edit(&self, id: &str, options: &[&str]) -> String {
        id_of(&self.json(&[&["claim", "edit", id], options].concat())["claim"])
    }

    #[track_caller]
    fn decide(&self, decision: &str, id: &str) {
        let group = if decision == "retire" { "claim" } else { "review" };
        self.ctx(&[group, decision, id, "-m", "Because", "--reviewer", "Reviewer"]);
    }

    /// The space-separated `keys` of one claim.
    #[track_caller]
    fn state(&self, id: &str, keys: &str) -> String {
        column(&Value::from(vec![self.json(&["claim", "show", id])["claim"].take()]), keys).remove(0)
    }

    /// The texts of the written claims that `symbols get` gives: the usable ones, and those to recheck.
    #[track_caller]
    fn served(&self, symbol: &str) -> [Vec<String>; 2] {
        let answer = self.json(&["symbols", "get", symbol]);
        ["code_knowledge", "claims_to_recheck"].map(|key| written(&answer[key]))
    }

    /// What all of [`AGENT_READS`] print, in both formats.
    fn agent_answers(&self, options: &[&str]) -> Vec<String> {
        let formats = ["--format=json", "--format=markdown"].into_iter();
        formats
            .flat_map(|format| AGENT_READS.map(|read| self.ctx(&[read, options, &[format]].concat())))
            .collect()
    }

    /// Replaces text in a file, and commits.
    #[track_caller]
    fn replace(&self, path: &str, old: &str, new: &str) -> String {
        self.rewrite(path, old, new);
        self.commit()
    }

    #[track_caller]
    fn page(&self, name: &str, text: &str) {
        self.run_with_stdin(&["page", "put", name, "-"], text).success();
    }

    fn stored(&self, path: &str) -> String {
        self.git(&["show", &format!("{REF}:{path}")]) + "\n"
    }

    /// Writes one file into the ref with plain git.
    fn store(&self, path: &str, text: &str) {
        let scratch = self.at("..");
        scratch.write("blob", text);
        let with_index = |arguments: &[&str]| {
            let output = self
                .command("git")
                .env("GIT_INDEX_FILE", scratch.path.join("index"))
                .args(arguments)
                .output();
            crate::support::Outcome::from(output.unwrap()).success().trim().to_owned()
        };
        let blob = self.git(&["hash-object", "-w", "../blob"]);
        with_index(&["read-tree", REF]);
        with_index(&["update-index", "--add", "--cacheinfo", &format!("100644,{blob},{path}")]);
        let commit = self.git(&["commit-tree", &with_index(&["write-tree"]), "-p", REF, "-m", "By hand"]);
        self.git(&["update-ref", REF, &commit]);
    }

    /// Checks that a command fails with `words`, and leaves every ref and object as it was.
    #[track_caller]
    fn refuses(&self, arguments: &[&str], stdin: &str, code: i32, words: &str) {
        let state = || [self.git(&["for-each-ref"]), self.git(&["count-objects"])];
        let before = state();
        self.run_with_stdin(arguments, stdin).fails(code, words);
        assert_eq!(state(), before, "{arguments:?}");
    }
}

fn id_of(claim: &Value) -> String {
    claim["id"].as_str().expect("a claim has an id").to_owned()
}

fn claim_path(id: &str) -> String {
    format!("claims/{}/{id}.yaml", &id[..2])
}

/// The texts of a list's claims that are not mined, in order of text.
fn written(claims: &Value) -> Vec<String> {
    let rows = column(claims, "origin text").into_iter().filter(|row| !row.starts_with("mined "));
    let mut texts: Vec<String> = rows.map(|row| row.split_once(' ').unwrap().1.to_owned()).collect();
    texts.sort();
    texts
}

/// Parses the answer of a command that ends in findings.
#[track_caller]
fn findings(repo: &Repo, arguments: &[&str]) -> Value {
    let outcome = repo.run(&[arguments, &["--format=json"]].concat());
    assert_eq!(outcome.code, Some(1), "{outcome}");
    serde_json::from_str(&outcome.stdout).unwrap()
}

fn section(id: &str, text: &str) -> String {
    format!("<!-- context:section id=\"{id}\" -->\n{text}\n<!-- /context:section -->\n")
}
