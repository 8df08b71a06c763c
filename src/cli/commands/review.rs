use crate::api::queue::QueueRequest;
use crate::api::review::Decide;
use crate::api::{Decision, Operation, OperationKind, Request, Reviewer, SecretsArgs};
use crate::cli::global_args::{Format, GlobalArgs};
use crate::cli::input::is_person;
use crate::cli::output::print;
use crate::cli::queue::InteractiveReview;
use crate::message::error::Result;
use crate::render;

/// Review claims and pages that are doubtful or need approval
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, after_help = "Example:\n  git ctx review --base main")]
#[command(mut_arg("reviewer", |arg| arg.help("The person who makes the decisions. With this flag, the review is interactive even if stdin is not a terminal")))]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    waiting: QueueRequest,
    #[command(flatten)]
    reviewer: Reviewer,
    #[command(flatten)]
    secrets: SecretsArgs,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Approve claims, so that agents get those that need approval
    #[command(after_help = "Example:\n  git ctx review approve 3f9a 77c0 -m \"Checked against the ledger\"")]
    Approve(Decide),
    /// Reject claims as wrong, which withholds them from agents
    #[command(after_help = "Example:\n  git ctx review reject 3f9a -m \"The limit is five\"")]
    Reject(Decide),
    /// Postpone the decision on claims, and cancel any earlier approval
    #[command(after_help = "Example:\n  git ctx review defer 3f9a -m \"Waits for the audit\"")]
    Defer(Decide),
    /// Comment on claims without changing their status
    #[command(after_help = "Example:\n  git ctx review comment 3f9a -m \"Also true of refunds\"")]
    Comment(Decide),
}

/// The review queue request, with write access for the interactive review.
struct ToDecide(QueueRequest);

impl Request for ToDecide {
    fn access(&self) -> OperationKind {
        OperationKind::Write
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.0.globs_mut()
    }
}

pub fn run(globals: &GlobalArgs, args: Args) -> Result<()> {
    let (decision, request) = match args.command {
        None => return queue(globals, args),
        Some(Command::Approve(request)) => (Decision::Approve, request),
        Some(Command::Reject(request)) => (Decision::Reject, request),
        Some(Command::Defer(request)) => (Decision::Defer, request),
        Some(Command::Comment(request)) => (Decision::Comment, request),
    };
    globals.perform(Decide { decision, ..request })
}

fn queue(globals: &GlobalArgs, Args { mut waiting, reviewer, secrets, .. }: Args) -> Result<()> {
    if globals.format != Format::Markdown {
        return globals.perform(waiting);
    }
    if !is_person() && reviewer.name.is_none() {
        waiting.paging.apply_markdown_limit();
        return globals.perform(waiting);
    }
    globals.call(|caller| {
        caller.open(ToDecide(waiting), |ToDecide(waiting), repo| {
            let answer = waiting.run(repo)?;
            print(&render::heading(&answer))?;
            render::likely_note(&answer.body)
                .into_iter()
                .try_for_each(|note| print(&format!("\n{note}\n")))?;
            if answer.body.queue.is_empty() && answer.body.pages.is_empty() {
                return Ok(());
            }
            print("\n")?;
            InteractiveReview { repo, secrets, reviewer, last_rationales: Default::default() }
                .run(&answer.body)
        })
    })
}
