//! How a packet spends its budget: on excerpts, on further places, and on little else.

use serde_json::Value;

use crate::support::{Repo, column, warning_codes};

/// Forty functions that all match, of about 900 bytes each.
fn crowded() -> Repo {
    let function = |file: usize, number: usize| {
        let body: String = (0..16)
            .map(|line| {
                format!("    payout.amount_{line} = settle(payout.ledger, {file}, {number}, {line})\n")
            })
            .collect();
        format!("@timed\ndef settle_payout_{file}_{number}(payout):\n{body}")
    };
    let file = |file| {
        format!("//- job_{file}.py\n{}", (0..5).map(|number| function(file, number)).collect::<String>())
    };
    let others = "//- docs/guide.md\n# Guide\n\nA payout is made weekly.\n//- CODEOWNERS\n* @team\n";
    Repo::with(&((0..8).map(file).collect::<String>() + others))
}

fn length(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

#[test]
fn most_of_a_full_packet_is_excerpts_and_then_come_further_places() {
    let repo = crowded();
    let (markdown, packet) =
        (repo.ctx(&["context", "settle a payout"]), repo.json(&["context", "settle a payout"]));
    let (excerpts, rest) = markdown.split_once("## Other locations\n\n").unwrap();
    assert!((6500..8800).contains(&excerpts.len()) && markdown.len() <= 10_000, "{markdown}");
    let places: Vec<&str> = rest.lines().take_while(|line| line.starts_with("- ")).collect();
    assert!((15..=20).contains(&places.len()), "{markdown}");
    let symbols = column(&packet["symbols"], "id start_line end_line name");
    for place in places {
        let is_it = |symbol: &String| {
            let [id, start, end, name] = symbol.split(' ').collect::<Vec<_>>()[..] else {
                panic!("{symbol}")
            };
            place == format!("- `{id}` {start}-{end}: `def {name}(payout):`")
        };
        assert!(symbols.iter().any(is_it), "{place}");
    }
    assert_eq!(["docs", "code_knowledge", "packages"].map(|key| length(&packet[key])), [0; 3]);
    assert_eq!(warning_codes(&packet), [""; 0]);
}

#[test]
fn no_line_is_shown_twice() {
    let packet = Repo::helpdesk().json(&["context", "visible comments of a ticket", "--budget=9000"]);
    let mut lines = Vec::new();
    for evidence in packet["evidence"].as_array().unwrap() {
        let [first, last] = ["start_line", "end_line"].map(|key| evidence[key].as_u64().unwrap());
        lines.extend((first..=last).map(|line| (evidence["path"].to_string(), line)));
    }
    let count = lines.len();
    lines.sort();
    lines.dedup();
    assert!(count > 20 && lines.len() == count);
}

#[test]
fn a_long_function_is_shown_in_several_windows() {
    let filler = "    step = step + 1\n".repeat(200);
    let repo = Repo::with(&format!(
        "//- a.py\ndef run(step):\n{filler}    if funds < 0: overdraft(funds)\n{filler}    raise Overdraft('no funds')\n{filler}"
    ));
    let markdown = repo.ctx(&["context", "overdraft without funds"]);
    assert!(markdown.contains("overdraft(funds)") && markdown.contains("'no funds'"), "{markdown}");
    assert!(markdown.contains(" of 1-603") && markdown.contains("\nAnd lines "), "{markdown}");
    assert!(markdown.matches("step + 1").count() < 100, "{markdown}");
}

#[test]
fn a_file_of_imports_alone_is_shown_and_a_line_over_the_budget_is_cut() {
    let repo = Repo::with(&format!(
        "//- __init__.py\nfrom walrus import tusk\n//- long.js\nconst zebra = '{}';",
        "a b ".repeat(1000)
    ));
    assert_eq!(repo.json(&["context", "walrus"])["evidence"][0]["text"], "from walrus import tusk");
    let evidence = &repo.json(&["context", "zebra", "--budget=500"])["evidence"][0];
    assert!(evidence["text"].as_str().unwrap().starts_with("const zebra") && evidence["truncated"] == true);
}

#[test]
fn one_rare_word_is_not_drowned_by_common_ones() {
    let common = |number| {
        format!(
            "//- users_{number}.py\ndef change_user_email_{number}(user, email):\n    user.email = email  # The user's default changes\n"
        )
    };
    let repo = Repo::with(&format!(
        "{}//- limits.py\nimport config\ndef allow(count):\n    return count < config.THROTTLE_CEILING",
        (0..60).map(common).collect::<String>()
    ));
    let packet = repo.json(&["context", "change the default THROTTLE_CEILING for a user's email"]);
    assert_eq!(packet["evidence"][0]["symbol"], "limits.py#allow");
}

#[test]
fn text_that_a_task_quotes_beats_its_words_in_another_order() {
    let repo = Repo::with(
        "//- a.py\ndef check(order):\n    log('Paid: the order is already late')\n//- b.py\ndef check(order):\n    log('Late: the order is already paid')",
    );
    for (task, expected) in
        [("reword 'is already paid'", "b.py"), ("the order 'is already late' though paid", "a.py")]
    {
        assert_eq!(repo.json(&["context", task])["files"][0]["path"], expected, "{task}");
    }
}

#[test]
fn each_of_the_few_files_with_a_header_of_the_title_is_shown() {
    let retrying = |number| {
        format!("//- retry_{number}.py\ndef retry_header_seconds_{number}(header, seconds): retry(seconds)\n")
    };
    let repo = Repo::with(&format!(
        "{}//- limit.py\ndef refuse(reply):\n    reply.set('retry-after', 1)",
        (0..30).map(retrying).collect::<String>()
    ));
    let packet = repo.json(&["context", "the Retry-After header should be whole seconds", "--budget=500"]);
    assert!(column(&packet["evidence"], "text").iter().any(|text| text.contains("'retry-after'")));
}

#[test]
fn a_text_on_the_screen_leads_through_its_key_to_the_code() {
    let packet =
        Repo::helpdesk().json(&["context", "\"Nothing needs your attention\" flashes", "--budget=600"]);
    assert!(column(&packet["evidence"], "text").iter().any(|text| text.contains("t(\"list.emptyState\")")));
}
