//! The commands around `context`, on the shop fixture.

use crate::support::{READS, Repo, column, warning_codes};

fn transcript(repo: &Repo, commands: &[&[&str]]) -> String {
    commands
        .iter()
        .map(|command| format!("$ git ctx {}\n{}\n\n", command.join(" "), repo.run(command)))
        .collect()
}

#[test]
fn markdown_of_each_command() {
    insta::assert_snapshot!(transcript(&Repo::shop(), &READS[1..]));
}

/// The keys are a contract: one may be added to this snapshot, but none renamed or removed.
#[test]
fn json_of_each_command() {
    let repo = Repo::shop();
    let short = |read: &[&str]| if read[0] == "map" { "--budget=150" } else { "--limit=1" };
    let commands: Vec<_> =
        READS[1..].iter().map(|read| [read, &[short(read), "--format=json"][..]].concat()).collect();
    insta::assert_snapshot!(transcript(&repo, &commands.iter().map(Vec::as_slice).collect::<Vec<_>>()));
}

#[test]
fn mermaid_of_a_neighborhood() {
    insta::assert_snapshot!(Repo::shop().ctx(&[
        "neighborhood",
        "Gateway.transfer",
        "--depth=2",
        "--format=mermaid"
    ]));
}

#[test]
fn a_symbol_is_named_by_id_name_module_or_path() {
    let repo = Repo::shop();
    for name in [
        "shop/payouts.py#Payout.retry",
        "./shop/payouts.py#retry",
        "retry",
        "Payout.retry",
        "Payout::retry",
        "retry()",
        "shop.Payout.retry",
    ] {
        assert_eq!(
            repo.json(&["symbols", "get", name])["symbol"]["id"],
            "shop/payouts.py#Payout.retry",
            "{name}"
        );
    }
    let file = repo.json(&["symbols", "get", "shop/cart.py"]);
    assert_eq!(
        column(&serde_json::json!([file["symbol"]]), "id kind start_line end_line"),
        ["shop/cart.py file 1 2"]
    );
}

#[test]
fn an_ambiguous_or_unknown_name_lists_what_may_be_meant() {
    let repo = Repo::shop();
    repo.commit_files("//- web/src/cart.ts\nexport function total() {}");
    let commands: [&[&str]; 4] = [
        &["symbols", "get", "total"],
        &["change-impact", "Payout.rerty"],
        &["neighborhood", "shop"],
        &["tests", "for-symbol", "cart.py"],
    ];
    insta::assert_snapshot!(transcript(&repo, &commands));
}

#[test]
fn pages_add_up_to_the_whole_list() {
    let repo = Repo::shop();
    let lists: [(&[&str], &str); 7] = [
        (&["files", "search", "payout"], "files"),
        (&["symbols", "search", "a"], "symbols"),
        (&["relations", "search"], "relations"),
        (&["neighborhood", "Payout.retry"], "relations"),
        (&["change-impact", "Payout.send", "--depth=3"], "callers"),
        (&["grep", "retry"], "matches"),
        (&["ls", "--recursive"], "entries"),
    ];
    for (command, key) in lists {
        let whole = repo.json(&[command, &["--limit=999"]].concat());
        let total = whole["total"].as_u64().unwrap();
        let pages = (0..total + 3)
            .step_by(3)
            .map(|offset| repo.json(&[command, &["--limit=3", &format!("--offset={offset}")]].concat()));
        let pages: Vec<_> = pages.collect();
        assert!(
            pages.iter().all(|page| page["total"] == total && warning_codes(page) == ["truncated"]),
            "{command:?}"
        );
        let joined: Vec<_> = pages.iter().flat_map(|page| page[key].as_array().unwrap().clone()).collect();
        assert_eq!(&joined, whole[key].as_array().unwrap(), "{command:?}");
    }
}

#[test]
fn impact_is_direct_unless_asked_and_a_chain_is_as_sure_as_its_weakest_step() {
    let repo = Repo::with(
        "//- a.py\nclass A:\n  def leaf(self): pass\ndef middle(x): x.leaf()\ndef top(): middle(1); top()",
    );
    assert_eq!(
        column(&repo.json(&["change-impact", "leaf"])["callers"], "name depth status"),
        ["middle 1 inferred"]
    );
    let deep = repo.json(&["change-impact", "leaf", "--depth=10"]);
    assert_eq!(column(&deep["callers"], "name depth status"), ["middle 1 inferred", "top 2 inferred"]);
}

