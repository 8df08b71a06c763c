//! Feeds our own parsers with mutations of good input. None may panic.
//!
//! Each runs a few hundred seeded cases. `FUZZ_SECONDS=180 cargo test --lib fuzz` runs each for that long, from a new seed.

pub mod source;

use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::context::{Query, Requirements};
use crate::extract;
use crate::extract::lines::{Lines, split_range};
use crate::extract::owners::{self, Dialect, Owners};
use crate::knowledge::format::sections::Outline;
use crate::knowledge::format::structure::Structure;
use crate::knowledge::format::{Claim, Registration, Review};

const CASES: u32 = 300;
#[rustfmt::skip]
const TOKENS: [&str; 36] = [
    "\n", "\r", " ", "\t", "\\", "\"", "'", "`", "#", "-", ":", "::", "/", "*", "**", "[", "]", "{", "}", "(", ")", "<", ">", "@", "&a ", "*a",
    "<!--", "-->", "```\n", "é", "款", "\u{feff}", "0", "4294967295", "99999999999999999999", "\n#if A\n",
];

/// A place, a length, another place, and what to put there.
pub type Edit = (u16, usize, u16, usize);

/// Gives `check` a sample's number and some edits, again and again. It panics to fail.
pub fn with_edits(samples: usize, check: impl Fn(usize, &[Edit])) {
    let seconds = std::env::var("FUZZ_SECONDS").ok().and_then(|seconds| seconds.parse().ok());
    let (end, mut runs) = (Instant::now() + Duration::from_secs(seconds.unwrap_or(0)), 0);
    let edits = prop::collection::vec((any::<u16>(), 0..12_usize, any::<u16>(), 0..2 * TOKENS.len()), 1..8);
    while runs == 0 || Instant::now() < end {
        let rng_seed = if seconds.is_some() { RngSeed::Random } else { RngSeed::Fixed(1) };
        let config = Config { cases: CASES, rng_seed, failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&(0..samples, edits.clone()), |(sample, edits)| {
            check(sample, &edits);
            Ok(())
        });
        outcome.unwrap();
        runs += CASES;
    }
    println!("{runs} cases");
}

/// Each edit takes out a piece, and puts a token or another piece in its place.
pub fn fuzz(samples: &[&str], parse: impl Fn(usize, &str)) {
    with_edits(samples.len(), |sample, edits| {
        let mut text = samples[sample].to_owned();
        for &(at, length, from, token) in edits {
            let piece = |at: u16, length| {
                let start = text.floor_char_boundary(usize::from(at) % (text.len() + 1));
                start..text.floor_char_boundary(start + length)
            };
            let put = TOKENS.get(token).copied().unwrap_or(&text[piece(from, token)]).to_owned();
            text.replace_range(piece(at, length), &put);
        }
        let parsed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| parse(sample, &text)));
        assert!(parsed.is_ok(), "{text:?}");
    });
}

#[test]
fn section_markers() {
    let page = "---\ntitle: A\n---\n# A\n<!-- context:section id=\"one\" -->\n## One\nText\n```\n<!-- /context:section -->\n```\n<!-- /context:section -->\nB\n===\nStatus: accepted\n";
    fuzz(&[page], |_, text| {
        let page = Lines::new(text.to_owned());
        for passage in Outline::of(&page).passages(&page) {
            assert!(*passage.lines.end() <= page.count().max(1));
        }
        ["docs/adr/1.md", "docs/a.rst"]
            .into_iter()
            .for_each(|file| _ = extract::prose::Prose::of(file, &page));
    });
}

#[test]
fn code_owners() {
    fuzz(
        &["* @all\n/src/**/a\\ b.py @one a@example.com # why\n^[Docs][2] @docs\ndocs/\n!x\n*.{a,b} @c\n"],
        |_, text| {
            owners::has_sections(text);
            for dialect in [Dialect::GitHub, Dialect::GitLab] {
                Owners::parse(text, dialect).of("src/x/a b.py");
            }
        },
    );
}

#[test]
fn ranges_and_records() {
    let claim = include_str!(
        "../../fixtures/format-1/claims/93/9395316d38aa33a14aa3b051d450003ea8d44673c6b28b29894d953c58df16c2.yaml"
    );
    let structure = include_str!("../../fixtures/format-1/knowledge/structure.yaml");
    fuzz(
        &[
            "src/a.py:10-20",
            claim,
            structure,
            "remote: https://example.com/a.git\ncommit: abc\nsubpath: a/b\n",
        ],
        |_, text| {
            split_range(text);
            Claim::parse(text)
                .into_iter()
                .flat_map(|claim| claim.anchors)
                .for_each(|anchor| _ = (anchor.label(), anchor.lines()));
            let _ = (
                Review::parse(text),
                Registration::parse(text),
                Structure::parse(text).map(|all| all.entries()),
            );
        },
    );
}

#[test]
fn hook_input() {
    let line = format!("refs/heads/a {} refs/heads/b {}\n", "1".repeat(40), "0".repeat(40));
    fuzz(&[&line.repeat(2)], |_, text| {
        assert!(crate::sync::pre_push::updates(text).len() <= text.lines().count())
    });
}

#[test]
fn forms_and_tasks() {
    let samples = [
        "acceptanceCriteria:\n  - id: A\n    text: &a Pay\n    requiredProof: [*a, b]\n",
        "exclude: ['a/{b,c}/**']\nendpoints:\n  - {method: GET, path: /a}\ncommands:\n  - {name: t, run: make}\n",
        "Crash in `a.b()` on GET /a/1\n```\n  File \"a/b.py\", line 3, in c\n```\n<!-- x -->\nat f (a.ts:7:3)",
    ];
    fuzz(&samples, |_, text| {
        let _ = (Requirements::parse("a.yaml", text), extract::config::Config::parse(text));
        let query = Query::new(text);
        (0..query.terms.len()).for_each(|term| _ = query.spelling(term));
        query.urls();
    });
}
