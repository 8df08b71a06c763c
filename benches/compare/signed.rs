//! What signatures cost: the same claims approved without them, and with each kind of key.

use std::io;
use std::path::Path;

use serde_json::Value;

use crate::knowledge::{self, ASSERTIONS};
use crate::measure::measure;
use crate::scratch::{OURS, Scratch, report};
use crate::team::KNOWLEDGE_REF;

pub const FLAG: &str = "--signed";
const CLAIMS: usize = 10_000;
const RUNS: usize = 41;
const IDS_PER_COMMAND: usize = 1000;
const KEY_KINDS: [&str; 3] = ["ed25519", "ecdsa", "rsa"];

/// A commit with a policy, and a knowledge commit in which every claim is approved as that policy asks.
struct Pins {
    name: &'static str,
    options: [String; 2],
}

pub fn run(repository: &Path, tasks: &[&str]) -> io::Result<()> {
    let (scratch, folder) = (Scratch::of(repository)?, tempfile::tempdir()?);
    let export = folder.path().join("export").display().to_string();
    let arguments = [knowledge::FLAG, &export, &(CLAIMS + ASSERTIONS).to_string()];
    scratch.text(&std::env::current_exe()?.to_string_lossy(), &arguments)?;
    scratch.text(OURS, &["import", "--allow-secrets", &export])?;
    let unreviewed = scratch.text("git", &["rev-parse", KNOWLEDGE_REF])?;

    let mut all = vec![approve_all(&scratch, "unsigned", "--policy")?];
    for kind in KEY_KINDS {
        let key = folder.path().join(kind).display().to_string();
        scratch.text("ssh-keygen", &["-q", "-t", kind, "-N", "", "-f", &key])?;
        scratch.text("git", &["config", "user.signingkey", &key])?;
        scratch.text("git", &["update-ref", KNOWLEDGE_REF, &unreviewed])?;
        scratch.text("git", &["reset", "--quiet", "--hard", "HEAD~"])?;
        all.push(approve_all(&scratch, kind, "--signers")?);
    }

    println!("| Step | Command | Time (s) | CPU (s) | Peak memory (MB) |\n|---|---|--:|--:|--:|");
    let mut findings = Vec::new();
    for task in tasks {
        findings.push(compare(&scratch, &all, task)?);
    }
    for pins in &all {
        scratch.text(OURS, &["index", "--clear"])?;
        scratch.text(OURS, &["index", &pins.options[0], &format!("--knowledge={unreviewed}")])?;
        let cost = measure(scratch.command(OURS, &["index"]).args(&pins.options), &[0])?;
        report(&format!("Indexing the reviews, {}", pins.name), "git ctx index", &[cost]);
    }
    println!(
        "\nWith {CLAIMS} approved claims, a warm `context` takes so many times as long as with unsigned reviews:"
    );
    println!("{}", findings.join("\n"));
    Ok(())
}

fn approve_all(scratch: &Scratch, name: &'static str, policy: &str) -> io::Result<Pins> {
    scratch.text(OURS, &["init", "--offline", policy])?;
    scratch.text("git", &["add", "--all"])?;
    scratch.text("git", &["commit", "--quiet", "--message=Adopt a policy"])?;
    let files = scratch.text("git", &["ls-tree", "-r", "--name-only", KNOWLEDGE_REF, "claims"])?;
    let ids = Vec::from_iter(files.lines().filter_map(|file| file.rsplit('/').next()?.strip_suffix(".yaml")));
    for ids in ids.chunks(IDS_PER_COMMAND) {
        scratch.text(
            OURS,
            &[&["review", "approve", "--message=Checked", "--reviewer=Benchmark"], ids].concat(),
        )?;
    }
    let commit = |name| scratch.text("git", &["rev-parse", name]);
    Ok(Pins {
        name,
        options: [format!("--at={}", commit("HEAD")?), format!("--knowledge={}", commit(KNOWLEDGE_REF)?)],
    })
}

/// The runs take turns. It fails unless all packets have the same claims, and at least one.
fn compare(scratch: &Scratch, all: &[Pins], task: &str) -> io::Result<String> {
    let served = |pins: &Pins| {
        let packet =
            scratch.text(OURS, &["context", task, "--format=json", &pins.options[0], &pins.options[1]])?;
        let packet: Value = serde_json::from_str(&packet)?;
        let claims = packet["code_knowledge"].as_array().into_iter().flatten();
        io::Result::Ok(Vec::from_iter(
            claims.filter(|claim| claim["status"] == "approved").map(|claim| claim["id"].clone()),
        ))
    };
    let served = all.iter().map(served).collect::<io::Result<Vec<_>>>()?;
    if served[0].is_empty() || served.iter().any(|ids| *ids != served[0]) {
        return Err(io::Error::other(format!(
            "the packets for `{task}` do not have the same approved claims"
        )));
    }
    let mut costs = Vec::from_iter(all.iter().map(|_| Vec::new()));
    for _ in 0..RUNS {
        for (pins, costs) in all.iter().zip(&mut costs) {
            costs.push(measure(scratch.command(OURS, &["context", task]).args(&pins.options), &[0])?);
        }
    }
    let seconds = all
        .iter()
        .zip(&costs)
        .map(|(pins, costs)| report(&format!("Warm, {}", pins.name), "git ctx context", costs).seconds);
    let seconds = Vec::from_iter(seconds);
    let ratios = all
        .iter()
        .zip(&seconds)
        .skip(1)
        .map(|(pins, own)| format!("{:.2} with {}", own / seconds[0], pins.name));
    Ok(format!(
        "- {} ({} claims in the packet for \"{task}\")",
        Vec::from_iter(ratios).join(", "),
        served[0].len()
    ))
}
