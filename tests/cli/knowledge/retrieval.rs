//! How `context` finds knowledge, and code through knowledge.

use super::{RETRY, section, written};
use crate::support::{Repo, column, warning_codes};

#[test]
fn a_usable_claims_words_lead_to_its_symbol() {
    let repo = Repo::shop();
    let first_match =
        || column(&repo.json(&["context", "where is the basket rounded"])["symbols"], "id match").remove(0);
    let id = repo.claim("Basket prices are never rounded here", &["--on=total", "--kind=invariant"]);
    assert!(first_match().ends_with("fallback"));
    repo.decide("approve", &id);
    assert_eq!(first_match(), "shop/cart.py#total query");
    assert!(
        repo.json(&["context", "where is the basket rounded", "--path=web"])["files"]
            .as_array()
            .unwrap()
            .is_empty()
    );
    repo.replace("shop/cart.py", "sum", "max");
    assert!(first_match().ends_with("fallback"));
}

#[test]
fn a_packet_holds_the_claims_about_what_it_lists_and_no_others() {
    let repo = Repo::shop();
    let claims: [(&str, &str); 8] = [
        ("On the match", "--on=Payout.retry"),
        ("On its class", "--on=shop/payouts.py#Payout"),
        ("On its lines", "--on=shop/payouts.py:24"),
        ("On its caller", "--on=nightly"),
        ("On its file", "--on=shop/payouts.py"),
        ("On its folder", "--paths=shop/pay*"),
        ("On other code", "--on=total"),
        ("On other paths", "--paths=mobile/**"),
    ];
    claims.iter().for_each(|(text, option)| drop(repo.claim(text, &[option])));
    let mut expected: Vec<&str> = claims[..6].iter().map(|(text, _)| *text).collect();
    expected.sort_unstable();
    assert_eq!(written(&repo.json(&["context", RETRY])["code_knowledge"]), expected);
    assert_eq!(written(&repo.json(&["change-impact", RETRY])["code_knowledge"]), expected);
    assert_eq!(repo.served("Payout.send")[0], ["On its class", "On its file", "On its folder"]);
}

#[test]
fn a_claim_about_no_code_is_found_by_its_words() {
    let repo = Repo::shop();
    repo.claim("Deploy to staging with make ship", &["--kind=command"]);
    assert_eq!(
        written(&repo.json(&["context", "deploy to staging"])["code_knowledge"]),
        ["Deploy to staging with make ship"]
    );
    assert_eq!(written(&repo.json(&["context", "retry payouts"])["code_knowledge"]), [""; 0]);
}

#[test]
fn a_claim_that_matches_a_short_task_is_found_when_more_is_written_around_that() {
    let repo = Repo::shop();
    repo.claim("Deploy to staging with make ship", &["--kind=command"]);
    let more = "The nightly job retries every failed payout through the gateway. Admins see the cart total.\n\
        Prices, attempts and transfers are logged, and the bank answers with an amount for each account.";
    for task in
        [format!("Deploy to staging\n{more}"), format!("Payouts\n{more} Then we deploy it to staging.")]
    {
        assert_eq!(
            written(&repo.json(&["context", &task])["code_knowledge"]),
            ["Deploy to staging with make ship"]
        );
    }
}

#[test]
fn a_claim_on_a_renamed_symbol_is_served_under_its_new_name() {
    let repo = Repo::shop();
    repo.claim("Words", &["--on=total"]);
    repo.replace("shop/cart.py", "def total", "def amount");
    assert_eq!(written(&repo.json(&["context", "amount"])["code_knowledge"]), ["Words"]);
}

#[test]
fn sections_are_found_by_their_words_and_by_the_code_that_they_cite() {
    let repo = Repo::shop();
    let page = [
        "# Money\n",
        &section("limits", "Three is the cap."),
        &section("holidays", "## Holidays\nBanks close at Easter."),
        "## 对账\n每天核对银行流水。\n",
    ];
    repo.page("money", &page.concat());
    repo.ctx(&["page", "cite", "money", "limits", "--on", RETRY]);
    let found = |task: &str| {
        column(&repo.json(&["context", task])["sections"], "id title start_line match trust_class text")
    };
    assert_eq!(found(RETRY), ["limits Money 3 code historical-context Three is the cap."]);
    assert_eq!(
        found("banks at easter"),
        ["holidays Holidays 6 words historical-context ## Holidays\nBanks close at Easter."]
    );
    assert_eq!(found("银行流水"), ["null 对账 9 words historical-context ## 对账\n每天核对银行流水。"]);
    assert_eq!(found("context section"), [""; 0]);

    repo.replace("shop/payouts.py", "< MAX", "<= MAX");
    assert_eq!(found(RETRY), ["limits Money 3 code stale-context Three is the cap."]);
    assert!(warning_codes(&repo.json(&["symbols", "get", RETRY])).contains(&"stale_claim".to_owned()));
}

#[test]
fn knowledge_stays_within_any_budget() {
    let repo = Repo::shop();
    for number in 0..12 {
        let kind = if number < 3 { "--kind=safety" } else { "--kind=note" };
        let anchor = if number % 2 == 0 { "--on=Payout.retry" } else { "--on=Payout.send" };
        repo.claim(&format!("Claim {number} {}", "with long words ".repeat(10 * number)), &[anchor, kind]);
    }
    repo.page("retry", &section("all", &"To retry a failed payout, wait.\n".repeat(200)));
    repo.replace("shop/payouts.py", "+= 1", "+= 2");
    for budget in [40, 100, 399, 400, 700, 1500, 2500] {
        let markdown = repo.ctx(&["context", "retry a failed payout", "--budget", &budget.to_string()]);
        assert!(markdown.len() <= budget * 4, "{budget}:\n{markdown}");
    }
    assert!(
        repo.ctx(&["context", "retry a failed payout", "--budget=1200"])
            .contains("Claims and sections omitted")
    );
}

#[test]
fn the_state_of_the_cache_never_shows() {
    let repo = Repo::shop();
    for symbol in ["Payout.retry", "Payout.send", "nightly", "total", "Gateway", "require_admin"] {
        let id = repo.claim(&format!("Failed payouts and {symbol}"), &["--on", symbol]);
        repo.page(symbol.replace('.', "-").as_str(), &section("s", "Admins retry failed payouts."));
        repo.edit(&id, &["--text", &format!("Admins retry {symbol}")]);
    }
    let updated = repo.agent_answers(&[]);
    for layer in repo.layers() {
        let mut bytes = std::fs::read(&layer).unwrap();
        bytes.iter_mut().step_by(997).for_each(|byte| *byte ^= 1);
        std::fs::write(layer, bytes).unwrap();
    }
    assert_eq!(repo.agent_answers(&[]), updated);
    repo.ctx(&["index", "--clear"]);
    assert_eq!(repo.agent_answers(&[]), updated);
}
