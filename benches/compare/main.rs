//! Measures `git ctx` on a repository, beside `git grep` and, if they are installed, ripgrep and codegraph.
//!
//! docs/performance.md has the usage, the method and the figures.

#[cfg(unix)]
#[path = "../../src/bin/git-ctx/allocator.rs"]
mod allocator;
#[cfg(unix)]
mod baseline;
#[cfg(unix)]
mod cancel;
#[cfg(unix)]
mod graph;
#[cfg(unix)]
mod hooks;
#[cfg(unix)]
mod knowledge;
#[cfg(unix)]
mod measure;
#[cfg(unix)]
mod remote;
#[cfg(unix)]
mod scale;
#[cfg(unix)]
mod scratch;
#[cfg(unix)]
mod server;
#[cfg(unix)]
mod signed;
#[cfg(unix)]
mod sources;
#[cfg(unix)]
mod speed;
#[cfg(unix)]
mod team;
#[cfg(unix)]
mod web;

use std::process::ExitCode;

#[cfg(unix)]
const SYMBOL_FLAG: &str = "--symbol=";
#[cfg(unix)]
const REPORT_FLAG: &str = "--report=";

#[cfg(unix)]
fn main() -> ExitCode {
    allocator::share_with_parsers();
    // Cargo adds `--bench` to the arguments.
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let values_of =
        |flag: &str| Vec::from_iter(arguments.iter().filter_map(|argument| argument.strip_prefix(flag)));
    let symbols = values_of(SYMBOL_FLAG);
    let report = values_of(REPORT_FLAG).pop();
    let is_option =
        |argument: &&str| [SYMBOL_FLAG, REPORT_FLAG].iter().any(|flag| argument.starts_with(flag));
    let arguments = Vec::from_iter(arguments.iter().copied().filter(|argument| !is_option(argument)));
    let outcome = match arguments[..] {
        [baseline::FLAG] => baseline::run(),
        [knowledge::FLAG, folder, claims] => claims
            .parse()
            .map_err(std::io::Error::other)
            .and_then(|claims| knowledge::write_export(folder.as_ref(), claims)),
        [remote::FLAG, repository, task] => scratch::Scratch::of(repository.as_ref())
            .and_then(|scratch| remote::run(&scratch, task))
            .map(|findings| println!("{findings}")),
        [cancel::FLAG, repository, symbol] => {
            scratch::Scratch::of(repository.as_ref()).and_then(|scratch| cancel::run(&scratch, symbol))
        }
        [hooks::FLAG, repository, task] => hooks::run(repository.as_ref(), task, hooks::CLAIMS),
        [hooks::FLAG, repository, task, claims] => hooks::run(repository.as_ref(), task, claims),
        [scale::FLAG, repository, task] => scale::run(repository.as_ref(), task),
        [signed::FLAG, repository, ref tasks @ ..] if !tasks.is_empty() => {
            signed::run(repository.as_ref(), tasks)
        }
        [sources::FLAG, repository, tasks, ref others @ ..] => {
            sources::run(repository.as_ref(), tasks, others)
        }
        [team::FLAG, repository, task] => team::run(repository.as_ref(), task, team::CLAIMS),
        [team::FLAG, repository, task, claims] => team::run(repository.as_ref(), task, claims),
        [web::FLAG, repository, task, ref more @ ..] => web::run(repository.as_ref(), task, more),
        [graph::FLAG, repository, ref tasks @ ..] if !tasks.is_empty() => {
            graph::run(repository.as_ref(), tasks, &symbols)
        }
        [repository, ref tasks @ ..] if !tasks.is_empty() && !repository.starts_with('-') => {
            speed::run(repository.as_ref(), tasks, &symbols, report.map(AsRef::as_ref))
        }
        _ => {
            eprintln!(
                "usage: cargo bench --bench compare -- REPOSITORY TASK... [--symbol=NAME]... [--report=FILE]"
            );
            eprintln!("       cargo bench --bench compare -- --graph REPOSITORY TASK... [--symbol=ID]...");
            eprintln!("       cargo bench --bench compare -- --scale|--remote REPOSITORY TASK");
            eprintln!("       cargo bench --bench compare -- --team|--hooks REPOSITORY TASK [CLAIMS]");
            eprintln!("       cargo bench --bench compare -- --signed REPOSITORY TASK...");
            eprintln!("       cargo bench --bench compare -- --sources REPOSITORY TASKS SOURCE...");
            eprintln!("       cargo bench --bench compare -- --web REPOSITORY TASK [ADDRESS...]");
            eprintln!("       cargo bench --bench compare -- --cancel REPOSITORY SYMBOL");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(not(unix))]
fn main() -> ExitCode {
    eprintln!("error: this benchmark takes CPU time and peak memory from wait4, which only Unix has");
    ExitCode::FAILURE
}
