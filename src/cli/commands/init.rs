use crate::api::policy_file::Adopt;
use crate::api::sharing;
use crate::cli::output;
use crate::cli::session::Session;
use crate::message::error::Result;
use crate::render;

/// Fetch the team's knowledge into a fresh clone, and make `git fetch` track it
///
/// It is safe to repeat and never pushes. If it cannot finish, for example offline or outside a repository, it only
/// warns, so it can run in a package's prepare script.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  git ctx init\n  git ctx init --policy")]
pub struct Args {
    #[command(flatten)]
    adopt: Adopt,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    session.allow_format(None)?;
    match session.repository().and_then(|repository| sharing::init(&repository, session.offline, args.adopt))
    {
        Ok(answer) => session.print(&answer, render::markdown),
        Err(error) if args.adopt.is_asked() => Err(error),
        Err(error) => {
            output::warn("nothing was set up", &error);
            Ok(())
        }
    }
}
