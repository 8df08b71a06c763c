use crate::api::index;
use crate::cli::session::Session;
use crate::message::error::Result;
use crate::render;

/// Build the index now instead of on first use, and fetch files that a partial clone lacks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git ctx index --at origin/main")]
pub struct Args {
    /// Delete the cached index of every commit instead
    #[arg(long)]
    clear: bool,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    if !args.clear {
        return session.perform(index::Build {});
    }
    session.allow_format(None)?;
    session.print(&index::clear(&session.repository()?)?, render::cleared)
}
