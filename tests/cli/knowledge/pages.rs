//! Pages, their sections, and what those cite.

use super::{REF, RETRY, findings, section};
use crate::support::{Outcome, Repo, column, warning_codes};

/// Lines 2 to 4 are the section `one`, and lines 6 to 8 the section `two`.
fn cited() -> Repo {
    let repo = Repo::shop();
    repo.page(
        "guides/money.md",
        &["# Money\n", &section("one", "First."), "Between.\n", &section("two", "Second.")].concat(),
    );
    repo.ctx(&["page", "cite", "guides/money", "one", "--on", RETRY, "--on=total"]);
    repo.ctx(&["page", "cite", "knowledge/guides/money.md", "two", "--on", "total", "docs/payouts.md:3"]);
    repo
}

fn references(repo: &Repo, range: &str) -> Vec<String> {
    column(
        &repo.json(&["page", "read", &format!("guides/money.md{range}")])["files"][0]["references"],
        "path start_line end_line",
    )
}

#[test]
fn a_read_has_the_references_of_exactly_its_sections() {
    let repo = cited();
    let [retry, total, docs] = ["shop/payouts.py 22 25", "shop/cart.py 1 2", "docs/payouts.md 3 3"];
    assert_eq!(references(&repo, ""), [retry, total, docs]);
    assert_eq!(references(&repo, ":1-3"), [retry, total]);
    assert_eq!(references(&repo, ":5"), [""; 0]);
    assert_eq!(references(&repo, ":5-"), [total, docs]);
    let cut = repo.json(&["page", "read", "guides/money", "--limit=4"]);
    assert_eq!(column(&cut["files"], "sections next_line"), ["[\"one\"] 5"]);
    assert_eq!(
        repo.json(&["read", "guides/money.md", "--source=knowledge"])["files"],
        repo.json(&["page", "read", "guides/money"])["files"]
    );
}

#[test]
fn references_link_to_their_recorded_commit() {
    let repo = cited();
    let commit = repo.git(&["rev-parse", "HEAD"]);
    let read = || repo.json(&["page", "read", "guides/money:7"]);
    assert!(read()["files"][0]["references"][0].get("url").is_none());
    repo.git(&["remote", "add", "origin", "git@github.com:example/shop.git"]);
    repo.replace("shop/cart.py", "sum", "max");
    let expected = [("changed", "shop/cart.py#L1-L2"), ("fresh", "docs/payouts.md?plain=1#L3-L3")];
    let expected = expected.map(|(freshness, place)| {
        format!("{freshness} https://github.com/example/shop/blob/{commit}/{place}")
    });
    assert_eq!(column(&read()["files"][0]["references"], "freshness url"), expected);
    assert_eq!(warning_codes(&read()), ["stale_claim"]);
    insta::assert_snapshot!(repo.ctx(&["page", "read", "guides/money"]));
}

#[test]
fn citations_are_replaced_added_reconfirmed_and_cleared() {
    let repo = cited();
    let cite = |options: &[&str]| {
        column(
            &repo.json(&[&["page", "cite", "guides/money", "one"], options].concat())["references"],
            "symbol freshness",
        )
    };
    assert_eq!(cite(&["--on=nightly"]), ["shop/admin.py#nightly fresh"]);
    assert_eq!(cite(&["--add", "--on=Gateway"]).len(), 2);
    repo.replace("shop/admin.py", "def nightly", "def every_night");
    let stale = findings(&repo, &["check"])["stale_sections"].take();
    assert_eq!(column(&stale, "page section freshness"), ["guides/money.md one gone"]);
    assert_eq!(cite(&["--reconfirm"]), ["shop/gateway.py#Gateway fresh", "shop/admin.py#every_night fresh"]);
    assert_eq!(cite(&["--clear"]), [""; 0]);
    assert_eq!(references(&repo, "").len(), 2);
}

#[test]
fn malformed_markers_or_structure_still_give_the_text() {
    let repo = cited();
    let text = format!("<!-- context:section id=\"one\" -->\nNever closed.\n{}", section("two", "Second."));
    assert!(
        repo.run_with_stdin(&["page", "put", "guides/money", "-"], &*text).success().contains("never closed")
    );
    let read = repo.json(&["page", "read", "guides/money"]);
    assert_eq!(
        (&read["files"][0]["text"], warning_codes(&read)),
        (&text.clone().into(), vec!["malformed_page".to_owned()])
    );
    assert_eq!(references(&repo, "").len(), 2);
    assert_eq!(
        column(&findings(&repo, &["check"])["broken"], "path"),
        ["knowledge/guides/money.md", "knowledge/structure.yaml"]
    );

    repo.store("knowledge/structure.yaml", "pages: [unclosed\n");
    let read = repo.json(&["page", "read", "guides/money"]);
    assert_eq!(read["files"][0]["text"], text);
    assert!(read["files"][0]["diagnostics"][1].as_str().unwrap().starts_with("knowledge/structure.yaml: "));
    repo.refuses(&["page", "cite", "guides/money", "two", "--on=total"], "", 1, "is malformed");
    repo.page("structure.yaml", "pages: {}\n");
    repo.ctx(&["page", "cite", "guides/money", "two", "--on=total"]);
}

