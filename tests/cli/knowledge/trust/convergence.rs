//! Three clones add, decide, forge, redact and sync at random. They converge, lose nothing else, and serve only what
//! the policy allows.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::super::sharing::{sync_all, team};
use super::super::{REF, RETRY, id_of};
use super::{STRICT, share_code};
use crate::support::{Repo, column};

#[derive(Clone, Debug)]
enum Step {
    Add(&'static str),
    /// Whether it is signed by an allowed key, or else written round the policy.
    Decide(usize, &'static str, bool),
    Redact(usize),
    Sync(&'static str),
}

/// What was done, kept apart from anything that the program says about it.
#[derive(Default)]
struct Model {
    /// The word of each claim, by its id.
    claims: BTreeMap<String, String>,
    /// By their words, which are their rationales.
    reviews: BTreeMap<String, Review>,
    redacted: BTreeSet<String>,
}

struct Review {
    claim: String,
    verb: &'static str,
    is_signed: bool,
    /// The words of the reviews that its clone had.
    seen: BTreeSet<String>,
}

fn steps() -> impl Strategy<Value = Vec<(usize, Step)>> {
    let verb =
        prop::sample::select(&["approve", "approve", "approve", "approve", "defer", "reject", "retire"]);
    let step = prop_oneof![
        8 => prop::sample::select(&["--origin=agent", "--origin=human", "--kind=invariant"]).prop_map(Step::Add),
        10 => (0..9_usize, verb, prop::bool::weighted(0.6)).prop_map(|(claim, verb, is_signed)| Step::Decide(claim, verb, is_signed)),
        2 => (0..9_usize).prop_map(Step::Redact),
        10 => prop::sample::select(&["--pull", "origin", "origin", "../clone-0"]).prop_map(Step::Sync),
    ];
    prop::collection::vec((0..3_usize, step), 40)
}

/// The words in the files of a clone's tip, by plain git.
fn words_in(repo: &Repo) -> BTreeSet<String> {
    let found = repo.command("git").args(["grep", "-ohE", "word-[0-9]+-", REF]).output().unwrap().stdout;
    String::from_utf8(found).unwrap().lines().map(str::to_owned).collect()
}

impl Model {
    fn take(&mut self, repo: &Repo, step: &Step, word: String) {
        let held = words_in(repo);
        let ids = Vec::from_iter(
            self.claims.iter().filter(|(_, word)| held.contains(*word)).map(|(id, _)| id.clone()),
        );
        let pick = |number: usize| ids.get(number % ids.len().max(1)).cloned();
        match *step {
            Step::Add(option) => {
                _ = self
                    .claims
                    .insert(id_of(&repo.json(&["claim", "add", &word, "--on", RETRY, option])["claim"]), word)
            }
            Step::Decide(number, verb, is_signed) => {
                let Some(claim) = pick(number) else { return };
                let arguments = [
                    if verb == "retire" { "claim" } else { "review" },
                    verb,
                    &claim,
                    "-m",
                    &word,
                    "--reviewer=Ann",
                ];
                _ = if is_signed { repo.json(&arguments) } else { repo.unchecked(&arguments) };
                self.reviews.insert(word, Review { claim, verb, is_signed, seen: held });
            }
            Step::Redact(number) => {
                let Some(claim) = pick(number) else { return };
                repo.ctx(&["redact", &claim, "-m", "Private", "--reviewer=Ann"]);
                self.redacted.insert(claim);
            }
            // A push into another's work is not what `sync` is for, so a peer is only pulled from.
            Step::Sync("../clone-0") => _ = repo.ctx(&["sync", "../clone-0", "--pull"]),
            Step::Sync(argument) => _ = repo.ctx(&["sync", argument]),
        }
    }

    /// Those whose signed decisions, less the overridden ones, are all approvals.
    fn allowed(&self, held: &BTreeSet<String>) -> Vec<String> {
        let is_approved = |id: &String| {
            let own = |(word, review): &(&String, &Review)| {
                held.contains(*word) && review.is_signed && review.claim == *id
            };
            let signed = Vec::from_iter(self.reviews.iter().filter(own));
            let mut standing =
                signed.iter().filter(|(word, _)| signed.iter().all(|(_, later)| !later.seen.contains(*word)));
            !signed.is_empty() && standing.all(|(_, review)| review.verb == "approve")
        };
        let approved = self.claims.iter().filter(|(id, word)| held.contains(*word) && is_approved(id));
        Vec::from_iter(BTreeSet::from_iter(approved.map(|(_, word)| word.clone())))
    }

    /// The words of the claims and reviews that are redacted, or else of those that are not.
    fn words(&self, are_redacted: bool) -> BTreeSet<String> {
        let of_reviews = self.reviews.iter().map(|(word, review)| (&review.claim, word));
        let all = self.claims.iter().chain(of_reviews);
        all.filter(|(id, _)| self.redacted.contains(*id) == are_redacted)
            .map(|(_, word)| word.clone())
            .collect()
    }

    /// A clone that has a tombstone has none of its words in any commit.
    fn check_erased(&self, repo: &Repo) {
        let history = repo.git(&["log", "--patch", "--glob=refs/ctx/knowledge*"]);
        for id in self.redacted.iter().filter(|id| history.contains(&format!("target: {id}"))) {
            assert!(
                !history.contains(&self.claims[id]) && !history.contains(&format!("claim: {id}")),
                "{id} is back"
            );
        }
    }
}

#[test]
fn three_clones_converge_and_serve_only_what_the_policy_allows() {
    let cases = std::env::var("TRUST_CASES").map_or(4, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(20),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let seen = std::cell::Cell::new([0, 0]);
    let outcome = TestRunner::new(config).run(&steps(), |steps| {
        let ((remote, clones), mut model) = (team::<3>(), Model::default());
        let ann = remote.key("ann");
        clones[0].adopt(STRICT, &[("ann@example.com", &ann)]);
        share_code(&clones[0], &[&clones[1], &clones[2]]);
        clones.iter().for_each(|clone| clone.signs_with(&ann));
        for (number, (clone, step)) in steps.iter().enumerate() {
            let repo = &clones[*clone];
            model.take(repo, step, format!("word-{number}-"));
            prop_assert_eq!(repo.usable(), model.allowed(&words_in(repo)), "after step {}", number);
            [repo, &remote].into_iter().for_each(|holder| model.check_erased(holder));
        }
        sync_all(&clones.each_ref());
        for holder in clones.iter().chain([&remote]) {
            prop_assert_eq!(words_in(holder), model.words(false));
            prop_assert!(model.words(true).iter().all(|word| !holder.keeps(word)));
        }
        prop_assert_eq!(clones[1].usable(), model.allowed(&model.words(false)));
        let added = column(&clones[0].json(&["log", "--limit=999"])["entries"], "subject");
        let added = Vec::from_iter(added.iter().filter(|subject| subject.starts_with("Add claim")));
        prop_assert_eq!(
            added.len(),
            model.claims.len() - model.redacted.len(),
            "each commit is in the history once"
        );
        seen.set([seen.get()[0] + model.redacted.len(), seen.get()[1] + clones[1].usable().len()]);
        Ok(())
    });
    outcome.unwrap();
    assert!(seen.get().iter().all(|&count| count > 2), "the cases redact and serve something: {seen:?}");
}
