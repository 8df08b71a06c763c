//! A hook that cannot help says nothing, and never fails the agent's step.

use std::fs::{self, File};
use std::time::Duration;

use serde_json::json;

use super::{CLAIM, FILE, after, event, prompt, shop};
use crate::support::Repo;

/// Its lock is held for as long as the indexing runs.
fn wait_for_indexing(repo: &Repo) {
    let lock = File::open(repo.path.join(".git/ctx/indexing")).unwrap();
    while lock.try_lock().is_err() {
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_cold_cache_gets_only_the_greeting_and_is_built_in_the_background() {
    let repo = shop();
    for (first, is_silent) in [
        (after("Read", FILE), true),
        (prompt("Payout.retry"), true),
        (event("SessionStart", json!({})), false),
    ] {
        repo.ctx(&["index", "--clear"]);
        let said = repo.hook("claude", &first);
        assert!(if is_silent { said.is_empty() } else { said.contains("in the background") }, "{said}");
        wait_for_indexing(&repo);
        assert!(!repo.layers().is_empty());
    }
    assert!(repo.hook("claude", &after("Read", FILE)).contains(CLAIM));
}

#[test]
fn a_small_commit_is_indexed_at_once_and_a_large_one_in_the_background() {
    let (repo, mut read) = (shop(), after("Read", FILE));
    repo.commit_files("//- a.py\na = 1\n//- b.py\nb = 1\n//- c.py\nc = 1");
    assert!(repo.hook("claude", &read).contains(CLAIM));

    (0..30).for_each(|number| repo.write(&format!("more/{number}.py"), format!("x = {number}\n")));
    repo.commit();
    read["session_id"] = json!("two");
    assert_eq!(repo.hook("claude", &read), "");
    wait_for_indexing(&repo);
    assert!(repo.hook("claude", &read).contains(CLAIM));
}

#[test]
fn it_is_silent_where_it_cannot_work() {
    let repo = shop();
    let (unwritable, broken, unborn) =
        (repo.cloned("unwritable", &[]), repo.cloned("broken", &[]), Repo::init(&[]));
    unwritable.write(".git/ctx", "A file in its place stops root too");
    broken.commit_files("//- .ctx.yaml\nexclude: [");
    for place in [repo.at(".."), repo.cloned("bare", &["--bare"]), unwritable, broken, unborn] {
        for event in [
            event("SessionStart", json!({})),
            prompt("Payout.retry"),
            after("Read", FILE),
            after("Edit", FILE),
        ] {
            assert_eq!(place.hook("claude", &event), "", "{} {event}", place.path.display());
        }
    }
}

#[test]
fn it_is_silent_on_malformed_input_and_on_files_outside_the_work_tree() {
    let repo = shop();
    let odd_tool =
        event("PostToolUse", json!({"tool_name": "Edit", "tool_input": [1, {"file_path": 2}]})).to_string();
    let lost = event("SessionStart", json!({"cwd": "/no/such/folder"})).to_string();
    let deep = "[".repeat(100_000);
    let inputs: [&[u8]; 8] =
        [b"", b"{", b"[]", b"null", b"\xff\x00", deep.as_bytes(), odd_tool.as_bytes(), lost.as_bytes()];
    for input in inputs {
        assert_eq!(repo.run_with_stdin(&["agent", "hook", "claude"], input).to_string(), "[exit 0]");
    }
    repo.write("../shop/payouts.py", "x = 1\n");
    for path in ["../shop/payouts.py", ".git/config", "shop", "", "shop/\u{0}.py"] {
        assert_eq!(
            [after("Read", path), after("Write", path)].map(|event| repo.hook("claude", &event)),
            ["", ""],
            "{path}"
        );
    }
}

#[test]
fn wrong_usage_of_the_hook_is_told_and_blocks_nothing() {
    let repo = Repo::shop();
    for arguments in [&["agent", "hook", "emacs"][..], &["-C", "nowhere", "agent", "hook", "claude"]] {
        let outcome = repo.run(arguments);
        assert!(
            outcome.code == Some(0) && outcome.stdout.is_empty() && outcome.stderr.contains("error"),
            "{outcome}"
        );
    }
    repo.run(&["grep", "agent", "hook", "--no-such-flag"]).fails(2, "unexpected argument");
}

#[test]
fn a_damaged_memory_is_begun_anew() {
    let repo = shop();
    repo.hook("claude", &after("Read", FILE));
    for entry in fs::read_dir(repo.path.join(".git/ctx/conversations")).unwrap() {
        fs::write(entry.unwrap().path(), "{\"edited").unwrap();
    }
    assert!(repo.hook("claude", &after("Read", FILE)).contains(CLAIM));
}
