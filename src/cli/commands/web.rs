use std::path::{Path, PathBuf};

use crate::api::{Indexing, OperationKind, PinnedRepo, Request, Reviewer};
use crate::cli::global_args::{Format, GlobalArgs, current_directory};
use crate::cli::output::{self, print};
use crate::message::error::{Error, Result};
use crate::render;
use crate::web::{self, Commits, Settings};

/// Browse and review the knowledge base in a web UI, or export it as a static site
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  git ctx web\n  git ctx web --export ../site")]
#[command(mut_arg("reviewer", |arg| arg.help("The person who makes the decisions [default: git's user]")))]
pub struct Args {
    /// Listen on this port of 127.0.0.1; 0 picks a free port [default: 8378, or a free port if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the URL without opening a browser
    #[arg(long)]
    no_open: bool,
    /// Instead of serving, write the usable knowledge and its cited code as a static site to this new or empty
    /// directory
    #[arg(long, value_name = "DIR", conflicts_with_all = ["port", "reviewer", "sign"])]
    export: Option<PathBuf>,
    #[command(flatten)]
    reviewer: Reviewer,
}

struct Export;

impl Request for Export {
    fn access(&self) -> OperationKind {
        OperationKind::ReadKnowledge
    }
}

pub fn run(globals: &GlobalArgs, args: Args) -> Result<()> {
    globals.allow_format(None)?;
    let sources = globals.sources();
    let revision = globals.revision()?.of(&sources);
    if revision.worktree || revision.several.is_some() {
        return Err(Error::usage("the web UI shows one commit of one source at a time")
            .hint("leave out --worktree and --all-sources, and give --source at most once"));
    }
    if let Some(folder) = &args.export {
        return export(globals, folder);
    }
    // Report problems with the repository or the flags in the terminal, before the web UI starts.
    PinnedRepo::open(&globals.repository()?, &revision, Indexing::QUIET)?.fail_if_code_missing()?;
    let named = |name: Option<&str>| name.unwrap_or_default().to_owned();
    let (is_json, opens) = (globals.format == Format::Json, !args.no_open);
    web::serve(Settings {
        directory: current_directory()?,
        port: args.port,
        start: Commits {
            source: named(revision.source),
            at: named(revision.at),
            knowledge: named(revision.knowledge),
        },
        reviewer: args.reviewer,
        announce: Box::new(move |address, is_first| match is_first {
            true => announce(address, is_json, opens),
            false => output::say(&format!(
                "That URL has been used. To review in another browser, open: {address}\n"
            )),
        }),
    })
}

fn export(globals: &GlobalArgs, folder: &Path) -> Result<()> {
    let answer = globals.call(|caller| caller.open(Export, |_, repo| web::export(repo, folder)))?;
    globals.print(&answer, render::markdown)
}

fn announce(address: &str, is_json: bool, opens: bool) {
    let _ = print(&format!(
        "{}\n",
        if is_json { serde_json::json!({ "url": address }).to_string() } else { address.to_owned() }
    ));
    output::say("This URL signs in one browser for reviewing. Ctrl-C stops the server.\n");
    if opens && let Err(cause) = open::that_detached(address) {
        output::warn("open the URL yourself", &Error::failure("cannot start a browser").cause(&cause));
    }
}
