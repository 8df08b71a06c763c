//! Signatures are OpenSSH's, and the gate takes exactly those that `ssh-keygen -Y verify` takes.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::super::REF;
use super::{INVARIANT, Key, SIGNED, SIGNERS, decision};
use crate::support::{Repo, column};

const ANN: &str = "ann@example.com";
const KINDS: [&[&str]; 6] = [
    &["-t", "ed25519"],
    &["-t", "ecdsa", "-b", "256"],
    &["-t", "ecdsa", "-b", "384"],
    &["-t", "ecdsa", "-b", "521"],
    &["-t", "rsa", "-b", "2048"],
    &["-t", "rsa", "-b", "3072"],
];

/// A review that is made from docs/format.md, with nothing of the product's code.
#[derive(Clone, Copy)]
struct ByHand<'a> {
    claim: &'a str,
    decision: &'a str,
    time: &'a str,
}

impl<'a> ByHand<'a> {
    fn approval(claim: &'a str) -> Self {
        Self { claim, decision: "approve", time: "2026-01-01T00:00:00+00:00" }
    }

    fn fields(self) -> [(&'a str, &'a str); 5] {
        let Self { claim, decision, time } = self;
        [
            ("claim", claim),
            ("decision", decision),
            ("reviewer", "Reviewer"),
            ("rationale", "Because"),
            ("time", time),
        ]
    }

    fn text(self) -> String {
        let fields = self.fields().map(|(name, value)| format!("{name} {}\n{value}\n", value.len()));
        format!("git-ctx review 1\n{}", fields.concat())
    }

    fn signed(self, repo: &Repo, key_file: &str, options: &[&str]) -> String {
        repo.keygen(&[&["-Y", "sign", "-n", "git-ctx", "-f", key_file], options].concat(), &self.text())
            .success()
    }

    fn store(self, repo: &Repo, signature: &str) {
        let (id, claim) = (sha256(&self.text()), self.claim);
        let mut record = json!({"id": id, "signature": signature});
        self.fields().into_iter().for_each(|(name, value)| record[name] = value.into());
        repo.store(
            &format!("reviews/{}/{claim}/{id}-{}.yaml", &claim[..2], sha256(signature.trim())),
            &record.to_string(),
        );
    }
}

fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn openssh_accepts(repo: &Repo, text: &str, signature: &str) -> bool {
    repo.write("../signature", signature);
    let options = ["-Y", "verify", "-n", "git-ctx", "-f", SIGNERS, "-I", ANN, "-s", "../signature"];
    repo.keygen(&[&options[..], &["-Overify-time=20260101"]].concat(), text).code == Some(0)
}

fn under_policy() -> (Repo, Key, String) {
    let repo = Repo::shop();
    let (ann, id) = (repo.key("ann"), repo.claim("Invariant", &INVARIANT));
    repo.adopt(SIGNED, &[(ANN, &ann)]);
    (repo, ann, id)
}

#[test]
fn openssh_verifies_ours_and_we_verify_its_for_each_kind_of_key() {
    let repo = Repo::shop();
    let keys = Vec::from_iter(
        KINDS.iter().zip(0..).map(|(kind, number)| repo.key_of_kind(&format!("{number}"), kind)),
    );
    repo.adopt(SIGNED, &Vec::from_iter(keys.iter().map(|key| (ANN, key))));
    for (key, kind) in keys.iter().zip(KINDS) {
        let ids = ["Ours", "By SHA-512", "By SHA-256", "Forged"]
            .map(|text| repo.claim(&format!("{text} {kind:?}"), &INVARIANT));
        repo.signs_with(key);
        repo.decide("approve", &ids[0]);
        let (ours, text) = (repo.reviews(&ids[0]).remove(0), ByHand::approval(&ids[0]).text());
        let signature = ours["signature"].as_str().unwrap();
        assert_eq!(
            [&ours["verified"], &ours["signer"], &ours["signed_text"]],
            [&json!(true), &json!(ANN), &json!(text)]
        );
        assert!(openssh_accepts(&repo, &text, signature), "{kind:?}");

        for (id, hash) in ids[1..].iter().zip(["-Ohashalg=sha512", "-Ohashalg=sha256"]) {
            let review = ByHand::approval(id);
            review.store(&repo, &review.signed(&repo, &key.file, &[hash]));
        }
        let replayed = ByHand::approval(&ids[3]);
        replayed.store(&repo, signature);
        assert!(!openssh_accepts(&repo, &replayed.text(), signature));
        assert_eq!(ids.map(|id| repo.state(&id, "usable")), ["true", "true", "true", "false"], "{kind:?}");
    }
}

