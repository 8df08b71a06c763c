//! `init` offers the policy, and writes it on request.

use super::super::RETRY;
use super::{SIGNERS, STRICT};
use crate::support::{Repo, warning_codes};

#[test]
fn init_offers_a_policy_and_adds_it_below_what_is_there() {
    let repo = Repo::shop();
    assert!(repo.ctx(&["init"]).contains("`git ctx init --policy`"));
    assert_eq!(repo.git(&["status", "--short"]), "");
    repo.write(".ctx.yaml", "# Ours\r\nexclude: [dist]");
    for _ in 0..2 {
        repo.ctx(&["init", "--policy"]);
        assert_eq!(
            repo.read(".ctx.yaml"),
            "# Ours\r\nexclude: [dist]\r\nreview:\r\n  agent_claims: review\r\n"
        );
    }
    repo.commit();
    assert!(!repo.ctx(&["init"]).contains("policy"));
    repo.signs_with(&repo.key("ann"));
    repo.write(".ctx.yaml", "review:\n    # Ours\n    agent_claims: review\nexclude: [dist]\n");
    repo.ctx(&["init", "--signers"]);
    let upgraded =
        "review:\n    # Ours\n    agent_claims: review\n    signers: .ctx/allowed_signers\nexclude: [dist]\n";
    assert_eq!(repo.read(".ctx.yaml"), upgraded);

    repo.write(".ctx.yaml", "{\"exclude\": []}");
    repo.run(&["init", "--policy"]).fails(1, "cannot be added");
    assert_eq!(repo.read(".ctx.yaml"), "{\"exclude\": []}");
}

#[test]
fn each_person_adds_their_own_key_and_can_then_approve() {
    let repo = Repo::shop();
    repo.run(&["init", "--signers"]).fails(1, "no SSH signing key");
    assert_eq!(repo.git(&["status", "--short"]), "");
    let keys = ["ann", "bob"].map(|name| repo.key(name));
    for key in [&keys[0], &keys[1], &keys[1]] {
        repo.signs_with(key);
        repo.ctx(&["init", "--signers"]);
    }
    let lines = keys.map(|key| format!("test@example.com {}\n", key.public));
    assert_eq!([repo.read(".ctx.yaml"), repo.read(SIGNERS)], [STRICT.to_owned(), lines.concat()]);
    repo.commit();
    repo.decide("approve", &repo.claim("Approved", &["--on", RETRY]));
    assert_eq!(repo.usable(), ["Approved"]);
}

#[test]
fn a_policy_that_voids_a_rejection_is_pointed_out() {
    let (_, [repo]) = super::super::sharing::team();
    let (ann, id) = (repo.key("ann"), repo.claim("Wrong", &["--on", RETRY]));
    repo.decide("reject", &id);
    repo.adopt(super::SIGNED, &[("ann@example.com", &ann)]);
    let said = repo.ctx(&["check", "--base=HEAD~"]);
    assert!(
        said.contains("`policy_changed`") && said.contains(&format!("1 claim would change ({})", &id[..12])),
        "{said}"
    );
    for command in [&["check"][..], &["doctor", "--offline"]] {
        assert!(repo.run(command).stdout.contains("the policy ignores the rejection or retirement"));
    }
    repo.git(&["push", "--quiet"]);
    let on_old_branch = repo.json(&[&super::decision("reject", &id)[..], &["--at=HEAD~"]].concat());
    assert_eq!(warning_codes(&on_old_branch), ["ignored_decision"]);

    repo.signs_with(&ann);
    repo.decide("reject", &id);
    repo.commit_files("//- .ctx.yaml\nexclude: [dist]\nreview: {signers: .ctx/allowed_signers}");
    assert_eq!(warning_codes(&repo.json(&["check", "--base=HEAD~"])), [""; 0]);
}
