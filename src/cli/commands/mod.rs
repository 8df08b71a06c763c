//! One file for each command: its arguments, whose comments are its help, and one function.

mod change_impact;
mod check;
mod claim;
mod completions;
mod context;
mod describe;
mod doctor;
mod export;
mod files;
mod grep;
mod hook;
mod import;
mod index;
mod init;
mod log;
mod ls;
mod man;
mod mcp;
mod neighborhood;
mod page;
mod proof;
mod read;
mod relations;
mod review;
mod routes;
mod source;
mod symbols;
mod sync;
mod tests;

use super::Session;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Context(context::Args),
    Describe(describe::Args),
    #[command(subcommand)]
    Files(files::Command),
    #[command(subcommand)]
    Symbols(symbols::Command),
    #[command(subcommand)]
    Relations(relations::Command),
    Neighborhood(neighborhood::Args),
    #[command(subcommand)]
    Tests(tests::Command),
    ChangeImpact(change_impact::Args),
    Routes(routes::Args),
    Read(read::Args),
    Grep(grep::Args),
    Ls(ls::Args),
    Index(index::Args),
    #[command(subcommand)]
    Proof(proof::Command),
    #[command(subcommand)]
    Claim(claim::Command),
    Review(review::Args),
    #[command(subcommand)]
    Page(page::Command),
    #[command(subcommand)]
    Source(source::Command),
    Check(check::Args),
    Log(log::Args),
    Import(import::Args),
    Export(export::Args),
    Init(init::Args),
    Sync(sync::Args),
    #[command(subcommand)]
    Hook(hook::Command),
    #[command(subcommand)]
    Mcp(mcp::Command),
    Doctor(doctor::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    pub fn run(&self, session: &Session) -> Result<()> {
        match self {
            Self::Context(args) => context::run(session, args),
            Self::Describe(args) => describe::run(session, args),
            Self::Files(command) => files::run(session, command),
            Self::Symbols(command) => symbols::run(session, command),
            Self::Relations(command) => relations::run(session, command),
            Self::Neighborhood(args) => neighborhood::run(session, args),
            Self::Tests(command) => tests::run(session, command),
            Self::ChangeImpact(args) => change_impact::run(session, args),
            Self::Routes(args) => routes::run(session, args),
            Self::Proof(command) => proof::run(session, command),
            Self::Read(args) => read::run(session, args),
            Self::Grep(args) => grep::run(session, args),
            Self::Ls(args) => ls::run(session, args),
            Self::Index(args) => index::run(session, args),
            Self::Claim(command) => claim::run(session, command),
            Self::Review(args) => review::run(session, args),
            Self::Page(command) => page::run(session, command),
            Self::Source(command) => source::run(session, command),
            Self::Check(args) => check::run(session, args),
            Self::Log(args) => log::run(session, args),
            Self::Import(args) => import::run(session, args),
            Self::Mcp(command) => mcp::run(session, command),
            Self::Init(args) => init::run(session, args),
            Self::Sync(args) => sync::run(session, args),
            Self::Hook(command) => hook::run(session, command),
            Self::Export(args) => export::run(session, args),
            Self::Doctor(args) => doctor::run(session, args),
            Self::Completions(args) => completions::run(args),
            Self::Man(args) => man::run(args),
        }
    }
}
