use crate::api::policy_file::PolicyArgs;
use crate::api::sharing;
use crate::cli::global_args::GlobalArgs;
use crate::cli::output;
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
    adopt: PolicyArgs,
}

pub fn run(globals: &GlobalArgs, args: &Args) -> Result<()> {
    globals.allow_format(None)?;
    match globals.repository().and_then(|repository| sharing::init(&repository, globals.offline, args.adopt))
    {
        Ok(answer) => globals.print(&answer, render::markdown),
        Err(error) if args.adopt.is_asked() => Err(error),
        Err(error) => {
            output::warn("nothing was set up", &error);
            Ok(())
        }
    }
}
