use crate::api::sharing::{self, Direction};
use crate::cli::Session;
use crate::error::{Error, Result};
use crate::render;

/// Fetch the team's knowledge, merge it with yours, and push the result
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  git ctx sync\n  git ctx sync upstream --pull")]
pub struct Args {
    /// A remote or an address [default: ctx.remote, or else origin]
    remote: Option<String>,
    /// Only fetch and merge
    #[arg(long, conflicts_with = "push")]
    pull: bool,
    /// Only push, and fail if that needs a merge
    #[arg(long)]
    push: bool,
    /// Fetch and say what would come and go, but merge and push nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    session.allow_format(None)?;
    if session.at.is_some() || session.knowledge.is_some() {
        return Err(
            Error::usage("a sync always shares the newest knowledge").hint("leave out --at and --knowledge")
        );
    }
    if session.offline {
        return Err(sharing::offline());
    }
    let direction = match (args.pull, args.push) {
        (true, _) => Direction::Pull,
        (_, true) => Direction::Push,
        _ => Direction::Both,
    };
    session.print(
        &sharing::sync(&session.repository()?, args.remote.as_deref(), direction, args.dry_run)?,
        render::markdown,
    )
}
