use crate::api::source_update::{Fetch, Update};
use crate::api::sources::{Add, List, Remove};
use crate::cli::session::Session;
use crate::message::error::Result;

/// Register other repositories, so that knowledge can cite them
#[derive(clap::Subcommand)]
pub enum Command {
    Add(Add),
    List(List),
    Update(Update),
    Fetch(Fetch),
    Remove(Remove),
}

pub fn run(session: &Session, command: Command) -> Result<()> {
    let at = session.at.clone();
    match command {
        Command::Add(request) => session.perform(Add { at, ..request }),
        Command::List(request) => session.ask(request),
        Command::Update(request) => session.perform(Update { at, ..request }),
        Command::Fetch(request) => session.perform(Fetch { at, ..request }),
        Command::Remove(request) => session.perform(request),
    }
}
