use std::path::PathBuf;

use clap::ArgGroup;

use crate::api::page_edits::{self, Citing, MAX_PAGE_BYTES, Put};
use crate::cli::arguments::{PagingArgs, read_text};
use crate::cli::authorship::{SecretArgs, WhyArgs};
use crate::cli::session::Access;
use crate::cli::{Session, editor};
use crate::error::Result;
use crate::git::path;
use crate::query::Query;

/// Write and read pages, whose sections cite code
#[derive(clap::Subcommand)]
pub enum Command {
    /// Store a Markdown file as a page
    #[command(after_help = "Example:\n  git ctx page put payouts/retries.md notes.md")]
    Put {
        #[command(flatten)]
        page: PageArgs,
        /// The text; - is stdin
        file: PathBuf,
    },
    /// Edit a page in git's editor
    #[command(after_help = "Example:\n  git ctx page edit payouts/retries.md")]
    Edit(PageArgs),
    /// Set the code that a section cites
    #[command(
        after_help = "Example:\n  git ctx page cite payouts/retries.md limits --on Payout.retry --on config.toml:4-9"
    )]
    Cite(CiteArgs),
    /// Print pages, with the references of the sections that are printed
    #[command(after_help = "Example:\n  git ctx page read payouts/retries.md:10-40")]
    #[command(mut_arg("ranges", |arg| arg.value_name("PAGE[:A-B]").help("A page, with the lines A to B, A to the end (A-), or A alone")))]
    Read(super::read::Args),
    /// List the pages and their sections
    #[command(after_help = "Example:\n  git ctx page list")]
    List {
        #[command(flatten)]
        paging: PagingArgs<200>,
    },
    /// Remove a page and its citations
    #[command(after_help = "Example:\n  git ctx page rm payouts/retries.md")]
    Rm(PageArgs),
}

#[derive(clap::Args)]
pub struct PageArgs {
    /// A path below knowledge/, with or without that prefix
    page: String,
    #[command(flatten)]
    why: WhyArgs,
    #[command(flatten)]
    secrets: SecretArgs,
}

#[derive(clap::Args)]
#[command(group(ArgGroup::new("what").required(true).args(["anchors", "reconfirm", "clear"])))]
pub struct CiteArgs {
    #[command(flatten)]
    page: PageArgs,
    /// The id in the section's marker
    section: String,
    /// A symbol, or PATH[:A-B]; these replace what it cites in the same source
    #[arg(long = "on", value_name = "ANCHOR", num_args = 1..)]
    anchors: Vec<String>,
    /// Keep what it cites already
    #[arg(long, conflicts_with_all = ["reconfirm", "clear"])]
    add: bool,
    /// Move its stale anchors to today's code
    #[arg(long)]
    reconfirm: bool,
    /// Cite nothing
    #[arg(long)]
    clear: bool,
}

pub fn run(session: &Session, command: &Command) -> Result<()> {
    match command {
        Command::Put { page, file } => {
            let text = read_text(file, MAX_PAGE_BYTES)?;
            session.perform(Access::Write, |reading| {
                page_edits::put(reading, page.secrets.writer(), &page.put(&text, false))
            })
        }
        Command::Edit(page) => session.perform(Access::Write, |reading| {
            let (file, text) = page_edits::draft(reading, &page.page)?;
            editor::edit(
                &session.repository()?,
                path::file_name(&file),
                &text.unwrap_or_default(),
                MAX_PAGE_BYTES,
                |text| page_edits::put(reading, page.secrets.writer(), &page.put(text, true)),
            )
        }),
        Command::Cite(args) => {
            let (page, citing) = (&args.page, args.citing());
            let (names, why) = ([page.page.as_str(), &args.section], page.why.message.as_deref());
            session.perform(Access::Write, |reading| {
                page_edits::cite(reading, page.secrets.writer(), names, citing, why)
            })
        }
        Command::Read(args) => {
            session.ask(Query::ReadPages { ranges: args.ranges.clone(), max_lines: args.limit })
        }
        Command::List { paging } => session.ask(Query::Pages { paging: paging.get() }),
        Command::Rm(page) => session.perform(Access::Write, |reading| {
            page_edits::remove(reading, page.secrets.writer(), &page.page, page.why.message.as_deref())
        }),
    }
}

impl PageArgs {
    fn put<'a>(&'a self, text: &'a str, is_edit: bool) -> Put<'a> {
        Put { page: &self.page, text, is_edit, why: self.why.message.as_deref() }
    }
}

impl CiteArgs {
    fn citing(&self) -> Citing<'_> {
        match self {
            Self { clear: true, .. } => Citing::Clear,
            Self { reconfirm: true, .. } => Citing::Reconfirm,
            Self { add: true, .. } => Citing::Add(&self.anchors),
            _ => Citing::Replace(&self.anchors),
        }
    }
}
