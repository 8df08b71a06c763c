//! The cold index, warm queries and a one-file commit, each in turn with what it is compared to.

use std::path::Path;
use std::{fs, io};

use crate::baseline;
use crate::measure::{Cost, measure};
use crate::scratch::{OURS, Scratch, file_to_edit, report};

const COLD_RUNS: usize = 3;
const WARM_RUNS: usize = 11;
const COMMITS: usize = 5;
const PEER: &str = "codegraph";

/// A name for the table, a program and its arguments.
type Contender<'a> = (&'a str, &'a str, &'a [&'a str]);

pub fn run(repository: &Path, tasks: &[&str], symbols: &[&str], bug_report: Option<&Path>) -> io::Result<()> {
    let scratch = Scratch::of(repository)?;
    let task = tasks[0];
    let (files, commit) = (
        scratch.text("git", &["-c", "core.quotePath=false", "ls-files"])?,
        scratch.text("git", &["rev-parse", "--short=12", "HEAD"])?,
    );
    let peer = scratch.text(PEER, &["--version"]).unwrap_or_else(|_| "is not on PATH".to_owned());
    let cores = std::thread::available_parallelism()?;
    println!("Commit {commit}, {} files; {cores} cores; {PEER} {peer}.\n", files.lines().count());
    println!("| Step | Command | Time (s) | CPU (s) | Peak memory (MB) |\n|---|---|--:|--:|--:|");

    let this = std::env::current_exe()?.to_string_lossy().into_owned();
    let cold = [
        ("git ctx index", OURS, &["index"][..]),
        ("codegraph init", PEER, &["init", "--yes"]),
        ("tree-sitter alone", &this, &[baseline::FLAG]),
    ];
    let clear = |_| {
        let caches = [".git/ctx", ".codegraph"].map(|cache| scratch.clone.join(cache));
        caches.into_iter().filter(|cache| cache.exists()).try_for_each(fs::remove_dir_all)
    };
    in_turns(&scratch, "Cold query", COLD_RUNS, [("git ctx context", OURS, &["context", task][..])], clear)?;
    if let Some(symbol) = symbols.first() {
        let lookup = [("git ctx symbols get", OURS, &["symbols", "get", symbol][..])];
        in_turns(&scratch, "Cold query", COLD_RUNS, lookup, clear)?;
    }
    let [index, init, baseline] = in_turns(&scratch, "Cold index", COLD_RUNS, cold, clear)?;
    let sizes = (scratch.bytes_in(".git/ctx/cache")?, scratch.bytes_in(".codegraph").ok());

    let word = task.split_whitespace().max_by_key(|word| word.len()).unwrap_or(task);
    let pasted = bug_report.map(fs::read_to_string).transpose()?;
    let warm = [
        ("git ctx context", OURS, &["context", task][..]),
        (
            "git ctx context --task-file",
            if pasted.is_some() { OURS } else { "" },
            &["context", "--task", pasted.as_deref().unwrap_or_default()],
        ),
        ("git ctx context --worktree", OURS, &["context", task, "--worktree"]),
        ("rg WORD", "rg", &["-nF", "-e", word, "."]),
        ("git grep WORD", "git", &["grep", "-nF", "-e", word, "HEAD"]),
        ("git status", "git", &["status", "--short"]),
    ];
    fs::write(scratch.clone.join(".git/info/exclude"), ".codegraph\n")?;
    let [context, long, worktree, ripgrep, _, status] =
        in_turns(&scratch, "Warm query", WARM_RUNS, warm, |_| Ok(()))?;

    let mut against_peer = Vec::new();
    for task in tasks {
        let pair = [
            ("git ctx context", OURS, &["context", task][..]),
            ("codegraph explore", PEER, &["explore", task]),
        ];
        let costs = in_turns(&scratch, task, WARM_RUNS, pair, |_| Ok(()))?;
        against_peer.push((format!("A warm `context`, to `codegraph explore`, for \"{task}\""), costs));
    }
    for symbol in symbols {
        let name = symbol.rsplit(['#', '.']).next().unwrap_or(symbol);
        let pair = [
            ("git ctx symbols get", OURS, &["symbols", "get", symbol][..]),
            ("codegraph query", PEER, &["query", name]),
        ];
        let costs = in_turns(&scratch, symbol, WARM_RUNS, pair, |_| Ok(()))?;
        against_peer.push((format!("`symbols get`, to `codegraph query`, for {symbol}"), costs));
    }
    let (file, function) = file_to_edit(&files)?;
    for (task, task_number) in tasks.iter().zip(0..) {
        let pair = [("git ctx context", OURS, &["context", task][..]), ("codegraph sync", PEER, &["sync"])];
        let costs = in_turns(&scratch, &format!("After a commit: {task}"), COMMITS, pair, |number| {
            scratch.commit(file, &function.replace("NAME", &format!("added_{task_number}_{number}")))
        })?;
        against_peer.push((
            format!("The first `context` after a commit, to `codegraph sync`, for \"{task}\""),
            costs,
        ));
    }

    let (cpu, time) =
        (|cost: Option<Cost>| Some(cost?.cpu_seconds), |cost: Option<Cost>| Some(cost?.seconds));
    let added = time(worktree).zip(time(context)).map(|(with, without)| with - without);
    let ratios = [
        ("CPU of the cold index, to `codegraph init`", cpu(index), cpu(init)),
        ("CPU of the cold index, to tree-sitter alone", cpu(index), cpu(baseline)),
        ("Size of the cache, to codegraph's", Some(sizes.0 as f64), sizes.1.map(|bytes| bytes as f64)),
        ("A warm `context`, to ripgrep", time(context), time(ripgrep)),
        ("A pasted report, to one line", time(long), time(context)),
        ("What `--worktree` adds, to `git status`", added, time(status)),
    ];
    let against_peer =
        against_peer.iter().map(|(what, [ours, theirs])| (what.as_str(), time(*ours), time(*theirs)));
    println!("\nThe cache has {:.1} MB.", sizes.0 as f64 / 1e6);
    for (what, ratio) in ratios
        .into_iter()
        .chain(against_peer)
        .filter_map(|(what, ours, theirs)| Some((what, ours? / theirs?)))
    {
        println!(
            "{what}: {}",
            if (0.0..0.5).contains(&ratio) { format!("1/{:.1}", 1.0 / ratio) } else { format!("{ratio:.2}") }
        );
    }
    Ok(())
}

/// They take turns, so that a slow spell of the machine falls on all. One that is not installed has no cost.
fn in_turns<const N: usize>(
    scratch: &Scratch,
    step: &str,
    runs: usize,
    contenders: [Contender<'_>; N],
    prepare: impl Fn(usize) -> io::Result<()>,
) -> io::Result<[Option<Cost>; N]> {
    let mut costs = contenders.map(|contender| (contender, Vec::new()));
    for number in 0..runs {
        prepare(number)?;
        for ((_, program, arguments), costs) in &mut costs {
            // A search that finds nothing exits with 1.
            let good_codes: &[i32] = if matches!(*program, "rg" | "git") { &[0, 1] } else { &[0] };
            match measure(&mut scratch.command(program, arguments), good_codes) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                cost => costs.push(cost?),
            }
        }
    }
    Ok(costs.map(|((name, ..), costs)| (!costs.is_empty()).then(|| report(step, name, &costs))))
}
