//! The rule files that teams keep for their agents.

use serde_json::json;

use crate::support::{Repo, column};

/// None has a word of a task that it applies to.
const RULES: &str = r#"
    //- AGENTS.md
    Keep commits small.
    //- desk/api/AGENTS.md
    Validate with pydantic.
    //- desk/api/CLAUDE.md
    @AGENTS.md
    //- mailer/CLAUDE.md
    Wrap errors.
    //- .cursor/rules/react.mdc
    ---
    description: React
    globs: *.tsx,web/src/{format,i18n}.ts
    alwaysApply: false
    ---
    Prefer hooks.
    //- .cursor/rules/manual.mdc
    ---
    alwaysApply: false
    ---
    Only on request.
    //- .cursor/rules/deploy.mdc
    ---
    description: "Kubernetes rollout"
    ---
    Tag images.
    //- .github/instructions/auth.instructions.md
    ---
    applyTo: "desk/auth.py, desk/s*.py"
    ---
    Compare in constant steps.
    //- web/.claude/rules/client.md
    ---
    paths:
      - "src/c*.ts"
    ---
    Never swallow rejections.
"#;

fn scoped_rules(repo: &Repo, task: &str) -> Vec<String> {
    let packet = repo.json(&["context", task]);
    column(&packet["rules"], "text").into_iter().filter(|text| text != "Keep commits small.").collect()
}

fn helpdesk() -> Repo {
    let repo = Repo::helpdesk();
    repo.commit_files(RULES);
    repo
}

#[test]
fn the_rule_of_a_file_reaches_the_packet_about_it_and_no_other_does() {
    let repo = helpdesk();
    for (file, rule) in [
        ("desk/api/tickets.py", "Validate with pydantic."),
        ("mailer/bounces.go", "Wrap errors."),
        ("web/src/TicketList.tsx", "Prefer hooks."),
        ("web/src/format.ts", "Prefer hooks."),
        ("desk/auth.py", "Compare in constant steps."),
        ("desk/sla.py", "Compare in constant steps."),
        ("web/src/composer.ts", "Never swallow rejections."),
        ("desk/reports.py", ""),
    ] {
        let packet = repo.json(&["context", file, "--path", file]);
        assert_eq!(
            column(&packet["rules"], "text").concat().replace("Keep commits small.", ""),
            rule,
            "{file}"
        );
    }
    assert!(scoped_rules(&repo, "add desk/api/exports.py").contains(&"Validate with pydantic.".to_owned()));
    assert_eq!(scoped_rules(&repo, "kubernetes rollout"), ["Tag images."]);
    assert!(!repo.ctx(&["context", "prefer hooks only on request", "--path=desk"]).contains("Prefer hooks."));
}

#[test]
fn front_matter_reads_alike_however_it_is_saved() {
    for head in [
        "---\nglobs: **/*.py\n---\n",
        "\u{feff}---\r\nglobs: [\"*.js\", '*.py']\r\n---\r\n",
        "--- \ndescription: One: two\nglobs:\n  - \"*.js\"\n\n  - shop/*.py  # Ours\nalwaysApply: false\n---\n",
        "---\nglobs: [\n  \"*.js\",\n  \"./shop/**\"\n]\n---\n",
        "---\nglobs: shop/\n---\n",
    ] {
        let repo = Repo::shop();
        repo.write(".cursor/rules/a.mdc", format!("{head}Count in cents.\n"));
        repo.commit();
        assert_eq!(scoped_rules(&repo, "Payout.retry"), ["Count in cents."], "{head}");
        assert!(
            column(&repo.json(&["context", "payouts", "--path=web"])["rules"], "text").is_empty(),
            "{head}"
        );
    }
}

#[test]
fn of_a_long_file_the_part_about_the_task_is_shown_under_its_lead() {
    let repo = Repo::shop();
    let items = |from: usize| {
        String::from_iter((from..from + 60).map(|number| format!("- Touch table number {number} by hand\n")))
    };
    repo.write(
        "shop/AGENTS.md",
        format!("# Rules\n\nNever do these:\n\n{}- Retry a failed payout twice\n{}", items(0), items(60)),
    );
    repo.commit();
    let text = repo.ctx(&["context", "retry failed payouts", "--budget=700"]);
    assert!(
        text.contains("under `# Rules Never do these:`; the file has more")
            && text.contains("- Retry a failed payout twice"),
        "{text}"
    );
    assert!(text.len() <= 2800);
}

#[test]
fn an_imported_rule_is_a_claim_and_its_reviews_decide() {
    let repo = Repo::shop();
    repo.commit_files("//- shop/.cursor/rules/money.mdc\n---\nglobs: payouts.py\n---\n# Units\nCount in cents.\n\n# Rounding\nRound half up.");
    let imported = repo.json(&["import", "shop/.cursor/rules"]);
    assert_eq!((&imported["input"], &imported["written"]["claims"]), (&json!("rules"), &json!(2)));
    assert_eq!(repo.json(&["import", "shop/.cursor/rules/money.mdc"])["written"]["claims"], 0);
    let claims = repo.json(&["claim", "list"])["claims"].take();
    assert_eq!(column(&claims, "paths"), [r#"["shop/**/payouts.py"]"#; 2]);
    let rounding = claims
        .as_array()
        .unwrap()
        .iter()
        .find(|claim| claim["text"] == "# Rounding\nRound half up.")
        .unwrap();
    repo.ctx(&["review", "reject", rounding["id"].as_str().unwrap(), "-m", "Wrong", "--reviewer=Reviewer"]);
    repo.rewrite("shop/.cursor/rules/money.mdc", "# Rounding", "# Fees\nAdd the fee last.\n\n# Rounding");
    repo.rewrite("shop/.cursor/rules/money.mdc", "payouts.py", "payouts.py, cart.py");
    repo.commit();

    let read = json!({"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": "shop/payouts.py"}});
    for said in [repo.ctx(&["context", "retry payouts and round half"]), repo.hook("claude", &read)] {
        assert!(
            said.matches("Count in cents").count() == 1
                && said.contains("Add the fee last")
                && !said.contains("half up"),
            "{said}"
        );
    }
    assert!(!repo.ctx(&["context", "shop/.cursor/rules/money.mdc"]).contains("half up"));
    assert_eq!(repo.json(&["import", "shop/.cursor/rules"])["written"]["claims"], 1);
}

#[test]
fn an_imported_rule_is_found_by_its_description_and_a_broken_one_is_refused() {
    let repo = Repo::shop();
    repo.commit_files(
        "//- .cursor/rules/a.mdc\n---\ndescription: deploy kubernetes\n---\nDrain nodes first.",
    );
    repo.ctx(&["import", ".cursor/rules"]);
    assert_eq!(repo.ctx(&["context", "deploy kubernetes"]).matches("Drain nodes first").count(), 1);
    for (text, cause) in [("---\nglobs: a\nText", "no closing"), ("---\nglobs: shop/[\n---\nText", "shop/[")]
    {
        repo.write("b.mdc", text);
        let error = repo.run(&["import", "b.mdc"]).stderr;
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_rule_with_a_secret_is_imported_only_on_request() {
    let repo = Repo::shop();
    repo.write("a.mdc", format!("Log in with ghp_{}", "a1B2".repeat(9)));
    let error = repo.run(&["import", "a.mdc"]).stderr;
    assert!(error.contains("--allow-secrets"), "{error}");
    assert_eq!(repo.json(&["import", "a.mdc", "--allow-secrets"])["written"]["claims"], 1);
}
