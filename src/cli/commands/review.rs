use strum::VariantArray;

use crate::api::claims::Selection;
use crate::api::{Decision, Origin, Paging, review};
use crate::cli::Session;
use crate::cli::arguments::{PagingArgs, one_of};
use crate::cli::authorship::{DecisionArgs, SecretArgs, is_person, require_reviewer};
use crate::cli::queue::Dialogue;
use crate::cli::session::{Access, Format};
use crate::error::Result;
use crate::render;

/// Step through the claims that are stale or wait for approval, or decide on some
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, after_help = "Example:\n  git ctx review --base main")]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Only claims about these files, folders or globs
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Only claims about what has changed since the merge base with REV
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Only claims of this origin [default: all but mined]
    #[arg(long, value_parser = one_of(Origin::VARIANTS, Origin::name))]
    origin: Option<Origin>,
    /// Who decides; with it, answers are read from stdin even if that is no terminal
    #[arg(long, value_name = "NAME")]
    reviewer: Option<String>,
    #[command(flatten)]
    secrets: SecretArgs,
    #[command(flatten)]
    paging: PagingArgs<200>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Vouch for claims, which lets those of tier 4 reach agents
    #[command(after_help = "Example:\n  git ctx review approve 3f9a 77c0 -m \"Checked against the ledger\"")]
    Approve(DecisionArgs),
    /// Say that claims are wrong, which withholds them
    #[command(after_help = "Example:\n  git ctx review reject 3f9a -m \"The limit is five\"")]
    Reject(DecisionArgs),
    /// Put off a decision, and withdraw any approval
    #[command(after_help = "Example:\n  git ctx review defer 3f9a -m \"Waits for the audit\"")]
    Defer(DecisionArgs),
    /// Add a remark that decides nothing
    #[command(after_help = "Example:\n  git ctx review comment 3f9a -m \"Also true of refunds\"")]
    Comment(DecisionArgs),
}

pub fn run(session: &Session, args: &Args) -> Result<()> {
    let (decision, args) = match &args.command {
        None => return queue(session, args),
        Some(Command::Approve(args)) => (Decision::Approve, args),
        Some(Command::Reject(args)) => (Decision::Reject, args),
        Some(Command::Defer(args)) => (Decision::Defer, args),
        Some(Command::Comment(args)) => (Decision::Comment, args),
    };
    if decision != Decision::Comment {
        require_reviewer(args.reviewer.as_deref())?;
    }
    session.perform(Access::Write, |reading| {
        review::decide(reading, args.secrets.writer(), decision, &args.ids, args.reason())
    })
}

fn queue(session: &Session, args: &Args) -> Result<()> {
    let selection = Selection { origin: args.origin, kind: None, paths: &args.paths };
    let paging: Paging = args.paging.get();
    if session.format != Format::Markdown || !(is_person() || args.reviewer.is_some()) {
        return session.perform(Access::ReadKnowledge, |reading| {
            review::queue(reading, &selection, args.base.as_deref(), paging)
        });
    }
    session.open(Access::Write, |reading| {
        let answer = review::queue(reading, &selection, args.base.as_deref(), paging)?;
        crate::cli::output::print(&render::heading(&answer))?;
        if answer.body.queue.is_empty() {
            return Ok(());
        }
        crate::cli::output::print("\n")?;
        let (writer, reviewer) = (args.secrets.writer(), args.reviewer.as_deref());
        Dialogue { reading, writer, reviewer, last_rationales: Default::default() }.run(&answer.body.queue)
    })
}
