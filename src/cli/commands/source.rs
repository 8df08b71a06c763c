use crate::api::PinnedRepo;
use crate::api::all_sources::{self, Step};
use crate::api::source_update::{Fetch, Update};
use crate::api::sources::{Add, List, Remove};
use crate::cli::global_args::GlobalArgs;
use crate::cli::output;
use crate::message::error::Result;
use crate::message::quote;
use crate::render;

/// Register other repositories, so that you can query and cite their code
#[derive(clap::Subcommand)]
pub enum Command {
    Add(Add),
    List(List),
    /// Move a source to the commit given by --at (by default its HEAD), and list the knowledge that goes stale
    #[command(
        after_help = "Examples:\n  git ctx source update ledger --at v3.3\n  git ctx source update --all"
    )]
    Update(SourceArgs),
    /// Fetch all of a source's files now, so that it can be read and checked offline
    #[command(after_help = "Examples:\n  git ctx source fetch ledger\n  git ctx source fetch --all")]
    Fetch(SourceArgs),
    Remove(Remove),
}

#[derive(clap::Args)]
pub struct SourceArgs {
    /// The name of a registered source
    #[arg(required_unless_present = "all")]
    name: Option<String>,
    /// All registered sources, in parallel. A source that fails causes a warning and does not stop the others
    #[arg(long, conflicts_with = "name")]
    all: bool,
}

pub fn run(globals: &GlobalArgs, command: Command) -> Result<()> {
    let at = globals.at.clone();
    globals.allow_format(None)?;
    match command {
        Command::Add(request) => globals.perform(Add { at, ..request }),
        Command::List(request) => globals.ask(request),
        Command::Update(SourceArgs { name: Some(name), .. }) => globals.perform(Update { name, at }),
        Command::Fetch(SourceArgs { name: Some(name), .. }) => globals.perform(Fetch { name, at }),
        Command::Update(_) => {
            let update = |request: all_sources::Request, repo: &PinnedRepo<'_>| request.update(repo, &report);
            globals.print(
                &globals.call(|caller| caller.open(all_sources::Request { at }, update))?,
                render::markdown,
            )
        }
        Command::Fetch(_) => {
            let fetch = |request: all_sources::Request, repo: &PinnedRepo<'_>| request.fetch(repo, &report);
            globals.print(
                &globals.call(|caller| caller.open(all_sources::Request { at }, fetch))?,
                render::markdown,
            )
        }
        Command::Remove(request) => globals.perform(request),
    }
}

/// Prints one line per source, which also reads well in the log of a scheduled job.
fn report(Step { done, total, name, failure }: Step<'_>) {
    let outcome = failure.map_or("done".to_owned(), |error| error.one_line_summary());
    output::say(&quote::lines(&format!("[{done}/{total}] {name}: {outcome}\n")));
}
