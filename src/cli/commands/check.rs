use strum::VariantArray;

use crate::api::check::{self, FailOn};
use crate::cli::Session;
use crate::cli::arguments::{PagingArgs, one_of};
use crate::cli::session::{Access, Format};
use crate::error::{Error, Result};
use crate::quote::count;
use crate::render;

/// List stale claims and sections, broken records and conflicts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  git ctx check --base origin/main --format github")]
pub struct Args {
    /// Only what went stale since the merge base with REV; also list the claims that are new since
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Which findings end in exit code 1; tier4 means stale claims of that tier
    #[arg(long, default_value = "any", value_parser = one_of(FailOn::VARIANTS, FailOn::name))]
    fail_on: FailOn,
    #[command(flatten)]
    paging: PagingArgs<200>,
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    session.allow_format(Some(Format::Github))?;
    let answer = session.open(Access::ReadKnowledge, |reading| {
        check::check(reading, args.base.as_deref(), args.fail_on, args.paging.get())
    })?;
    session
        .print(&answer, if session.format == Format::Github { render::github } else { render::markdown })?;
    if !answer.body.failed {
        return Ok(());
    }
    Err(Error::failure(format!("the knowledge has {}", count(answer.body.total, "finding"))))
}
