//! Import and export.

use super::{REF, RETRY, claim_path, section};
use crate::support::{Repo, column, warning_codes};

/// Imports `input` twice, checks that the second time changes nothing, and gives the first answer.
#[track_caller]
fn import(repo: &Repo, input: &str) -> serde_json::Value {
    let (first, tip) = (repo.json(&["import", input]), repo.git(&["rev-parse", REF]));
    assert!(
        warning_codes(&repo.json(&["import", input, "--origin=human"])).contains(&"unchanged".to_owned())
    );
    assert_eq!(repo.git(&["rev-parse", REF]), tip);
    first
}

#[test]
fn an_export_imports_to_the_same_tree() {
    let repo = Repo::shop();
    let id = repo.claim("Words", &["--on", RETRY, "--kind=safety"]);
    repo.decide("approve", &id);
    repo.page("a/b", &section("s", "Text."));
    repo.ctx(&["page", "cite", "a/b", "s", "--on=total"]);
    repo.ctx(&["source", "add", "lib", "https://example.com/lib", "--at", &"a".repeat(40)]);
    repo.store("later/thing.txt", "kept\n");
    repo.ctx(&["export", "../out"]);
    repo.run(&["export", "../out"]).fails(1, "is not empty");

    let other = repo.cloned("other", &[]);
    other.run(&["export", "../none"]).fails(1, "no knowledge");
    assert_eq!(import(&other, "../out")["input"], "export");
    let tree = format!("{REF}^{{tree}}");
    assert_eq!(other.git(&["rev-parse", &tree]), repo.git(&["rev-parse", &tree]));

    let file = format!("../out/{}", claim_path(&id));
    repo.write(&file, repo.stored(&claim_path(&id)).replace("Words", "Forged"));
    other.refuses(&["import", "../out"], "", 1, "do not match its id");
}

#[test]
fn a_folder_of_markdown_becomes_pages() {
    let repo = Repo::shop();
    for (file, text) in [
        ("Home.MD", "# Home\r\n"),
        ("ops/on call.markdown", "Page."),
        ("logo.png", "\0"),
        (".obsidian/x.md", "Hidden."),
    ] {
        repo.write(&format!("../wiki/{file}"), text);
    }
    repo.write("../private.md", "Private.");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../private.md", repo.path.join("../wiki/link.md")).unwrap();
    import(&repo, "../wiki");
    assert_eq!(
        column(&repo.json(&["page", "list"])["pages"], "path"),
        ["knowledge/Home.md", "knowledge/ops/on call.md"]
    );
    repo.write("../wiki/Home.MD", "# Home again\n");
    assert_eq!(import(&repo, "../wiki")["replaced"], serde_json::json!(["knowledge/Home.md"]));
    repo.refuses(&["import", "shop"], "", 1, "contains nothing to import");
    repo.refuses(&["import", "absent"], "", 1, "cannot read absent");
}

#[test]
fn a_context_workspace_keeps_its_sources_and_references() {
    let repo = Repo::shop();
    let commit = repo.git(&["rev-parse", "HEAD"]);
    let sources = format!(
        "sources:\n- name: 20260101\n  modules:\n  - name: pay\n    subpath: shop\n    git: {{remote: 'https://github.com/example/shop', ref: {commit}}}\n"
    );
    let structure = "schema_version: context.approved-structure.v1
articles:
- path: money/retry.md
  sections:
  - id: limits
    references:
    - {source_ref: 'repo:20260101/pay', locator: {path: payouts.py, start_line: 22, end_line: 25}}
    - {source_ref: 'repo:20260101/pay', locator: {path: cart.py}}
    - {source_ref: 'file:handbook', locator: {page: 4}}
";
    repo.write("../space/sources/repo/index.yaml", &sources);
    repo.write("../space/knowledge/structure.yaml", structure);
    repo.write("../space/knowledge/money/retry.md", section("limits", "Three."));
    repo.write("../space/README.md", "No page.");
    assert_eq!(import(&repo, "../space")["written"]["pages"], 1);

    let read = || repo.json(&["page", "read", "money/retry"])["files"][0].take();
    let expected = |freshness| {
        ["shop/payouts.py 22", "shop/cart.py null"]
            .map(|place| format!("20260101.pay {commit} {place} {freshness}"))
    };
    assert_eq!(column(&read()["references"], "source commit path start_line freshness"), expected("unknown"));
    assert_eq!(
        read()["references"][0]["url"],
        format!("https://github.com/example/shop/blob/{commit}/shop/payouts.py#L22-L25")
    );
    assert_eq!(
        read()["other_references"],
        serde_json::json!([{"source_ref": "file:handbook", "locator": {"page": 4}}])
    );
    repo.ctx(&["source", "add", "20260101.pay", "."]);
    assert_eq!(column(&read()["references"], "source commit path start_line freshness"), expected("fresh"));
    assert_eq!(
        column(&repo.json(&["context", RETRY, "--source=20260101.pay"])["sections"], "id"),
        ["limits"]
    );

    for (broken, words) in [
        ("articles: [", "is malformed"),
        (&structure.replace("v1", "v2"), "schema_version"),
        (&structure.replace("cart.py", "../x"), "is outside its module"),
    ] {
        repo.write("../space/knowledge/structure.yaml", broken);
        repo.refuses(&["import", "../space"], "", 1, words);
    }
}

