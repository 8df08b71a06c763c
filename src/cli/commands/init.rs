use crate::api::policy_file::Adopt;
use crate::api::sharing;
use crate::cli::output;
use crate::cli::session::Session;
use crate::message::error::Result;
use crate::render;

/// Get the team's knowledge into a fresh clone, and let `git fetch` track it
///
/// It is safe to repeat and never pushes. What it cannot do, as when offline or outside a repository, is only a warning,
/// so it can run in a package's prepare script.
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