#[test]
fn a_page_past_the_limit_is_read_without_its_sections() {
    let repo = cited();
    repo.store("knowledge/long.md", &(section("one", "First.") + &"x\n".repeat(2 << 20)));
    let read = repo.json(&["page", "read", "long:1-3"]);
    assert!(read["files"][0]["text"].as_str().unwrap().contains("First."));
    assert!(read["files"][0]["diagnostics"][0].as_str().unwrap().contains("over 4 MiB"));
}

#[test]
fn invalid_input_writes_nothing() {
    let repo = cited();
    for name in
        ["../claims/x.md", "knowledge/../manifest.yaml", "/etc/x.md", "a/.git/x.md", "a\\b.md", "a//b.md", ""]
    {
        repo.refuses(&["page", "put", name, "-"], "Text", 1, "is not a plain path below `knowledge/`");
    }
    repo.refuses(&["page", "put", "notes.txt", "-"], "Text", 1, "end in .md");
    repo.refuses(&["page", "put", "guides/money.md/x.md", "-"], "Text", 1, "both a file and a directory");
    repo.refuses(&["page", "put", "new", "-"], "\n", 1, "is empty");
    repo.refuses(&["page", "put", "new", "-"], "\0\0\0", 1, "not text");
    repo.refuses(&["page", "put", "new", "missing.md"], "", 1, "cannot read missing.md");
    repo.refuses(&["page", "put", "structure.yaml", "-"], "pages: [", 1, "is malformed");
    repo.refuses(
        &["page", "cite", "guides/money", "three", "--on=total"],
        "",
        1,
        "its sections are\n  one\n  two",
    );
    repo.refuses(&["page", "cite", "guides/mony", "one", "--on=total"], "", 1, "knowledge/guides/money.md");
    repo.refuses(&["page", "rm", "other"], "", 1, "there is no page");
    repo.run(&["page", "read", "guides/money:99"]).fails_with_answer("has only 8 lines");
}

#[test]
fn a_page_reads_the_same_however_it_was_saved() {
    let repo = Repo::shop();
    let text = format!("# Café\n{}", section("one", "Text."));
    repo.page("café", &text);
    let (tip, windows) = (repo.git(&["rev-parse", REF]), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    for bytes in [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        assert!(repo.run_with_stdin(&["page", "put", "café", "-"], bytes).success().contains("unchanged"));
    }
    assert_eq!(repo.git(&["rev-parse", REF]), tip);
}

#[test]
fn pages_are_listed_searched_and_removed() {
    let repo = cited();
    repo.page("other", "Second thoughts.\n");
    assert_eq!(
        column(&repo.json(&["page", "list"])["pages"], "path title lines"),
        ["knowledge/guides/money.md Money 8", "knowledge/other.md  1"]
    );
    assert_eq!(column(&repo.json(&["grep", "Second", "--source=knowledge"])["matches"], "line"), ["7", "1"]);
    repo.ctx(&["page", "rm", "guides/money", "-m", "Outdated"]);
    assert_eq!(repo.json(&["page", "list"])["total"], 1);
    assert_eq!(repo.json(&["check"])["total"], 0);
    assert_eq!(
        column(&repo.json(&["log", "--limit=1"])["entries"], "subject body"),
        ["Remove page guides/money.md Outdated"]
    );
}

#[test]
fn the_editor_changes_a_page_and_a_refused_text_is_kept() {
    let repo = cited();
    let edit = |editor: &str| {
        let mut command = repo.ctx_command(&["page", "edit", "guides/money"]);
        Outcome::from(command.env("GIT_EDITOR", editor).env("TMPDIR", repo.at("..").path).output().unwrap())
    };
    edit("echo More. >>").success();
    assert!(repo.stored("knowledge/guides/money.md").ends_with("-->\nMore.\n"));
    edit("false").fails(1, "the editor `false` failed");

    let raced = edit("echo Theirs. | git ctx page put guides/money - >/dev/null; echo Mine. >>");
    raced.fails(1, "was changed while you edited it");
    let kept = std::fs::read_to_string(raced.stderr.rsplit("kept in ").next().unwrap().trim()).unwrap();
    assert!(kept.ends_with("More.\nMine.\n"));
    assert_eq!(repo.stored("knowledge/guides/money.md"), "Theirs.\n");
}
