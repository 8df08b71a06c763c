//! Whatever a release offered and stored still works. Each folder of `fixtures/releases` was recorded from that release's
//! own program, as CONTRIBUTING.md describes, and never changes.

mod interface;
mod scenario;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::Repo;
use crate::support::servers::Service;

const REF: &str = "refs/ctx/knowledge";

fn releases() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/releases");
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn recorded(release: &Path, name: &str) -> String {
    fs::read_to_string(release.join(name)).unwrap()
}

/// The scenario's code, with the release's bundle put into the ref by plain git.
fn with_bundle(release: &Path) -> Repo {
    scenario::code().with_knowledge_of(&release.join("bundle"))
}

#[test]
#[ignore = "it records the program that TESTED_PROGRAM names"]
fn record() {
    let (interface, repo) = interface::observe();
    let version = repo.ctx(&["--version"]);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("fixtures/releases")
        .join(version.split_whitespace().last().unwrap());
    fs::create_dir(&folder).expect("a release is recorded once");
    repo.ctx(&["export", folder.join("bundle").to_str().unwrap()]);
    repo.ctx(&["hook", "install"]);
    fs::copy(repo.path.join(".git/hooks/pre-push"), folder.join("pre-push")).unwrap();
    let texts = [
        ("interface.txt", interface.to_string()),
        ("contents.txt", scenario::contents(&with_bundle(&folder))),
        ("queries.jsonl", scenario::queries()),
    ];
    texts.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
}

#[test]
fn every_command_flag_exit_code_key_and_tool_is_still_there() {
    let (today, _) = interface::observe();
    for release in releases() {
        let lost = today.lacks(&recorded(&release, "interface.txt"));
        assert!(lost.is_empty(), "{}:\n{}", release.display(), lost.join("\n"));
    }
}

#[test]
fn a_releases_bundle_opens_whole_and_can_be_written_to() {
    for release in releases() {
        let repo = with_bundle(&release);
        assert_eq!(scenario::contents(&repo), recorded(&release, "contents.txt"));
        repo.ctx(&["claim", "add", "It is new", "--on=Payout.send"]);
        assert_eq!(repo.git(&["diff", "--name-status", &format!("{REF}~"), REF]).lines().count(), 1);
    }
}

#[test]
fn a_releases_client_and_service_understand_todays() {
    let parsed =
        |lines: &str| lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>();
    let today = parsed(&scenario::queries());
    for release in releases() {
        let repo = with_bundle(&release);
        let (service, queries) = (Service::start(&repo, &[]), parsed(&recorded(&release, "queries.jsonl")));
        for query in queries {
            let (_, response) = service.request("POST /mcp", &[], &query.to_string());
            assert!(
                response.contains(r#""answered""#) && response.contains(r#""failure":null"#),
                "{query}: {response}"
            );
            assert!(today.contains(&query), "today's client no longer sends {query}");
        }
    }
}

/// The first release took the function in this macro for a symbol. `fixtures/misread` has its claim on that.
#[test]
fn a_claim_on_a_symbol_that_a_release_misread_stays_fresh() {
    let repo = Repo::init(&[]);
    let header =
        "#define KINDS int all; /* Plain */ \\\nstatic int first(void) { \\\n  return PLAIN; \\\n}\n";
    repo.write("kinds.h", header);
    repo.commit();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/misread");
    let repo = repo.with_knowledge_of(&folder);
    let freshness = || repo.json(&["claim", "list"])["claims"][0]["freshness"].clone();
    assert_eq!(freshness(), "fresh");
    repo.write("kinds.h", header.replace("return PLAIN", "return 1"));
    repo.commit();
    assert_eq!(freshness(), "gone");
}
