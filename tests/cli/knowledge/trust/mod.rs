//! The review policy, signatures, proposals and redaction, with real keys and real remotes.

mod adopting;
mod announcing;
mod convergence;
mod formats;
#[cfg(unix)]
mod kills;
mod owners;
mod pages;
mod policy;
mod proposals;
mod redaction;
mod rejected_words;
mod signatures;

use serde_json::Value;

use super::RETRY;
use crate::support::{Outcome, Repo};

const SIGNERS: &str = ".ctx/allowed_signers";
const HOLD_AGENTS: &str = "review:\n  agent_claims: review\n";
const SIGNED: &str = "review:\n  signers: .ctx/allowed_signers\n";
const STRICT: &str = "review:\n  agent_claims: review\n  signers: .ctx/allowed_signers\n";
const INVARIANT: [&str; 3] = ["--on", RETRY, "--kind=invariant"];

/// A key pair beside the repositories of one test.
struct Key {
    file: String,
    /// Its type and its data.
    public: String,
}

impl Repo {
    fn key(&self, name: &str) -> Key {
        self.key_of_kind(name, &["-t", "ed25519"])
    }

    fn key_of_kind(&self, name: &str, kind: &[&str]) -> Key {
        let file = self.home().with_file_name(format!("key-{name}")).display().to_string();
        self.keygen(&[&["-q", "-N", "", "-C", "", "-f", &file], kind].concat(), "").success();
        Key { public: std::fs::read_to_string(format!("{file}.pub")).unwrap().trim().to_owned(), file }
    }

    fn keygen(&self, arguments: &[&str], input: &str) -> Outcome {
        let mut command = self.command("ssh-keygen");
        command.args(arguments).env("TZ", "UTC");
        assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap().into()
    }

    fn signs_with(&self, key: &Key) {
        self.git(&["config", "user.signingkey", &key.file]);
    }

    /// Commits a policy, and a signers file with these principals and keys.
    fn adopt(&self, policy: &str, signers: &[(&str, &Key)]) -> String {
        self.write(".ctx.yaml", policy);
        self.write(
            SIGNERS,
            String::from_iter(signers.iter().map(|(name, key)| format!("{name} {}\n", key.public))),
        );
        self.commit()
    }

    /// Runs a command as somebody who has done away with the policy in a commit of their own.
    #[track_caller]
    fn unchecked(&self, arguments: &[&str]) -> Value {
        let empty = self.git(&["hash-object", "-t", "tree", "-w", "--stdin"]);
        self.json(&[arguments, &["--at", &self.git(&["commit-tree", &empty, "-m", "No policy"])]].concat())
    }

    fn reviews(&self, id: &str) -> Vec<Value> {
        serde_json::from_value(self.json(&["claim", "show", id])["reviews"].take()).unwrap()
    }

    /// The texts of the written claims on `Payout.retry` that an agent can use.
    #[track_caller]
    fn usable(&self) -> Vec<String> {
        self.served(RETRY)[0].clone()
    }

    /// Whether any object has the text, once the unreachable ones are pruned, or any other file of the git directory.
    fn keeps(&self, text: &str) -> bool {
        self.git(&["gc", "--quiet", "--prune=now"]);
        let objects =
            self.command("git").args(["cat-file", "--batch-all-objects", "--batch"]).output().unwrap().stdout;
        let mut grep = self.command("grep");
        grep.args(["-rqiF", text, &self.git(&["rev-parse", "--git-common-dir"])]);
        String::from_utf8_lossy(&objects).contains(text) || grep.status().unwrap().success()
    }
}

fn decision<'a>(verb: &'a str, id: &'a str) -> [&'a str; 5] {
    [if verb == "retire" { "claim" } else { "review" }, verb, id, "--message=Because", "--reviewer=Reviewer"]
}

/// Lets each of `others` have the commits of `first`, through their remote.
fn share_code(first: &Repo, others: &[&Repo]) {
    first.git(&["push", "--quiet", "origin", "HEAD"]);
    others.iter().for_each(|other| _ = other.git(&["pull", "--quiet"]));
}
