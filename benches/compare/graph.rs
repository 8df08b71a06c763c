//! Queries that walk much of the code graph, each against a warm `context` on the same repository.

use std::io;
use std::path::Path;

use crate::measure::{measure, median};
use crate::scratch::{OURS, Scratch};

pub const FLAG: &str = "--graph";
const RUNS: usize = 5;
/// The symbols are those that an agent would ask about next: the first ones of each task's packet.
const SYMBOLS_PER_TASK: usize = 6;
const TARGET_RATIO: f64 = 10.0;

pub fn run(repository: &Path, tasks: &[&str], more_symbols: &[&str]) -> io::Result<()> {
    let scratch = Scratch::of(repository)?;
    scratch.text(OURS, &["index"])?;
    let commit = scratch.text("git", &["rev-parse", "--short=12", "HEAD"])?;
    let mut symbols: Vec<String> = Vec::new();
    for task in tasks {
        let packet: serde_json::Value =
            serde_json::from_str(&scratch.text(OURS, &["context", task, "--format=json"])?)?;
        let ids =
            packet["symbols"].as_array().into_iter().flatten().filter_map(|symbol| symbol["id"].as_str());
        let new =
            Vec::from_iter(ids.filter(|id| !symbols.iter().any(|known| known == id)).map(str::to_owned));
        symbols.extend(new.into_iter().take(SYMBOLS_PER_TASK));
    }
    println!("Commit {commit}; {} cores.\n", std::thread::available_parallelism()?);
    println!(
        "| Command | Queries | Median (s) | Against `context` | Slowest (s) | Against `context` | Over the target |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");

    let bench = Bench { scratch, tasks };
    bench.row("relations search --limit 1", &[vec!["relations", "search", "--limit=1"]], RUNS)?;
    let with_total = [vec!["relations", "search", "--limit=1", "--format=json"]];
    bench.row("The same as JSON, the first time at a commit", &with_total, 1)?;
    bench.row("The same as JSON, later", &with_total, RUNS)?;
    let sampled = Vec::from_iter(symbols.iter().map(String::as_str));
    let groups =
        [("", &sampled[..])].into_iter().chain(more_symbols.iter().map(|id| (*id, std::slice::from_ref(id))));
    for (name, symbols) in groups {
        for command in [&["change-impact", "--depth=3"], &["tests", "for-symbol"]] {
            let queries = Vec::from_iter(symbols.iter().map(|&symbol| [&command[..], &[symbol]].concat()));
            bench.row(format!("{} {name}", command.join(" ")).trim(), &queries, RUNS)?;
        }
    }
    Ok(())
}

struct Bench<'a> {
    scratch: Scratch,
    tasks: &'a [&'a str],
}

impl Bench<'_> {
    fn row(&self, name: &str, queries: &[Vec<&str>], runs: usize) -> io::Result<()> {
        let timings = queries.iter().map(|query| self.against_context(query, runs));
        let (seconds, ratios): (Vec<f64>, Vec<f64>) = timings.collect::<io::Result<_>>()?;
        let most = |values: &[f64]| values.iter().copied().fold(0.0, f64::max);
        println!(
            "| {name} | {} | {:.3} | {:.1} | {:.3} | {:.1} | {} |",
            queries.len(),
            median(seconds.clone()),
            median(ratios.clone()),
            most(&seconds),
            most(&ratios),
            ratios.iter().filter(|&&ratio| ratio > TARGET_RATIO).count(),
        );
        Ok(())
    }

    /// The query's median time, and its ratio to that of the median task. They alternate.
    fn against_context(&self, query: &[&str], runs: usize) -> io::Result<(f64, f64)> {
        let seconds = |arguments: &[&str]| {
            measure(&mut self.scratch.command(OURS, arguments), &[0]).map(|cost| cost.seconds)
        };
        let mut own = Vec::new();
        let mut contexts = Vec::new();
        for _ in 0..runs {
            own.push(seconds(query)?);
            for task in self.tasks {
                contexts.push(seconds(&["context", task])?);
            }
        }
        let own = median(own);
        Ok((own, own / median(contexts)))
    }
}