#[test]
fn relations_are_filtered_by_each_part() {
    let repo = Repo::shop();
    let search = |filter: &[&str]| {
        column(
            &repo.json(&[&["relations", "search"], filter].concat())["relations"],
            "subject predicate object line",
        )
    };
    assert_eq!(
        search(&["--subject=nightly", "--predicate=calls"]),
        ["shop/admin.py#nightly calls shop/payouts.py#Payout.retry 10"]
    );
    assert_eq!(
        search(&["--subject=shop/admin.py", "--object=shop/payouts.py", "--predicate=imports"]),
        ["shop/admin.py imports shop/payouts.py#Payout 1"]
    );
    assert_eq!(
        search(&["--subject=shop/cart.py", "--status=unresolved"]),
        ["shop/cart.py#total calls sum 2"]
    );
    repo.run(&["relations", "search", "--object=nothing"]).fails(1, "no symbol or file is named `nothing`");
}

#[test]
fn files_are_found_by_path_before_content_or_by_glob() {
    let repo = Repo::shop();
    let search =
        |query: &[&str]| column(&repo.json(&[&["files", "search"], query].concat())["files"], "path match");
    assert_eq!(
        search(&["gateway"]),
        ["shop/gateway.py path", "shop/payouts.py content", "tests/test_payouts.py content"]
    );
    assert_eq!(search(&["*.t?ml"]), ["payouts.toml path"]);
    assert_eq!(search(&["payouts", "--language=md"]), ["docs/payouts.md path"]);
}

#[test]
fn read_gives_ranges_and_says_where_to_go_on() {
    let repo = Repo::with("//- a.txt\none\ntwo\nthree\n//- empty.txt");
    repo.write("empty.txt", "");
    repo.commit();
    let read = |arguments: &[&str]| {
        column(&repo.json(&[&["read"], arguments].concat())["files"], "start_line end_line next_line text")
    };
    assert_eq!(
        read(&["a.txt:2", "./a.txt:2-", "a.txt:3-99"]),
        ["2 2 null two\n", "2 3 null two\nthree\n", "3 3 null three\n"]
    );
    assert_eq!(read(&["a.txt", "--limit=2"]), ["1 2 3 one\ntwo\n"]);
    assert!(repo.ctx(&["read", "empty.txt"]).contains("`empty.txt` is empty."));
    assert_eq!(column(&repo.json(&["symbols", "get", "empty.txt"])["evidence"], "text"), [""]);
}

#[test]
fn each_file_of_a_read_fails_on_its_own() {
    let repo = Repo::shop();
    let arguments =
        ["read", "shop/cart.py:1", "cart.py", "shop", "shop/cart.py:9", "shop/cart.py:2-1", "../x"];
    insta::assert_snapshot!(transcript(&repo, &[&arguments, &["read", "cart.py"]]));
    let answer: serde_json::Value =
        serde_json::from_str(&repo.run(&[&arguments[..], &["--format=json"]].concat()).stdout).unwrap();
    let failed: Vec<bool> =
        answer["files"].as_array().unwrap().iter().map(|file| file["error"].is_string()).collect();
    assert_eq!(failed, [false, true, true, true, true, true]);
}

#[test]
fn grep_takes_patterns_paths_and_the_usual_switches() {
    let repo = Repo::with(&format!(
        "//- a.txt\nPay(1)\npayout\n//- [id]/b.md\npay -x\n//- long.txt\n{}needle{}",
        "é ".repeat(900),
        " é".repeat(900)
    ));
    let grep =
        |arguments: &[&str]| column(&repo.json(&[&["grep"], arguments].concat())["matches"], "path line");
    assert_eq!(grep(&["^pay"]), ["[id]/b.md 1", "a.txt 2"]);
    assert_eq!(grep(&["-iw", "pay", "*.txt"]), ["a.txt 1"]);
    assert_eq!(grep(&["-F", "y("]), ["a.txt 1"]);
    assert_eq!(grep(&["--", "-x", "[id]"]), ["[id]/b.md 1"]);
    assert_eq!(grep(&["absent"]), [""; 0]);
    let long = column(&repo.json(&["grep", "needle"])["matches"], "text").remove(0);
    assert!(long.contains("needle") && long.len() < 310);
    repo.run(&["grep", "y("]).fails(2, "unclosed group");
    repo.run(&["grep", "pay", "nowhere"]).fails(1, "no file in this commit matches `nowhere`");
}
