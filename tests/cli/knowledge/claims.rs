//! Adding, listing and showing claims.

use serde_json::json;

use super::{REF, RETRY, claim_path, written};
use crate::support::{Repo, column, warning_codes};

#[test]
fn a_claims_life_in_markdown() {
    let repo = Repo::shop();
    let mut transcript = String::new();
    let mut run =
        |arguments: &[&str]| transcript += &format!("$ {}\n{}\n\n", arguments.join(" "), repo.run(arguments));
    let add = ["Never more than three attempts", "--on=Payout.retry", "--kind=invariant", "--origin=human"];
    run(&[&["claim", "add"], &add[..]].concat());
    let id = &repo.claim(add[0], &add[1..])[..8];
    run(&["review"]);
    run(&["review", "approve", id, "-m", "The bank's contract says so", "--reviewer=Reviewer"]);
    run(&["symbols", "get", "Payout.retry"]);
    repo.replace("shop/payouts.py", "< MAX", "<= MAX");
    run(&["change-impact", "Payout.retry"]);
    run(&["check"]);
    run(&["claim", "show", id]);
    run(&["claim", "reconfirm", id, "--approve", "-m", "Counted from one", "--reviewer=Reviewer"]);
    run(&["claim", "list"]);
    run(&["log"]);
    insta::assert_snapshot!(transcript);
}

#[test]
fn each_kind_of_anchor_is_recorded() {
    let repo = Repo::shop();
    let head = repo.git(&["rev-parse", "HEAD"]);
    let anchors =
        ["--on=retry", "--on=./payouts.toml", "--on=shop/payouts.py:19-20", "--on=shop/payouts.py:5"];
    let answer = repo.json(&[&["claim", "add", "Words"], &anchors[..]].concat());
    assert_eq!(answer["pins"]["knowledge_commit"], repo.git(&["rev-parse", REF]));
    assert_eq!(
        column(&json!([answer["claim"]]), "kind tier origin status freshness"),
        ["note 3 agent proposed fresh"]
    );
    let expected = [
        "payouts.toml 1 2 payouts.toml null",
        "shop/payouts.py 5 5 null shop/payouts.py#MAX_ATTEMPTS",
        "shop/payouts.py 19 20 null shop/payouts.py#Payout.send",
        "shop/payouts.py 22 25 shop/payouts.py#Payout.retry null",
    ];
    let anchors = column(&answer["claim"]["anchors"], "source commit path start_line end_line symbol within");
    assert_eq!(anchors, expected.map(|rest| format!("self {head} {rest}")));
}

#[test]
fn adding_a_claim_again_writes_nothing_even_after_its_code_has_moved() {
    let repo = Repo::shop();
    let id = repo.claim("Words", &["--on", RETRY]);
    repo.decide("reject", &id);
    repo.replace("shop/payouts.py", "MAX_ATTEMPTS = 3", "\nMAX_ATTEMPTS = 3");
    let tip = repo.git(&["rev-parse", REF]);
    let again = repo.json(&["claim", "add", " Words\r\n", "--on", RETRY]);
    assert_eq!(column(&json!([again["claim"]]), "id status"), [format!("{id} rejected")]);
    assert_eq!((warning_codes(&again), repo.git(&["rev-parse", REF])), (vec!["unchanged".to_owned()], tip));
}

#[test]
fn a_quote_that_is_not_in_the_anchor_makes_tier_4() {
    let repo = Repo::shop();
    let found = repo.claim("Found", &["--on", RETRY, "--quote=< MAX_ATTEMPTS: self.send()"]);
    let invented = repo.json(&["claim", "add", "Invented", "--on", RETRY, "--quote=self.attempts += 1"]);
    assert_eq!(repo.state(&found, "tier quote_found"), "3 true");
    assert_eq!(warning_codes(&invented), ["review_required", "quote_not_found"]);
    assert_eq!(repo.served(RETRY)[0], ["Found"]);

    repo.replace("shop/payouts.py", "< MAX_ATTEMPTS", "< 9");
    assert_eq!(
        column(&repo.json(&["claim", "reconfirm", &found])["claims"], "tier quote_found usable"),
        ["4 false false"]
    );
}

#[test]
fn an_edited_file_is_cited_only_once_the_user_says_which_text() {
    let repo = Repo::shop();
    repo.write("shop/cart.py", "def total(prices):\n    return 0\n");
    repo.write("shop/new.py", "def fresh(): pass\n");
    repo.refuses(&["claim", "add", "Words", "--on=total"], "", 1, "has uncommitted edits");
    let committed = repo.claim("Sums", &["--on=total", "--at=HEAD"]);
    let edited = repo.claim("Is zero", &["--on=total", "--on=fresh", "--worktree"]);
    assert!(repo.stored(&claim_path(&edited)).contains("dirty: true"));
    assert_eq!([&committed, &edited].map(|id| repo.state(id, "freshness")), ["fresh", "gone"]);
    assert_eq!(
        written(&repo.json(&["symbols", "get", "total", "--worktree"])["code_knowledge"]),
        ["Is zero"]
    );
    repo.commit();
    assert_eq!([&committed, &edited].map(|id| repo.state(id, "freshness")), ["changed", "fresh"]);
}

