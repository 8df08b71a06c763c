use crate::api::index;
use crate::cli::global_args::GlobalArgs;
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

pub fn run(globals: &GlobalArgs, args: &Args) -> Result<()> {
    if !args.clear {
        return globals.perform(index::Build {});
    }
    globals.allow_format(None)?;
    globals.print(&index::clear(&globals.repository()?)?, render::cleared)
}
