use std::time::Duration;

use crate::access::ENDPOINT;
use crate::api::served::Served;
use crate::api::{Prompts, Revision};
use crate::api::{Repository, one_of};
use crate::cli::output;
use crate::cli::session::{Session, current_directory};
use crate::mcp::http::Exposure;
use crate::mcp::install::{CLIENTS, Client, Installed, InstalledFile, Outcome};
use crate::mcp::{self, Project, Server};
use crate::message::error::{Error, Result};

/// Serve agents over MCP, or set one up
#[derive(clap::Subcommand)]
pub enum Command {
    /// Serve the read-only tools on stdin and stdout or over HTTP, pinned to today's commits
    #[command(
        after_help = "Examples:\n  git ctx mcp serve --follow\n  git ctx -C mirror.git mcp serve --follow --http 8377"
    )]
    Serve {
        /// See HEAD, uncommitted files and the knowledge ref anew in each call
        #[arg(long)]
        follow: bool,
        /// List the tools as code.context and so on
        #[arg(long)]
        dotted_names: bool,
        #[command(flatten)]
        http: HttpArgs,
    },
    /// Add the server to a client's settings for this project
    #[command(after_help = "Example:\n  git ctx mcp install claude --follow --skill")]
    Install {
        /// The agent's program
        #[arg(value_parser = one_of(&CLIENT_LIST, |client| client.name))]
        client: &'static Client,
        /// Start it with --follow, which suits an agent that edits
        #[arg(long)]
        follow: bool,
        /// Print what would be added, and write nothing
        #[arg(long)]
        print: bool,
        /// Also add a skill that tells the agent how to ask, and how to record findings
        #[arg(long)]
        skill: bool,
    },
}

#[derive(clap::Args)]
pub struct HttpArgs {
    /// Serve over HTTP, at a port of loopback or at HOST:PORT; beyond loopback it needs CTX_SERVICE_TOKEN
    #[arg(long = "http", value_name = "ADDR")]
    address: Option<String>,
    /// Also answer to this name, as a proxy passes it on; may be repeated
    #[arg(long, value_name = "HOST", requires = "address")]
    allow_host: Vec<String>,
    /// Accept requests that carry this Origin; may be repeated
    #[arg(long, value_name = "ORIGIN", requires = "address")]
    allow_origin: Vec<String>,
    /// Give up on a request after so many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "address", value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

static CLIENT_LIST: [&Client; CLIENTS.len()] = CLIENTS.each_ref();

pub fn run(session: &Session, command: &Command) -> Result<()> {
    session.allow_format(None)?;
    match *command {
        Command::Serve { follow, dotted_names, ref http } => serve(session, follow, dotted_names, http),
        Command::Install { client, follow, print: true, skill } => {
            session.print(&client.snippets(follow, skill), summary)
        }
        Command::Install { client, follow, skill, .. } => {
            let repository = session.repository()?;
            let root = repository.work_dir().ok_or_else(|| {
                Error::failure("a bare repository has no place for a client's settings")
                    .hint("add --print to see them")
            })?;
            session.print(&client.install(root, follow, skill)?, summary)
        }
    }
}

fn serve(session: &Session, follows: bool, dotted_names: bool, http: &HttpArgs) -> Result<()> {
    let (network, flags) = (session.mode()?.network(Prompts::Never), session.clone());
    let serve = move |repository: Repository| {
        Served::new(repository, &Revision { network, ..flags.revision()? }, follows)
    };
    let Some(address) = &http.address else {
        let project = Project::find(&current_directory()?, session.directory.is_some(), follows, serve)?;
        if let Some(lack) = project.lack() {
            output::warn("the server has no repository yet", lack);
        }
        return mcp::serve(Server::new(project, dotted_names, None));
    };
    let time = Duration::from_secs(http.timeout);
    let exposure = Exposure::new(address, &http.allow_host, &http.allow_origin, time)?;
    let project = Project::fixed(serve(session.repository()?)?);
    mcp::http::serve(Server::new(project, dotted_names, Some(time)), exposure, |address| {
        output::say(&format!("Listening on http://{address}{ENDPOINT}\n"));
    })
}

/// One printed file is only its text, so that it can be piped.
fn summary(installed: &Installed) -> String {
    let line = |file: &InstalledFile| match (&file.text, file.outcome) {
        (Some(text), _) if installed.files.len() == 1 => text.clone(),
        (Some(text), _) => format!("==> {} <==\n{text}\n", file.path),
        (_, Outcome::Written) => format!("Wrote {}.\n", file.path),
        (_, Outcome::Kept) => {
            format!("Kept {}, which differs from this version's. Delete it to get that one.\n", file.path)
        }
        _ => format!("{} is set up already.\n", file.path),
    };
    let is_printed = installed.files.iter().any(|file| file.text.is_some());
    installed.files.iter().map(line).chain((!is_printed).then(|| format!("{}\n", installed.next))).collect()
}
