//! `init` offers the policy, and writes it on request.

use super::super::RETRY;
use super::{SIGNERS, STRICT};
use crate::support::Repo;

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
    repo.run(&["init", "--signers"]).fails(1, "has no signers");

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
