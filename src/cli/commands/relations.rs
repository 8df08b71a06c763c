use strum::VariantArray;

use crate::api::{Predicate, Status};
use crate::cli::Session;
use crate::cli::arguments::{PagingArgs, one_of};
use crate::error::Result;
use crate::query::Query;

/// Find calls, references, imports and inheritance
#[derive(clap::Subcommand)]
pub enum Command {
    /// List the relations that have all the given parts
    #[command(
        after_help = "Examples:\n  git ctx relations search --predicate inherits --object Payout\n  git ctx relations search --object requests.post"
    )]
    Search {
        /// The symbol that it starts at; a file stands for all that it defines
        #[arg(long, value_name = "SYMBOL")]
        subject: Option<String>,
        /// Its kind
        #[arg(long, value_parser = one_of(Predicate::VARIANTS, Predicate::name))]
        predicate: Option<Predicate>,
        /// The symbol or file that it ends at, or an outside name as it is written
        #[arg(long, value_name = "SYMBOL")]
        object: Option<String>,
        /// How sure it is
        #[arg(long, value_parser = one_of(Status::VARIANTS, Status::name))]
        status: Option<Status>,
        #[command(flatten)]
        paging: PagingArgs<50>,
    },
}

pub fn run(
    session: &Session,
    Command::Search { subject, predicate, object, status, paging }: &Command,
) -> Result<()> {
    session.ask(Query::Relations {
        subject: subject.clone(),
        predicate: *predicate,
        object: object.clone(),
        status: *status,
        paging: paging.get(),
    })
}