#[test]
fn each_option_of_a_signers_file_means_what_it_means_to_openssh() {
    let (repo, ann, id) = under_policy();
    let (review, other) = (ByHand::approval(&id), repo.key("other").public);
    let signature = review.signed(&repo, &ann.file, &[]);
    review.store(&repo, &signature);
    let lines = [
        ("*@example.com KEY", true),
        ("bob@example.com,ann@example.com KEY a comment", true),
        ("ann@example.com OTHER", false),
        ("# ann@example.com KEY", false),
        ("", false),
        ("ann@example.com cert-authority KEY", false),
        ("ann@example.com namespaces=\"git\" KEY", false),
        ("ann@example.com namespaces=\"git,git-ctx\" KEY", true),
        ("ann@example.com NAMESPACES=\"git*\" KEY", true),
        ("ann@example.com namespaces=\"*,!git-ct?\" KEY", false),
        ("ann@example.com namespaces=\"git\" KEY\nann@example.com namespaces=\"git-ctx\" KEY", true),
        ("ann@example.com valid-after=\"20260101\" KEY", true),
        ("ann@example.com valid-after=\"20260101000001Z\" KEY", false),
        ("ann@example.com valid-before=\"20260101Z\" KEY", true),
        ("ann@example.com valid-before=\"202512312359\" KEY", false),
        ("ann@example.com valid-after=\"20250101\",valid-before=\"20270101\" KEY", true),
    ];
    for (line, is_allowed) in lines {
        repo.write(
            SIGNERS,
            line.replace("OTHER", &other).replace(" KEY", &format!(" {}", ann.public)) + "\n",
        );
        repo.commit();
        let ours = (repo.reviews(&id)[0]["verified"] == true, !repo.usable().is_empty());
        assert_eq!(
            (openssh_accepts(&repo, &review.text(), &signature), ours),
            (is_allowed, (is_allowed, is_allowed)),
            "{line}"
        );
    }
}

#[test]
fn a_certificate_counts_for_its_names_while_it_is_valid() {
    let repo = Repo::shop();
    let (authority, stranger, ann) = (repo.key("authority"), repo.key("stranger"), repo.key("ann"));
    repo.adopt(SIGNED, &[("*@example.com cert-authority", &authority)]);
    let cases = [
        (&authority, ANN, "20250101:20270101", true),
        (&authority, ANN, "20240101:20250101", false),
        (&authority, "ann@elsewhere.test", "20250101:20270101", false),
        (&stranger, ANN, "20250101:20270101", false),
    ];
    for (number, (issuer, name, validity, counts)) in cases.into_iter().enumerate() {
        repo.keygen(&["-q", "-s", &issuer.file, "-I", "ann", "-n", name, "-V", validity, &ann.file], "")
            .success();
        let id = repo.claim(&format!("Invariant {number}"), &INVARIANT);
        let review = ByHand::approval(&id);
        let signature = review.signed(&repo, &format!("{}-cert.pub", ann.file), &[]);
        review.store(&repo, &signature);
        let ours = repo.state(&id, "usable") == "true";
        assert_eq!([openssh_accepts(&repo, &review.text(), &signature), ours], [counts; 2], "{number}");
    }
}

#[test]
fn a_signature_serves_no_other_decision_time_or_namespace() {
    let (repo, ann, id) = under_policy();
    let (approval, comment) =
        (ByHand::approval(&id), ByHand { decision: "comment", ..ByHand::approval(&id) });
    approval.store(&repo, &comment.signed(&repo, &ann.file, &[]));
    approval.store(
        &repo,
        &ByHand { time: "2020-01-01T00:00:00+00:00", ..approval }.signed(&repo, &ann.file, &[]),
    );
    approval.store(&repo, &approval.signed(&repo, &ann.file, &["-n", "git"]));
    approval.store(&repo, "-----BEGIN SSH SIGNATURE-----\nAAAA\n-----END SSH SIGNATURE-----\n");
    assert!(repo.usable().is_empty());
    let reasons = column(&super::super::findings(&repo, &["check"])["broken"], "reason");
    assert!(
        reasons.len() == 4 && reasons.iter().all(|reason| reason.contains("signature does not match")),
        "{reasons:?}"
    );
}

#[test]
fn an_overridden_decision_stays_overridden_under_another_signature() {
    let repo = Repo::shop();
    let (ann, id) = (repo.key_of_kind("ann", KINDS[1]), repo.claim("Invariant", &INVARIANT));
    repo.adopt(SIGNED, &[(ANN, &ann)]);
    repo.signs_with(&ann);
    repo.decide("reject", &id);
    repo.decide("approve", &id);
    // ECDSA has a second valid signature for each, which anyone can work out. A fresh one stands for it here.
    let rejection = ByHand { decision: "reject", ..ByHand::approval(&id) };
    rejection.store(&repo, &rejection.signed(&repo, &ann.file, &[]));
    assert_eq!(
        column(&repo.reviews(&id).into(), "decision verified"),
        ["reject true", "reject true", "approve true"]
    );
    assert_eq!(repo.usable(), ["Invariant"]);
}

