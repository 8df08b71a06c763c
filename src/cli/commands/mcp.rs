use std::time::Duration;

use strum::VariantArray;

use super::agent::{client_parser, install};
use crate::access::ENDPOINT;
use crate::agent::Client;
use crate::agent::install::Setup;
use crate::api::served::ServedRepo;
use crate::api::{Prompts, ReadOptions};
use crate::api::{Repository, one_of};
use crate::cli::global_args::{GlobalArgs, current_directory};
use crate::cli::output;
use crate::mcp::http::HttpConfig;
use crate::mcp::{self, Project, Server, Toolset};
use crate::message::error::Result;

/// Run the MCP server, or add it to an agent client
#[derive(clap::Subcommand)]
pub enum Command {
    /// Serve the read-only tools over stdio or HTTP, pinned to the commits that are current at startup
    #[command(
        after_help = "Examples:\n  git ctx mcp serve --follow\n  git ctx -C mirror.git mcp serve --follow --http 8377"
    )]
    Serve {
        /// Do not pin: read the current HEAD, uncommitted files and knowledge ref on each call
        #[arg(long)]
        follow: bool,
        /// Which tools to offer: all of them, or six core tools that return Markdown
        #[arg(long, value_name = "SET", default_value = "all", value_parser = one_of(Toolset::VARIANTS, Toolset::name))]
        tools: Toolset,
        /// Use dots in tool names, such as code.context instead of code_context
        #[arg(long)]
        dotted_names: bool,
        #[command(flatten)]
        http: HttpArgs,
    },
    /// Add the MCP server, with all tools and no agent hooks, to an agent client's settings for this project
    #[command(after_help = "Example:\n  git ctx mcp install claude --follow --skill")]
    Install {
        /// The agent client to set up
        #[arg(value_parser = client_parser())]
        client: &'static Client,
        /// Start the server with --follow, so that it sees the agent's edits
        #[arg(long)]
        follow: bool,
        /// Print what would be added, without writing anything
        #[arg(long)]
        print: bool,
        /// Also add a skill that teaches the agent how to query the code and record claims
        #[arg(long)]
        skill: bool,
    },
}

#[derive(clap::Args)]
pub struct HttpArgs {
    /// Serve over HTTP on a loopback port, or on HOST:PORT. Any address other than loopback needs CTX_SERVICE_TOKEN
    #[arg(long = "http", value_name = "ADDR")]
    address: Option<String>,
    /// Also accept requests with this Host header, such as the name of a proxy; may be repeated
    #[arg(long, value_name = "HOST", requires = "address")]
    allow_host: Vec<String>,
    /// Accept requests with this Origin header; may be repeated
    #[arg(long, value_name = "ORIGIN", requires = "address")]
    allow_origin: Vec<String>,
    /// Time limit for each request, in seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "address", value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

pub fn run(globals: &GlobalArgs, command: &Command) -> Result<()> {
    globals.allow_format(None)?;
    match *command {
        Command::Serve { follow, tools, dotted_names, ref http } => {
            serve(globals, follow, tools, dotted_names, http)
        }
        Command::Install { client, follow, print, skill } => {
            install(globals, client, Setup { follows: follow, with_skill: skill, with_hooks: false }, print)
        }
    }
}

fn serve(
    globals: &GlobalArgs,
    follows: bool,
    tools: Toolset,
    dotted_names: bool,
    http: &HttpArgs,
) -> Result<()> {
    let (network, flags) = (globals.mode()?.network(Prompts::Never), globals.clone());
    let serve = move |repository: Repository| {
        ServedRepo::new(
            repository,
            &ReadOptions { network, ..flags.revision()? }.of(&flags.sources()),
            follows,
        )
    };
    let Some(address) = &http.address else {
        let project = Project::find(&current_directory()?, globals.directory.is_some(), follows, serve)?;
        if let Some(lack) = project.lack() {
            output::warn("the server has no repository yet", lack);
        }
        return mcp::serve(Server::new(project, tools, dotted_names, None));
    };
    let time = Duration::from_secs(http.timeout);
    let config = HttpConfig::new(address, &http.allow_host, &http.allow_origin, time)?;
    let project = Project::fixed(serve(globals.repository()?)?);
    mcp::http::serve(Server::new(project, tools, dotted_names, Some(time)), config, |address| {
        output::say(&format!("Listening on http://{address}{ENDPOINT}\n"));
    })
}
