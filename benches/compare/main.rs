//! Measures `git ctx` on a repository, beside `git grep` and, if it is installed, codegraph.
//!
//! Usage: `cargo bench --bench compare -- REPOSITORY [TASK]`. docs/performance.md has the method and the figures.

#[cfg(unix)]
mod knowledge;
#[cfg(unix)]
mod measure;
#[cfg(unix)]
mod remote;
#[cfg(unix)]
mod scenarios;
#[cfg(unix)]
mod server;

use std::process::ExitCode;

#[cfg(unix)]
fn main() -> ExitCode {
    // Cargo adds `--bench` to the arguments.
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let outcome = match &arguments[..] {
        [flag, folder] if flag == knowledge::FLAG => knowledge::write_export(folder.as_ref()),
        [flag, repository, task] if flag == remote::FLAG => scenarios::Scratch::of(repository.as_ref())
            .and_then(|scratch| remote::run(&scratch, task))
            .map(|findings| println!("{findings}")),
        [repository] => scenarios::run(repository.as_ref(), "retry a request that failed with a timeout"),
        [repository, task] => scenarios::run(repository.as_ref(), task),
        _ => {
            eprintln!("usage: cargo bench --bench compare -- [--remote] REPOSITORY [TASK]");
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
