use std::io::IsTerminal;
use std::path::Path;

use crate::api::hook::{self, Report, Request};
use crate::cli::global_args::Format;
use crate::cli::global_args::GlobalArgs;
use crate::cli::input::read_text;
use crate::cli::output;
use crate::cli::progress;
use crate::message::error::{Error, Result};
use crate::render;

const MAX_INPUT_BYTES: usize = 64 << 20;

/// Manage the pre-push hook, which reports knowledge that a push makes doubtful
#[derive(clap::Subcommand)]
pub enum Command {
    /// Install the pre-push hook, keeping any existing hook
    #[command(after_help = "Example:\n  git ctx hook install --strict")]
    Install(Options),
    /// Remove the pre-push hook
    #[command(after_help = "Example:\n  git ctx hook uninstall")]
    Uninstall,
    /// Run the hook's check, reading git's input from stdin (for scripts and hook managers)
    #[command(after_help = "Example:\n  git ctx hook run pre-push -- \"$@\"")]
    Run {
        /// The git hook to run
        #[arg(value_parser = ["pre-push"])]
        hook: String,
        /// The remote's name and URL, as git passes them to the hook
        #[arg(value_name = "REMOTE", num_args = 0..=2)]
        remote: Vec<String>,
        #[command(flatten)]
        options: Options,
    },
}

#[derive(clap::Args)]
pub struct Options {
    /// Also sync unshared knowledge when you push to the knowledge remote, even on `git push --dry-run`
    #[arg(long)]
    push: bool,
    /// Block a push that makes a claim or section doubtful: violated, or in need of a recheck
    #[arg(long)]
    strict: bool,
}

pub fn run(globals: &GlobalArgs, command: &Command) -> Result<()> {
    globals.allow_format(None)?;
    match command {
        Command::Install(options) => {
            globals.print(&hook::install(&globals.repository()?, options.get())?, render::hook_file)
        }
        Command::Uninstall => globals.print(&hook::uninstall(&globals.repository()?)?, render::hook_file),
        // Our own errors must not block anyone's push.
        Command::Run { remote, options, .. } => match pre_push(globals, remote.first(), options) {
            Err(error) => {
                output::warn("this push was not checked", &error);
                Ok(())
            }
            Ok(report) => {
                if globals.format == Format::Json {
                    output::print(&render::json(&report))?
                } else {
                    output::say(&render::hook_report(&report))
                }
                if report.blocked {
                    Err(Error::failure("this push makes claims or sections doubtful")
                        .hint("fix the code or update the knowledge, or use `git push --no-verify`"))
                } else {
                    Ok(())
                }
            }
        },
    }
}

impl Options {
    fn get(&self) -> hook::Options {
        hook::Options { syncs: self.push, is_strict: self.strict }
    }
}

fn pre_push(globals: &GlobalArgs, remote: Option<&String>, options: &Options) -> Result<Report> {
    let setting = |name: &str| std::env::var(format!("PRE_COMMIT_{name}")).ok();
    let mut input = if std::io::stdin().is_terminal() {
        String::new()
    } else {
        read_text(Path::new("-"), MAX_INPUT_BYTES)?
    };
    let repository = globals.repository()?;
    if hook::leaves_out_lfs(&repository) {
        output::say(
            "git ctx: WARNING: this push uploads no Git LFS files, because an earlier version of this hook replaced the Git LFS hook. Run `git ctx hook install`, and then `git lfs push --all REMOTE`.\n",
        );
    }
    // The pre-commit framework reads git's input itself, and passes on one ref in variables.
    if let Some((name, new)) = setting("REMOTE_BRANCH")
        .zip(setting("TO_REF").or(setting("LOCAL_BRANCH")))
        .filter(|_| input.is_empty())
    {
        input = format!(
            "- {} {name} {}",
            repository.resolve(&new)?,
            setting("FROM_REF").unwrap_or_else(|| "0".to_owned())
        );
    }
    let remote = remote.cloned().or(setting("REMOTE_NAME")).unwrap_or_else(|| "origin".to_owned());
    let request = Request {
        remote: &remote,
        input: &input,
        options: hook::Options { syncs: options.push && !globals.offline, ..options.get() },
    };
    progress::shown(|indexing| hook::pre_push(&repository, &request, indexing))
}
