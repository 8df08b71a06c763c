use crate::api::queue::Waiting;
use crate::api::review::Decide;
use crate::api::{Access, Decision, Operation, Request, Reviewer, Secrets};
use crate::cli::input::is_person;
use crate::cli::output::print;
use crate::cli::queue::Dialogue;
use crate::cli::session::{Format, Session};
use crate::message::error::Result;
use crate::render;

/// Step through what is violated, in doubt or waits for approval, or decide on some
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, after_help = "Example:\n  git ctx review --base main")]
#[command(mut_arg("reviewer", |arg| arg.help("Who decides; with it, answers are read from stdin even if that is no terminal")))]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    waiting: Waiting,
    #[command(flatten)]
    reviewer: Reviewer,
    #[command(flatten)]
    secrets: Secrets,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Vouch for claims, which lets those of tier 4 reach agents
    #[command(after_help = "Example:\n  git ctx review approve 3f9a 77c0 -m \"Checked against the ledger\"")]
    Approve(Decide),
    /// Say that claims are wrong, which withholds them
    #[command(after_help = "Example:\n  git ctx review reject 3f9a -m \"The limit is five\"")]
    Reject(Decide),
    /// Put off a decision, and withdraw any approval
    #[command(after_help = "Example:\n  git ctx review defer 3f9a -m \"Waits for the audit\"")]
    Defer(Decide),
    /// Add a remark that decides nothing
    #[command(after_help = "Example:\n  git ctx review comment 3f9a -m \"Also true of refunds\"")]
    Comment(Decide),
}

/// The queue, for a dialogue that goes on to write.
struct ToDecide(Waiting);

impl Request for ToDecide {
    fn access(&self) -> Access {
        Access::Write
    }

    fn globs_mut(&mut self) -> Vec<&mut String> {
        self.0.globs_mut()
    }
}

pub fn run(session: &Session, args: Args) -> Result<()> {
    let (decision, request) = match args.command {
        None => return queue(session, args),
        Some(Command::Approve(request)) => (Decision::Approve, request),
        Some(Command::Reject(request)) => (Decision::Reject, request),
        Some(Command::Defer(request)) => (Decision::Defer, request),
        Some(Command::Comment(request)) => (Decision::Comment, request),
    };
    session.perform(Decide { decision, ..request })
}

fn queue(session: &Session, Args { mut waiting, reviewer, secrets, .. }: Args) -> Result<()> {
    if session.format != Format::Markdown {
        return session.perform(waiting);
    }
    if !is_person() && reviewer.name.is_none() {
        waiting.paging.keep_readable();
        return session.perform(waiting);
    }
    session.call(|caller| {
        caller.open(ToDecide(waiting), |ToDecide(waiting), reading| {
            let answer = waiting.run(reading)?;
            print(&render::heading(&answer))?;
            render::likely_note(&answer.body)
                .into_iter()
                .try_for_each(|note| print(&format!("\n{note}\n")))?;
            if answer.body.queue.is_empty() && answer.body.pages.is_empty() {
                return Ok(());
            }
            print("\n")?;
            Dialogue { reading, secrets, reviewer, last_rationales: Default::default() }.run(&answer.body)
        })
    })
}