#[test]
fn a_removed_key_voids_its_decisions_and_an_expired_one_only_later_ones() {
    let (repo, ann, id) = under_policy();
    repo.signs_with(&ann);
    repo.decide("approve", &id);
    repo.adopt(SIGNED, &[("ann@example.com valid-before=\"20260601\"", &ann)]);
    assert_eq!(repo.usable(), ["Invariant"]);
    let later = repo.with_variable("GIT_AUTHOR_DATE", "2026-06-01T00:30:00-01:00");
    later.refuses(&decision("reject", &id), "", 1, "was not valid at 2026-06-01T01:30:00Z");

    repo.adopt(SIGNED, &[]);
    assert!(repo.usable().is_empty());
    assert!(repo.ctx(&["claim", "show", &id]).contains("is not in .ctx/allowed_signers"));
    assert_eq!(repo.json(&["claim", "show", &id, "--at=HEAD~"])["claim"]["usable"], true);
    repo.refuses(&decision("approve", &id), "", 1, "would not count");
}

#[test]
fn a_merge_keeps_the_signed_and_the_unsigned_form_of_one_review() {
    let (_, [a, b]) = super::super::sharing::team();
    let (ann, id) = (a.key("ann"), a.claim("Invariant", &INVARIANT));
    b.claim("Invariant", &INVARIANT);
    b.decide("approve", &id);
    a.adopt(SIGNED, &[(ANN, &ann)]);
    a.signs_with(&ann);
    a.decide("approve", &id);
    super::super::sharing::sync_all(&[&b, &a]);
    assert_eq!((a.usable().len(), a.reviews(&id).len()), (1, 2));
}

#[cfg(unix)]
#[test]
fn the_key_is_found_as_git_finds_it_also_in_an_agent() {
    use std::io::BufRead;
    let (repo, ann, _) = under_policy();
    let socket = repo.home().with_file_name("agent").display().to_string();
    let mut agent = repo
        .command("ssh-agent")
        .args(["-D", "-a", &socket])
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let mut said = std::io::BufReader::new(agent.stdout.take().unwrap());
    said.read_line(&mut String::new()).unwrap();
    assert!(
        repo.command("ssh-add")
            .env("SSH_AUTH_SOCK", &socket)
            .args(["-q", &ann.file])
            .status()
            .unwrap()
            .success()
    );
    std::fs::remove_file(&ann.file).unwrap();
    repo.write("../home/key.pub", &ann.public);
    super::super::sharing::script(
        &repo,
        "../signer",
        "#!/bin/sh\necho \"$#\" >>../calls\nexec ssh-keygen \"$@\"\n",
    );

    let (repo, literal) = (repo.with_variable("SSH_AUTH_SOCK", &socket), format!("key::{}", ann.public));
    let settings = [
        ("gpg.ssh.defaultKeyCommand", "ssh-add -L"),
        ("user.signingkey", &literal),
        ("user.signingkey", &ann.public),
        ("user.signingkey", "~/key.pub"),
        ("gpg.ssh.program", "../signer"),
    ];
    let outcomes = Vec::from_iter(settings.iter().map(|(name, value)| {
        repo.git(&["config", name, value]);
        let ids = [1, 2].map(|number| repo.claim(&format!("{number} by {name} {value}"), &INVARIANT));
        repo.run(&[&decision("approve", &ids[0])[..], &[&ids[1]]].concat())
    }));
    agent.kill().and_then(|()| agent.wait()).unwrap();
    outcomes.into_iter().for_each(|outcome| _ = outcome.success());
    assert_eq!((repo.usable().len(), repo.read("../calls")), (10, "7\n7\n".to_owned()));
}

#[test]
fn a_key_that_cannot_sign_is_a_clear_error_and_nothing_is_written() {
    let (repo, ann, id) = under_policy();
    repo.write("../garbage", "not a key");
    repo.write("../lonely.pub", &ann.public);
    let cases = [
        ("3AA5C34371567BD2", "neither an SSH key nor a file"),
        ("../garbage", "cannot sign"),
        ("../lonely.pub", "ssh-add -L"),
        ("key::ssh-ed25519 AAAA", "cannot sign"),
        (&repo.key("stranger").file, "is not in .ctx/allowed_signers"),
    ];
    for (key, words) in cases {
        repo.git(&["config", "user.signingkey", key]);
        repo.refuses(&decision("approve", &id), "", 1, words);
    }
    repo.git(&["config", "ctx.signingKey", &ann.file]);
    repo.ctx(&decision("comment", &id));
    assert!(!repo.git(&["grep", "--count", "", REF]).contains('-'), "a comment needs no signature");
    repo.run_with_stdin(&["review", "--reviewer=Ann"], "a Checked\n").success();
    repo.replace("shop/payouts.py", "self.failed and ", "");
    let answer: Value = repo.json(&["claim", "reconfirm", &id, "--approve", "-m", "Still", "--reviewer=Ann"]);
    assert_eq!(column(&answer["claims"], "status usable"), ["approved true"]);
}