#[test]
fn invalid_input_writes_nothing() {
    let repo = Repo::shop();
    let id = repo.claim("Words", &["--on", RETRY]);
    let long = "a".repeat(17_000);
    let refusals: [(&[&str], i32, &str); 17] = [
        (&["claim", "add", "X", "--on=Payout.rerty"], 1, "near matches"),
        (&["claim", "add", "X", "--on=shop/cart.py:2-3"], 1, "the file has only 2 lines"),
        (&["claim", "add", "X", "--on=shop/cart.py:2-1"], 1, "is empty"),
        (&["claim", "add", "X", "--on=shop/cart.py:0"], 1, "line numbers start at 1"),
        (&["claim", "add", "X", "--on=shop/payouts.py:6-7"], 1, "is blank"),
        (&["claim", "add", "X", "--on=../cart.py:1"], 1, "is outside the repository"),
        (&["claim", "add", "X", "--on=shop"], 1, "is a directory"),
        (&["claim", "add", "X", "--paths=shop/[a"], 2, "not a valid glob"),
        (&["claim", "add", "X", "--kind=rumour"], 2, "possible values"),
        (&["claim", "add", "X", "--origin=mined"], 2, "possible values"),
        (&["claim", "add", " \n"], 2, "is empty"),
        (&["claim", "add", &long], 2, "16 KiB"),
        (&["claim", "edit", &id], 2, "no change was given"),
        (&["claim", "retire", &id, "-m", " "], 2, "the reason is empty"),
        (&["review", "approve", &id, "-m", "Fine"], 2, "--reviewer"),
        (
            &["review", "approve", &id, "00000000", "-m", "Fine", "--reviewer=R"],
            1,
            "no claim's id starts with",
        ),
        (&["claim", "reconfirm", &id, "--approve", "-m", "Fine"], 2, "--reviewer"),
    ];
    refusals.into_iter().for_each(|(arguments, code, words)| repo.refuses(arguments, "", code, words));
}

#[test]
fn secrets_are_refused_before_any_object_is_written() {
    let repo = Repo::shop();
    let (token, key) =
        (format!("ghp_{}", "a1B2".repeat(9)), format!("-----BEGIN RSA {} KEY-----", "PRIVATE"));
    repo.write("keys.txt", &token);
    let head = repo.commit();
    let id = repo.claim(&format!("Broke in {head}, as sha256 {0}{0} shows", &head[..32]), &[]);
    repo.refuses(&["claim", "add", &format!("Use {token}")], "", 1, "looks like a GitHub token");
    repo.refuses(&["claim", "add", "X", "--on", RETRY, "--quote", &key], "", 1, "looks like a private key");
    repo.refuses(&["claim", "add", "X", "--on=keys.txt"], "", 1, "the cited text of `keys.txt`");
    repo.refuses(&["review", "comment", &id, "-m", &token], "", 1, "--allow-secrets");
    repo.refuses(&["page", "put", "keys", "-"], &format!("# Keys\n{key}\n"), 1, "on line 2 of that text");
    assert!(!repo.run(&["claim", "add", &token]).stderr.contains(&token));
    repo.claim(&format!("The sample is {token}"), &["--allow-secrets"]);
}

#[test]
fn lists_are_filtered_and_paged() {
    let repo = Repo::shop();
    repo.claim("Usable", &["--on", RETRY, "--origin=human"]);
    repo.claim("Waiting", &["--on=Gateway", "--kind=architecture"]);
    repo.claim("Stale", &["--on=total", "--kind=behavior"]);
    assert_eq!(
        warning_codes(&repo.json(&["claim", "add", "Globbed", "--paths=web/**/*.ts", "--paths=nope"])),
        ["no_match"]
    );
    repo.decide("retire", &repo.claim("Retired", &[]));
    repo.replace("shop/cart.py", "sum", "max");
    let expected: [(&[&str], &[&str]); 11] = [
        (&[], &["Globbed", "Retired", "Stale", "Usable", "Waiting"]),
        (&["--filter=usable"], &["Globbed", "Usable"]),
        (&["--filter=review-required"], &["Waiting"]),
        (&["--filter=proposed"], &["Globbed", "Stale", "Usable", "Waiting"]),
        (&["--filter=stale"], &["Stale"]),
        (&["--filter=unanchored"], &["Globbed"]),
        (&["--filter=retired"], &["Retired"]),
        (&["--origin=human"], &["Usable"]),
        (&["--kind=behaviour"], &["Stale"]),
        (&["shop/gateway.py", "web/src/payouts.ts"], &["Globbed", "Waiting"]),
        (&["--limit=1", "--offset=1"], &["Waiting"]),
    ];
    for (options, texts) in expected {
        assert_eq!(
            written(&repo.json(&[&["claim", "list"], options].concat())["claims"]),
            texts,
            "{options:?}"
        );
    }
}

#[test]
fn a_claims_text_stays_text() {
    let repo = Repo::shop();
    let text = "a: `b`\n---\n## Claims\n```\n\u{7}[link](x) \"é\" 中文";
    let id = repo.claim(text, &["--on", RETRY]);
    assert_eq!(repo.state(&id, "text"), text);
    for read in [&["context", "retry payout"][..], &["claim", "list"], &["log"]] {
        let answer = repo.ctx(read);
        assert!(
            answer.contains("a: `b` --- ## Claims ``` \\u{7}[link](x)") && !answer.contains('\u{7}'),
            "{answer}"
        );
    }
}
