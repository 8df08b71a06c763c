use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::{Cli, output};
use crate::message::error::Result;

/// Git's own completion for Bash calls this function for `git ctx`.
const FOR_GIT: &str = r#"
_git_ctx() {
    local start=${__git_cmd_idx:-1}
    local COMP_WORDS=(git-ctx "${words[@]:start+1}") COMP_CWORD=$((cword - start))
    FUNCTION git-ctx "$cur" "$prev"
}
"#;

/// Print a shell completion script
///
/// The script completes `git-ctx`. In Bash it also completes `git ctx`, through git's own completion.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 'source <(git ctx completions bash)' >> ~/.bashrc")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "git-ctx", &mut script);
    let mut script = String::from_utf8_lossy(&script).into_owned();
    if args.shell == Shell::Bash {
        // The generator escapes a hyphen in the program's name in two different ways, which then never match.
        script = script.replace("git__subcmd__ctx", "git__ctx");
        script += &FOR_GIT.replace("FUNCTION", script.split("()").next().unwrap_or_default());
    }
    output::print(&script)
}
