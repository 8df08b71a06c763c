//! Measures `git ctx` on a repository, beside `git grep` and, if they are installed, ripgrep and codegraph.
//!
//! docs/performance.md has the usage, the method and the figures.

#[cfg(unix)]
#[path = "../../src/bin/git-ctx/allocator.rs"]
mod allocator;
#[cfg(unix)]
mod cancel;
#[cfg(unix)]
mod floor;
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
fn main() -> ExitCode {
    allocator::share_with_parsers();
    // Cargo adds `--bench` to the arguments.
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments[..] {
        [floor::FLAG] => floor::run(),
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
        [repository] => speed::run(repository.as_ref(), "retry a request that failed with a timeout", None),
        [repository, task] => speed::run(repository.as_ref(), task, None),
        [repository, task, report] => speed::run(repository.as_ref(), task, Some(report.as_ref())),
        _ => {
            eprintln!("usage: cargo bench --bench compare -- REPOSITORY [TASK [REPORT]]");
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
