//! CODEOWNERS in GitHub's dialect and in GitLab's.

use crate::support::{Repo, column};

/// `expected` has each path with its owners.
#[track_caller]
fn check(files: &str, expected: &[(&str, &str)]) {
    let code: String = expected.iter().map(|(path, _)| format!("//- {path}\nwords\n")).collect();
    let repo = Repo::with(&format!("{code}{files}"));
    for (path, owners) in expected {
        let packet = repo.json(&["context", "words", "--path", path]);
        assert_eq!(column(&packet["owners"], "owner").join(" "), *owners, "{path}");
    }
}

#[test]
fn on_github_the_last_match_wins() {
    check(
        "//- .github/CODEOWNERS\n\u{feff}# All\r\n* @all\r\n*.js @js @js-too # and not @this\r\na/b.md @ab\r\n/docs/* docs@example.com\r\nlogs/ @logs\r\n/free\r\n!*.js @no\r\n/my\\ dir/ @space\r\n/app/[id]/ @id\r\n//- CODEOWNERS\n* @ignored",
        &[
            ("x/y.js", "@js @js-too"),
            ("a/b.md", "@ab"),
            ("deep/a/b.md", "@all"),
            ("docs/one.md", "docs@example.com"),
            ("docs/below/two.md", "@all"),
            ("deep/logs/today/1.txt", "@logs"),
            ("free/y.js", ""),
            ("my dir/a.txt", "@space"),
            ("app/[id]/page.txt", "@id"),
        ],
    );
}

#[test]
fn on_gitlab_sections_add_up() {
    check(
        "//- .gitlab/CODEOWNERS\n* @all\n\n[Docs][2] @writers\na/b.md\n*.txt @texts\n!/generated/\n/generated/ @too-late\n\n^[Backend Team] @backend\n/server/\n\n[DOCS]\n/server/api.txt @api",
        &[
            ("deep/a/b.md", "@all @writers"),
            ("server/notes.txt", "@all @texts @backend"),
            ("server/api.txt", "@all @backend @api"),
            ("generated/notes.txt", "@all"),
        ],
    );
}

#[test]
fn a_file_that_both_hosts_would_read_is_told_by_the_tree() {
    let rules = "//- CODEOWNERS\na/b.md @ab\n";
    check(rules, &[("deep/a/b.md", "")]);
    check(&format!("{rules}//- .gitlab-ci.yml\n"), &[("deep/a/b.md", "@ab")]);
    check("//- docs/CODEOWNERS\n[Docs] @writers\n*.md", &[("deep/a/b.md", "@writers")]);
}

#[test]
fn gitlab_takes_the_owners_in_an_inline_comment() {
    check(
        "//- .gitlab/CODEOWNERS\n*.js @js # ask @web, or (@lead).\n[Docs] @writers #@editors\n*.md # nobody in particular",
        &[("a.js", "@js @web @lead"), ("a.md", "@writers @editors")],
    );
}
