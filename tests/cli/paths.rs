//! Paths as a user in a subfolder gives them.

use crate::support::{Repo, column};

fn nested() -> (Repo, Repo) {
    let repo = Repo::with(
        "//- README.md\nOf the root\n//- pay/README.md\nOf pay\n//- pay/fee.py\ndef fee(): return 1\n//- cart/fee.py\ndef fee(): return 2\n//- [id]/page.py\ndef fee(): return 3\n//- i/page.py\ndef fee(): return 4",
    );
    (repo.at("pay"), repo)
}

#[test]
fn a_dot_starts_here_and_a_bare_path_at_the_root() {
    let (pay, repo) = nested();
    let absolute = |path: &str| repo.path.join(path).display().to_string();
    for (given, path) in [
        ("./README.md", "pay/README.md"),
        ("README.md", "README.md"),
        ("../README.md:1", "README.md"),
        ("../cart/./fee.py:1-", "cart/fee.py"),
        (&absolute("pay/README.md:1-1"), "pay/README.md"),
    ] {
        assert_eq!(column(&pay.json(&["read", given])["files"], "path"), [path], "{given}");
    }
    assert_eq!(repo.json(&["-C", "pay", "read", "./README.md"])["files"][0]["text"], "Of pay\n");
    for outside in ["../../x", &absolute("../x")] {
        pay.run(&["read", outside]).fails_with_answer("is outside the repository");
    }
}

#[test]
fn every_argument_that_is_a_path_follows_the_same_rule() {
    let (pay, repo) = nested();
    repo.ctx(&["claim", "add", "Of the cart", "--on=cart/fee.py#fee"]);
    let commands: [(&[&str], &str, &str); 11] = [
        (&["ls"], ".", "pay"),
        (&["grep", "fee"], ".", "pay"),
        (&["grep", "fee"], "./*.py", "pay/*.py"),
        (&["symbols", "get"], "./fee.py#fee", "pay/fee.py#fee"),
        (&["neighborhood"], "./fee.py", "pay/fee.py"),
        (&["tests", "for-symbol"], "./fee.py#fee", "pay/fee.py#fee"),
        (&["change-impact"], "../cart/fee.py#fee", "cart/fee.py#fee"),
        (&["relations", "search", "--subject"], "./fee.py", "pay/fee.py"),
        (&["context", "fee", "--path"], "../cart", "cart"),
        (&["claim", "list"], "../cart", "cart"),
        (&["review"], "../cart", "cart"),
    ];
    for (command, here, from_root) in commands {
        assert_eq!(
            pay.json(&[command, &[here]].concat()),
            repo.json(&[command, &[from_root]].concat()),
            "{command:?}"
        );
    }
    let claim = pay.json(&["claim", "add", "Of pay", "--on=./fee.py:1", "--paths=./*.md"])["claim"].take();
    assert_eq!(
        (column(&claim["anchors"], "path"), &claim["paths"][0]),
        (vec!["pay/fee.py".to_owned()], &"pay/*.md".into())
    );
    assert_eq!(pay.json(&["context", "./README.md"])["files"][0]["path"], "pay/README.md");
    let odd = repo.at("[id]");
    for given in
        [".", "./*.py", "./page.py", odd.path.to_str().unwrap(), odd.path.join("*.py").to_str().unwrap()]
    {
        assert_eq!(
            column(&odd.json(&["grep", "fee", given])["matches"], "path"),
            ["[id]/page.py"],
            "{given}"
        );
    }
    assert_eq!(column(&odd.json(&["ls", "."])["entries"], "path"), ["[id]/page.py"]);
}

#[cfg(unix)]
#[test]
fn an_absolute_path_may_lead_through_a_link_to_the_work_tree() {
    let (_, repo) = nested();
    let link = repo.at("../link").path;
    std::os::unix::fs::symlink(&repo.path, &link).unwrap();
    assert_eq!(
        repo.json(&["read", link.join("pay/README.md").to_str().unwrap()])["files"][0]["path"],
        "pay/README.md"
    );
}
