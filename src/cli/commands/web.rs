use std::path::{Path, PathBuf};

use crate::api::{Access, Indexing, Reading, Request, Reviewer};
use crate::cli::output::{self, print};
use crate::cli::session::{Format, Session, current_directory};
use crate::message::error::{Error, Result};
use crate::render;
use crate::web::{self, Commits, Settings};

/// Open a page on which to read and review what agents are told, or write it as a static site
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  git ctx web\n  git ctx web --export ../site")]
#[command(mut_arg("reviewer", |arg| arg.help("Who decides [default: git's user]")))]
pub struct Args {
    /// Listen on this port of 127.0.0.1, or on any free one for 0 [default: 8378, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Write the usable knowledge and its cited code to this new or empty folder, and serve nothing
    #[arg(long, value_name = "DIR", conflicts_with_all = ["port", "reviewer", "sign"])]
    export: Option<PathBuf>,
    #[command(flatten)]
    reviewer: Reviewer,
}

struct Export;

impl Request for Export {
    fn access(&self) -> Access {
        Access::ReadKnowledge
    }
}

pub fn run(session: &Session, args: Args) -> Result<()> {
    session.allow_format(None)?;
    let sources = session.sources();
    let revision = session.revision()?.of(&sources);
    if revision.worktree || revision.several.is_some() {
        return Err(Error::usage("the page shows one commit of one source at a time")
            .hint("leave out --worktree and --all-sources, and give --source at most once"));
    }
    if let Some(folder) = &args.export {
        return export(session, folder);
    }
    // What is wrong with the repository or the flags is said here, and not on a page.
    Reading::open(&session.repository()?, &revision, Indexing::QUIET)?.refuse_lack()?;
    let named = |name: Option<&str>| name.unwrap_or_default().to_owned();
    let (is_json, opens) = (session.format == Format::Json, !args.no_open);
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
            false => output::say(&format!("That address is used. For another browser: {address}\n")),
        }),
    })
}

fn export(session: &Session, folder: &Path) -> Result<()> {
    let answer = session.call(|caller| caller.open(Export, |_, reading| web::export(reading, folder)))?;
    session.print(&answer, render::markdown)
}

fn announce(address: &str, is_json: bool, opens: bool) {
    let _ = print(&format!(
        "{}\n",
        if is_json { serde_json::json!({ "url": address }).to_string() } else { address.to_owned() }
    ));
    output::say("This address lets one browser review. Ctrl-C stops the server.\n");
    if opens && let Err(cause) = open::that_detached(address) {
        output::warn("open the address yourself", &Error::failure("no browser starts").cause(&cause));
    }
}
