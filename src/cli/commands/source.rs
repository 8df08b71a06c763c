use strum::VariantArray;

use crate::api::{Forge, source_update, sources};
use crate::cli::Session;
use crate::cli::arguments::{PagingArgs, one_of};
use crate::cli::session::Access;
use crate::error::Result;
use crate::query::Query;

/// Register other repositories, so that knowledge can cite them
#[derive(clap::Subcommand)]
pub enum Command {
    /// Register a repository at one commit, which --at names [default: its HEAD]
    #[command(
        after_help = "Examples:\n  git ctx source add ledger https://example.com/ledger.git --at v3.2 --subpath core\n  git ctx source add ledger ../ledger"
    )]
    Add {
        /// What --source will call it
        name: String,
        /// Its address, or a local clone, which is then read and whose origin is recorded
        #[arg(value_name = "URL|PATH")]
        location: String,
        /// Only this folder of it
        #[arg(long, value_name = "DIR")]
        subpath: Option<String>,
        /// The kind of a self-hosted remote, for links
        #[arg(long, value_parser = one_of(Forge::VARIANTS, Forge::name))]
        forge: Option<Forge>,
    },
    /// List the sources, and say which can be read here
    #[command(after_help = "Example:\n  git ctx source list")]
    List {
        #[command(flatten)]
        paging: PagingArgs<100>,
    },
    /// Move a source to the commit that --at names, and list what goes stale [default: its HEAD]
    #[command(after_help = "Example:\n  git ctx source update ledger --at v3.3")]
    Update {
        /// A registered source
        name: String,
    },
    /// Get all of a source's files now, so that it can be read and checked offline
    #[command(after_help = "Example:\n  git ctx source fetch ledger")]
    Fetch {
        /// A registered source
        name: String,
    },
    /// Forget a source; what cites it stays
    #[command(after_help = "Example:\n  git ctx source remove ledger")]
    Remove {
        /// A registered source
        name: String,
    },
}

pub fn run(session: &Session, command: &Command) -> Result<()> {
    let at = session.at.as_deref();
    match command {
        Command::Add { name, location, subpath, forge } => {
            let request = sources::Add { name, location, at, subpath: subpath.as_deref(), forge: *forge };
            session.perform(Access::Register, |reading| sources::add(reading, &request))
        }
        Command::List { paging } => session.ask(Query::Sources { paging: paging.get() }),
        Command::Fetch { name } => {
            session.perform(Access::Register, |reading| source_update::fetch(reading, name, at))
        }
        Command::Update { name } => {
            session.perform(Access::Register, |reading| source_update::update(reading, name, at))
        }
        Command::Remove { name } => {
            session.perform(Access::Register, |reading| sources::remove(reading, name))
        }
    }
}
