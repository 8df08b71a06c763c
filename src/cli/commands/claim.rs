use clap::ArgGroup;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use crate::api::authoring::{self, Parts};
use crate::api::claims::{self, ClaimFilter, Selection};
use crate::api::reconfirm::{self, Which};
use crate::api::{Decision, KINDS, Origin, Reason, review};
use crate::cli::Session;
use crate::cli::arguments::{PagingArgs, one_of};
use crate::cli::authorship::{DecisionArgs, OriginArgs, WhyArgs, require_reviewer};
use crate::cli::session::Access;
use crate::error::{Error, Result};
use crate::query::Query;
use crate::quote::count;

/// Record, list and mend what the team knows about its code
#[derive(clap::Subcommand)]
pub enum Command {
    /// Record a claim, pinned to the code that it describes
    #[command(
        after_help = "Example:\n  git ctx claim add \"Never retried twice a day\" --on Payout.retry --kind invariant"
    )]
    Add {
        /// What is so
        text: String,
        #[command(flatten)]
        parts: PartArgs,
    },
    /// List claims, withheld ones too
    #[command(after_help = "Example:\n  git ctx claim list --filter stale src/pay")]
    List {
        /// Only claims about these files, folders or globs
        #[arg(value_name = "PATH")]
        paths: Vec<String>,
        /// Which claims; usable is what an agent gets
        #[arg(long, default_value = "all", value_parser = one_of(ClaimFilter::VARIANTS, ClaimFilter::name))]
        filter: ClaimFilter,
        /// Only claims of this origin [default: all but mined]
        #[arg(long, value_parser = one_of(Origin::VARIANTS, Origin::name))]
        origin: Option<Origin>,
        /// Only claims of this kind
        #[arg(long, value_parser = kinds())]
        kind: Option<String>,
        #[command(flatten)]
        paging: PagingArgs<100>,
    },
    /// Show a claim with its code and its reviews
    #[command(after_help = "Example:\n  git ctx claim show 3f9a")]
    Show {
        /// A claim's id, or its first digits
        id: String,
    },
    /// Make a successor with other words or anchors
    #[command(after_help = "Example:\n  git ctx claim edit 3f9a --text \"Retried at most three times\"")]
    Edit {
        /// A claim's id, or its first digits
        id: String,
        /// The new words
        #[arg(long, allow_hyphen_values = true)]
        text: Option<String>,
        #[command(flatten)]
        parts: PartArgs,
        #[command(flatten)]
        why: WhyArgs,
    },
    /// Say that stale claims hold for today's code
    #[command(after_help = "Example:\n  git ctx claim reconfirm --base main --approve -m \"Only renamed\"")]
    Reconfirm(ReconfirmArgs),
    /// Withdraw claims that no longer apply, with their earlier forms
    #[command(after_help = "Example:\n  git ctx claim retire 3f9a -m \"Retries were removed\"")]
    Retire(DecisionArgs),
}

#[derive(clap::Args)]
pub struct PartArgs {
    /// A symbol, or PATH[:A-B]; may be repeated
    #[arg(long = "on", value_name = "ANCHOR")]
    anchors: Vec<String>,
    /// A file, folder or glob that it applies to, whatever that holds; may be repeated
    #[arg(long, value_name = "GLOB")]
    paths: Vec<String>,
    /// The last four reach no agent until approved; a new claim's default is note
    #[arg(long, value_parser = kinds())]
    kind: Option<String>,
    /// Text of an anchor that bears it out; if it is not there, the claim needs approval
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    quote: Option<String>,
    #[command(flatten)]
    origin: OriginArgs,
}

#[derive(clap::Args)]
#[command(group(ArgGroup::new("which").required(true).args(["ids", "base", "stale"])))]
pub struct ReconfirmArgs {
    /// Ids of claims, or their first digits
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// All that went stale since the merge base with REV
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// All that check finds stale
    #[arg(long)]
    stale: bool,
    /// Put it here [default: where its code seems to be now]
    #[arg(long = "on", value_name = "ANCHOR", conflicts_with_all = ["base", "stale"])]
    anchors: Vec<String>,
    /// Approve the successors too
    #[arg(long, requires = "message")]
    approve: bool,
    #[command(flatten)]
    why: WhyArgs,
    /// Who approves [default: git's user, in a terminal]
    #[arg(long, value_name = "NAME")]
    reviewer: Option<String>,
    #[command(flatten)]
    origin: OriginArgs,
}

pub fn run(session: &Session, command: &Command) -> Result<()> {
    match command {
        Command::Add { text, parts } => session.perform(Access::Write, |reading| {
            authoring::add(reading, parts.origin.writer(), &parts.with(Some(text)))
        }),
        Command::List { paths, filter: ClaimFilter::Usable, origin, kind, paging } => {
            session.ask(Query::UsableClaims {
                origin: *origin,
                kind: kind.clone(),
                paths: paths.clone(),
                paging: paging.get(),
            })
        }
        Command::List { paths, filter, origin, kind, paging } => {
            let selection = Selection { origin: *origin, kind: kind.as_deref(), paths };
            session.perform(Access::ReadKnowledge, |reading| {
                claims::list(reading, *filter, &selection, paging.get())
            })
        }
        Command::Show { id } => session.perform(Access::ReadKnowledge, |reading| claims::show(reading, id)),
        Command::Edit { id, text, parts, why } => {
            let (writer, parts) = (parts.origin.writer(), parts.with(text.as_deref()));
            session.perform(Access::Write, |reading| {
                authoring::edit(reading, writer, id, &parts, why.message.as_deref())
            })
        }
        Command::Reconfirm(args) => reconfirm(session, args),
        Command::Retire(args) => session.perform(Access::Write, |reading| {
            review::decide(reading, args.secrets.writer(), Decision::Retire, &args.ids, args.reason())
        }),
    }
}

fn reconfirm(session: &Session, args: &ReconfirmArgs) -> Result<()> {
    let (reviewer, why) = (args.reviewer.as_deref(), args.why.message.as_deref());
    if args.approve {
        require_reviewer(reviewer)?;
    }
    let request = reconfirm::Request {
        which: if args.ids.is_empty() { Which::Stale(args.base.as_deref()) } else { Which::Ids(&args.ids) },
        anchors: &args.anchors,
        approval: why.filter(|_| args.approve).map(|rationale| Reason { reviewer, rationale }),
        why,
    };
    session.allow_format(None)?;
    let answer = session
        .open(Access::Write, |reading| reconfirm::reconfirm(reading, args.origin.writer(), &request))?;
    session.print(&answer, crate::render::markdown)?;
    match answer.body.unplaced.len() {
        0 => Ok(()),
        left => Err(Error::failure(format!("{} could not be placed", count(left, "stale claim")))
            .hint("run `git ctx claim reconfirm ID --on ANCHOR`, or `git ctx claim retire ID -m WHY`")),
    }
}

impl PartArgs {
    fn with<'a>(&'a self, text: Option<&'a str>) -> Parts<'a> {
        Parts {
            text,
            anchors: &self.anchors,
            paths: &self.paths,
            kind: self.kind.as_deref(),
            quote: self.quote.as_deref(),
        }
    }
}

fn kinds() -> impl TypedValueParser<Value = String> {
    let values =
        KINDS.map(|(kind, _)| PossibleValue::new(kind).aliases((kind == "behaviour").then_some("behavior")));
    PossibleValuesParser::new(values).map(|kind| kind.replace("behavior", "behaviour"))
}
