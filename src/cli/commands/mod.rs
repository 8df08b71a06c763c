//! Defines the commands and dispatches them. Most use a request type of [`crate::api`] directly, whose doc comments are
//! the help. A command that reads a file, prompts the user or sets its own exit code has a file here.

mod agent;
mod check;
mod claim;
mod completions;
mod context;
mod doctor;
mod hook;
mod index;
mod init;
mod man;
mod mcp;
mod page;
mod proof;
mod review;
mod source;
#[cfg(feature = "web")]
mod web;

use std::path::Path;

use clap::{Arg, ArgAction};

use super::global_args::GlobalArgs;
use super::input::read_text;
use crate::api::{self, import};
use crate::message::error::Result;
use crate::render;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    Context(context::Args),
    Map(api::map::Request),
    Outline(api::outline::Request),
    Describe(api::describe::Request),
    #[command(subcommand)]
    Files(Files),
    #[command(subcommand)]
    Symbols(Symbols),
    #[command(subcommand)]
    Relations(Relations),
    Neighborhood(api::neighborhood::Request),
    Path(api::path::Request),
    Subclasses(api::subclasses::Request),
    Unused(api::unused::Request),
    #[command(subcommand)]
    Tests(Tests),
    ChangeImpact(api::change_impact::Request),
    Routes(api::routes::Request),
    Read(api::read::Request),
    // To any user of grep, `-v` inverts the match. So here the global flag has only its long form.
    #[command(arg = Arg::new("verbose").long("verbose").action(ArgAction::Count).hide(true))]
    Grep(api::grep::Request),
    Ls(api::list::Request),
    Index(index::Args),
    #[command(subcommand)]
    Proof(proof::Command),
    #[command(subcommand)]
    Claim(claim::Command),
    Review(review::Args),
    #[cfg(feature = "web")]
    Web(web::Args),
    #[command(subcommand)]
    Knowledge(Knowledge),
    #[command(subcommand)]
    Page(page::Command),
    #[command(subcommand)]
    Source(source::Command),
    Check(api::check::Request),
    Log(api::log::Request),
    Redact(api::redact::Redact),
    Import(import::Import),
    Export(api::export::Export),
    Init(init::Args),
    Sync(api::sharing::Sync),
    #[command(subcommand)]
    Hook(hook::Command),
    #[command(subcommand)]
    Agent(agent::Command),
    #[command(subcommand)]
    Mcp(mcp::Command),
    Doctor(doctor::Args),
    Completions(completions::Args),
    Man(man::Args),
}

/// Search for files
#[derive(clap::Subcommand)]
pub enum Files {
    Search(api::files::Search),
}

/// Search for symbols, or show one symbol
#[derive(clap::Subcommand)]
pub enum Symbols {
    Search(api::symbols::Search),
    Get(api::symbols::Get),
}

/// Find calls, references, imports and inheritance
#[derive(clap::Subcommand)]
pub enum Relations {
    Search(api::relations::Search),
}

/// Find tests, and the commands that run them
#[derive(clap::Subcommand)]
pub enum Tests {
    ForSymbol(api::tests::ForSymbol),
    ForChange(api::tests::ForChange),
}

/// Search all claims and pages, or see where knowledge is missing
#[derive(clap::Subcommand)]
pub enum Knowledge {
    Search(api::inventory::search::Search),
    Overview(api::inventory::overview::Request),
}

impl Command {
    pub fn run(self, globals: &GlobalArgs) -> Result<()> {
        match self {
            Self::Context(args) => context::run(globals, args),
            Self::Describe(request) => globals.ask(request),
            Self::Files(Files::Search(request)) => globals.ask(request),
            Self::Symbols(Symbols::Search(request)) => globals.ask(request),
            Self::Symbols(Symbols::Get(request)) => globals.ask(request),
            Self::Relations(Relations::Search(request)) => globals.ask(request),
            Self::Neighborhood(request) => globals.ask(request),
            Self::Tests(Tests::ForSymbol(request)) => globals.ask(request),
            Self::Tests(Tests::ForChange(request)) if request.base.is_none() => {
                globals.with_edits().ask(request)
            }
            Self::Tests(Tests::ForChange(request)) => globals.ask(request),
            Self::Map(request) => globals.ask(request),
            Self::Outline(request) => globals.ask(request),
            Self::Path(request) => globals.ask(request),
            Self::Subclasses(request) => globals.ask(request),
            Self::Unused(request) => globals.ask(request),
            Self::ChangeImpact(request) => globals.ask(request),
            Self::Routes(request) => globals.ask(request),
            Self::Read(request) => globals.ask(request),
            Self::Grep(request) => globals.ask(request),
            Self::Ls(request) => globals.ask(request),
            Self::Index(args) => index::run(globals, &args),
            Self::Proof(command) => proof::run(globals, command),
            Self::Claim(command) => claim::run(globals, command),
            Self::Review(args) => review::run(globals, args),
            Self::Knowledge(Knowledge::Search(request)) => globals.perform(request),
            Self::Knowledge(Knowledge::Overview(request)) => globals.perform(request),
            #[cfg(feature = "web")]
            Self::Web(args) => web::run(globals, args),
            Self::Page(command) => page::run(globals, command),
            Self::Source(command) => source::run(globals, command),
            Self::Check(request) => check::run(globals, request),
            Self::Log(request) => globals.perform(request),
            Self::Redact(request) => globals.perform(request),
            Self::Import(request) => {
                let stdin = request.path.as_deref().filter(|path| *path == Path::new("-"));
                let text = stdin.map(|stdin| read_text(stdin, import::MAX_INPUT_BYTES)).transpose()?;
                globals.perform(import::Import { text, ..request })
            }
            Self::Export(request) => globals.perform(request),
            Self::Init(args) => init::run(globals, &args),
            Self::Sync(request) => {
                globals.allow_format(None)?;
                globals.print(&globals.call(|caller| caller.sync(&request))?, render::markdown)
            }
            Self::Hook(command) => hook::run(globals, &command),
            Self::Agent(command) => agent::run(globals, &command),
            Self::Mcp(command) => mcp::run(globals, &command),
            Self::Doctor(args) => doctor::run(globals, &args),
            Self::Completions(args) => completions::run(&args),
            Self::Man(args) => man::run(&args),
        }
    }
}
