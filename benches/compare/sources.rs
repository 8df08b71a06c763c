//! What a query costs across many sources, beside the same query in the first repository alone.

use std::io;
use std::path::Path;

use crate::measure::{Cost, measure};
use crate::scratch::{OURS, Scratch, report};

pub const FLAG: &str = "--sources";
const RUNS: usize = 11;
/// With the real ones.
const MANY: usize = 200;
/// A source that is made up has the files of a real one's folder, if those are about so many.
const MADE_UP_FILES: std::ops::Range<usize> = 100..1000;

/// `tasks` has one on each line.
pub fn run(repository: &Path, tasks: &str, sources: &[&str]) -> io::Result<()> {
    let scratch = Scratch::of(repository)?;
    let folders = sources.iter().map(dunce::canonicalize).collect::<io::Result<Vec<_>>>()?;
    let folders = Vec::from_iter(folders.iter().map(|folder| folder.to_string_lossy().into_owned()));
    for (number, folder) in folders.iter().enumerate() {
        scratch.text(OURS, &["source", "add", &format!("real-{number}"), folder])?;
    }
    println!("| Step | Command | Time (s) | CPU (s) | Peak memory (MB) |\n|---|---|--:|--:|--:|");
    let mut findings = compare(&scratch, tasks, folders.len())?;
    let (_keep, made_up) = made_up_sources(&scratch, &folders, MANY.saturating_sub(folders.len()))?;
    for (number, folder) in made_up.iter().enumerate() {
        scratch.text(OURS, &["source", "add", &format!("made-up-{number}"), folder])?;
    }
    findings.extend(compare(&scratch, tasks, folders.len() + made_up.len())?);
    println!("\n{}", findings.join("\n"));
    Ok(())
}

fn compare(scratch: &Scratch, tasks: &str, sources: usize) -> io::Result<Vec<String>> {
    let all_files = ["files", "search", "*", "--limit=1", "--all-sources", "--format=json"];
    let cold = measure(&mut scratch.command(OURS, &all_files), &[0])?;
    report(&format!("Indexing up to {sources} sources"), "git ctx files search", &[cold]);
    let listed: serde_json::Value = serde_json::from_str(&scratch.text(OURS, &all_files)?)?;
    let mut findings = vec![format!("{sources} sources and this repository have {} files.", listed["total"])];
    for task in tasks.lines() {
        let mut costs: [Vec<Cost>; 2] = Default::default();
        for _ in 0..=RUNS {
            for (options, costs) in [&[][..], &["--all-sources"]].into_iter().zip(&mut costs) {
                costs.push(measure(
                    &mut scratch.command(OURS, &[&["context", task], options].concat()),
                    &[0],
                )?);
            }
        }
        let alone = report("Alone", &format!("context \"{task}\""), &costs[0][1..]);
        let across = report(&format!("{sources} sources"), "--all-sources", &costs[1][1..]);
        let (factor, peak) = (across.seconds / alone.seconds, across.peak_megabytes);
        findings.push(format!(
            "With {sources} sources, \"{task}\" takes {factor:.1} times as long, in {peak:.0} MB."
        ));
    }
    Ok(findings)
}

/// Each is a repository of its own that borrows a real one's objects, and has one of its folders as its root.
fn made_up_sources(
    scratch: &Scratch,
    real: &[String],
    count: usize,
) -> io::Result<(tempfile::TempDir, Vec<String>)> {
    let git = |folder: &str, arguments: &[&str]| scratch.text("git", &[&["-C", folder], arguments].concat());
    let mut trees = Vec::new();
    for folder in real {
        let files = git(folder, &["ls-tree", "-r", "--name-only", "HEAD"])?;
        let size = |below: &str| {
            files
                .lines()
                .filter(|file| file.strip_prefix(below).is_some_and(|rest| rest.starts_with('/')))
                .count()
        };
        let folders = git(folder, &["ls-tree", "-rd", "--name-only", "HEAD"])?;
        let fitting = folders
            .lines()
            .filter(|below| below.matches('/').count() < 3 && MADE_UP_FILES.contains(&size(below)));
        trees.extend(fitting.enumerate().map(|(turn, below)| (turn, folder, format!("HEAD:{below}"))));
    }
    trees.sort();
    let (directory, mut made) = (tempfile::tempdir()?, Vec::new());
    for (_, folder, tree) in trees.iter().cycle().take(count) {
        let own = directory.path().join(made.len().to_string()).to_string_lossy().into_owned();
        scratch.text("git", &["init", "--quiet", "--bare", "--template=", &own])?;
        let objects = git(folder, &["rev-parse", "--path-format=absolute", "--git-path", "objects"])?;
        std::fs::write(Path::new(&own).join("objects/info/alternates"), objects)?;
        let identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"];
        let commit = git(
            &own,
            &[&identity[..], &["commit-tree", "-mPart", &git(folder, &["rev-parse", tree])?]].concat(),
        )?;
        git(&own, &["update-ref", "HEAD", &commit])?;
        made.push(own);
    }
    Ok((directory, made))
}
