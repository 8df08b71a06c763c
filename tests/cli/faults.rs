//! Kills, damage, a full disk and a collection beside the work. `FAULT_ROUNDS=200 cargo test faults` runs more of each.
#![cfg(unix)]

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::{Outcome, Repo, column};

const QUESTION: [&str; 3] = ["context", "retry failed payouts", "--format=json"];

/// Seeded numbers from 0 to 1, one for each round.
fn rounds() -> impl Iterator<Item = (usize, f64)> {
    let count = std::env::var("FAULT_ROUNDS").map_or(12, |count| count.parse().unwrap());
    let mut runner = TestRunner::deterministic();
    (0..count).map(move |round| (round, (0.0..1.0_f64).new_tree(&mut runner).unwrap().current()))
}

fn texts(repo: &Repo) -> Vec<String> {
    column(&repo.json(&["claim", "list", "--origin=agent", "--limit=9999"])["claims"], "text")
}

fn add(text: &str) -> [&str; 5] {
    ["claim", "add", text, "--on=Payout.retry", "--origin=agent"]
}

#[track_caller]
fn assert_whole(repo: &Repo, acknowledged: &[String]) {
    repo.git(&["fsck", "--strict", "--no-dangling"]);
    let kept = texts(repo);
    assert_eq!(acknowledged.iter().filter(|text| !kept.contains(text)).collect::<Vec<_>>(), [""; 0]);
}

/// Runs it again after removing each lock that it names.
fn succeed(repo: &Repo, arguments: &[&str]) {
    for _ in 0..3 {
        let outcome = repo.run(arguments);
        if outcome.code == Some(0) {
            return;
        }
        let lock = outcome.stderr.split(['`', '\'']).find(|part| part.ends_with(".lock"));
        fs::remove_file(repo.path.join(lock.unwrap_or_else(|| panic!("no lock is named:\n{outcome}"))))
            .unwrap();
        println!("{arguments:?} named a lock");
    }
    panic!("{arguments:?} keeps failing");
}

