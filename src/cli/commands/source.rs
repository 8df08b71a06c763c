use crate::api::Reading;
use crate::api::all_sources::{self, Step};
use crate::api::source_update::{Fetch, Update};
use crate::api::sources::{Add, List, Remove};
use crate::cli::output;
use crate::cli::session::Session;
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
    Update(Which),
    /// Fetch all of a source's files now, so that it can be read and checked offline
    #[command(after_help = "Examples:\n  git ctx source fetch ledger\n  git ctx source fetch --all")]
    Fetch(Which),
    Remove(Remove),
}

#[derive(clap::Args)]
pub struct Which {
    /// The name of a registered source
    #[arg(required_unless_present = "all")]
    name: Option<String>,
    /// All registered sources, in parallel. A source that fails causes a warning and does not stop the others
    #[arg(long, conflicts_with = "name")]
    all: bool,
}

pub fn run(session: &Session, command: Command) -> Result<()> {
    let at = session.at.clone();
    session.allow_format(None)?;
    match command {
        Command::Add(request) => session.perform(Add { at, ..request }),
        Command::List(request) => session.ask(request),
        Command::Update(Which { name: Some(name), .. }) => session.perform(Update { name, at }),
        Command::Fetch(Which { name: Some(name), .. }) => session.perform(Fetch { name, at }),
        Command::Update(_) => {
            let update =
                |request: all_sources::Request, reading: &Reading<'_>| request.update(reading, &report);
            session.print(
                &session.call(|caller| caller.open(all_sources::Request { at }, update))?,
                render::markdown,
            )
        }
        Command::Fetch(_) => {
            let fetch =
                |request: all_sources::Request, reading: &Reading<'_>| request.fetch(reading, &report);
            session.print(
                &session.call(|caller| caller.open(all_sources::Request { at }, fetch))?,
                render::markdown,
            )
        }
        Command::Remove(request) => session.perform(request),
    }
}

/// Prints one line per source, which also reads well in the log of a scheduled job.
fn report(Step { done, total, name, failure }: Step<'_>) {
    let outcome = failure.map_or("done".to_owned(), |error| error.briefly());
    output::say(&quote::lines(&format!("[{done}/{total}] {name}: {outcome}\n")));
}
