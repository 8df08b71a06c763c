//! Approvals and retirements are named wherever they arrive.

use super::super::sharing::{sync_all, team, tip};
use super::INVARIANT;
use crate::support::{Repo, column};

#[test]
fn sync_and_check_name_a_retired_invariant_and_who_retired_it() {
    let (_, [a, b]) = team();
    let (id, draft) = (a.claim("Never prints", &INVARIANT), a.claim("A draft", &INVARIANT));
    a.decide("approve", &id);
    sync_all(&[&a, &b]);
    b.ctx(&["claim", "retire", &id, &draft, "-m", "In the way"]);
    let expected = [format!("{id} an agent of Test <test@example.com> In the way")];
    for clone in [&b, &a] {
        assert!(clone.ctx(&["sync", "--dry-run"]).contains("retired by `an agent of Test"));
        assert_eq!(column(&clone.json(&["sync"])["retirements"], "claim reviewer rationale"), expected);
    }
    assert!(!a.ctx(&["sync"]).contains("retired"));

    a.git(&["switch", "--quiet", "--create", "change"]);
    a.commit();
    let retired = a.json(&["check", "--base=main"])["retired_claims"].take();
    assert_eq!(
        (column(&retired, "id"), &retired[0]["review"]["rationale"]),
        (vec![id], &"In the way".into())
    );
    assert!(a.ctx(&["check", "--base=main"]).contains("retired by `an agent of Test"));
    assert!(
        a.ctx(&["check", "--base=main", "--format=github"])
            .contains("title=Retired or rejected claim::Never prints")
    );
}

#[test]
fn an_old_or_backdated_retirement_is_named_only_where_it_clears_the_way() {
    let repo = Repo::shop();
    let id = repo.claim("Never prints", &["--paths=shop", "--never-match=print", "--kind=invariant"]);
    repo.decide("approve", &id);
    repo.with_variable("GIT_AUTHOR_DATE", "2020-01-01T00:00:00Z").decide("retire", &id);
    let named = || column(&repo.json(&["check", "--base=HEAD~"])["retired_claims"], "text");
    repo.replace("shop/payouts.py", "MAX_ATTEMPTS = 3", "MAX_ATTEMPTS = 4");
    assert!(named().is_empty());
    repo.replace("shop/payouts.py", "            self.send()", "            print(self.send())");
    assert_eq!(named(), ["Never prints"]);
}

#[test]
fn a_strangers_approvals_are_listed_before_and_when_they_come() {
    let repo = Repo::shop();
    let fork = repo.cloned("fork", &[]);
    let id = fork.claim("Trust me", &INVARIANT);
    fork.ctx(&["review", "approve", &id, "-m", "Honestly", "--reviewer=The maintainer"]);
    fork.adopt(super::HOLD_AGENTS, &[]);
    fork.page("notes.md", &super::super::section("who", "Text"));
    fork.ctx(&["page", "cite", "notes.md", "who", "--on=Payout.retry"]);
    fork.decide("approve", "notes.md");
    fork.ctx(&["export", "../export"]);
    let importer = repo.cloned("importer", &[]);
    for (clone, command) in
        [(&repo, &["sync", "../fork", "--pull"][..]), (&importer, &["import", "../export"])]
    {
        let planned = clone.ctx(&[command, &["--dry-run"]].concat());
        assert!(
            planned.contains("`Trust me`\n  approved by `The maintainer`") && tip(clone).is_empty(),
            "{planned}"
        );
        assert!(planned.contains("`knowledge/notes.md`\n  approved by `Reviewer`"), "{planned}");
        let approvals = column(&clone.json(command)["approvals"], "text reviewer verified");
        assert!(approvals.len() == 2 && approvals.contains(&"Trust me The maintainer false".to_owned()));
    }
}