#[test]
fn a_kill_at_any_moment_loses_no_acknowledged_write() {
    let remote = Repo::shop().cloned("remote.git", &["--bare"]);
    let [repo, other] = ["ours", "theirs"].map(|name| remote.cloned(name, &[]));
    let (mut acknowledged, mut killed) = (Vec::new(), 0);
    for (round, moment) in rounds() {
        let run = |attempt: &str, after: Option<std::time::Duration>| {
            let text = format!("Claim {round} {attempt}");
            let arguments = match round % 4 {
                0 => {
                    repo.ctx(&["index", "--clear"]);
                    vec!["index"]
                }
                1 => add(&text).to_vec(),
                2 => {
                    repo.write(
                        "../memory.json",
                        format!(r#"{{"invariants": [{{"name": "A", "description": "{text}"}}]}}"#),
                    );
                    vec!["import", "../memory.json"]
                }
                _ => {
                    other.ctx(&add(&format!("Their {text}")));
                    succeed(&other, &["sync"]);
                    vec!["sync"]
                }
            };
            let start = Instant::now();
            let Some(after) = after else {
                succeed(&repo, &arguments);
                return (start.elapsed(), Some(text));
            };
            let mut command = repo.ctx_command(&arguments);
            let mut child =
                command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(after);
            repo.command("sh").args(["-c", &format!("kill -s KILL -- -{}", child.id())]).output().unwrap();
            (after, child.wait().unwrap().success().then_some(text))
        };
        let (usual, first) = run("before", None);
        let (_, second) = run("killed", Some(usual.mul_f64(moment)));
        killed += usize::from(second.is_none());
        let (_, third) = run("after", None);
        acknowledged.extend([first, second, third].into_iter().flatten().filter(|_| round % 4 == 1));
        assert_whole(&repo, &acknowledged);
    }
    succeed(&repo, &["sync"]);
    assert_whole(&remote, &acknowledged);
    println!("{killed} were killed before their end");
}

#[test]
fn damage_anywhere_in_the_cache_changes_no_answer() {
    let repo = Repo::shop();
    repo.commit_files("//- shop/cart.py\ndef retry_cart(): pass");
    repo.ctx(&["index", "--at=HEAD~"]);
    repo.ctx(&add("Payouts that failed are retried"));
    let expected = repo.ctx(&QUESTION);
    let files = fs::read_dir(repo.path.join(".git/ctx/cache")).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        files.map(|path| (fs::read(&path).unwrap(), path)).filter(|(bytes, _)| !bytes.is_empty()).collect();
    files.sort();
    assert!(files.iter().any(|(_, path)| path.extension().is_some_and(|ending| ending == "history")));
    for (round, place) in rounds() {
        repo.ctx(&["index", "--clear"]);
        files.iter().for_each(|(bytes, path)| fs::write(path, bytes).unwrap());
        let (mut bytes, path) = files[round / 2 % files.len()].clone();
        let at = (bytes.len() as f64 * place) as usize;
        if round % 2 == 0 {
            bytes.truncate(at)
        } else {
            bytes[at] ^= 1 << (round % 8)
        }
        fs::write(&path, bytes).unwrap();
        assert_eq!(repo.ctx(&QUESTION), expected, "byte {at} of {}", path.display());
    }
}

#[test]
fn where_no_byte_can_be_written_reads_answer_and_writes_say_so() {
    let repo = Repo::shop();
    repo.ctx(&add("Kept"));
    let expected = repo.ctx(&QUESTION);
    repo.ctx(&["index", "--clear"]);
    let without_room = |arguments: &[&str]| {
        let script = ["-c", "trap '' XFSZ; ulimit -f 0; exec git-ctx \"$@\"", "sh"];
        Outcome::from(repo.command("sh").args(script).args(arguments).output().unwrap())
    };
    assert_eq!(without_room(&QUESTION).success(), expected);
    without_room(&add("Lost")).fails(1, "cannot write objects");
    let remote = repo.cloned("remote", &[]);
    remote.ctx(&add("Theirs"));
    without_room(&["sync", "../remote"]).fails(1, "free some space");
    repo.ctx(&add("Later"));
    assert_whole(&repo, &["Kept", "Later"].map(str::to_owned));
}

#[test]
fn a_collection_that_prunes_at_once_takes_nothing_from_readers_or_writers() {
    let (repo, is_done) = (Repo::shop(), AtomicBool::new(false));
    let mut collect = repo.command("git");
    collect.args(["gc", "--quiet", "--prune=now"]);
    let (expected, mut outcomes) =
        (repo.json(&["symbols", "get", "Payout.retry"])["evidence"].clone(), Vec::new());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                collect.output().unwrap();
            }
        });
        for (round, _) in rounds() {
            let commands = [
                &add(&format!("Claim {round}"))[..],
                &["index", "--clear"],
                &["symbols", "get", "Payout.retry", "--format=json"],
            ]
            .map(|arguments| repo.run(arguments));
            outcomes.push(commands);
        }
        is_done.store(true, Ordering::Relaxed);
    });
    for [write, _, read] in outcomes {
        write.success();
        assert_eq!(serde_json::from_str::<serde_json::Value>(&read.success()).unwrap()["evidence"], expected);
    }
    assert_whole(&repo, &rounds().map(|(round, _)| format!("Claim {round}")).collect::<Vec<_>>());
}

#[test]
fn a_lock_that_was_left_behind_is_named() {
    let repo = Repo::shop();
    repo.ctx(&add("First"));
    repo.write(".git/refs/ctx/knowledge.lock", "");
    repo.run(&add("Second")).fails(1, "if no other git is running, remove `");
    assert!(repo.run(&["doctor"]).stdout.contains("knowledge.lock"));
    succeed(&repo, &add("Second"));
    assert_eq!(texts(&repo).len(), 2);
}
