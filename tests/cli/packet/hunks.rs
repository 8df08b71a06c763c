//! The hunks of a change, for its reviewer.

use crate::support::{Repo, column};

fn function(number: usize, result: &str) -> String {
    format!("def f{number}():\n    a = 1\n    b = 2\n    c = 3\n    return {result}\n\n\n\n\n\n")
}

#[test]
fn a_reviewer_gets_what_was_removed_and_added_with_product_code_first() {
    let repo = Repo::with(
        "//- a.py\ndef f(): return g(1)\n//- README.md\nOld\n//- Cargo.lock\nold\n//- test_z.py\ndef test_z(): assert 1\n//- z.py\ndef z():\n    check()\n    return 1",
    );
    repo.commit_files("//- a.py\ndef f(): return g( 1 )\n//- README.md\nNew\n//- Cargo.lock\nnew\n//- test_z.py\ndef test_z(): assert 2\n//- z.py\ndef z():\n    return 1");
    let packet = repo.json(&["context", "--base=HEAD~"]);
    assert_eq!(
        column(&packet["hunks"], "path symbol"),
        ["z.py z.py#z", "test_z.py test_z.py#test_z", "README.md null", "a.py a.py#f"]
    );
    assert!(
        repo.ctx(&["context", "--base=HEAD~"])
            .contains("`z.py#z`\n```diff\n@@ -1,3 +1,2 @@\n def z():\n-    check()\n     return 1\n```")
    );
}

#[test]
fn a_large_change_keeps_the_budget_and_each_file_gets_a_turn() {
    let repo = Repo::init(&[]);
    for result in ["a", "b"] {
        repo.write("a.py", String::from_iter((0..80).map(|number| function(number, result))));
        repo.write("b.py", function(0, result));
        repo.write("c.py", function(0, &format!("[\n{}]", format!("        {result},\n").repeat(900))));
        repo.commit();
    }
    for budget in [700, 2500] {
        let arguments = ["context", "--base=HEAD~", &format!("--budget={budget}")];
        let (text, packet) = (repo.ctx(&arguments), repo.json(&arguments));
        assert!(
            text.len() <= 4 * budget && text.contains(" of 82 hunks") && text.contains("truncated"),
            "{text}"
        );
        assert_eq!(
            column(&packet["hunks"], "path truncated")[..3],
            ["a.py false", "b.py false", "c.py true"]
        );
    }
}

#[test]
fn uncommitted_edits_are_shown_only_to_one_who_asks_about_them() {
    let repo = Repo::shop();
    repo.rewrite("shop/payouts.py", "+= 1", "+= 2");
    for (options, hunks) in [(&[][..], 1), (&["retry", "--base=HEAD"], 1), (&["retry"], 0)] {
        assert_eq!(repo.json(&[&["context", "--worktree"], options].concat())["hunks_total"], hunks);
    }
}