#[test]
fn each_codedecay_entry_becomes_a_claim() {
    let repo = Repo::shop();
    let memory = r#"{"version": 1,
        "flows": [{"name": "Payout", "description": "Runs nightly", "areas": ["api"], "checks": ["a", "b"]}],
        "commands": [{"name": "Smoke", "command": "make smoke", "files": ["shop/**"]}],
        "invariants": [{"name": "Cap", "description": "Three", "files": ["shop/payouts.py"]}],
        "architecture": [{"title": "Gateway", "note": "One only"}],
        "regressions": [{"title": "Twice", "description": "Paid twice"}]}"#;
    repo.write(".codedecay/memory.json", memory);
    assert_eq!(warning_codes(&import(&repo, ".codedecay/memory.json")), ["review_required"]);
    repo.write("pasted.json", format!("```json\n{memory}\n```\n"));
    assert_eq!(warning_codes(&import(&repo, "pasted.json")), ["unchanged"]);
    let mut claims = column(&repo.json(&["claim", "list"])["claims"], "kind tier paths text");
    claims.sort();
    let expected = [
        "architecture 4 [] Gateway: One only",
        "command 3 [\"shop/**\"] Smoke\nCommand: make smoke",
        "invariant 4 [\"shop/payouts.py\"] Cap: Three",
        "regression 3 [] Twice: Paid twice",
        "workflow 4 [] Payout: Runs nightly\nChecks: a; b\nAreas: api",
    ];
    assert_eq!(claims, expected);
    assert_eq!(repo.served(RETRY)[0], ["Smoke\nCommand: make smoke"]);

    let refusals = [
        ("{", "is malformed"),
        ("{\"name\": 1}", "none of CodeDecay's arrays"),
        ("{\"flows\": [{\"name\": \"A\"}, {}]}", "entry 2 of `flows`"),
    ];
    refusals.into_iter().for_each(|(text, words)| repo.refuses(&["import", "-"], text, 1, words));
}

#[test]
fn brackets_count_for_depth_only_outside_text() {
    let repo = Repo::shop();
    let id = repo.claim(&format!("Opens {}", "[".repeat(500)), &["--on=Payout"]);
    assert_eq!(repo.state(&id, "usable"), "true");
    repo.write("wiki/knowledge/structure.yaml", format!("articles: {}", "[']', ".repeat(200_000)));
    repo.run(&["import", "wiki"]).fails(1, "brackets nest over 128 levels deep at line 1");
}

#[test]
fn a_context_page_keeps_aliases_its_own_repositorys_content_and_ids_with_entities() {
    let repo = Repo::shop();
    let commit = repo.git(&["rev-parse", "HEAD"]);
    let sources = format!(
        "sources:\n- name: all\n  modules:\n  - {{id: m1, name: pay, git: {{remote: 'https://example.com/shop', ref: '{commit}'}}}}\n"
    );
    let structure = format!(
        "schema_version: context.approved-structure.v1
articles:
- path: a.md
  sections:
  - id: Q&A
    references:
    - {{source_ref: 'repo:all/m1', locator: {{path: shop/cart.py}}}}
    - {{source_ref: 'repo-content:docs@{commit}', locator: {{path: shop/payouts.py, start_line: 22, end_line: 25}}}}
"
    );
    repo.write("../space/sources/repo/index.yaml", sources);
    repo.write("../space/knowledge/structure.yaml", structure);
    repo.write("../space/knowledge/a.md", section("Q&amp;A", "Three."));
    assert_eq!(repo.json(&["import", "../space"])["warnings"], serde_json::json!([]));
    let references =
        || column(&repo.json(&["page", "read", "a"])["files"][0]["references"], "source path freshness");
    assert_eq!(references(), ["all.pay shop/cart.py unknown", "self shop/payouts.py fresh"]);
    assert_eq!(column(&repo.json(&["context", RETRY])["sections"], "id"), ["Q&A"]);
    repo.replace("shop/payouts.py", "self.attempts < MAX_ATTEMPTS", "True");
    assert_eq!(references()[1], "self shop/payouts.py changed");
}
