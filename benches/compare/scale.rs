//! What becomes of the costs in a repository ten times as large, and of the cache after many commits.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::Stdio;

use crate::baseline;
use crate::measure::{Cost, measure};
use crate::scratch::{OURS, Scratch, file_to_edit, report};

pub const FLAG: &str = "--scale";
const COPIES: usize = 10;
const RUNS: usize = 11;
const COMMITS: usize = 200;
/// Of the first parents, every so many are asked.
const COMMIT_STEP: usize = 5;

pub fn run(repository: &Path, task: &str) -> io::Result<()> {
    let (small, large) = (Scratch::of(repository)?, Scratch::empty()?);
    let files = small.text("git", &["-c", "core.quotePath=false", "ls-files"])?;
    let (file, function) = file_to_edit(&files)?;
    fill_with_copies(&large, &small.clone, &files)?;
    large.text("git", &["checkout", "--quiet", "HEAD", "--", &format!("copy0/{file}")])?;
    large.text("git", &["reset", "--quiet"])?;

    println!("| Step | Command | Time (s) | CPU (s) | Peak memory (MB) |\n|---|---|--:|--:|--:|");
    let in_turns = |step: &str,
                    runs: usize,
                    arguments: &[&str],
                    prepare: &dyn Fn(&Scratch, &str, usize) -> io::Result<()>| {
        let mut costs: [Vec<Cost>; 2] = Default::default();
        for number in 0..runs {
            for ((scratch, folder), costs) in [(&small, ""), (&large, "copy0/")].into_iter().zip(&mut costs) {
                prepare(scratch, folder, number)?;
                costs.push(measure(&mut scratch.command(OURS, arguments), &[0])?);
            }
        }
        let command = format!("git ctx {}", arguments[0]);
        let once = report(step, &command, &costs[0]);
        let factor = report(&format!("{step}, {COPIES} copies"), &command, &costs[1]).seconds / once.seconds;
        io::Result::Ok(format!("{step} takes {factor:.1} times as long."))
    };
    let findings = [
        in_turns("A cold index", 1, &["index"], &|_, _, _| Ok(()))?,
        in_turns("A warm query", RUNS, &["context", task], &|_, _, _| Ok(()))?,
        in_turns(
            "The first answer after a commit",
            RUNS / 2,
            &["context", task],
            &|scratch, folder, number| {
                scratch
                    .commit(&format!("{folder}{file}"), &function.replace("NAME", &format!("added_{number}")))
            },
        )?,
        many_commits(&Scratch::of(repository)?, task)?,
    ];
    println!("\n{}", findings.join("\n"));
    Ok(())
}

/// Each copy of a file ends in another number of blank lines, so that no two share a blob.
fn fill_with_copies(target: &Scratch, original: &Path, files: &str) -> io::Result<()> {
    let branch = target.text("git", &["symbolic-ref", "HEAD"])?;
    let mut importer =
        target.command("git", &["fast-import", "--quiet", "--depth=0"]).stdin(Stdio::piped()).spawn()?;
    let mut out = BufWriter::new(importer.stdin.take().ok_or_else(|| io::Error::other("no pipe to git"))?);
    write!(out, "commit {branch}\ncommitter Benchmark <benchmark@example.com> 0 +0000\ndata 6\nCopies\n")?;
    for file in files.lines().filter(|file| !file.starts_with('"')) {
        let Ok(mut contents) = fs::read(original.join(file)) else { continue };
        for copy in 0..COPIES {
            contents.push(b'\n');
            write!(out, "M 100644 inline copy{copy}/{file}\ndata {}\n", contents.len())?;
            out.write_all(&contents)?;
        }
    }
    out.flush().map(|()| drop(out))?;
    importer.wait()?.success().then_some(()).ok_or_else(|| io::Error::other("git fast-import failed"))
}

/// A blob is parsed again if more are read at a commit than no earlier commit had.
fn many_commits(scratch: &Scratch, task: &str) -> io::Result<String> {
    let commits = scratch.text(
        "git",
        &["rev-list", "--first-parent", &format!("--max-count={}", COMMITS * COMMIT_STEP), "HEAD"],
    )?;
    let (mut seen, mut again, mut asked, mut most_bytes) = (BTreeSet::new(), 0, 0, 0);
    for commit in commits.lines().step_by(COMMIT_STEP) {
        let listing = scratch.text("git", &["ls-tree", "-r", commit])?;
        let blobs = baseline::blobs(&listing).into_iter();
        let new = blobs.filter(|(id, extension)| seen.insert(format!("{id}{extension}"))).count();
        let indexed: serde_json::Value =
            serde_json::from_str(&scratch.text(OURS, &["index", "--format=json", "--at", commit])?)?;
        scratch.text(OURS, &["context", task, "--at", commit])?;
        again += (indexed["blobs_read"].as_u64().unwrap_or(u64::MAX) as usize).saturating_sub(new);
        (asked, most_bytes) = (asked + 1, most_bytes.max(scratch.bytes_in(".git/ctx/cache")?));
    }
    Ok(format!(
        "At {asked} commits, the cache was at most {} MB, and {again} blobs were parsed again.",
        most_bytes / 1_000_000
    ))
}
